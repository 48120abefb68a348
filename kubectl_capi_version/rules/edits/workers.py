"""Versions that admission accepts for a worker, and that then do harm."""

from collections.abc import Iterator
from dataclasses import replace

from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.group import Group, Mechanism, Role
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.rules.change import Change
from kubectl_capi_version.rules.problem import UNCHECKED, Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.status.preflight import (
    CONTROL_PLANE_SKEW,
    CONTROL_PLANE_STABLE,
    MAX_SKEW,
    refusing_check,
    runs,
)
from kubectl_capi_version.status.running import running


@rule("worker-ahead")
def worker_is_not_ahead_of_the_control_plane(change: Change) -> Iterator[Problem]:
    """A worker cannot go to a version that the control plane's nodes do not all run yet.

    Kubernetes does not support a kubelet that is newer than an API server. Admission compares
    a pin with the control plane's spec alone, and a plain cluster's worker with nothing.
    """
    cluster, control_plane = change.after, change.after.control_plane
    nodes, spec = running(control_plane).nodes, control_plane.spec
    moved = {worker.identity: version for worker, version in change.moved_workers}
    remedy = "Upgrade the control plane first, or wait until it has been."
    for worker in cluster.workers:
        place = cluster.place_of(worker)
        own = not worker.managed or cluster.defers(worker)
        version = moved.get(worker.identity) or (worker.spec if own else None)
        if not version or not spec:
            continue
        if worker.grain(version) > spec:
            message = f"{worker.name} on {version} is ahead of the control plane on {spec}."
            yield Problem(place, message, remedy)
        elif worker.identity in moved and nodes and worker.grain(version) > min(nodes):
            # When one apply raises both, a preflight check has the deployment wait its turn.
            waits = change.versions and not worker.managed and worker.role is Role.DEPLOYMENT
            yield Problem(
                place,
                f"{worker.name} would go to {version} while the control plane runs {min(nodes)}.",
                remedy,
                severity=Severity.WARNING if waits and runs(CONTROL_PLANE_STABLE, worker) else None,
            )
        elif worker.identity in moved and not nodes and control_plane.observed:
            yield Problem(place, "What the control plane runs cannot be seen.", severity=UNCHECKED)


@rule("worker-downgrade")
def worker_is_not_lowered(change: Change) -> Iterator[Problem]:
    """Lowering the version on a worker's own object replaces its machines with older ones.

    Admission does not check it.
    """
    for old, new in change.kept_workers:
        if old.spec and new.spec and new.spec.precedes(old.spec):
            message = f"{new.name} is already on {old.spec}, and would be lowered to {new.spec}."
            yield Problem(change.after.place_of(new), message)


@rule("worker-out-of-skew")
def worker_is_within_skew(change: Change) -> Iterator[Problem]:
    """A worker that does not follow the cluster can be at most three minors below it.

    Admission checks this only for the pin field.
    """
    cluster = change.after
    checked = [pin.worker for pin in change.field_pins]
    for worker in cluster.workers:
        version = None if worker in checked else cluster.destination(worker)
        if not (version and cluster.version) or version.major != cluster.version.major:
            continue  # ROSA's control plane counts in OpenShift's versions
        if version.minor < cluster.version.minor - MAX_SKEW:
            yield Problem(
                cluster.place_of(worker),
                f"{worker.name} on {version} is more than {MAX_SKEW} minors below "
                f"{cluster.version.bare}.",
                "Upgrade it first.",
            )


@rule("rollout-never-proceeds")
def rollout_passes_the_preflight_checks(change: Change) -> Iterator[Problem]:
    """A rollout must not start where a preflight check will refuse every new machine.

    kubeadm joins a node only to a control plane of the same minor. A group a minor behind
    cannot even take a patch release: its rollout waits for ever, and the Cluster shows no error.
    """
    cluster = change.after
    rolled = (each.group for each in change.retemplated if not cluster.defers(each.group))
    for worker in *(worker for worker, _ in change.moved_workers), *rolled:
        if check := refusing_check(cluster, worker):
            yield Problem(
                cluster.place_of(worker),
                f"{cluster.address(worker)} would start a rollout on {cluster.destination(worker)} "
                f"that the preflight check {check} never lets proceed, since its cluster is on "
                f"{cluster.version}.",
                "To move it to the cluster's version",
                change.pin_command(worker, cluster.version),
            )


@rule("stranded-group")
def held_group_can_add_machines(change: Change) -> Iterator[Problem]:
    """A group that is held back must still be able to add machines.

    A kubeadm MachineDeployment a minor behind its control plane cannot scale up or replace a
    lost machine. One that is held by an annotation cannot even a patch behind, unless it skips
    the ControlPlaneVersionSkew preflight check, which `pin` sees to.
    """
    cluster = change.after
    moved = [worker for worker, _ in change.moved_workers]
    for worker in (_as_held(change, each) for each in cluster.workers if each not in moved):
        check = (worker.pin or worker.held_by) and refusing_check(cluster, worker)
        if check and cluster.version:
            by_patch = check == CONTROL_PLANE_SKEW
            ahead = cluster.version if by_patch else cluster.version.bare
            yield Problem(
                cluster.place_of(worker),
                f"{worker.name}, held on {cluster.destination(worker)}, cannot add or replace "
                f"machines under {ahead} ({check}).",
                *_way_out_for_stranded(change, worker, by_patch),
            )


def _as_held(change: Change, worker: Group) -> Group:
    """A worker that an annotation holds stays as the topology left it before the change."""
    before, old = change.before, change.previous(worker)
    if not (before and old and worker.pin and worker.pinned_by(Mechanism.ANNOTATION)):
        return worker
    spec = worker.spec or before.version  # manifests do not show it, and it is no higher
    reached = old.skipped_checks if before.fresh and not before.failing else ()
    # A skip that comes in the same edit as a new version never reaches it.
    skipped = *(() if change.versions and not worker.spec else worker.skipped_checks), *reached
    return replace(worker, pin=replace(worker.pin, version=spec), skipped_checks=skipped)


def _way_out_for_stranded(
    change: Change, worker: Group, by_patch: bool
) -> tuple[str, tuple[object, ...]]:
    old = change.previous(worker)
    if not (old and old.pin):
        if change.versions and by_patch:
            return "Apply the pin on its own first, so that it reaches the group in time.", ()
        return (
            "If it can do without new machines until it is released, add --allow stranded-group.",
            (),
        )
    if by_patch:
        return "To let it", change.pin_command(worker)
    lead = "Add --allow stranded-group or, to" if change.versions else "To"
    return f"{lead} let it follow the cluster", ("unpin", change.after.address(worker))


@rule("worker-removed")
def workers_stay_in_the_topology(change: Change) -> Iterator[Problem]:
    """Removing a worker from the topology deletes its machines, and so does renaming it.

    A renamed worker is a new group. Cluster API does not wait for its machines before it deletes
    the old ones, and gives no warning.
    """
    cluster = change.after
    added = [each for each in cluster.workers if each.entry and not change.previous(each)]
    for entry, old in change.removed_entries if cluster.class_key else ():
        twin = next((each.name for each in added if each.role is old.role), "")
        renamed = f" If {twin} is its new name, that is a new group." if twin else ""
        yield Problem(
            Place(cluster.key, entry.place.path[:-1]),
            f"{old.name} is no longer in the topology, so its machines are deleted.{renamed}",
            "If that is meant, add --allow worker-removed.",
        )
