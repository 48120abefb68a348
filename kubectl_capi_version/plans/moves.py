"""What `upgrade` and `downgrade` share: the request, and the two ways of moving a version."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.command import Command
from kubectl_capi_version.model.errors import BadUsage
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.plans.images import image_variable, with_image
from kubectl_capi_version.plans.values import Assignments, variable_flags, variable_values
from kubectl_capi_version.schema.groups import CONTROL_PLANE


@dataclass(frozen=True)
class MoveRequest:
    """What goes along with a version."""

    variables: Assignments
    image: str | None
    keep_pins: bool = False

    @property
    def flags(self) -> tuple[str, ...]:
        image = [f"--image={self.image}"] if self.image else []
        return *variable_flags(self.variables), *image, *(["--keep-pins"] if self.keep_pins else [])

    def command(self, verb: str, cluster: Cluster, version: Version) -> Command:
        return cluster.command(verb, cluster.name, version, *self.flags)


def topology_values(cluster: Cluster, version: Version, request: MoveRequest) -> dict[Place, Any]:
    """The version, and the variables that must change in the same write."""
    if not cluster.class_key:
        if request.variables:
            raise BadUsage(f"{cluster.name} has no ClusterClass, and so no variables")
        return {}
    image = [(image_variable(cluster), request.image)] if request.image else []
    variables = variable_values(cluster, cluster.cluster_class, [*request.variables, *image])
    return {cluster.version_place: str(version)} | variables


def move_in_turn(draft: Draft, targets: Iterable[tuple[Group, Version]], image: str | None) -> None:
    """Set each group's own version, once all the groups before it have arrived."""
    ahead: list[Group] = []
    for group, version in targets:
        if group.spec_place and group.spec != version:
            for earlier in ahead:
                draft.wait_for(earlier)
            ahead.clear()
            new_image = with_image(draft, group, image) if image and not group.managed else {}
            draft.write({**new_image, group.spec_place: group.spell(version)})
        elif group.spec_place:
            draft.keep(group.spec_place)
        ahead.append(group)


def spelled_for(group: Group, version: Version) -> Version:
    """A version in the form that this group's object uses."""
    spec = group.spec
    if not spec or group.managed:
        return version
    if spec.patch is None:
        return version.bare
    as_typed = spec.vendor == version.vendor or (version.suffix and group.name == CONTROL_PLANE)
    return version if as_typed else version.spelled_like(spec)


def followers(cluster: Cluster) -> list[Group]:
    """The groups that go where the cluster's version goes, the control plane first."""
    return [
        group
        for group in cluster.groups
        if not (group.pin or group.held_by or group.deleted)
        and (group.entry or (not cluster.class_key and group.spec))
    ]
