"""What a rule of edits is given."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.cluster_class import ClusterClass
from kubectl_capi_version.model.group import Entry, Group, Part, Template
from kubectl_capi_version.model.objects import Key, Place, Raw
from kubectl_capi_version.model.owner import Owner
from kubectl_capi_version.model.paths import Path, differences
from kubectl_capi_version.model.plan import Patch
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.goals import Goal, PinGoal, VersionGoal


@dataclass(frozen=True, slots=True)
class Retemplated:
    group: Group
    part: Part
    was: Template
    now: Template

    @property
    def known(self) -> bool:
        return self.was.content is not None and self.now.content is not None

    @property
    def is_new(self) -> bool:
        """Outside a topology a new name is a new template; within one, only new content is."""
        if self.group.managed and self.known:
            return self.was.content != self.now.content
        return self.was.key != self.now.key

    @property
    def edits(self) -> dict[Path, Any]:
        return differences(self.was.content, self.now.content) if self.known else {}


@dataclass(frozen=True, slots=True)
class FieldPin:
    worker: Group
    version: Version
    place: Place


@dataclass(frozen=True)
class Change:
    """One cluster, before and after."""

    before: Cluster | None  # None where it is new, or its past is not known
    after: Cluster
    written: frozenset[Key] = frozenset()
    goal: Goal | None = None
    unaware: bool = False  # it comes from manifests that were written without the live objects
    others: tuple[str, ...] = ()  # the groups that a plan rolls besides those that it is about

    def previous(self, group: Group) -> Group | None:
        return self.before.find(group) if self.before else None

    @property
    def versions(self) -> tuple[Version, Version] | None:
        """The cluster's version as (old, new), if that changes."""
        old, new = self.before and self.before.version, self.after.version
        return (old, new) if old and new and old != new else None

    @property
    def raised_to(self) -> Version | None:
        if not self.versions:
            return None
        old, new = self.versions
        return None if new.precedes(old) else new

    @property
    def pin_goal(self) -> PinGoal | None:
        return self.goal if isinstance(self.goal, PinGoal) else None

    @property
    def is_downgrade(self) -> bool:
        return isinstance(self.goal, VersionGoal) and self.goal.lowers

    @property
    def keeps_pins(self) -> bool:
        """Whether groups that an annotation holds are to be judged as field pins are."""
        return isinstance(self.goal, VersionGoal) and self.goal.keeps_pins

    @property
    def rebased(self) -> bool:
        return self.before is not None and self.before.class_key != self.after.class_key

    @property
    def kept_workers(self) -> Iterator[tuple[Group, Group]]:
        """Each worker that is there both before and after, as (old, new)."""
        return ((old, new) for new in self.after.workers if (old := self.previous(new)))

    @property
    def kept_entries(self) -> Iterator[tuple[Entry, Entry, Group]]:
        """The same for the topology's entries, as (old, new, its worker)."""
        return (
            (old.entry, new.entry, new) for old, new in self.kept_workers if old.entry and new.entry
        )

    @property
    def removed_entries(self) -> Iterator[tuple[Entry, Group]]:
        """Each entry that is no longer in the topology, with its worker as it was."""
        for old in self.before.workers if self.before else ():
            new = self.after.find(old)
            if old.entry and not (new and new.entry):
                yield old.entry, old

    @property
    def field_pins(self) -> Iterator[FieldPin]:
        for worker in self.after.workers:
            if worker.entry and worker.entry.version:
                yield FieldPin(worker, worker.entry.version, worker.entry.place.at("version"))

    @property
    def changed_field_pins(self) -> Iterator[FieldPin]:
        for pin in self.field_pins:
            old = self.previous(pin.worker)
            if old and old.entry and old.entry.version != pin.version:
                yield pin

    @property
    def moved_workers(self) -> Iterator[tuple[Group, Version]]:
        """Each worker that the change sends to another version without waiting its turn."""
        for pin in self.changed_field_pins:
            if pin.worker.spec not in (None, pin.version):
                yield pin.worker, pin.version
        for old, new in self.kept_workers:
            if old.spec and new.spec and new.spec != old.spec:
                yield new, new.spec

    @property
    def redirected(self) -> Iterator[tuple[Group, Version, Version]]:
        """Each group that is now headed for another version, as (group, outgoing, incoming)."""
        for group in self.after.groups:
            old, incoming = self.previous(group), self.after.destination(group)
            outgoing = self.before and old and self.before.destination(old)
            if old and old.spec != group.spec:
                outgoing = old.spec
            # A group that is held where it is keeps its machines, and so their templates.
            stays = old and incoming == old.spec and group.pin
            if outgoing and incoming and outgoing != incoming and not stays:
                yield group, outgoing, incoming

    @property
    def retemplated(self) -> Iterator[Retemplated]:
        """Each template that a group is now to be made from, in place of another."""
        for group in () if self.before is self.after else self.after.groups:
            old = self.previous(group)
            earlier = self.before.templates_of(old) if self.before and old else {}
            for part, now in self.after.templates_of(group).items():
                was = earlier.get(part)
                if was and (each := Retemplated(group, part, was, now)).is_new:
                    yield each

    def blame(self, in_cluster: Place, in_class: Place) -> Place:
        """Where a Cluster and its class disagree, point to the one that is being written."""
        only_class = in_class.key in self.written and in_cluster.key not in self.written
        return in_class if only_class else in_cluster

    def pin_command(self, worker: Group, version: Version | None = None) -> tuple[object, ...]:
        return "pin", self.after.address(worker), *([version] if version else [])


@dataclass(frozen=True)
class ClassChange:
    """One ClusterClass that is being written."""

    before: ClusterClass | None
    after: ClusterClass
    unseen_users: str = ""  # why some of the Clusters that use it may not have been read


@dataclass(frozen=True)
class TemplateChange:
    """One template that is being written over itself."""

    key: Key
    before: Raw
    after: Raw


@dataclass(frozen=True)
class CopyChange:
    """A copy that a plan would create, and the object that has its name."""

    key: Key
    existing: Raw
    wanted: Raw


@dataclass(frozen=True)
class LiveEdit:
    """One write that a plan would send to an object that has an owner."""

    cluster: Cluster
    patch: Patch
    owner: Owner
