"""The ways in which a command can end badly. `cli.main` gives each its exit code."""

from collections.abc import Iterable

from kubectl_capi_version.model.command import Advice


class Failure(Exception):
    """What went wrong, in one line, and the commands that would help."""

    def __init__(self, message: str, advice: Iterable[Advice] = ()) -> None:
        super().__init__(message)
        self.advice = tuple(advice)


class BadUsage(Failure):
    """The command line cannot be acted on as it stands."""


class Blocked(Failure):
    """A rule stops the change, or a group needs a person."""


class TimedOut(Failure):
    """What was waited for did not come in time."""


class Interrupted(Failure):
    """The user stopped it, and should know how far it got."""


class NotConcerned(BadUsage):
    """A change is not for this cluster. In a fleet, that is no fault."""
