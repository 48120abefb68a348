"""Putting a version back that was lowered after the control plane had taken it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.plan import Plan, Story
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.plans.moves import followers
from kubectl_capi_version.plans.naming import only_cluster
from kubectl_capi_version.rules.goals import VersionGoal

CHECKS_OFF = (
    "For one write, the unsafe annotation turns off Cluster API's checks that the version does not "
    "decrease, skip a minor or change in mid-upgrade. The very next request removes it."
)


def plan_restore(snapshot: Snapshot, version: Version, values: Mapping[Place, Any]) -> Plan:
    cluster, current = only_cluster(snapshot)
    draft = Draft(snapshot, cluster, VersionGoal(version))
    draft.turn_checks_back_on()
    if current != version:
        draft.write_unchecked(values)
    story = Story(
        title=f"Put {cluster.name} back on {version}",
        outcome=f"{cluster.name} asks for {version} again, so its upgrade goes on.",
        command=cluster.command("upgrade", cluster.name, cluster.control_plane.spec),
        notes=(
            f"The version was lowered to {current} after the control plane had taken "
            f"{cluster.control_plane.spec}. Until the two agree, the cluster cannot be reconciled.",
            CHECKS_OFF,
        ),
    )
    plan = draft.finish(story, followers(cluster))
    # It only returns to the upgrade under way, so nothing but a refusal stands against it.
    return replace(plan, findings=tuple(each for each in plan.findings if each.admission))
