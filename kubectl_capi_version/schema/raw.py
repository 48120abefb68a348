"""Naming raw objects, and cutting them down as they arrive so that a fleet fits in memory."""

from typing import Any

from kubectl_capi_version.model.objects import Key, Kind, Raw
from kubectl_capi_version.schema.names import (
    CLUSTER_LABEL,
    CORE,
    DEPLOYMENT_LABEL,
    KUBEADM_CONTROL_PLANE,
    MACHINE,
    MACHINE_SET,
)

# The parts to keep: an empty shape keeps the whole value.
Shape = dict[str, "Shape"]

_REFERENCE: Shape = {"apiVersion": {}, "apiGroup": {}, "kind": {}, "name": {}}
_METADATA: Shape = {
    "name": {},
    "namespace": {},
    "creationTimestamp": {},
    "deletionTimestamp": {},
    "finalizers": {},
    "labels": {CLUSTER_LABEL: {}, DEPLOYMENT_LABEL: {}},
    "ownerReferences": _REFERENCE,
}
_STATUS: Shape = {"conditions": {}, "v1beta2": {"conditions": {}}}
_SHAPES: dict[Kind, Shape] = {
    MACHINE: {
        "metadata": _METADATA,
        "spec": {"version": {}, "infrastructureRef": _REFERENCE},
        "status": _STATUS | {"nodeRef": {"name": {}}, "nodeInfo": {"kubeletVersion": {}}},
    },
    MACHINE_SET: {
        "metadata": _METADATA,
        "spec": {
            "template": {
                "spec": {"infrastructureRef": _REFERENCE, "bootstrap": {"configRef": _REFERENCE}}
            }
        },
        "status": _STATUS | {"replicas": {}},
    },
}
_APPLIERS = ("argocd", "fleet", "helm", "kubectl", "kustomize")
# Any other condition matters only when it has something to say.
_READ_WHEN_SILENT = ("TopologyReconciled", "UpToDate", "RollingOut")


def kind_of(raw: Raw) -> Kind:
    return Kind(raw["apiVersion"].rpartition("/")[0], raw["kind"])


def key_of(raw: Raw) -> Key:
    return Key(kind_of(raw), raw["metadata"]["namespace"], raw["metadata"]["name"])


def is_v1beta1(raw: Raw) -> bool:
    return str(raw.get("apiVersion")).endswith("/v1beta1")


def is_stored(raw: Raw) -> bool:
    """Whether an object came from a server, and not from a manifest."""
    return bool(raw.get("status") or raw["metadata"].get("uid"))


def trim(raw: Raw) -> Raw:
    """Drop what nothing reads. `raw` is used up."""
    entries = raw["metadata"].pop("managedFields", None)
    if isinstance(entries, list) and (kept := list(filter(_tells_of_git, entries))):
        raw["metadata"]["managedFields"] = kept
    status = raw.get("status")
    kind = kind_of(raw)
    if isinstance(status, dict) and (kind.group == CORE or kind == KUBEADM_CONTROL_PLANE):
        status.pop("deprecated", None)
        for holder in status, status.get("v1beta2"):
            if isinstance(holder, dict) and isinstance(holder.get("conditions"), list):
                holder["conditions"] = [each for each in holder["conditions"] if _matters(each)]
    shape = _SHAPES.get(kind)
    return _pick(raw, shape) if shape else raw


def _tells_of_git(entry: Any) -> bool:
    return isinstance(entry, dict) and str(entry.get("manager")).startswith(_APPLIERS)


def _matters(condition: Any) -> bool:
    return isinstance(condition, dict) and bool(
        condition.get("message")
        or condition.get("type") in _READ_WHEN_SILENT
        or (condition.get("type") == "Updating" and condition.get("status") == "True")
    )


def _pick(value: Any, shape: Shape) -> Any:
    if shape and type(value) is dict:
        return {name: _pick(value[name], inner) for name, inner in shape.items() if name in value}
    if shape and type(value) is list:
        return [_pick(each, shape) for each in value]
    return value
