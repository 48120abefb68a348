"""A ClusterClass, as far as it bears on versions and rollouts."""

from collections.abc import Mapping
from dataclasses import dataclass

from kubectl_capi_version.model.group import Role
from kubectl_capi_version.model.objects import Key, Place, Raw
from kubectl_capi_version.model.version import Version


@dataclass(frozen=True, slots=True)
class Definition:
    """A variable as a class defines it."""

    place: Place
    required: bool
    schema: Raw


@dataclass(frozen=True, slots=True)
class WorkerClass:
    place: Place
    role: Role
    name: str
    annotations: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class ClusterClass:
    key: Key
    versions: tuple[str, ...]  # as they are spelled, since admission compares the strings
    variables: Mapping[str, Definition]
    workers: tuple[WorkerClass, ...]

    def worker(self, role: Role, name: str) -> WorkerClass | None:
        return next((each for each in self.workers if (each.role, each.name) == (role, name)), None)

    @property
    def offered(self) -> list[Version]:
        """The listed versions that a Cluster can ask for."""
        versions = filter(None, map(Version.read, self.versions))
        return [each for each in versions if each.patch is not None and str(each) in self.versions]
