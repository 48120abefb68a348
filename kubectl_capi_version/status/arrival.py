"""Whether a cluster has got where it was sent. Status is not trusted until it is fresh."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.status import progress
from kubectl_capi_version.status.states import AT_REST, ClusterStatus, GroupStatus, State, assess

_NEED_A_PERSON = (State.DELETING, State.BLOCKED, State.DRIFTED, State.BEHIND)


@dataclass(frozen=True)
class Target:
    version: Version | None = None  # the one that the cluster must also ask for
    groups: Collection[str] | None = None  # None for all
    midway: bool = False  # a plan has more to write, and reconciling may fail until it has

    @staticmethod
    def on_the_way(group: str | None) -> "Target":
        return Target(groups=[group] if group else [], midway=True)


@dataclass(frozen=True)
class Arrival:
    status: ClusterStatus
    asks: bool  # for the version that is waited for
    awaited: str  # what the cluster as a whole still waits for
    pending: tuple[GroupStatus, ...]
    stuck: tuple[GroupStatus, ...]

    @property
    def arrived(self) -> bool:
        return not (self.awaited or self.pending)

    @property
    def unverified(self) -> list[GroupStatus]:
        return [each for each in self.status.groups if each.state is State.UNKNOWN]


def arrival(cluster: Cluster, target: Target) -> Arrival:
    status = assess(
        replace(cluster, reconciled=None) if target.midway and cluster.failing else cluster
    )
    groups = tuple(
        each for each in status.groups if target.groups is None or each.group.name in target.groups
    )
    pending = tuple(each for each in groups if not _has_arrived(cluster, each))
    asks = _asks_for(cluster, target.version)
    stuck = tuple(each for each in pending if _needs_a_person(cluster, each)) if asks else ()
    awaited = ""
    if not asks:
        awaited = f"the cluster to ask for {target.version}"
    elif not cluster.fresh and not cluster.paused:
        awaited = "the topology controller to see the latest edit"
    elif not cluster.fresh:
        awaited = "the cluster to be resumed"
    return Arrival(replace(status, groups=groups), asks, awaited, pending, stuck)


def _asks_for(cluster: Cluster, version: Version | None) -> bool:
    if not version or not cluster.version:
        return not version
    return cluster.version == version if version.suffix else cluster.version.same_release(version)


def _has_arrived(cluster: Cluster, status: GroupStatus) -> bool:
    group = status.group
    if not (group.exists and group.observed and group.fresh):
        return not (group.key or group.managed)  # a cluster may have no control plane
    if status.state is State.UNKNOWN:
        return _is_called_done(cluster, status)
    joined = all(machine.has_node for machine in group.machines) or group.nodeless
    return status.state in AT_REST and joined and not progress.is_short(group)


def _is_called_done(cluster: Cluster, status: GroupStatus) -> bool:
    """Where nothing shows what a group runs, Cluster API's own word has to do."""
    group, reconciled = status.group, cluster.reconciled
    named = group.key and reconciled and group.key.name in reconciled.message
    return not (
        cluster.faults
        or group.faults
        or not cluster.exists
        or progress.spec_is_off(cluster, group)
        or progress.is_upgrading(group)
        or progress.is_rolling(group)
        or (group.replicas.ready or 0) < (group.wanted or 0)
        or (named and not group.pin)
    )


def _needs_a_person(cluster: Cluster, status: GroupStatus) -> bool:
    group = status.group
    unreadable = cluster.faults or group.faults or not (group.exists or group.absent)
    return status.state in _NEED_A_PERSON or bool(unreadable)
