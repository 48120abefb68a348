"""Setting fields of a raw object, with the JSON patch that does the same on the server."""

import copy
from collections.abc import Mapping
from typing import Any

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.paths import Item, Path, position, value_at
from kubectl_capi_version.model.plan import Edit, Patch
from kubectl_capi_version.schema.names import UNSAFE
from kubectl_capi_version.schema.raw import is_stored, is_v1beta1, key_of


def make_patch(raw: Raw, values: Mapping[Path, Any]) -> tuple[Patch, Raw]:
    """Give the patch that sets these fields (None removes one), and the object that it leaves."""
    editor = _Editor(raw)
    edits = tuple(
        Edit(path, old, new) for path, new in values.items() if (old := value_at(raw, path)) != new
    )
    # Additions first, so that no parent is removed only to be added again.
    for edit in sorted(edits, key=lambda edit: edit.new is None):
        if edit.new is not None:
            editor.set(edit.path, edit.new)
        elif value_at(editor.raw, edit.path) is not None:
            editor.remove(edit.path)
    return Patch(key_of(raw), raw["metadata"].get("uid"), edits, raw, editor.operations), editor.raw


class _Editor:
    def __init__(self, raw: Raw) -> None:
        self.raw = copy.deepcopy(raw)
        self.operations: list[Raw] = []

    def set(self, path: Path, value: Any) -> None:
        *parents, last = path
        parent = value_at(self.raw, tuple(parents))
        if isinstance(last, int) and position(parent, last) is not None:
            self._record("replace", self._pointer(path), value)
            parent[last] = copy.deepcopy(value)
        elif isinstance(last, Item | int):
            self._append(tuple(parents), parent, value)
        elif isinstance(parent, dict):
            self._record("add", f"{self._pointer(tuple(parents))}/{_escape(str(last))}", value)
            parent[last] = copy.deepcopy(value)
        else:
            named = {parents[-1].by: parents[-1].name} if isinstance(parents[-1], Item) else {}
            self.set(tuple(parents), named | {last: value})

    def _append(self, path: Path, entries: Any, entry: Any) -> None:
        if isinstance(entries, list):
            self._record("add", f"{self._pointer(path)}/-", entry)
            entries.append(copy.deepcopy(entry))
        else:
            self.set(path, [entry])

    def remove(self, path: Path) -> None:
        parent = value_at(self.raw, path[:-1])
        # v1beta2 refuses an empty map, and a v1beta1 server keeps a worker's metadata.
        # The unsafe annotation's removal takes no lock, so it must not take its map along.
        kept = is_v1beta1(self.raw) and is_stored(self.raw) and path[-2] == "metadata"
        stays = kept or path[-1] == UNSAFE
        if len(parent) == 1 and not stays:
            self.remove(path[:-1])
        else:
            self.operations.append({"op": "remove", "path": self._pointer(path)})
            del parent[position(parent, path[-1])]

    def _pointer(self, path: Path) -> str:
        """An index in a pointer is backed by a test that the entry there is still the one meant."""
        pointer, value = "", self.raw
        for step in path:
            key: Any = position(value, step)
            pointer, value = f"{pointer}/{_escape(str(key))}", value[key]
            if isinstance(step, Item):
                self._record("test", f"{pointer}/{step.by}", step.name)
        return pointer

    def _record(self, operation: str, pointer: str, value: Any) -> None:
        if (recorded := {"op": operation, "path": pointer, "value": value}) not in self.operations:
            self.operations.append(recorded)


def _escape(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")
