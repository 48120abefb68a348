"""Saved objects in place of a live cluster."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Inventory, Key, PinField, Raw
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.schema.names import CLUSTER, CORE
from kubectl_capi_version.schema.raw import key_of, kind_of, trim
from kubectl_capi_version.schema.snapshot import read_snapshot
from kubectl_capi_version.schema.topology import shows_pin_field
from kubectl_capi_version.sources.documents import parse
from kubectl_capi_version.sources.source import Depth, Source

MAX_MEBIBYTES = 512
_SUFFIXES = (".yaml", ".yml", ".json")


class Files(Source):
    def __init__(
        self, paths: Sequence[str], default_namespace: str, warn: Callable[[str], None]
    ) -> None:
        self._paths = paths
        self._warn = warn
        self._default_namespace = default_namespace

    @property
    def namespace(self) -> None:
        return None

    def namespaces(self) -> list[str]:
        return sorted({key.namespace for key in self.inventory.objects})

    def read(self, selection: Selection, depth: Depth) -> Snapshot:
        return read_snapshot(self.inventory, selection)

    @cached_property
    def inventory(self) -> Inventory:
        objects: dict[Key, Raw] = {}
        origins: dict[Key, str] = {}
        for name, data in _contents(self._paths):
            for raw in _objects(parse(data, name)):
                if not _is_named(raw):
                    if kind_of(raw).group.endswith(CORE):
                        self._warn(f"{name}: skipped a {raw['kind']} that has no usable name")
                    continue
                raw["metadata"]["namespace"] = (
                    raw["metadata"].get("namespace") or self._default_namespace
                )
                key, raw = key_of(raw), trim(raw)
                if objects.setdefault(key, raw) != raw and key.kind.group.endswith(CORE):
                    raise Failure(f"{key} is in {origins[key]} and, differently, again in {name}")
                origins[key] = name
        kinds = {key.kind for key in objects}
        if not any(kind.group.endswith(CORE) for kind in kinds):
            raise Failure(f"no Cluster API objects in {', '.join(self._paths)}")
        shown = any(shows_pin_field(raw) for key, raw in objects.items() if key.kind == CLUSTER)
        pin_field = PinField.PRESENT if shown else PinField.UNKNOWN
        return Inventory(objects, frozenset(kinds), pin_field=pin_field)


def _contents(paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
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


def _objects(documents: list[Any]) -> Iterator[Raw]:
    """The objects that may be Cluster API's or a provider's, taken out of any lists."""
    for document in documents:
        if isinstance(document, list):
            yield from _objects(document)
        elif not isinstance(document, dict):
            continue
        elif isinstance(document.get("items"), list):
            yield from _objects(document["items"])
        elif _is_custom(document):
            yield document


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
