"""A status that changes: what fits on a terminal, and what is new since the last look."""

from collections.abc import Iterator, Sequence

from kubectl_capi_version.output.status import Row, status_table
from kubectl_capi_version.output.text import Paint, printable, unpainted
from kubectl_capi_version.status.states import AT_REST

_NAMING = ("NAMESPACE", "CLUSTER", "GROUP", "KIND")
_CALM = [state.value for state in AT_REST]


def screen(rows: Sequence[Row], paint: Paint, size: tuple[int, int], stale: str) -> list[str]:
    """On a small terminal the notes go below the table, and what is at rest goes last."""
    warning = [paint(printable(f"Out of date, and trying again: {stale}"), "red")] if stale else []
    if not rows:
        return [*warning, "Nothing to show yet."]
    width, height = size
    if len(rows) >= height:
        rows = sorted(rows, key=lambda row: row["STATE"] in _CALM)
    # Judged with room for a note, so that the layout does not jump when one appears.
    if _width([row | {"NOTE": ""} for row in rows]) + 40 <= width:
        return [*warning, *status_table(rows, paint).splitlines()]
    shared = (name for name in _NAMING[:2] if len({row.get(name) for row in rows}) == 1)
    same = list(shared) if "GROUP" in rows[0] else []
    dropped = "KIND", "NOTE", *same
    narrow = [{name: cell for name, cell in row.items() if name not in dropped} for row in rows]
    title = "/".join(filter(None, map(rows[0].get, same)))
    notes = [
        f"{'/'.join(kept[name] for name in _NAMING if name in kept)}: {row['NOTE']}"
        for row, kept in zip(rows, narrow, strict=True)
        if row["NOTE"]
    ]
    table = status_table(narrow, paint).splitlines()
    return [*warning, *filter(None, [title]), *table, *(["", *notes] if notes else [])]


def _width(rows: Sequence[Row]) -> int:
    return sum(max(len(name), *(len(row[name]) for row in rows)) + 3 for name in rows[0])


def changed_rows(earlier: Sequence[Row] | None, rows: Sequence[Row]) -> Iterator[str]:
    """The whole table at first, and then each row that has changed by more than its age."""
    before = {_name(row): row | {"SINCE": ""} for row in earlier or ()}
    header, *lines = status_table(rows, unpainted).splitlines() if rows else [""]
    if earlier is None and rows:
        yield header
    for row, line in zip(rows, lines, strict=True):
        if before.pop(_name(row), None) != row | {"SINCE": ""}:
            yield line
    yield from (f"{'   '.join(name)}   is no longer listed" for name in before)


def _name(row: Row) -> tuple[str, ...]:
    return tuple(row[name] for name in _NAMING if name in row)
