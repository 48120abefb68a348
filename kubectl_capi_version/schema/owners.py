"""Telling from an object's markers and managedFields which GitOps tool owns it."""

import contextlib
import json
from typing import Any

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.owner import Owner
from kubectl_capi_version.model.paths import Item, Path, value_at
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.names import CLUSTER, CORE, LAST_APPLIED

_FLUX = "Flux Kustomization"
_MANAGERS = {
    "helm-controller": "Flux HelmRelease",
    "kustomize-controller": _FLUX,
    "argocd-controller": "Argo CD",
    "argocd-application-controller": "Argo CD",
    "fleetagent": "Fleet",
    "helm": "Helm",
}


def read_owner(fields: Fields) -> Owner | None:
    labels, annotations = (fields.strings("metadata", each) for each in ("labels", "annotations"))
    if fields.place.key.kind != CLUSTER and f"topology.{CORE}/owned" in labels:
        return None  # any marker on it was copied from its topology
    entries = [each.raw for each in fields.each("metadata", "managedFields")]
    managers = [each for each in entries if each.get("manager") in _MANAGERS]
    by_manager = (_MANAGERS[managers[0]["manager"]], "") if managers else None
    tool, name = _marked(fields, labels, annotations) or by_manager or ("kubectl apply", "")
    syncs = tool != "kubectl apply"
    passed_over = tool == _FLUX and _flux_passes_over(labels | annotations)
    if passed_over or not (syncs or LAST_APPLIED in annotations):
        return None
    server_side = tool == _FLUX or any(each.get("operation") == "Apply" for each in managers)

    manifest = None if server_side else last_applied(fields)

    def declares(path: Path) -> bool | None:
        if manifest:
            return value_at(manifest, path) is not None
        return any(_manages(each, path) for each in managers) if managers and server_side else None

    def leaves(path: Path) -> bool:
        # Flux takes over, and then drops, whatever was set with kubectl.
        by_kubectl = (each for each in entries if str(each.get("manager")).startswith("kubectl"))
        return server_side and not (
            tool == _FLUX and any(_manages(each, path) for each in by_kubectl)
        )

    return Owner(tool, name, syncs, tool == _FLUX, manifest, declares, leaves)


def last_applied(fields: Fields) -> Any:
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(fields.text("metadata", "annotations", LAST_APPLIED))
    return None


def _marked(
    fields: Fields, labels: dict[str, str], annotations: dict[str, str]
) -> tuple[str, str] | None:
    for tool, domain in ("Flux HelmRelease", "helm"), (_FLUX, "kustomize"):
        if name := labels.get(f"{domain}.toolkit.fluxcd.io/name"):
            home = labels.get(f"{domain}.toolkit.fluxcd.io/namespace")
            return tool, f"{home}/{name}" if home else name
    # Argo CD ignores a tracking id that names another object, as a copied one does.
    kind, namespace, own = fields.place.key
    application, _, tracked = annotations.get("argocd.argoproj.io/tracking-id", "").partition(":")
    if tracked == f"{kind.group}/{kind.name}:{namespace}/{own}":
        return "Argo CD", application
    if application := labels.get("argocd.argoproj.io/instance", ""):
        return "Argo CD", application
    release = annotations.get("meta.helm.sh/release-name", "")
    if "objectset.rio.cattle.io/id" in annotations:
        return "Fleet" if release else "Rancher or Fleet", release
    return ("Helm", release) if release else None


def _flux_passes_over(markers: dict[str, str]) -> bool:
    reconcile, ssa = (
        markers.get(f"kustomize.toolkit.fluxcd.io/{each}", "").lower()
        for each in ("reconcile", "ssa")
    )
    return reconcile == "disabled" or ssa in ("ignore", "ifnotpresent")


def _manages(entry: Raw, path: Path) -> bool:
    owned = entry.get("fieldsV1")
    for step in path:
        if owned == {}:
            return True  # it owns all of a list that has no keys
        if isinstance(step, Item):
            name = "k:" + json.dumps({step.by: step.name}, separators=(",", ":"))
        else:
            name = f"f:{step}"
        owned = value_at(owned, (name,))
    return owned is not None
