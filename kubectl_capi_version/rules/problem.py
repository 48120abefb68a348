"""What a rule gives back."""

from dataclasses import dataclass

from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.finding import Cause, Severity
from kubectl_capi_version.model.objects import Place

UNCHECKED = Severity.UNCHECKED


@dataclass(frozen=True, slots=True)
class Problem:
    place: Place
    message: str
    remedy: str = ""
    command: tuple[object, ...] = ()
    severity: Severity | None = None  # where it is not the rule's own
    admitted: bool = False  # Cluster API lets this case of its rule through
    steps: tuple[Advice, ...] = ()
    cause: Cause | None = None
