"""Giving machines a new image in the same write as their version."""

from typing import Any

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.errors import BadUsage
from kubectl_capi_version.model.group import Group, Part, Role
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.plans.templates import copy_with, for_image
from kubectl_capi_version.schema.images import image_paths


def with_image(draft: Draft, group: Group, image: str) -> dict[Place, Any]:
    """Copy a plain group's machine template with this image; give the edit that points to it."""
    template = group.templates.get(Part.INFRASTRUCTURE)
    if not template:
        return {}  # a hosted control plane
    if group.role is Role.POOL:  # its provider's object is no template, and is edited where it is
        if not group.provider.image:
            raise BadUsage(
                f"--image does not know the image of {group.name}; edit {template.key} itself"
            )
        return {template.place.at(*path): each for path, each in for_image(template, image).items()}
    return {template.reference.at("name"): copy_with(draft, template, for_image(template, image))}


def image_variable(cluster: Cluster) -> str:
    """The one variable that the class's patches copy into each group's image."""
    found = {
        _image_variable(cluster, group)
        for group in cluster.groups
        if group.entry and Part.INFRASTRUCTURE in cluster.templates_of(group)
    }
    if len(found) != 1 or not (name := found.pop()):
        raise BadUsage(f"{cluster.class_key} takes no one variable as the image; use --var")
    return name


def _image_variable(cluster: Cluster, group: Group) -> str | None:
    assert cluster.cluster_class
    part = Part.INFRASTRUCTURE
    kind = cluster.templates_of(group)[part].key.kind.name
    setters = [
        (patch, path)
        for path in image_paths(kind)
        for patch in cluster.patches_setting(group, part, path)
    ]
    copied = setters[-1][0].copies_into(setters[-1][1]) if setters else []
    definition = cluster.cluster_class.variables.get(copied[-1]) if copied else None
    return copied[-1] if definition and definition.schema.get("type") != "object" else None
