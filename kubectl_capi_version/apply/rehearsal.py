"""Having the server dry-run a plan, before it is shown."""

from collections.abc import Callable, Iterable
from http import HTTPStatus

from kubectl_capi_version.apply.writes import Lock, lost_to_another_writer, refused, send
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.plan import Create, Plan, Write
from kubectl_capi_version.schema.names import CLUSTER_CLASS
from kubectl_capi_version.sources.refusal import Refusal
from kubectl_capi_version.sources.server import Server

_ATTEMPTS = 10


class NoRehearsal(Failure):
    """The user may not write, and so may not dry-run."""


def rehearse(server: Server, plan: Plan, replan: Callable[[Plan], Plan]) -> Plan:
    """Give the plan that the server would take. It is a new one if the cluster has changed."""
    for _ in range(_ATTEMPTS):
        try:
            for step in _first_writes(plan):
                send(server, step, Lock.ALL_BUT_STATUS, dry_run=True)
        except Refusal as refusal:
            if refusal.code == HTTPStatus.FORBIDDEN and " cannot " in str(refusal):
                raise NoRehearsal(str(refused(step, refusal))) from None
            plan = replan(plan)
            if not lost_to_another_writer(step, refusal, plan.snapshot):
                raise refused(step, refusal) from None
        else:
            return plan
    raise Failure(f"{step.key} keeps changing; nothing was written")


def _first_writes(plan: Plan) -> Iterable[Write]:
    """The first write to each object. Later ones rest on those."""
    firsts: dict[Key, Write] = {}
    for step in plan.writes if plan.allowed else ():
        firsts.setdefault(step.key, step)
    if any(isinstance(step, Create) and step.key.kind == CLUSTER_CLASS for step in plan.writes):
        firsts.pop(plan.cluster.key, None)  # admission looks for the class, which is yet to be
    return firsts.values()
