"""Loading what a plan is made from, and loading it again."""

from collections.abc import Callable, Collection
from dataclasses import replace

from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.naming import cluster_named_in
from kubectl_capi_version.sources.source import Depth


class Planning:
    """Plans from a fresh load each time. Some objects matter only once a plan has named them."""

    def __init__(
        self, load: Callable[[Collection[Key]], Snapshot], also: Collection[Key] = ()
    ) -> None:
        self._load = load
        self._also = set(also)

    def __call__(self, planner: Callable[[Snapshot], Plan]) -> Plan:
        while (plan := planner(self._load(self._also))).unread - self._also:
            self._also |= plan.unread
        return plan


def locate(
    session: Session, address: str, find: Callable[[Snapshot], tuple[Cluster, Group]], depth: Depth
) -> tuple[Snapshot, Group]:
    """Load the one cluster that a GROUP argument is in."""
    selection = session.select(cluster_named_in(address))
    snapshot = session.source.load(selection, depth if selection.name else Depth.NAMES)
    cluster, group = find(snapshot)
    if selection.name:
        return replace(snapshot, clusters=(cluster,)), group
    return session.source.load(Selection.of(cluster), depth), group
