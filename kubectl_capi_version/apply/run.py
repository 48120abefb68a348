"""Carrying out a plan on a live cluster.

After every write, and every conflict, the cluster is loaded and planned for again. That is the
read-back, too: a plan is done only when planning again finds nothing left to do.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from kubectl_capi_version.apply.writes import Lock, lost_to_another_writer, send
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.plan import Patch, Plan
from kubectl_capi_version.sources.refusal import Refusal, Unreachable
from kubectl_capi_version.sources.server import Server

# A busy status can make every write conflict, and none of those conflicts matters.
_LOCKS = [Lock.EVERYTHING] * 3 + [Lock.ALL_BUT_STATUS] * 7
_CONTROLLER_SECONDS = 10


def rehearse(server: Server, plan: Plan, replan: Callable[[], Plan]) -> Plan:
    """Have the server dry-run the first write to each object; later ones rest on those."""
    for _ in _LOCKS:
        firsts = {step.key: step for step in reversed(plan.steps if plan.allowed else ())}
        try:
            for step in reversed(firsts.values()):
                send(server, step, Lock.ALL_BUT_STATUS, dry_run=True)
        except Refusal as refusal:
            plan = replan()
            if not lost_to_another_writer(step, refusal, plan.snapshot):
                raise Failure(f"the server refuses to patch {step.key}: {refusal}") from None
        else:
            return plan
    raise Failure(f"{step.key} keeps changing; nothing was written")


@dataclass
class Run:
    server: Server
    confirmed: Plan
    replan: Callable[[], Plan]
    done: int = 0  # how many steps are known to be
    in_doubt: bool = False  # whether one more may be

    @property
    def account(self) -> str:
        """What has been written, for when the run ends early."""
        steps = len(self.confirmed.steps)
        if self.in_doubt:
            return f"write {self.done + 1} of {steps} was sent and could not be confirmed"
        return f"{self.done} of {steps} writes were made" if self.done else "nothing was written"

    def finish(self) -> Plan:
        """Make the writes, and give the cluster's plan as it is afterwards."""
        plan = self._checked(self.replan())
        while plan.steps:
            plan = self._write_next(plan)
        deadline = time.monotonic() + _CONTROLLER_SECONDS
        while self.confirmed.races and not plan.cluster.fresh and time.monotonic() < deadline:
            time.sleep(0.5)
            plan = self._checked(self.replan())
        return plan

    def _write_next(self, plan: Plan) -> Plan:
        done = self.done
        for lock in _LOCKS:
            step = plan.steps[0]
            error = self._send(step, lock)
            plan = self._read_back(error)
            if self.done > done:
                return plan
            if not error:
                raise Failure(f"the server accepted the patch of {step.key}, but does not have it")
            if not isinstance(error, Refusal):
                raise error
            if not lost_to_another_writer(step, error, plan.snapshot):
                raise Failure(f"the server refuses to patch {step.key}: {error}")
        raise Failure(f"{step.key} keeps changing")

    def _send(self, step: Patch, lock: Lock) -> Refusal | Unreachable | None:
        self.in_doubt = True
        try:
            send(self.server, step, lock)
        except (Refusal, Unreachable) as error:
            self.in_doubt = not isinstance(error, Refusal) or error.may_have_landed
            return error
        return None

    def _read_back(self, error: Failure | None) -> Plan:
        done = self.done
        plan = self._checked(self.replan())
        # A write that got no answer may yet land.
        self.in_doubt = self.in_doubt and error is not None and self.done == done
        return plan

    def _checked(self, plan: Plan) -> Plan:
        """Go on only if what is left is the rest of what was confirmed."""
        confirmed = self.confirmed
        done = len(confirmed.steps) - len(plan.steps)
        if not (
            done >= self.done
            and plan.steps == confirmed.steps[done:]
            and plan.story.title == confirmed.story.title
            and plan.allowed
            and plan.groups <= confirmed.groups
            and (done or set(plan.findings) <= set(confirmed.findings))
        ):
            raise Failure(f"{confirmed.cluster.name} has changed, so the plan no longer holds")
        self.done = done
        return plan
