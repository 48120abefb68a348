"""The bytes of a file, read as JSON or YAML documents."""

import json
import re
from collections.abc import Iterator
from typing import Any

from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.paths import Path

_CONTENT = re.compile(r"\S")


def parse(data: bytes, name: str) -> tuple[list[Any], bool]:
    """Give the documents, and whether they are YAML."""
    try:
        return list(_json_documents(data)), False  # many times faster than as YAML
    except ValueError:
        return _yaml_documents(data, name), True
    except RecursionError:
        raise Failure(f"{name} is nested too deeply") from None


def _json_documents(data: bytes) -> Iterator[Any]:
    """Several documents may follow one another, as jq prints them."""
    text, decoder, position = data.decode(json.detect_encoding(data)), json.JSONDecoder(), 0
    while start := _CONTENT.search(text, position):
        document, position = decoder.raw_decode(text, start.start())
        yield document


def _yaml_documents(data: bytes, name: str) -> list[Any]:
    import yaml

    from kubectl_capi_version.sources.yaml_loader import Loader

    # The library's own messages quote the file, which may hold secrets.
    try:
        return list(yaml.load_all(data, Loader))
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "; if it is a template, render it first" if b"{{" in data else ""
        hint = hint or ("; YAML is indented with spaces, never tabs" if b"\n\t" in data else "")
        raise Failure(
            f"{name}{line}: cannot be read as YAML or JSON: {error.problem}{hint}"
        ) from None
    except yaml.reader.ReaderError as error:
        raise Failure(f"{name} is not UTF-8 or UTF-16 text: {error.reason}") from None
    except (ValueError, LookupError):
        raise Failure(f"{name}: cannot be read as YAML: a value does not fit its type") from None


def maps_in(value: Any, path: Path = ()) -> Iterator[tuple[Path, Raw]]:
    """Whatever may be an object, taken out of any lists."""
    if isinstance(value, list):
        for index, each in enumerate(value):
            yield from maps_in(each, (*path, index))
    elif isinstance(value, dict) and isinstance(value.get("items"), list):
        yield from maps_in(value["items"], (*path, "items"))
    elif isinstance(value, dict):
        yield path, value


def is_custom(raw: Raw) -> bool:
    """Whether it is an object that may be Cluster API's or a provider's."""
    api_version = raw.get("apiVersion")
    return isinstance(raw.get("kind"), str) and isinstance(api_version, str) and "." in api_version
