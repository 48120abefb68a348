"""Letting a worker group follow its cluster again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.group import Entry, Group
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.plan import Plan, Story
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.plans.naming import find_worker
from kubectl_capi_version.plans.skips import without_skip
from kubectl_capi_version.rules.goals import PinGoal
from kubectl_capi_version.schema.mark import MARK, Mark
from kubectl_capi_version.schema.names import DEFER, HOLD, SKIP


@dataclass(frozen=True)
class UnpinRequest:
    group: str

    def locate(self, snapshot: Snapshot) -> tuple[Cluster, Group]:
        return find_worker(snapshot, self.group, "unpin")

    def moves(self, cluster: Cluster, worker: Group) -> bool:
        return any(each.managed and each.spec != cluster.version for each in cluster.workers)


def plan_unpin(snapshot: Snapshot, request: UnpinRequest) -> Plan:
    cluster, worker = request.locate(snapshot)
    draft, entry = Draft(snapshot, cluster, PinGoal(worker, None)), worker.entry
    if entry:
        field = entry.place.at("version")
        if entry.version and cluster.version and entry.version != cluster.version:
            draft.write({field: str(cluster.version)})  # admission removes only a level pin
        draft.write(release_annotation(worker, entry, [DEFER, HOLD]) | {field: None})
    elif worker.key:
        draft.write({Place(worker.key).annotation(MARK): None})
    address = cluster.address(worker)
    stays = f"{worker.name} stays on {worker.spec} until it is upgraded."
    story = Story(
        title=f"Unpin {address}",
        outcome=f"{address} is not pinned.",
        command=cluster.command("unpin", address),
        notes=(stays,) if not worker.managed and worker.spec != cluster.version else (),
    )
    plan = draft.finish(story, [worker])
    if plan.effects:
        return plan
    if story.notes and cluster.version and not cluster.class_key:
        then = Advice(
            "To bring it along", cluster.command("upgrade", cluster.name, cluster.version)
        )
    else:
        reason = [f"--reason={worker.pin.reason}"] if worker.pin and worker.pin.reason else []
        then = Advice("To hold it again", cluster.command("pin", address, *reason))
    return replace(plan, story=replace(story, afterwards=(then,)))


def release_annotation(
    worker: Group, entry: Entry, holds: Iterable[str]
) -> dict[Place, str | None]:
    """Remove these holds and all that `pin` added. The mark says what that is, so it goes last."""
    mark = Mark.of(entry.annotations) or Mark()
    values: dict[Place, str | None] = {}
    if worker.key and mark.object_skips:
        values[Place(worker.key).annotation(SKIP)] = without_skip(
            worker.annotations, mark.object_skips
        )
    values[entry.place.annotation(SKIP)] = without_skip(entry.annotations, mark.skips)
    return values | {entry.place.annotation(name): None for name in (*holds, MARK)}
