"""What admission asks of a cluster's version.

The unsafe annotation turns most of it off in Cluster API, and none of it here.
"""

from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Group, Mechanism, Role
from kubectl_capi_version.model.ordering import sorts_above, sorts_below
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.change import Change
from kubectl_capi_version.rules.problem import UNCHECKED, Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.way_back import way_back
from kubectl_capi_version.schema.names import PENDING_HOOKS, UNSAFE, UNSAFE_CLASS
from kubectl_capi_version.status.running import is_settled


@rule("version-not-listed", admission=True)
def versions_are_in_the_class_list(change: Change) -> Iterator[Problem]:
    """Where a ClusterClass lists its versions, the cluster's and each pin's must be among them.

    They are compared as strings, so a vendor suffix counts. No annotation turns this off.
    """
    cluster, cluster_class = change.after, change.after.cluster_class
    asked = [(pin.place, pin.version) for pin in change.field_pins]
    if change.keeps_pins:
        asked += [
            (cluster.place_of(each), each.spec)
            for each in cluster.workers
            if cluster.defers(each) and each.spec
        ]
    if cluster_class and cluster_class.versions:
        for place, version in [(cluster.version_place, cluster.version), *asked]:
            if version and str(version) not in cluster_class.versions:
                yield Problem(
                    change.blame(place, cluster_class.place.at("kubernetesVersions")),
                    f"{cluster_class.key} does not list {version}, which {cluster.name} asks for.",
                    f"It lists {', '.join(cluster_class.versions)}.",
                    admitted=place.path[-1] != "version",  # an annotation's version is not checked
                )


@rule("version-decreased", admission=True)
def version_does_not_decrease(change: Change) -> Iterator[Problem]:
    """A topology's version cannot be lowered.

    On v1.10 that goes for pre-releases and numeric build tags too.
    """
    cluster = change.after
    if change.before and change.versions and cluster.class_key and _decreases(change):
        old, new = change.versions
        yield Problem(
            cluster.version_place,
            f"The version of {cluster.name} cannot be lowered from {old} to {new}.",
            steps=way_back(change.before, new),
            admitted=UNSAFE in cluster.annotations,
        )


def _decreases(change: Change) -> bool:
    assert change.before and change.versions
    old, new = change.versions
    return sorts_below(new, old) if change.before.is_v1_10 else new < old


@rule("minor-skipped", admission=True)
def version_rises_by_one_minor(change: Change) -> Iterator[Problem]:
    """A control plane goes up one minor at a time.

    A ClusterClass that lists its versions, or plans upgrades by an extension, takes the steps by
    itself. Some managed control planes accept a longer jump; it is a blocker for them too.
    """
    cluster, cluster_class = change.after, change.after.cluster_class
    chained = cluster_class and (cluster_class.versions or cluster_class.plans_upgrades)
    if chained or not change.versions:
        return
    old, new = change.versions
    if new.series > (old.major, old.minor + 1):
        hop = Version(old.major, old.minor + 1)
        refused = (
            UNSAFE not in cluster.annotations
            if cluster.class_key
            else cluster.control_plane.provider.refuses_jumps
        )
        yield Problem(
            cluster.version_place,
            f"{cluster.name} cannot go from {old} to {new} in one step.",
            f"Go first to a release of {hop}, and on from there one minor at a time.",
            severity=UNCHECKED if cluster.class_key and not cluster_class else None,
            admitted=not refused,
        )


