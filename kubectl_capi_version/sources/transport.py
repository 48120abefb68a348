"""Connections to the proxy's socket, which give way to a busy server as kubectl's do."""

import socket
from collections.abc import Callable
from http import HTTPStatus

import urllib3

from kubectl_capi_version.sources.proxy import Proxy

_UNNOTICED_SECONDS = 1


def pool_manager(
    proxy: Proxy, connections: int, warn: Callable[[str], None]
) -> urllib3.PoolManager:
    path = proxy.socket

    class Connection(urllib3.connection.HTTPConnection):
        def connect(self) -> None:
            self.sock = socket.socket(socket.AF_UNIX)
            self.sock.connect(path)

    class Pool(urllib3.HTTPConnectionPool):
        ConnectionCls = Connection

    class Retry(urllib3.Retry):
        """Retry when the server asks for it with Retry-After, and never otherwise."""

        def is_retry(self, method: str, status_code: int, has_retry_after: bool = False) -> bool:
            # A write that was throttled has not been looked at. One that failed may have landed.
            failed_read = method == "GET" and status_code >= HTTPStatus.INTERNAL_SERVER_ERROR
            return has_retry_after and (failed_read or status_code == HTTPStatus.TOO_MANY_REQUESTS)

        def sleep(self, response: urllib3.BaseHTTPResponse | None = None) -> None:
            seconds = (response and self.get_retry_after(response)) or 0
            if seconds > _UNNOTICED_SECONDS:
                warn(f"the server is busy, and asks us to wait {seconds:.0f}s")
            proxy.pause(seconds)

    retry = Retry(
        total=10, connect=False, read=False, other=0, redirect=False, raise_on_status=False
    )
    manager = urllib3.PoolManager(maxsize=connections, retries=retry)
    manager.pool_classes_by_scheme = {"http": Pool}
    return manager
