"""An inventory of raw objects, read as clusters."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.cluster_class import ClusterClass
from kubectl_capi_version.model.group import Group, Role
from kubectl_capi_version.model.inventory import Inventory, PinField
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.schema.cluster_class import read_class
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.groups import (
    CONTROL_PLANE,
    joins_by_kubeadm,
    read_control_plane,
    read_worker,
)
from kubectl_capi_version.schema.machines import Owned, read_owned
from kubectl_capi_version.schema.names import (
    API_VERSIONS,
    CLUSTER,
    CLUSTER_CLASS,
    CLUSTER_LABEL,
    PAUSED,
)
from kubectl_capi_version.schema.owners import read_owner
from kubectl_capi_version.schema.raw import is_stored, is_v1beta1
from kubectl_capi_version.schema.skips import skipped_checks
from kubectl_capi_version.schema.topology import (
    WORKER_KINDS,
    join_workers,
    read_entry,
    read_variables,
)


def read_snapshot(inventory: Inventory, selection: Selection) -> Snapshot:
    owned = read_owned(inventory)
    workers = _workers_by_cluster(inventory, owned)
    keys = {key for key in inventory.objects if key.kind == CLUSTER}
    keys |= {key for key in workers if not inventory.lacks(key)}
    classes = {
        key: read_class(inventory, key) for key in inventory.objects if key.kind == CLUSTER_CLASS
    }
    named = (key for key in sorted(keys) if selection.name in (None, key.name))
    clusters = (_cluster(key, workers[key], owned, classes, inventory) for key in named)
    return Snapshot(tuple(filter(selection.includes, clusters)), inventory)


def knowing(snapshot: Snapshot, pin_field: PinField) -> Snapshot:
    """The same snapshot, with what has been learned of its server."""
    clusters = tuple(replace(each, pin_field=pin_field) for each in snapshot.clusters)
    return Snapshot(clusters, replace(snapshot.inventory, pin_field=pin_field))


def _workers_by_cluster(
    inventory: Inventory, owned: Mapping[Key, Owned]
) -> defaultdict[Key, list[Group]]:
    workers = defaultdict(list)
    for key in inventory.objects:
        if key.kind in WORKER_KINDS:
            fields = Fields.of(inventory, key)
            label = fields.text("metadata", "labels", CLUSTER_LABEL)
            cluster = Key(CLUSTER, key.namespace, fields.name("spec", "clusterName") or label)
            workers[cluster].append(read_worker(fields, owned[key], inventory))
    return workers


def _cluster(
    key: Key,
    found: list[Group],
    owned: Mapping[Key, Owned],
    classes: Mapping[Key, ClusterClass],
    inventory: Inventory,
) -> Cluster:
    fields = Fields.of(inventory, key)
    if fields.raw and fields.text("apiVersion").rpartition("/")[2] not in API_VERSIONS:
        fields.note(f"is not {' or '.join(API_VERSIONS)}", "apiVersion")
    topology = fields.under("spec", "topology")
    class_key = _class_key(topology)
    cluster_class = classes.get(class_key) if class_key else None
    control_plane = _control_plane(fields, owned, inventory)
    version = topology.version("version") if topology.raw else control_plane.spec
    annotations = fields.strings("metadata", "annotations")
    if topology.raw and not topology.raw.get("version"):
        topology.note("is missing", "version")
    conditions = fields.conditions()
    probe = conditions.get("RemoteConnectionProbe")
    reconciled = conditions.get("TopologyReconciled")
    upgrade_plan = next(fields.each("status", "workers", "upgradePlan", by="version"), None)
    return Cluster(
        key=key,
        exists=bool(fields.raw),
        observed=bool(fields.raw) and is_stored(fields.raw),
        v1beta1=is_v1beta1(fields.raw),
        reachable=not probe or probe.true,
        labels=fields.strings("metadata", "labels"),
        annotations=annotations,
        version=version,
        class_key=class_key,
        cluster_class=cluster_class,
        class_absent=class_key is not None and inventory.lacks(class_key),
        variables=read_variables(topology, "variables"),
        pin_field=PinField.MISSING if is_v1beta1(fields.raw) else inventory.pin_field,
        control_plane=control_plane,
        workers=tuple(
            _with_class(_under(control_plane, worker), version, cluster_class, inventory)
            for worker in join_workers(topology, found, inventory)
        ),
        complete=bool(topology.raw) or not WORKER_KINDS.keys() & inventory.gaps.keys(),
        owner=read_owner(fields),
        paused=PAUSED in annotations or fields.flag("spec", "paused"),
        deleted=fields.text("metadata", "deletionTimestamp"),
        fresh=not topology.raw or fields.has_reached(reconciled.generation if reconciled else 0),
        reconciled=reconciled,
        next_worker_version=upgrade_plan.version("version") if upgrade_plan else None,
        faults=tuple(fields.faults),
    )


def _class_key(topology: Fields) -> Key | None:
    if not topology.raw:
        return None
    name = topology.name("classRef", "name") or topology.name("class")
    namespace = topology.text("classRef", "namespace") or topology.text("classNamespace")
    return Key(CLUSTER_CLASS, namespace or topology.place.key.namespace, name)


def _control_plane(cluster: Fields, owned: Mapping[Key, Owned], inventory: Inventory) -> Group:
    key = cluster.reference("spec", "controlPlaneRef")
    topology = cluster.under("spec", "topology")
    if key and key in inventory.objects:
        group = read_control_plane(Fields.of(inventory, key), owned[key], inventory)
    elif key:
        machines = tuple(owned[key].machines)
        absent = inventory.lacks(key)
        group = Group(CONTROL_PLANE, Role.CONTROL_PLANE, key, absent=absent, machines=machines)
    else:
        awaited = bool(topology.raw and cluster.text("metadata", "uid"))
        group = Group(CONTROL_PLANE, Role.CONTROL_PLANE, absent=awaited)
    if not topology.raw:
        return group
    return replace(group, managed=True, entry=read_entry(topology.under("controlPlane")))


def _with_class(
    worker: Group, version: Version | None, cluster_class: ClusterClass | None, inventory: Inventory
) -> Group:
    """Add what a worker takes from its class."""
    if cluster_class and not worker.exists:
        worker = replace(
            worker, joins_by_kubeadm=joins_by_kubeadm(cluster_class.templates_of(worker))
        )
    skipped = skipped_checks(worker, version, cluster_class, inventory)
    return replace(worker, skipped_checks=skipped) if skipped else worker


def _under(control_plane: Group, worker: Group) -> Group:
    """How a cloud counts its control plane's versions is how it counts its workers'."""
    theirs = control_plane.provider
    if not (theirs.by_minor or theirs.openshift):
        return worker
    return replace(
        worker,
        provider=replace(worker.provider, by_minor=theirs.by_minor, openshift=theirs.openshift),
    )
