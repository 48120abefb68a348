"""Edits that admission accepts, and that the topology controller then fails on for good."""

from collections.abc import Iterator

from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.group import Part, Role
from kubectl_capi_version.model.ordering import are_unordered, sorts_above, sorts_below
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.change import Change
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule


@rule("minor-not-listed")
def class_has_each_minor_on_the_way(change: Change) -> Iterator[Problem]:
    """A class must list a release of each minor between the control plane's and the cluster's.

    A rebase, or an edit of the list, can take those away in the middle of a chained upgrade.
    """
    cluster, cluster_class, start = change.after, change.after.cluster_class, _start(change)
    if not (cluster_class and cluster.version and start) or cluster_class.plans_upgrades:
        return
    if change.versions and not cluster_class.versions:
        return  # that is minor-skipped
    listed = {each.minor for each in cluster_class.offered}
    missing = [each for each in range(start.minor + 1, cluster.version.minor) if each not in listed]
    if missing:
        yield Problem(
            change.blame(cluster.version_place, cluster_class.place.at("kubernetesVersions")),
            f"{cluster_class.key} lists no release of {Version(start.major, missing[0])}, so "
            f"{cluster.name} cannot get from {start} to {cluster.version}.",
        )


@rule("build-decreased")
def build_tag_does_not_decrease(change: Change) -> Iterator[Problem]:
    """The same release cannot go to a lower build than its control plane's, such as +2 to +1.

    From v1.11 admission accepts that, and from v1.12 the cluster then fails to reconcile.
    """
    if (builds := _builds(change)) and sorts_below(builds[1], builds[0]):
        old, new = builds
        yield Problem(
            change.after.version_place, f"{new} sorts below {old}, so reconciling would fail."
        )


@rule("build-only")
def a_new_build_can_be_planned(change: Change) -> Iterator[Problem]:
    """From v1.12, Cluster API cannot always plan an upgrade that changes only the build tag.

    It fails where the class lists its versions. It also fails, once the control plane has moved,
    on tags that it cannot order, such as +rke2r1 and +rke2r2. That only warns where the release
    of Cluster API cannot be told.
    """
    cluster, cluster_class = change.after, change.after.cluster_class
    if not (builds := _builds(change)) or (cluster_class and cluster_class.plans_upgrades):
        return
    old, new = builds
    listed = bool(cluster_class and cluster_class.versions)
    if old.without_build != new.without_build or not sorts_above(new, old):
        return
    if listed or (cluster.workers and are_unordered(new, old)):
        yield Problem(
            cluster.version_place,
            f"Cluster API cannot plan the way from {old} to {new}, so reconciling would fail.",
            "Go to a higher patch release instead.",
            severity=None if listed or cluster.counts_kubelets else Severity.WARNING,
        )


@rule("template-kind-changed")
def workers_keep_their_kinds(change: Change) -> Iterator[Problem]:
    """A worker of a topology cannot be given another kind of template.

    Admission does not look when a worker is moved to another worker class, nor at a pool's
    bootstrap template. Only a MachineDeployment's bootstrap template may change its kind.
    """
    for old, new in change.kept_workers:
        if not (change.before and old.entry and new.entry):
            continue
        earlier, templates = change.before.templates_of(old), change.after.templates_of(new)
        unchecked_by_admission = {
            Part.INFRASTRUCTURE: old.entry.worker_class != new.entry.worker_class,
            Part.BOOTSTRAP: new.role is Role.POOL,
        }
        for part, now in templates.items():
            was = earlier.get(part)
            if was and was.key.kind != now.key.kind and unchecked_by_admission[part]:
                yield Problem(
                    change.blame(new.entry.place.at("class"), now.reference),
                    f"The {was.key.kind.name} of {change.after.address(new)} cannot become a "
                    f"{now.key.kind.name}, so reconciling would fail.",
                    "Add a worker under a new name, and remove this one once that is up.",
                )


def _start(change: Change) -> Version | None:
    """What the controller plans from. Where no control plane shows, the old version stands in."""
    return change.after.control_plane.spec or (change.before.version if change.before else None)


def _builds(change: Change) -> tuple[Version, Version] | None:
    """The control plane's version and the topology's new one, if they are of one release."""
    cluster, start = change.after, _start(change)
    if not (change.versions and cluster.class_key and start) or (
        change.before and change.before.is_v1_10
    ):
        return None
    _, new = change.versions
    return (start, new) if start != new and start.numbers == new.numbers else None
