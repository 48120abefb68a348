"""How a function becomes a rule. Its docstring is its entry in the catalogue."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.rules.change import Change, Problem

Check = Callable[[Change], Iterator[Problem]]


@dataclass(frozen=True)
class Rule:
    name: str
    severity: Severity
    admission: bool  # Cluster API itself refuses what it finds
    check: Check

    @property
    def paragraphs(self) -> list[str]:
        """The first is its summary."""
        return [" ".join(each.split()) for each in (inspect.getdoc(self.check) or "").split("\n\n")]


def rule(
    name: str, severity: Severity = Severity.BLOCKER, *, admission: bool = False
) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, severity, admission, check)
