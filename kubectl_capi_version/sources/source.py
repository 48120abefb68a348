"""What every source of clusters offers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from difflib import get_close_matches
from enum import Enum, auto

from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.schema.names import CLUSTER, DEPLOYMENT, POOL


class Depth(Enum):
    """How much to read, where reading costs something."""

    NAMES = auto()  # clusters and their groups
    STATUS = auto()  # and what they run
    MACHINES = auto()  # and every Machine, even of a settled group
    ROLLOUT = auto()  # and the groups' own templates
    CAUSES = auto()  # as STATUS, and what shows why a group is in trouble
    PLAN = auto()  # as STATUS, and what the rules need
    TEMPLATES = auto()  # and what the rules need when a version moves


class Denied(Failure):
    """The user may not list these clusters."""


class Source(ABC):
    @property
    @abstractmethod
    def namespace(self) -> str | None:
        """The namespace that is meant when none is named; None for all."""

    @abstractmethod
    def namespaces(self) -> list[str]: ...

    @abstractmethod
    def read(self, selection: Selection, depth: Depth, also: Collection[Key] = ()) -> Snapshot: ...

    def as_one_read(self) -> AbstractContextManager[None]:
        """Within this, a load that only needs more objects does not list the others again."""
        return nullcontext()

    def watch(self, selection: Selection, depth: Depth) -> Iterator[Snapshot]:
        """A snapshot after each change, and the last one again each second. Files give one."""
        yield self.load(selection, depth)

    def users_of(self, class_key: Key, namespace: str | None, also: Collection[Key]) -> Snapshot:
        """The clusters of a class, in every namespace if that is allowed, and else in this one."""
        try:
            snapshot = self.read(Selection(None, class_key=class_key), Depth.TEMPLATES, also)
            denied = next(filter(None, map(snapshot.inventory.gaps.get, (DEPLOYMENT, POOL))), None)
        except Denied as error:
            denied = str(error)
        if not denied:
            return snapshot
        snapshot = self.read(Selection(namespace, class_key=class_key), Depth.TEMPLATES, also)
        gaps = {**snapshot.inventory.gaps, CLUSTER: denied}
        return replace(snapshot, inventory=replace(snapshot.inventory, gaps=gaps))

    def load(self, selection: Selection, depth: Depth, also: Collection[Key] = ()) -> Snapshot:
        """Read, and fail if the cluster that was named is not there."""
        snapshot = self.read(selection, depth, also)
        if selection.name is None or snapshot.clusters:
            return snapshot
        others = self.read(replace(selection, name=None), Depth.NAMES).clusters
        names = sorted({cluster.name for cluster in others})
        near = get_close_matches(selection.name, names)
        hint = f"; did you mean {' or '.join(near)}?" if near else ""
        if not near and 0 < len(names) <= 5:
            hint = f"; there is {', '.join(names)}"
        raise Failure(f'no cluster "{selection.name}" {selection.where}{hint}')
