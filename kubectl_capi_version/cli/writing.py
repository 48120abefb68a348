"""Taking a confirmed plan's steps, and saying how that ended."""

import time
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from kubectl_capi_version.apply.run import Run
from kubectl_capi_version.apply.unchecked import ChecksLeftOff
from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.job import Job
from kubectl_capi_version.cli.progress import wait_for
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.errors import Failure, Interrupted
from kubectl_capi_version.model.plan import Plan, Wait
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.output.commands import advice_lines
from kubectl_capi_version.output.plan import plan_text
from kubectl_capi_version.output.text import unpainted
from kubectl_capi_version.plans.planning import Overtaken, Planner
from kubectl_capi_version.sources.source import Depth
from kubectl_capi_version.status.arrival import Target


def write(job: Job, plan: Plan) -> None:
    session, manner = job.session, job.manner
    after = take_steps(job, plan)
    terminal.conclude(plan.story.outcome, manner.output)
    if plan.races and not after.cluster.fresh:
        session.warn(
            "the topology controller has not seen this yet; check with `status` that it held"
        )
    follow = Advice("To follow the rollout", plan.cluster.command("wait", plan.cluster.name))
    rolls = any(not effect.held for effect in plan.effects) and not manner.wait
    then = *([follow] if rolls else ()), *plan.story.afterwards
    # What is left for kubectl to do comes first, since the rollout waits for it.
    for advice in sorted(then, key=lambda each: each.command.ours):
        for line in advice_lines(advice, session.spell):
            terminal.conclude(line, manner.output)


def take_steps(job: Job, plan: Plan) -> Plan:
    """Give the cluster's plan as it is afterwards, or fail with an account of what was written."""
    session, deadline = job.session, time.monotonic() + job.manner.timeout

    def wait(step: Wait) -> None:
        target = Target.on_the_way(plan.cluster.key, step.group)
        wait_for(session, Selection.of(plan.cluster), target, deadline - time.monotonic())

    resume = Advice("To do what is left", plan.story.command)
    run = Run(session.live.server, plan, partial(job.replan, plan), wait)
    try:
        return run.finish()
    except ChecksLeftOff:
        raise
    except KeyboardInterrupt:
        raise Interrupted(f"interrupted; {run.account}", [resume]) from None
    except Failure as failure:
        now = failure.now if isinstance(failure, Overtaken) else None
        if now and job.retreat and (planner := job.retreat(plan, now)):
            _undo(session, now, planner, wait)
        failure.args = (f"{failure}; {run.account}",)
        failure.advice = (*failure.advice, resume)
        raise


def _undo(
    session: Session,
    now: Snapshot,
    planner: Planner,
    wait: Callable[[Wait], None],
) -> NoReturn:
    """Take the way back that the confirmed plan announced."""
    back = planner(now)
    cluster = back.cluster
    lost = (
        f"too late: the control plane of {cluster.name} took {cluster.control_plane.spec} meanwhile"
    )
    for line in plan_text(back, session.origin, session.spell, unpainted).splitlines():
        terminal.tell(line)

    def replan() -> Plan:
        return planner(session.source.load(Selection.of(cluster), Depth.PLAN))

    try:
        Run(session.live.server, back, replan, wait).finish()
    except ChecksLeftOff:
        raise
    except (Failure, KeyboardInterrupt) as error:
        why = str(error) or "interrupted"
        put_back = Advice("To put it back", back.story.command)
        raise Failure(f"{lost}, and {back.version} may not be back ({why})", [put_back]) from None
    again = Advice("To see what is still possible", cluster.command("downgrade", cluster.name))
    raise Failure(f"{lost}, so {back.version} was put back", [again])
