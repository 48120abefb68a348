"""A plan, as text or as a document."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from kubectl_capi_version.model.objects import Item, Raw, spell
from kubectl_capi_version.model.plan import Edit, Patch, Plan
from kubectl_capi_version.output.commands import Spell
from kubectl_capi_version.output.documents import document
from kubectl_capi_version.output.effects import effect_entry, effect_lines
from kubectl_capi_version.output.findings import finding_entry, finding_lines
from kubectl_capi_version.output.text import Paint, paragraphs, printable, wrap


def plan_text(plan: Plan, origin: str, spell_command: Spell, paint: Paint) -> str:
    heading = [plan.story.title, f"In {origin}, namespace {plan.cluster.namespace}"]
    consequences = [effect_lines(plan.effects), *map(wrap, plan.story.notes)]
    resume = ["If this is interrupted, finish it with:", f"  {spell_command(plan.story.command)}"]
    return paragraphs(
        map(printable, heading),
        *(_step_lines(step, paint) for step in plan.steps),
        *(consequences if plan.steps else ()),
        *(finding_lines(finding, spell_command, paint) for finding in plan.findings),
        resume if len(plan.steps) > 1 and plan.allowed else (),
    )


def _step_lines(step: Patch, paint: Paint) -> Iterator[str]:
    yield printable(f"Patch {step.key}")
    for parent, edits in groupby(step.edits, key=lambda edit: edit.path[:-1]):
        yield printable(f"  {spell(parent)}")
        yield from (f"    {_edit_line(edit, paint)}" for edit in edits)


def _edit_line(edit: Edit, paint: Paint) -> str:
    field = last.name if isinstance(last := edit.path[-1], Item) else last
    if edit.old is None:
        return paint(printable(f"+ {field}: {_value(edit.new)}"), "green")
    if edit.new is None:
        return paint(printable(f"- {field}: {_value(edit.old)}"), "red")
    return paint(printable(f"~ {field}: {_value(edit.old)} -> {_value(edit.new)}"), "yellow")


def _value(value: Any) -> str:
    return value if value and isinstance(value, str) else json.dumps(value)


def plan_document(plan: Plan, context: str | None, spell_command: Spell) -> Raw:
    return document(
        "Plan",
        title=plan.story.title,
        context=context,
        namespace=plan.cluster.namespace,
        allowed=plan.allowed,
        findings=[finding_entry(finding, spell_command) for finding in plan.findings],
        steps=list(map(_step_entry, plan.steps)),
        effects=list(map(effect_entry, plan.effects)),
        notes=list(plan.story.notes),
        command=spell_command(plan.story.command),
    )


def _step_entry(step: Patch) -> Raw:
    return {
        "action": "patch",
        "apiVersion": step.base["apiVersion"],
        "kind": step.key.kind.name,
        "namespace": step.key.namespace,
        "name": step.key.name,
        "patch": step.operations,
    }
