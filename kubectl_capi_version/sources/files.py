"""Saved objects in place of a live cluster."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.inventory import Inventory, PinField
from kubectl_capi_version.model.objects import Key, Kind, Origin, Place, Raw
from kubectl_capi_version.model.paths import Path as FieldPath
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.schema.fields import UNRENDERED
from kubectl_capi_version.schema.names import (
    CLUSTER,
    CORE,
    JUDGED_KINDS,
    KUBEADM_CONTROL_PLANE,
    KUBEADM_TEMPLATE,
    MACHINE,
    MACHINE_SET,
)
from kubectl_capi_version.schema.raw import is_v1beta1, key_of, kind_of, trim
from kubectl_capi_version.schema.snapshot import read_snapshot
from kubectl_capi_version.schema.topology import field_pins
from kubectl_capi_version.sources.documents import is_custom, maps_in, parse
from kubectl_capi_version.sources.folders import contents
from kubectl_capi_version.sources.source import Depth, Source

if TYPE_CHECKING:
    from kubectl_capi_version.sources.lines import Lines

_READ = (*JUDGED_KINDS, MACHINE, MACHINE_SET, KUBEADM_CONTROL_PLANE, KUBEADM_TEMPLATE)
_BY_LOWER_CASE = {kind.name.lower(): kind for kind in _READ}


class Files(Source):
    def __init__(
        self, paths: Sequence[str], default_namespace: str, warn: Callable[[str], None]
    ) -> None:
        self._paths = paths
        self._warn = warn
        self._origins: dict[Key, tuple[_File, FieldPath]] = {}
        self._default_namespace = default_namespace

    @property
    def namespace(self) -> None:
        return None

    def namespaces(self) -> list[str]:
        return sorted({key.namespace for key in self.inventory.objects})

    def read(self, selection: Selection, depth: Depth, also: Collection[Key] = ()) -> Snapshot:
        return read_snapshot(self.inventory, selection)

    @cached_property
    def inventory(self) -> Inventory:
        objects: dict[Key, Raw] = {}
        for name, data in contents(self._paths):
            documents, is_yaml = parse(data, name)
            file = _File(name, data if is_yaml else None)
            for path, raw in maps_in(documents):
                if self._accepts(raw, name):
                    key, trimmed = key_of(raw), trim(raw)
                    first, _ = self._origins.setdefault(key, (file, path))
                    if objects.setdefault(key, trimmed) != trimmed and _is_capi(key.kind):
                        raise Failure(f"{key} is in {first.name} and, differently, in {name}")
        if not any(_is_capi(key.kind) for key in objects):
            raise Failure(f"no Cluster API objects in {', '.join(self._paths)}")
        clusters = (raw for key, raw in objects.items() if key.kind == CLUSTER)
        shown = any(field_pins(raw) and not is_v1beta1(raw) for raw in clusters)
        return Inventory(
            objects,
            seen=frozenset(key._replace(name="") for key in objects),
            pin_field=PinField.PRESENT if shown else PinField.UNKNOWN,
        )

    def locate(self, place: Place) -> Origin | None:
        if place.key not in self._origins:
            return None
        file, path = self._origins[place.key]
        return Origin(file.name, file.lines.of((*path, *place.path)) if file.lines else None)

    def _accepts(self, raw: Raw, name: str) -> bool:
        """Give an object its namespace, or pass it over if it has no name to go by."""
        if kind := _misspelt(raw):
            raise Failure(
                f"{name}: a {kind.name} needs `apiVersion: {kind.group}/VERSION` and "
                f"`kind: {kind.name}`, spelled just so"
            )
        if not is_custom(raw):
            return False
        if not _is_named(raw):
            if _is_capi(kind_of(raw)):
                self._warn(f"{name}: skipped a {raw['kind']} that has no usable name")
            return False
        metadata = raw["metadata"]
        metadata["namespace"] = metadata.get("namespace") or self._default_namespace
        if _is_capi(kind_of(raw)) and UNRENDERED.search(metadata["name"] + metadata["namespace"]):
            raise Failure(f"{name}: a {raw['kind']}'s name has a placeholder; render it first")
        return True


@dataclass
class _File:
    name: str
    yaml: bytes | None  # JSON gives no lines, since only the slow YAML parser could find them

    @cached_property
    def lines(self) -> "Lines | None":
        if not self.yaml:
            return None
        from kubectl_capi_version.sources.lines import Lines

        return Lines(self.yaml)


def _is_capi(kind: Kind) -> bool:
    return kind.group.endswith(CORE)


def _misspelt(raw: Raw) -> Kind | None:
    """The kind that an object is plainly meant to be, if no server would take it for that."""
    if is_custom(raw) and kind_of(raw) in _READ:
        return None
    fields = {str(name).lower(): value for name, value in raw.items()}
    kind = _BY_LOWER_CASE.get(str(fields.get("kind")).lower())
    group = str(fields.get("apiversion") or "").partition("/")[0].lower()
    return kind if kind and "metadata" in fields and group in ("", kind.group) else None


def _is_named(raw: Raw) -> bool:
    metadata = raw.get("metadata")
    return (
        isinstance(metadata, dict)
        and isinstance(metadata.get("name"), str)
        and isinstance(metadata.get("namespace") or "", str)
    )
