"""Lowering a cluster's version. How much harm that does depends on who has taken the higher one."""

from collections.abc import Iterator

from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.rules.change import Change
from kubectl_capi_version.rules.problem import UNCHECKED, Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.way_back import can_be_lowered, patches_by_version, way_back
from kubectl_capi_version.status.uptake import Reach, Uptake, lowered_too_late, uptake


def _uptake(change: Change) -> Uptake | None:
    before, version = change.before, change.after.version
    lowers = change.is_downgrade or (change.versions and not change.raised_to)
    return uptake(before, version) if before and version and lowers else None


def _going_back(change: Change, found: Uptake) -> tuple[Advice, ...]:
    """`downgrade` itself has flags of the user's that a printed command would lose."""
    if change.is_downgrade or not change.before:
        return ()
    return way_back(change.before, found.target, "To do it safely")


def _way_back_up(change: Change) -> Iterator[Advice]:
    if change.before and (taken := lowered_too_late(change.before)):
        command = change.after.command("upgrade", change.after.name, taken)
        yield Advice(f"To put {taken} back instead", command)


@rule("minor-downgrade", final=True)
def control_plane_keeps_its_minor(change: Change) -> Iterator[Problem]:
    """A control plane cannot go back a minor once one of its nodes has run the higher one.

    Kubernetes does not support it, since etcd may hold data that the older minor cannot read.
    Cluster API does it all the same for a plain cluster, and on v1.10 for a topology with the
    unsafe annotation. The way back is a backup.
    """
    found, cluster = _uptake(change), change.after
    if found and found.reach is Reach.MINOR:
        yield Problem(
            cluster.version_place,
            f"{cluster.name} cannot go back to {found.target}: {found.evidence}.",
            "Kubernetes does not support that. The way back is to restore from a backup.",
            steps=tuple(_way_back_up(change)),
        )


@rule("patch-rollback")
def no_node_runs_the_higher_patch(change: Change) -> Iterator[Problem]:
    """Going back to a lower patch release that nodes have left replaces those nodes.

    From v1.12, lowering the topology's version alone leaves the cluster failing to reconcile.
    """
    found, cluster = _uptake(change), change.after
    if found and found.reach is Reach.PATCH and not patches_by_version(cluster):
        yield Problem(
            cluster.version_place,
            f"Going back to {found.target} is a rollback: {found.evidence}.",
            "To go ahead, add --allow patch-rollback." if change.is_downgrade else "",
            steps=_going_back(change, found),
        )


@rule("abort-upgrade")
def nothing_has_taken_the_higher_version(change: Change) -> Iterator[Problem]:
    """Going back after the control plane took the higher version aborts an upgrade under way.

    No node runs that version yet, but a Machine may have been made for it, and may have joined
    etcd. Lowering the topology's version alone leaves the cluster failing to reconcile.
    """
    found, cluster = _uptake(change), change.after
    if found and found.reach is Reach.SPEC:
        yield Problem(
            cluster.version_place,
            f"Going back to {found.target} aborts an upgrade: {found.evidence}.",
            "To go ahead, add --allow abort-upgrade." if change.is_downgrade else "",
            steps=(*_going_back(change, found), *_way_back_up(change)),
        )


@rule("rollback-unpredictable", final=True)
def class_patches_do_not_depend_on_the_version(change: Change) -> Iterator[Problem]:
    """Nodes cannot be rolled back where a class's patches depend on the version, or are external.

    A rollback lowers each group's own object, so its machines would be made from the templates
    that the patches produced for the higher version.
    """
    found, cluster = _uptake(change), change.after
    if found and found.reach is Reach.PATCH and patches_by_version(cluster):
        yield Problem(
            cluster.version_place,
            f"{cluster.name} cannot go back to {found.target}: {found.evidence}, and the patches "
            f"of {cluster.class_key} may have made its templates for that.",
            "Go on to a release that works. If a rollout is stuck, that must finish first: mend "
            "the patch, or the variable, that keeps its machines from joining.",
        )


@rule("control-plane-not-lowered", final=True)
def only_kubeadm_is_lowered(change: Change) -> Iterator[Problem]:
    """`downgrade` lowers no control plane object but a KubeadmControlPlane.

    Other providers refuse a lower version, or pass it to a cloud whose answer is not known.
    """
    group = change.after.control_plane
    old = change.previous(group)
    if not change.is_downgrade or can_be_lowered(group):
        return
    if old and old.spec != group.spec:
        message = f"{group.key} has taken {old.spec}, and cannot be lowered."
        yield Problem(change.after.version_place, message)


@rule("downgrade-unseen", final=True)
def uptake_can_be_seen(change: Change) -> Iterator[Problem]:
    """A version can be lowered only where it can be seen who has taken the higher one."""
    found, cluster = _uptake(change), change.after
    if found and found.reach is Reach.UNKNOWN:
        yield Problem(
            cluster.version_place,
            f"Whether {cluster.name} can go back to {found.target} is not known: {found.evidence}.",
            severity=UNCHECKED,
        )
