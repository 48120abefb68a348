"""How far a wait has got."""

from collections.abc import Iterator, Sequence

from kubectl_capi_version.model.paths import spell
from kubectl_capi_version.model.plan import Expectation
from kubectl_capi_version.output.status import at_rest_line, describe_ready, describe_running
from kubectl_capi_version.output.text import printable, table
from kubectl_capi_version.status.arrival import Arrival
from kubectl_capi_version.status.progress import is_fresh
from kubectl_capi_version.status.states import GroupStatus, State

_BAR = 12


def progress_lines(arrival: Arrival, namespaces: bool) -> Iterator[str]:
    name = _name(arrival, namespaces)
    if arrival.awaited:
        yield f"{name}: waiting for {arrival.awaited}"
    for each in arrival.status.groups:
        note = each.note or ("" if is_fresh(each.group) else "its status is not fresh yet")
        parts = f"runs {describe_running(each.running)}", f"{describe_ready([each])} ready", note
        yield f"{name}/{each.group.name}: {each.state.value}; {'; '.join(filter(None, parts))}"


def progress_bars(arrivals: Sequence[Arrival], namespaces: bool) -> Iterator[str]:
    """For each group, how many of its machines are where they should be."""
    rows = []
    for arrival in arrivals:
        name, pending = _name(arrival, namespaces), [each.group for each in arrival.pending]
        if arrival.awaited:
            yield printable(f"{name}: waiting for {arrival.awaited}")
        for each in arrival.status.groups:
            done, total = _done(each), each.group.wanted or 0
            share = min(done / total, 1) if total else each.group not in pending
            bar = f"[{'#' * int(_BAR * share):.<{_BAR}}] {done}/{total}"
            cells = (
                f"{name}/{each.group.name}",
                bar,
                each.desired or "-",
                each.state.value,
                each.note,
            )
            rows.append([printable(str(cell)) for cell in cells])
    yield from table(rows[0], rows[1:]).splitlines() if rows else ()


def _done(status: GroupStatus) -> int:
    desired, machines = status.desired, status.group.machines
    if machines and status.state is State.ROLLING:
        return sum(each.has_node and not each.outdated for each in machines)
    nodes = status.running.nodes
    return sum(
        count or 0 for each, count in nodes.items() if desired and each.same_release(desired)
    )


def _name(arrival: Arrival, namespaces: bool) -> str:
    cluster = arrival.status.cluster
    return f"{cluster.namespace}/{cluster.name}" if namespaces else cluster.name


def confirmation_line(expected: Expectation) -> str:
    fields = ", ".join(spell(each.path[2:]) for each in expected.edits)
    return (
        f"{expected.cluster.name}/{expected.group} is made from a template with the new {fields}."
    )


def arrival_line(arrival: Arrival) -> str:
    cluster, groups = arrival.status.cluster, arrival.status.groups
    if not groups:
        return f"The topology controller has reconciled {cluster.name}."
    verified = all(each.state is not State.UNKNOWN for each in groups)
    if verified and len(groups) < len(cluster.groups):
        return " ".join(f"{cluster.name}/{each.group.name} runs {each.desired}." for each in groups)
    return at_rest_line(arrival.status)
