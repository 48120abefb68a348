"""Carrying out a plan on a live cluster.

After every write, wait and conflict, the cluster is loaded and planned for again. That is the
read-back, too: a plan is done only when planning again finds nothing left to do.
"""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass

from kubectl_capi_version.apply.unchecked import send_unchecked, signals_held
from kubectl_capi_version.apply.writes import Lock, lost_to_another_writer, refused, send
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.plan import Create, Patch, Plan, Wait
from kubectl_capi_version.plans.planning import Overtaken
from kubectl_capi_version.schema.unsafe import turns_checks_off
from kubectl_capi_version.sources.refusal import Refusal, Unreachable, never_landed
from kubectl_capi_version.sources.server import Server

# A busy status can make every write conflict, and none of those conflicts matters.
_LOCKS = [Lock.EVERYTHING] * 3 + [Lock.ALL_BUT_STATUS] * 7
_CONTROLLER_SECONDS = 10


@dataclass
class Run:
    server: Server
    confirmed: Plan
    replan: Callable[[], Plan]
    wait: Callable[[Wait], None]
    made: int = 0  # the writes that the server is known to have taken
    in_doubt: int = 0  # and those that it may have

    @property
    def account(self) -> str:
        """What has been written, for when the run ends early."""
        total = len(self.confirmed.writes)
        made = f"{self.made} of {total} writes were made" if self.made else "nothing was written"
        if self.in_doubt:
            made = f"write {self.made + 1} of {total} was sent and could not be confirmed"
        created = [
            str(each.key) for each in self.confirmed.writes[: self.made] if isinstance(each, Create)
        ]
        return f"{made}, which created {' and '.join(created)}" if created else made

    def finish(self) -> Plan:
        """Take the steps, and give the cluster's plan as it is afterwards."""
        self._left = self.confirmed.writes
        plan = self._plan_again()
        while plan.steps:
            if isinstance(step := plan.steps[0], Wait):
                self.wait(step)
                plan = self._plan_again()
            else:
                plan = self._write_next(plan)
        deadline = time.monotonic() + _CONTROLLER_SECONDS
        while self.confirmed.races and not plan.cluster.fresh and time.monotonic() < deadline:
            time.sleep(0.5)
            plan = self._plan_again()
        # One load is several lists, and the groups' may be from just before the Cluster's.
        raced = self.confirmed.races or Wait(plan.cluster.key, None) in self.confirmed.steps
        return self._plan_again() if raced else plan

    def _write_next(self, plan: Plan) -> Plan:
        for lock in _LOCKS:
            step = plan.writes[0]
            error = self._send(plan, lock)
            plan = self._plan_again()
            if step not in plan.steps:
                self._count_as_made()
                return plan
            if not error:
                raise Failure(f"the server accepted the write of {step.key}, but does not have it")
            if not isinstance(error, Refusal):
                raise error
            if not lost_to_another_writer(step, error, plan.snapshot):
                raise refused(step, error)
            if plan.steps[0] != step:
                return plan
        raise Failure(f"{step.key} keeps changing")

    def _send(self, plan: Plan, lock: Lock) -> Refusal | Unreachable | None:
        step, *later = plan.writes
        removal = later[0] if turns_checks_off(step) else None
        with signals_held() if removal else contextlib.nullcontext():
            self.in_doubt = 2 if removal else 1
            try:
                if isinstance(step, Patch) and isinstance(removal, Patch):
                    send_unchecked(self.server, step, removal, lock)
                else:
                    send(self.server, step, lock)
            except (Refusal, Unreachable) as error:
                if never_landed(error):
                    self.in_doubt = 0
                return error
            self._count_as_made()
        return None

    def _count_as_made(self) -> None:
        self.made, self.in_doubt = self.made + self.in_doubt, 0

    def _plan_again(self) -> Plan:
        """Go on only if all that is left to write was confirmed, and in this order.

        A write may drop out, since a controller can make it first, but its outcome may not.
        """
        plan, confirmed, left = self.replan(), self.confirmed, iter(self._left)
        dropped = (each for each in self._left if each not in plan.writes)
        places = [
            Place(write.key, edit.path)
            for write in dropped
            if isinstance(write, Patch)
            for edit in write.edits
        ]
        if not (
            all(write in left for write in plan.writes)
            and all(plan.end_of(place) == confirmed.end_of(place) for place in places)
            and plan.version == confirmed.version
            and plan.allowed
            and plan.groups <= confirmed.groups
            and (self.made or self.in_doubt or set(plan.findings) <= set(confirmed.findings))
        ):
            raise Overtaken(plan, plan.snapshot)
        self._left = plan.writes
        return plan
