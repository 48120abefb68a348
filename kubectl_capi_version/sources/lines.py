"""Finding the line of a field in a YAML file."""

from collections.abc import Iterator
from typing import Any

import yaml

from kubectl_capi_version.model.paths import Item, Path
from kubectl_capi_version.sources.yaml_loader import Loader


class Lines:
    def __init__(self, data: bytes) -> None:
        self._documents = list(yaml.compose_all(data, Loader))

    def of(self, path: Path) -> int:
        """The line of as much of a path as exists. The path starts at a document's number."""
        first, *rest = path
        assert isinstance(first, int)
        node = self._documents[first]
        line: int = node.start_mark.line
        for step in rest:
            found = next(_children(node, step), None)
            if not found:
                break
            line, node = found[0].start_mark.line, found[1]
        return line + 1


def _children(node: Any, step: str | int | Item) -> Iterator[tuple[Any, Any]]:
    """What the step leads to, as (the node that starts it, its value)."""
    if isinstance(node, yaml.MappingNode):
        yield from (pair for pair in node.value if pair[0].value == step)
    elif isinstance(node, yaml.SequenceNode):
        for index, entry in enumerate(node.value):
            named = isinstance(step, Item) and any(
                value.value == step.name for _, value in _children(entry, step.by)
            )
            if named or index == step:
                yield entry, entry
