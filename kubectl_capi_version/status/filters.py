"""Narrowing a status to the groups that were asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kubectl_capi_version.model.version import Version
from kubectl_capi_version.status.states import ClusterStatus, GroupStatus, State


@dataclass(frozen=True)
class Filter:
    states: Sequence[State] = ()
    below: Sequence[Version] = ()

    def __bool__(self) -> bool:
        return bool(self.states or self.below)

    def apply(self, statuses: Iterable[ClusterStatus]) -> list[ClusterStatus]:
        kept = (replace(each, groups=tuple(filter(self._fits, each.groups))) for each in statuses)
        return [each for each in kept if each.groups]

    def _fits(self, status: GroupStatus) -> bool:
        # A group whose nodes cannot be seen is not let off when even its spec is too low.
        versions = status.running.nodes or filter(None, [status.group.spec])
        return (not self.states or status.state in self.states) and (
            not self.below or any(map(self._is_below, versions))
        )

    def _is_below(self, version: Version) -> bool:
        """Compare with the bound of the version's own minor, or else with the next one up."""
        bounds = [bound for bound in self.below if bound.series >= version.series]
        return bool(bounds) and version.numbers < min(bound.numbers for bound in bounds)
