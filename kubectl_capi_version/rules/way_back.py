"""The `downgrade` that would work, so that no finding suggests one that is refused."""

import re

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.schema.names import KUBEADM_CONTROL_PLANE
from kubectl_capi_version.status.uptake import Reach, uptake

_READS_A_VERSION = re.compile(r"builtin.*?\bversion\b")
_NEEDS = {Reach.SPEC: "abort-upgrade", Reach.PATCH: "patch-rollback"}


def way_back(cluster: Cluster, target: Version, lead: str = "To go back") -> tuple[Advice, ...]:
    reach, control_plane = uptake(cluster, target).reach, cluster.control_plane
    taken = control_plane.spec and target.precedes(control_plane.spec)
    if (
        reach is Reach.MINOR
        or (reach is Reach.PATCH and patches_by_version(cluster))
        or (taken and not can_be_lowered(control_plane))
    ):
        return ()
    rules = [_NEEDS[reach]] if reach in _NEEDS else []
    return (Advice(lead, cluster.command("downgrade", cluster.name, target).allowing(*rules)),)


def can_be_lowered(control_plane: Group) -> bool:
    return control_plane.kind == KUBEADM_CONTROL_PLANE.name


def patches_by_version(cluster: Cluster) -> bool:
    """Whether the patches of its class may give other templates for another version."""
    if not (cluster_class := cluster.cluster_class):
        return False
    sources = (each.source for each in cluster_class.patches)
    return bool(cluster_class.external_patches) or any(map(_READS_A_VERSION.search, sources))
