"""A cluster's workers, joined to what its topology asks of them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from kubectl_capi_version.model.group import Entry, Group, Mechanism, Pin, Role, Variable
from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.model.objects import Kind, Place, Raw
from kubectl_capi_version.model.paths import Path
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.mark import Mark
from kubectl_capi_version.schema.names import CORE, DEFER, DEPLOYMENT, HOLD, POOL
from kubectl_capi_version.schema.raw import key_of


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
        worker_class=fields.name("class"),
        replicas=fields.number("replicas"),
        version=fields.version("version"),
        annotations=annotations,
        holds=tuple(name for name in (DEFER, HOLD) if name in annotations),
        overrides=read_variables(fields, "variables", "overrides"),
    )


def read_variables(fields: Fields, *path: str) -> dict[str, Variable]:
    return {
        each.name("name"): Variable(
            each.place.at("value"), each.name("name"), each.raw.get("value")
        )
        for each in fields.each_once(*path)
    }


def join_workers(topology: Fields, found: list[Group], inventory: Inventory) -> Iterator[Group]:
    """Give the workers of each kind: the topology's in its order, then any others by name."""
    for kind, (role, list_name, _) in WORKER_KINDS.items():
        own = sorted((each for each in found if each.role is role), key=lambda each: each.name)
        managed = {each.name: each for each in own if each.managed}
        holder = ""
        for listed in topology.each_once("workers", list_name):
            fields = Fields(listed.raw, listed.place)  # its faults spoil this worker alone
            name, entry = fields.name("name"), read_entry(fields)
            group = managed.get(name) or Group(
                name,
                role,
                managed=True,
                absent=inventory.covers(kind, topology.place.key.namespace),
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


def field_pins(cluster: Raw) -> dict[Path, Any]:
    """The pin fields of a Cluster, whatever they hold."""
    workers = Fields(cluster, Place(key_of(cluster))).under("spec", "topology", "workers")
    entries = (each for kind in WORKER_KINDS.values() for each in workers.each(kind.list_name))
    return {
        each.place.at("version").path: each.raw["version"]
        for each in entries
        if each.raw.get("version")
    }
