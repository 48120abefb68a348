"""One change for many clusters: asked for once, made where it is allowed."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import filterfalse
from typing import TypeVar

from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.change import goes_live, rehearsed, wait_if_asked
from kubectl_capi_version.cli.job import Job
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.errors import Blocked, Failure, Interrupted
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.output.fleet import fleet_document, fleet_text
from kubectl_capi_version.output.text import count, some_of
from kubectl_capi_version.plans.fleet import Member, Outlook

T = TypeVar("T")
R = TypeVar("R")

_AT_ONCE = 4


def change_fleet(job: Job, selection: Selection, title: str, words: Sequence[str]) -> None:
    """The words are those of the command, without its selection."""
    session, fleet = job.session, job.plan_fleet(selection)
    if not fleet.members:
        raise Failure(f"no clusters match {selection.where}")
    session.warn_of_gaps(fleet.snapshot.inventory)
    fleet = replace(fleet, members=_a_few_at_once(partial(_rehearsed, job), fleet.members))
    text = partial(fleet_text, fleet, [title, f"In {session.origin}, {selection.where}"])
    job.manner.show(text, lambda: fleet_document(fleet, session.context, session.spell))
    allowed, changing = fleet.plans(Outlook.CHANGE, Outlook.CURRENT), fleet.plans(Outlook.CHANGE)
    question = f"Change {count(len(changing), 'cluster')} in {session.origin}?"
    if goes_live(job, allowed, text, question):
        again = selection.command(*words).allowing(*job.manner.allow)
        _write_each(job, changing, Advice("To do what is left", again))
    wait_if_asked(job, allowed, selection)
    if left := fleet.count(Outlook.BLOCKED, Outlook.FAILED):
        ending = Failure if fleet.count(Outlook.FAILED) else Blocked
        raise ending(f"{count(left, 'cluster')} not changed; name one to see why in full")


def _rehearsed(job: Job, member: Member) -> Member:
    if isinstance(member.plan, Failure):
        return member
    try:
        return replace(member, plan=rehearsed(job, member.plan))
    except Failure as failure:
        return replace(member, plan=failure)


def _write_each(job: Job, plans: Sequence[Plan], resume: Advice) -> None:
    """Single writes go a few at a time. Longer plans wait or hold signals, so go one by one."""
    from kubectl_capi_version.cli.writing import take_steps

    done: set[Key] = set()

    def attempt(plan: Plan) -> None:
        """Each speaks for itself, so that those under way are still heard after an interrupt."""
        try:
            take_steps(job, plan)
        except Failure as failure:
            terminal.fail(failure, job.session.spell, f"{_name(plan)}: ")
            if isinstance(failure, Interrupted):
                raise KeyboardInterrupt from None
        else:
            done.add(plan.cluster.key)
            terminal.conclude(f"{plan.cluster.namespace}: {plan.story.outcome}", job.manner.output)

    def account() -> str:
        left = [_name(plan) for plan in plans if plan.cluster.key not in done]
        changed = f"{len(done)} of {len(plans)} clusters were changed"
        return f"{changed}; not done: {some_of(left)}" if left else changed

    try:
        _a_few_at_once(attempt, filter(_is_single, plans))
        for plan in filterfalse(_is_single, plans):
            attempt(plan)
    except KeyboardInterrupt:
        raise Interrupted(f"interrupted; {account()}", [resume]) from None
    except BrokenPipeError:
        terminal.fail(Failure(f"the output was closed; {account()}", [resume]), job.session.spell)
        raise
    if len(done) < len(plans):
        raise Failure(account(), [resume])


def _name(plan: Plan) -> str:
    return f"{plan.cluster.namespace}/{plan.cluster.name}"


def _is_single(plan: Plan) -> bool:
    return len(plan.steps) == len(plan.writes) == 1


def _a_few_at_once(work: Callable[[T], R], items: Iterable[T]) -> tuple[R, ...]:
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        return tuple(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
