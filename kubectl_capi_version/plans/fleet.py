"""One change, planned for each of many clusters."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.errors import Failure, NotConcerned
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.plans.planning import Planner, fully_read


class Outlook(Enum):
    CHANGE = "change"
    CURRENT = "current"
    SKIPPED = "skipped"
    BLOCKED = "blocked"
    FAILED = "failed"


@dataclass(frozen=True)
class Member:
    """A cluster of a fleet, with its plan, or the reason that it has none."""

    cluster: Cluster
    plan: Plan | Failure

    @property
    def outlook(self) -> Outlook:
        if isinstance(self.plan, Failure):
            return Outlook.SKIPPED if isinstance(self.plan, NotConcerned) else Outlook.FAILED
        if not self.plan.allowed:
            return Outlook.BLOCKED
        return Outlook.CHANGE if self.plan.steps else Outlook.CURRENT


@dataclass(frozen=True)
class Fleet:
    snapshot: Snapshot
    members: tuple[Member, ...]

    @property
    def unread(self) -> frozenset[Key]:
        return frozenset(key for plan in self.plans(*Outlook) for key in plan.unread)

    def count(self, *outlooks: Outlook) -> int:
        return sum(each.outlook in outlooks for each in self.members)

    def plans(self, *outlooks: Outlook) -> list[Plan]:
        chosen = (each.plan for each in self.members if each.outlook in outlooks)
        return [plan for plan in chosen if isinstance(plan, Plan)]


def plan_fleet(snapshot: Snapshot, planner: Planner) -> Fleet:
    return Fleet(snapshot, tuple(_member(snapshot, each, planner) for each in snapshot.clusters))


def _member(fleet: Snapshot, cluster: Cluster, planner: Planner) -> Member:
    """Plan from this cluster's objects alone, so that the cost does not grow with the fleet."""
    try:
        return Member(cluster, fully_read(lambda also: planner(_narrowed(fleet, cluster, also))))
    except Failure as failure:
        return Member(cluster, failure)


def _narrowed(fleet: Snapshot, cluster: Cluster, also: Collection[Key]) -> Snapshot:
    keys = {*cluster.parts, *also}
    for group in cluster.groups:
        keys.update(each.key for each in group.machines)
        keys.update(each.key for each in group.sets)
        keys.update(each.key for each in group.templates.values())
    if cluster.cluster_class:
        keys.update(each.key for each in cluster.cluster_class.templates.values())
    objects = fleet.inventory.objects
    own = {key: objects[key] for key in sorted(keys) if key in objects}
    return Snapshot((cluster,), replace(fleet.inventory, objects=own))
