"""Why clusters are not where they should be, the root cause first."""

from collections.abc import Iterator
from datetime import datetime

from kubectl_capi_version.model.finding import Finding
from kubectl_capi_version.output.commands import Spell
from kubectl_capi_version.output.findings import HEADINGS, remedy_lines
from kubectl_capi_version.output.status import at_rest_line
from kubectl_capi_version.output.text import Paint, age, paragraphs, printable, wrap
from kubectl_capi_version.status.states import ClusterStatus

_MOST_EVIDENCE = 12


def explanation(
    status: ClusterStatus, now: datetime, spell: Spell, paint: Paint, namespaces: bool
) -> str:
    cluster = status.cluster
    prefix = f"{cluster.namespace}/" if namespaces else ""
    if not status.findings:
        return printable(prefix + at_rest_line(status))
    blocks = (
        _lines(each, f"{prefix}{cluster.name}", now, spell, paint) for each in status.findings
    )
    return paragraphs(*blocks) + "\n"


def _lines(finding: Finding, name: str, now: datetime, spell: Spell, paint: Paint) -> Iterator[str]:
    cause, (heading, colour) = finding.cause, HEADINGS[finding.severity]
    yield from wrap(f"{name}: {finding.message}")
    lasted = f", for {old}" if cause and (old := age(cause.since, now)) else ""
    yield "  " + paint(f"{heading}: {finding.rule}{lasted}", colour)
    if cause:
        for line in cause.evidence[:_MOST_EVIDENCE]:
            yield from wrap(line, indent="  | ")
        if cause.evidence[_MOST_EVIDENCE:]:
            yield "  | (more with -o json)"
        if held := cause.waiting or (cause.groups if len(cause.groups) > 1 else ()):
            yield from wrap(f"Waiting for this: {', '.join(held)}", indent="  ")
    yield from remedy_lines(finding, spell)
