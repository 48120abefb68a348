"""A plan in the making. Each write is judged against the state that the one before it leaves."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.finding import Finding
from kubectl_capi_version.model.objects import Key, Place
from kubectl_capi_version.model.plan import Patch, Plan, Story
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.effects import forecast
from kubectl_capi_version.rules.change import Change, PinGoal
from kubectl_capi_version.rules.judge import ADMISSION_RULES, OTHER_RULES, judge, verdict
from kubectl_capi_version.schema.patches import make_patch
from kubectl_capi_version.schema.snapshot import read_snapshot


class Draft:
    def __init__(self, snapshot: Snapshot, cluster: Cluster) -> None:
        self.snapshot = snapshot
        self.start = self.cluster = cluster
        self._inventory = snapshot.inventory
        self._steps: list[Patch] = []
        self._refusals: list[Finding] = []

    def write(self, values: Mapping[Place, Any]) -> None:
        """Set these fields (None removes one), with a write for each object that they change."""
        for key in dict.fromkeys(place.key for place in values):
            self._patch(key, values)

    def _patch(self, key: Key, values: Mapping[Place, Any]) -> None:
        own = {place.path: value for place, value in values.items() if place.key == key}
        patch, patched = make_patch(self._inventory.objects[key], own)
        if not patch.edits:
            return
        before = self.cluster
        self._inventory = replace(
            self._inventory, objects={**self._inventory.objects, key: patched}
        )
        (self.cluster,) = read_snapshot(
            self._inventory, Selection(before.namespace, before.name)
        ).clusters
        self._steps.append(patch)
        self._refusals += judge(Change(before, self.cluster, frozenset([key])), ADMISSION_RULES)

    def finish(self, story: Story, goal: PinGoal, allowed: Collection[str]) -> Plan:
        """Harm is judged from start to end, since one write may only prepare the next."""
        whole = Change(self.start, self.cluster, frozenset(step.key for step in self._steps), goal)
        effects = tuple(forecast(self.start, self.cluster))
        return Plan(
            story=story,
            snapshot=self.snapshot,
            cluster=self.start,
            groups=frozenset([goal.group.name, *(effect.group for effect in effects)]),
            steps=tuple(self._steps),
            findings=verdict([*self._refusals, *judge(whole, OTHER_RULES)], allowed),
            effects=effects,
        )
