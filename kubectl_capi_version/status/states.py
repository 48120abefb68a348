"""The state of each group: the first in `_judge` that fits."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.finding import Finding
from kubectl_capi_version.model.group import Group, Role
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.schema.names import UPGRADE_CONCURRENCY
from kubectl_capi_version.status import progress
from kubectl_capi_version.status.preflight import refusing_check
from kubectl_capi_version.status.running import Evidence, Running, running


class State(Enum):
    """From worst to best."""

    DELETING = "Deleting"
    BLOCKED = "Blocked"
    PROVISIONING = "Provisioning"
    UNKNOWN = "Unknown"
    UPGRADING = "Upgrading"
    DRIFTED = "Drifted"
    ROLLING = "Rolling"
    WAITING = "Waiting"
    BEHIND = "Behind"
    PINNED = "Pinned"
    CURRENT = "Current"


AT_REST = (State.CURRENT, State.PINNED)


class Verdict(NamedTuple):
    state: State
    note: str = ""
    since: str = ""


@dataclass(frozen=True, slots=True)
class GroupStatus:
    group: Group
    desired: Version | None
    running: Running
    state: State
    why: str
    since: str

    @property
    def note(self) -> str:
        return "; ".join(filter(None, (self.why, self.group.pin.reason if self.group.pin else "")))


@dataclass(frozen=True, slots=True)
class ClusterStatus:
    cluster: Cluster
    groups: tuple[GroupStatus, ...]
    findings: tuple[Finding, ...] = ()

    @property
    def worst(self) -> GroupStatus:
        return min(self.groups, key=lambda each: list(State).index(each.state))


def assess(cluster: Cluster) -> ClusterStatus:
    return ClusterStatus(cluster, tuple(assess_group(cluster, each) for each in cluster.groups))


def assess_group(cluster: Cluster, group: Group) -> GroupStatus:
    runs = running(group)
    state, note, since = next(_judge(cluster, group, runs))
    return GroupStatus(group, cluster.desired(group), runs, state, note, since)


def _judge(cluster: Cluster, group: Group, runs: Running) -> Iterator[Verdict]:
    if deleted := group.deleted or cluster.deleted:
        yield Verdict(State.DELETING, since=deleted)
    for fault in (*cluster.faults, *group.faults):
        yield Verdict(State.UNKNOWN, f"{fault.place.key}: {fault}")
    if cluster.class_key and group.managed and not group.entry:
        yield Verdict(State.DELETING, "no longer in the topology")
    yield from _blocked(cluster, group)
    if _is_provisioning(cluster, group):
        yield Verdict(State.PROVISIONING, since=group.created)
    if not group.updating and (hidden := _why_unknown(cluster, group, runs)):
        yield Verdict(State.UNKNOWN, hidden)
    rollout = group.conditions.get("RollingOut")
    started = rollout.since if rollout and rollout.true else ""
    if progress.is_upgrading(group):
        step = f"to {group.spec} first" if progress.spec_is_off(cluster, group) else ""
        yield Verdict(State.UPGRADING, step if group.managed else "", started)
    if progress.drift(group):
        yield Verdict(State.DRIFTED, f"its spec asks for {group.spec}")
    if progress.is_rolling(group):
        yield Verdict(State.ROLLING, since=started)
    if group.managed and progress.spec_is_off(cluster, group):
        yield Verdict(State.WAITING, _waits_for(cluster, group))
    stranded = "cannot add machines" if refusing_check(cluster, group) else ""
    if _is_behind(cluster, group, runs):
        yield Verdict(State.BEHIND, stranded)
    yield Verdict(State.PINNED if group.pin else State.CURRENT, stranded)


def _is_behind(cluster: Cluster, group: Group, runs: Running) -> bool:
    lowest, version = group.spec or next(iter(runs.nodes), None), cluster.version
    if group.pin or not (lowest and version):
        return False
    return lowest.major == version.major and group.grain(lowest) < version


def _blocked(cluster: Cluster, group: Group) -> Iterator[Verdict]:
    """Each reason for which a group that is off its mark will stay there until a person acts."""
    spec_is_off, short = progress.spec_is_off(cluster, group), progress.is_short(group)
    replacing = progress.is_replacing(group)
    if not (spec_is_off or replacing or short):
        return
    if cluster.paused or group.paused:
        yield Verdict(State.BLOCKED, "cluster is paused" if cluster.paused else "paused")
    if cluster.reconciled and cluster.failing and group.managed:
        yield Verdict(State.BLOCKED, "reconciling fails", cluster.reconciled.since)
    if progress.is_unscaled(cluster, group):
        yield Verdict(State.BLOCKED, "not scaled while its upgrade is deferred")
    check = refusing_check(cluster, group)
    refused = not group.sets or any(each.refused for each in group.sets)
    if check and refused and (replacing or short):
        yield Verdict(State.BLOCKED, f"cannot add machines: {check}")
    if group.on_delete and replacing:
        yield Verdict(State.BLOCKED, "OnDelete: delete its old machines")
    if spec_is_off and group.held_by and not group.pin:
        yield Verdict(State.BLOCKED, f"held by {group.held_by}")
    if spec_is_off and not replacing and (holder := stalled_by(cluster, group)):
        yield Verdict(State.BLOCKED, f"the upgrade waits for {holder}, which is held")
    if spec_is_off and not replacing and (busy := mistaken_for_busy(cluster, group)):
        yield Verdict(State.BLOCKED, f"Cluster API takes {busy[0].name} to be upgrading")
    desired = cluster.desired(group)
    ahead = group.spec and desired and group.grain(group.spec) > desired
    if ahead and not (group.managed or replacing):
        yield Verdict(State.BLOCKED, "ahead of the control plane")


def stalled_by(cluster: Cluster, group: Group) -> str | None:
    """A chained upgrade goes no further until every worker has taken the workers' step."""
    step = cluster.next_worker_version
    if step and step != cluster.version and step == cluster.control_plane.spec == group.spec:
        for worker in cluster.workers:
            if cluster.defers(worker) and worker.spec != step:
                return worker.name
    return None


