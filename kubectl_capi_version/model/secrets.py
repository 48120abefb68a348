"""Keeping secrets out of what is printed. A secret is known by the name of its field."""

import re
from typing import Any

HIDDEN = "<hidden>"

_SECRET = re.compile(
    r"(passw(or)?d|passphrase|secret|token|credential|(private|api|access)[-_]?key|user[-_]?data)"
    r"(?!.*(ref|name)$)|^(content|files|.*commands)$",
    re.IGNORECASE,
)


def hide(name: object, value: Any) -> Any:
    """The value of a field of this name, with whatever may be secret replaced."""
    if value is not None and _SECRET.search(str(name)):
        return HIDDEN
    if isinstance(value, list):
        return [hide("", each) for each in value]
    if isinstance(value, dict):
        # In a list of names and values, the name says what the value is.
        return {
            key: hide(value.get("name") if key == "value" else key, each)
            for key, each in value.items()
        }
    return value
