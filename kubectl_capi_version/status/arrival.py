"""Whether a cluster has got where it was sent. Status is not trusted until it is fresh."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.objects import Key, Place
from kubectl_capi_version.model.paths import value_at
from kubectl_capi_version.model.plan import Edit, Expectation, Plan
from kubectl_capi_version.model.version import Version, of_own_minor
from kubectl_capi_version.schema.names import MACHINE_SPEC
from kubectl_capi_version.status import progress
from kubectl_capi_version.status.states import AT_REST, ClusterStatus, GroupStatus, State, assess

_NEED_A_PERSON = (State.DELETING, State.BLOCKED, State.DRIFTED, State.BEHIND)


@dataclass(frozen=True)
class Target:
    versions: Sequence[Version] = ()  # each cluster must also ask for the one that is its own
    # Each with its cluster. A cluster with None has no group to wait for; no groups means all.
    groups: Collection[tuple[Key, str | None]] = ()
    expectations: Collection[Expectation] = ()
    values: Mapping[Place, Any] = field(default_factory=dict)  # they must stay as they are
    midway: bool = False  # a plan has more to write, and reconciling may fail until it has
    reconciled: bool = False  # a change has not landed while reconciling fails

    @staticmethod
    def on_the_way(cluster: Key, group: str | None) -> "Target":
        return Target(groups=[(cluster, group)], midway=True)

    @staticmethod
    def of(plans: Sequence[Plan]) -> "Target":
        groups = {each for plan in plans for each in ((plan.cluster.key, None), *plan.groups)}
        expectations = [each for plan in plans for each in plan.expectations]
        values = {place: value for plan in plans for place, value in plan.declared.items()}
        return Target((), groups, expectations, values, reconciled=True)

    @property
    def clusters(self) -> set[Key]:
        return {cluster for cluster, _ in self.groups}


@dataclass(frozen=True)
class Arrival:
    status: ClusterStatus
    asks: bool  # for the version that is waited for
    awaited: str  # what the cluster as a whole still waits for
    pending: tuple[GroupStatus, ...]
    stuck: Mapping[str, str]  # what needs a person if it stays so, by its name

    @property
    def arrived(self) -> bool:
        return not (self.awaited or self.pending)


def arrival(cluster: Cluster, target: Target) -> Arrival:
    status = assess(
        replace(cluster, reconciled=None) if target.midway and cluster.failing else cluster
    )
    groups = tuple(
        each
        for each in status.groups
        if not target.groups or (cluster.key, each.group.name) in target.groups
    )
    pending = tuple(
        each
        for each in groups
        if not _has_arrived(cluster, each) or (target.midway and _is_unready(each.group))
    )
    version = of_own_minor(target.versions, cluster.version)
    asks = _asks_for(cluster, version)
    stuck = {
        f"{cluster.name}/{each.group.name}": _plight(each)
        for each in pending
        if asks and _needs_a_person(cluster, each)
    }
    unreached = [
        each.group
        for each in target.expectations
        if each.cluster == cluster.key and not _is_met(cluster, each)
    ]
    awaited = ""
    if not asks:
        awaited = f"the cluster to ask for {version}"
    elif not cluster.fresh and not cluster.paused:
        awaited = "the topology controller to see the latest edit"
    elif not cluster.fresh:
        awaited = "the cluster to be resumed"
    elif target.reconciled and cluster.failing:
        awaited = "reconciling to stop failing"
        stuck = stuck or {cluster.name: "fails to reconcile"}
    elif unreached:
        awaited = f"the new values to reach the template of {', '.join(unreached)}"
    return Arrival(replace(status, groups=groups), asks, awaited, pending, stuck)


def _plight(status: GroupStatus) -> str:
    return f"is {status.state.value}" + (f" ({status.note})" if status.note else "")


def _is_met(cluster: Cluster, expected: Expectation) -> bool:
    """In a topology, a group's own template is a patched copy of its class's."""
    groups = (each for each in cluster.groups if each.name == expected.group)
    own = next(filter(None, (each.templates.get(expected.part) for each in groups)), None)
    if not own or own.content is None:
        return False
    # A pool and a control plane hold directly what their class has under template.spec.
    skipped = 0 if own.key.kind.name.endswith("Template") else len(MACHINE_SPEC)
    return all(_has(value_at(own.content, each.path[skipped:]), each) for each in expected.edits)


def _has(found: object, edit: Edit) -> bool:
    """A provider may drop an empty value, so there it is enough that the old one has gone."""
    return bool(found == edit.new or (not (found or edit.new) and found != edit.old))


def _asks_for(cluster: Cluster, version: Version | None) -> bool:
    if not version or not cluster.version:
        return not version
    return cluster.version == version if version.suffix else cluster.version.same_release(version)


def _has_arrived(cluster: Cluster, status: GroupStatus) -> bool:
    group = status.group
    if not (group.exists and group.observed and progress.is_fresh(group)):
        return not (group.key or group.managed)  # a cluster may have no control plane
    # An old Machine can read as up to date again once its infrastructure has gone.
    if group.leaving or (group.joining and not group.nodeless):
        return False
    if status.state is State.UNKNOWN:
        return _is_called_done(cluster, status)
    return status.state in AT_REST and not progress.is_short(group)


def _is_unready(group: Group) -> bool:
    """The next group is not sent off while this one has machines that are not ready."""
    return group.replicas.ready is not None and group.replicas.ready < (group.wanted or 0)


def _is_called_done(cluster: Cluster, status: GroupStatus) -> bool:
    """Where nothing shows what a group runs, Cluster API's own word has to do."""
    group, reconciled = status.group, cluster.reconciled
    named = group.key and reconciled and group.key.name in reconciled.message
    return not (
        cluster.faults
        or group.faults
        or not cluster.exists
        or progress.spec_is_off(cluster, group)
        or progress.is_replacing(group)
        or (group.replicas.ready or 0) < (group.wanted or 0)
        or (named and not group.pin)
    )


def _needs_a_person(cluster: Cluster, status: GroupStatus) -> bool:
    group = status.group
    unreadable = cluster.faults or group.faults or not (group.exists or group.absent)
    return status.state in _NEED_A_PERSON or bool(unreadable)
