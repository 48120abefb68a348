"""A set of machines that changes version together: a control plane, or a worker group."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from kubectl_capi_version.model.machine import Condition, Machine, MachineSet
from kubectl_capi_version.model.objects import Fault, Key, Place, Raw
from kubectl_capi_version.model.owner import Owner
from kubectl_capi_version.model.provider import Provider
from kubectl_capi_version.model.version import Version


class Role(Enum):
    CONTROL_PLANE = "CP"
    DEPLOYMENT = "MD"
    POOL = "MP"


class Mechanism(Enum):
    FIELD = "field"
    ANNOTATION = "annotation"
    PLAIN = "plain"


class Part(Enum):
    INFRASTRUCTURE = "infrastructure"
    BOOTSTRAP = "bootstrap"


@dataclass(frozen=True, slots=True)
class Template:
    """Something that machines are made from."""

    reference: Place
    key: Key
    api_version: str
    place: Place  # of its content
    content: Raw | None  # None where it was not read
    absent: bool = False  # it is known not to exist
    lack: str = ""  # why it was not read, in words


@dataclass(frozen=True, slots=True)
class Variable:
    place: Place
    name: str
    value: Any


@dataclass(frozen=True, slots=True)
class Pin:
    mechanism: Mechanism
    version: Version | None
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Replicas:
    wanted: int | None = None
    current: int | None = None
    ready: int | None = None
    up_to_date: int | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """What a Cluster's topology asks of one group."""

    place: Place
    worker_class: str
    replicas: int | None
    version: Version | None
    annotations: Mapping[str, str]
    holds: tuple[str, ...]  # those of its annotations that keep an upgrade from it
    overrides: Mapping[str, Variable]


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    name: str
    role: Role
    key: Key | None = None
    exists: bool = False  # its object was read
    absent: bool = False  # its object is known not to exist
    observed: bool = False  # its object came from a server, not from a manifest
    fresh: bool = False  # its status is of its current spec
    spec: Version | None = None
    spec_place: Place | None = None
    entry: Entry | None = None
    managed: bool = False  # the topology controller owns it
    pin: Pin | None = None
    held_by: str = ""  # an earlier worker whose hold-upgrade-sequence covers it
    annotations: Mapping[str, str] = field(default_factory=dict)
    replicas: Replicas = field(default_factory=Replicas)
    machines: tuple[Machine, ...] = ()
    reported: Mapping[Version, int | None] = field(default_factory=dict)
    initialized: bool = False  # its own status says that it has come up
    nodeless: bool = False  # a control plane that does not run on nodes of its cluster
    paused: bool = False
    on_delete: bool = False
    templates: Mapping[Part, Template] = field(default_factory=dict)
    joins_by_kubeadm: bool = False
    skipped_checks: tuple[str, ...] = ()
    sets: tuple[MachineSet, ...] = ()
    counts_versions: bool = False  # it has status.versions, as from Cluster API v1.14
    provider: Provider = field(default_factory=Provider)  # its own, or else its control plane's
    updating: Condition | None = None  # its provider's word that it is
    in_place: bool = False
    owner: Owner | None = None
    created: str = ""
    deleted: str = ""
    conditions: Mapping[str, Condition] = field(default_factory=dict)
    faults: tuple[Fault, ...] = ()

    @property
    def kind(self) -> str:
        if self.role is Role.CONTROL_PLANE:
            return self.key.kind.name if self.key else "ControlPlane"
        return "MachineDeployment" if self.role is Role.DEPLOYMENT else "MachinePool"

    @property
    def bootstrap(self) -> Key | None:
        template = self.templates.get(Part.BOOTSTRAP)
        return template.key if template else None

    @property
    def provider_key(self) -> Key | None:
        """The object on which its provider reports. A pool has a second one for that."""
        own = self.templates.get(Part.INFRASTRUCTURE)
        return own.key if own and self.role is Role.POOL else self.key

    @property
    def identity(self) -> tuple[Role, str]:
        return self.role, self.name

    @property
    def wanted(self) -> int | None:
        """The topology's count wins, since it may not have reached the group's object."""
        if self.entry and self.entry.replicas is not None:
            return self.entry.replicas
        return self.replicas.wanted

    @property
    def joining(self) -> list[Machine]:
        """The Machines that have yet to become nodes, the oldest first."""
        waiting = (each for each in self.machines if not (each.has_node or each.deleted))
        return sorted(waiting, key=lambda each: each.created)

    @property
    def leaving(self) -> list[Machine]:
        return sorted(
            (each for each in self.machines if each.deleted), key=lambda each: each.deleted
        )

    def grain(self, version: Version) -> Version:
        """As much of a version as this group can be asked for."""
        return version.bare if self.provider.by_minor else version

    def spell(self, version: Version) -> str:
        return str(version).removeprefix("v") if self.provider.openshift else str(version)

    def pinned_by(self, mechanism: Mechanism) -> bool:
        return self.pin is not None and self.pin.mechanism is mechanism
