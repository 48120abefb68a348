"""Requests to the API server, with its errors translated once."""

import contextlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import urllib3

from kubectl_capi_version import __version__
from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.schema.names import UNSAFE
from kubectl_capi_version.sources.importing import import_alone
from kubectl_capi_version.sources.refusal import Unreachable, translate

_rest = import_alone("kubernetes.client.rest")
_configuration = import_alone("kubernetes.client.configuration")


class Client:
    def __init__(
        self, pool: urllib3.PoolManager, timeout: float | None, warn: Callable[[str], None]
    ) -> None:
        self._timeout = timeout
        self._warn = warn
        configuration = _configuration.Configuration()
        configuration.proxy = None  # kubectl sees to HTTPS_PROXY
        self._api = _rest.RESTClientObject(configuration)
        self._api.pool_manager = pool

    def request(
        self, method: str, path: str, query: Mapping[str, object] | None = None, body: Any = None
    ) -> Raw:
        content = "application/json-patch+json" if method == "PATCH" else "application/json"
        headers = {"Accept-Encoding": "gzip", "Content-Type": content}
        with _translated(self._timeout):
            reply = self._send(method, path, query or {}, headers, body, self._timeout)
            answer: Raw = json.loads(reply.data)
        for warning in reply.headers.getlist("Warning"):
            if UNSAFE not in warning:  # the plan says that, and a rehearsal would say it first
                self._warn(warning.removeprefix("299 - ").strip('"').replace('\\"', '"'))
        return answer

    def stream(self, path: str, query: Mapping[str, object], timeout: float) -> Iterator[Raw]:
        """The documents of a reply that has one per line, as they come."""
        with (
            _translated(timeout),
            contextlib.closing(self._send("GET", path, query, {}, None, timeout)) as reply,
        ):
            yield from map(json.loads, reply)

    def _send(
        self,
        method: str,
        path: str,
        query: Mapping[str, object],
        headers: Mapping[str, str],
        body: Any,
        timeout: float | None,
    ) -> Any:
        return self._api.request(
            method,
            f"http://localhost{path}",
            query_params=[(name, value) for name, value in query.items() if value],
            headers={
                "Accept": "application/json",
                "User-Agent": f"capi-version/{__version__}",
                **headers,
            },
            body=body,
            _preload_content=False,
            _request_timeout=timeout and (timeout, timeout),
        )


@contextlib.contextmanager
def _translated(timeout: float | None) -> Iterator[None]:
    try:
        yield
    except _rest.ApiException as error:
        raise translate(error.status, error.body or b"") from None
    except urllib3.exceptions.ReadTimeoutError:
        raise Unreachable(
            f"the API server did not answer within {timeout:g}s (see --request-timeout)"
        ) from None
    except (urllib3.exceptions.HTTPError, OSError):
        raise Unreachable("the connection to the API server was lost") from None
    except ValueError:
        raise Unreachable("the reply is not JSON; is this a Kubernetes API server?") from None
