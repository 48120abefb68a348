"""The one way of changing a cluster: plan, dry run, show, confirm, write, read back."""

import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

import click

from kubectl_capi_version.cli import options, terminal
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.cli.wait import wait_for
from kubectl_capi_version.model.errors import BadUsage, Blocked, Command, Failure, Interrupted
from kubectl_capi_version.model.plan import Advice, Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.output.documents import serialize
from kubectl_capi_version.output.plan import plan_document, plan_text
from kubectl_capi_version.output.progress import arrival_line
from kubectl_capi_version.output.text import unpainted
from kubectl_capi_version.status.arrival import Target


@dataclass(frozen=True)
class Manner:
    """How a change is to be made."""

    dry_run: bool
    yes: bool
    wait: bool
    timeout: float
    allow: tuple[str, ...]
    output: str | None


def changing(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags of every changing command, and hand them to it as `manner`."""

    @click.option("--dry-run", is_flag=True, help="Show the plan, and write nothing.")
    @click.option("-y", "--yes", is_flag=True, help="Do not ask.")
    @click.option("--wait", is_flag=True, help="Wait for the machines to follow.")
    @options.timeout
    @options.allow
    @options.files
    @options.output()
    @functools.wraps(command)
    def with_manner(*args: Any, **given: Any) -> None:
        manner = Manner(**{field.name: given.pop(field.name) for field in fields(Manner)})
        command(*args, manner=manner, **given)

    return with_manner


def change(session: Session, manner: Manner, plan: Plan, replan: Callable[[], Plan]) -> None:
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
        _write(session, plan, replan, manner)
    if manner.wait and not (session.files or manner.dry_run):
        selection = Selection(plan.cluster.namespace, plan.cluster.name)
        for each in wait_for(session, selection, Target(groups=plan.groups), manner.timeout):
            terminal.conclude(arrival_line(each), manner.output)


def _show(session: Session, plan: Plan, output: str | None) -> None:
    for gap in plan.snapshot.inventory.gaps.values():
        session.warn(gap)
    if output:
        terminal.show(serialize(plan_document(plan, session.context, session.spell), output))
    else:
        terminal.show(plan_text(plan, session.origin, session.spell, terminal.painter()) + "\n")


def _confirm(session: Session, plan: Plan, manner: Manner) -> None:
    if manner.yes:
        return
    if not terminal.can_ask():
        raise BadUsage("there is no terminal to ask on, so --yes is needed; nothing was written")
    if manner.output or not sys.stdout.isatty():  # the person who answers has not seen it yet
        click.echo(plan_text(plan, session.origin, session.spell, unpainted) + "\n", err=True)
    if not terminal.ask(f"Apply this in {session.origin}?"):
        raise Failure("declined; nothing was written")


def _write(session: Session, plan: Plan, replan: Callable[[], Plan], manner: Manner) -> None:
    from kubectl_capi_version.apply.run import Run

    run = Run(session.live.server, plan, replan)
    try:
        after = run.finish()
    except KeyboardInterrupt:
        raise Interrupted(f"interrupted; {run.account}. To go on:", [plan.story.command]) from None
    except Failure as failure:
        raise Failure(f"{failure}; {run.account}. To plan again:", [plan.story.command]) from None
    terminal.conclude(plan.story.outcome, manner.output)
    if plan.races and not after.cluster.fresh:
        session.warn(
            "the topology controller has not seen this yet; check with `status` that it held"
        )
    follow = Advice(
        "To follow the rollout", Command(plan.cluster.namespace, ("wait", plan.cluster.name))
    )
    rolls = any(not effect.held for effect in plan.effects) and not manner.wait
    for advice in (*([follow] if rolls else ()), *plan.story.afterwards):
        terminal.conclude(f"{advice.lead}: {session.spell(advice.command)}", manner.output)
