"""Giving a group a new template, by `rotate`, by a rebase, or by a manifest."""

import re
from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.group import Part
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.paths import Path, leaves, spell, value_at
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.change import Change, CopyChange, Retemplated
from kubectl_capi_version.rules.goals import TemplateGoal
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.schema.images import image_paths
from kubectl_capi_version.schema.names import MACHINE_SPEC
from kubectl_capi_version.status.progress import is_replacing

# From v1.20, so that an operating system's or a runtime's version is not taken for one.
_RELEASE = re.compile(r"(?<!\d)(?<!\d\.)1[._-]([2-9]\d)[._-](\d{1,2})(?!\d)")


@rule("scope-needed", final=True)
def reach_is_chosen(change: Change) -> Iterator[Problem]:
    """Where a class's template is shared with other groups, `rotate` must be told its scope.

    `--scope class` rolls every group of that worker class, in every cluster of the class.
    `--scope cluster` copies the class, and rebases this cluster alone.
    """
    goal, shared = change.goal, change.after.class_key
    if isinstance(goal, TemplateGoal) and goal.unscoped and shared and change.others:
        first, *rest = change.others
        more = f" and {len(rest)} more" if rest else ""
        yield Problem(
            Place(shared),
            f"This template of {shared} is also that of {first}{more}.",
            steps=(
                Advice("To roll them all", goal.unscoped.plus("--scope=class")),
                Advice("To change this cluster alone", goal.unscoped.plus("--scope=cluster")),
            ),
        )


@rule("patch-overwrites")
def changed_field_reaches_the_machines(change: Change) -> Iterator[Problem]:
    """Changing a field of a class's template does nothing if a patch of the class sets it anyway.

    It only warns where the patch may not apply, or where other fields do change.
    """
    cluster = change.after
    for each in change.retemplated:
        setters = {
            path: cluster.patches_setting(each.group, each.part, path) for path in each.edits
        }
        for path, patches in setters.items():
            if patches:
                variable = next(iter(patches[-1].copies_into(path)), None)
                certain = all(setters.values()) and not patches[-1].conditional
                yield Problem(
                    each.now.place.at(*path),
                    f"A patch of {cluster.class_key} overwrites {spell(('spec', *path))}.",
                    f"Set the variable {variable} instead."
                    if variable
                    else "Change that patch, or the variables that it reads.",
                    severity=None if certain else Severity.WARNING,
                )


@rule("image-names-other-version")
def new_image_has_the_groups_version(change: Change) -> Iterator[Problem]:
    """A new image must not name another Kubernetes release than the one that its group asks for."""
    cluster = change.after
    for each in change.retemplated:
        version = cluster.version if cluster.defers(each.group) else cluster.destination(each.group)
        for path, named in _releases_in_new_images(cluster, each):
            if version and not any(map(version.same_release, named)):
                yield Problem(
                    each.now.place.at(*path),
                    f"The new image names {named[0]}, and {cluster.address(each.group)} asks for "
                    f"{version}.",
                    "To change both, use `upgrade`.",
                )


def _releases_in_new_images(
    cluster: Cluster, each: Retemplated
) -> Iterator[tuple[Path, list[Version]]]:
    images = image_paths(each.now.key.kind.name)
    for path, value in each.edits.items() if each.part is Part.INFRASTRUCTURE else ():
        is_image = path in images or "image" in spell(path).lower()
        found = _RELEASE.findall(str(value))
        if is_image and found and not cluster.patches_setting(each.group, each.part, path):
            yield path, [Version(1, int(minor), int(patch)) for minor, patch in found]


@rule("image-checksum-stale")
def new_image_has_a_new_checksum(change: Change) -> Iterator[Problem]:
    """Where a template has a checksum beside its image's address, a new address needs a new one."""
    url, checksum = ((*MACHINE_SPEC, "image", name) for name in ("url", "checksum"))
    for each in change.retemplated:
        if (
            url in each.edits
            and checksum not in each.edits
            and value_at(each.now.content, checksum)
        ):
            yield Problem(
                each.now.place.at(*checksum),
                f"{each.now.key} has a new image, and the old image's checksum.",
                "Set image.checksum too.",
            )


@rule("rollout-under-way")
def group_is_at_rest(change: Change) -> Iterator[Problem]:
    """A group that is still replacing its machines starts over when its template changes.

    That is what you want when the rollout is stuck on a bad template; allow this rule then.
    """
    cluster = change.after
    for each in change.retemplated:
        old = change.previous(each.group)
        if old and is_replacing(old):
            yield Problem(
                cluster.place_of(each.group),
                f"{cluster.address(each.group)} is still replacing its machines.",
                "Wait for it or, if it is stuck on its template, add --allow rollout-under-way.",
            )


@rule("name-taken", final=True)
def copy_is_what_its_name_says(change: CopyChange) -> Iterator[Problem]:
    """An object that already has a copy's name is used in its place, so it must be the same."""
    existing = dict(leaves(change.existing.get("spec")))
    if any(existing.get(path) != value for path, value in leaves(change.wanted["spec"]) if value):
        yield Problem(
            Place(change.key),
            f"{change.key} exists, with other content.",
            "Delete it if nothing uses it, or choose another name.",
        )
