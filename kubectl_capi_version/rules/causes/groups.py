"""Causes in a group's own versions, pins and conditions."""

from collections.abc import Iterator
from dataclasses import replace

from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.finding import Cause, Severity
from kubectl_capi_version.model.group import Mechanism
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.situation import Situation, quoted
from kubectl_capi_version.schema.names import PIN_GATE
from kubectl_capi_version.status import progress
from kubectl_capi_version.status.states import State, mistaken_for_busy, stalled_by


@rule("held-back", Severity.WARNING)
def an_annotation_holds_more_than_a_version(change: Situation) -> Iterator[Problem]:
    """An annotation that holds a group also holds its other edits, and can hold other groups.

    `hold-upgrade-sequence` holds all later workers of its kind, and a chained upgrade stops at
    the workers' step until every worker has taken it.
    """
    cluster, blocked = change.cluster, change.in_state(State.BLOCKED)
    for holder in filter(cluster.defers, cluster.workers):
        if not holder.pinned_by(Mechanism.ANNOTATION):
            continue
        unpinned = (each for each in blocked if not each.pin)
        behind = [each for each in unpinned if (each.role, each.held_by) == holder.identity]
        behind += [each for each in blocked if stalled_by(cluster, each) == holder.name]
        unscaled = holder in blocked and progress.is_unscaled(cluster, holder)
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
        if not (runs and group.spec and group.key):
            continue
        facts = f"{group.name} asks for {group.spec} and runs {runs}"
        if runs > group.spec:
            raising = ("pin", cluster.address(group)) if group.pin else ("upgrade", cluster.name)
            yield Problem(
                Place(group.key),
                f"{facts}: it was upgraded behind Cluster API's back.",
                "To raise the spec to match",
                (*raising, Version(*runs.numbers)),
                cause=Cause.of([group]),
            )
        else:
            yield Problem(
                Place(group.key),
                f"{facts}: its image has another Kubernetes.",
                "Give it the right image; see",
                ("rotate", cluster.address(group), "--help"),
                cause=Cause.of([group], "wrong image"),
            )


@rule("version-spelling", Severity.WARNING)
def cluster_api_trips_on_a_suffix(change: Situation) -> Iterator[Problem]:
    """Cluster API compares versions as strings, so a vendor's suffix can look like an upgrade.

    It then starts no group that comes after, and refuses the next change of a topology's version.
    Where it is the control plane's status that sorts below its spec, no MachineSet may create
    machines either.
    """
    cluster = change.cluster
    for group in cluster.groups:
        if not (group.key and (shown := progress.misread(cluster, group))):
            continue
        leads = group is cluster.control_plane
        harm = "no worker can add machines" if leads else "it refuses the next version"
        stuck = (
            each
            for each in change.in_state(State.BLOCKED)
            if group in mistaken_for_busy(cluster, each)
        )
        problem = Problem(
            Place(group.key),
            f"{group.name} is healthy, but shows {shown} for {group.spec}. Cluster API takes that "
            f"for an upgrade, so {harm}. Waiting will not help.",
            "Spell the version as the provider does, or use a kubelet with no suffix.",
            cause=Cause.of([group, *stuck], "Cluster API trips on the suffix"),
        )
        if leads and not group.managed:
            respell = Command.patch(group.key, {"spec": {"version": str(shown)}})
            problem = replace(problem, remedy="", steps=(Advice("To spell it the same", respell),))
        yield problem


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
