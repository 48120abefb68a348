"""What a rule has to say about a change, or about a cluster as it stands."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.objects import Key, Place


class Severity(Enum):
    """From most to least severe."""

    BLOCKER = "blocker"
    UNCHECKED = "unchecked"  # it could be a blocker, and the data to tell is missing
    WARNING = "warning"
    INFO = "info"


@dataclass(frozen=True, slots=True)
class Cause:
    """What a finding adds when it says why groups are not where they should be."""

    groups: tuple[str, ...]
    brief: str  # a few words for the status table, unless that says it already
    since: str
    evidence: tuple[str, ...]
    waiting: tuple[str, ...] = ()  # the groups that only wait for those

    @staticmethod
    def of(
        groups: Iterable[Group], brief: str = "", since: str = "", evidence: Iterable[str] = ()
    ) -> "Cause":
        return Cause(tuple(each.name for each in groups), brief, since, tuple(evidence))


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    admission: bool
    cluster: Key | None
    place: Place
    message: str
    remedy: str = ""  # what to do, where no command does it
    advice: tuple[Advice, ...] = ()  # commands, in the order in which to run them
    cause: Cause | None = None

    @property
    def stops_a_write(self) -> bool:
        return self.severity in (Severity.BLOCKER, Severity.UNCHECKED)
