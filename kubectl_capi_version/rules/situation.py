"""What a rule of causes is given: a cluster as it stands."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.machine import Condition
from kubectl_capi_version.model.time import seconds_since
from kubectl_capi_version.status.states import GroupStatus, State

# Machines boot and drain in every rollout. Only one that takes longer than this is a worry.
_USUAL_SECONDS = 600


@dataclass(frozen=True)
class Situation:
    cluster: Cluster
    pending: tuple[GroupStatus, ...]  # the groups that are not where they should be
    now: datetime

    def in_state(self, *states: State) -> list[Group]:
        return [each.group for each in self.pending if each.state in states]

    def severity_of(self, since: str) -> Severity:
        """How much to make of something that is normal for a while."""
        seconds = seconds_since(since, self.now)
        is_usual = seconds is not None and seconds < _USUAL_SECONDS
        return Severity.INFO if is_usual else Severity.WARNING


@dataclass(frozen=True)
class Unexplained(Situation):
    """The same, with only the groups that no other cause accounts for."""


def quoted(conditions: Mapping[str, Condition], names: Iterable[str]) -> Iterator[str]:
    """Conditions in their own words, a line at a time."""
    for name in names:
        if condition := conditions.get(name):
            lines = condition.message.splitlines() or [condition.reason]
            if len(lines) == 1:
                yield f"{name}: {lines[0]}"
            else:
                yield from (f"{name}:", *(f"  {each}" for each in lines))