@rule("upgrade-in-progress", admission=True)
def previous_upgrade_is_done(change: Change) -> Iterator[Problem]:
    """A topology's version cannot change until every group has finished taking the last one.

    A group that an annotation holds behind counts as not finished, and so does one whose
    kubelets spell the version differently. For a pool, admission reads the workload cluster's
    Nodes, so before v1.14 a pool without Machines is unchecked here.
    """
    before, cluster = change.before, change.after
    if not (before and change.versions and before.class_key) or _decreases(change):
        return

    def problem(reasons: list[str], remedy: str, *command: object, known: bool = True) -> Problem:
        verb = "cannot" if known else "may not be able to"
        return Problem(
            cluster.version_place,
            f"The version of {cluster.name} {verb} change yet: {'; '.join(reasons)}.",
            remedy,
            command,
            None if known else UNCHECKED,
            admitted=UNSAFE in cluster.annotations,
        )

    busy: list[str] = []
    held: list[str] = []
    unseen = []
    for group in (each for each in before.groups if each.managed):
        if reason := _unfinished(before, group, change.keeps_pins):
            is_held = before.defers(group) and not change.keeps_pins
            (held if is_held else busy).append(f"{group.name} {reason}")
        elif not _shows_its_progress(before, group):
            unseen.append(group.name)
    if "AfterClusterUpgrade" in cluster.annotations.get(PENDING_HOOKS, "") and not before.is_v1_10:
        if holder := next(filter(before.defers, before.workers), None):
            reason = f"its AfterClusterUpgrade hook is pending while {holder.name} is held"
            lead = "Going past that skips the BeforeClusterUpgrade hook. To release the group"
            yield problem([reason], lead, "unpin", before.address(holder))
        else:
            busy.append("its AfterClusterUpgrade hook is pending")
    if busy:
        yield problem(busy, "To see why", "explain", cluster.name)
    if held:
        onward = "upgrade", cluster.name, cluster.version, "--keep-pins"
        yield problem(held, "Unpin first or, to go past", *onward)
    if unseen:
        reason = f"nothing shows whether {', '.join(unseen)} took {before.version}"
        yield problem(
            [reason], "To leave that to the server, add --allow upgrade-in-progress.", known=False
        )


def _unfinished(cluster: Cluster, group: Group, keeps_pins: bool) -> str:
    """Why admission calls a group unfinished. It compares strings, where we compare releases."""
    spec, version = group.spec, cluster.version
    if not (spec and version and group.observed):
        return "does not exist yet" if group.absent and group.role is Role.CONTROL_PLANE else ""
    differs = spec.without_build != version.without_build if cluster.is_v1_10 else spec != version
    if differs and not (group.pinned_by(Mechanism.FIELD) or (keeps_pins and cluster.defers(group))):
        return f"is {'held' if cluster.defers(group) else 'still'} on {spec}"
    if group.role is Role.CONTROL_PLANE:
        others = [each for each in group.reported if sorts_above(spec, each)]
        if not group.reported:
            return "reports no version"
    elif group.role is Role.POOL or cluster.counts_kubelets:
        asked = [machine.spec for machine in group.machines if group.role is Role.DEPLOYMENT]
        seen = *asked, *([machine.kubelet for machine in group.machines] or group.reported)
        others = [each for each in seen if each and each != spec]
    else:
        others = [each.spec for each in group.machines if each.spec and each.spec != spec]
    if others and all(each.same_release(spec) for each in others):
        return f"shows {others[0]}, which Cluster API does not take for {spec}"
    return f"still has machines on {others[0]}" if others else ""


def _shows_its_progress(cluster: Cluster, group: Group) -> bool:
    if not group.observed:
        return group.absent and cluster.observed
    if group.role is Role.POOL and not cluster.reachable:
        return False
    return bool(group.machines or group.reported or is_settled(group) or not group.replicas.current)


@rule("topology-kept", admission=True)
def topology_is_neither_added_nor_removed(change: Change) -> Iterator[Problem]:
    """A Cluster cannot lose its topology, nor gain one without the annotation for that."""
    before, cluster = change.before, change.after
    if before and before.exists and bool(before.class_key) != bool(cluster.class_key):
        if before.class_key:
            yield Problem(cluster.topology_place, f"{cluster.name} cannot lose its topology.")
        elif UNSAFE_CLASS not in cluster.annotations:
            yield Problem(
                cluster.topology_place, f"{cluster.name} was made without a ClusterClass."
            )
