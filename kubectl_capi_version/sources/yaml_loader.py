"""PyYAML's safe loader, with limits, and with Kubernetes' reading of timestamps."""

from typing import Any

import yaml
from yaml.composer import Composer, ComposerError

MAX_DEPTH = 100
MAX_ALIASED_NODES = 1_000_000

# The krew archive carries no native code.
_SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Bounded(Composer):
    """Composes in Python even over the C parser, whose own recursion has no limit."""

    def __init__(self) -> None:
        Composer.__init__(self)
        self.depth = self.nodes = self.aliased_nodes = 0
        self.sizes: dict[yaml.Node | None, int] = {}

    def compose_node(self: Any, parent: yaml.Node | None, index: Any) -> Any:
        event, first = self.peek_event(), self.nodes
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _refusal(f"nested more than {MAX_DEPTH} levels deep", event)
        node = Composer.compose_node(self, parent, index)
        self.depth -= 1
        self.nodes += 1
        if isinstance(event, yaml.AliasEvent):
            # An alias inside its own anchor has no size yet, and no end.
            size = self.sizes.get(node, MAX_ALIASED_NODES + 1)
            self.nodes += size
            self.aliased_nodes += size
            if self.aliased_nodes > MAX_ALIASED_NODES:
                raise _refusal(f"aliases expand to more than {MAX_ALIASED_NODES:,} values", event)
        elif event.anchor:
            self.sizes[node] = self.nodes - first
        return node

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """Refuse a repeated key: two objects with no `---` between them would read as one."""
        node = Composer.compose_mapping_node(self, anchor)
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value == "<<":
                continue
            if key.value in seen:
                raise _refusal(f"the key {key.value[:64]!r} is repeated", key)
            seen.add(key.value)
            key.tag = "tag:yaml.org,2002:str"  # as in JSON
        return node


def _refusal(problem: str, at: Any) -> ComposerError:
    return ComposerError(problem=problem, problem_mark=at.start_mark)


class Loader(_Bounded, _SafeLoader):  # type: ignore[misc]
    def __init__(self, stream: bytes) -> None:
        _SafeLoader.__init__(self, stream)
        _Bounded.__init__(self)


for _tag in "timestamp", "value":
    Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", Loader.construct_yaml_str)
