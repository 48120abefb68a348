"""Changed copies of templates."""

import re
from collections.abc import Mapping
from typing import Any

from kubectl_capi_version.model.errors import BadUsage, Failure
from kubectl_capi_version.model.group import Template
from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.paths import Path, spell, value_at
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.plans.values import decoded
from kubectl_capi_version.schema.copies import copy_object
from kubectl_capi_version.schema.images import image_paths, image_values, takes_an_image
from kubectl_capi_version.schema.names import MACHINE_SPEC

_STEP = r"(?:^|\.)([^.\[\]]+)|\[([^\[\]]+)\]"


def copy_with(draft: Draft, template: Template, values: Mapping[Path, Any]) -> str:
    """Give the name of a template that is this one with these values under its spec."""
    raw = draft.now.inventory.objects[template.key]
    copy = copy_object(raw, {("spec", *path): value for path, value in values.items()})
    if not copy.edits:
        return template.key.name
    draft.create(copy)
    return copy.key.name


def for_image(template: Template, image: str) -> dict[Path, Any]:
    kind = template.key.kind.name
    if not (image_paths(kind) and takes_an_image(kind, _content(template))):
        raise BadUsage(
            f"--image does not know where {template.key} names its image; use `rotate --set "
            "PATH=VALUE`"
        )
    return image_values(kind, _content(template), image)


def for_assignment(template: Template, field: str, text: str) -> dict[Path, Any]:
    """A field that is there keeps its type. A new one takes JSON, or else text."""
    path, content = field_path(field), _content(template)
    for depth, step in enumerate(path):
        parent = value_at(content, path[:depth])
        if isinstance(step, int):
            fits = step <= len(parent) if isinstance(parent, list) else (parent, step) == (None, 0)
        else:
            fits = isinstance(parent, dict | None)
        if not fits:
            raise BadUsage(f"{template.key} cannot have {spell(('spec', *path[: depth + 1]))}")
    old = value_at(content, path)
    new = text if isinstance(old, str) else decoded(text)
    if old is not None and type(new) is not type(old) and {type(new), type(old)} != {int, float}:
        raise BadUsage(
            f"{spell(('spec', *path))} of {template.key} is of another type than that value"
        )
    return {path: new}


def field_path(field: str) -> Path:
    """Read `a.b[0].c[x.y/z]`, which starts at spec.template.spec unless it starts with `spec.`."""
    if not re.fullmatch(f"(?:{_STEP})+", field := field.removeprefix(".")):
        raise BadUsage(f'"{field}" is not a path like rootVolume.size or files[0].path')
    words = [dotted or bracketed for dotted, bracketed in re.findall(_STEP, field)]
    steps = tuple(int(word) if word.isdecimal() else word for word in words)
    return steps[1:] if steps[0] == "spec" and steps[1:] else (*MACHINE_SPEC, *steps)


def _content(template: Template) -> Raw:
    if template.content is None:
        raise Failure(f"{template.key} {template.lack}")
    return template.content
