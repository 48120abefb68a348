"""The ways in which a command can end badly. `cli.main` gives each its exit code."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Command:
    """One of our own commands to suggest. The connection flags are added when it is printed."""

    namespace: str | None
    words: tuple[str, ...]

    def plus(self, *words: str) -> "Command":
        return Command(self.namespace, (*self.words, *words))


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
