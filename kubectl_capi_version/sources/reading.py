"""Objects gathered from a server by parallel lists, with a note of what could not be had."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.model.objects import Key, Kind, Raw
from kubectl_capi_version.schema import names
from kubectl_capi_version.sources.refusal import Refusal, Unreachable
from kubectl_capi_version.sources.server import CONCURRENCY, NotServed, Query, Server

Lister = Callable[[Query], dict[Key, Raw]]


class Reading:
    def __init__(self, server: Server, lister: Lister | None = None) -> None:
        self.gaps: dict[Kind, str] = {}
        self._server = server
        self._lister = lister or server.list
        self._objects: dict[Key, Raw] = {}
        self._seen: set[Key] = set()
        self._asked: set[Key] = set()

    @property
    def inventory(self) -> Inventory:
        return Inventory(self._objects, frozenset(self._seen), dict(self.gaps))

    def add(self, queries: Iterable[Query]) -> bool:
        """Make these lists, and say whether there were any."""
        pending = list(dict.fromkeys(queries))
        assert self._server.client  # connect once, before the threads need it
        pool = ThreadPoolExecutor(CONCURRENCY)
        try:
            for found in pool.map(self._list, pending):
                self._objects.update(found)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return bool(pending)

    def queries_for(self, keys: Iterable[Key], everywhere: bool) -> Iterator[Query]:
        """Ask for those not yet asked for: a few objects by name, and many by their kind."""
        by_kind = defaultdict(list)
        for key in sorted({*keys} - self._objects.keys() - self._asked):
            self._asked.add(key)
            if key.name and key.kind.group:
                by_kind[key.kind].append(key)
        for kind, wanted in by_kind.items():
            namespaces = sorted({key.namespace for key in wanted})
            if len(wanted) <= CONCURRENCY:
                yield from (Query(kind, key.namespace, key.name) for key in wanted)
            elif everywhere and len(namespaces) > 1:
                yield Query(kind, None)
            else:
                yield from (Query(kind, namespace) for namespace in namespaces)

    def _list(self, query: Query) -> dict[Key, Raw]:
        try:
            found = self._lister(query)
        except NotServed as error:
            if query.kind == names.CLUSTER:
                versions = " or ".join(names.API_VERSIONS)
                raise Failure(f"Cluster API is not installed: {error} in {versions}") from None
            if query.kind.group != names.CORE:
                self.gaps[query.kind] = str(error)
            if query.kind.name.endswith("ControlPlane"):
                return {}  # it may well run, though its provider is gone
            found = {}
        except Refusal as refusal:
            if refusal.code != HTTPStatus.FORBIDDEN:
                failure = Unreachable if refusal.is_passing else Failure
                raise failure(f"cannot list {query.kind.resource}: {refusal}") from None
            self.gaps[query.kind] = f"missing permission: {refusal}"
            return {}
        self._seen.add(Key(query.kind, query.namespace or "", query.name or ""))
        return found
