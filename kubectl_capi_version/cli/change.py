"""The one way of changing a cluster: plan, dry run, show, confirm, write, read back."""

import sys
from collections.abc import Callable
from dataclasses import replace

import click

from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.manner import Manner, Retreat
from kubectl_capi_version.cli.progress import wait_for
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.errors import (
    BadUsage,
    Blocked,
    Failure,
)
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.output.documents import serialize
from kubectl_capi_version.output.plan import plan_document, plan_text
from kubectl_capi_version.output.progress import arrival_line, confirmation_line
from kubectl_capi_version.output.text import unpainted
from kubectl_capi_version.status.arrival import Target


def change(
    session: Session,
    manner: Manner,
    plan: Plan,
    replan: Callable[[], Plan],
    retreat: Retreat | None = None,
) -> None:
    if not session.files:
        from kubectl_capi_version.apply.run import rehearse

        plan = rehearse(session.live.server, plan, replan)
    allowances = (f"--allow={rule}" for rule in manner.allow)
    plan = replace(plan, story=replace(plan.story, command=plan.story.command.plus(*allowances)))
    _show(session, plan, manner.output)
    if not plan.allowed:
        rules = dict.fromkeys(each.rule for each in plan.findings if each.stops_a_write)
        raise Blocked(f"blocked by {', '.join(rules)}; nothing was written")
    if not plan.steps:
        terminal.conclude(f"Nothing to do: {plan.story.outcome}", manner.output)
    elif session.files or manner.dry_run:
        terminal.tell("This is only the plan; nothing was written.")
    else:
        _confirm(session, plan, manner)
        from kubectl_capi_version.cli.writing import write

        write(session, manner, plan, replan, retreat)
    if manner.wait and not (session.files or manner.dry_run):
        _wait(session, plan, manner)


def _wait(session: Session, plan: Plan, manner: Manner) -> None:
    target, selection = Target.of(plan), Selection.of(plan.cluster)
    if len(target.clusters) > 1:
        shared = all(key.namespace == selection.namespace for key in target.clusters)
        selection = Selection(
            selection.namespace if shared else None, class_key=plan.cluster.class_key
        )
    arrivals = wait_for(session, selection, target, manner.timeout)
    for line in *map(arrival_line, arrivals), *map(confirmation_line, plan.expectations):
        terminal.conclude(line, manner.output)


def _show(session: Session, plan: Plan, output: str | None) -> None:
    session.warn_of_gaps(plan.snapshot.inventory)
    if output:
        terminal.show(serialize(plan_document(plan, session.context, session.spell), output))
    else:
        terminal.show(plan_text(plan, session.origin, session.spell, terminal.painter()) + "\n")


def _confirm(session: Session, plan: Plan, manner: Manner) -> None:
    if manner.yes or not plan.writes:
        return
    if not terminal.can_ask():
        raise BadUsage("there is no terminal to ask on, so --yes is needed; nothing was written")
    if manner.output or not sys.stdout.isatty():  # the person who answers has not seen it yet
        click.echo(plan_text(plan, session.origin, session.spell, unpainted) + "\n", err=True)
    if not terminal.ask(f"Apply this in {session.origin}?"):
        raise Failure("declined; nothing was written")
