"""A variable's value against its OpenAPI schema, as Kubernetes reads such a schema."""

import json
import re
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.paths import value_at
from kubectl_capi_version.schema.fields import UNRENDERED

# These mean the same in JSON Schema's draft 4. Nothing else reaches the validator, so no `$ref`.
_SAME = re.compile(
    "type|required|enum|uniqueItems|m(in|ax)(Items|Properties|Length|imum)|exclusiveM(in|ax)imum"
)
_COMBINERS = ("allOf", "anyOf", "oneOf")
# Kubernetes ignores any format but these.
_CHECKED_FORMATS = re.compile(
    "bsonobjectid|uri|email|hostname|ipv4|ipv6|cidr|mac|uuid[345]?|isbn(10|13)?|creditcard|ssn"
    "|(hex|rgb)color|byte|date|duration|date-?time|k8s-.*"
)


def misfit(name: str, value: Any, schema: Raw) -> str:
    """Why the value does not fit, without quoting it; or nothing."""
    import fastjsonschema

    try:
        _validator(json.dumps(schema, default=str))(with_defaults(value, schema))
    except fastjsonschema.JsonSchemaValueException as error:
        unrendered = isinstance(error.value, str) and UNRENDERED.search(error.value)
        hint = "; render the manifest first" if unrendered else ""
        return f"{name}{str(error.message).removeprefix('data')}{hint}"
    except Exception:  # whatever a malformed schema makes of the validator
        return f"the schema of {name} is not valid"
    return ""


def blind_spots(value: Any, schema: Any) -> Iterator[str]:
    """Each part of a schema that bears on this value, and that `misfit` cannot check."""
    if value is None or not isinstance(schema, dict):
        return
    if schema.get("x-kubernetes-validations"):
        yield "it has a CEL rule"
    if _CHECKED_FORMATS.fullmatch(str(schema.get("format"))):
        yield f"it has the format {schema['format']}"
    if not _reads_the_same(str(schema.get("pattern", ""))):
        yield "its pattern needs Go"
    parts = [(value, schema.get("not"))]
    for word in _COMBINERS:
        if isinstance(schema.get(word), list):
            parts += [(value, each) for each in schema[word]]
    if isinstance(value, list):
        parts += [(each, schema.get("items")) for each in value]
    elif isinstance(value, dict):
        others = schema.get("additionalProperties")
        parts += [
            (each, value_at(schema, ("properties", name)) or others) for name, each in value.items()
        ]
    for part in parts:
        yield from blind_spots(*part)


@lru_cache(maxsize=256)
def _validator(schema: str) -> Callable[[Any], Any]:
    import fastjsonschema

    draft4 = {"$schema": "http://json-schema.org/draft-04/schema#"} | _translate(json.loads(schema))
    validator: Callable[[Any], Any] = fastjsonschema.compile(draft4, use_default=False)
    return validator


def _translate(schema: Raw, structural: bool = True) -> Raw:
    return dict(_keywords(schema, structural))


def _keywords(schema: Raw, structural: bool) -> Iterator[tuple[str, Any]]:
    # Cluster API refuses a field that the schema does not name.
    closed = schema.get("type") == "object" and not schema.get(
        "x-kubernetes-preserve-unknown-fields"
    )
    if structural and closed:
        yield "additionalProperties", False
    for word, value in schema.items():
        if _SAME.fullmatch(word) or (word == "pattern" and _reads_the_same(value)):
            yield word, value
        elif word == "properties":
            yield word, {name: _translate(each, structural) for name, each in value.items()}
        elif word in ("items", "additionalProperties", "not"):
            yield word, _translate(value, structural and word != "not")
        elif word in _COMBINERS:
            yield word, [_translate(each, structural=False) for each in value]
    if schema.get("x-kubernetes-int-or-string"):
        yield "type", ["integer", "string"]


def _reads_the_same(pattern: str) -> bool:
    """Python refuses, or warns of, the parts of Go's syntax that it does not share."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            return "[:" not in pattern and bool(re.compile(pattern))
        except (re.error, Warning, OverflowError):
            return False


def with_defaults(value: Any, schema: Raw) -> Any:
    """Fill in each missing field of an object that is there. A null counts as missing."""
    value = schema.get("default") if value is None else value
    if isinstance(value, float) and value.is_integer():
        return int(value)  # JSON has one kind of number
    if isinstance(value, list):
        return [with_defaults(each, schema.get("items", {})) for each in value]
    if not isinstance(value, dict):
        return value
    named, others = schema.get("properties", {}), schema.get("additionalProperties", {})
    defaulted = dict.fromkeys(name for name, each in named.items() if "default" in each)
    return {
        name: with_defaults(each, named.get(name, others))
        for name, each in (defaulted | value).items()
    }
