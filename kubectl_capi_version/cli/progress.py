"""Showing a wait: bars that are redrawn on a terminal, and a line per change elsewhere."""

import os
import sys
import time

import click

from kubectl_capi_version.apply.waiting import follow
from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.errors import Interrupted
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.output.progress import progress_bars, progress_lines
from kubectl_capi_version.output.text import duration
from kubectl_capi_version.status.arrival import Arrival, Target


def wait_for(
    session: Session, selection: Selection, target: Target, timeout: float
) -> list[Arrival]:
    display, arrivals = _Display(namespaces=selection.namespace is None), []
    try:
        for arrivals in follow(session.source, selection, target, timeout):
            display.show(arrivals)
    except KeyboardInterrupt:
        raise Interrupted("stopped waiting; the rollout goes on") from None
    return arrivals


class _Display:
    def __init__(self, namespaces: bool) -> None:
        self._namespaces = namespaces
        self._started = time.monotonic()
        self._said: set[str] = set()
        self._drawn = 0

    def show(self, arrivals: list[Arrival]) -> None:
        elapsed = duration(time.monotonic() - self._started)
        if not self._redraw(arrivals, elapsed):
            lines = [line for each in arrivals for line in progress_lines(each, self._namespaces)]
            for line in lines:
                if line not in self._said:
                    terminal.tell(f"{elapsed:>4}  {line}")
            self._said, self._drawn = set(lines), 0

    def _redraw(self, arrivals: list[Arrival], elapsed: str) -> bool:
        if not terminal.is_interactive(sys.stderr):
            return False
        columns, rows = os.get_terminal_size(sys.stderr.fileno())
        lines = [f"Waited {elapsed}", *progress_bars(arrivals, self._namespaces)]
        if len(lines) >= (rows or 24):
            return False  # what has scrolled away cannot be redrawn
        erase = f"\x1b[{self._drawn}F\x1b[J" if self._drawn else ""
        click.echo(erase + "\n".join(line[: (columns or 80) - 1] for line in lines), err=True)
        self._drawn = len(lines)
        return True
