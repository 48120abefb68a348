"""What admission asks of a ClusterClass, and of a Cluster's use of one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kubectl_capi_version.model.cluster_class import ClusterClass
from kubectl_capi_version.model.group import Part, Role, Template
from kubectl_capi_version.model.ordering import sorts_above
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.change import Change, ClassChange
from kubectl_capi_version.rules.problem import UNCHECKED, Problem
from kubectl_capi_version.rules.rule import rule


@rule("class-missing", admission=True)
def class_exists(change: Change) -> Iterator[Problem]:
    """A Cluster can be edited only while its ClusterClass exists.

    Where the class cannot be read, this is unchecked, and with it the class's list of versions
    and its variables.
    """
    cluster = change.after
    if cluster.class_key and not cluster.cluster_class:
        # Manifests need not come with their class, so only a server's objects prove it gone.
        gone = cluster.class_absent and (cluster.observed or change.rebased)
        yield Problem(
            cluster.topology_place,
            f"{cluster.class_key} {'does not exist' if gone else 'cannot be seen'}.",
            severity=None if gone else UNCHECKED,
        )


@rule("worker-class-missing", admission=True)
def worker_classes_exist(change: Change) -> Iterator[Problem]:
    """Each worker's class must be in the ClusterClass, so one that is in use cannot be removed."""
    cluster, cluster_class = change.after, change.after.cluster_class
    for worker in cluster.workers:
        entry = worker.entry
        if cluster_class and entry and not cluster_class.worker(worker.role, entry.worker_class):
            yield Problem(
                change.blame(entry.place.at("class"), cluster_class.place.at("workers")),
                f"{cluster_class.key} has no {worker.kind} class {entry.worker_class}, which "
                f"{cluster.address(worker)} uses.",
            )


@rule("class-incompatible", admission=True)
def templates_keep_their_kinds(change: Change | ClassChange) -> Iterator[Problem]:
    """A class's edit, or a rebase, cannot change the group or kind of a template.

    A template's name and API version may change, and so may the kind of a worker's bootstrap
    template. After v1.10, a control plane can neither gain nor lose its machine template.
    """
    if isinstance(change, ClassChange):
        if change.before:
            yield from _incompatibilities(change.before, change.after)
    elif change.rebased and change.after.cluster_class:
        if not (change.before and change.before.class_key):
            return
        place, old = change.after.topology_place, change.before.cluster_class
        if not old:
            message = f"{change.before.class_key} cannot be seen, so it cannot be compared."
            yield Problem(place, message, severity=UNCHECKED)
            return
        for problem in _incompatibilities(old, change.after.cluster_class):
            yield Problem(place, problem.message)


def _incompatibilities(old: ClusterClass, new: ClusterClass) -> Iterator[Problem]:
    for slot in dict.fromkeys([*old.templates, *new.templates]):
        was, now = old.templates.get(slot), new.templates.get(slot)
        if was and now:
            free = slot.worker_class and slot.part is Part.BOOTSTRAP
            if was.key.kind != now.key.kind and not free:
                yield Problem(now.reference, f"{_kind(was)} cannot become {_kind(now)}.")
        elif slot.role is Role.CONTROL_PLANE:
            yield Problem(
                new.place.at("controlPlane"),
                f"The control plane cannot {'lose its' if was else 'gain a'} machine template.",
                admitted=old.v1beta1,
            )


def _kind(template: Template) -> str:
    return f"{template.key.kind.name}.{template.key.kind.group}"


@rule("class-reference-invalid", admission=True)
def references_name_templates(change: ClassChange) -> Iterator[Problem]:
    """Each of a class's references has a name, an API version, and a kind that ends in Template."""
    for template in change.after.templates.values():
        kind = template.key.kind.name
        if not (template.key.name and template.api_version and kind):
            yield Problem(template.reference, "A reference needs an apiVersion, a kind and a name.")
        elif not kind.endswith("Template") or kind == "Template":
            yield Problem(template.reference.at("kind"), f"{kind} is not a kind of template.")


@rule("version-list-invalid", admission=True)
def listed_versions_rise_without_gaps(change: ClassChange) -> Iterator[Problem]:
    """A class's versions are semantic, rise, and skip no minor."""
    place = change.after.place.at("kubernetesVersions")
    versions = {text: Version.read(text) for text in change.after.versions}
    for text in (text for text, version in versions.items() if not version):
        yield Problem(place, f"{text!r} is not a version like v1.30.2.")
    for earlier, later in pairwise(filter(None, map(versions.get, change.after.versions))):
        if not sorts_above(later, earlier):
            yield Problem(place, f"{later} is listed after {earlier}, and is not above it.")
        elif later.minor not in (earlier.minor, earlier.minor + 1):
            yield Problem(place, f"The list skips a minor between {earlier} and {later}.")


@rule("class-patch-invalid", admission=True)
def patches_fit_their_class(change: ClassChange) -> Iterator[Problem]:
    """Each patch's selector matches a template of the class, and each variable it copies exists.

    A selector names an API version, so it must change along with its template's reference.
    """
    cluster_class = change.after
    for patch in cluster_class.patches:
        if not patch.targets or not all(
            any(patch.selects(*used, (target,)) for used in cluster_class.templates.items())
            for target in patch.targets
        ):
            yield Problem(
                patch.place,
                f"A patch selects a {patch.kind} of {patch.api_version} that the class does not "
                "use there.",
            )
        for name in (re.split(r"[.\[]", each)[0] for each in patch.copies.values()):
            if name != "builtin" and name not in cluster_class.variables:
                yield Problem(
                    patch.place, f"A patch copies the variable {name}, which is not defined."
                )


@rule("class-users-unseen")
def users_of_a_class_can_be_listed(change: ClassChange) -> Iterator[Problem]:
    """A class's edit is judged against every Cluster that uses it, in any namespace."""
    if change.before and change.unseen_users:
        yield Problem(
            change.after.place,
            f"Clusters in other namespaces may use {change.after.key}: {change.unseen_users}",
            severity=UNCHECKED,
        )
