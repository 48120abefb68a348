"""Where the fields that this tool edits stand in the other API version."""

from kubectl_capi_version.model.objects import Key, Raw
from kubectl_capi_version.model.paths import Item, Path, value_at
from kubectl_capi_version.schema.names import CLUSTER, CLUSTER_CLASS
from kubectl_capi_version.schema.raw import is_v1beta1

_TOPOLOGY, _MACHINES = ("spec", "topology"), ("spec", "machineTemplate")
# As (v1beta2, v1beta1).
_CLUSTER_FIELDS: list[tuple[Path, Path]] = [
    ((*_TOPOLOGY, "classRef", "name"), (*_TOPOLOGY, "class")),
    ((*_TOPOLOGY, "classRef", "namespace"), (*_TOPOLOGY, "classNamespace")),
]
_MACHINE_TEMPLATE = [
    (*_MACHINES, "spec", "infrastructureRef", "name"),
    (*_MACHINES, "infrastructureRef", "name"),
]


def path_in(manifest: Raw, key: Key, path: Path) -> Path:
    older = is_v1beta1(manifest)
    if key.kind == CLUSTER:
        return next((pair[older] for pair in _CLUSTER_FIELDS if path in pair), path)
    if key.kind == CLUSTER_CLASS and path[-2:] in (("ref", "name"), ("templateRef", "name")):
        holder = tuple(step for step in path[:-2] if step != "template")
        if older and isinstance(holder[-2], Item):
            holder = (*holder[:-1], "template", holder[-1])
        return (*holder, "ref" if older else "templateRef", "name")
    if path in _MACHINE_TEMPLATE:  # providers move this one in versions of their own
        return next((each for each in _MACHINE_TEMPLATE if value_at(manifest, each)), path)
    return path
