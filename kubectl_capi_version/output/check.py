"""The result of `check`: as text, as a document, or as Markdown for a pull request."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from kubectl_capi_version.model.finding import Finding
from kubectl_capi_version.model.objects import Origin, Place, Raw
from kubectl_capi_version.model.plan import Review
from kubectl_capi_version.output.commands import Spell
from kubectl_capi_version.output.documents import document
from kubectl_capi_version.output.effects import (
    describe_effects,
    effect_entry,
    effect_lines,
    effects_heading,
)
from kubectl_capi_version.output.findings import HEADINGS, finding_entry, finding_lines
from kubectl_capi_version.output.text import Paint, count, paragraphs, printable

Locate = Callable[[Place], Origin | None]

# A comment on GitHub holds 65,536 characters.
_LONGEST_LIST = 30_000


def check_text(review: Review, locate: Locate, spell: Spell, paint: Paint) -> str:
    return paragraphs(
        *(finding_lines(each, spell, paint, _where(each, locate)) for each in review.findings),
        effect_lines(review.effects, forecast=True) if review.effects else (),
        [_summary(review)],
    )


def check_document(review: Review, allowed: bool, locate: Locate, spell: Spell) -> Raw:
    def entry(finding: Finding) -> Raw:
        file, line = locate(finding.place) or (None, None)
        return finding_entry(finding, spell) | {"file": file, "line": line}

    findings, effects = list(map(entry, review.findings)), list(map(effect_entry, review.effects))
    return document("Check", allowed=allowed, findings=findings, effects=effects)


def check_markdown(review: Review, allowed: bool, locate: Locate, spell: Spell) -> str:
    """All that came from a file or a cluster stands in code spans, where it cannot act."""

    def item(finding: Finding) -> str:
        advice = [f"{each.lead}: {spell(each.command)}" for each in finding.advice]
        heading, _ = HEADINGS[finding.severity]
        title = f"- **{heading}** `{finding.rule}` in {_code(_where(finding, locate))}"
        texts = filter(None, [finding.message, finding.remedy, *advice])
        return "\\\n  ".join([title, *map(_code, texts)])

    return paragraphs(
        [f"### Cluster API check: {'passed' if allowed else 'failed'}"],
        [_summary(review)],
        _as_many_as_fit([item(each) for each in review.findings]),
        [f"**{effects_heading(review.effects, forecast=True)}:**"] if review.effects else (),
        _as_many_as_fit([f"- {_code(each)}" for each in describe_effects(review.effects)]),
    )


def _where(finding: Finding, locate: Locate) -> str:
    key = finding.place.key
    file, line = locate(finding.place) or (None, None)
    source = f"{file}:{line}: " if line else f"{file}: " if file else ""
    return f"{source}{key} in {key.namespace}"


def _summary(review: Review) -> str:
    totals = Counter(finding.severity.value for finding in review.findings)
    parts = (
        f"{total} {name}" if name == "unchecked" else count(total, name)
        for name, total in totals.items()
    )
    return f"Checked {count(review.objects, 'object')}: {', '.join(parts) or 'no findings'}."


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {printable(text)} {fence}"


def _as_many_as_fit(items: Sequence[str]) -> Iterator[str]:
    length = 0
    for shown, item in enumerate(items):
        length += len(item) + 1
        if length > _LONGEST_LIST:
            yield f"- and {len(items) - shown} more"
            return
        yield item