def mistaken_for_busy(cluster: Cluster, group: Group) -> list[Group]:
    """The groups whose spelling of their version keeps this one's turn from ever coming."""
    if not group.managed or group.pin or not progress.spec_is_off(cluster, group):
        return []
    busy = [
        each for each in cluster.groups if each is not group and progress.misread(cluster, each)
    ]
    if group is cluster.control_plane or cluster.control_plane in busy:
        return busy
    peers = [each for each in busy if each.role is group.role]
    slots = cluster.annotations.get(UPGRADE_CONCURRENCY, "1")
    return peers if len(peers) >= (int(slots[:9]) if slots.isdecimal() else 1) else []


def _is_provisioning(cluster: Cluster, group: Group) -> bool:
    if group.wanted == 0:
        return False
    return progress.has_no_node(group if group.exists or group.absent else cluster.control_plane)


def _why_unknown(cluster: Cluster, group: Group, runs: Running) -> str:
    if not cluster.exists:
        return "its Cluster cannot be seen"
    if not group.key and not group.managed:
        return "the Cluster names no control plane"
    if not group.exists:
        return "" if group.absent else f"its {group.kind} cannot be seen"
    if any(machine.has_node and not machine.kubelet for machine in group.machines):
        return "a node reports no version"
    if runs.source is Evidence.REPORTED and group.wanted and group.replicas.ready == 0:
        return "none of the machines that it reports is ready"
    if runs.nodes or (group.wanted == 0 and not group.replicas.current):
        return ""
    if not group.observed:
        return "a manifest has no status"
    if group.role is Role.DEPLOYMENT:
        return "its Machines cannot be seen"
    return "nothing reports its version"


def _waits_for(cluster: Cluster, group: Group) -> str:
    control_plane = cluster.control_plane
    leads = group is control_plane
    if not leads and (
        progress.is_upgrading(control_plane) or progress.spec_is_off(cluster, control_plane)
    ):
        return f"after {control_plane.name}"
    peers = (
        each for each in cluster.workers if leads or (each.role is group.role and not each.pin)
    )
    return next((f"after {each.name}" for each in peers if progress.is_upgrading(each)), "")
