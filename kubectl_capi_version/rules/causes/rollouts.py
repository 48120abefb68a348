"""Causes in the way that a group replaces its machines."""

from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.finding import Cause, Severity
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.situation import Situation, quoted
from kubectl_capi_version.status.preflight import refusing_check
from kubectl_capi_version.status.states import State


@rule("preflight-refuses", Severity.WARNING)
def a_machine_set_may_not_create(change: Situation) -> Iterator[Problem]:
    """A preflight check keeps a MachineSet from creating machines. Only the MachineSet says so."""
    cluster = change.cluster
    for group in (each.group for each in change.pending):
        check = refusing_check(cluster, group)
        for machine_set in group.sets:
            if check and machine_set.refused and (refusal := machine_set.scaling_up):
                yield Problem(
                    Place(machine_set.key),
                    f"{group.name} on {group.spec} can create no machine while the cluster is on "
                    f"{cluster.version}: {check} refuses.",
                    *_way_to_the_cluster_version(cluster, group),
                    cause=Cause.of([group], "", refusal.since, refusal.message.splitlines()),
                )


def _way_to_the_cluster_version(cluster: Cluster, group: Group) -> tuple[str, tuple[object, ...]]:
    if group.pin:
        return "To let it follow the cluster", ("unpin", cluster.address(group))
    if group.spec and cluster.version and group.spec > cluster.version:
        words = "downgrade", cluster.name, cluster.version, "--allow=abort-upgrade"
        return "To set it back", words
    return "To bring it along", ("upgrade", cluster.name, cluster.version)


@rule("template-gone", Severity.WARNING)
def a_group_has_no_template(change: Situation) -> Iterator[Problem]:
    """A group can make no machine while its template, or the template's kind, does not exist."""
    for group in (each.group for each in change.pending if not change.cluster.deleted):
        for template in group.templates.values():
            if template.absent and group.observed:
                yield Problem(
                    template.reference,
                    f"{group.name} is made from {template.key}, which {template.lack}.",
                    "Create it, or point the group to another.",
                    cause=Cause.of([group], "its template does not exist"),
                )


@rule("template-deleted", Severity.WARNING)
def a_machine_set_has_lost_its_template(change: Situation) -> Iterator[Problem]:
    """A MachineSet that still has machines needs its templates, even while it is on its way out."""
    for group in () if change.cluster.deleted else change.cluster.workers:
        if any(each.absent for each in group.templates.values()):
            continue  # that is template-gone
        for machine_set in (each for each in group.sets if each.templates):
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
    for group in change.in_state(State.BLOCKED):
        old = [each for each in group.machines if each.outdated or each.spec != group.spec]
        if group.on_delete and group.key and old:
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
            yield Problem(
                Place(group.key),
                f"{group.key} updates its nodes in place.",
                severity=Severity.INFO,
                cause=Cause.of([group], "updating in place"),
            )
