"""Causes in a group's own versions, pins and conditions."""

import json
from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.finding import Cause, Severity
from kubectl_capi_version.model.group import Group, Mechanism, Role
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.ordering import sorts_above
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.situation import Situation, quoted
from kubectl_capi_version.schema.names import PIN_GATE
from kubectl_capi_version.status import progress
from kubectl_capi_version.status.running import running
from kubectl_capi_version.status.states import State, stalled_by


@rule("held-back", Severity.WARNING)
def an_annotation_holds_more_than_a_version(change: Situation) -> Iterator[Problem]:
    """An annotation that holds a group also holds its other edits, and can hold other groups.

    `hold-upgrade-sequence` holds all later workers of its kind, and a chained upgrade stops at
    the workers' step until every worker has taken it.
    """
    cluster, blocked = change.cluster, change.in_state(State.BLOCKED)
    for holder in (
        each
        for each in cluster.workers
        if each.pinned_by(Mechanism.ANNOTATION) and cluster.defers(each)
    ):
        behind = [
            each
            for each in blocked
            if (each.role, each.held_by) == holder.identity and not each.pin
        ]
        behind += [each for each in blocked if stalled_by(cluster, each) == holder.name]
        unscaled = holder in blocked and (holder.wanted or 0) > (holder.replicas.wanted or 0)
        effects = [f"is not scaled to {holder.wanted}"] if unscaled else []
        effects += [f"holds up {', '.join(each.name for each in behind)}"] if behind else []
        if effects:
            yield Problem(
                cluster.place_of(holder),
                f"{holder.name} is held on {holder.spec} by an annotation, and so "
                f"{' and '.join(effects)}.",
                "To let it follow the cluster",
                ("unpin", cluster.address(holder)),
                cause=Cause.of(
                    [*([holder] if unscaled else []), *behind],
                    since=cluster.reconciled.since if cluster.reconciled else "",
                ),
            )


@rule("pin-not-honoured", Severity.WARNING)
def a_pinned_group_has_moved_on(change: Situation) -> Iterator[Problem]:
    """With its feature gate off, the pin field holds nothing, and the Cluster cannot be edited.

    That shows only once the group has gone past its pin, or the controller has been refused.
    """
    cluster = change.cluster
    message = cluster.reconciled.message if cluster.reconciled else ""
    refused = PIN_GATE in message
    for group in cluster.workers:
        pin = group.entry.version if group.entry else None
        if pin and (refused or (group.spec and group.spec > pin and cluster.fresh)):
            yield Problem(
                cluster.place_of(group),
                f"The pin of {group.name} at {pin} is not honoured: the gate {PIN_GATE} is off.",
                "Turn the gate on in Cluster API's core controller.",
                cause=Cause.of(
                    [group], "pin is not honoured", evidence=[message] if refused else []
                ),
            )


@rule("kubelet-drifted", Severity.WARNING)
def kubelets_run_what_nothing_asks_for(change: Situation) -> Iterator[Problem]:
    """A group's nodes run another release than its spec.

    An older one comes from the wrong image. A newer one was put there by the cloud, or in place.
    """
    cluster = change.cluster
    for group in change.in_state(State.DRIFTED):
        runs = progress.drift(group)
        if runs and group.spec and group.key:
            ahead = runs > group.spec
            verb = "pin" if group.pin else "upgrade"
            raise_spec = (
                verb,
                cluster.address(group) if group.pin else cluster.name,
                Version(*runs.numbers),
            )
            yield Problem(
                Place(group.key),
                f"{group.name} asks for {group.spec} and runs {runs}: "
                + (
                    "it was upgraded behind Cluster API's back."
                    if ahead
                    else "its image has another Kubernetes."
                ),
                "To raise the spec to match" if ahead else "Give it the right image; see",
                raise_spec if ahead else ("rotate", cluster.address(group), "--help"),
                cause=Cause.of([group], "" if ahead else "wrong image"),
            )


@rule("version-spelling", Severity.WARNING)
def cluster_api_trips_on_a_suffix(change: Situation) -> Iterator[Problem]:
    """Cluster API compares versions as strings, so a vendor's suffix can look like an upgrade.

    It then refuses the next change of a topology's version. Where it is the control plane's
    status that sorts below its spec, no MachineSet may create machines either.
    """
    cluster = change.cluster
    for group in cluster.groups:
        if group.key and (shown := _misread(cluster, group)):
            harm = (
                "no worker can add machines"
                if group is cluster.control_plane
                else "it refuses the next version"
            )
            patch = json.dumps({"spec": {"version": str(shown)}})
            mend = group is cluster.control_plane and not group.managed
            yield Problem(
                Place(group.key),
                f"{group.name} is healthy, but shows {shown} for {group.spec}. Cluster API takes "
                "that for an "
                f"upgrade, so {harm}. Waiting will not help.",
                ""
                if mend
                else "Spell the version as the provider does, or use a kubelet with no suffix.",
                steps=(
                    Advice(
                        "To spell it the same",
                        Command.on(group.key, "patch", "--type=merge", "-p", patch),
                    ),
                )
                if mend
                else (),
                cause=Cause.of([group], "Cluster API trips on the suffix"),
            )


def _misread(cluster: Cluster, group: Group) -> Version | None:
    spec = group.spec
    if not spec or progress.is_upgrading(group) or progress.drift(group):
        return None
    if group is cluster.control_plane:
        return next(
            (
                each
                for each in group.reported
                if each.suffix != spec.suffix and sorts_above(spec, each)
            ),
            None,
        )
    compared = group.managed and (group.role is Role.POOL or cluster.counts_kubelets)
    return next((each for each in running(group).nodes if compared and each != spec), None)


@rule("provider-updating", Severity.INFO)
def the_cloud_is_at_work(change: Situation) -> Iterator[Problem]:
    """A managed control plane or pool is still being updated, whatever else its status says."""
    for group in change.cluster.groups:
        if group.updating and (key := group.provider_key):
            evidence = quoted(group.conditions, [group.provider.updating])
            yield Problem(
                Place(key),
                f"{key} is still being updated by its provider.",
                cause=Cause.of([group], "provider is updating", group.updating.since, evidence),
            )


@rule("left-behind", Severity.WARNING)
def nothing_moves_a_plain_worker(change: Situation) -> Iterator[Problem]:
    """Outside a topology, a worker does not follow its control plane by itself."""
    cluster = change.cluster
    for group in change.in_state(State.BEHIND):
        verb = ("pin", cluster.address(group)) if cluster.class_key else ("upgrade", cluster.name)
        yield Problem(
            cluster.place_of(group),
            f"{group.name} is on {group.spec}, and nothing moves it to the control plane's "
            f"{cluster.version}.",
            "To bring it along",
            (*verb, cluster.version),
            cause=Cause.of([group]),
        )
