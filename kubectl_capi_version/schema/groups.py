"""A group as its own object shows it, before its Cluster's topology is known."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from kubectl_capi_version.model.group import Group, Part, Replicas, Role, Template
from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.model.machine import Condition
from kubectl_capi_version.model.provider import Provider
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.machines import Owned
from kubectl_capi_version.schema.names import KUBEADM_CONTROL_PLANE, KUBEADM_TEMPLATE, PAUSED
from kubectl_capi_version.schema.owners import read_owner
from kubectl_capi_version.schema.providers import provider_of
from kubectl_capi_version.schema.raw import is_stored
from kubectl_capi_version.schema.templates import control_plane_templates, worker_templates
from kubectl_capi_version.schema.topology import WORKER_KINDS

CONTROL_PLANE = "control-plane"


def read_control_plane(fields: Fields, owned: Owned, inventory: Inventory) -> Group:
    """Read a control plane of any kind, by Cluster API's contract and its provider's entry."""
    key, spec, status = fields.place.key, fields.under("spec"), fields.under("status")
    provider = provider_of(key.kind.name)
    has_older_field = provider.older_spec_field in spec.raw and "version" not in spec.raw
    field = provider.older_spec_field if has_older_field else "version"
    reports = (status.version(each, bare=True) for each in provider.status_fields)
    lowest = next(filter(None, reports), None)
    observed_generation = status.number("observedGeneration")
    is_kubeadm = key.kind == KUBEADM_CONTROL_PLANE
    conditions = fields.conditions() if is_kubeadm else fields.all_conditions()
    return _group(
        fields,
        owned,
        name=CONTROL_PLANE,
        role=Role.CONTROL_PLANE,
        # The contract does not ask a control plane for an observedGeneration.
        fresh=observed_generation is None or fields.has_reached(observed_generation),
        spec=spec.version(field, bare=not is_kubeadm),
        spec_place=spec.place.at(field),
        reported=_counted(fields) or ({lowest: None} if lowest else {}),
        initialized=status.flag("initialization", "controlPlaneInitialized")
        or status.flag("initialized")
        or status.flag("ready"),
        nodeless=status.flag("externalManagedControlPlane"),
        templates=control_plane_templates(fields, inventory),
        conditions=conditions,
        provider=provider,
        updating=_updating(provider, conditions),
        in_place=provider.in_place and spec.text("updateStrategy") in ("", "InPlace"),
    )


def read_worker(fields: Fields, owned: Owned, inventory: Inventory) -> Group:
    role, _, name_label = WORKER_KINDS[fields.place.key.kind]
    topology_name = fields.text("metadata", "labels", name_label)
    templates = worker_templates(fields, inventory)
    # A pool's provider keeps an object of its own, which knows more than the pool does.
    own = templates.get(Part.INFRASTRUCTURE) if role is Role.POOL else None
    backing = Fields.of(inventory, own.key) if own else Fields({}, fields.place)
    provider = provider_of(own.key.kind.name if own else "")
    holder = fields.under("spec", "template", "spec")
    if provider.openshift and backing.raw:
        holder = backing.under("spec")
    theirs = backing.all_conditions()
    return _group(
        fields,
        owned,
        name=topology_name or fields.place.key.name,
        role=role,
        fresh=fields.has_reached(fields.number("status", "observedGeneration")),
        spec=holder.version("version"),
        spec_place=holder.place.at("version"),
        reported=_counted(fields) or (_instances(backing) if provider.lists_instances else {}),
        managed=bool(topology_name),
        initialized=bool(fields.get(list, "status", "nodeRefs")),
        templates=templates,
        joins_by_kubeadm=joins_by_kubeadm(templates),
        conditions=fields.conditions() | theirs,
        provider=provider,
        updating=_updating(provider, theirs),
    )


def joins_by_kubeadm(templates: Mapping[Part, Template]) -> bool:
    return Part.BOOTSTRAP in templates and templates[Part.BOOTSTRAP].key.kind == KUBEADM_TEMPLATE


def _group(fields: Fields, owned: Owned, **own: Any) -> Group:
    annotations = fields.strings("metadata", "annotations")
    return Group(
        **own,
        key=fields.place.key,
        exists=True,
        observed=is_stored(fields.raw),
        annotations=annotations,
        replicas=_replicas(fields),
        machines=tuple(owned.machines),
        sets=tuple(owned.sets),
        counts_versions=bool(fields.get(list, "status", "versions")),
        owner=read_owner(fields),
        paused=PAUSED in annotations or fields.flag("spec", "paused"),
        on_delete=_strategy(fields) == "OnDelete",
        created=fields.text("metadata", "creationTimestamp"),
        deleted=fields.text("metadata", "deletionTimestamp"),
        faults=(*fields.faults, *(fault for each in owned.machines for fault in each.faults)),
    )


def _replicas(fields: Fields) -> Replicas:
    def counter(name: str, older_name: str) -> int | None:
        count = fields.status.number(name)
        return fields.number("status", older_name) if count is None else count

    return Replicas(
        wanted=fields.number("spec", "replicas"),
        current=fields.number("status", "replicas"),
        ready=counter("readyReplicas", "readyReplicas"),
        up_to_date=counter("upToDateReplicas", "updatedReplicas"),
    )


def _counted(fields: Fields) -> dict[Version, int | None]:
    return {
        version: each.number("replicas")
        for each in fields.each("status", "versions", by="version")
        if (version := each.version("version", bare=True))
    }


def _instances(pool: Fields) -> Mapping[Version, int | None]:
    versions = (each.version("version") for each in pool.each("status", "instances"))
    return Counter(filter(None, versions))


def _updating(provider: Provider, conditions: Mapping[str, Condition]) -> Condition | None:
    condition = conditions.get(provider.updating)
    if condition and provider.updating_reasons:
        return condition if condition.reason in provider.updating_reasons else None
    return condition if condition and condition.true else None


def _strategy(fields: Fields) -> str:
    return (
        fields.text("spec", "rollout", "strategy", "type")
        or fields.text("spec", "strategy", "type")
        or fields.text("spec", "rolloutStrategy", "type")
    )
