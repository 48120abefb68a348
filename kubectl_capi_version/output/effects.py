"""The machines that a change will replace."""

from collections.abc import Iterator, Sequence

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.plan import Effect
from kubectl_capi_version.output.text import count, printable


def effect_lines(effects: Sequence[Effect]) -> Iterator[str]:
    total = sum(effect.machines for effect in effects if not effect.held)
    replaced = count(total, "machine") if total else "no machines"
    yield f"This replaces {replaced}{':' if effects else '.'}"
    for effect in effects:
        when = ", once unpinned" if effect.held else ""
        machines = count(effect.machines, "machine")
        yield printable(
            f"  {effect.cluster.name}/{effect.group}: {machines}{when} ({effect.cause})"
        )


def effect_entry(effect: Effect) -> Raw:
    return {
        "namespace": effect.cluster.namespace,
        "cluster": effect.cluster.name,
        "group": effect.group,
        "machines": effect.machines,
        "when": "once unpinned" if effect.held else "now",
        "cause": effect.cause,
    }
