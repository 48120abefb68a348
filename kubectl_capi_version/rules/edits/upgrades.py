"""Whether a cluster is fit to start an upgrade."""

from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.change import Change
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.way_back import can_be_lowered, way_back
from kubectl_capi_version.schema.names import UNSAFE
from kubectl_capi_version.schema.unsafe import removal_command
from kubectl_capi_version.status import progress
from kubectl_capi_version.status.running import running
from kubectl_capi_version.status.uptake import deletions, unjoined

_HEALTH = ("Available", "EtcdClusterHealthy", "ControlPlaneComponentsHealthy")


@rule("control-plane-wedged")
def control_plane_is_not_waiting_for_a_machine(change: Change) -> Iterator[Problem]:
    """A new version does not reach a control plane that waits for a Machine that never boots.

    There are two ways out: back, with `downgrade`, and on to a version that works, by setting
    the control plane object too and deleting that Machine. The finding gives the commands.
    """
    before, version = change.before, change.raised_to
    if before and version and _is_wedged(before.control_plane):
        group = before.control_plane
        (running_now,) = running(group).nodes
        yield Problem(
            change.after.version_place,
            f"No node of the control plane runs {group.spec} yet: it waits for "
            f"{unjoined(group, running_now)[0].key.name} to join. If that never boots, "
            f"{version} will not help by itself.",
            steps=(*way_back(before, running_now), *_way_on(before, running_now, version)),
        )


def _is_wedged(group: Group) -> bool:
    nodes = list(running(group).nodes)
    if not can_be_lowered(group) or not group.spec or len(nodes) != 1:
        return False
    return nodes[0].precedes(group.spec) and bool(unjoined(group, nodes[0]))


def _way_on(cluster: Cluster, running_now: Version, version: Version) -> Iterator[Advice]:
    group, spec = cluster.control_plane, {"version": str(version)}
    if not group.key or version.series > (running_now.major, running_now.minor + 1):
        return  # its nodes would skip a minor
    lead = f"To go on to {version}"
    if cluster.class_key:
        unchecked = {"metadata": {"annotations": {UNSAFE: "true"}}, "spec": {"topology": spec}}
        yield Advice(f"{lead}, set it with the checks off", Command.patch(cluster.key, unchecked))
        yield Advice("Turn them on again", removal_command(cluster.key))
        lead = "Then"
    yield Advice(f"{lead}, set it on the control plane", Command.patch(group.key, {"spec": spec}))
    yield from deletions(cluster, running_now)


@rule("control-plane-unhealthy")
def control_plane_is_healthy(change: Change) -> Iterator[Problem]:
    """An upgrade starts only on a control plane that is whole, healthy and at rest.

    Replacing its machines while one is already down can cost etcd its quorum.
    """
    before = change.before
    if before and change.raised_to and before.control_plane.observed and (why := _ailment(before)):
        yield Problem(
            change.after.version_place,
            f"The control plane of {before.name} {why}.",
            "To see why",
            ("explain", before.name),
        )


def _ailment(cluster: Cluster) -> str:
    group = cluster.control_plane
    ready, wanted = group.replicas.ready, group.replicas.wanted
    if progress.has_no_node(group):
        return "has not come up"
    counted = (ready is not None or group.machines) and not group.nodeless
    if counted and (ready or 0) < (wanted or 0):
        return f"has only {ready or 0} of {wanted} replicas ready"
    for name in _HEALTH:
        if (condition := group.conditions.get(name)) and not condition.true:
            return f"is not healthy: {name}: {' '.join(condition.message.split())}"
    if progress.is_upgrading(group):
        # In a topology that is admission's own finding.
        return "" if group.managed or _is_wedged(group) else f"is still upgrading to {group.spec}"
    return "is still replacing its machines" if progress.is_rolling(group) else ""


@rule("reconcile-failing", Severity.WARNING)
def topology_reconciles(change: Change) -> Iterator[Problem]:
    """While reconciling fails, no group takes a new version, and it cannot be changed again."""
    if change.before and change.before.failing and change.raised_to:
        yield Problem(
            change.after.version_place,
            f"{change.after.name} fails to reconcile, and nothing moves until that is mended.",
        )
