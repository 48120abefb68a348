"""The one annotation that this tool stores on users' objects.

Every later release must read what this one writes: docs/pins.md states the format.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass

MARK = "capi-version/pin"


@dataclass(frozen=True, slots=True)
class Mark:
    reason: str = ""
    # The preflight checks that `pin` added to the skip annotation of the worker topology,
    # and to that of the MachineDeployment itself.
    skips: tuple[str, ...] = ()
    object_skips: tuple[str, ...] = ()

    @staticmethod
    def of(annotations: Mapping[str, str]) -> "Mark | None":
        """A mark that cannot be read still marks its group."""
        if MARK not in annotations:
            return None
        try:
            stored = json.loads(annotations[MARK])
            return Mark(
                str(stored.get("reason", "")),
                tuple(map(str, stored.get("skips", ()))),
                tuple(map(str, stored.get("objectSkips", ()))),
            )
        except (ValueError, TypeError, AttributeError, RecursionError):
            return Mark()

    def __str__(self) -> str:
        parts = {"reason": self.reason, "skips": self.skips, "objectSkips": self.object_skips}
        stored = {"format": 1} | {name: value for name, value in parts.items() if value}
        return json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
