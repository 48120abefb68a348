"""What a cluster's objects become when manifests are applied over them."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.model.objects import Key, Place, Raw
from kubectl_capi_version.model.paths import Path, leaves, value_at
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.names import CLUSTER, CORE, UNSAFE
from kubectl_capi_version.schema.owners import last_applied
from kubectl_capi_version.schema.patches import make_patch
from kubectl_capi_version.schema.raw import is_stored, is_v1beta1
from kubectl_capi_version.schema.topology import field_pins

_SET_BY_CONTROLLERS = ("controlPlaneRef", "infrastructureRef")


def overlay(before: Inventory, manifests: Inventory) -> tuple[Inventory, frozenset[Key]]:
    """Give the objects afterwards, and the keys of those that an apply would write."""
    applied = {
        key: _apply(key, before.objects[key], manifest) if key in before.objects else manifest
        for key, manifest in manifests.objects.items()
    }
    changed = [key for key, raw in applied.items() if _differs(before.objects.get(key), raw)]
    after = replace(
        before, objects={**before.objects, **applied}, seen=before.seen | manifests.seen
    )
    # If nothing differs, the question is whether the objects would be taken as they are.
    return after, frozenset(changed or applied)


def _differs(old: Raw | None, new: Raw) -> bool:
    def substance(raw: Raw) -> dict[Path, Any]:
        return dict(leaves([raw.get("spec"), raw["metadata"].get("annotations")]))

    return old is None or substance(old) != substance(new)


def _apply(key: Key, old: Raw, manifest: Raw) -> Raw:
    if not is_stored(old) or is_stored(manifest):
        return manifest
    stored, given = Fields(old, Place(key)), Fields(manifest, Place(key))
    metadata = old["metadata"] | manifest["metadata"]
    for name in "labels", "annotations":
        # An apply leaves the labels and annotations of others; this one we never count on.
        kept = dict(stored.strings("metadata", name))
        kept.pop(UNSAFE, None)
        metadata[name] = kept | (given.get(dict, "metadata", name) or {}) or None
    raw = manifest | {"metadata": metadata, "status": old.get("status")}
    if key.kind == CLUSTER and isinstance(manifest.get("spec"), dict):
        refs = {name: stored.under("spec").raw.get(name) for name in _SET_BY_CONTROLLERS}
        raw["spec"] = {name: ref for name, ref in refs.items() if ref} | manifest["spec"]
        return _with_hidden_pins(old, raw)
    if key.kind.group != CORE and "spec" in manifest:
        raw["spec"] = _as_stored(
            manifest["spec"], old.get("spec"), value_at(last_applied(stored), ("spec",))
        )
    return raw


def _with_hidden_pins(old: Raw, new: Raw) -> Raw:
    """v1beta1 has no pin field, and the server keeps each pin through an edit made in it."""
    if not is_v1beta1(new) or is_v1beta1(old) or field_pins(new):
        return new
    kept = {path: pin for path, pin in field_pins(old).items() if value_at(new, path[:-1])}
    return make_patch(new, kept)[1] | {"apiVersion": old["apiVersion"]}


def _as_stored(given: Any, stored: Any, applied: Any) -> Any:
    """A provider's spec as its server would keep it: with the defaults that it added last time.

    So a manifest that has not been edited compares equal to the object that was made from it.
    """
    if given == applied or not (given or stored):
        return copy.deepcopy(stored)
    if isinstance(given, list) and isinstance(stored, list) and len(given) == len(stored):
        return [_as_stored(new, old, None) for new, old in zip(given, stored, strict=True)]
    if not (isinstance(given, dict) and isinstance(stored, dict)):
        return given
    earlier: Mapping[str, Any] = applied if isinstance(applied, dict) else {}
    merged = {name: value for name, value in stored.items() if name not in earlier}
    merged |= {
        name: _as_stored(value, stored.get(name), earlier.get(name))
        for name, value in given.items()
    }
    return {name: value for name, value in merged.items() if value is not None}
