"""A cluster's workers, joined to what its topology asks of them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from kubectl_capi_version.model.group import Entry, Group, Mechanism, Pin, Role
from kubectl_capi_version.model.objects import Inventory, Kind, Place, Raw
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.mark import Mark
from kubectl_capi_version.schema.names import CORE, DEFER, DEPLOYMENT, HOLD, POOL
from kubectl_capi_version.schema.raw import is_v1beta1, key_of


class WorkerKind(NamedTuple):
    role: Role
    list_name: str
    name_label: str


WORKER_KINDS: Mapping[Kind, WorkerKind] = {
    DEPLOYMENT: WorkerKind(
        Role.DEPLOYMENT, "machineDeployments", f"topology.{CORE}/deployment-name"
    ),
    POOL: WorkerKind(Role.POOL, "machinePools", f"topology.{CORE}/pool-name"),
}


def read_entry(fields: Fields) -> Entry:
    annotations = fields.strings("metadata", "annotations")
    return Entry(
        place=fields.place,
        worker_class=fields.text("class"),
        replicas=fields.number("replicas"),
        version=fields.version("version"),
        annotations=annotations,
        holds=tuple(name for name in (DEFER, HOLD) if name in annotations),
    )


def join_workers(topology: Fields, found: list[Group], inventory: Inventory) -> Iterator[Group]:
    """Give the workers of each kind: the topology's in its order, then any others by name."""
    for kind, (role, list_name, _) in WORKER_KINDS.items():
        own = sorted((each for each in found if each.role is role), key=lambda each: each.name)
        managed = {each.name: each for each in own if each.managed}
        holder = ""
        for listed in topology.each("workers", list_name):
            fields = Fields(listed.raw, listed.place)  # its faults spoil this worker alone
            name, entry = fields.text("name"), read_entry(fields)
            group = managed.get(name) or Group(
                name, role, managed=True, absent=kind in inventory.seen
            )
            own = [each for each in own if each is not group]
            pin = _topology_pin(entry, group, has_field=bool(fields.raw.get("version")))
            faults = (*fields.faults, *group.faults)
            yield replace(group, entry=entry, pin=pin, held_by=holder, faults=faults)
            holder = holder or (name if HOLD in entry.holds else "")
        for group in own:
            mark = None if group.managed else Mark.of(group.annotations)
            pin = Pin(Mechanism.PLAIN, group.spec, mark.reason) if mark else None
            yield replace(group, pin=pin)


def _topology_pin(entry: Entry, group: Group, has_field: bool) -> Pin | None:
    reason = (Mark.of(entry.annotations) or Mark()).reason
    if has_field:
        return Pin(Mechanism.FIELD, entry.version, reason)
    return Pin(Mechanism.ANNOTATION, group.spec, reason) if entry.holds else None


def shows_pin_field(cluster: Raw) -> bool:
    workers = Fields(cluster, Place(key_of(cluster))).under("spec", "topology", "workers")
    entries = (each for kind in WORKER_KINDS.values() for each in workers.each(kind.list_name))
    return not is_v1beta1(cluster) and any("version" in entry.raw for entry in entries)
