"""A ClusterClass, as far as it bears on versions and rollouts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from kubectl_capi_version.model.group import Group, Part, Role, Template
from kubectl_capi_version.model.objects import Fault, Key, Place, Raw
from kubectl_capi_version.model.paths import Path
from kubectl_capi_version.model.version import Version


class Slot(NamedTuple):
    """What a class uses a template for."""

    role: Role | None  # None for the cluster's own infrastructure
    worker_class: str
    part: Part


@dataclass(frozen=True, slots=True)
class Definition:
    """A variable as a class defines it."""

    place: Place = field(compare=False)
    required: bool
    schema: Raw


@dataclass(frozen=True, slots=True)
class Target:
    """One of the things that a patch's selector names. The worker class may have a `*`."""

    role: Role | None
    worker_class: str


def _covers(pointer: str, path: Path) -> bool:
    steps = (str(step).replace("~", "~0").replace("/", "~1") for step in path)
    return "/".join(["/spec", *steps, ""]).startswith(f"{pointer}/")


@dataclass(frozen=True, slots=True)
class ClassPatch:
    """One definition of an inline patch."""

    place: Place = field(compare=False)
    api_version: str
    kind: str
    targets: tuple[Target, ...]
    paths: tuple[str, ...]  # the JSON pointers that it sets
    copies: Mapping[str, str]  # the variable that it copies to a pointer, where it does
    conditional: bool
    source: str  # all that decides what it does, to search and compare

    def sets(self, path: Path) -> bool:
        """Whether it sets this path under a template's spec, or something around it."""
        return any(_covers(pointer, path) for pointer in self.paths)

    def copies_into(self, path: Path) -> list[str]:
        return [variable for pointer, variable in self.copies.items() if _covers(pointer, path)]

    def selects(self, slot: Slot, template: Template, targets: tuple[Target, ...] = ()) -> bool:
        same_kind = (self.api_version, self.kind) == (template.api_version, template.key.kind.name)
        return same_kind and any(
            each.role is slot.role and fnmatchcase(slot.worker_class, each.worker_class)
            for each in targets or self.targets
        )


@dataclass(frozen=True, slots=True)
class WorkerClass:
    place: Place
    role: Role
    name: str
    annotations: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class ClusterClass:
    key: Key
    v1beta1: bool
    ready: bool  # until its controller has caught up, admission checks no variables
    versions: tuple[str, ...]  # as they are spelled, since admission compares the strings
    plans_upgrades: bool  # an extension does
    variables: Mapping[str, Definition]
    discovers_variables: bool  # an extension defines more
    workers: tuple[WorkerClass, ...]
    templates: Mapping[Slot, Template]
    patches: tuple[ClassPatch, ...]
    external_patches: tuple[str, ...]
    faults: tuple[Fault, ...]

    @property
    def place(self) -> Place:
        return Place(self.key, ("spec",))

    @property
    def offered(self) -> list[Version]:
        """The listed versions that a Cluster can ask for."""
        versions = filter(None, map(Version.read, self.versions))
        return [each for each in versions if each.patch is not None and str(each) in self.versions]

    def worker(self, role: Role, name: str) -> WorkerClass | None:
        return next((each for each in self.workers if (each.role, each.name) == (role, name)), None)

    def templates_of(self, group: Group) -> dict[Part, Template]:
        return {slot.part: self.templates[slot] for slot in self._slots_of(group)}

    def patches_of(self, group: Group, part: Part | None = None) -> list[ClassPatch]:
        slots = [slot for slot in self._slots_of(group) if part in (None, slot.part)]
        return [
            patch
            for patch in self.patches
            if any(patch.selects(slot, self.templates[slot]) for slot in slots)
        ]

    def _slots_of(self, group: Group) -> Iterator[Slot]:
        slots = (Slot(group.role, group.entry.worker_class, part) for part in Part if group.entry)
        return (slot for slot in slots if slot in self.templates)
