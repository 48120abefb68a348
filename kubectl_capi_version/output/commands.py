"""Commands that can be pasted, and reach the same cluster as the one that printed them."""

import shlex
from collections.abc import Callable, Sequence

from kubectl_capi_version.model.errors import Command
from kubectl_capi_version.output.text import printable

PROGRAM = "kubectl capi-version"

Spell = Callable[[Command], str]


def spell_command(command: Command, flags: Sequence[str]) -> str:
    namespace = ("-n", command.namespace) if command.namespace else ()
    return printable(f"{PROGRAM} {shlex.join([*command.words, *namespace, *flags])}")
