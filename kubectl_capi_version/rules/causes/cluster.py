"""Causes that hold up a whole cluster."""

import re
from collections.abc import Iterator, Mapping

from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.finding import Cause, Severity
from kubectl_capi_version.model.objects import Key, Place
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.situation import Situation
from kubectl_capi_version.schema.names import PAUSED, PIN_GATE
from kubectl_capi_version.status.states import State
from kubectl_capi_version.status.uptake import Reach, lowered_too_late, uptake

_HOOK = re.compile(r'hook "\w+" is blocking|hooks are blocking')


@rule("left-paused", Severity.WARNING)
def paused_and_off_its_mark(change: Situation) -> Iterator[Problem]:
    """A paused cluster or group does nothing until it is resumed."""
    cluster, blocked = change.cluster, change.in_state(State.BLOCKED)
    if cluster.paused and blocked:
        since = cluster.reconciled.since if cluster.reconciled else ""
        yield _paused(cluster.key, cluster.annotations, Cause.of(blocked, since=since))
    for group in blocked:
        if group.paused and group.key and not cluster.paused:
            yield _paused(group.key, group.annotations, Cause.of([group]))


def _paused(key: Key, annotations: Mapping[str, str], cause: Cause) -> Problem:
    resume = Command.patch(key, {"spec": {"paused": False}})
    if PAUSED in annotations:
        resume = Command.on(key, "annotate", f"{PAUSED}-")
    message = f"{key} is paused, so nothing moves."
    return Problem(Place(key), message, steps=(Advice("To resume it", resume),), cause=cause)


@rule("class-template-gone", Severity.WARNING)
def class_names_a_missing_template(change: Situation) -> Iterator[Problem]:
    """A ClusterClass that names a missing template stops all its clusters from reconciling."""
    cluster = change.cluster
    if not (cluster.cluster_class and cluster.failing):
        return
    templates = cluster.cluster_class.templates.values()
    for template in {each.key: each for each in templates if each.absent}.values():
        yield Problem(
            template.reference,
            f"{cluster.class_key} names {template.key}, which {template.lack}, so {cluster.name} "
            "cannot be reconciled.",
            "Create the template, or point the class back to the one that it had.",
            cause=_failure(change, "class names a missing template"),
        )


@rule("lowered-too-late", Severity.WARNING)
def version_is_below_the_control_planes(change: Situation) -> Iterator[Problem]:
    """A topology's version below its control plane's leaves the cluster failing for good."""
    cluster = change.cluster
    if taken := lowered_too_late(cluster):
        yield Problem(
            cluster.version_place,
            f"The version of {cluster.name} was lowered to {cluster.version} after the control "
            f"plane had taken {taken}.",
            "To repair it",
            ("downgrade", cluster.name),
            cause=_failure(change, "version was lowered too late"),
        )


@rule("reconcile-error", Severity.WARNING)
def topology_fails_to_reconcile(change: Situation) -> Iterator[Problem]:
    """Any other failure of the topology controller, in its own words.

    If nothing has taken a new version yet, lowering it again is harmless.
    """
    cluster, spec = change.cluster, change.cluster.control_plane.spec
    known = (
        *class_names_a_missing_template.check(change),
        *version_is_below_the_control_planes.check(change),
    )
    gate_off = cluster.reconciled and PIN_GATE in cluster.reconciled.message  # has its own rule
    if cluster.failing and not (known or gate_off):
        raised = spec and cluster.version and spec.precedes(cluster.version)
        untaken = spec and raised and uptake(cluster, spec).reach is Reach.NOTHING
        yield Problem(
            Place(cluster.key),
            f"The topology controller fails to reconcile {cluster.name}, so no edit of it is "
            "applied.",
            "Mend that or, to go back" if untaken else "Mend what the message names.",
            ("downgrade", cluster.name, spec) if untaken else (),
            cause=_failure(change, "reconciling fails"),
        )


def _failure(change: Situation, brief: str) -> Cause:
    condition = change.cluster.reconciled
    since, message = (condition.since, condition.message) if condition else ("", "")
    groups = [each for each in change.in_state(State.BLOCKED, State.WAITING) if each.managed]
    return Cause.of(groups, brief, since, message.splitlines())


@rule("lifecycle-hook", Severity.WARNING)
def a_hook_blocks(change: Situation) -> Iterator[Problem]:
    """A lifecycle hook holds the cluster until its extension, or its annotation, lets it go on."""
    cluster, condition = change.cluster, change.cluster.reconciled
    if not condition or condition.true:
        return
    if condition.reason == "LifecycleHookBlocking" or _HOOK.search(condition.message):
        groups = change.in_state(State.WAITING, State.PROVISIONING)
        holds = [name for name in cluster.annotations if name.startswith("before-upgrade.hook.")]
        yield Problem(
            Place(cluster.key),
            f"A lifecycle hook holds {cluster.name}.",
            "" if holds else "Ask the extension that serves it.",
            severity=change.severity_of(condition.since),
            steps=tuple(
                Advice("When it may go on", Command.on(cluster.key, "annotate", f"{name}-"))
                for name in holds
            ),
            cause=Cause.of(
                groups, "lifecycle hook", condition.since, condition.message.splitlines()
            ),
        )
