"""A change as data: what would be written, what the rules say of it, and what would follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.finding import Finding
from kubectl_capi_version.model.group import Part
from kubectl_capi_version.model.objects import Key, Place, Raw
from kubectl_capi_version.model.paths import Path
from kubectl_capi_version.model.version import Version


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
class Create:
    """A new object, which is a copy of another but for these edits."""

    key: Key
    object: Raw
    original: Key
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Wait:
    key: Key
    group: str | None  # None to wait only until the topology controller has seen the Cluster


Write = Patch | Create


@dataclass(frozen=True, slots=True)
class Effect:
    cluster: Key
    group: str
    machines: int  # 0 where a manifest does not say
    cause: str
    held: bool = False  # it follows only once the group is unpinned
    certain: bool = True


@dataclass(frozen=True, slots=True)
class Expectation:
    """Values that must reach the template that a group's machines are really made from."""

    cluster: Key
    group: str
    part: Part
    edits: tuple[Edit, ...]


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
    version: Version | None  # the one that it sets or holds
    groups: frozenset[tuple[Key, str]]  # those that it is about, each with its cluster
    steps: tuple[Write | Wait, ...]
    findings: tuple[Finding, ...]
    effects: tuple[Effect, ...]
    expectations: tuple[Expectation, ...]
    ends: Mapping[Place, Any]  # the fields that it is about, as they are once it is done
    needs: frozenset[Key]  # the objects that its own writes bring into play
    # The topology controller may act on the old spec at the very moment of the write.
    races: bool = False

    @property
    def stopped_by(self) -> list[str]:
        return list(dict.fromkeys(each.rule for each in self.findings if each.stops_a_write))

    @property
    def allowed(self) -> bool:
        return not self.stopped_by

    @property
    def declared(self) -> dict[Place, Any]:
        """Those of its ends that a person keeps, and not the topology controller."""
        managed = {group.key for group in self.cluster.groups if group.managed}
        return {place: value for place, value in self.ends.items() if place.key not in managed}

    def end_of(self, place: Place) -> Any:
        return self.ends.get(place, self.snapshot.inventory.value(place))

    @property
    def unread(self) -> frozenset[Key]:
        return self.needs.difference(self.snapshot.inventory.objects)

    @property
    def writes(self) -> list[Write]:
        return [step for step in self.steps if not isinstance(step, Wait)]


@dataclass(frozen=True)
class Review:
    """What `check` makes of some manifests."""

    findings: tuple[Finding, ...]
    effects: tuple[Effect, ...]
    objects: int
