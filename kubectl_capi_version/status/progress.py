"""The ways in which a group can be off what is asked of it."""

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Group, Role
from kubectl_capi_version.model.machine import Machine
from kubectl_capi_version.model.ordering import sorts_above
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.status.running import running


def spec_is_off(cluster: Cluster, group: Group) -> bool:
    desired = cluster.desired(group)
    if not desired or not group.spec:
        return False
    # The topology controller copies the very string; people and providers need not.
    if group.managed and group.spec.patch is not None:
        return group.spec != desired
    return not group.grain(group.spec).same_release(desired)


def is_upgrading(group: Group) -> bool:
    spec = group.spec
    if group.updating or not spec:
        return group.updating is not None
    if _asks_machines(group):
        return any(_awaits_upgrade(machine, spec, group.in_place) for machine in group.machines)
    return any(not each > spec for each in _other_releases(group, spec))


def drift(group: Group) -> Version | None:
    """A version that the group runs though nothing asks for it."""
    if not group.spec or is_upgrading(group):
        return None
    return next(iter(_other_releases(group, group.spec)), None)


def is_rolling(group: Group) -> bool:
    if group.role is Role.POOL:
        return False  # a pool's counters do not show its rollouts
    if any(machine.outdated is not None for machine in group.machines):
        return any(machine.outdated for machine in group.machines)
    counts = group.replicas
    # Cluster API counts a kubelet with a vendor suffix as out of date.
    respelled = sum(count or 0 for each, count in group.reported.items() if each != group.spec)
    return counts.up_to_date is not None and counts.up_to_date + respelled < (counts.current or 0)


def is_replacing(group: Group) -> bool:
    return is_upgrading(group) or is_rolling(group)


def is_unscaled(cluster: Cluster, group: Group) -> bool:
    """Whether it has not been given the replicas that its topology asks, since it is deferred."""
    return cluster.defers(group) and (group.wanted or 0) > (group.replicas.wanted or 0)


def is_short(group: Group) -> bool:
    if not group.observed:
        return group.absent
    return (len(group.machines) or group.replicas.current or 0) < (group.wanted or 0)


def has_no_node(group: Group) -> bool:
    """Whether it is known that none of the group's machines has joined."""
    if group.absent:
        return True
    if group.machines and not group.nodeless:
        return not any(machine.has_node for machine in group.machines)
    if not group.observed or group.initialized:
        return False
    if group.role is Role.DEPLOYMENT or group.replicas.ready is not None:
        return not group.replicas.ready and not (group.role is Role.POOL and group.reported)
    return not group.reported


def _asks_machines(group: Group) -> bool:
    """A pool Machine's spec is copied from its kubelet, so it asks for nothing."""
    return group.role is not Role.POOL and bool(group.machines)


def _other_releases(group: Group, spec: Version) -> list[Version]:
    kubelets = [machine.kubelet for machine in group.machines if machine.kubelet]
    comparable = (
        each
        for each in kubelets or group.reported
        if each.major == spec.major or not group.provider.openshift
    )
    return [each for each in comparable if not each.same_release(group.grain(spec))]


def _awaits_upgrade(machine: Machine, spec: Version, in_place: bool) -> bool:
    runs_it = machine.kubelet is not None and machine.kubelet.same_release(spec)
    if machine.spec in (None, spec):
        return not runs_it and (machine.updating_in_place or (in_place and bool(machine.kubelet)))
    if machine.spec and machine.spec.same_release(spec):
        # Another build, or just another spelling.
        return machine.spec.precedes(spec) or bool(machine.outdated)
    return not runs_it


def is_fresh(group: Group) -> bool:
    return group.fresh and not _status_lags(group)


def _status_lags(group: Group) -> bool:
    """Whether a control plane still reports a version that its last node has left.

    Admission goes by that report, so until it has caught up the next upgrade is refused.
    """
    spec = group.spec
    if group.role is not Role.CONTROL_PLANE or not spec:
        return False
    nodes = running(group).nodes
    return spec in nodes and any(each.precedes(spec) for each in group.reported.keys() - nodes)


def misread(cluster: Cluster, group: Group) -> Version | None:
    """The spelling for which Cluster API takes a group that is at rest to be upgrading."""
    spec = group.spec
    if not spec or is_upgrading(group) or drift(group) or _status_lags(group):
        return None
    if group is cluster.control_plane:
        respelled = (each for each in group.reported if each.suffix != spec.suffix)
        return next((each for each in respelled if sorts_above(spec, each)), None)
    compared = group.managed and (group.role is Role.POOL or cluster.counts_kubelets)
    return next((each for each in running(group).nodes if compared and each != spec), None)
