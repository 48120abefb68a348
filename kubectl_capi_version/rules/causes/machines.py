"""Causes in a Machine that does not come, or does not go."""

import re
from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.finding import Cause, Severity
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.machine import Machine
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.situation import Situation, quoted
from kubectl_capi_version.rules.way_back import way_back
from kubectl_capi_version.status import progress
from kubectl_capi_version.status.uptake import asked_and_run, deletion, unjoined

# A control plane's own hook takes a member out of etcd, and must never be removed by hand.
_USERS_HOOK = re.compile(
    r"pre-\w+\.delete\.hook\.machine\.cluster\.x-k8s\.io/(?!\w+-cleanup)[-\w.]+"
)
_STAGES = {
    "WaitingForPreDrainHook": ("a pre-drain hook", "See to the hook's owner."),
    "DrainingNode": (
        "its node to drain",
        "Free the pods that block it, or their disruption budgets.",
    ),
    "WaitingForVolumeDetach": (
        "its volumes to detach",
        "See why the storage driver does not detach them.",
    ),
    "WaitingForPreTerminateHook": ("a pre-terminate hook", "See to the hook's owner."),
    "WaitingForInfrastructureDeletion": (
        "its provider",
        "Read the log of its infrastructure provider.",
    ),
    "DeletionCompleted": ("a finalizer", "Have the finalizer's owner finish, and remove it."),
}


@rule("machine-not-joined", Severity.WARNING)
def a_new_machine_has_no_node(change: Situation) -> Iterator[Problem]:
    """A rollout waits for each new Machine to become a node.

    The finding has its image and what its provider says. It is a note for the first ten minutes.
    """
    cluster = change.cluster
    # Until the control plane is up, every worker's Machine waits for that.
    is_up = not progress.has_no_node(cluster.control_plane)
    for group in cluster.groups if is_up else [cluster.control_plane]:
        if (waiting := group.joining) and not (group.nodeless or cluster.deleted):
            machine, more = waiting[0], f", like {len(waiting) - 1} more" if waiting[1:] else ""
            yield Problem(
                Place(machine.key),
                f"{machine.key} of {group.name} asks for {machine.spec} and has not become a "
                f"node{more}.",
                severity=change.severity_of(machine.created),
                steps=tuple(_ways_out(cluster, group, machine)),
                cause=Cause.of(
                    [group], "new machine has not joined", machine.created, _boot_evidence(machine)
                ),
            )


def _boot_evidence(machine: Machine) -> Iterator[str]:
    backing = machine.backing
    if backing and backing.image:
        yield f"Image: {backing.image}"
    own = list(quoted(machine.conditions, ["BootstrapConfigReady", "InfrastructureReady"]))
    yield from own or quoted(machine.conditions, ["NodeHealthy"])
    if backing:
        told = "".join(each.message for each in machine.conditions.values())
        failing = {name: each for name, each in backing.conditions.items() if not each.true}
        news = (name for name, each in failing.items() if each.message not in told)
        lines = filter(None, [backing.failure, *quoted(failing, news)])
        yield from (f"{backing.key}: {line}" for line in lines)


def _ways_out(cluster: Cluster, group: Group, machine: Machine) -> Iterator[Advice]:
    is_member = group is cluster.control_plane
    if is_member and group.spec and machine in unjoined(group, group.spec):
        yield deletion(machine)  # an aborted upgrade left it
        return
    runs = min(asked_and_run(group), default=None)
    if runs and machine.spec and runs.precedes(machine.spec):
        yield from way_back(cluster, runs)
    if _is_patched(cluster, group) and cluster.class_key:
        lead = "If a patch of its class makes its template wrong, mend that or its variables"
        yield Advice(lead, Command.on(cluster.class_key, "get", "-o", "yaml"))
    else:
        lead = "If its template is wrong, give the group another, with --image, --set or --to"
        yield Advice(lead, cluster.command("rotate", cluster.address(group), "--help"))
    caution = " (check first that it is not a member of etcd)" if is_member else ""
    yield Advice(f"To have it made again{caution}", Command.on(machine.key, "delete"))


def _is_patched(cluster: Cluster, group: Group) -> bool:
    cluster_class = cluster.cluster_class
    return bool(
        cluster_class
        and group.managed
        and (cluster_class.external_patches or cluster_class.patches_of(group))
    )


@rule("machine-not-leaving", Severity.WARNING)
def an_old_machine_stays(change: Situation) -> Iterator[Problem]:
    """A Machine that is being deleted waits for hooks, its drain, its volumes and its finalizers.

    It is a note for the first ten minutes.
    """
    for group in change.cluster.groups:
        for machine in group.leaving[:1]:
            deleting = machine.conditions.get("Deleting")
            stage, remedy = _STAGES.get(deleting.reason if deleting else "", ("its deletion", ""))
            finalizers = (
                [f"Finalizers: {', '.join(machine.finalizers)}"] if "finalizer" in stage else []
            )
            yield Problem(
                Place(machine.key),
                f"{machine.key} of {group.name} has not gone: it waits for {stage}.",
                remedy,
                severity=change.severity_of(machine.deleted),
                steps=tuple(
                    Advice("Once it may go", Command.on(machine.key, "annotate", f"{hook}-"))
                    for hook in _USERS_HOOK.findall(deleting.message if deleting else "")
                ),
                cause=Cause.of(
                    [group],
                    f"old machine waits for {stage}",
                    machine.deleted,
                    [*quoted(machine.conditions, ["Deleting"]), *finalizers],
                ),
            )
