"""Showing a wait: bars that are redrawn on a terminal, and a line per change elsewhere."""

import sys
import time

from kubectl_capi_version.apply.waiting import follow
from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.canvas import Canvas
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.errors import Interrupted
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.model.time import utc_now
from kubectl_capi_version.output.progress import progress_bars, progress_lines
from kubectl_capi_version.output.text import duration
from kubectl_capi_version.rules.diagnosis import with_causes
from kubectl_capi_version.status.arrival import Arrival, Target


def wait_for(
    session: Session, selection: Selection, target: Target, timeout: float
) -> list[Arrival]:
    canvas = Canvas(sys.stderr) if terminal.is_interactive(sys.stderr) else None
    started, namespaces, said, arrivals = time.monotonic(), not selection.namespace, set[str](), []
    try:
        for arrivals in follow(session.source, selection, target, timeout):
            elapsed = duration(time.monotonic() - started)
            shown = [with_causes(each, utc_now()) for each in arrivals]
            if canvas:
                canvas.draw([f"Waited {elapsed}", *progress_bars(shown, namespaces)])
                continue
            lines = [line for each in shown for line in progress_lines(each, namespaces)]
            for line in (each for each in lines if each not in said):
                terminal.tell(f"{elapsed:>4}  {line}")
            said = set(lines)
    except KeyboardInterrupt:
        raise Interrupted("stopped waiting; the rollout goes on") from None
    return arrivals
