"""Which machines a change will replace.

This is a forecast. It does not run a class's patches: where one could decide, it says "may".
"""

import re
from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Group, Part, Role, Template
from kubectl_capi_version.model.plan import Effect
from kubectl_capi_version.model.version import Version

Cause = tuple[str, bool]  # and whether it is certain


def forecast(before: Cluster, after: Cluster) -> Iterator[Effect]:
    for old in before.groups:
        new = after.find(old)
        if old.entry and not (new and new.entry):
            yield Effect(after.key, old.name, _machines(old), "removed from the topology")
        elif new and (
            effect := _upgrade(before, old, after, new) or _roll(before, old, after, new)
        ):
            unsized = old.wanted is None and not old.observed and old.role is not Role.CONTROL_PLANE
            if effect.machines or unsized:
                yield effect


def _upgrade(before: Cluster, old: Group, after: Cluster, new: Group) -> Effect | None:
    spec, destination = old.spec or before.desired(old), after.destination(new)
    if not destination or destination == spec:
        return None
    # A field pin starts at once a rollout that would have waited its turn.
    if destination == before.destination(old) and new.pin == old.pin:
        return None
    return Effect(
        after.key,
        new.name,
        _machines(old, destination),
        f"{spec or 'its version'} to {destination}",
    )


def _roll(before: Cluster, old: Group, after: Cluster, new: Group) -> Effect | None:
    was, now = before.templates_of(old), after.templates_of(new)
    causes = [
        cause
        for part in Part
        for cause in _template_causes(after, new, part, was.get(part), now.get(part))
    ]
    causes += _patch_causes(before, old, after, new)
    if not causes:
        return None
    cause, certain = max(causes, key=lambda each: each[1])
    return Effect(after.key, new.name, _machines(old), cause, after.defers(new), certain)


def _template_causes(
    cluster: Cluster, group: Group, part: Part, was: Template | None, now: Template | None
) -> Iterator[Cause]:
    if not (was and now) or (was.key, was.content) == (now.key, now.content):
        return
    cause = f"new {part.value} template"
    if not (group.entry and cluster.cluster_class):
        # Outside a topology, machines roll for a new name and not for a template's content.
        if was.key != now.key:
            yield cause, True
        elif now.key == group.key:
            yield "new bootstrap configuration", False
    elif None in (was.content, now.content):
        yield cause, False
    elif was.content != now.content:
        patched = cluster.cluster_class.external_patches or cluster.cluster_class.patches_of(
            group, part
        )
        # Only a part of a control plane's own template bears on its machines.
        yield cause, not patched and (group.role, part) != (Role.CONTROL_PLANE, Part.BOOTSTRAP)


def _patch_causes(before: Cluster, old: Group, after: Cluster, new: Group) -> Iterator[Cause]:
    was, now = before.cluster_class, after.cluster_class
    if not new.entry:
        return
    old_values, values = _values(before, old), _values(after, new)
    changed = [name for name in values | old_values if values.get(name) != old_values.get(name)]
    if not (was and now):
        if changed or before.class_key != after.class_key:
            yield "its variables or class changed", False
        return
    sources = [patch.source for patch in now.patches_of(new)]
    if (
        sources != [patch.source for patch in was.patches_of(old)]
        or was.external_patches != now.external_patches
    ):
        yield "a patch changed", False
    for name in changed:
        if now.external_patches or re.search(rf"\b{re.escape(name)}\b", "".join(sources)):
            yield f"{name} changed", False


def _values(cluster: Cluster, group: Group) -> dict[str, object]:
    """What a patch can read for this group, and that a change can alter."""
    definitions = cluster.cluster_class.variables if cluster.cluster_class else {}
    defaults = {name: each.schema.get("default") for name, each in definitions.items()}
    given = {name: each.value for name, each in cluster.variables_of(group).items()}
    return {
        **defaults,
        **given,
        "topology.version": cluster.version,
        "controlPlane.version": cluster.version,
    }


def _machines(group: Group, unless_on: Version | None = None) -> int:
    if group.machines:
        return sum(not unless_on or machine.spec != unless_on for machine in group.machines)
    if (
        group.role is Role.CONTROL_PLANE
        and group.exists
        and Part.INFRASTRUCTURE not in group.templates
    ):
        return 0  # its replicas, if it has any, are pods
    return group.replicas.current or group.wanted or 0
