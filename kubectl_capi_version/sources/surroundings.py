"""The live objects that some manifests would replace, and all that those bear on."""

from collections.abc import Iterator
from dataclasses import replace

from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.inventory import Inventory, PinField
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.schema import names
from kubectl_capi_version.schema.cluster_class import read_class
from kubectl_capi_version.schema.overlay import overlay
from kubectl_capi_version.schema.snapshot import read_snapshot
from kubectl_capi_version.schema.topology import field_pins
from kubectl_capi_version.sources.live import machine_queries, read_groups
from kubectl_capi_version.sources.needs import references
from kubectl_capi_version.sources.reading import Reading
from kubectl_capi_version.sources.server import CONCURRENCY, Server
from kubectl_capi_version.sources.source import Depth

_EVERYWHERE = Selection(None)


def surroundings(server: Server, manifests: Inventory) -> Inventory:
    for key, raw in manifests.objects.items():
        if key.kind.group != names.CORE:  # so that the two can be compared field by field
            server.prefer(key.kind, raw["apiVersion"].rpartition("/")[2])
    reading, scopes = _read_groups(server, manifests)
    clusters = read_snapshot(reading.inventory, _EVERYWHERE).clusters
    queries = [
        query
        for scope in scopes
        for query in machine_queries(list(filter(scope.includes, clusters)), scope, Depth.TEMPLATES)
    ]
    everywhere = _EVERYWHERE in scopes
    while True:
        queries += reading.queries_for(_needed(reading.inventory, manifests), everywhere)
        if not reading.add(queries):
            break
        queries = []
    pins = any(
        key.kind == names.CLUSTER and field_pins(raw) for key, raw in manifests.objects.items()
    )
    return replace(reading.inventory, pin_field=server.pin_field() if pins else PinField.UNKNOWN)


def _read_groups(server: Server, manifests: Inventory) -> tuple[Reading, list[Selection]]:
    """Read as little as will do. A class may be used from any namespace."""
    keys = [key for key in manifests.objects if _is_judged(key)]
    namespaces = sorted({key.namespace for key in keys})
    has_class = any(key.kind == names.CLUSTER_CLASS for key in keys)
    reading, denied = Reading(server), None
    if has_class or len(namespaces) > CONCURRENCY:
        read_groups(reading, [_EVERYWHERE])
        if not reading.gaps:
            return reading, [_EVERYWHERE]
        reading, denied = Reading(server), reading.gaps.get(names.CLUSTER)
    one_cluster = len(keys) == 1 and keys[0].kind == names.CLUSTER
    scopes = [Selection(each, keys[0].name if one_cluster else None) for each in namespaces]
    read_groups(reading, scopes)
    if names.CLUSTER in reading.gaps:
        raise Failure(reading.gaps[names.CLUSTER])
    if denied and has_class:
        reading.gaps[names.CLUSTER] = denied
    return reading, scopes


def _is_judged(key: Key) -> bool:
    return key.kind in names.JUDGED_KINDS or key.kind.name.endswith(("Template", "ControlPlane"))


def _needed(live: Inventory, manifests: Inventory) -> Iterator[Key]:
    """What is referred to, before the manifests are applied and after."""
    yield from filter(_is_judged, manifests.objects)
    for inventory in live, overlay(live, manifests)[0]:
        for cluster in read_snapshot(inventory, _EVERYWHERE).clusters:
            yield from references(cluster, Depth.TEMPLATES)
        for key in inventory.objects:
            if key.kind == names.CLUSTER_CLASS:
                yield from (each.key for each in read_class(inventory, key).templates.values())
