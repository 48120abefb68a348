"""What every planner's result goes through."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Protocol, TypeVar

from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.rules.edits.gitops import GITOPS_MANAGED
from kubectl_capi_version.rules.judge import verdict

Planner = Callable[[Snapshot], Plan]


class _Wanting(Protocol):
    @property
    def unread(self) -> frozenset[Key]: ...


W = TypeVar("W", bound=_Wanting)


def fully_read(plan: Callable[[frozenset[Key]], W], also: frozenset[Key] = frozenset()) -> W:
    """Some objects matter only once a plan has named them. Plan again with those, too."""
    while (planned := plan(also)).unread - also:
        also |= planned.unread
    return planned


def on_terms(plan: Plan, allowed: Collection[str], for_git: bool) -> Plan:
    """The plan with the user's allowances. Git's ownership is no fault in an edit made there."""
    findings = (each for each in plan.findings if not (for_git and each.rule == GITOPS_MANAGED))
    command = plan.story.command.allowing(*allowed)
    return replace(
        plan, findings=verdict(findings, allowed), story=replace(plan.story, command=command)
    )


class Overtaken(Failure):
    """The cluster has changed in a way that the confirmed plan does not cover."""

    def __init__(self, plan: Plan, now: Snapshot, why: str = "") -> None:
        detail = f" ({why})" if why else ""
        super().__init__(f"{plan.cluster.name} has changed, so the plan no longer holds{detail}")
        self.now = now
