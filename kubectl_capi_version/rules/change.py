"""What a rule is given, and what it gives back."""

from collections.abc import Iterator
from dataclasses import dataclass

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Entry, Group
from kubectl_capi_version.model.objects import Key, Place
from kubectl_capi_version.model.version import Version


@dataclass(frozen=True, slots=True)
class Problem:
    place: Place
    message: str
    remedy: str = ""
    command: tuple[object, ...] = ()
    unchecked: bool = False


@dataclass(frozen=True, slots=True)
class PinGoal:
    """What `pin` or `unpin` was asked to bring about."""

    group: Group
    version: Version | None  # None to unpin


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
    goal: PinGoal | None = None

    def previous(self, group: Group) -> Group | None:
        return self.before.find(group) if self.before else None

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
            if pin.version != pin.worker.spec:
                yield pin.worker, pin.version
        for old, new in self.kept_workers:
            if new.spec and new.spec != old.spec:
                yield new, new.spec

    def pin_command(self, worker: Group, version: Version | None = None) -> tuple[object, ...]:
        return "pin", self.after.address(worker), *([version] if version else [])
