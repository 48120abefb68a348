"""The plans of many clusters, as one table or one document."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.output.commands import Spell
from kubectl_capi_version.output.documents import document, optional
from kubectl_capi_version.output.effects import effects_heading
from kubectl_capi_version.output.plan import plan_content, write_lines
from kubectl_capi_version.output.text import Paint, paragraphs, printable, table
from kubectl_capi_version.plans.fleet import Fleet, Member, Outlook

_COLOURS = {
    Outlook.CHANGE: "yellow",
    Outlook.CURRENT: "green",
    Outlook.SKIPPED: "cyan",
    Outlook.BLOCKED: "red",
    Outlook.FAILED: "red",
}


def fleet_text(fleet: Fleet, heading: Sequence[str], paint: Paint) -> str:
    rows = [
        (
            printable(each.cluster.namespace),
            printable(each.cluster.name),
            str(each.cluster.version or "-"),
            paint(each.outlook.value, _COLOURS[each.outlook]),
            printable(_detail(each)),
        )
        for each in fleet.members
    ]
    plans = fleet.plans(Outlook.CHANGE)
    effects = [effect for plan in plans for effect in plan.effects]
    totals = Counter(each.outlook.value for each in fleet.members)
    return paragraphs(
        map(printable, heading),
        [table(("NAMESPACE", "CLUSTER", "VERSION", "PLAN", "DETAIL"), rows)],
        _distinct_writes(plans, paint),
        [
            ", ".join(f"{name}: {total}" for name, total in totals.items()),
            f"{effects_heading(effects)}.",
        ],
    )


def _distinct_writes(plans: Sequence[Plan], paint: Paint) -> Iterator[str]:
    """Every write is shown, and those that differ only in their object are shown once."""
    writes = Counter(
        (type(write).__name__, write.key.kind.name, *write_lines(write, paint))
        for plan in plans
        for write in plan.writes
    )
    for (verb, kind, *lines), total in writes.items():
        yield from (printable(f"{verb} {total} x {kind}"), *lines)


def _detail(member: Member) -> str:
    plan = member.plan
    if not isinstance(plan, Plan):
        return str(plan).removesuffix(":")
    if not plan.allowed:
        return ", ".join(plan.stopped_by)
    target = [f"to {plan.version}"] if plan.version and plan.steps else []
    warnings = dict.fromkeys(f"warning: {each.rule}" for each in plan.findings)
    return "; ".join([*target, *warnings])


def fleet_document(fleet: Fleet, context: str | None, spell: Spell) -> Raw:
    """Findings are those of all the clusters; steps and effects, of those that will change."""
    content = {
        each.cluster.key: plan_content(each.plan, spell)
        for each in fleet.members
        if isinstance(each.plan, Plan)
    }
    going = [content[plan.cluster.key] for plan in fleet.plans(Outlook.CHANGE)]
    clusters = [
        {
            "namespace": each.cluster.namespace,
            "name": each.cluster.name,
            "version": optional(each.cluster.version),
            "plan": each.outlook.value,
            "detail": _detail(each),
        }
        for each in fleet.members
    ]
    return document(
        "Plan",
        context=context,
        allowed=not fleet.count(Outlook.BLOCKED, Outlook.FAILED),
        clusters=clusters,
        findings=[finding for each in content.values() for finding in each["findings"]],
        steps=[step for each in going for step in each["steps"]],
        effects=[effect for each in going for effect in each["effects"]],
    )
