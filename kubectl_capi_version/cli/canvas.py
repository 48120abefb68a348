"""Lines on a terminal that are redrawn in place."""

import os
import re
from collections.abc import Sequence
from typing import TextIO

import click

_COLOUR = r"\x1b\[[0-9;]*m"


class Canvas:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._drawn: Sequence[str] = ()

    @property
    def size(self) -> tuple[int, int]:
        """The columns and rows that can be used. A terminal may not know its own."""
        columns, rows = os.get_terminal_size(self._stream.fileno())
        return (columns or 80) - 1, (rows or 24) - 1

    def draw(self, lines: Sequence[str]) -> None:
        """What would wrap or scroll away is cut, since it could not be drawn over."""
        columns, rows = self.size
        if len(lines) > rows:
            lines = [*lines[: rows - 1], f"and {len(lines) - rows + 1} more lines"]
        lines = [_cut(line, columns) for line in lines]
        if lines != self._drawn:
            erase = f"\x1b[{len(self._drawn)}F\x1b[J" if self._drawn else ""
            click.echo(erase + "\n".join(lines), file=self._stream)
            self._drawn = lines


def _cut(line: str, columns: int) -> str:
    fitting = re.match(f"(?:(?:{_COLOUR})*[^\x1b]){{0,{columns}}}", line)
    kept = fitting[0] if fitting else ""
    return kept + "".join(re.findall(_COLOUR, line[len(kept) :]))
