"""Giving machines a new image in the same write as their version."""

from typing import Any

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.errors import BadUsage, Failure
from kubectl_capi_version.model.group import Group, Part, Role
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.schema.copies import copy_template
from kubectl_capi_version.schema.images import image_paths
from kubectl_capi_version.schema.patches import value_at


def with_image(draft: Draft, group: Group, image: str) -> dict[Place, Any]:
    """Copy a plain group's machine template with this image; give the edit that points to it."""
    template = group.templates.get(Part.INFRASTRUCTURE)
    if not template:
        return {}  # a hosted control plane
    if group.role is Role.POOL:
        raise BadUsage(
            f"{group.name} has no machine template for --image; edit {template.key} itself"
        )
    paths = image_paths(template.key.kind.name)
    if not paths:
        raise BadUsage(f"--image does not know where a {template.key.kind.name} names its image")
    if template.content is None:
        raise Failure(f"{template.key} cannot be read, so it cannot be copied")
    in_use = [path for path in paths if isinstance(value_at(template.content, path), str)]
    chosen = (in_use or paths)[0]
    if value_at(template.content, chosen) == image:
        return {}
    # A template names its image in one way only.
    values = {("spec", *path): image if path == chosen else None for path in paths}
    copy = copy_template(draft.inventory.objects[template.key], values)
    if value_at(draft.inventory.objects.get(copy.key), ("spec", *chosen)) != image:
        draft.create(copy)
    return {template.reference.at("name"): copy.key.name}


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
    kind = cluster.templates_of(group)[Part.INFRASTRUCTURE].key.kind.name
    pointers = ["/".join(["/spec", *map(str, path)]) for path in image_paths(kind)]
    copied = [
        patch.copies.get(pointer)
        for patch in cluster.cluster_class.patches_of(group, Part.INFRASTRUCTURE)
        for pointer in pointers
        if pointer in patch.paths
    ]
    return copied[-1] if copied and copied[-1] in cluster.cluster_class.variables else None
