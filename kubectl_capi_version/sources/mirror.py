"""Lists that keep themselves current by watching, so that reading them again costs no request."""

import threading
from dataclasses import replace

from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Key, Raw
from kubectl_capi_version.schema.names import CLUSTER
from kubectl_capi_version.schema.raw import key_of, trim
from kubectl_capi_version.sources.refusal import Refusal
from kubectl_capi_version.sources.server import NotServed, Query, Server

_RETRY_SECONDS = 2


class Mirror:
    def __init__(self, server: Server, one_cluster: bool) -> None:
        self.changed = threading.Event()
        self._server = server
        self._one_cluster = one_cluster
        self._closed = threading.Event()
        self._watches: dict[Query, _Watch] = {}

    @property
    def stale(self) -> str:
        """Why it may be out of date, if it may."""
        return next((each.trouble for each in list(self._watches.values()) if each.trouble), "")

    def list(self, query: Query) -> dict[Key, Raw]:
        # Which objects are needed changes from look to look, so one watch serves all of a kind.
        if query.kind != CLUSTER:
            query = replace(query, name=None, labels=query.labels if self._one_cluster else "")
        watch = self._watches.setdefault(
            query, _Watch(self._server, query, self.changed, self._closed)
        )
        return watch.objects()

    def close(self) -> None:
        self._closed.set()


class _Watch:
    def __init__(
        self, server: Server, query: Query, changed: threading.Event, closed: threading.Event
    ) -> None:
        self.trouble = ""
        self._server, self._query, self._changed, self._closed = server, query, changed, closed
        self._lock = threading.Lock()
        self._objects: dict[Key, Raw] | None = None
        self._refusal: Failure | None = None

    def objects(self) -> dict[Key, Raw]:
        with self._lock:
            if self._objects is None and not self._refusal:
                try:
                    self._objects, version = self._server.list_with_version(self._query)
                except (NotServed, Refusal) as refusal:
                    if isinstance(refusal, Refusal) and refusal.is_passing:
                        raise
                    self._refusal = refusal
                else:
                    threading.Thread(target=self._follow, args=[version], daemon=True).start()
            if self._refusal:
                raise self._refusal
            return dict(self._objects or {})

    def _follow(self, version: str | None) -> None:
        """When a watch fails, because it has expired or for any other reason, list again."""
        while not self._closed.is_set():
            try:
                version = self._watch(version) if version else self._list()
            except Failure as failure:
                if not version:
                    self.trouble = str(failure)
                    self._changed.set()
                version = None
            if not version:
                self._closed.wait(_RETRY_SECONDS)

    def _list(self) -> str:
        objects, version = self._server.list_with_version(self._query)
        with self._lock:
            self._objects, self.trouble = objects, ""
        self._changed.set()
        return version

    def _watch(self, version: str) -> str | None:
        """Give the version to go on from, if the watch ended in good order."""
        last = None
        for event in self._server.watch(self._query, version):
            raw = event["object"]
            if event["type"] == "ERROR" or self._closed.is_set():
                return None
            last = raw["metadata"]["resourceVersion"]
            if event["type"] != "BOOKMARK":
                self._apply(key_of(raw), None if event["type"] == "DELETED" else trim(raw))
        return last

    def _apply(self, key: Key, raw: Raw | None) -> None:
        with self._lock:
            assert self._objects is not None
            if raw:
                self._objects[key] = raw
            else:
                self._objects.pop(key, None)
        self._changed.set()
