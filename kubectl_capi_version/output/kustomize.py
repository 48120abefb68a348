"""Writes as patches for Kustomize."""

import json
from collections.abc import Sequence
from typing import Any

from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.paths import Path
from kubectl_capi_version.model.plan import Create, Patch, Write
from kubectl_capi_version.model.secrets import hide
from kubectl_capi_version.output.documents import serialize
from kubectl_capi_version.schema.patches import make_patch


def kustomize_text(writes: Sequence[Write]) -> str:
    unique = {
        each.key: each for each in writes if isinstance(each, Create) or _values(each)
    }.values()
    return "\n---\n".join(
        _resource(each) if isinstance(each, Create) else _patch(each) for each in unique
    )


def _resource(write: Create) -> str:
    if hide((), write.object) != write.object:
        raise Failure(
            f"{write.original} may hold secrets, so its copy is not printed; use --write-to"
        )
    return f"# A new object: add it under `resources`.\n{serialize(write.object, 'yaml')}"


def _patch(write: Patch) -> str:
    """Kustomize would replace a whole list of a custom resource, so a list takes a JSON patch."""
    key = write.key
    if any(hide(edit.path, edit.new) != edit.new for edit in write.edits):
        raise Failure(f"the patch of {key} may hold a secret, so it is not printed; use --write-to")
    values = _values(write)
    # These are patterns. To a patch, an object whose namespace is set later is still in "default".
    namespaces = "|".join(dict.fromkeys([key.namespace, "default"]))
    target = json.dumps(
        {"group": key.kind.group, "kind": key.kind.name, "name": key.name, "namespace": namespaces}
    )
    heading = f"# Add it under `patches`, with target: {target}"
    if any(not isinstance(step, str) for path in values for step in path):
        patch, _ = make_patch(_as_in_git(write.base), values)
        return f"{heading}\n{serialize(patch.operations, 'yaml')}"
    merge: Raw = {
        "apiVersion": write.base["apiVersion"],
        "kind": key.kind.name,
        "metadata": {"name": key.name, "namespace": key.namespace},
    }
    for (*parents, last), value in values.items():
        holder = merge
        for step in parents:
            holder = holder.setdefault(str(step), {})
        holder[str(last)] = value
    return f"{heading}\n{serialize(merge, 'yaml')}"


def _values(write: Patch) -> dict[Path, Any]:
    """A patch cannot ask for a field that the cluster lacks to be absent."""
    return {edit.path: edit.new for edit in write.edits if edit.old != edit.new}


def _as_in_git(value: Any) -> Any:
    """Without the empty maps that only the server adds."""
    if isinstance(value, dict):
        return {name: _as_in_git(each) for name, each in value.items() if each != {}}
    return list(map(_as_in_git, value)) if isinstance(value, list) else value
