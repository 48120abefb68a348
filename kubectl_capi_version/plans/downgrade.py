"""Lowering a cluster's version, as far as that is still safe."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.errors import BadUsage, Failure
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.paths import Item, value_at
from kubectl_capi_version.model.plan import Edit, Patch, Plan, Story
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.plans.moves import (
    MoveRequest,
    followers,
    move_in_turn,
    spelled_for,
    topology_values,
)
from kubectl_capi_version.plans.naming import complete_version, only_cluster
from kubectl_capi_version.plans.planning import Planner
from kubectl_capi_version.plans.restore import CHECKS_OFF, plan_restore
from kubectl_capi_version.rules.catalogue import RULES
from kubectl_capi_version.rules.goals import VersionGoal
from kubectl_capi_version.schema.unsafe import turns_checks_off, unsafe_place
from kubectl_capi_version.status.uptake import (
    Reach,
    Uptake,
    asked_and_run,
    deletions,
    lowered_too_late,
    uptake,
)

# The rules of downgrades judge in their place.
_WAIVED = ("version-decreased", "upgrade-in-progress", "worker-downgrade", "rollout-under-way")
# Going down brings the control plane no further from a group that is held back.
_NO_WORSE = ("stranded-group", "worker-out-of-skew")
_RANK = attrgetter("rank")


def plan_downgrade(snapshot: Snapshot, typed: Version | None, request: MoveRequest) -> Plan:
    cluster, current = only_cluster(snapshot)
    version = complete_version(typed, cluster, current) if typed else _way_back(cluster, current)
    values = topology_values(cluster, version, request)
    if version == lowered_too_late(cluster):
        return plan_restore(snapshot, version, values)
    if current.precedes(version):
        other = request.command("upgrade", cluster, version)
        raise BadUsage(
            f"{version} is above the {current} of {cluster.name}",
            [Advice("That is an upgrade", other)],
        )

    draft = Draft(snapshot, cluster, VersionGoal(version, lowers=True))
    draft.turn_checks_back_on()
    if cluster.class_key:
        (draft.write if version == current else draft.write_unchecked)(values)
        draft.wait_for_controller()
    targets = [(each, spelled_for(each, version)) for each in followers(cluster)]
    # Those that are there already are waited for as well, since an earlier run may have sent them.
    in_turn = [
        (group, own)
        for group, own in targets
        if group.spec and (version.precedes(group.spec) or group.spec == own)
    ]
    move_in_turn(draft, in_turn, request.image)

    found = uptake(cluster, version)
    story = Story(
        title=f"Downgrade {cluster.name} to {version}",
        outcome=f"{cluster.name} asks for {version}, and so does every group that had taken more.",
        command=request.command("downgrade", cluster, version),
        notes=tuple(_notes(cluster, current, found)),
        afterwards=tuple(deletions(cluster, version)),
    )
    plan = draft.finish(story, followers(cluster), _NO_WORSE, _WAIVED)
    if any(each.stops_a_write and RULES[each.rule].final for each in plan.findings):
        return replace(plan, steps=(), effects=())  # there is no way to do it
    return plan


def _way_back(cluster: Cluster, current: Version) -> Version:
    """What the nodes run: the control plane's oldest, or else the oldest of any group."""
    own = asked_and_run(cluster.control_plane)
    if not own:
        raise Failure(f"what the nodes of {cluster.name} run cannot be seen; name the version")
    oldest, taken = min(own, key=_RANK), lowered_too_late(cluster)
    if taken and (current.precedes(oldest) or uptake(cluster, current).reach is Reach.MINOR):
        return taken
    if not oldest.precedes(current):
        everywhere = (version for group in followers(cluster) for version in asked_and_run(group))
        oldest = min(
            (each for each in everywhere if each.precedes(current)), key=_RANK, default=current
        )
    return complete_version(oldest, cluster, current) if oldest.patch is not None else oldest


def _notes(cluster: Cluster, current: Version, found: Uptake) -> Iterator[str]:
    yield f"As it stands, {found.evidence}."
    if cluster.class_key and found.target != current:
        yield CHECKS_OFF
        if not cluster.paused:
            yield (
                "The controllers may get further at this very moment. If they do, the same two "
                f"writes put {current} back, with any variables, and this command fails."
            )


def plan_retreat(confirmed: Plan, now: Snapshot) -> Planner | None:
    """If a downgrade has lost its race with the controllers, the planner that undoes its write."""
    (cluster,), before, version = now.clusters, confirmed.cluster, confirmed.version
    lowering = next((step for step in confirmed.steps if turns_checks_off(step)), None)
    if not (isinstance(lowering, Patch) and version and before.version):
        return None
    overtaken = uptake(cluster, version).reach.value > uptake(before, version).reach.value
    lowered = cluster.version == version and version.precedes(before.version)
    if not (overtaken and lowered and lowered_too_late(cluster)):
        return None
    edits = (edit for edit in lowering.edits if edit.path != unsafe_place(cluster.key).path)
    values = dict(_undone(lowering, edit) for edit in edits)
    return partial(plan_restore, version=before.version, values=values)


def _undone(patch: Patch, edit: Edit) -> tuple[Place, object]:
    *parent, _ = edit.path
    # A variable that was not there goes whole, and not just its value.
    added = isinstance(parent[-1], Item) and value_at(patch.base, tuple(parent)) is None
    return Place(patch.key, tuple(parent) if added else edit.path), edit.old
