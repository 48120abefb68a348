"""What a group's nodes run. It is never guessed from a spec."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from kubectl_capi_version.model.group import Group, Role
from kubectl_capi_version.model.version import Version


class Evidence(Enum):
    KUBELET = "kubelet"
    REPORTED = "reported"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Running:
    nodes: Mapping[Version, int | None]  # lowest version first
    source: Evidence


def running(group: Group) -> Running:
    if group.machines:
        kubelets = Counter(machine.kubelet for machine in group.machines if machine.kubelet)
        if kubelets or not group.nodeless:
            silent = not kubelets and any(machine.has_node for machine in group.machines)
            return _running(kubelets, Evidence.NONE if silent else Evidence.KUBELET)
    elif group.reported and (group.role is Role.POOL or is_settled(group)):
        return _running(group.reported, Evidence.KUBELET)
    return _running(group.reported, Evidence.REPORTED if group.reported else Evidence.NONE)


def is_settled(group: Group) -> bool:
    """Whether the group's own status says all that its Machines would."""
    counts = group.replicas
    # Other control planes may fill status.versions from something that is not a kubelet.
    counts_kubelets = group.role is not Role.CONTROL_PLANE or group.kind == "KubeadmControlPlane"
    return (
        counts_kubelets
        and group.fresh
        and counts.wanted == (counts.current or 0) == (counts.ready or 0)
        and counts.wanted == (counts.up_to_date or 0)
        and group.reported == ({group.spec: counts.wanted} if counts.wanted else {})
    )


def _running(nodes: Mapping[Version, int | None], source: Evidence) -> Running:
    ordered = sorted(nodes, key=lambda version: (version.numbers, version.suffix))
    return Running({version: nodes[version] for version in ordered}, source)
