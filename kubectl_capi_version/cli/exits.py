"""The one table from errors to exit codes."""

from enum import IntEnum

from kubectl_capi_version.model import errors


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    BLOCKED = 3
    TIMED_OUT = 4
    INTERRUPTED = 130
    CLOSED_PIPE = 141


_EXITS = {
    errors.BadUsage: Exit.USAGE,
    errors.Blocked: Exit.BLOCKED,
    errors.TimedOut: Exit.TIMED_OUT,
    errors.Interrupted: Exit.INTERRUPTED,
}


def exit_for(failure: errors.Failure) -> Exit:
    return next((code for kind, code in _EXITS.items() if isinstance(failure, kind)), Exit.FAILED)
