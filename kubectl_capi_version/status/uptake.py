"""How far the versions above some target have got in a cluster."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.machine import Machine
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.status.running import running


class Reach(Enum):
    """In order of how far."""

    UNKNOWN = auto()
    NOTHING = auto()  # no group has taken one
    SPEC = auto()  # a group has, and no node runs it
    PATCH = auto()  # nodes run one, and could go back
    MINOR = auto()  # the control plane's nodes run a higher minor


@dataclass(frozen=True, slots=True)
class Uptake:
    target: Version
    reach: Reach
    evidence: str


def uptake(cluster: Cluster, target: Version) -> Uptake:
    groups = [
        each for each in cluster.groups if each.managed or not (cluster.class_key or each.pin)
    ]
    runs = [(group, each) for group in groups for each in _presumed(group) if target.precedes(each)]
    if runs:
        group, highest = max(
            runs, key=lambda found: (found[0] is cluster.control_plane, found[1].rank)
        )
        too_far = group is cluster.control_plane and highest.series > target.series
        reach = Reach.MINOR if too_far else Reach.PATCH
        verb = "runs" if highest in running(group).nodes else "may run"
        return Uptake(target, reach, f"{group.name} {verb} {highest}")
    unread = (each for each in groups if not each.exists)
    if unseen := [each.name for each in unread if not (each.absent and cluster.observed)]:
        return Uptake(target, Reach.UNKNOWN, f"{', '.join(unseen)} cannot be seen")
    if taken := next((each for each in groups if each.spec and target.precedes(each.spec)), None):
        evidence = f"{taken.name} has taken {taken.spec}, and no node runs it"
        return Uptake(target, Reach.SPEC, evidence)
    return Uptake(target, Reach.NOTHING, f"no group asks for or runs a version above {target}")


def _presumed(group: Group) -> list[Version]:
    """What a group runs. Where its Machines do not show that, its spec may be running too."""
    shown = (
        group.machines
        and not group.nodeless
        and all(each.kubelet or not each.has_node for each in group.machines)
    )
    unshown = [] if shown or not group.spec else [group.spec]
    return [*running(group).nodes, *asked_and_run(group), *unshown]


def asked_and_run(group: Group) -> list[Version]:
    """Its nodes' versions as specs spell them, leaving out any that nothing asks for."""
    joined = (each for each in group.machines if each.has_node or group.nodeless)
    asked = [each.spec for each in joined] if group.machines else [group.spec]
    nodes = running(group).nodes
    return [each for each in asked if each and any(map(each.same_release, nodes))]


def unjoined(group: Group, above: Version) -> list[Machine]:
    """The Machines that were made for a higher version, and have no node."""
    return [
        each
        for each in group.machines
        if each.spec and above.precedes(each.spec) and not each.has_node
    ]


def deletions(cluster: Cluster, above: Version) -> Iterator[Advice]:
    """Such a Machine blocks its control plane until it goes, and that is a person's decision."""
    return map(deletion, unjoined(cluster.control_plane, above))


def deletion(machine: Machine) -> Advice:
    return Advice(
        f"{machine.key.name} never joined, and stays until it is deleted. Check that it is not a "
        "member of etcd and that the other members are healthy, then",
        Command.on(machine.key, "delete"),
    )


def lowered_too_late(cluster: Cluster) -> Version | None:
    """The version of a control plane that is above its own topology's."""
    spec = cluster.control_plane.spec
    return spec if spec and cluster.version and cluster.version.precedes(spec) else None
