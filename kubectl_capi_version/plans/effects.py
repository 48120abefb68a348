"""Which machines a change will replace."""

from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.plan import Effect
from kubectl_capi_version.model.version import Version


def forecast(before: Cluster, after: Cluster) -> Iterator[Effect]:
    for group in after.groups:
        old, destination = before.find(group), after.destination(group)
        if not (old and destination) or destination == old.spec:
            continue
        # A field pin starts at once a rollout that would have waited its turn.
        redirected = destination != before.destination(old) or group.pin != old.pin
        if redirected and (machines := _machines_off(old, destination)):
            yield Effect(after.key, group.name, machines, f"{old.spec} to {destination}")


def _machines_off(group: Group, version: Version) -> int:
    if group.machines:
        return sum(machine.spec != version for machine in group.machines)
    return group.replicas.current or group.wanted or 0
