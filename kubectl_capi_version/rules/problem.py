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
    remedy: str = ""  # a sentence, or the words that lead up to the command
    command: tuple[object, ...] = ()  # the words of one of the plugin's
    severity: Severity | None = None  # where it is not the rule's own
    admitted: bool = False  # Cluster API lets this case of its rule through
    steps: tuple[Advice, ...] = ()  # more commands, to run in this order
    cause: Cause | None = None
