"""Kubernetes objects before they are understood, and the names of places in them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

Raw = dict[str, Any]


class Kind(NamedTuple):
    group: str
    name: str

    @property
    def plural(self) -> str:
        """Cluster API finds a provider's CRD by this name, so every provider must follow it."""
        singular = self.name.lower()
        if singular.endswith("y") and not singular.endswith(("ay", "ey", "oy")):
            return f"{singular[:-1]}ies"
        return f"{singular}es" if singular.endswith(("s", "x", "ch", "sh")) else f"{singular}s"

    @property
    def resource(self) -> str:
        return f"{self.plural}.{self.group}"


class Key(NamedTuple):
    kind: Kind
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind.name}/{self.name}"


@dataclass(frozen=True, slots=True)
class Item:
    """A step into a list, to the entry of this name. Unlike an index, it survives reordering."""

    name: str
    by: str = "name"


Step = str | int | Item
Path = tuple[Step, ...]


def spell(path: Path) -> str:
    """Write a path as Cluster API's own messages do."""

    def step(part: Step) -> str:
        if isinstance(part, Item):
            return f"[{part.name}]"
        return f".{part}" if str(part).isidentifier() else f"[{part}]"

    return "".join(map(step, path)).removeprefix(".")


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Each plain value within a value, with its path."""
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, step))
    elif value is not None:
        yield path, value


def differences(old: Any, new: Any) -> dict[Path, Any]:
    """The plain values that differ, as they are in `new`. An empty one counts as none."""
    was, now = dict(leaves(old)), dict(leaves(new))
    return {
        path: now.get(path)
        for path in now | was
        if (was.get(path) or None) != (now.get(path) or None)
    }


class Origin(NamedTuple):
    file: str
    line: int | None


@dataclass(frozen=True, slots=True)
class Place:
    key: Key
    path: Path = ()

    def at(self, *steps: Step) -> "Place":
        return Place(self.key, (*self.path, *steps))

    def annotation(self, name: str) -> "Place":
        return self.at("metadata", "annotations", name)


@dataclass(frozen=True, slots=True)
class Fault:
    """A field that does not hold what it should."""

    place: Place
    problem: str

    def __str__(self) -> str:
        return f"{spell(self.place.path)} {self.problem}"


class PinField(Enum):
    """What is known of a server's support for `version` on a worker topology."""

    UNKNOWN = auto()
    PRESENT = auto()
    MISSING = auto()
    GATE_OFF = auto()


@dataclass(frozen=True)
class Inventory:
    """The objects that a source gave, and what it could not give."""

    objects: Mapping[Key, Raw]
    # What was looked for. An empty name stands for every name, and so does an empty namespace.
    seen: frozenset[Key]
    # Why a kind could not be read, in words for the user.
    gaps: Mapping[Kind, str] = field(default_factory=dict)
    pin_field: PinField = PinField.UNKNOWN

    def covers(self, kind: Kind, namespace: str) -> bool:
        """Whether it has every object of a kind that a cluster in this namespace has."""
        return Key(kind, namespace, "") in self.seen or Key(kind, "", "") in self.seen

    def lacks(self, key: Key) -> bool:
        """Whether an object is known not to exist."""
        looked = key in self.seen or Key(key.kind, "", key.name) in self.seen
        return key not in self.objects and (looked or self.covers(key.kind, key.namespace))
