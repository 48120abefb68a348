"""The ways in which a command can end badly. `cli.main` gives each its exit code."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kubectl_capi_version.model.objects import Key


@dataclass(frozen=True, slots=True)
class Command:
    """A command to suggest. The connection flags are added when it is printed."""

    namespace: str | None
    words: tuple[str, ...]
    ours: bool = True  # or else kubectl's own

    @staticmethod
    def on(key: Key, verb: str, *words: str) -> "Command":
        """A kubectl command on one object."""
        return Command(key.namespace, (verb, f"{key.kind.resource}/{key.name}", *words), ours=False)

    def plus(self, *words: str) -> "Command":
        return replace(self, words=(*self.words, *words))


@dataclass(frozen=True, slots=True)
class Advice:
    lead: str
    command: Command


class Failure(Exception):
    """What went wrong, in one line, and the commands that would help."""

    def __init__(self, message: str, commands: Iterable[Command] = ()) -> None:
        super().__init__(message)
        self.commands = tuple(commands)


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
