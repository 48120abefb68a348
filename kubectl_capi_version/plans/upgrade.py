"""Raising a cluster's version."""

from collections.abc import Iterator, Sequence

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.errors import BadUsage, NotConcerned
from kubectl_capi_version.model.group import Role
from kubectl_capi_version.model.plan import Plan, Story
from kubectl_capi_version.model.version import Version, of_own_minor
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.plans.moves import (
    MoveRequest,
    followers,
    move_in_turn,
    spelled_for,
    topology_values,
)
from kubectl_capi_version.plans.naming import complete_version, only_cluster
from kubectl_capi_version.plans.restore import CHECKS_OFF, plan_restore
from kubectl_capi_version.rules.goals import VersionGoal
from kubectl_capi_version.status.chain import stops
from kubectl_capi_version.status.uptake import lowered_too_late


def plan_upgrade(snapshot: Snapshot, typed: Version, request: MoveRequest) -> Plan:
    cluster, current = only_cluster(snapshot)
    version = complete_version(typed, cluster, current)
    if version.precedes(current):
        other = request.command("downgrade", cluster, version)
        raise BadUsage(
            f"{version} is below the {current} of {cluster.name}",
            [Advice("That is a downgrade", other)],
        )
    values = topology_values(cluster, version, request)
    if version == lowered_too_late(cluster):
        return plan_restore(snapshot, version, values)

    draft = Draft(snapshot, cluster, VersionGoal(version, keeps_pins=request.keep_pins))
    draft.turn_checks_back_on()
    past_pins = (
        request.keep_pins and version != current and any(map(cluster.defers, cluster.workers))
    )
    if past_pins:
        draft.write_unchecked(values)
    elif cluster.class_key:
        draft.write(values)
    else:
        behind = (
            each for each in followers(cluster) if each.spec and not version.precedes(each.spec)
        )
        move_in_turn(draft, ((each, spelled_for(each, version)) for each in behind), request.image)

    stalled = Advice("If it stalls", cluster.command("explain", cluster.name))
    story = Story(
        title=f"Upgrade {cluster.name} to {version}",
        outcome=f"{cluster.name} asks for {version}.",
        command=request.command("upgrade", cluster, version),
        notes=(
            *_route(cluster, current, version),
            *([CHECKS_OFF] if past_pins else []),
            *_two_writes(cluster, request),
        ),
        afterwards=(stalled,),
    )
    return draft.finish(story, followers(cluster))


def _route(cluster: Cluster, current: Version, version: Version) -> Iterator[str]:
    def path(steps: list[Version]) -> str:
        return " -> ".join(map(str, [current, *steps]))

    moving = followers(cluster)
    chain = stops(cluster, cluster.control_plane, current, version)
    if cluster.cluster_class and cluster.cluster_class.plans_upgrades:
        yield "An extension of the class plans the way, so there may be more steps than this one."
    elif len(chain) > 1:
        yield f"The control plane goes {path(chain)}."
        for worker in moving[1:2]:
            yield f"The workers go {path(stops(cluster, worker, current, version))}."
    if (
        not cluster.class_key
        and sum(each.spec != spelled_for(each, version) for each in moving) > 1
    ):
        yield "This command moves the groups one by one, and must run until the last has begun."
    if staying := [each for each in cluster.workers if each.spec and each not in moving]:
        listed = ", ".join(f"{each.name} on {each.spec}" for each in staying)
        yield f"These stay as they are: {listed}."


def _two_writes(cluster: Cluster, request: MoveRequest) -> Iterator[str]:
    for group in followers(cluster):
        if request.image and group.role is Role.POOL and not group.managed:
            yield (
                f"The image and the version of {group.name} are on two objects, so they take two "
                "writes. Its provider may begin to replace machines between them."
            )


def choose_version(snapshot: Snapshot, versions: Sequence[Version], only_up: bool) -> Version:
    """With `only_up`, a cluster that is already higher is passed over, and is no mistake."""
    _, current = only_cluster(snapshot)
    version = of_own_minor(versions, current)
    if not version:
        raise NotConcerned(f"none of the versions is a {current.bare} release")
    if only_up and version.precedes(current):
        raise NotConcerned(f"it is already above {version}")
    return version
