"""Keeping secrets out of what is printed. A secret is known by the name of its field."""

import re
from typing import Any

from kubectl_capi_version.model.paths import Item, Path

HIDDEN = "<hidden>"

_SECRET = re.compile(
    r"(passw(or)?d|passphrase|secret|token|credentials?|(private|api|access|secret)[-_]?key"
    r"|(user|custom|vendor)[-_]?data|content|commands|additionalConfig|customVMXKeys)$",
    re.IGNORECASE,
)


def hide(path: Path, value: Any) -> Any:
    """The value at a path, with each text replaced that is in or under a secret's field."""
    if isinstance(value, list):
        return [hide(path, each) for each in value]
    if isinstance(value, dict):
        # In a list of names and values, the name says what the value is.
        label = value.get("name", "value")
        return {
            key: hide((*path, label if key == "value" else key), each)
            for key, each in value.items()
        }
    steps = (step.name if isinstance(step, Item) else str(step) for step in path)
    return HIDDEN if isinstance(value, str) and any(map(_SECRET.search, steps)) else value


def hide_typed(path: Path, text: str, value: Any) -> str:
    """Text that was typed for this value, fit to print in a command."""
    return text if hide(path, value) == value else HIDDEN
