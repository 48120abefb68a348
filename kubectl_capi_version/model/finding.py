"""What a rule has to say about a change, or about a cluster as it stands."""

from dataclasses import dataclass
from enum import Enum

from kubectl_capi_version.model.errors import Advice, Command
from kubectl_capi_version.model.objects import Key, Place


class Severity(Enum):
    """From most to least severe."""

    BLOCKER = "blocker"
    UNCHECKED = "unchecked"  # it could be a blocker, and the data to tell is missing
    WARNING = "warning"
    INFO = "info"


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    admission: bool
    cluster: Key | None
    place: Place
    message: str
    remedy: str = ""
    command: Command | None = None
    steps: tuple[Advice, ...] = ()  # more commands, to run in this order

    @property
    def advice(self) -> tuple[Advice, ...]:
        return (Advice(self.remedy, self.command), *self.steps) if self.command else self.steps

    @property
    def stops_a_write(self) -> bool:
        return self.severity in (Severity.BLOCKER, Severity.UNCHECKED)
