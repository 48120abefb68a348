"""How a function becomes a rule.

Its docstring is its entry in the catalogue, and the type of its argument says what it judges.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.rules.problem import Problem

Check = Callable[[Any], Iterator[Problem]]


@dataclass(frozen=True)
class Rule:
    name: str
    severity: Severity
    admission: bool  # Cluster API itself refuses what it finds
    final: bool  # --allow does not lift it
    check: Check

    @cached_property
    def subjects(self) -> tuple[type, ...]:
        annotation = self.check.__annotations__["change"]
        return get_args(annotation) or (annotation,)

    @property
    def paragraphs(self) -> list[str]:
        """The first is its summary."""
        return [" ".join(each.split()) for each in (inspect.getdoc(self.check) or "").split("\n\n")]


def rule(
    name: str,
    severity: Severity = Severity.BLOCKER,
    *,
    admission: bool = False,
    final: bool = False,
) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, severity, admission, final, check)
