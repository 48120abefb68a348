"""What admission asks of the pin field. The unsafe annotation turns none of it off."""

from collections.abc import Iterator

from kubectl_capi_version.model.inventory import PinField
from kubectl_capi_version.rules.change import Change
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.schema.names import PIN_GATE
from kubectl_capi_version.status.preflight import MAX_SKEW, within_skew


@rule("pin-below-running", admission=True)
def pin_is_not_below_its_worker(change: Change) -> Iterator[Problem]:
    """A pin cannot take a group to an older version than it already has."""
    for pin in change.changed_field_pins:
        worker = pin.worker
        if worker.spec and pin.version < worker.spec:
            yield Problem(
                pin.place,
                f"{worker.name} is already on {worker.spec}, so it cannot be pinned at "
                f"{pin.version}.",
                "To hold it where it is",
                change.pin_command(worker, worker.spec),
            )


@rule("pin-decreased", admission=True)
def pin_does_not_decrease(change: Change) -> Iterator[Problem]:
    """A pin can be raised, and never lowered."""
    for old, new, worker in change.kept_entries:
        if old.version and new.version and new.version < old.version:
            yield Problem(
                new.place.at("version"),
                f"{worker.name} is pinned at {old.version}, which cannot be lowered to "
                f"{new.version}.",
            )


@rule("pin-above-cluster", admission=True)
def pin_is_not_above_the_cluster(change: Change) -> Iterator[Problem]:
    """A pin cannot be above the cluster's version."""
    version = change.after.version
    for pin in change.field_pins:
        if version and pin.version > version:
            yield Problem(
                pin.place,
                f"The pin of {pin.worker.name} at {pin.version} is above the cluster's {version}.",
            )


@rule("pin-above-control-plane", admission=True)
def pin_is_not_above_the_control_plane(change: Change) -> Iterator[Problem]:
    """A pin cannot be set to a version that the control plane has not taken yet."""
    spec = change.after.control_plane.spec
    for pin in change.changed_field_pins:
        if spec and pin.version > spec:
            yield Problem(
                pin.place,
                f"The control plane is on {spec}, so {pin.worker.name} cannot go to {pin.version}.",
                "Upgrade the control plane first, or wait until it has been.",
            )


@rule("pin-out-of-skew", admission=True)
def pin_is_within_skew(change: Change) -> Iterator[Problem]:
    """A pin can be at most three minors below the cluster's version and its control plane's.

    That is Kubernetes' own limit for a kubelet. It stops an upgrade past the pin, too.
    """
    cluster = change.after
    bounds = [(pin, cluster.version) for pin in change.field_pins]
    bounds += [(pin, cluster.control_plane.spec) for pin in change.changed_field_pins]
    for pin, bound in bounds:
        if bound and pin.version < bound and not within_skew(pin.version, bound):
            yield Problem(
                pin.place,
                f"The pin of {pin.worker.name} at {pin.version} is more than {MAX_SKEW} minors "
                f"below {bound}.",
                "Raise the pin.",
            )


@rule("pin-beside-annotation", admission=True)
def one_mechanism_holds_a_group(change: Change) -> Iterator[Problem]:
    """The pin field cannot stand beside `defer-upgrade` or `hold-upgrade-sequence`."""
    for pin in change.field_pins:
        for annotation in pin.worker.entry.holds if pin.worker.entry else ():
            yield Problem(
                pin.place,
                f"{pin.worker.name} cannot have both the pin field and {annotation}.",
                "To keep the mechanism that it has",
                change.pin_command(pin.worker),
            )


@rule("unpin-behind", admission=True)
def pin_is_removed_only_at_the_cluster_version(change: Change) -> Iterator[Problem]:
    """The pin field can be removed only while it equals the cluster's version, as a string.

    `unpin` raises it first.
    """
    version = change.after.version
    for old, new, worker in change.kept_entries:
        if old.version and not new.version and old.version != version:
            yield Problem(
                new.place.at("version"),
                f"The pin of {worker.name} at {old.version} cannot be removed while the cluster "
                f"is on {version}.",
                "To raise it and then remove it",
                ("unpin", change.after.address(worker)),
            )


@rule("pin-gate-off", admission=True)
def pin_gate_is_on(change: Change) -> Iterator[Problem]:
    """While its feature gate is off, a Cluster that has the pin field cannot be written.

    The controllers ignore the field as well, so the group is not held.
    """
    if change.after.pin_field is PinField.GATE_OFF:
        for pin in change.field_pins:
            yield Problem(
                pin.place,
                f"{pin.worker.name} cannot have the pin field while the gate {PIN_GATE} is off.",
                "Turn the gate on, or pin by annotation.",
            )
