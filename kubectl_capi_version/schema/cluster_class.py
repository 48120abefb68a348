"""Reading a ClusterClass."""

import json
from collections.abc import Iterator

from kubectl_capi_version.model.cluster_class import (
    ClassPatch,
    ClusterClass,
    Definition,
    Slot,
    Target,
    WorkerClass,
)
from kubectl_capi_version.model.group import Part, Role, Template
from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.raw import is_v1beta1
from kubectl_capi_version.schema.templates import read_template
from kubectl_capi_version.schema.topology import WORKER_KINDS

_SELECTED_WORKERS = {Role.DEPLOYMENT: "machineDeploymentClass", Role.POOL: "machinePoolClass"}


def read_class(inventory: Inventory, key: Key) -> ClusterClass:
    fields = Fields.of(inventory, key)
    spec = fields.under("spec")
    workers = [
        (role, each)
        for role, list_name, _ in WORKER_KINDS.values()
        for each in spec.each_once("workers", list_name, by="class")
    ]
    patches = list(spec.each("patches"))
    extensions = [patch.under("external") for patch in patches]
    return ClusterClass(
        key=key,
        v1beta1=is_v1beta1(fields.raw),
        ready=not fields.get(dict, "status")
        or fields.has_reached(fields.number("status", "observedGeneration")),
        versions=tuple(map(str, spec.get(list, "kubernetesVersions") or ())),
        plans_upgrades=bool(spec.text("upgrade", "external", "generateUpgradePlanExtension")),
        variables={each.text("name"): _definition(each) for each in spec.each_once("variables")},
        discovers_variables=any(each.text("discoverVariablesExtension") for each in extensions),
        workers=tuple(_worker_class(each, role) for role, each in workers),
        templates=dict(_templates(spec, workers, inventory)),
        patches=tuple(
            _patch(patch, each) for patch in patches for each in patch.each("definitions")
        ),
        external_patches=tuple(
            name
            for each in extensions
            if (name := each.text("generatePatchesExtension") or each.text("generateExtension"))
        ),
        faults=tuple(fields.faults),
    )


def _definition(fields: Fields) -> Definition:
    schema = fields.get(dict, "schema", "openAPIV3Schema") or {}
    return Definition(fields.place, fields.flag("required"), schema)


def _body(worker: Fields) -> Fields:
    return worker.under("template") if "template" in worker.raw else worker  # v1beta1 nests it


def _worker_class(fields: Fields, role: Role) -> WorkerClass:
    annotations = _body(fields).strings("metadata", "annotations")
    return WorkerClass(fields.place, role, fields.name("class"), annotations)


def _templates(
    spec: Fields, workers: list[tuple[Role, Fields]], inventory: Inventory
) -> Iterator[tuple[Slot, Template]]:
    holders = {
        Slot(None, "", Part.INFRASTRUCTURE): spec.under("infrastructure"),
        Slot(Role.CONTROL_PLANE, "", Part.BOOTSTRAP): spec.under("controlPlane"),
    }
    if (machines := spec.under("controlPlane", "machineInfrastructure")).raw:
        holders[Slot(Role.CONTROL_PLANE, "", Part.INFRASTRUCTURE)] = machines
    for role, worker in workers:
        for part in Part:
            holders[Slot(role, worker.text("class"), part)] = _body(worker).under(part.value)
    for slot, holder in holders.items():
        reference = holder.under("ref" if "ref" in holder.raw else "templateRef")
        yield slot, read_template(reference, inventory)


def _patch(patch: Fields, definition: Fields) -> ClassPatch:
    selector = definition.under("selector")
    operations = list(definition.each("jsonPatches", by="path"))
    copied = {each.text("path"): each.text("valueFrom", "variable") for each in operations}
    source = [patch.text("enabledIf"), [each.raw for each in operations]]
    return ClassPatch(
        place=patch.place,
        api_version=selector.text("apiVersion"),
        kind=selector.text("kind"),
        targets=tuple(_targets(selector.under("matchResources"))),
        paths=tuple(each.text("path") for each in operations),
        copies={path: variable for path, variable in copied.items() if variable},
        conditional=bool(patch.text("enabledIf")),
        source=json.dumps(source, sort_keys=True, default=str),
    )


def _targets(matches: Fields) -> Iterator[Target]:
    if matches.flag("infrastructureCluster"):
        yield Target(None, "")
    if matches.flag("controlPlane"):
        yield Target(Role.CONTROL_PLANE, "")
    for role, name in _SELECTED_WORKERS.items():
        yield from (Target(role, str(each)) for each in matches.get(list, name, "names") or ())
