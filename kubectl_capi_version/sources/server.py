"""A management cluster's objects by kind: finding the API version, and paging."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from typing import TYPE_CHECKING
from urllib.parse import quote

from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.inventory import PinField
from kubectl_capi_version.model.objects import Key, Kind, Raw
from kubectl_capi_version.model.paths import value_at
from kubectl_capi_version.schema import names
from kubectl_capi_version.schema.raw import key_of, trim
from kubectl_capi_version.sources.proxy import Proxy
from kubectl_capi_version.sources.refusal import Refusal

if TYPE_CHECKING:
    from kubectl_capi_version.sources.client import Client

CONCURRENCY = 6
_PAGE = 500
_LIST_ATTEMPTS = 3
_WATCH_SECONDS = 120

Listed = tuple[dict[Key, Raw], str]  # the objects, and the resourceVersion that they are of


@dataclass(frozen=True, slots=True)
class Query:
    kind: Kind
    namespace: str | None
    name: str | None = None
    labels: str = ""


class NotServed(Failure):
    """The server has no such kind."""


class Server:
    def __init__(self, proxy: Proxy, timeout: float | None, warn: Callable[[str], None]) -> None:
        self.proxy = proxy
        self._timeout = timeout
        self._warn = warn
        self._served: dict[Kind, str] = {}  # the API version to try first
        self._discovered: dict[str, Sequence[str]] = {}  # the versions of each API group

    @cached_property
    def client(self) -> "Client":
        # The proxy starts while this is imported.
        from kubectl_capi_version.sources.client import Client
        from kubectl_capi_version.sources.transport import pool_manager

        return Client(pool_manager(self.proxy, CONCURRENCY, self._warn), self._timeout, self._warn)

    def reconnect_if_cut(self) -> None:
        """A signal to the whole process group ends the proxy too."""
        if self.proxy.has_ended:
            self.proxy = self.proxy.again()
            del self.client

    def prefer(self, kind: Kind, version: str) -> None:
        """Read a kind in this API version, if the server has it."""
        self._served[kind] = version

    def pin_field(self) -> PinField:
        """Whether Clusters have the pin field, by the schema that every user may read."""
        try:
            spec = self.client.request("GET", f"/openapi/v3/apis/{names.CORE}/v1beta2")
        except Refusal as refusal:
            return PinField.MISSING if refusal.code == HTTPStatus.NOT_FOUND else PinField.UNKNOWN
        schema = value_at(spec, ("components", "schemas", "io.x-k8s.cluster.v1beta2.Cluster"))
        for name in "spec", "topology", "workers", "machineDeployments":
            schema = value_at(schema, ("properties", name))
        fields = value_at(schema, ("items", "properties"))
        if not fields:
            return PinField.UNKNOWN
        return PinField.PRESENT if "version" in fields else PinField.MISSING

    def list(self, query: Query) -> dict[Key, Raw]:
        return self.list_with_version(query)[0]

    def watch(self, query: Query, resource_version: str) -> Iterator[Raw]:
        """The events since a list. The server ends it after a while, so a dead one is noticed."""
        parameters = _selectors(query) | {
            "watch": "true",
            "resourceVersion": resource_version,
            "allowWatchBookmarks": "true",
            "timeoutSeconds": _WATCH_SECONDS,
        }
        return self.client.stream(
            _collection(query, self._served[query.kind]), parameters, _WATCH_SECONDS + 15
        )

    def list_with_version(self, query: Query) -> Listed:
        for version in self._versions(query.kind):
            try:
                found = self._list(query, version)
            except Refusal as refusal:
                if refusal.code != HTTPStatus.NOT_FOUND:
                    raise
            else:
                self._served[query.kind] = version
                return found
        raise NotServed(f"the server has no {query.kind.resource}")

    def _versions(self, kind: Kind) -> Iterator[str]:
        """The API versions to try. Cluster API's own kinds need no discovery."""
        if kind in self._served:
            yield self._served[kind]
        kubeadm = names.KUBEADM_CONTROL_PLANE, names.KUBEADM_TEMPLATE
        if kind.group == names.CORE or kind in kubeadm:
            yield from names.API_VERSIONS
            return
        if kind.group not in self._discovered:
            self._discovered[kind.group] = self._discover(kind.group)
        yield from self._discovered[kind.group]

    def _discover(self, group: str) -> Sequence[str]:
        try:
            found = self.client.request("GET", _path(group))
        except Refusal as refusal:
            if refusal.code != HTTPStatus.NOT_FOUND:
                raise
            return ()
        return [each["version"] for each in found.get("versions", ())]

    def _list(self, query: Query, version: str, attempts: int = _LIST_ATTEMPTS) -> Listed:
        objects: dict[Key, Raw] = {}
        try:
            for page in self._pages(query, version):
                objects.update((key_of(raw), trim(raw)) for raw in page["items"])
        except Refusal as refusal:
            if refusal.code != HTTPStatus.GONE or attempts == 1:
                raise
            return self._list(query, version, attempts - 1)  # the continue token expired
        return objects, page["metadata"].get("resourceVersion", "")

    def _pages(self, query: Query, version: str) -> Iterator[Raw]:
        parameters = _selectors(query) | {"limit": _PAGE}
        while True:
            page = self.client.request("GET", _collection(query, version), parameters)
            if not isinstance(page, dict) or "items" not in page:
                raise Failure("the reply is not a list; is this a Kubernetes API server?")
            yield page
            parameters["continue"] = page["metadata"].get("continue")
            if not parameters["continue"]:
                return


def _collection(query: Query, version: str) -> str:
    scope = ("namespaces", query.namespace) if query.namespace else ()
    return _path(query.kind.group, version, *scope, query.kind.plural)


def _selectors(query: Query) -> dict[str, object]:
    return {
        "labelSelector": query.labels,
        "fieldSelector": query.name and f"metadata.name={_escape(query.name)}",
    }


def object_path(raw: Raw, named: bool = True) -> str:
    kind, namespace, name = key_of(raw)
    collection = *raw["apiVersion"].split("/"), "namespaces", namespace, kind.plural
    return _path(*collection, name) if named else _path(*collection)


def _path(*segments: str) -> str:
    return "/apis/" + "/".join(quote(segment, safe="") for segment in segments)


def _escape(value: str) -> str:
    """Make text mean itself in a field selector."""
    return value.replace("\\", "\\\\").replace(",", "\\,").replace("=", "\\=")
