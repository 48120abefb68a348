"""What to read from a management cluster: two rounds of parallel lists.

The first brings clusters and their groups. The second brings only what those show to be
needed, so the Machines of settled clusters are never read.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.group import Role
from kubectl_capi_version.model.objects import Inventory, Key, Kind, Raw
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.schema import names
from kubectl_capi_version.schema.snapshot import read_snapshot
from kubectl_capi_version.sources.refusal import Refusal
from kubectl_capi_version.sources.server import CONCURRENCY, NotServed, Query, Server
from kubectl_capi_version.sources.source import Depth, Source
from kubectl_capi_version.status.preflight import refusing_check
from kubectl_capi_version.status.running import is_settled

_LABEL_VALUE = re.compile(r"[a-z0-9]([-.a-z0-9]{0,61}[a-z0-9])?")
_NAMES_PER_SELECTOR = 100


class Live(Source):
    def __init__(self, server: Server) -> None:
        self.server = server

    @property
    def namespace(self) -> str:
        return self.server.proxy.context.namespace

    def namespaces(self) -> list[str]:
        found = self.server.client.request("GET", "/api/v1/namespaces")
        return [each["metadata"]["name"] for each in found.get("items", ())]

    def read(self, selection: Selection, depth: Depth) -> Snapshot:
        reading = _Reading(self.server)
        reading.add(_first_round(selection))
        snapshot = read_snapshot(reading.inventory, selection)
        if not snapshot.clusters and names.CLUSTER in reading.gaps:
            raise Failure(reading.gaps[names.CLUSTER])
        # That kind was only a guess; the second round asks again if it is really needed.
        reading.gaps.pop(names.KUBEADM_CONTROL_PLANE, None)
        if depth is not Depth.NAMES and (
            queries := list(_second_round(snapshot, selection, depth))
        ):
            reading.add(queries)
            snapshot = read_snapshot(reading.inventory, selection)
        return Snapshot(snapshot.clusters, reading.inventory)


class _Reading:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.objects: dict[Key, Raw] = {}
        self.seen: set[Kind] = set()
        self.gaps: dict[Kind, str] = {}

    @property
    def inventory(self) -> Inventory:
        return Inventory(self.objects, frozenset(self.seen - self.gaps.keys()), dict(self.gaps))

    def add(self, queries: Sequence[Query]) -> None:
        assert self.server.client  # connect once, before the threads need it
        pool = ThreadPoolExecutor(CONCURRENCY)
        try:
            for found in pool.map(self._list, queries):
                self.objects.update(found)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _list(self, query: Query) -> dict[Key, Raw]:
        self.seen.add(query.kind)
        try:
            return self.server.list(query)
        except NotServed as error:
            if query.kind == names.CLUSTER:
                versions = " or ".join(names.API_VERSIONS)
                raise Failure(f"Cluster API is not installed: {error} in {versions}") from None
            if query.kind.group != names.CORE:
                self.gaps[query.kind] = str(error)
        except Refusal as refusal:
            if refusal.code != HTTPStatus.FORBIDDEN:
                raise Failure(f"cannot list {query.kind.resource}: {refusal}") from None
            self.gaps[query.kind] = f"missing permission: {refusal}"
        return {}


def _first_round(selection: Selection) -> list[Query]:
    own = _of_clusters([selection.name]) if selection.name else ""
    kinds = names.DEPLOYMENT, names.POOL, names.KUBEADM_CONTROL_PLANE
    return [
        Query(names.CLUSTER, selection.namespace, selection.name, selection.selector.text),
        *(Query(kind, selection.namespace, labels=own) for kind in kinds),
    ]


def _second_round(snapshot: Snapshot, selection: Selection, depth: Depth) -> Iterator[Query]:
    clusters = snapshot.clusters
    unsettled = sorted({each.name for each in clusters if not all(map(is_settled, each.groups))})
    if len(unsettled) > max(_NAMES_PER_SELECTOR, len(clusters) / 2):
        selectors = [""]
    else:
        starts = range(0, len(unsettled), _NAMES_PER_SELECTOR)
        selectors = [_of_clusters(unsettled[at : at + _NAMES_PER_SELECTOR]) for at in starts]
    for labels in selectors:
        for kind in names.MACHINE, names.MACHINE_SET:
            yield Query(kind, selection.namespace, labels=labels)
    needed = {key for cluster in clusters for key in _references(cluster, depth)}
    yield from _by_key(needed - snapshot.inventory.objects.keys(), selection)


def _references(cluster: Cluster, depth: Depth) -> Iterator[Key]:
    if cluster.control_plane.key:
        yield cluster.control_plane.key
    if cluster.class_key and depth is Depth.PLAN:
        yield cluster.class_key
    for worker in cluster.workers:
        # A deployment's bootstrap template may skip a preflight check.
        matters = depth is Depth.PLAN or refusing_check(cluster, worker)
        if worker.role is Role.DEPLOYMENT and worker.bootstrap and worker.reported and matters:
            yield worker.bootstrap


def _by_key(keys: Iterable[Key], selection: Selection) -> Iterator[Query]:
    """Ask for a few objects by name, and for many by their kind."""
    by_kind = defaultdict(list)
    for key in sorted(keys):
        by_kind[key.kind].append(key)
    for kind, wanted in by_kind.items():
        if len(wanted) <= CONCURRENCY:
            yield from (Query(kind, key.namespace, key.name) for key in wanted)
        elif selection.namespace:
            yield from (Query(kind, each) for each in {key.namespace for key in wanted})
        else:
            yield Query(kind, None)


def _of_clusters(cluster_names: Sequence[str]) -> str:
    """A selector for what these clusters own, or for everything if a name cannot be a label."""
    if not all(map(_LABEL_VALUE.fullmatch, cluster_names)):
        return ""
    return f"{names.CLUSTER_LABEL} in ({','.join(cluster_names)})"
