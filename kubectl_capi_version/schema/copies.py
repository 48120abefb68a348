"""A changed copy of a template or a class, under a name that is made from its content."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from kubectl_capi_version.model.objects import Place, Raw
from kubectl_capi_version.model.paths import Path
from kubectl_capi_version.model.plan import Create
from kubectl_capi_version.schema.fields import Fields
from kubectl_capi_version.schema.patches import make_patch
from kubectl_capi_version.schema.raw import key_of

# A copy that bore these would be pruned by, or put down to, a tool that never made it.
_OTHERS_MARKERS = re.compile(
    r"(.*\.)?(argoproj\.io|fluxcd\.io|helm\.sh|cattle\.io|kubectl\.kubernetes\.io)/.*"
    r"|app\.kubernetes\.io/(instance|managed-by)|cluster\.x-k8s\.io/conversion-data"
)
_OUR_SUFFIX = re.compile(r"-[0-9a-f]{10}$")
_LONGEST_STEM = 52  # with the suffix it still fits a label's value


def copy_object(raw: Raw, values: Mapping[Path, Any], name: str | None = None) -> Create:
    original = key_of(raw)
    patch, changed = make_patch(raw, values)
    digest = hashlib.sha256(json.dumps(changed["spec"], sort_keys=True, default=str).encode())
    stem = _OUR_SUFFIX.sub("", original.name)[:_LONGEST_STEM].rstrip("-.")
    metadata: Raw = {
        "name": name or f"{stem}-{digest.hexdigest()[:10]}",
        "namespace": original.namespace,
    }
    for section in "labels", "annotations":
        given = Fields(raw, Place(original)).strings("metadata", section)
        if kept := {key: each for key, each in given.items() if not _OTHERS_MARKERS.fullmatch(key)}:
            metadata[section] = kept
    copy = {
        "apiVersion": raw["apiVersion"],
        "kind": raw["kind"],
        "metadata": metadata,
        "spec": changed["spec"],
    }
    return Create(key_of(copy), copy, original, patch.edits)
