"""The checks of versions that a MachineSet makes before it creates a machine."""

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Group, Mechanism, Role
from kubectl_capi_version.model.version import Version

KUBERNETES_SKEW = "KubernetesVersionSkew"
KUBEADM_SKEW = "KubeadmVersionSkew"
CONTROL_PLANE_SKEW = "ControlPlaneVersionSkew"
CONTROL_PLANE_STABLE = "ControlPlaneIsStable"

MAX_SKEW = 3


def within_skew(worker: Version, control_plane: Version) -> bool:
    return worker.major == control_plane.major and (
        0 <= control_plane.minor - worker.minor <= MAX_SKEW
    )


def refusing_check(cluster: Cluster, group: Group) -> str | None:
    """The check that will still refuse this group's new machines when the cluster has settled."""
    worker, control_plane = cluster.destination(group), cluster.version
    if group.role is not Role.DEPLOYMENT or not worker or not control_plane:
        return None
    by_field = group.pinned_by(Mechanism.FIELD)
    failing = {
        KUBERNETES_SKEW: not within_skew(worker, control_plane),
        KUBEADM_SKEW: group.joins_by_kubeadm and worker.series != control_plane.series,
        CONTROL_PLANE_SKEW: cluster.class_key and not by_field and worker != control_plane,
    }
    return next((check for check, fails in failing.items() if fails and runs(check, group)), None)


def runs(check: str, group: Group) -> bool:
    return not {check, "All"} & set(group.skipped_checks)
