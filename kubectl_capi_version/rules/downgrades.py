"""Lowering a cluster's version. How much harm that does depends on who has taken the higher one."""

from collections.abc import Iterator

from kubectl_capi_version.rules.change import UNCHECKED, Change, Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.status.uptake import Reach, Uptake, uptake


def _uptake(change: Change) -> Uptake | None:
    if not (change.before and change.versions):
        return None
    old, new = change.versions
    return uptake(change.before, new) if new < old else None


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
            "Kubernetes does not support that. Restore the cluster from a backup.",
        )


@rule("patch-rollback")
def no_node_runs_the_higher_patch(change: Change) -> Iterator[Problem]:
    """Going back to a lower patch release that nodes have left replaces those nodes.

    From v1.12, lowering the topology's version alone leaves the cluster failing to reconcile.
    """
    found, cluster = _uptake(change), change.after
    if found and found.reach is Reach.PATCH:
        yield Problem(
            cluster.version_place, f"Going back to {found.target} is a rollback: {found.evidence}."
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
        )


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
