"""A group as its own object shows it, before its Cluster's topology is known."""

from collections.abc import Mapping
from typing import Any

from kubectl_capi_version.model.group import Group, Part, Replicas, Role, Template
from kubectl_capi_version.model.objects import Inventory
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.machines import Owned
from kubectl_capi_version.schema.names import KUBEADM_CONTROL_PLANE, KUBEADM_TEMPLATE, PAUSED
from kubectl_capi_version.schema.raw import is_stored
from kubectl_capi_version.schema.templates import control_plane_templates, worker_templates
from kubectl_capi_version.schema.topology import WORKER_KINDS

CONTROL_PLANE = "control-plane"


def read_control_plane(fields: Fields, owned: Owned, inventory: Inventory) -> Group:
    """Read a control plane of any kind, by the fields of Cluster API's contract."""
    initialized = (
        fields.flag("status", "initialization", "controlPlaneInitialized")
        or fields.flag("status", "initialized")
        or fields.flag("status", "ready")
    )
    nodeless = fields.flag("status", "externalManagedControlPlane")
    return _group(
        fields,
        owned,
        name=CONTROL_PLANE,
        role=Role.CONTROL_PLANE,
        version_path=("spec", "version"),
        initialized=initialized,
        nodeless=nodeless,
        templates=control_plane_templates(fields, inventory),
    )


def read_worker(fields: Fields, owned: Owned, inventory: Inventory) -> Group:
    role, _, name_label = WORKER_KINDS[fields.place.key.kind]
    topology_name = fields.text("metadata", "labels", name_label)
    templates = worker_templates(fields, inventory)
    return _group(
        fields,
        owned,
        name=topology_name or fields.place.key.name,
        role=role,
        version_path=("spec", "template", "spec", "version"),
        managed=bool(topology_name),
        initialized=bool(fields.get(list, "status", "nodeRefs")),
        templates=templates,
        joins_by_kubeadm=joins_by_kubeadm(templates),
    )


def joins_by_kubeadm(templates: Mapping[Part, Template]) -> bool:
    return Part.BOOTSTRAP in templates and templates[Part.BOOTSTRAP].key.kind == KUBEADM_TEMPLATE


def _group(
    fields: Fields, owned: Owned, role: Role, version_path: tuple[str, ...], **own: Any
) -> Group:
    annotations = fields.strings("metadata", "annotations")
    observed_generation = fields.number("status", "observedGeneration")
    managed_service = role is Role.CONTROL_PLANE and fields.place.key.kind != KUBEADM_CONTROL_PLANE
    return Group(
        **own,
        role=role,
        key=fields.place.key,
        exists=True,
        observed=is_stored(fields.raw),
        # The contract does not ask a control plane for an observedGeneration.
        fresh=fields.has_reached(observed_generation)
        or (role is Role.CONTROL_PLANE and observed_generation is None),
        spec=fields.version(*version_path, bare=managed_service),
        spec_place=fields.place.at(*version_path),
        annotations=annotations,
        replicas=_replicas(fields),
        machines=tuple(owned.machines),
        reported=_reported(fields),
        paused=PAUSED in annotations or fields.flag("spec", "paused"),
        on_delete=_strategy(fields) == "OnDelete",
        preflight_failed=owned.preflight_failed,
        created=fields.text("metadata", "creationTimestamp"),
        deleted=fields.text("metadata", "deletionTimestamp"),
        conditions=fields.conditions(),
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


def _reported(fields: Fields) -> dict[Version, int | None]:
    counted = {
        version: each.number("replicas")
        for each in fields.each("status", "versions", by="version")
        if (version := each.version("version", bare=True))
    }
    lowest = fields.version("status", "version", bare=True)
    return counted or ({lowest: None} if lowest else {})


def _strategy(fields: Fields) -> str:
    return (
        fields.text("spec", "rollout", "strategy", "type")
        or fields.text("spec", "strategy", "type")
        or fields.text("spec", "rolloutStrategy", "type")
    )
