"""A write with admission's version checks off, which must never be left so."""

import contextlib
import signal
import time
from collections.abc import Iterator

from kubectl_capi_version.apply.writes import Lock, send
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.paths import value_at
from kubectl_capi_version.model.plan import Patch
from kubectl_capi_version.schema.unsafe import removal_command, unsafe_place
from kubectl_capi_version.sources.refusal import never_landed
from kubectl_capi_version.sources.server import Query, Server

_PAUSES = (0, 0.2, 0.5, 1, 2)
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class ChecksLeftOff(Failure):
    """The unsafe annotation is, or may be, still on the Cluster."""

    def __init__(self, risk: str, cluster: Key, cause: Failure) -> None:
        super().__init__(
            f"{risk} {cluster}, with its version checks off: {cause}",
            [Advice("To remove it", removal_command(cluster))],
        )


def send_unchecked(server: Server, write: Patch, removal: Patch, lock: Lock) -> None:
    try:
        send(server, write, lock)
    except Failure as error:
        if not (never_landed(error) or _remove(server, removal)):
            risk = "a write that was not confirmed may yet put the unsafe annotation on"
            raise ChecksLeftOff(risk, write.key, error) from None
        raise
    _remove(server, removal)


def _remove(server: Server, removal: Patch) -> bool:
    """See to it that the annotation is not there, and say whether it is known to have been."""
    for pause in _PAUSES:
        time.sleep(pause)
        try:
            server.reconnect_if_cut()
            send(server, removal, Lock.IDENTITY)
        except Failure as error:
            cause = error
        else:
            return True
        with contextlib.suppress(Failure):
            if not _is_there(server, removal):
                return False
    raise ChecksLeftOff("the unsafe annotation may still be on", removal.key, cause)


def _is_there(server: Server, removal: Patch) -> bool:
    key = removal.key
    raw = server.list(Query(key.kind, key.namespace, key.name)).get(key)
    return value_at(raw, unsafe_place(key).path) is not None


@contextlib.contextmanager
def signals_held() -> Iterator[None]:
    """Act on an interrupt only afterwards, and not at all if there is a failure to report."""
    received: list[int] = []
    handlers = {
        each: signal.signal(each, lambda number, _: received.append(number)) for each in _SIGNALS
    }
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
    if received:
        raise KeyboardInterrupt
