"""Typed reading of raw objects.

A field of the wrong type reads as missing and is noted as a fault, so one malformed object
spoils only what is made from it.
"""

import re
from collections.abc import Iterator
from typing import Any, TypeVar, cast

from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.model.machine import Condition
from kubectl_capi_version.model.objects import Fault, Key, Kind, Place, Raw
from kubectl_capi_version.model.paths import Item
from kubectl_capi_version.model.version import Version

T = TypeVar("T")

UNRENDERED = re.compile(r"\$\{|\{\{")

_TYPE_NAMES = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    dict: "a map",
    list: "a list",
}


class Fields:
    __slots__ = ("faults", "place", "raw")

    def __init__(self, raw: Raw, place: Place, faults: list[Fault] | None = None) -> None:
        self.raw = raw
        self.place = place
        self.faults = [] if faults is None else faults

    @staticmethod
    def of(inventory: Inventory, key: Key) -> "Fields":
        """An object that is not there reads as empty."""
        return Fields(inventory.objects.get(key, {}), Place(key))

    def note(self, problem: str, *path: str) -> None:
        fault = Fault(self.place.at(*path), problem)
        if fault not in self.faults:
            self.faults.append(fault)

    def get(self, expected: type[T], *path: str) -> T | None:
        value: Any = self.raw
        for depth, step in enumerate(path):
            if type(value) is not dict:
                self.note("is not a map", *path[:depth])
                return None
            value = value.get(step)
            if value is None:
                return None
        if type(value) is expected:
            return value
        if expected is int and type(value) is float and value.is_integer():
            return cast(T, int(value))  # JSON has one kind of number
        if not (type(value) is str and self._is_unrendered(value, path)):
            self.note(f"is not {_TYPE_NAMES[expected]}", *path)
        return None

    def _is_unrendered(self, text: str, path: tuple[str, ...]) -> bool:
        if found := UNRENDERED.search(text):
            self.note("has a placeholder that is not filled in; render the manifest first", *path)
        return bool(found)

    def name(self, *path: str) -> str:
        """Text that names something, so that it cannot hold a placeholder."""
        self._is_unrendered(text := self.text(*path), path)
        return text

    def text(self, *path: str) -> str:
        return self.get(str, *path) or ""

    def number(self, *path: str) -> int | None:
        return self.get(int, *path)

    def flag(self, *path: str) -> bool:
        return bool(self.get(bool, *path))

    def strings(self, *path: str) -> dict[str, str]:
        """Labels or annotations. The API server reads a null value as empty."""
        found = self.get(dict, *path) or {}
        if all(type(value) is str for value in found.values()):
            return found
        return {name: self.text(*path, name) for name in found}

    def under(self, *path: str) -> "Fields":
        return Fields(self.get(dict, *path) or {}, self.place.at(*path), self.faults)

    def each(self, *path: str, by: str = "name") -> Iterator["Fields"]:
        for entry in self.get(list, *path) or ():
            if type(entry) is dict:
                place = self.place.at(*path, Item(str(entry.get(by, "")), by))
                yield Fields(entry, place, self.faults)
            else:
                self.note("has an entry that is not a map", *path)

    def each_once(self, *path: str, by: str = "name") -> Iterator["Fields"]:
        """The entries of a list in which a name may stand only once."""
        seen = set()
        for entry in self.each(*path, by=by):
            if entry.place in seen:
                entry.note("is listed twice")
            else:
                seen.add(entry.place)
                yield entry

    def version(self, *path: str, bare: bool = False) -> Version | None:
        """Read a version. Only where `bare` is set may it lack its patch number."""
        text = self.text(*path)
        if not text or self._is_unrendered(text, path):
            return None
        version = Version.read(text)
        if version and (bare or version.patch is not None):
            return version
        self.note(f"is {text[:64]!r}, which is not a version like v1.30.2", *path)
        return None

    def target(self) -> Key:
        """What this reference names."""
        group = self.text("apiGroup") or self.text("apiVersion").rpartition("/")[0]
        return Key(Kind(group, self.name("kind")), self.place.key.namespace, self.name("name"))

    def reference(self, *path: str) -> Key | None:
        key = self.under(*path).target()
        return key if key.kind.name and key.name else None

    def owners(self) -> list[Key]:
        owners = (each.reference() for each in self.each("metadata", "ownerReferences"))
        return [owner for owner in owners if owner]

    @property
    def status(self) -> "Fields":
        """The newer conditions and counters, which v1beta1 keeps to one side."""
        status = self.under("status")
        return status.under("v1beta2") if "v1beta2" in status.raw else status

    def all_conditions(self) -> dict[str, Condition]:
        """A provider may keep its own conditions in any of the three places."""
        older = self.under("status", "deprecated", "v1beta1"), self.under("status")
        return {
            name: each
            for holder in (*older, self.status)
            for name, each in holder._conditions().items()
        }

    def conditions(self) -> dict[str, Condition]:
        return self.status._conditions()

    def _conditions(self) -> dict[str, Condition]:
        return {
            each.text("type"): Condition(
                true=each.text("status") == "True",
                reason=each.text("reason"),
                message=each.text("message"),
                since=each.text("lastTransitionTime"),
                generation=each.number("observedGeneration"),
            )
            for each in self.each("conditions", by="type")
        }

    def has_reached(self, observed_generation: int | None) -> bool:
        return (observed_generation or 0) >= (self.number("metadata", "generation") or 0)
