"""Finding and setting the image of a provider's machine template or pool."""

import re
from typing import Any

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.paths import Path, value_at
from kubectl_capi_version.schema.names import MACHINE_SPEC
from kubectl_capi_version.schema.providers import provider_of

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def image_paths(kind: str) -> list[Path]:
    """The paths under a template's spec, or under that of a provider's pool."""
    return [(*_root(kind), *each.split(".")) for each in provider_of(kind).image.split()]


def takes_an_image(kind: str, content: Raw) -> bool:
    """Not where the image's section is there, but holds another alternative than the image's."""
    paths = image_paths(kind)
    section = value_at(content, paths[0][: len(_root(kind)) + 1])
    return not section or any(value_at(content, path[:-1]) is not None for path in paths)


def _root(kind: str) -> Path:
    return MACHINE_SPEC if kind.endswith("Template") else ()


def image_values(kind: str, content: Raw, image: str) -> dict[Path, Any]:
    """Set the image in the way that the template uses, and remove any other way."""
    paths = image_paths(kind)
    # Where an id and a name are both possible, the image itself says which it is.
    by_id = [path for path in paths[1:] if path[-1] == "id"]
    by_name = [path for path in paths if path not in by_id]
    in_use = [path for path in by_name if isinstance(value_at(content, path), str | int)]
    chosen = by_id[0] if by_id and _UUID.fullmatch(image) else (in_use or paths)[0]
    numeric = isinstance(value_at(content, chosen), int) and image.isdecimal()
    return dict.fromkeys(paths) | {chosen: int(image) if numeric else image}
