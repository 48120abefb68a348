"""Results for programs."""

import json
from typing import Any

from kubectl_capi_version.model.objects import Raw


def document(kind: str, **content: Any) -> Raw:
    return {"apiVersion": "capi-version/v1", "kind": kind, **content}


def optional(value: object) -> str | None:
    return None if value is None else str(value)


def serialize(content: Raw | list[Raw], form: str) -> str:
    """Both forms escape every character that is not printable ASCII."""
    if form == "json":
        return json.dumps(content, indent=2)
    import yaml

    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return yaml.dump(content, Dumper=dumper, sort_keys=False).rstrip("\n")
