"""A cluster's status, with the causes of whatever is not where it should be."""

from dataclasses import replace
from datetime import datetime

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.finding import Cause, Finding
from kubectl_capi_version.model.group import Role
from kubectl_capi_version.rules.judge import judge, standing, verdict
from kubectl_capi_version.rules.situation import Situation, Unexplained
from kubectl_capi_version.status.arrival import Arrival, Target, arrival
from kubectl_capi_version.status.states import ClusterStatus, GroupStatus, State


def diagnose(cluster: Cluster, now: datetime) -> ClusterStatus:
    """The root cause comes first, and groups that only wait for a cause are folded under it."""
    seen = arrival(cluster, Target())
    causes = list(judge(Situation(cluster, seen.pending, now)))
    explained = {name for each in causes if each.cause for name in each.cause.groups}
    rest = [each for each in seen.pending if each.group.name not in explained]
    ahead = {each.group.name: _awaited(each, seen.pending, explained) for each in rest}
    unexplained = tuple(each for each in rest if not ahead[each.group.name])
    causes += judge(Unexplained(cluster, unexplained, now))
    for name, first in ahead.items():
        _fold(causes, name, first)
    own = [each.cause for each in causes if each.cause]
    groups = tuple(_annotated(each, own) for each in seen.status.groups)
    return ClusterStatus(cluster, groups, (*causes, *verdict(standing(cluster), ())))


def with_causes(arrived: Arrival, now: datetime) -> Arrival:
    """The same, with each group's cause as its note."""
    status = arrived.status
    found = judge(Situation(status.cluster, arrived.pending, now)) if arrived.pending else ()
    causes = [each.cause for each in found if each.cause]
    groups = tuple(_annotated(each, causes) for each in status.groups)
    return replace(arrived, status=replace(status, groups=groups))


def _fold(causes: list[Finding], name: str, first: str | None) -> None:
    """List a group under the first cause of the one that it waits for."""
    for at, each in enumerate(causes):
        if (cause := each.cause) and first in (*cause.groups, *cause.waiting):
            causes[at] = replace(each, cause=replace(cause, waiting=(*cause.waiting, name)))
            return


def _awaited(
    status: GroupStatus, pending: tuple[GroupStatus, ...], explained: set[str]
) -> str | None:
    """The group that this one only waits for, if there is one."""
    if status.state is State.DELETING:  # workers go first
        return next((each.group.name for each in pending if each.group.name in explained), None)
    if status.state not in (State.WAITING, State.PROVISIONING):
        return None
    ahead = (
        each for each in pending if each is not status and _goes_first(each, status, explained)
    )
    return next((each.group.name for each in ahead), None)


def _goes_first(other: GroupStatus, status: GroupStatus, explained: set[str]) -> bool:
    if other.group.role is Role.CONTROL_PLANE:
        return True
    if status.group.role is Role.CONTROL_PLANE:  # it takes no new version while a worker upgrades
        return (status.state, other.state) == (State.WAITING, State.UPGRADING)
    is_cause = other.state is not State.WAITING or other.group.name in explained
    return is_cause and status.state is State.WAITING and other.group.role is status.group.role


def _annotated(status: GroupStatus, causes: list[Cause]) -> GroupStatus:
    cause = next((each for each in causes if status.group.name in each.groups), None)
    if not cause:
        return status
    return replace(status, why=cause.brief or status.why, since=status.since or cause.since)
