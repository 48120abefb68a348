"""Machines and MachineSets, joined to the groups that own them."""

from collections import defaultdict
from dataclasses import dataclass, field

from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.model.machine import Backing, Condition, Machine, MachineSet
from kubectl_capi_version.model.objects import Key, Place
from kubectl_capi_version.model.paths import value_at
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.images import image_paths
from kubectl_capi_version.schema.names import DEPLOYMENT, DEPLOYMENT_LABEL, MACHINE, MACHINE_SET
from kubectl_capi_version.schema.templates import worker_templates


@dataclass
class Owned:
    machines: list[Machine] = field(default_factory=list)
    sets: list[MachineSet] = field(default_factory=list)


def read_owned(inventory: Inventory) -> defaultdict[Key, Owned]:
    """Find what each group's object owns. Label values can be hashed, so owners come first."""
    owned: defaultdict[Key, Owned] = defaultdict(Owned)
    sets: dict[Key, tuple[Key, MachineSet]] = {}
    for key, raw in inventory.objects.items():
        if key.kind == MACHINE_SET:
            fields = Fields(raw, Place(key))
            for owner in fields.owners():
                sets[key] = owner, _machine_set(fields, Fields.of(inventory, owner), inventory)
                owned[owner].sets.append(sets[key][1])
    for key, raw in inventory.objects.items():
        if key.kind == MACHINE:
            fields = Fields(raw, Place(key))
            for owner in fields.owners():
                group, machine_set = sets.get(owner, (owner, None))
                if group.kind == MACHINE_SET:  # it was not read
                    name = fields.text("metadata", "labels", DEPLOYMENT_LABEL)
                    group = Key(DEPLOYMENT, key.namespace, name)
                owned[group].machines.append(_machine(fields, machine_set, inventory))
    return owned


def _machine_set(fields: Fields, deployment: Fields, inventory: Inventory) -> MachineSet:
    own, wanted = (
        [each.key for each in worker_templates(holder, inventory).values()]
        for holder in (fields, deployment)
    )
    return MachineSet(
        key=fields.place.key,
        scaling_up=fields.conditions().get("ScalingUp"),
        superseded=bool(own and wanted) and own != wanted,
        templates=tuple(own) if fields.number("status", "replicas") else (),
        missing=tuple(filter(inventory.lacks, own)),
    )


def _machine(fields: Fields, machine_set: MachineSet | None, inventory: Inventory) -> Machine:
    conditions = fields.conditions()
    # A Machine keeps the details of its node after the node has gone.
    gone = "NodeReady" in conditions and conditions["NodeReady"].reason == "NodeDeleted"
    kubelet = None if gone else fields.version("status", "nodeInfo", "kubeletVersion")
    has_node = not gone and bool(kubelet or fields.text("status", "nodeRef", "name"))
    deleted = fields.text("metadata", "deletionTimestamp")
    outdated = _outdated(conditions["UpToDate"]) if "UpToDate" in conditions else None
    return Machine(
        key=fields.place.key,
        spec=fields.version("spec", "version", bare=True),
        has_node=has_node,
        kubelet=kubelet,
        # A superseded MachineSet shows at once what its Machines' conditions show a moment later.
        outdated=(machine_set is not None and machine_set.superseded) or outdated,
        updating_in_place="Updating" in conditions and conditions["Updating"].true,
        created=fields.text("metadata", "creationTimestamp"),
        deleted=deleted,
        finalizers=tuple(map(str, fields.get(list, "metadata", "finalizers") or ())),
        conditions=conditions,
        backing=_backing(fields, inventory) if deleted or not has_node else None,
        faults=tuple(fields.faults),
    )


def _backing(machine: Fields, inventory: Inventory) -> Backing | None:
    key = machine.reference("spec", "infrastructureRef")
    if not key:
        return None
    fields = Fields.of(inventory, key)
    paths = (("spec", *path[2:]) for path in image_paths(f"{key.kind.name}Template"))
    image = next(filter(None, (value_at(fields.raw, path) for path in paths)), "")
    return Backing(
        key, str(image), fields.text("status", "failureMessage"), fields.all_conditions()
    )


def _outdated(up_to_date: Condition) -> bool:
    """From v1.14 a kubelet's mere spelling fails UpToDate, and nothing rolls because of it."""
    reasons = up_to_date.message.splitlines() or [""]
    return not up_to_date.true and any("nodeInfo.kubeletVersion" not in each for each in reasons)
