"""Commands that the plugin suggests."""

import json
from dataclasses import dataclass, replace

from kubectl_capi_version.model.objects import Key, Raw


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

    @staticmethod
    def patch(key: Key, change: Raw) -> "Command":
        return Command.on(key, "patch", "--type=merge", "-p", json.dumps(change))

    def plus(self, *words: str) -> "Command":
        return replace(self, words=(*self.words, *words))

    def allowing(self, *rules: str) -> "Command":
        return self.plus(*(f"--allow={rule}" for rule in rules))


@dataclass(frozen=True, slots=True)
class Advice:
    lead: str
    command: Command
