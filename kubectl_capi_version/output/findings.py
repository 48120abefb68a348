"""Findings, for people and for programs."""

from collections.abc import Iterator

from kubectl_capi_version.model.finding import Cause, Finding, Severity
from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.paths import spell
from kubectl_capi_version.output.commands import Spell, advice_lines
from kubectl_capi_version.output.text import Paint, printable, wrap

HEADINGS = {
    Severity.BLOCKER: ("Blocked", "red"),
    Severity.UNCHECKED: ("Unchecked", "magenta"),
    Severity.WARNING: ("Warning", "yellow"),
    Severity.INFO: ("Note", "cyan"),
}


def finding_lines(
    finding: Finding, spell_command: Spell, paint: Paint, where: str = ""
) -> Iterator[str]:
    heading, colour = HEADINGS[finding.severity]
    yield paint(f"{heading}: {finding.rule}", colour)
    if where:
        yield printable(f"  {where}")
    yield from wrap(finding.message, indent="  ")
    yield from remedy_lines(finding, spell_command)


def remedy_lines(finding: Finding, spell_command: Spell) -> Iterator[str]:
    yield from wrap(finding.remedy, indent="  ")
    for advice in finding.advice:
        yield from advice_lines(advice, spell_command, indent="  ")


def finding_entry(finding: Finding, spell_command: Spell) -> Raw:
    return {
        "rule": finding.rule,
        "severity": finding.severity.value,
        "admission": finding.admission,
        "namespace": (finding.cluster or finding.place.key).namespace,
        "cluster": finding.cluster.name if finding.cluster else None,
        "object": str(finding.place.key),
        "field": spell(finding.place.path),
        "message": finding.message,
        "remedy": finding.remedy or next((each.lead for each in finding.advice), ""),
        "command": next((spell_command(each.command) for each in finding.advice), None),
        "commands": [
            {"purpose": each.lead, "command": spell_command(each.command)}
            for each in finding.advice
        ],
    } | (_cause_entry(finding.cause) if finding.cause else {})


def _cause_entry(cause: Cause) -> Raw:
    return {
        "groups": list(cause.groups),
        "waiting": list(cause.waiting),
        "since": cause.since or None,
        "evidence": list(cause.evidence),
    }
