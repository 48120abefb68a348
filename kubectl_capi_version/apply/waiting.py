"""Following clusters until they arrive, need a person, or run out of time."""

import contextlib
import time
from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.errors import Blocked, Failure, TimedOut
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.paths import spell
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.sources.refusal import Unreachable
from kubectl_capi_version.sources.source import Depth, Source
from kubectl_capi_version.status.arrival import Arrival, Target, arrival

# Controllers pass through failure on their way, so only a state that lasts needs a person.
_PATIENCE_SECONDS = 10


def follow(
    source: Source, selection: Selection, target: Target, timeout: float
) -> Iterator[list[Arrival]]:
    """Give each look at the clusters. It ends after the one in which all have arrived."""
    deadline = time.monotonic() + timeout
    stuck_since: dict[tuple[Key, str], float] = {}
    asked: set[Key] = set()
    watched, final = (Depth.ROLLOUT,) * 2 if target.expectations else (Depth.STATUS, Depth.MACHINES)
    for snapshot in source.watch(selection, watched):
        arrivals, confirmed = _arrivals(snapshot, selection, target), False
        if _all_arrived(arrivals):
            # Watches can lag behind one another, and just after a new template a group's counters
            # can still look settled. So the last word goes to a fresh read of every Machine.
            with contextlib.suppress(Unreachable):
                arrivals = _arrivals(source.load(selection, final), selection, target)
                confirmed = True
        yield arrivals
        if confirmed and _all_arrived(arrivals):
            return
        _stop_if_superseded(arrivals, asked)
        now, current = time.monotonic(), [] if snapshot.stale else arrivals
        stuck = {
            (each.status.cluster.key, name): why
            for each in current
            for name, why in each.stuck.items()
        }
        stuck_since = {each: stuck_since.get(each, now) for each in stuck}
        for (key, name), why in stuck.items():
            if now >= min(stuck_since[key, name] + _PATIENCE_SECONDS, deadline):
                raise Blocked(f"{name} {why} and needs a person", [_why(key)])
        if now >= deadline:
            raise _timed_out([each for each in current if not each.arrived])


def _all_arrived(arrivals: list[Arrival]) -> bool:
    return all(each.arrived for each in arrivals)


def _arrivals(snapshot: Snapshot, selection: Selection, target: Target) -> list[Arrival]:
    wanted = target.clusters
    clusters = [each for each in snapshot.clusters if not wanted or each.key in wanted]
    if lost := wanted - {each.key for each in clusters}:
        raise Failure(f"{min(lost).name} has gone, or is no longer among the selected clusters")
    if not clusters:
        raise Failure(f"no clusters to wait for {selection.where}")
    for place, value in target.values.items():
        if place.key in snapshot.inventory.objects and snapshot.inventory.value(place) != value:
            raise Failure(f"someone has changed {spell(place.path)} of {place.key} meanwhile")
    if not wanted and not all(cluster.complete for cluster in clusters):
        raise Failure("; ".join(snapshot.inventory.gaps.values()))
    return [arrival(cluster, target) for cluster in clusters]


def _stop_if_superseded(arrivals: list[Arrival], asked: set[Key]) -> None:
    for each in arrivals:
        cluster = each.status.cluster
        if each.asks:
            asked.add(cluster.key)
        elif cluster.key in asked:
            raise Failure(f"{cluster.name} now asks for {cluster.version} instead")


def _timed_out(late: list[Arrival]) -> TimedOut:
    if not late:
        return TimedOut("timed out waiting for the server")
    key = late[0].status.cluster.key
    what = late[0].awaited or ", ".join(each.group.name for each in late[0].pending)
    more = f", and {len(late) - 1} more" if late[1:] else ""
    return TimedOut(f"timed out waiting for {what} in {key.name}{more}", [_why(key)])


def _why(cluster: Key) -> Advice:
    return Advice("To see why", Command(cluster.namespace, ("explain", cluster.name)))
