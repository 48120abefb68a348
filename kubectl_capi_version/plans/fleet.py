"""One change, planned for each of many clusters."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import Enum

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.errors import Failure, NotConcerned
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.plan import Plan


class Outlook(Enum):
    CHANGE = "change"
    CURRENT = "current"
    SKIPPED = "skipped"
    BLOCKED = "blocked"


@dataclass(frozen=True)
class Member:
    """A cluster of a fleet, with its plan, or the reason that it has none."""

    cluster: Cluster
    plan: Plan | Failure

    @property
    def outlook(self) -> Outlook:
        if isinstance(self.plan, Failure):
            return Outlook.SKIPPED if isinstance(self.plan, NotConcerned) else Outlook.BLOCKED
        if not self.plan.allowed:
            return Outlook.BLOCKED
        return Outlook.CHANGE if self.plan.steps else Outlook.CURRENT


def plan_member(fleet: Snapshot, cluster: Cluster, planner: Callable[[Snapshot], Plan]) -> Member:
    """Plan from this cluster's objects alone, so that the cost does not grow with the fleet."""
    also: frozenset[Key] = frozenset()
    try:
        while (plan := planner(_narrowed(fleet, cluster, also))).unread - also:
            also |= plan.unread
    except Failure as failure:
        return Member(cluster, failure)
    return Member(cluster, plan)


def _narrowed(fleet: Snapshot, cluster: Cluster, also: Collection[Key]) -> Snapshot:
    keys = {*cluster.parts, *also}
    for group in cluster.groups:
        keys.update(each.key for each in group.machines)
        keys.update(each.key for each in group.sets)
        keys.update(each.key for each in group.templates.values())
    keys.update(
        each.key
        for each in (cluster.cluster_class.templates.values() if cluster.cluster_class else ())
    )
    objects = fleet.inventory.objects
    own = {key: objects[key] for key in sorted(keys) if key in objects}
    return Snapshot((cluster,), replace(fleet.inventory, objects=own))
