"""A checkout of manifests, in which to find the one place that defines an object."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Key, Raw
from kubectl_capi_version.model.paths import Path as FieldPath
from kubectl_capi_version.model.paths import value_at
from kubectl_capi_version.schema.raw import kind_of
from kubectl_capi_version.sources.documents import is_custom, maps_in, parse
from kubectl_capi_version.sources.folders import contents

_WORD = re.compile(r"[-.a-z0-9]+|\{\{")  # an object's name, or the start of a template
_BY_PATCH = "use -o patch for a Kustomize patch"


class NotEditable(Failure):
    """The manifests do not hold an object in a way that is safe to edit."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason}; {_BY_PATCH}")


class ManifestFile:
    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data = name, data
        # With the byte order named, a BOM stays a character, and is written back as it was.
        detected = json.detect_encoding(data)
        by_bom = "utf-16-be" if data.startswith(b"\xfe") else "utf-16-le"
        self.encoding = {"utf-8-sig": "utf-8", "utf-16": by_bom}.get(detected, detected)
        self.text = data.decode(self.encoding, errors="replace")

    @cached_property
    def objects(self) -> dict[tuple[str, str], list[tuple[FieldPath, Raw]]] | Failure:
        """Its objects by kind and name, or why it cannot be read."""
        found: dict[tuple[str, str], list[tuple[FieldPath, Raw]]] = {}
        try:
            for path, raw in maps_in(parse(self.data, self.name)[0]):
                if is_custom(raw):
                    name = str(value_at(raw, ("metadata", "name")))
                    found.setdefault((raw["kind"], name), []).append((path, raw))
        except Failure as failure:
            return failure
        return found


@dataclass(frozen=True, eq=False)
class Manifest:
    file: ManifestFile
    path: FieldPath  # from the file's list of documents
    raw: Raw


class Repository:
    def __init__(self, root: str) -> None:
        self._root = root
        # A file may be reached by a link as well.
        files = {Path(name).resolve(): ManifestFile(name, data) for name, data in contents([root])}
        self._by_word: defaultdict[str, list[ManifestFile]] = defaultdict(list)
        for file in files.values():
            for word in {*_WORD.findall(file.text)}:
                self._by_word[word].append(file)

    def has(self, key: Key) -> bool:
        return bool(self._search(key)[0])

    def find(self, key: Key) -> Manifest:
        found, unreadable = self._search(key)
        if len(found) > 1:
            raise NotEditable(f"{key} is in {' and '.join(each.file.name for each in found)}")
        if not found:
            raise NotEditable("; ".join([f"{key} is in no file of {self._root}", *unreadable[:1]]))
        return found[0]

    def _search(self, key: Key) -> tuple[list[Manifest], list[str]]:
        """Parse only the files that could hold it. A manifest may leave its namespace out."""
        found, unreadable = [], []
        for file in dict.fromkeys([*self._by_word[key.name], *self._by_word["{{"]]):
            if key.kind.name in file.text:
                if isinstance(file.objects, Failure):
                    unreadable.append(str(file.objects))
                    continue
                found += [
                    Manifest(file, path, raw)
                    for path, raw in file.objects.get((key.kind.name, key.name), ())
                    if kind_of(raw) == key.kind
                    and raw["metadata"].get("namespace") in (None, "", key.namespace)
                ]
        return found, unreadable
