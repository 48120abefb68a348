"""A plan in the making. Each write is judged against the state that the one before it leaves."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.finding import Finding
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.objects import Key, Place, Raw
from kubectl_capi_version.model.plan import Create, Plan, Story, Wait, Write
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.effects import expectations, forecast
from kubectl_capi_version.plans.subjects import cluster_changes, object_changes
from kubectl_capi_version.rules.change import Change, CopyChange, LiveEdit
from kubectl_capi_version.rules.goals import Goal
from kubectl_capi_version.rules.judge import ADMISSION_RULES, OTHER_RULES, judge, verdict
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.names import UNSAFE
from kubectl_capi_version.schema.owners import read_owner
from kubectl_capi_version.schema.patches import make_patch
from kubectl_capi_version.schema.snapshot import read_snapshot
from kubectl_capi_version.schema.unsafe import OURS, unsafe_place
from kubectl_capi_version.status.arrival import Target, arrival


class Draft:
    """The plan is for one cluster. Any others in the snapshot are judged where it reaches them."""

    def __init__(self, snapshot: Snapshot, cluster: Cluster, goal: Goal) -> None:
        self.start = cluster
        self.now = self._first = snapshot
        self._goal = goal
        self._steps: list[Write | Wait] = []
        self._findings: list[Finding] = []
        self._copies: set[Key] = set()
        self._places: list[Place] = []

    @property
    def cluster(self) -> Cluster:
        return next(each for each in self.now.clusters if each.key == self.start.key)

    def write(self, values: Mapping[Place, Any]) -> None:
        """Set these fields (None removes one), with a write for each object that they change."""
        self.keep(*values)
        for key in dict.fromkeys(place.key for place in values):
            own = {place.path: value for place, value in values.items() if place.key == key}
            patch, patched = make_patch(self.now.inventory.objects[key], own)
            if patch.edits:
                if owner := read_owner(Fields(patch.base, Place(key))):
                    self._findings += judge(LiveEdit(self.start, patch, owner))
                self._take(patch, patched)

    def keep(self, *places: Place) -> None:
        """Note fields that the plan is about. Git may lack them, though the cluster has them."""
        self._places += places

    def write_unchecked(self, values: Mapping[Place, Any]) -> None:
        """Write to the Cluster with admission's version checks off, for that one write."""
        self.write({unsafe_place(self.start.key): OURS, **values})
        self.write({unsafe_place(self.start.key): None})

    def turn_checks_back_on(self) -> None:
        """Remove the unsafe annotation if a run that was killed left it."""
        if self.cluster.annotations.get(UNSAFE) == OURS:
            self.write({unsafe_place(self.start.key): None})

    def create(self, step: Create) -> None:
        """Create a copy, unless an earlier run or another cluster's has."""
        self._copies.add(step.key)
        if existing := self.now.inventory.objects.get(step.key):
            self._findings += judge(CopyChange(step.key, existing, step.object))
        else:
            self._take(step, step.object)

    def wait_for_controller(self) -> None:
        if (self.start.key in self._written or not self.start.fresh) and not self.start.paused:
            self._steps.append(Wait(self.start.key, None))

    def wait_for(self, group: Group) -> None:
        arrived = arrival(self.start, Target.on_the_way(self.start.key, group.name)).arrived
        if group.key and (group.key in self._written or not arrived):
            self._steps.append(Wait(group.key, group.name))

    def finish(
        self,
        story: Story,
        groups: Iterable[Group],
        allowed: Collection[str] = (),
        waived: Collection[str] = (),
    ) -> Plan:
        """Harm is judged from start to end, since one write may only prepare the next.

        The rules that are waived forbid the very thing that the command is for.
        """
        own = Change(self.start, self._end(), self._written, self._goal)
        reached = cluster_changes(self._first, self.now, self._written)
        neighbours = [each for each in reached if each.after.key != self.start.key]
        effects = tuple(effect for each in (own, *neighbours) for effect in forecast(each))
        named = frozenset((self.start.key, each.name) for each in groups)
        others = (
            f"{each.cluster.name}/{each.group}"
            for each in effects
            if (each.cluster, each.group) not in named
        )
        changes = replace(own, others=tuple(others)), *neighbours
        subjects = *object_changes(self._first, self.now, self._written), *changes
        findings = *self._findings, *(each for one in subjects for each in judge(one, OTHER_RULES))
        return Plan(
            story=story,
            snapshot=self._first,
            cluster=self.start,
            version=self._goal.version,
            groups=named | {(each.cluster, each.group) for each in effects if not each.held},
            steps=tuple(self._steps),
            findings=verdict((each for each in findings if each.rule not in waived), allowed),
            effects=effects,
            expectations=tuple(each for change in changes for each in expectations(change)),
            ends={place: self.now.inventory.value(place) for place in self._places},
            needs=frozenset(self._needs()),
        )

    @property
    def _written(self) -> frozenset[Key]:
        return frozenset(step.key for step in self._steps if not isinstance(step, Wait))

    def _take(self, step: Write, raw: Raw) -> None:
        before, written = self.now, frozenset([step.key])
        inventory = replace(before.inventory, objects={**before.inventory.objects, step.key: raw})
        keys = {each.key for each in before.clusters}
        everything = read_snapshot(
            inventory, Selection(None, self.start.name if len(keys) == 1 else None)
        )
        self.now = Snapshot(
            tuple(each for each in everything.clusters if each.key in keys), inventory
        )
        self._steps.append(step)
        changes = (
            replace(each, goal=self._goal) for each in cluster_changes(before, self.now, written)
        )
        for subject in *object_changes(before, self.now, written), *changes:
            self._findings += judge(subject, ADMISSION_RULES)

    def _end(self) -> Cluster:
        """A control plane that the plan waits for will by then run what its spec says."""
        group = self.cluster.control_plane
        if not (group.key and group.spec and Wait(group.key, group.name) in self._steps):
            return self.cluster
        arrived = replace(group, machines=(), reported={group.spec: None})
        return replace(self.cluster, control_plane=arrived)

    def _needs(self) -> Iterator[Key]:
        """What the plan's own writes bring into play."""
        yield from self._copies
        if (end := self.cluster).cluster_class and end.class_key != self.start.class_key:
            yield from (template.key for template in end.cluster_class.templates.values())
        yield from end.parts - self.start.parts
