"""A change as data: what would be written, what the rules say of it, and what would follow."""

from dataclasses import dataclass, field
from typing import Any

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.errors import Command
from kubectl_capi_version.model.finding import Finding
from kubectl_capi_version.model.objects import Key, Path, Raw


@dataclass(frozen=True, slots=True)
class Edit:
    path: Path
    old: Any  # None where the field is added
    new: Any  # None where it is removed


@dataclass(frozen=True, slots=True)
class Patch:
    """Two patches are equal if they make the same edits to the same object, in whatever order
    its lists are by now."""

    key: Key
    uid: str | None
    edits: tuple[Edit, ...]
    base: Raw = field(compare=False)  # the object as it was judged
    operations: list[Raw] = field(compare=False)  # the edits as a JSON patch


@dataclass(frozen=True, slots=True)
class Effect:
    cluster: Key
    group: str
    machines: int  # 0 where a manifest does not say
    cause: str
    held: bool = False  # it follows only once the group is unpinned
    certain: bool = True


@dataclass(frozen=True, slots=True)
class Advice:
    lead: str
    command: Command


@dataclass(frozen=True)
class Story:
    """A plan in words."""

    title: str
    outcome: str  # what holds once every step is done
    command: Command  # does whatever is left of it
    notes: tuple[str, ...] = ()
    afterwards: tuple[Advice, ...] = ()


@dataclass(frozen=True)
class Plan:
    story: Story
    snapshot: Snapshot  # what it was made from
    cluster: Cluster
    groups: frozenset[str]  # those that it is about
    steps: tuple[Patch, ...]
    findings: tuple[Finding, ...]
    effects: tuple[Effect, ...]
    # The topology controller may act on the old spec at the very moment of the write.
    races: bool = False

    @property
    def allowed(self) -> bool:
        return not any(finding.stops_a_write for finding in self.findings)


@dataclass(frozen=True)
class Review:
    """What `check` makes of some manifests."""

    findings: tuple[Finding, ...]
    effects: tuple[Effect, ...]
    objects: int
