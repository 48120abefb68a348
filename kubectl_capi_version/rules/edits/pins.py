"""Pins that look set and hold nothing."""

from collections.abc import Iterator

from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.group import Mechanism
from kubectl_capi_version.model.inventory import PinField
from kubectl_capi_version.rules.change import Change
from kubectl_capi_version.rules.problem import UNCHECKED, Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.schema.names import PIN_GATE
from kubectl_capi_version.status.progress import is_upgrading


@rule("pin-field-ignored")
def pin_field_takes_effect(change: Change) -> Iterator[Problem]:
    """The pin field holds a group only on a server that has it, with its feature gate on.

    A server without the field accepts the write and drops the field, and the next upgrade
    replaces the machines. v1beta1 never has it.
    """
    support = change.after.pin_field
    for pin in change.field_pins:
        name = pin.worker.name
        if support is PinField.MISSING:
            yield Problem(
                pin.place,
                f"This Cluster API has no pin field, so nothing would hold {name}.",
                "To hold it by annotation",
                (*change.pin_command(pin.worker), "--mechanism", "annotation"),
            )
        elif support is PinField.GATE_OFF and change.pin_goal and not change.written:
            yield Problem(
                pin.place,
                f"The pin of {name} holds nothing while the gate {PIN_GATE} is off.",
                "Turn the gate on.",
            )


@rule("annotation-cannot-move")
def annotation_holds_where_the_spec_is(change: Change) -> Iterator[Problem]:
    """An annotation holds a group where its spec is, and cannot take it to another version."""
    asked = change.pin_goal.version if change.pin_goal else None
    worker = change.pin_goal and change.after.find(change.pin_goal.group)
    if not (asked and worker and worker.pinned_by(Mechanism.ANNOTATION)):
        return
    if worker.spec not in (None, asked):
        yield Problem(
            change.after.place_of(worker),
            f"{worker.name} is on {worker.spec}. An annotation can only hold it there, and not at "
            f"{asked}.",
            "To hold it where it is",
            change.pin_command(worker, worker.spec),
        )


@rule("still-held")
def unpin_releases_the_group(change: Change) -> Iterator[Problem]:
    """A group is not released while an earlier one has `hold-upgrade-sequence`.

    That annotation holds its own worker and all later ones of the same kind.
    """
    goal = change.pin_goal
    worker = goal and not goal.version and change.after.find(goal.group)
    if worker and worker.held_by:
        holder = next(
            each for each in change.after.workers if each.identity == (worker.role, worker.held_by)
        )
        yield Problem(
            change.after.place_of(holder),
            f"{worker.name} stays held by the hold-upgrade-sequence of {holder.name}.",
            "To release both",
            ("unpin", change.after.address(holder)),
        )


@rule("rollout-continues", Severity.WARNING)
def pin_comes_before_the_rollout(change: Change) -> Iterator[Problem]:
    """A pin does not stop a rollout that has begun."""
    goal = change.pin_goal
    if goal and goal.version and is_upgrading(goal.group):
        yield Problem(
            change.after.place_of(goal.group),
            f"{goal.group.name} has already taken {goal.group.spec}, and its older machines will "
            "still be replaced.",
        )


@rule("group-unseen")
def group_can_be_read(change: Change) -> Iterator[Problem]:
    """A pin is judged by its group's object and its control plane's, so both must be readable."""
    cluster, goal = change.after, change.pin_goal
    for group in (goal.group, cluster.control_plane) if goal else ():
        if not (group.exists and group.spec) and (group.managed or group.key):
            unread = "does not exist yet" if group.absent else "cannot be seen"
            why = "has no version" if group.exists else unread
            message = f"The {group.kind} of {group.name} {why}."
            yield Problem(cluster.place_of(group), message, severity=UNCHECKED)
    if goal and not cluster.exists:
        yield Problem(cluster.topology_place, f"{cluster.key} cannot be seen.", severity=UNCHECKED)


@rule("pin-erased")
def manifest_keeps_the_pins(change: Change) -> Iterator[Problem]:
    """A manifest that lacks a live pin erases it, and the group then follows the cluster.

    Where the pin is plainly being taken out, because the manifests before the edit had it or a
    saved copy of the live object was edited, this only warns. A plain pin survives an apply, but
    does not keep the manifest from moving its group.
    """
    for old, new in change.kept_workers if not change.goal else ():
        moved = old.pinned_by(Mechanism.PLAIN) and old.spec != new.spec
        if old.pin and (moved or (not new.pin and bool(old.entry) == bool(new.entry))):
            reason = f" ({old.pin.reason})" if old.pin.reason else ""
            deed = "moves it" if moved else "removes the pin"
            yield Problem(
                change.after.place_of(new),
                f"{new.name} is pinned{reason}, and this {deed}.",
                "Keep the pin in the manifest, or release it with `unpin` first.",
                severity=None if change.unaware else Severity.WARNING,
            )
