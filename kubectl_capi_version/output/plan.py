"""A plan, as text or as a document."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.paths import Item, spell
from kubectl_capi_version.model.plan import Create, Edit, Patch, Plan, Wait, Write
from kubectl_capi_version.model.secrets import hide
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
        # Findings about two places can read the same.
        *dict.fromkeys(tuple(finding_lines(each, spell_command, paint)) for each in plan.findings),
        resume if len(plan.steps) > 1 and plan.allowed else (),
    )


def _step_lines(step: Write | Wait, paint: Paint) -> Iterator[str]:
    if isinstance(step, Wait):
        yield printable(f"Wait until {_awaited(step)}")
        return
    copying = isinstance(step, Create) and f"Create {step.key}, a copy of {step.original.name}"
    yield printable(copying or f"Patch {step.key}")
    yield from write_lines(step, paint)


def write_lines(step: Write, paint: Paint) -> Iterator[str]:
    for parent, edits in groupby(step.edits, key=lambda edit: edit.path[:-1]):
        yield printable(f"  {spell(parent)}")
        yield from (f"    {_edit_line(edit, paint)}" for edit in edits)


def _awaited(step: Wait) -> str:
    return f"{step.group} has followed" if step.group else "the topology controller has seen that"


def _edit_line(edit: Edit, paint: Paint) -> str:
    edit = Edit(edit.path, *(hide(edit.path, value) for value in (edit.old, edit.new)))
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
        **plan_content(plan, spell_command),
        notes=list(plan.story.notes),
        command=spell_command(plan.story.command),
    )


def plan_content(plan: Plan, spell_command: Spell) -> Raw:
    return {
        "findings": [finding_entry(finding, spell_command) for finding in plan.findings],
        "steps": list(map(_step_entry, plan.steps)),
        "effects": list(map(effect_entry, plan.effects)),
    }


def _step_entry(step: Write | Wait) -> Raw:
    target = {"kind": step.key.kind.name, "namespace": step.key.namespace, "name": step.key.name}
    if isinstance(step, Wait):
        return {"action": "wait", **target, "until": _awaited(step)}
    if isinstance(step, Create):
        return {
            "action": "create",
            "apiVersion": step.object["apiVersion"],
            **target,
            "object": hide((), step.object),
        }
    return {
        "action": "patch",
        "apiVersion": step.base["apiVersion"],
        **target,
        "patch": _operations(step),
    }


def _operations(step: Patch) -> list[Raw]:
    """Only variables can bring a secret into a patch."""
    paths = {json.dumps(edit.new): edit.path for edit in step.edits}
    return [
        each | {"value": hide(paths.get(json.dumps(each["value"]), ()), each["value"])}
        if each["op"] == "add" and "/variables" in each["path"]
        else each
        for each in step.operations
    ]
