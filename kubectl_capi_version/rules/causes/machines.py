"""Causes in a group's Machines and MachineSets."""

import re
from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.errors import Advice, Command
from kubectl_capi_version.model.finding import Cause, Severity
from kubectl_capi_version.model.group import Group, Machine
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.rules.change import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.situation import Situation, quoted
from kubectl_capi_version.status import progress
from kubectl_capi_version.status.preflight import refusing_check
from kubectl_capi_version.status.running import running
from kubectl_capi_version.status.states import State
from kubectl_capi_version.status.uptake import Reach, uptake

# KubeadmControlPlane's own hook takes a member out of etcd, and must never be removed by hand.
_USERS_HOOK = re.compile(
    r"pre-\w+\.delete\.hook\.machine\.cluster\.x-k8s\.io/(?!kcp-cleanup)[-\w.]+"
)
_STAGES = {
    "WaitingForPreDrainHook": (
        "a pre-drain hook",
        "See to the hook's owner.",
    ),
    "DrainingNode": (
        "its node to drain",
        "Free the pods that block it, or their disruption budgets.",
    ),
    "WaitingForVolumeDetach": (
        "its volumes to detach",
        "See why the storage driver does not detach them.",
    ),
    "WaitingForPreTerminateHook": (
        "a pre-terminate hook",
        "See to the hook's owner.",
    ),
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
    groups = (
        [cluster.control_plane] if progress.has_no_node(cluster.control_plane) else cluster.groups
    )
    for group in (each for each in groups if not each.nodeless and not cluster.deleted):
        if waiting := group.joining:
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
    own = [
        name
        for name in ("BootstrapConfigReady", "InfrastructureReady")
        if name in machine.conditions
    ]
    yield from quoted(machine.conditions, own or ["NodeHealthy"])
    if backing:
        told = "".join(each.message for each in machine.conditions.values())
        news = (
            name
            for name, each in backing.conditions.items()
            if not each.true and each.message not in told
        )
        yield from (
            f"{backing.key}: {line}"
            for line in (*filter(None, [backing.failure]), *quoted(backing.conditions, news))
        )


def _ways_out(cluster: Cluster, group: Group, machine: Machine) -> Iterator[Advice]:
    runs = next(iter(running(group).nodes), None)

    def ours(*words: object) -> Command:
        return Command(cluster.namespace, tuple(map(str, words)))

    if runs and machine.spec and runs < machine.spec:
        rule_name = {Reach.SPEC: "abort-upgrade", Reach.PATCH: "patch-rollback"}.get(
            uptake(cluster, runs).reach
        )
        if rule_name:
            yield Advice("To go back", ours("downgrade", cluster.name, "--allow", rule_name))
    yield Advice(
        "If its template is wrong, give the group another, with --image, --set or --to",
        ours("rotate", cluster.address(group), "--help"),
    )
    caution = (
        " (check first that it is not a member of etcd)" if group is cluster.control_plane else ""
    )
    yield Advice(f"To have it made again{caution}", Command.on(machine.key, "delete"))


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


@rule("preflight-refuses", Severity.WARNING)
def a_machine_set_may_not_create(change: Situation) -> Iterator[Problem]:
    """A preflight check keeps a MachineSet from creating machines. Only the MachineSet says so."""
    cluster = change.cluster
    for group in (each.group for each in change.pending):
        check = refusing_check(cluster, group)
        for machine_set in (
            each for each in group.sets if each.scaling_up and each.refused and check
        ):
            assert machine_set.scaling_up
            yield Problem(
                Place(machine_set.key),
                f"{group.name} on {group.spec} can create no machine while the cluster is on "
                f"{cluster.version}: {check} refuses.",
                *_way_to_the_cluster_version(cluster, group),
                cause=Cause.of(
                    [group],
                    "",
                    machine_set.scaling_up.since,
                    machine_set.scaling_up.message.splitlines(),
                ),
            )


def _way_to_the_cluster_version(cluster: Cluster, group: Group) -> tuple[str, tuple[object, ...]]:
    if group.pin:
        return "To let it follow the cluster", ("unpin", cluster.address(group))
    if group.spec and cluster.version and group.spec > cluster.version:
        return "To set it back", (
            "downgrade",
            cluster.name,
            cluster.version,
            "--allow",
            "abort-upgrade",
        )
    return "To bring it along", ("upgrade", cluster.name, cluster.version)


@rule("template-deleted", Severity.WARNING)
def a_machine_set_has_lost_its_template(change: Situation) -> Iterator[Problem]:
    """A MachineSet that still has machines needs its templates, even while it is on its way out."""
    for group in change.cluster.workers:
        for machine_set in (
            each for each in group.sets if each.templates and not change.cluster.deleted
        ):
            message = machine_set.scaling_up.message if machine_set.scaling_up else ""
            said = "not exist" in message
            if said or (machine_set.superseded and machine_set.missing):
                gone = " and ".join(map(str, machine_set.missing)) or "a template"
                yield Problem(
                    Place(machine_set.key),
                    f"{machine_set.key} of {group.name} still uses {gone}, which no longer exists.",
                    "Create it again, and keep it until the rollout has ended.",
                    cause=Cause.of([group], "template was deleted", evidence=message.splitlines()),
                )


@rule("on-delete", Severity.INFO)
def old_machines_wait_for_a_person(change: Situation) -> Iterator[Problem]:
    """With the OnDelete strategy, a machine is replaced only when a person deletes it."""
    for group in (each for each in change.in_state(State.BLOCKED) if each.on_delete and each.key):
        old = [each for each in group.machines if each.outdated or each.spec != group.spec]
        if old and group.key:
            yield Problem(
                Place(group.key),
                f"{group.name} has the OnDelete strategy, and waits for you to delete its old "
                "machines.",
                steps=(Advice("To replace the next", Command.on(old[0].key, "delete")),),
                cause=Cause.of([group]),
            )


@rule("updating-in-place", Severity.WARNING)
def a_machine_is_updated_where_it_stands(change: Situation) -> Iterator[Problem]:
    """A machine is being updated in place, and not replaced. It is a note for ten minutes."""
    for group in change.in_state(State.UPGRADING, State.ROLLING):
        machine = next((each for each in group.machines if each.updating_in_place), None)
        if machine:
            since = machine.conditions["Updating"].since
            yield Problem(
                Place(machine.key),
                f"{machine.key} of {group.name} is being updated in place.",
                "If that lasts, read the log of the extension that does it.",
                severity=change.severity_of(since),
                cause=Cause.of(
                    [group], "updating in place", since, quoted(machine.conditions, ["Updating"])
                ),
            )
        elif group.in_place and group.key:
            message = f"{group.key} updates its nodes in place."
            yield Problem(
                Place(group.key),
                message,
                severity=Severity.INFO,
                cause=Cause.of([group], "updating in place"),
            )
