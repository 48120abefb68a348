"""Following clusters until they arrive, need a person, or run out of time."""

import time
from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.errors import Blocked, Failure, TimedOut
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.sources.refusal import Unreachable
from kubectl_capi_version.sources.source import Depth, Source
from kubectl_capi_version.status.arrival import Arrival, Target, arrival

_POLL_SECONDS = 2
# Controllers pass through failure on their way, so only a state that lasts needs a person.
_PATIENCE_SECONDS = 10


def follow(
    source: Source, selection: Selection, target: Target, timeout: float
) -> Iterator[list[Arrival]]:
    """Give each look at the clusters. It ends after the one in which all have arrived."""
    deadline = time.monotonic() + timeout
    stuck_since: dict[tuple[str, str], float] = {}
    arrivals = _look(source, selection, target)
    asked: set[Key] = set()
    while True:
        yield arrivals
        for each in arrivals:
            cluster = each.status.cluster
            if each.asks:
                asked.add(cluster.key)
            elif cluster.key in asked:
                raise Failure(
                    f"{cluster.name} now asks for {cluster.version}, not {target.version}"
                )
        if all(each.arrived for each in arrivals):
            return
        now = time.monotonic()
        stuck = {
            (each.status.cluster.namespace, name): why
            for each in arrivals
            for name, why in each.stuck.items()
        }
        stuck_since = {name: stuck_since.get(name, now) for name in stuck}
        for name, why in stuck.items():
            if now >= min(stuck_since[name] + _PATIENCE_SECONDS, deadline):
                raise Blocked(f"{name[1]} {why} and needs a person")
        if now >= deadline:
            raise TimedOut(f"timed out waiting for {_awaited(arrivals)}")
        time.sleep(min(_POLL_SECONDS, deadline - now))
        try:
            arrivals = _look(source, selection, target)
        except Unreachable:
            if time.monotonic() >= deadline:
                raise
            stuck_since.clear()


def _look(source: Source, selection: Selection, target: Target) -> list[Arrival]:
    if target.expectations:
        return _arrivals(source.load(selection, Depth.ROLLOUT), selection, target)
    arrivals = _arrivals(source.load(selection, Depth.STATUS), selection, target)
    if not all(each.arrived for each in arrivals):
        return arrivals
    # Just after a new template, a group's counters can still look settled.
    return _arrivals(source.load(selection, Depth.MACHINES), selection, target)


def _arrivals(snapshot: Snapshot, selection: Selection, target: Target) -> list[Arrival]:
    wanted = target.clusters
    clusters = [each for each in snapshot.clusters if not wanted or each.key in wanted]
    if not clusters:
        raise Failure(f"no clusters to wait for {selection.where}")
    if not wanted and not all(cluster.complete for cluster in clusters):
        raise Failure("; ".join(snapshot.inventory.gaps.values()))
    return [arrival(cluster, target) for cluster in clusters]


def _awaited(arrivals: list[Arrival]) -> str:
    first, *others = (each for each in arrivals if not each.arrived)
    what = first.awaited or ", ".join(each.group.name for each in first.pending)
    return f"{what} in {first.status.cluster.name}" + (
        f", and {len(others)} more" if others else ""
    )
