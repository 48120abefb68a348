"""From text on the command line to the values of variables and fields."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.cluster_class import ClusterClass
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.paths import Item
from kubectl_capi_version.model.secrets import hide_typed
from kubectl_capi_version.schema.values import misfit, with_defaults

Assignments = tuple[tuple[str, str], ...]


def decoded(text: str) -> Any:
    """Text as JSON, or else as it is."""
    with contextlib.suppress(ValueError, RecursionError):
        value = json.loads(text, parse_constant=str)
        return text if value is None else value
    return text


def variable_values(
    cluster: Cluster, cluster_class: ClusterClass | None, given: Iterable[tuple[str, str]]
) -> dict[Place, Any]:
    """A string variable takes the text as it is, so that 1.30 stays "1.30". Others take JSON."""

    def typed(name: str, text: str) -> Any:
        definition = cluster_class.variables.get(name) if cluster_class else None
        schema = definition.schema if definition else {}
        value = text if schema.get("type") == "string" else decoded(text)
        # Admission fills in the defaults, and what is read back must be what was shown.
        return value if misfit(name, value, schema) else with_defaults(value, schema)

    variables = cluster.topology_place.at("variables")
    return {variables.at(Item(name), "value"): typed(name, text) for name, text in given}


def variable_flags(given: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (f"--var={name}={hide_typed((name,), text, decoded(text))}" for name, text in given)
