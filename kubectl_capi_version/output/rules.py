"""The catalogue of rules: for the terminal, for programs, and for the docs."""

from collections.abc import Iterable, Mapping

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.output.documents import document
from kubectl_capi_version.output.text import paragraphs, table, wrap
from kubectl_capi_version.rules.rule import Rule
from kubectl_capi_version.rules.situation import Situation, Unexplained

_INTRODUCTION = """\
# Rules

<!-- Generated from the code by `make docs`. -->

One catalogue serves every command. `kubectl capi-version rules RULE` prints an entry.

| Severity | Meaning |
|---|---|
| blocker | Stops the change. `--allow RULE` makes it a warning; the server keeps the last word. |
| unchecked | A blocker whose data is missing. It stops a write, too. |
| warning | Stops nothing. A harm that was there before the change is only a warning. |
| info | Something that is normal, at least for a while. |

Where an entry says so, Cluster API's admission refuses the write itself. The other blockers are
edits that it accepts and that then do harm."""


def rules_table(rules: Iterable[Rule]) -> str:
    rows = [
        (rule.name, rule.severity.value, "yes" if rule.admission else "no", rule.paragraphs[0])
        for rule in rules
    ]
    return table(("RULE", "SEVERITY", "ADMISSION", "SUMMARY"), rows)


def rule_text(rule: Rule) -> str:
    return paragraphs([rule.name, _standing(rule)], *map(wrap, rule.paragraphs))


def rules_page(topics: Mapping[str, Iterable[Rule]]) -> str:
    blocks = [[_INTRODUCTION]]
    for title, rules in topics.items():
        blocks.append([f"## {title}"])
        for rule in rules:
            blocks += [[f"### {rule.name}"], [f"*{_standing(rule)}*"], *map(wrap, rule.paragraphs)]
    return paragraphs(*blocks)


def rules_document(rules: Iterable[Rule]) -> Raw:
    entries = [
        {
            "rule": rule.name,
            "severity": rule.severity.value,
            "admission": rule.admission,
            "summary": rule.paragraphs[0],
            "description": "\n\n".join(rule.paragraphs),
        }
        for rule in rules
    ]
    return document("Rules", rules=entries)


def _standing(rule: Rule) -> str:
    if Situation in rule.subjects or Unexplained in rule.subjects:
        return f"{rule.severity.value.capitalize()}; a cause that `explain` gives."
    verdict = "refuses it too" if rule.admission else "accepts it"
    final = " It cannot be allowed." if rule.final else ""
    return f"{rule.severity.value.capitalize()}; Cluster API {verdict}.{final}"
