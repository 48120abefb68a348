"""Which machines a change will replace.

This is a forecast. It does not run a class's patches: where one could decide, it says "may".
"""

import re
from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Group, Part, Role
from kubectl_capi_version.model.paths import Path, value_at
from kubectl_capi_version.model.plan import Edit, Effect, Expectation
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.change import Change, Retemplated
from kubectl_capi_version.schema.names import MACHINE_SPEC
from kubectl_capi_version.status.chain import stops
from kubectl_capi_version.status.uptake import unjoined

Reason = tuple[str, bool]  # why a group rolls, and whether that is certain


def forecast(change: Change) -> Iterator[Effect]:
    before, after = change.before, change.after
    if not before:
        return
    retemplated = list(change.retemplated)
    removed = [old for _, old in change.removed_entries]
    for old in before.groups:
        if old in removed:
            yield Effect(after.key, old.name, _machines(old), "removed from the topology")
        elif new := after.find(old):
            effect = _upgrade(before, old, after, new) or _roll(
                before, old, after, new, retemplated
            )
            unsized = old.wanted is None and not old.observed and old.role is not Role.CONTROL_PLANE
            if effect and (effect.machines or unsized):
                yield effect


def _upgrade(before: Cluster, old: Group, after: Cluster, new: Group) -> Effect | None:
    spec, destination = old.spec or before.desired(old), after.destination(new)
    if not destination or destination == spec:
        return None
    # A field pin starts at once a rollout that would have waited its turn.
    if destination == before.destination(old) and (new.pin, new.spec) == (old.pin, old.spec):
        return None
    machines = _machines(old, destination, upgrading=True)
    if old.machines and not machines:
        return None
    steps = stops(after, new, spec or destination, destination)
    cause = f"{spec or 'its version'} to {', then '.join(map(str, steps))}"
    return Effect(after.key, new.name, machines * len(steps), cause)


def expectations(change: Change) -> Iterator[Expectation]:
    """The changed values that must reach each group's own template, unless a patch sets them."""
    cluster = change.after
    for each in change.retemplated:
        edits = tuple(
            Edit(path, value_at(each.was.content, path), value)
            for path, value in each.edits.items()
            if _is_read_back(each, path)
            and not cluster.patches_setting(each.group, each.part, path)
        )
        if edits and not cluster.defers(each.group):
            yield Expectation(cluster.key, each.group.name, each.part, edits)


def _is_read_back(each: Retemplated, path: Path) -> bool:
    """Of a control plane's own template, only what configures its nodes is."""
    if path[:2] != MACHINE_SPEC:
        return False
    own = (each.group.role, each.part) == (Role.CONTROL_PLANE, Part.BOOTSTRAP)
    return not own or any(step in each.group.provider.bootstrap.split() for step in path[2:3])


def _roll(
    before: Cluster, old: Group, after: Cluster, new: Group, retemplated: list[Retemplated]
) -> Effect | None:
    causes = [
        (f"new {each.part.value} template", _is_certain(after, each))
        for each in retemplated
        if each.group is new
    ]
    was, now = old.templates.get(Part.BOOTSTRAP), new.templates.get(Part.BOOTSTRAP)
    if was and now and now.key == new.key and was.content != now.content:
        causes.append(("new bootstrap configuration", False))
    causes += _patch_causes(before, old, after, new)
    if not causes:
        return None
    cause, certain = max(causes, key=lambda each: each[1])
    machines = _machines(old, after.destination(new))
    return Effect(after.key, new.name, machines, cause, after.defers(new), certain)


def _is_certain(cluster: Cluster, each: Retemplated) -> bool:
    group, cluster_class = each.group, cluster.cluster_class
    if not (group.managed and cluster_class):
        return True
    # A pool's provider decides, and only a part of a control plane's own template bears on it.
    if group.role is Role.POOL or (group.role, each.part) == (Role.CONTROL_PLANE, Part.BOOTSTRAP):
        return False
    unpatched = any(not cluster.patches_setting(group, each.part, path) for path in each.edits)
    return unpatched and not cluster_class.external_patches


def _patch_causes(before: Cluster, old: Group, after: Cluster, new: Group) -> Iterator[Reason]:
    was, now = before.cluster_class, after.cluster_class
    if not new.entry:
        return
    old_values, values = _values(before, old), _values(after, new)
    changed = [name for name in values | old_values if values.get(name) != old_values.get(name)]
    if after.version not in (before.version, before.control_plane.spec):
        changed += ["topology.version", "controlPlane.version"]
    if not (was and now):
        if changed or before.class_key != after.class_key:
            yield "its variables or class changed", False
        return
    sources = [patch.source for patch in now.patches_of(new)]
    earlier = [patch.source for patch in was.patches_of(old)]
    if (sources, now.external_patches) != (earlier, was.external_patches):
        yield "a patch changed", False
    for name in changed:
        if now.external_patches or re.search(rf"\b{re.escape(name)}\b", "".join(sources)):
            yield f"{name} changed", False


def _values(cluster: Cluster, group: Group) -> dict[str, object]:
    """The variables that a patch can read for this group."""
    definitions = cluster.cluster_class.variables if cluster.cluster_class else {}
    defaults = {name: each.schema.get("default") for name, each in definitions.items()}
    given = {name: each.value for name, each in cluster.variables_of(group).items()}
    return defaults | given


def _machines(group: Group, version: Version | None = None, upgrading: bool = False) -> int:
    """How many machines go when the group rolls at this version, or upgrades to it."""
    if group.machines:
        # A Machine that never joined is left for a person when an upgrade is aborted.
        staying = len(unjoined(group, version)) if version else 0
        return sum(not upgrading or each.spec != version for each in group.machines) - staying
    hosted = group.role is Role.CONTROL_PLANE and Part.INFRASTRUCTURE not in group.templates
    if hosted and group.exists:
        return 0  # its replicas, if it has any, are pods
    return group.replicas.current or group.wanted or 0
