"""What a source has read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from kubectl_capi_version.model.objects import Key, Kind, Place, Raw
from kubectl_capi_version.model.paths import value_at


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

    def value(self, place: Place) -> Any:
        return value_at(self.objects.get(place.key), place.path)

    def covers(self, kind: Kind, namespace: str) -> bool:
        """Whether it has every object of a kind that a cluster in this namespace has."""
        return Key(kind, namespace, "") in self.seen or Key(kind, "", "") in self.seen

    def lacks(self, key: Key) -> bool:
        """Whether an object is known not to exist."""
        looked = key in self.seen or Key(key.kind, "", key.name) in self.seen
        return key not in self.objects and (looked or self.covers(key.kind, key.namespace))

    def lack_of(self, key: Key) -> str:
        """Why it does not have an object, as words to follow the object's name."""
        gap = f" ({self.gaps[key.kind]})" if key.kind in self.gaps else ""
        return ("does not exist" if self.lacks(key) else "cannot be seen") + gap
