"""How far the versions above some target have got in a cluster."""

from dataclasses import dataclass
from enum import Enum, auto

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.status.running import running


class Reach(Enum):
    NOTHING = auto()  # no group has taken one
    SPEC = auto()  # a group has, and no node runs it
    PATCH = auto()  # nodes run a higher patch release
    MINOR = auto()  # nodes run a higher minor
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Uptake:
    target: Version
    reach: Reach
    evidence: str


def uptake(cluster: Cluster, target: Version) -> Uptake:
    groups = [each for each in cluster.groups if each.managed or each is cluster.control_plane]
    runs = [(group, each) for group in groups for each in _presumed(group) if each > target]
    if runs:
        group, highest = max(runs, key=lambda found: found[1].numbers)
        reach = Reach.MINOR if highest.series > target.series else Reach.PATCH
        verb = "runs" if highest in running(group).nodes else "may run"
        return Uptake(target, reach, f"{group.name} {verb} {highest}")
    if unseen := [
        each.name for each in groups if not each.exists and not (each.absent and cluster.observed)
    ]:
        return Uptake(target, Reach.UNKNOWN, f"{', '.join(unseen)} cannot be seen")
    if taken := [each for each in groups if each.spec and each.spec > target]:
        return Uptake(
            target, Reach.SPEC, f"{taken[0].name} has taken {taken[0].spec}, and no node runs it"
        )
    return Uptake(target, Reach.NOTHING, f"no group asks for or runs a version above {target}")


def _presumed(group: Group) -> list[Version]:
    """What a group runs. Where its Machines do not show that, its spec may be running too."""
    shown = (
        group.machines
        and not group.nodeless
        and all(each.kubelet or not each.has_node for each in group.machines)
    )
    return [*running(group).nodes, *([] if shown or not group.spec else [group.spec])]
