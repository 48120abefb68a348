"""One change for many clusters: asked for once, made where it is allowed."""

import functools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.change import confirm, prepared, wait_for_plans
from kubectl_capi_version.cli.loading import Planning
from kubectl_capi_version.cli.manner import Manner
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.errors import Blocked, Failure, Interrupted
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.output.fleet import changing, fleet_document, fleet_text
from kubectl_capi_version.output.text import count, unpainted
from kubectl_capi_version.plans.fleet import Member, Outlook, plan_member
from kubectl_capi_version.sources.source import Depth

Planner = Callable[[Snapshot], Plan]
_AT_ONCE = 4


def change_fleet(
    session: Session, manner: Manner, selection: Selection, title: str, planner: Planner
) -> None:
    def replan(plan: Plan) -> Callable[[], Plan]:
        load = functools.partial(session.source.load, Selection.of(plan.cluster), Depth.TEMPLATES)
        return functools.partial(Planning(load, plan.needs), planner)

    def prepare(member: Member) -> Member:
        if not isinstance(member.plan, Plan):
            return member
        try:
            return replace(member, plan=prepared(session, manner, member.plan, replan(member.plan)))
        except Failure as failure:
            return replace(member, plan=failure)

    with session.source.as_one_read():
        members = _plan_each(session, selection, planner)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        members = list(pool.map(prepare, members))
    text = functools.partial(
        fleet_text, members, [title, f"In {session.origin}, {selection.where}"]
    )
    manner.show(
        text(terminal.painter()), lambda: fleet_document(members, session.context, session.spell)
    )
    plans = changing(members)
    if manner.for_git:
        from kubectl_capi_version.cli.git import to_git

        to_git(session, manner, plans)
    elif session.files or manner.dry_run:
        terminal.tell("This is only the plan; nothing was written.")
    else:
        if plans:
            confirm(
                manner,
                text(unpainted),
                f"Change {count(len(plans), 'cluster')} in {session.origin}?",
            )
            _write_each(session, manner, [(plan, replan(plan)) for plan in plans])
        allowed = [
            each.plan for each in members if isinstance(each.plan, Plan) and each.plan.allowed
        ]
        if manner.wait and allowed:
            wait_for_plans(session, manner, allowed, selection)
    if blocked := sum(each.outlook is Outlook.BLOCKED for each in members):
        raise Blocked(f"{count(blocked, 'cluster')} not changed; name one to see why in full")


def _plan_each(session: Session, selection: Selection, planner: Planner) -> list[Member]:
    also: set[Key] = set()
    while True:
        fleet = session.source.load(selection, Depth.TEMPLATES, also)
        if not fleet.clusters:
            raise Failure(f"no clusters match {selection.where}")
        members = [plan_member(fleet, cluster, planner) for cluster in fleet.clusters]
        unread = {
            key for each in members if isinstance(each.plan, Plan) for key in each.plan.unread
        }
        if session.files or unread <= also:
            session.warn_of_gaps(fleet.inventory)
            return members
        also |= unread


def _write_each(
    session: Session, manner: Manner, work: Sequence[tuple[Plan, Callable[[], Plan]]]
) -> None:
    failed = done = 0
    try:
        for plan, failure in _outcomes(session, manner, work):
            name = f"{plan.cluster.namespace}/{plan.cluster.name}"
            if failure:
                terminal.fail(failure, session.spell, prefix=f"{name}: ")
            else:
                terminal.conclude(f"{plan.cluster.namespace}: {plan.story.outcome}", manner.output)
            failed, done = failed + bool(failure), done + (not failure)
    except KeyboardInterrupt:
        raise Interrupted(
            f"interrupted with at least {done} of {len(work)} done; run it again for the rest"
        ) from None
    if failed:
        raise Failure(f"{failed} of {len(work)} clusters failed; run it again for the rest")


def _outcomes(
    session: Session, manner: Manner, work: Sequence[tuple[Plan, Callable[[], Plan]]]
) -> Iterator[tuple[Plan, Failure | None]]:
    """Single writes go a few at a time. Longer plans wait or hold signals, so go one by one."""
    from kubectl_capi_version.cli.writing import take_steps

    def attempt(job: tuple[Plan, Callable[[], Plan]]) -> tuple[Plan, Failure | None]:
        try:
            take_steps(session, manner, *job, retreat=None)
        except Interrupted:
            raise
        except Failure as failure:
            return job[0], failure
        return job[0], None

    def is_single(job: tuple[Plan, Callable[[], Plan]]) -> bool:
        return len(job[0].steps) == len(job[0].writes) == 1

    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        yield from pool.map(attempt, filter(is_single, work))
    finally:
        pool.shutdown(cancel_futures=True)
    yield from (attempt(job) for job in work if not is_single(job))
