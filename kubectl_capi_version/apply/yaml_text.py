"""Editing YAML, or JSON, as text: by the parser's positions, so that all else stays as it is."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import yaml

from kubectl_capi_version.model.paths import Path
from kubectl_capi_version.model.secrets import HIDDEN, hide
from kubectl_capi_version.sources.yaml_loader import Loader

_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_PLAIN_IN_FLOW = re.compile(r"[\w./+-]+")


class Uneditable(Exception):
    """The edit would reach further than its own field."""


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, position = [], 0
    for start, end, new in sorted(splices, key=lambda each: each[:2]):
        pieces += [text[position:start], new]
        position = end
    return "".join([*pieces, text[position:]])


class _Placing(Loader):
    """Gives an alias a node of its own, which is where the alias stands and not its anchor."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        event, node = self.peek_event(), super().compose_node(parent, index)
        if isinstance(event, yaml.AliasEvent):
            node = yaml.SequenceNode("", [node], flow_style=True)
            node.start_mark, node.end_mark = event.start_mark, event.end_mark
            self.sizes[node] = 0
        return node


class YamlText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self._lines = [0, *(found.end() for found in _BREAK.finditer(text))]
        loader = _Placing(text.encode())
        self.documents: list[Any] = []
        try:
            while loader.check_node():
                self.documents.append(loader.get_node())
        except yaml.YAMLError:
            raise Uneditable("it is JSON that cannot also be read as YAML") from None
        self._anchored = loader.sizes

    def node_at(self, path: Path) -> Any:
        """The path starts at a document's number, and may go on into lists."""
        node: Any = None
        for step in path:
            if node is None:
                node = self.documents[int(str(step))]
            elif node not in self._anchored:
                node = node.value[step] if isinstance(step, int) else _entries(node)[str(step)][1]
        return node

    def edits(self, node: Any, old: Any, new: Any) -> Iterator[Splice]:
        """The splices that make a node, which now holds `old`, hold `new`."""
        if old == new and type(old) is type(new):
            return
        if node in self._anchored:
            raise Uneditable(
                f"line {node.start_mark.line + 1} is an anchor, which other places may use"
            )
        if isinstance(old, dict) and isinstance(new, dict) and old and new:
            yield from self._edit_mapping(node, old, new)
        elif isinstance(old, list) and isinstance(new, list) and old and new:
            yield from self._edit_sequence(node, old, new)
        else:
            yield self._replace(node, new)

    def span(self, node: Any) -> tuple[int, int]:
        """From a node's first character to the end of its last line."""
        return self._at(node.start_mark), self._line_end(self._end(node))

    def _edit_mapping(
        self, node: Any, old: dict[str, Any], new: dict[str, Any]
    ) -> Iterator[Splice]:
        entries = _entries(node)
        for name in (name for name in old if name not in new or old[name] != new[name]):
            if name not in entries:
                raise Uneditable(f"{name} is merged in from an anchor")
            if name in new:
                yield from self.edits(entries[name][1], old[name], new[name])
            else:
                yield self._remove(node, node.value.index(entries[name]))
        if added := {name: value for name, value in new.items() if name not in old}:
            yield self._append(node, added)

    def _edit_sequence(self, node: Any, old: list[Any], new: list[Any]) -> Iterator[Splice]:
        kept = [index for index, each in enumerate(old) if len(new) >= len(old) or each in new]
        yield from (self._remove(node, index) for index in range(len(old)) if index not in kept)
        for index, value in zip(kept, new, strict=False):
            yield from self.edits(node.value[index], old[index], value)
        if new[len(kept) :]:
            yield self._append(node, new[len(kept) :])

    def _replace(self, node: Any, value: Any) -> Splice:
        start, end, style = self._at(node.start_mark), self._end(node), getattr(node, "style", "")
        text = json.dumps(value, ensure_ascii=False)
        if isinstance(value, str) and style == "'" and value.isprintable():
            text = "'" + value.replace("'", "''") + "'"
        elif isinstance(value, str) and not style and _PLAIN_IN_FLOW.fullmatch(value):
            text = value if yaml.safe_load(value) == value else text
        return Splice(start, end, f" {text}" if start == end else text)

    def _append(self, node: Any, more: dict[str, Any] | list[Any]) -> Splice:
        end = self._end(_last(node))
        if node.flow_style:
            return Splice(end, end, ", " + json.dumps(more, ensure_ascii=False)[1:-1])
        block = yaml.safe_dump(
            more, sort_keys=False, allow_unicode=True, width=2**30, indent=self._step()
        )
        first = node.value[0][0] if isinstance(more, dict) else node
        lines = textwrap.indent(block, " " * first.start_mark.column).removesuffix("\n")
        at = self._line_end(end)
        return Splice(at, at, f"\n{lines}".replace("\n", self.newline))

    def _remove(self, node: Any, index: int) -> Splice:
        items = [each if isinstance(each, tuple) else (each, each) for each in node.value]
        start, end = self._at(items[index][0].start_mark), self._end(items[index][1])
        if node.flow_style and index:
            return Splice(self._end(items[index - 1][1]), end, "")
        line = self._lines[items[index][0].start_mark.line]
        shares_its_line = isinstance(node, yaml.MappingNode) and self.text[line:start].strip()
        if node.flow_style or shares_its_line:
            return Splice(start, self._at(items[index + 1][0].start_mark), "")
        return Splice(line - len(self.newline), self._line_end(end), "")

    def _step(self) -> int:
        """How far this file indents."""
        found = re.search(r"^metadata:.*\n( +)[^ #]", self.text, re.MULTILINE)
        return len(found[1]) if found else 2

    def _at(self, mark: Any) -> int:
        if mark.line >= len(self._lines):
            return len(self.text)
        return int(self._lines[mark.line] + mark.column)

    def _end(self, node: Any) -> int:
        """Just past a node's last character. The parser's own end of a block is further on."""
        if not (isinstance(node, yaml.ScalarNode) or node.flow_style):
            return self._end(_last(node))
        start, end = self._at(node.start_mark), self._at(node.end_mark)
        return start + len(self.text[start:end].rstrip())

    def _line_end(self, position: int) -> int:
        found = _BREAK.search(self.text, position)
        return found.start() if found else len(self.text)

    def without_secrets(self) -> str:
        secrets = {each for document in self.documents for each in _secrets(document, ())}
        return spliced(
            self.text,
            (Splice(self._at(each.start_mark), self._end(each), HIDDEN) for each in secrets),
        )


def _entries(node: Any) -> dict[str, Any]:
    return {str(pair[0].value): pair for pair in node.value}


def _last(node: Any) -> Any:
    return node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]


def _secrets(node: Any, path: Path) -> Iterator[Any]:
    if isinstance(node, yaml.ScalarNode):
        if hide(path, "") == HIDDEN or path[:1] in (("data",), ("stringData",)):
            yield node
    elif isinstance(node, yaml.SequenceNode):
        for each in node.value:
            yield from _secrets(each, path)
    else:
        entries = _entries(node)
        label = str(entries["name"][1].value) if "name" in entries else "value"
        for name, (_, value) in entries.items():
            yield from _secrets(value, (*path, label if name == "value" else name))
