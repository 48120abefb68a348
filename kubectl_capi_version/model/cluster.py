"""A cluster with its groups, and a snapshot of several."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from kubectl_capi_version.model.cluster_class import ClassPatch, ClusterClass
from kubectl_capi_version.model.command import Command
from kubectl_capi_version.model.group import Group, Mechanism, Part, Role, Template, Variable
from kubectl_capi_version.model.inventory import Inventory, PinField
from kubectl_capi_version.model.machine import Condition
from kubectl_capi_version.model.objects import Fault, Key, Place, kind_named
from kubectl_capi_version.model.owner import Owner
from kubectl_capi_version.model.paths import Path
from kubectl_capi_version.model.version import Version


@dataclass(frozen=True, eq=False)
class Cluster:
    key: Key
    exists: bool  # False where only its workers could be read
    observed: bool  # it came from a server, not from a manifest
    v1beta1: bool
    reachable: bool  # Cluster API can connect to it
    labels: Mapping[str, str]
    annotations: Mapping[str, str]
    version: Version | None
    class_key: Key | None
    cluster_class: ClusterClass | None  # None where it has none, or it was not read
    class_absent: bool  # its class is known not to exist
    variables: Mapping[str, Variable]
    pin_field: PinField
    control_plane: Group
    workers: tuple[Group, ...]
    complete: bool  # False where it may have workers that could not be read
    owner: Owner | None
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

    @property
    def counts_kubelets(self) -> bool:
        """Whether its Cluster API is v1.14 or later, which counts versions in each status."""
        return any(group.counts_versions for group in self.groups)

    @property
    def is_v1_10(self) -> bool:
        return self.v1beta1 and not self.counts_kubelets

    @property
    def parts(self) -> frozenset[Key]:
        """The objects whose edits change it."""
        templates = (
            each.key for group in self.groups for each in self.templates_of(group).values()
        )
        own = self.key, self.class_key, *(group.key for group in self.groups)
        return frozenset(filter(None, [*own, *templates]))

    @property
    def all_variables(self) -> list[Variable]:
        overrides = (group.entry.overrides for group in self.groups if group.entry)
        return [variable for each in (self.variables, *overrides) for variable in each.values()]

    @property
    def all_faults(self) -> list[Fault]:
        return [*self.faults, *(fault for group in self.groups for fault in group.faults)]

    @property
    def topology_place(self) -> Place:
        return Place(self.key, ("spec", "topology"))

    @property
    def version_place(self) -> Place:
        if self.class_key:
            return self.topology_place.at("version")
        return self.place_of(self.control_plane)

    def place_of(self, group: Group) -> Place:
        """Where a person would change a group's version."""
        if group.entry:
            return group.entry.place.at("version") if group.entry.version else group.entry.place
        return group.spec_place or Place(self.key)

    def find(self, namesake: Group) -> Group | None:
        """The same group, given as it is in another state of this cluster."""
        return self._by_identity.get(namesake.identity)

    @cached_property
    def _by_identity(self) -> dict[tuple[Role, str], Group]:
        return {each.identity: each for each in reversed(self.groups)}

    def command(self, *words: object) -> Command:
        """One of the plugin's commands, in this cluster's namespace."""
        return Command(self.namespace, tuple(map(str, words)))

    def answers_to(self, group: Group, address: str) -> bool:
        """Whether [CLUSTER/]NAME or KIND/NAME names this group."""
        prefix, _, name = address.rpartition("/")
        own = group.key.name if group.key else group.name
        if prefix in ("", self.name):
            return name in (group.name, own) or (not group.managed and own == f"{self.name}-{name}")
        return name == own and kind_named(prefix) == group.kind.lower()

    def address(self, group: Group) -> str:
        """The plainest GROUP argument that names this group alone."""
        short = f"{self.name}/{group.name}"
        if not group.key or sum(self.answers_to(each, short) for each in self.groups) == 1:
            return short
        return f"{group.kind.lower()}/{group.key.name}"

    def variables_of(self, group: Group) -> dict[str, Variable]:
        return {**self.variables, **group.entry.overrides} if group.entry else {}

    def templates_of(self, group: Group) -> Mapping[Part, Template]:
        """Those that a person would change: in a topology, the class's and not their copies."""
        if not group.managed:
            return group.templates
        return self.cluster_class.templates_of(group) if self.cluster_class else {}

    def patches_setting(self, group: Group, part: Part, path: Path) -> list[ClassPatch]:
        patches = self.cluster_class.patches_of(group, part) if self.cluster_class else []
        return [patch for patch in patches if patch.sets(path)]

    def defers(self, group: Group) -> bool:
        """Whether the topology controller leaves the group alone, other edits included."""
        annotated = group.pinned_by(Mechanism.ANNOTATION) if group.pin else bool(group.held_by)
        return annotated and group.exists and group.spec != self.version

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
    stale: str = ""  # why it may be out of date, if it comes from a watch that is cut off

    @property
    def spans_namespaces(self) -> bool:
        return len({each.namespace for each in self.clusters}) > 1
