"""The one way of changing a cluster: plan, dry run, show, confirm, write, read back."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

import click

from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.manner import Manner, Retreat
from kubectl_capi_version.cli.progress import wait_for
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.errors import BadUsage, Blocked, Failure
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.output.plan import plan_document, plan_text
from kubectl_capi_version.output.progress import arrival_line, confirmation_line
from kubectl_capi_version.output.text import unpainted
from kubectl_capi_version.plans.staging import for_git
from kubectl_capi_version.status.arrival import Target


def change(
    session: Session,
    manner: Manner,
    plan: Plan,
    replan: Callable[[], Plan],
    retreat: Retreat | None = None,
) -> None:
    plan = prepared(session, manner, plan, replan)
    session.warn_of_gaps(plan.snapshot.inventory)
    text = plan_text(plan, session.origin, session.spell, terminal.painter())
    manner.show(text, lambda: plan_document(plan, session.context, session.spell))
    if not plan.allowed:
        rules = dict.fromkeys(each.rule for each in plan.findings if each.stops_a_write)
        raise Blocked(f"blocked by {', '.join(rules)}; nothing was written")
    if not plan.steps:
        terminal.conclude(f"Nothing to do: {plan.story.outcome}", manner.output)
    elif manner.for_git:
        from kubectl_capi_version.cli.git import to_git

        to_git(session, manner, [plan])
    elif session.files or manner.dry_run:
        terminal.tell("This is only the plan; nothing was written.")
    else:
        from kubectl_capi_version.cli.writing import write

        if plan.writes:
            unpainted_text = plan_text(plan, session.origin, session.spell, unpainted)
            confirm(manner, unpainted_text, f"Apply this in {session.origin}?")
        write(session, manner, plan, replan, retreat)
    if manner.wait and not (session.files or manner.dry_run):
        wait_for_plans(session, manner, [plan], _reach(plan))


def prepared(session: Session, manner: Manner, plan: Plan, replan: Callable[[], Plan]) -> Plan:
    """The plan as it is to be shown: rehearsed by the server, and with the user's allowances."""
    fit = for_git if manner.for_git else lambda plan: plan
    plan = fit(plan)
    if not session.files:
        from kubectl_capi_version.apply.run import NoRehearsal, rehearse

        try:
            plan = rehearse(session.live.server, plan, lambda: fit(replan()))
        except NoRehearsal:
            # Those who write to Git need not be able to write to the cluster.
            if not manner.for_git:
                raise
            session.warn("the server has not rehearsed this, since you may not write to it")
    command = plan.story.command.plus(*(f"--allow={rule}" for rule in manner.allow))
    return replace(plan, story=replace(plan.story, command=command))


def confirm(manner: Manner, text: str, question: str) -> None:
    if manner.yes:
        return
    if not terminal.can_ask():
        raise BadUsage("there is no terminal to ask on, so --yes is needed; nothing was written")
    if manner.output or not sys.stdout.isatty():  # the person who answers has not seen it yet
        click.echo(f"{text}\n", err=True)
    if not terminal.ask(question):
        raise Failure("declined; nothing was written")


def wait_for_plans(
    session: Session, manner: Manner, plans: Sequence[Plan], selection: Selection
) -> None:
    target = Target.of(plans)
    arrivals = wait_for(session, selection, target, manner.timeout)
    for line in *map(arrival_line, arrivals), *map(confirmation_line, target.expectations):
        terminal.conclude(line, manner.output)


def _reach(plan: Plan) -> Selection:
    clusters, own = (
        {cluster for cluster, _ in plan.groups} - {plan.cluster.key},
        Selection.of(plan.cluster),
    )
    if not clusters:
        return own
    shared = all(key.namespace == own.namespace for key in clusters)
    return Selection(own.namespace if shared else None, class_key=plan.cluster.class_key)
