"""The machines that a change will replace."""

from collections.abc import Iterator, Sequence

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.plan import Effect
from kubectl_capi_version.output.text import count, printable


def effect_lines(effects: Sequence[Effect], forecast: bool = False) -> Iterator[str]:
    yield effects_heading(effects, forecast) + (":" if effects else ".")
    yield from (printable(f"  {each}") for each in describe_effects(effects))


def effects_heading(effects: Sequence[Effect], forecast: bool = False) -> str:
    now = [effect for effect in effects if not effect.held]
    certain = sum(effect.machines for effect in now if effect.certain)
    possible = sum(effect.machines for effect in now if not effect.certain)
    claims = {
        f"replaces {count(certain, 'machine')}": certain,
        f"may replace {count(possible, 'machine')}": possible,
        "rolls groups whose size is not known": not all(each.machines for each in now),
    }
    claim = ", and ".join(filter(claims.get, claims)) or "replaces no machines"
    return f"{'Forecast: this' if forecast else 'This'} {claim}"


def describe_effects(effects: Sequence[Effect]) -> Iterator[str]:
    several = len({effect.cluster.namespace for effect in effects}) > 1
    return (
        f"{each.cluster.namespace}: {_describe(each)}" if several else _describe(each)
        for each in effects
    )


def _describe(effect: Effect) -> str:
    machines = count(effect.machines, "machine") if effect.machines else "its machines"
    claim = machines if effect.certain else f"may replace {machines}"
    when = ", once unpinned" if effect.held else ""
    return f"{effect.cluster.name}/{effect.group}: {claim}{when} ({effect.cause})"


def effect_entry(effect: Effect) -> Raw:
    return {
        "namespace": effect.cluster.namespace,
        "cluster": effect.cluster.name,
        "group": effect.group,
        "machines": effect.machines,
        "when": "once unpinned" if effect.held else "now",
        "forecast": "will" if effect.certain else "may",
        "cause": effect.cause,
    }
