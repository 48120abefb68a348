"""Machines and MachineSets, with the conditions that they and their groups report."""

from collections.abc import Mapping
from dataclasses import dataclass

from kubectl_capi_version.model.objects import Fault, Key
from kubectl_capi_version.model.version import Version


@dataclass(frozen=True, slots=True)
class Condition:
    true: bool
    reason: str
    message: str
    since: str
    generation: int | None


@dataclass(frozen=True, slots=True)
class Backing:
    """What a provider's own object says of a Machine. It is empty where that was not read."""

    key: Key
    image: str
    failure: str
    conditions: Mapping[str, Condition]


@dataclass(frozen=True, slots=True)
class Machine:
    key: Key
    spec: Version | None
    has_node: bool
    kubelet: Version | None
    outdated: bool | None  # None where its controller does not say
    updating_in_place: bool
    created: str
    deleted: str
    finalizers: tuple[str, ...]
    conditions: Mapping[str, Condition]
    backing: Backing | None  # only while it comes or goes
    faults: tuple[Fault, ...]


@dataclass(frozen=True, slots=True)
class MachineSet:
    key: Key
    scaling_up: Condition | None
    superseded: bool  # its deployment has moved on to other templates
    templates: tuple[Key, ...]  # those that it needs, while it has machines
    missing: tuple[Key, ...]

    @property
    def refused(self) -> bool:
        return self.scaling_up is not None and "preflight check failed" in self.scaling_up.message
