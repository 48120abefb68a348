"""Running the catalogue."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.command import Advice, Command
from kubectl_capi_version.model.finding import Finding, Severity
from kubectl_capi_version.rules.catalogue import RULES
from kubectl_capi_version.rules.change import (
    Change,
    ClassChange,
    CopyChange,
    LiveEdit,
    TemplateChange,
)
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import Rule
from kubectl_capi_version.rules.situation import Situation

ADMISSION_RULES = [rule for rule in RULES.values() if rule.admission]
OTHER_RULES = [rule for rule in RULES.values() if not rule.admission]

Subject = Change | ClassChange | CopyChange | TemplateChange | LiveEdit | Situation


def judge(change: Subject, rules: Collection[Rule] = RULES.values()) -> Iterator[Finding]:
    """A harm that was there before the change only warns; a refusal stands all the same."""
    findings = list(_findings(change, rules))
    known = set()
    if findings and isinstance(change, Change) and change.before:
        earlier = _findings(Change(change.before, change.before), rules)
        known = {(each.rule, each.message) for each in earlier}
    for finding in findings:
        if finding.admission or (finding.rule, finding.message) not in known:
            yield finding
        elif finding.severity is not Severity.UNCHECKED:
            yield _softened(finding)


def standing(cluster: Cluster) -> Iterator[Finding]:
    """What is wrong with a cluster as it is."""
    return judge(Change(cluster, cluster))


def verdict(findings: Iterable[Finding], allowed: Collection[str]) -> tuple[Finding, ...]:
    """Each finding once, the most severe first, with the allowed ones as warnings."""
    lifted = {name for name in allowed if not RULES[name].final}
    final = (_lifted(each) if each.rule in lifted else each for each in findings)
    return tuple(sorted(dict.fromkeys(final), key=lambda each: list(Severity).index(each.severity)))


def _softened(finding: Finding) -> Finding:
    return replace(finding, severity=Severity.WARNING) if finding.stops_a_write else finding


def _lifted(finding: Finding) -> Finding:
    return replace(_softened(finding), remedy="", advice=())


def _findings(change: Subject, rules: Iterable[Rule]) -> Iterator[Finding]:
    for rule in rules:
        if type(change) in rule.subjects:
            yield from (_finding(rule, change, problem) for problem in rule.check(change))


def _finding(rule: Rule, change: Subject, problem: Problem) -> Finding:
    # Admission sees only what is written. A fault elsewhere refuses some later write instead.
    seen = not isinstance(change, Change) or problem.place.key in change.written
    about = change.after if isinstance(change, Change) else getattr(change, "cluster", None)
    cluster = about.key if about else None
    namespace = (cluster or problem.place.key).namespace
    command = Command(namespace, tuple(map(str, problem.command)))
    first = [Advice(problem.remedy, command)] if problem.command else []
    return Finding(
        rule=rule.name,
        severity=problem.severity or rule.severity,
        admission=rule.admission and seen and not problem.admitted,
        cluster=cluster,
        place=problem.place,
        message=problem.message,
        remedy="" if first else problem.remedy,
        advice=(*first, *problem.steps),
        cause=problem.cause,
    )
