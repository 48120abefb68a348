"""Paths into raw objects, and the values that they lead to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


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
    """The plain values that differ, as they are in `new`."""
    was, now = dict(leaves(old)), dict(leaves(new))
    return {path: now.get(path) for path in now | was if was.get(path) != now.get(path)}


def real_differences(stored: Any, given: Any) -> dict[Path, Any]:
    """The same, but an empty value counts as none, since a provider may not store it."""
    found = differences(stored, given)
    return {path: value for path, value in found.items() if value or value_at(stored, path)}


def value_at(value: Any, path: Path) -> Any:
    for step in path:
        key = position(value, step)
        if key is None:
            return None
        value = value[key]
    return value


def position(container: Any, step: Step) -> str | int | None:
    """The key or index at which a container has this step, if it has it."""
    if isinstance(step, int):
        return step if isinstance(container, list) and step < len(container) else None
    if not isinstance(step, Item):
        return step if isinstance(container, dict) and step in container else None
    entries = container if isinstance(container, list) else ()
    names = (str(each.get(step.by, "")) if isinstance(each, dict) else None for each in entries)
    return next((index for index, name in enumerate(names) if name == step.name), None)
