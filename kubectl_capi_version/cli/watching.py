"""`status -w`: redrawn on a terminal, a line per change elsewhere, or a document per change."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator

from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.canvas import Canvas
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.time import utc_now
from kubectl_capi_version.output.documents import serialize
from kubectl_capi_version.output.status import Layout, status_document, status_rows
from kubectl_capi_version.output.watch import changed_rows, screen
from kubectl_capi_version.status.states import ClusterStatus

Look = tuple[Snapshot, list[ClusterStatus]]


def show_changes(
    session: Session,
    snapshots: Iterable[Snapshot],
    assess: Callable[[Snapshot], list[ClusterStatus]],
    layout: Layout,
    output: str | None,
) -> None:
    def looks() -> Iterator[Look]:
        last: Look | None = None
        for snapshot in snapshots:
            session.warn_of_gaps(snapshot.inventory)
            if not last or last[0] is not snapshot:
                last = snapshot, assess(snapshot)
            yield last

    if output in ("json", "yaml"):
        _documents(session, _telling_of_outages(looks()), output)
    elif terminal.is_interactive(sys.stdout):
        _redrawn(looks(), layout)
    else:
        _lines(_telling_of_outages(looks()), layout)


def _redrawn(looks: Iterable[Look], layout: Layout) -> None:
    canvas, paint = Canvas(sys.stdout), terminal.painter()
    for snapshot, statuses in looks:
        rows = status_rows(statuses, layout, utc_now())
        canvas.draw(screen(rows, paint, canvas.size, snapshot.stale))


def _lines(looks: Iterable[Look], layout: Layout) -> None:
    earlier = None
    for _, statuses in looks:
        rows = status_rows(statuses, layout, utc_now())
        for line in changed_rows(earlier, rows):
            terminal.show(line)
        earlier = rows if rows or earlier is not None else None


def _documents(session: Session, looks: Iterable[Look], form: str) -> None:
    earlier = None
    for snapshot, statuses in looks:
        document = status_document(
            statuses, sorted(snapshot.inventory.gaps.values()), session.spell
        )
        if document != earlier:
            terminal.show(
                json.dumps(document) if form == "json" else f"---\n{serialize(document, form)}"
            )
        earlier = document


def _telling_of_outages(looks: Iterable[Look]) -> Iterator[Look]:
    """Pass on only what is new, and say when that has stopped being current."""
    earlier, out = None, False
    for look in looks:
        if bool(stale := look[0].stale) != out:
            terminal.tell(
                f"Warning: out of date, and trying again: {stale}" if stale else "Current again."
            )
        if look is not earlier:
            yield look
        earlier, out = look, bool(stale)
