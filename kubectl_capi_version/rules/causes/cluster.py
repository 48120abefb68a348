"""Causes that hold up a whole cluster."""

import re
from collections.abc import Iterator

from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.finding import Cause, Severity
from kubectl_capi_version.model.objects import Place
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
    paused = [(group.key, group.annotations, [group]) for group in blocked if group.paused]
    for key, annotations, groups in (
        [(cluster.key, cluster.annotations, blocked)] if cluster.paused else paused
    ):
        if key and groups:
            words = (
                ("annotate", f"{PAUSED}-")
                if PAUSED in annotations
                else ("patch", "--type=merge", "-p", '{"spec": {"paused": false}}')
            )
            since = cluster.reconciled.since if cluster.paused and cluster.reconciled else ""
            yield Problem(
                Place(key),
                f"{key} is paused, so nothing moves.",
                steps=(Advice("To resume it", Command.on(key, *words)),),
                cause=Cause.of(groups, since=since),
            )


@rule("class-template-gone", Severity.WARNING)
def class_names_a_missing_template(change: Situation) -> Iterator[Problem]:
    """A ClusterClass that names a missing template stops all its clusters from reconciling."""
    cluster = change.cluster
    templates = (
        cluster.cluster_class.templates.values()
        if cluster.cluster_class and cluster.failing
        else ()
    )
    for template in {each.key: each for each in templates if each.absent}.values():
        yield Problem(
            template.reference,
            f"{cluster.class_key} names {template.key}, which does not exist, so {cluster.name} "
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
    gate_off = (
        cluster.reconciled and PIN_GATE in cluster.reconciled.message
    )  # that has its own rule
    if cluster.failing and not (known or gate_off):
        untaken = (
            spec
            and cluster.version
            and spec < cluster.version
            and uptake(cluster, spec).reach is Reach.NOTHING
        )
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
    groups = [each for each in change.in_state(State.BLOCKED, State.WAITING) if each.managed]
    return Cause.of(
        groups,
        brief,
        condition.since if condition else "",
        condition.message.splitlines() if condition else (),
    )


@rule("lifecycle-hook", Severity.WARNING)
def a_hook_blocks(change: Situation) -> Iterator[Problem]:
    """A lifecycle hook holds the cluster until its extension, or its annotation, lets it go on."""
    cluster, condition = change.cluster, change.cluster.reconciled
    if (
        condition
        and not condition.true
        and (condition.reason == "LifecycleHookBlocking" or _HOOK.search(condition.message))
    ):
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
