"""Running the catalogue."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.errors import Command
from kubectl_capi_version.model.finding import Finding, Severity
from kubectl_capi_version.rules.catalogue import RULES
from kubectl_capi_version.rules.change import Change, Problem
from kubectl_capi_version.rules.rule import Rule


def refusals(change: Change) -> Iterator[Finding]:
    """What Cluster API's admission would say of one write. It sees only the objects written."""
    for rule in RULES.values():
        if rule.admission:
            problems = (each for each in rule.check(change) if each.place.key in change.written)
            yield from (_finding(rule, change, problem) for problem in problems)


def harms(change: Change) -> Iterator[Finding]:
    """What admission lets through. A harm that was there before the change only warns."""
    known = set(standing(change.before)) if change.before else set()
    for finding in _harms(change):
        yield _softened(finding) if _softened(finding) in known else finding


def standing(cluster: Cluster) -> Iterator[Finding]:
    """What is wrong with a cluster as it is."""
    return map(_softened, _harms(Change(cluster, cluster)))


def verdict(findings: Iterable[Finding], allowed: Collection[str]) -> tuple[Finding, ...]:
    """Each finding once, the most severe first, with the allowed ones as warnings."""
    final = (_softened(each) if each.rule in allowed else each for each in findings)
    return tuple(sorted(dict.fromkeys(final), key=lambda each: list(Severity).index(each.severity)))


def _harms(change: Change) -> Iterator[Finding]:
    for rule in RULES.values():
        if not rule.admission:
            yield from (_finding(rule, change, problem) for problem in rule.check(change))


def _softened(finding: Finding) -> Finding:
    return replace(finding, severity=Severity.WARNING) if finding.stops_a_write else finding


def _finding(rule: Rule, change: Change, problem: Problem) -> Finding:
    cluster, words = change.after.key, tuple(map(str, problem.command))
    return Finding(
        rule=rule.name,
        severity=Severity.UNCHECKED if problem.unchecked else rule.severity,
        admission=rule.admission,
        cluster=cluster,
        place=problem.place,
        message=problem.message,
        remedy=problem.remedy,
        command=Command(cluster.namespace, words) if words else None,
    )
