"""Templates that are missing, edited in place, or left on the old version."""

import re
from collections.abc import Iterator
from typing import Any

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.cluster_class import ClusterClass
from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.group import Part, Template
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.paths import leaves, real_differences, spell, value_at
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.change import Change, ClassChange, TemplateChange
from kubectl_capi_version.rules.problem import UNCHECKED, Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.schema.images import image_paths


@rule("template-missing")
def templates_exist(change: Change | ClassChange) -> Iterator[Problem]:
    """A new reference must name a template that exists, and so must a group that takes a version.

    Admission does not look. A class with a missing template stops all its clusters from
    reconciling, with a message that does not name the template.
    """
    known = {each.key for each in _references(change.before, change)} if change.before else set()
    needed = [each for each in _references(change.after, change) if each.key not in known]
    if isinstance(change, Change):
        needed += (each for each in _of_upgrading_groups(change) if each.absent)
    for template in needed:
        if template.key.name and template.lack:
            yield Problem(
                template.reference,
                f"{template.key} {template.lack}.",
                severity=None if template.absent else UNCHECKED,
            )


def _of_upgrading_groups(change: Change) -> Iterator[Template]:
    """Manifests need not come with their templates, so only a server's objects prove one gone."""
    for group, _, incoming in change.redirected:
        if (old := change.previous(group)) and old.observed and old.spec != incoming:
            yield from change.after.templates_of(group).values()


def _references(holder: Cluster | ClusterClass, change: Change | ClassChange) -> Iterator[Template]:
    if isinstance(holder, ClusterClass):
        yield from holder.templates.values()
        return
    yield from (
        each for group in holder.groups if not group.managed for each in group.templates.values()
    )
    if holder.cluster_class and isinstance(change, Change) and change.rebased:
        yield from holder.cluster_class.templates.values()


@rule("template-edited")
def templates_are_replaced_and_not_edited(change: TemplateChange) -> Iterator[Problem]:
    """A template is changed by making a copy under a new name, and pointing to that.

    Most providers refuse an edit. Where one is taken, a plain cluster's machines do not roll
    and so drift apart, while every cluster of a class that uses it rolls at once.
    """
    if edited := list(real_differences(change.before, change.after)):
        yield Problem(
            Place(change.key, ("spec", *edited[0])),
            f"{change.key} is edited in place, at {spell(('spec', *edited[0]))}.",
            "Give the new template a new name, and change the reference to it.",
        )


@rule("old-version-named")
def nothing_still_names_the_outgoing_version(change: Change) -> Iterator[Problem]:
    """An image, variable or bootstrap command must not still name the version that a group leaves.

    The new machines would ask for one version and boot another. The finding gives the path and
    never the content, which may be secret. It only warns of a variable that is a table by
    version and has no row for the new one, and where a class's patch may replace the value.
    """
    cluster = change.after
    for group, outgoing, incoming in change.redirected:
        if outgoing.same_release(incoming):
            continue
        named = _naming(outgoing, incoming)
        external = group.entry and cluster.cluster_class and cluster.cluster_class.external_patches
        for variable in cluster.variables_of(group).values():
            yield from _in_variable(variable.place, variable.value, named, outgoing, incoming)
        for part, template in cluster.templates_of(group).items():
            if template.lack and not template.absent:
                message = f"{template.key} {template.lack}, and may still name {outgoing}."
                yield Problem(template.reference, message, severity=UNCHECKED)
            for path, value in leaves(template.content):
                if named.search(str(value)) and not cluster.patches_setting(group, part, path):
                    yield _still_names(template.place.at(*path), outgoing, certain=not external)


def _naming(outgoing: Version, incoming: Version) -> re.Pattern[str]:
    """Find a version in an image's name or a command: 1.30.2 or 1-30-2, and 1.30 if that goes."""
    patch = rf"[._-]{outgoing.patch}(?!\d)" if outgoing.patch is not None else "(?!)"
    bare = r"(?![._-]?\d)" if outgoing.series != incoming.series else "(?!)"
    return re.compile(rf"(?<!\d)(?<!\d\.){outgoing.major}[._-]{outgoing.minor}({patch}|{bare})")


def _in_variable(
    place: Place, value: Any, named: re.Pattern[str], outgoing: Version, incoming: Version
) -> Iterator[Problem]:
    found = list(leaves(value))
    if any(_naming(incoming, outgoing).search(f"{spell(path)} {leaf}") for path, leaf in found):
        return  # it knows both, as a table by version does
    if any(named.search(spell(path)) for path, _ in found):
        message = f"{spell(place.path)} has a row for {outgoing} and none for {incoming}."
        yield Problem(place, message, severity=Severity.WARNING)
    elif any(named.search(str(leaf)) for _, leaf in found):
        yield _still_names(place, outgoing)


def _still_names(place: Place, outgoing: Version, certain: bool = True) -> Problem:
    return Problem(
        place,
        f"{place.key} still names {outgoing}, in {spell(place.path)}.",
        "Change it in the same write as the version.",
        severity=None if certain else Severity.WARNING,
    )


@rule("image-unverified", Severity.WARNING)
def image_moves_with_the_version(change: Change) -> Iterator[Problem]:
    """An image that is set by an opaque id, and stays while the version moves, may be the old one.

    That is fine where machines install Kubernetes as they boot.
    """
    cluster = change.after
    for group, outgoing, incoming in change.redirected:
        old = change.previous(group)
        template = cluster.templates_of(group).get(Part.INFRASTRUCTURE)
        earlier = change.before and old and change.before.templates_of(old).get(Part.INFRASTRUCTURE)
        if not (template and earlier) or outgoing.same_release(incoming):
            continue
        either = _naming(outgoing, incoming), _naming(incoming, outgoing)
        for path in image_paths(template.key.kind.name):
            image = value_at(template.content, path)
            opaque = image and not any(each.search(str(image)) for each in either)
            kept = image == value_at(earlier.content, path)
            if opaque and kept and not cluster.patches_setting(group, Part.INFRASTRUCTURE, path):
                yield Problem(
                    template.place.at(*path),
                    f"The image of {template.key} stays, and does not name {incoming}.",
                )
