"""Kubernetes objects before they are understood, and the names of places in them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from kubectl_capi_version.model.paths import Path, Step, spell

Raw = dict[str, Any]


class Kind(NamedTuple):
    group: str
    name: str

    @property
    def plural(self) -> str:
        """Cluster API finds a provider's CRD by this name, so every provider must follow it."""
        singular = self.name.lower()
        if singular.endswith("y") and not singular.endswith(("ay", "ey", "oy")):
            return f"{singular[:-1]}ies"
        return f"{singular}es" if singular.endswith(("s", "x", "ch", "sh")) else f"{singular}s"

    @property
    def resource(self) -> str:
        return f"{self.plural}.{self.group}"


class Key(NamedTuple):
    kind: Kind
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind.name}/{self.name}"


class Origin(NamedTuple):
    file: str
    line: int | None


@dataclass(frozen=True, slots=True)
class Place:
    key: Key
    path: Path = ()

    def at(self, *steps: Step) -> "Place":
        return Place(self.key, (*self.path, *steps))

    def annotation(self, name: str) -> "Place":
        return self.at("metadata", "annotations", name)


@dataclass(frozen=True, slots=True)
class Fault:
    """A field that does not hold what it should."""

    place: Place
    problem: str

    def __str__(self) -> str:
        return f"{spell(self.place.path)} {self.problem}"


def kind_named(resource: str) -> str:
    """The kind, in lower case, of a word like `machinepools.cluster.x-k8s.io`."""
    return resource.partition(".")[0].lower().removesuffix("s")
