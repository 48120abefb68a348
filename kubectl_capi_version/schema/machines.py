"""Machines and MachineSets, joined to the groups that own them."""

from collections import defaultdict
from dataclasses import dataclass, field

from kubectl_capi_version.model.group import Condition, Machine
from kubectl_capi_version.model.objects import Inventory, Key, Place
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.names import DEPLOYMENT, DEPLOYMENT_LABEL, MACHINE, MACHINE_SET


@dataclass
class Owned:
    machines: list[Machine] = field(default_factory=list)
    preflight_failed: bool | None = None


def read_owned(inventory: Inventory) -> defaultdict[Key, Owned]:
    """Find what each group's object owns. Label values can be hashed, so owners come first."""
    owned: defaultdict[Key, Owned] = defaultdict(Owned)
    deployment_of: dict[Key, Key] = {}
    superseded = set()
    for key, raw in inventory.objects.items():
        if key.kind == MACHINE_SET:
            fields = Fields(raw, Place(key))
            scaling = fields.conditions().get("ScalingUp")
            failed = scaling is not None and "preflight check failed" in scaling.message
            for owner in fields.owners():
                deployment_of[key] = owner
                made_from, wanted = (
                    _template_names(fields),
                    _template_names(Fields.of(inventory, owner)),
                )
                if any(made_from) and any(wanted) and made_from != wanted:
                    superseded.add(key)
                owned[owner].preflight_failed = owned[owner].preflight_failed or failed
    for key, raw in inventory.objects.items():
        if key.kind == MACHINE:
            fields = Fields(raw, Place(key))
            for owner in fields.owners():
                machine = _machine(fields, owner in superseded)
                if owner.kind == MACHINE_SET:
                    labelled = fields.text("metadata", "labels", DEPLOYMENT_LABEL)
                    owner = deployment_of.get(owner) or Key(DEPLOYMENT, key.namespace, labelled)
                owned[owner].machines.append(machine)
    return owned


def _template_names(fields: Fields) -> tuple[str, str]:
    machine = fields.under("spec", "template", "spec")
    return machine.text("infrastructureRef", "name"), machine.text("bootstrap", "configRef", "name")


def _machine(fields: Fields, superseded: bool) -> Machine:
    """A superseded MachineSet shows at once what its Machines' conditions show a moment later."""
    conditions = fields.conditions()
    # A Machine keeps the details of its node after the node has gone.
    gone = "NodeReady" in conditions and conditions["NodeReady"].reason == "NodeDeleted"
    kubelet = None if gone else fields.version("status", "nodeInfo", "kubeletVersion")
    return Machine(
        name=fields.place.key.name,
        spec=fields.version("spec", "version", bare=True),
        has_node=not gone and bool(kubelet or fields.text("status", "nodeRef", "name")),
        kubelet=kubelet,
        outdated=superseded
        or (_outdated(conditions["UpToDate"]) if "UpToDate" in conditions else None),
        updating_in_place="Updating" in conditions and conditions["Updating"].true,
        faults=tuple(fields.faults),
    )


def _outdated(up_to_date: Condition) -> bool:
    """From v1.14 a kubelet's mere spelling fails UpToDate, and nothing rolls because of it."""
    reasons = up_to_date.message.splitlines() or [""]
    return not up_to_date.true and any("nodeInfo.kubeletVersion" not in each for each in reasons)
