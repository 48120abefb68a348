"""A cluster with its groups, and a snapshot of several."""

from collections.abc import Mapping
from dataclasses import dataclass

from kubectl_capi_version.model.group import Condition, Group
from kubectl_capi_version.model.objects import Fault, Inventory, Key
from kubectl_capi_version.model.version import Version


@dataclass(frozen=True, slots=True)
class Cluster:
    key: Key
    exists: bool  # False where only its workers could be read
    labels: Mapping[str, str]
    annotations: Mapping[str, str]
    version: Version | None
    class_key: Key | None
    control_plane: Group
    workers: tuple[Group, ...]
    complete: bool  # False where it may have workers that could not be read
    paused: bool
    deleted: str
    fresh: bool  # the topology controller has seen its current spec
    reconciled: Condition | None
    next_worker_version: Version | None
    faults: tuple[Fault, ...]

    @property
    def namespace(self) -> str:
        return self.key.namespace

    @property
    def name(self) -> str:
        return self.key.name

    @property
    def groups(self) -> tuple[Group, ...]:
        return self.control_plane, *self.workers

    @property
    def failing(self) -> bool:
        return self.reconciled is not None and self.reconciled.reason == "ReconcileFailed"

    def desired(self, group: Group) -> Version | None:
        return group.pin.version if group.pin else self.version

    def destination(self, group: Group) -> Version | None:
        """The version that a group ends on if nobody steps in."""
        if not group.managed or (group.held_by and not group.pin):
            return group.spec
        return self.desired(group)


@dataclass(frozen=True)
class Snapshot:
    clusters: tuple[Cluster, ...]
    inventory: Inventory
