"""Saved objects in place of a live cluster."""

import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.inventory import Inventory, PinField
from kubectl_capi_version.model.objects import Key, Kind, Origin, Place, Raw
from kubectl_capi_version.model.paths import Path as FieldPath
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.schema.fields import UNRENDERED
from kubectl_capi_version.schema.names import CLUSTER, CORE
from kubectl_capi_version.schema.raw import is_v1beta1, key_of, kind_of, trim
from kubectl_capi_version.schema.snapshot import read_snapshot
from kubectl_capi_version.schema.topology import field_pins
from kubectl_capi_version.sources.documents import parse
from kubectl_capi_version.sources.source import Depth, Source

if TYPE_CHECKING:
    from kubectl_capi_version.sources.lines import Lines

MAX_MEBIBYTES = 512
_SUFFIXES = (".yaml", ".yml", ".json")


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
            for path, raw in objects_in(documents):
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


def contents(paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    try:
        for path in paths:
            if path == "-":
                yield "standard input", _bounded(sys.stdin.buffer, "standard input")
                continue
            for file in _files_in(Path(path)):
                with file.open("rb") as stream:
                    yield str(file), _bounded(stream, str(file))
    except OSError as error:
        raise Failure(f"cannot read {error.filename or path}: {error.strerror}") from None


def _files_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if child.name.startswith("."):
            continue
        # A linked folder could lead back to where it is.
        if not child.is_symlink() if child.is_dir() else child.suffix.lower() in _SUFFIXES:
            yield from _files_in(child)


def _bounded(stream: BinaryIO, name: str) -> bytes:
    limit = MAX_MEBIBYTES * 2**20
    if os.fstat(stream.fileno()).st_size > limit or len(data := stream.read(limit + 1)) > limit:
        raise Failure(f"{name} is larger than the limit of {MAX_MEBIBYTES} MiB")
    return data


def objects_in(value: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Raw]]:
    """The objects that may be Cluster API's or a provider's, taken out of any lists."""
    if isinstance(value, list):
        for index, each in enumerate(value):
            yield from objects_in(each, (*path, index))
    elif isinstance(value, dict) and isinstance(value.get("items"), list):
        yield from objects_in(value["items"], (*path, "items"))
    elif isinstance(value, dict) and _is_custom(value):
        yield path, value


def _is_custom(raw: Raw) -> bool:
    api_version = raw.get("apiVersion")
    return isinstance(raw.get("kind"), str) and isinstance(api_version, str) and "." in api_version


def _is_named(raw: Raw) -> bool:
    metadata = raw.get("metadata")
    return (
        isinstance(metadata, dict)
        and isinstance(metadata.get("name"), str)
        and isinstance(metadata.get("namespace") or "", str)
    )
