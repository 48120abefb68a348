"""Rules about the state that a cluster is in."""

from collections.abc import Iterator

from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.rules.change import Change, ClassChange
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.schema.names import UNSAFE
from kubectl_capi_version.schema.unsafe import removal_command, unsafe_place


@rule("malformed", admission=True)
def fields_hold_what_they_should(change: Change | ClassChange) -> Iterator[Problem]:
    """Each field has the right type, and each version is semantic, like v1.30.2.

    Cluster API adds a missing `v`. It does not take a capital `V`, a leading zero, or a
    version without its patch number. A `${VAR}` or `{{ }}` must be rendered first.
    """
    for fault in change.after.all_faults if isinstance(change, Change) else change.after.faults:
        yield Problem(fault.place, f"{fault}.")


@rule("deleting")
def nothing_is_being_deleted(change: Change) -> Iterator[Problem]:
    """A cluster or group that is being deleted takes no more changes."""
    cluster = change.after
    if cluster.deleted and change.written:
        yield Problem(Place(cluster.key), f"{cluster.name} is being deleted.")
    elif change.pin_goal and (group := change.pin_goal.group).deleted:
        yield Problem(cluster.place_of(group), f"{group.name} is being deleted.")


@rule("paused")
def nothing_is_paused(change: Change) -> Iterator[Problem]:
    """A change of version or template does nothing while its cluster or group is paused.

    Cluster API stores the change and acts on it whenever someone resumes, which may be long
    after anyone remembers it.
    """
    cluster = change.after
    repinned = [new for old, new in change.kept_workers if old.pin != new.pin]
    touched = [*repinned, *(worker for worker, _ in change.moved_workers)]
    touched += (each.group for each in change.retemplated if change.goal)
    remedy = "Resume it first, or add --allow paused to store the change for then."
    old = change.previous(cluster.control_plane)
    if change.raised_to or (old and old.spec != cluster.control_plane.spec):
        touched.append(cluster.control_plane)
    if cluster.paused and touched:
        yield Problem(Place(cluster.key), f"{cluster.name} is paused.", remedy)
    for group in touched:
        if group.paused:
            yield Problem(cluster.place_of(group), f"{group.name} is paused.", remedy)


@rule("unsafe-annotation")
def version_checks_are_on(change: Change) -> Iterator[Problem]:
    """The annotation that turns Cluster API's version checks off must not stay on a Cluster.

    `unsafe.topology.cluster.x-k8s.io/disable-update-version-check` works by being present,
    even with the value "false". While it is there, any version is accepted, five minors down
    included.
    """
    cluster = change.after
    if UNSAFE in cluster.annotations:
        yield Problem(
            unsafe_place(cluster.key),
            f"{cluster.name} has the annotation that turns off every version check.",
            steps=(Advice("To remove it", removal_command(cluster.key)),),
        )
