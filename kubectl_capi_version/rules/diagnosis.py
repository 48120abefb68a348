"""A cluster's status, with the causes of whatever is not where it should be."""

from dataclasses import replace
from datetime import datetime

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.finding import Cause
from kubectl_capi_version.model.group import Group, Role
from kubectl_capi_version.rules.judge import judge, standing, verdict
from kubectl_capi_version.rules.situation import Situation, Unexplained
from kubectl_capi_version.status.arrival import Target, arrival
from kubectl_capi_version.status.states import ClusterStatus, GroupStatus, State


def diagnose(cluster: Cluster, now: datetime) -> ClusterStatus:
    """The root cause comes first, and groups that only wait for a cause are folded under it."""
    seen = arrival(cluster, Target())
    causes = list(judge(Situation(cluster, seen.pending, now)))
    explained = {name for each in causes if each.cause for name in each.cause.groups}
    rest = [each for each in seen.pending if each.group.name not in explained]
    ahead = {each.group.name: _awaited(each, seen.pending, explained) for each in rest}
    causes += judge(
        Unexplained(cluster, tuple(each for each in rest if not ahead[each.group.name]), now)
    )
    for name, first in ahead.items():
        at = next(
            (at for at, each in enumerate(causes) if each.cause and first in each.cause.groups),
            None,
        )
        if at is not None and (cause := causes[at].cause):
            causes[at] = replace(causes[at], cause=replace(cause, waiting=(*cause.waiting, name)))
    own = [each.cause for each in causes if each.cause]
    groups = tuple(_annotated(each, own) for each in seen.status.groups)
    return ClusterStatus(cluster, groups, (*causes, *verdict(standing(cluster), ())))


def _awaited(
    status: GroupStatus, pending: tuple[GroupStatus, ...], explained: set[str]
) -> str | None:
    """The group that this one only waits for, if there is one."""
    group = status.group
    if status.state is State.DELETING:  # workers go first
        return next((each.group.name for each in pending if each.group.name in explained), None)
    if status.state not in (State.WAITING, State.PROVISIONING):
        return None
    for other in pending:
        if other is status:
            continue
        if _goes_first(other.group, group, status.state) and (
            other.state is not State.WAITING or other.group.name in explained
        ):
            return other.group.name
    return None


def _goes_first(other: Group, group: Group, state: State) -> bool:
    return other.role is Role.CONTROL_PLANE or (state is State.WAITING and other.role is group.role)


def _annotated(status: GroupStatus, causes: list[Cause]) -> GroupStatus:
    cause = next((each for each in causes if status.group.name in each.groups), None)
    if not cause:
        return status
    return replace(status, why=cause.brief or status.why, since=status.since or cause.since)
