"""One run of a changing command: how it comes by its plan, at first and after each step."""

from collections.abc import Callable
from dataclasses import dataclass

from kubectl_capi_version.cli.manner import Manner
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.fleet import Fleet, plan_fleet
from kubectl_capi_version.plans.naming import cluster_named_in
from kubectl_capi_version.plans.planning import Overtaken, Planner, fully_read, on_terms
from kubectl_capi_version.sources.source import Depth

# Given a plan that has been overtaken, and the cluster now: a planner to undo it, if need be.
Retreat = Callable[[Plan, Snapshot], Planner | None]


@dataclass(frozen=True)
class Job:
    session: Session
    manner: Manner
    planner: Planner
    depth: Depth = Depth.TEMPLATES
    edited_class: Key | None = None  # all its clusters are read, and not only the one named
    retreat: Retreat | None = None

    @property
    def is_live(self) -> bool:
        """Whether it writes to the cluster."""
        return not (self.session.files or self.manner.dry_run or self.manner.for_git)

    def plan(self, selection: Selection) -> Plan:
        with self.session.source.as_one_read():
            return fully_read(lambda also: self._plan(self._load(selection, also)))

    def replan(self, earlier: Plan) -> Plan:
        def plan(also: frozenset[Key]) -> Plan:
            now = self._load(Selection.of(earlier.cluster), also)
            try:
                return self._plan(now)
            except Failure as failure:
                raise Overtaken(earlier, now, str(failure)) from None

        return fully_read(plan, earlier.needs)

    def plan_fleet(self, selection: Selection) -> Fleet:
        with self.session.source.as_one_read():
            return fully_read(lambda also: plan_fleet(self._load(selection, also), self._plan))

    def _load(self, selection: Selection, also: frozenset[Key]) -> Snapshot:
        if self.edited_class:
            return self.session.source.users_of(self.edited_class, selection.namespace, also)
        return self.session.source.load(selection, self.depth, also)

    def _plan(self, snapshot: Snapshot) -> Plan:
        return on_terms(self.planner(snapshot), self.manner.allow, self.manner.for_git)


def locate(
    session: Session, address: str, find: Callable[[Snapshot], tuple[Cluster, Group]]
) -> tuple[Snapshot, Cluster, Group]:
    """Find the group that a GROUP argument names."""
    snapshot = session.source.load(session.select(cluster_named_in(address)), Depth.NAMES)
    return snapshot, *find(snapshot)
