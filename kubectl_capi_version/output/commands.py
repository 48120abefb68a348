"""Commands that can be pasted, and reach the same cluster as the one that printed them."""

import shlex
from collections.abc import Callable, Sequence

from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.output.text import printable, wrap

PROGRAM = "kubectl capi-version"
_LONGEST_LEAD = 40

Spell = Callable[[Command], str]


def spell_command(command: Command, flags: Sequence[str]) -> str:
    namespace = ("-n", command.namespace) if command.namespace else ()
    program = PROGRAM if command.ours else "kubectl"
    return printable(f"{program} {shlex.join([*command.words, *namespace, *flags])}")


def advice_lines(advice: Advice, spell: Spell, indent: str = "") -> list[str]:
    """The command is never wrapped. After a long lead it gets a line of its own."""
    if len(advice.lead) <= _LONGEST_LEAD:
        return [indent + printable(": ".join(filter(None, [advice.lead, spell(advice.command)])))]
    return [*wrap(f"{advice.lead}:", indent), f"{indent}  {spell(advice.command)}"]
