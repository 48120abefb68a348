"""Reading a ClusterClass."""

from kubectl_capi_version.model.cluster_class import ClusterClass, Definition, WorkerClass
from kubectl_capi_version.model.group import Role
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.topology import WORKER_KINDS


def read_class(fields: Fields) -> ClusterClass:
    spec = fields.under("spec")
    return ClusterClass(
        key=fields.place.key,
        versions=tuple(map(str, spec.get(list, "kubernetesVersions") or ())),
        variables={each.text("name"): _definition(each) for each in spec.each("variables")},
        workers=tuple(
            _worker_class(each, role)
            for role, list_name, _ in WORKER_KINDS.values()
            for each in spec.each("workers", list_name, by="class")
        ),
    )


def _definition(fields: Fields) -> Definition:
    schema = fields.get(dict, "schema", "openAPIV3Schema") or {}
    return Definition(fields.place, fields.flag("required"), schema)


def _worker_class(fields: Fields, role: Role) -> WorkerClass:
    template = fields.under("template") if "template" in fields.raw else fields  # v1beta1 nests it
    annotations = template.strings("metadata", "annotations")
    return WorkerClass(fields.place, role, fields.text("class"), annotations)
