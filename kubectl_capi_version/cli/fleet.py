"""One change for many clusters: asked for once, made where it is allowed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TypeVar

from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.change import goes_live, rehearsed, wait_if_asked
from kubectl_capi_version.cli.job import Job
from kubectl_capi_version.model.errors import Blocked, Failure, Interrupted
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.output.fleet import fleet_document, fleet_text
from kubectl_capi_version.output.text import count
from kubectl_capi_version.plans.fleet import Member, Outlook

T = TypeVar("T")
R = TypeVar("R")

_AT_ONCE = 4


def change_fleet(job: Job, selection: Selection, title: str) -> None:
    session, fleet = job.session, job.plan_fleet(selection)
    if not fleet.members:
        raise Failure(f"no clusters match {selection.where}")
    session.warn_of_gaps(fleet.snapshot.inventory)
    fleet = replace(fleet, members=tuple(_a_few_at_once(partial(_rehearsed, job), fleet.members)))
    text = partial(fleet_text, fleet, [title, f"In {session.origin}, {selection.where}"])
    job.manner.show(text, lambda: fleet_document(fleet, session.context, session.spell))
    allowed, changing = fleet.plans(Outlook.CHANGE, Outlook.CURRENT), fleet.plans(Outlook.CHANGE)
    question = f"Change {count(len(changing), 'cluster')} in {session.origin}?"
    if goes_live(job, allowed, text, question):
        _write_each(job, changing)
    wait_if_asked(job, allowed, selection)
    if blocked := sum(each.outlook is Outlook.BLOCKED for each in fleet.members):
        raise Blocked(f"{count(blocked, 'cluster')} not changed; name one to see why in full")


def _rehearsed(job: Job, member: Member) -> Member:
    if isinstance(member.plan, Failure):
        return member
    try:
        return replace(member, plan=rehearsed(job, member.plan))
    except Failure as failure:
        return replace(member, plan=failure)


def _write_each(job: Job, plans: Sequence[Plan]) -> None:
    failed = done = 0
    try:
        for plan, failure in _outcomes(job, plans):
            namespace = plan.cluster.namespace
            if failure:
                failed += 1
                terminal.fail(failure, job.session.spell, f"{namespace}/{plan.cluster.name}: ")
            else:
                done += 1
                terminal.conclude(f"{namespace}: {plan.story.outcome}", job.manner.output)
    except KeyboardInterrupt:
        raise Interrupted(
            f"interrupted with at least {done} of {len(plans)} done; run it again for the rest"
        ) from None
    if failed:
        raise Failure(f"{failed} of {len(plans)} clusters failed; run it again for the rest")


def _outcomes(job: Job, plans: Sequence[Plan]) -> Iterator[tuple[Plan, Failure | None]]:
    """Single writes go a few at a time. Longer plans wait or hold signals, so go one by one."""
    from kubectl_capi_version.cli.writing import take_steps

    def attempt(plan: Plan) -> tuple[Plan, Failure | None]:
        try:
            take_steps(job, plan)
        except Interrupted:
            raise
        except Failure as failure:
            return plan, failure
        return plan, None

    def is_single(plan: Plan) -> bool:
        return len(plan.steps) == len(plan.writes) == 1

    yield from _a_few_at_once(attempt, filter(is_single, plans))
    yield from (attempt(plan) for plan in plans if not is_single(plan))


def _a_few_at_once(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        yield from pool.map(work, items)
