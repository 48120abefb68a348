"""The one way of changing a cluster: plan, dry run, show, confirm, write, read back."""

import sys
from collections.abc import Callable, Sequence
from functools import partial

import click

from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.job import Job
from kubectl_capi_version.cli.manner import Manner
from kubectl_capi_version.cli.progress import wait_for
from kubectl_capi_version.model.errors import BadUsage, Blocked, Failure
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.output.plan import plan_document, plan_text
from kubectl_capi_version.output.progress import arrival_line, confirmation_line
from kubectl_capi_version.output.text import Paint, unpainted
from kubectl_capi_version.status.arrival import Target


def change(job: Job, plan: Plan) -> None:
    session, manner, plan = job.session, job.manner, rehearsed(job, plan)
    session.warn_of_gaps(plan.snapshot.inventory)
    text = partial(plan_text, plan, session.origin, session.spell)
    manner.show(text, lambda: plan_document(plan, session.context, session.spell))
    if not plan.allowed:
        raise Blocked(f"blocked by {', '.join(plan.stopped_by)}; nothing was written")
    if not (plan.steps or manner.for_git):
        terminal.conclude(f"Nothing to do: {plan.story.outcome}", manner.output)
    elif goes_live(job, [plan], text, f"Apply this in {session.origin}?"):
        from kubectl_capi_version.cli.writing import write

        write(job, plan)
    wait_if_asked(job, [plan], _reach(plan))


def rehearsed(job: Job, plan: Plan) -> Plan:
    if job.session.files:
        return plan
    from kubectl_capi_version.apply.rehearsal import NoRehearsal, rehearse

    try:
        return rehearse(job.session.live.server, plan, job.replan)
    except NoRehearsal:
        # Those who write to Git need not be able to write to the cluster.
        if not job.manner.for_git:
            raise
        job.session.warn("the server has not rehearsed this, since you may not write to it")
        return plan


def goes_live(job: Job, plans: Sequence[Plan], text: Callable[[Paint], str], question: str) -> bool:
    """Send plans that have been shown to Git, or nowhere, or else get leave to write them."""
    if job.manner.for_git:
        from kubectl_capi_version.cli.git import to_git

        to_git(job.session, job.manner, plans)
    elif not job.is_live:
        terminal.tell("This is only the plan; nothing was written.")
    elif any(plan.writes for plan in plans) and not job.manner.yes:
        _confirm(job.manner, text(unpainted), question)
    return job.is_live


def _confirm(manner: Manner, text: str, question: str) -> None:
    if not terminal.can_ask():
        raise BadUsage("there is no terminal to ask on, so --yes is needed; nothing was written")
    if manner.output or not sys.stdout.isatty():  # the person who answers has not seen it yet
        click.echo(f"{text}\n", err=True)
    if not terminal.ask(question):
        raise Failure("declined; nothing was written")


def wait_if_asked(job: Job, plans: Sequence[Plan], selection: Selection) -> None:
    if job.manner.wait and job.is_live and plans:
        target = Target.of(plans)
        arrivals = wait_for(job.session, selection, target, job.manner.timeout)
        for line in *map(arrival_line, arrivals), *map(confirmation_line, target.expectations):
            terminal.conclude(line, job.manner.output)


def _reach(plan: Plan) -> Selection:
    """The clusters whose machines the plan replaces."""
    own = plan.cluster
    others = {key for key, _ in plan.groups} - {own.key}
    if not others:
        return Selection.of(own)
    nearby = all(key.namespace == own.namespace for key in others)
    return Selection(own.namespace if nearby else None, class_key=own.class_key)
