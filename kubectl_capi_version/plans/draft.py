"""A plan in the making. Each write is judged against the state that the one before it leaves."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.finding import Finding
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.objects import Key, Place, Raw
from kubectl_capi_version.model.plan import Create, Plan, Story, Wait, Write
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.effects import forecast
from kubectl_capi_version.rules.change import Change, Goal
from kubectl_capi_version.rules.judge import ADMISSION_RULES, OTHER_RULES, judge, verdict
from kubectl_capi_version.schema.names import UNSAFE
from kubectl_capi_version.schema.patches import make_patch
from kubectl_capi_version.schema.snapshot import read_snapshot
from kubectl_capi_version.schema.unsafe import OURS, unsafe_place
from kubectl_capi_version.status.arrival import Target, arrival


class Draft:
    def __init__(self, snapshot: Snapshot, cluster: Cluster, goal: Goal) -> None:
        self.start = self.cluster = cluster
        self.inventory = snapshot.inventory
        self._snapshot = snapshot
        self._goal = goal
        self._steps: list[Write | Wait] = []
        self._refusals: list[Finding] = []

    def write(self, values: Mapping[Place, Any]) -> None:
        """Set these fields (None removes one), with a write for each object that they change."""
        for key in dict.fromkeys(place.key for place in values):
            own = {place.path: value for place, value in values.items() if place.key == key}
            patch, patched = make_patch(self.inventory.objects[key], own)
            if patch.edits:
                self._take(patch, patched)

    def write_unchecked(self, values: Mapping[Place, Any]) -> None:
        """Write to the Cluster with admission's version checks off, for that one write."""
        self.write({unsafe_place(self.cluster.key): OURS, **values})
        self.write({unsafe_place(self.cluster.key): None})

    def turn_checks_back_on(self) -> None:
        """Remove the unsafe annotation if a run that was killed left it."""
        if self.cluster.annotations.get(UNSAFE) == OURS:
            self.write({unsafe_place(self.cluster.key): None})

    def create(self, step: Create) -> None:
        self._take(step, step.object)

    def wait_for_controller(self) -> None:
        if (self._writes(self.cluster.key) or not self.cluster.fresh) and not self.cluster.paused:
            self._steps.append(Wait(self.cluster.key, None))

    def wait_for(self, group: Group) -> None:
        arrived = arrival(self.start, Target.on_the_way(group.name)).arrived
        if group.key and (self._writes(group.key) or not arrived):
            self._steps.append(Wait(group.key, group.name))

    def finish(
        self,
        story: Story,
        groups: Iterable[Group],
        allowed: Collection[str],
        waived: Collection[str] = (),
    ) -> Plan:
        """Harm is judged from start to end, since one write may only prepare the next.

        The rules that are waived forbid the very thing that the command is for.
        """
        written = frozenset(step.key for step in self._steps if not isinstance(step, Wait))
        harms = judge(Change(self.start, self._end(), written, self._goal), OTHER_RULES)
        findings = (each for each in (*self._refusals, *harms) if each.rule not in waived)
        effects = tuple(forecast(self.start, self.cluster))
        return Plan(
            story=story,
            snapshot=self._snapshot,
            cluster=self.start,
            version=self._goal.version,
            groups=frozenset([*(each.name for each in groups), *(each.group for each in effects)]),
            steps=tuple(self._steps),
            findings=verdict(findings, allowed),
            effects=effects,
        )

    def _take(self, step: Write, raw: Raw) -> None:
        before, key = self.cluster, step.key
        self.inventory = replace(self.inventory, objects={**self.inventory.objects, key: raw})
        (self.cluster,) = read_snapshot(
            self.inventory, Selection(before.namespace, before.name)
        ).clusters
        self._steps.append(step)
        self._refusals += judge(
            Change(before, self.cluster, frozenset([key]), self._goal), ADMISSION_RULES
        )

    def _writes(self, key: Key) -> bool:
        return any(step.key == key and not isinstance(step, Wait) for step in self._steps)

    def _end(self) -> Cluster:
        """A control plane that the plan waits for will by then run what its spec says."""
        group = self.cluster.control_plane
        if not (group.key and group.spec and Wait(group.key, group.name) in self._steps):
            return self.cluster
        return replace(
            self.cluster, control_plane=replace(group, machines=(), reported={group.spec: None})
        )
