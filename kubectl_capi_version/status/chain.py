"""The versions that a chained upgrade passes through."""

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Group, Role
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.status.preflight import MAX_SKEW


def stops(cluster: Cluster, group: Group, start: Version, target: Version) -> list[Version]:
    """A control plane takes the last listed release of each minor on its way. Workers go with it
    only where they would otherwise fall out of skew."""
    listed = cluster.cluster_class.offered if cluster.cluster_class and group.entry else []
    last = {each.series: each for each in listed if start.series < each.series < target.series}
    stride = 1 if group.role is Role.CONTROL_PLANE else MAX_SKEW
    ahead = (each for each in last.values() if (each.minor - start.minor) % stride == 0)
    # A worker that starts behind its control plane passes the minors between in one step.
    taken = cluster.control_plane.spec or start
    return [*(each for each in ahead if not each < taken and not group.pin), target]
