"""Lowering a cluster's version. How much harm that does depends on who has taken the higher one."""

import re
from collections.abc import Iterator

from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.rules.change import Change
from kubectl_capi_version.rules.problem import UNCHECKED, Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.schema.names import KUBEADM_CONTROL_PLANE
from kubectl_capi_version.status.uptake import Reach, Uptake, lowered_too_late, uptake

_READS_A_VERSION = re.compile(r"builtin.*?\bversion\b")


def _uptake(change: Change) -> Uptake | None:
    before, version = change.before, change.after.version
    lowers = change.is_downgrade or (change.versions and not change.raised_to)
    return uptake(before, version) if before and version and lowers else None


def _by_downgrade(change: Change, found: Uptake, rule_name: str) -> tuple[str, tuple[object, ...]]:
    if change.is_downgrade:
        return "To go ahead, allow this rule.", ()
    return "To do it safely", ("downgrade", change.after.name, found.target, "--allow", rule_name)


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
    if found and found.reach is Reach.PATCH:
        yield Problem(
            cluster.version_place,
            f"Going back to {found.target} is a rollback: {found.evidence}.",
            *_by_downgrade(change, found, "patch-rollback"),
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
            *_by_downgrade(change, found, "abort-upgrade"),
            steps=tuple(_way_back_up(change)),
        )


@rule("rollback-unpredictable", final=True)
def class_patches_do_not_depend_on_the_version(change: Change) -> Iterator[Problem]:
    """Nodes cannot be rolled back where a class's patches depend on the version, or are external.

    A rollback lowers each group's own object, so its machines would be made from the templates
    that the patches produced for the higher version.
    """
    found, cluster_class = _uptake(change), change.after.cluster_class
    if not (found and found.reach is Reach.PATCH and cluster_class):
        return
    if cluster_class.external_patches or any(
        _READS_A_VERSION.search(each.source) for each in cluster_class.patches
    ):
        yield Problem(
            change.after.version_place,
            f"The patches of {cluster_class.key} may have made templates for the higher version.",
            "Go on to a release that works instead.",
        )


@rule("control-plane-not-lowered", final=True)
def only_kubeadm_is_lowered(change: Change) -> Iterator[Problem]:
    """`downgrade` lowers no control plane object but a KubeadmControlPlane.

    Other providers refuse a lower version, or pass it to a cloud whose answer is not known.
    """
    group = change.after.control_plane
    old = change.previous(group)
    if not change.is_downgrade or group.kind == KUBEADM_CONTROL_PLANE.name:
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
