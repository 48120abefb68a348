"""Holding a worker group at a version."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.errors import BadUsage, Failure
from kubectl_capi_version.model.group import Entry, Group, Mechanism, Role
from kubectl_capi_version.model.inventory import PinField
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.plan import Plan, Story
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.plans.naming import complete_version, find_worker
from kubectl_capi_version.plans.skips import with_skip
from kubectl_capi_version.plans.unpin import release_annotation
from kubectl_capi_version.rules.goals import PinGoal
from kubectl_capi_version.schema.mark import MARK, Mark
from kubectl_capi_version.schema.names import DEFER, SKIP
from kubectl_capi_version.schema.skips import asked_to_skip


@dataclass(frozen=True)
class PinRequest:
    group: str
    version: Version | None
    reason: str | None  # None keeps the reason that is there
    mechanism: Mechanism | None

    @property
    def flags(self) -> tuple[str, ...]:
        reason = () if self.reason is None else (f"--reason={self.reason}",)
        return *reason, *((f"--mechanism={self.mechanism.value}",) if self.mechanism else ())

    def locate(self, snapshot: Snapshot) -> tuple[Cluster, Group]:
        version = [str(self.version)] if self.version else []
        return find_worker(snapshot, self.group, "pin", *version, *self.flags)

    def moves(self, cluster: Cluster, worker: Group) -> bool:
        """Whether it may send a group to another version than it has."""
        return self.version not in (None, worker.spec)


def plan_pin(snapshot: Snapshot, request: PinRequest) -> Plan:
    cluster, worker = request.locate(snapshot)
    version = _version(cluster, worker, request.version)
    mechanism = _mechanism(cluster, worker, request.mechanism)
    mark = Mark.of(worker.entry.annotations if worker.entry else worker.annotations) or Mark()
    mark = mark if request.reason is None else replace(mark, reason=request.reason)
    draft = Draft(snapshot, cluster, PinGoal(worker, version))
    if not worker.entry:
        _pin_plain(draft, worker, version, mark)
    elif mechanism is Mechanism.FIELD:
        _pin_by_field(draft, worker, worker.entry, version, mark)
    else:
        _pin_by_annotation(draft, worker, worker.entry, mark)
    address = cluster.address(worker)
    story = Story(
        title=f"Pin {address} at {version}",
        outcome=f"{address} is pinned at {version} ({mechanism.value}).",
        command=cluster.command("pin", address, version, *request.flags),
        notes=tuple(_costs(mechanism, worker)),
        afterwards=(Advice("To release it", cluster.command("unpin", address)),),
    )
    plan = draft.finish(story, [worker])
    return replace(plan, races=worker.managed and worker.spec != cluster.version)


def _version(cluster: Cluster, worker: Group, typed: Version | None) -> Version:
    current = (worker.pin and worker.pin.version) or worker.spec
    if typed:
        return complete_version(typed, cluster, current)
    if version := current or cluster.version:
        return version
    raise Failure(f"the version of {worker.name} cannot be seen; name the one to pin it at")


def _mechanism(cluster: Cluster, worker: Group, chosen: Mechanism | None) -> Mechanism:
    if not worker.entry:
        if chosen:
            raise BadUsage(f"--mechanism is for workers of a topology, which {worker.name} is not")
        return Mechanism.PLAIN
    if chosen:
        return chosen
    if worker.pin:
        return worker.pin.mechanism
    return Mechanism.FIELD if cluster.pin_field is PinField.PRESENT else Mechanism.ANNOTATION


def _pin_plain(draft: Draft, worker: Group, version: Version, mark: Mark) -> None:
    assert worker.key and worker.spec_place
    moved = {} if version == worker.spec else {worker.spec_place: worker.spell(version)}
    draft.write({**moved, Place(worker.key).annotation(MARK): str(mark)})


def _pin_by_field(draft: Draft, worker: Group, entry: Entry, version: Version, mark: Mark) -> None:
    # An annotation pin of our own gives way to the field, in the same write.
    ours = MARK in entry.annotations and DEFER in entry.holds
    draft.write(
        (release_annotation(worker, entry, [DEFER]) if ours else {})
        | {
            entry.place.at("version"): str(version),
            entry.place.annotation(MARK): str(Mark(mark.reason)) if mark.reason else None,
        }
    )


def _pin_by_annotation(draft: Draft, worker: Group, entry: Entry, mark: Mark) -> None:
    cluster = draft.cluster
    draft.keep(*map(entry.place.annotation, entry.holds))
    values: dict[Place, str | None] = {} if entry.holds else {entry.place.annotation(DEFER): ""}
    if worker.role is Role.DEPLOYMENT:
        inherited = *asked_to_skip(worker, cluster.cluster_class), *worker.skipped_checks
        values[entry.place.annotation(SKIP)], added = with_skip(entry.annotations, inherited)
        mark = replace(mark, skips=added or mark.skips)
        # The topology's edits do not reach a worker that waits for an upgrade.
        if worker.key and worker.spec != cluster.version:
            own = Place(worker.key).annotation(SKIP)
            values[own], added = with_skip(worker.annotations, worker.skipped_checks)
            mark = replace(mark, object_skips=added or mark.object_skips)
    draft.write(values | {entry.place.annotation(MARK): str(mark)})


def _costs(mechanism: Mechanism, worker: Group) -> Iterator[str]:
    name = worker.name
    if mechanism is Mechanism.FIELD:
        yield (
            f"Mechanism: field. {name} keeps this version when the cluster moves on, and its other "
            "edits still apply. The pin can be raised but never lowered."
        )
    elif mechanism is Mechanism.ANNOTATION:
        yield (
            f"Mechanism: annotation. Once the cluster moves on, no edit of {name} in the topology "
            "is applied until it is unpinned, not even of its replicas, and Cluster API refuses "
            "the next change of the cluster's version (`upgrade --keep-pins` goes past that)."
        )
    else:
        yield (
            f"Mechanism: plain. {name} has a version of its own, and the mark tells this plugin to "
            "leave it there. Cluster API does not read the mark, so it stops no other tool."
        )
    if worker.joins_by_kubeadm:
        yield (
            f"While the control plane is on the same minor, {name} can replace a lost machine. "
            "A minor behind, kubeadm lets it add none."
        )
