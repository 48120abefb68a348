"""A group as its own object shows it, before its Cluster's topology is known."""

from dataclasses import replace

from kubectl_capi_version.model.group import Group, Replicas, Role
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.machines import Owned
from kubectl_capi_version.schema.names import DEPLOYMENT, KUBEADM_TEMPLATE, PAUSED

CONTROL_PLANE = "control-plane"


def read_control_plane(fields: Fields, owned: Owned) -> Group:
    """Read a control plane of any kind, by the fields of Cluster API's contract."""
    initialized = (
        fields.flag("status", "initialization", "controlPlaneInitialized")
        or fields.flag("status", "initialized")
        or fields.flag("status", "ready")
    )
    group = _group(fields, owned, Role.CONTROL_PLANE, ("spec", "version"))
    nodeless = fields.flag("status", "externalManagedControlPlane")
    return replace(group, name=CONTROL_PLANE, initialized=initialized, nodeless=nodeless)


def read_worker(fields: Fields, owned: Owned) -> Group:
    role = Role.DEPLOYMENT if fields.place.key.kind == DEPLOYMENT else Role.POOL
    bootstrap = fields.reference("spec", "template", "spec", "bootstrap", "configRef")
    initialized = bool(fields.get(list, "status", "nodeRefs"))
    return replace(
        _group(fields, owned, role, ("spec", "template", "spec", "version")),
        bootstrap=bootstrap,
        joins_by_kubeadm=bootstrap is not None and bootstrap.kind == KUBEADM_TEMPLATE,
        initialized=initialized,
    )


def _group(fields: Fields, owned: Owned, role: Role, version_path: tuple[str, ...]) -> Group:
    annotations = fields.strings("metadata", "annotations")
    observed_generation = fields.number("status", "observedGeneration")
    return Group(
        name=fields.place.key.name,
        role=role,
        key=fields.place.key,
        exists=True,
        observed=bool(fields.get(dict, "status") or fields.text("metadata", "uid")),
        # The contract does not ask a control plane for an observedGeneration.
        fresh=fields.has_reached(observed_generation)
        or (role is Role.CONTROL_PLANE and observed_generation is None),
        spec=fields.version(*version_path, bare=role is Role.CONTROL_PLANE),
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
