"""What to read from a management cluster, in rounds of parallel lists.

The first brings clusters and their groups. Later ones bring only what those show to be needed,
so the Machines of settled clusters are never read.
"""

import contextlib
import functools
import re
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.schema import names
from kubectl_capi_version.schema.snapshot import read_snapshot
from kubectl_capi_version.sources.mirror import Mirror
from kubectl_capi_version.sources.needs import references
from kubectl_capi_version.sources.reading import Lister, Reading
from kubectl_capi_version.sources.refusal import Unreachable
from kubectl_capi_version.sources.server import Query, Server
from kubectl_capi_version.sources.source import Denied, Depth, Source
from kubectl_capi_version.status.running import is_settled

_LABEL_VALUE = re.compile(r"[a-z0-9]([-.a-z0-9]{0,61}[a-z0-9])?")
_NAMES_PER_SELECTOR = 100
_TICK_SECONDS = 1
_BURST_SECONDS = 0.2


class Live(Source):
    def __init__(self, server: Server, lister: Lister | None = None) -> None:
        self.server = server
        self._lister = lister

    @property
    def namespace(self) -> str:
        return self.server.proxy.context.namespace

    def namespaces(self) -> list[str]:
        found = self.server.client.request("GET", "/api/v1/namespaces")
        return [each["metadata"]["name"] for each in found.get("items", ())]

    @contextlib.contextmanager
    def as_one_read(self) -> Iterator[None]:
        outer = self._lister
        self._lister = outer or functools.cache(self.server.list)
        try:
            yield
        finally:
            self._lister = outer

    def read(self, selection: Selection, depth: Depth, also: Collection[Key] = ()) -> Snapshot:
        reading = Reading(self.server, self._lister)
        read_groups(reading, [selection])
        snapshot = read_snapshot(reading.inventory, selection)
        if not snapshot.clusters and names.CLUSTER in reading.gaps:
            raise Denied(reading.gaps[names.CLUSTER])
        queries = [
            *machine_queries(snapshot.clusters, selection, depth),
            *reading.queries_for(also, False),
        ]
        while depth is not Depth.NAMES:
            needed = (key for cluster in snapshot.clusters for key in references(cluster, depth))
            if not reading.add([*queries, *reading.queries_for(needed, not selection.namespace)]):
                break
            snapshot, queries = read_snapshot(reading.inventory, selection), []
        return replace(snapshot, inventory=reading.inventory)

    def watch(self, selection: Selection, depth: Depth) -> Iterator[Snapshot]:
        with contextlib.closing(Mirror(self.server, one_cluster=bool(selection.name))) as mirror:
            mirrored = Live(self.server, mirror.list)
            snapshot, took = mirrored.load(selection, depth), 0.0
            while True:
                yield snapshot
                if mirror.changed.wait(_TICK_SECONDS):
                    # Changes come in bursts, and on a large fleet a look takes time.
                    time.sleep(max(_BURST_SECONDS, took))
                    mirror.changed.clear()
                    started = time.monotonic()
                    try:
                        snapshot = replace(mirrored.load(selection, depth), stale=mirror.stale)
                    except Unreachable as error:
                        snapshot = replace(snapshot, stale=str(error))
                        mirror.changed.set()
                    took = time.monotonic() - started


def read_groups(reading: Reading, selections: Sequence[Selection]) -> None:
    reading.add(query for selection in selections for query in _group_queries(selection))
    # That kind was only a guess; a later round asks again if it is really needed.
    reading.gaps.pop(names.KUBEADM_CONTROL_PLANE, None)


def _group_queries(selection: Selection) -> Iterator[Query]:
    yield Query(names.CLUSTER, selection.namespace, selection.name, selection.selector.text)
    own = _of_clusters([selection.name]) if selection.name else ""
    for kind in names.DEPLOYMENT, names.POOL, names.KUBEADM_CONTROL_PLANE:
        yield Query(kind, selection.namespace, labels=own)


def machine_queries(
    clusters: Sequence[Cluster], selection: Selection, depth: Depth
) -> Iterator[Query]:
    every = depth in (Depth.MACHINES, Depth.ROLLOUT)
    unsettled = sorted(
        {each.name for each in clusters if every or not all(map(is_settled, each.groups))}
    )
    if len(unsettled) > max(_NAMES_PER_SELECTOR, len(clusters) / 2):
        selectors = [""]
    else:
        starts = range(0, len(unsettled), _NAMES_PER_SELECTOR)
        selectors = [_of_clusters(unsettled[at : at + _NAMES_PER_SELECTOR]) for at in starts]
    for labels in selectors:
        for kind in names.MACHINE, names.MACHINE_SET:
            yield Query(kind, selection.namespace, labels=labels)


def _of_clusters(cluster_names: Sequence[str]) -> str:
    """A selector for what these clusters own, or for everything if a name cannot be a label."""
    if not all(map(_LABEL_VALUE.fullmatch, cluster_names)):
        return ""
    return f"{names.CLUSTER_LABEL} in ({','.join(cluster_names)})"
