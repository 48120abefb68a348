"""Live edits of what Git owns."""

from collections.abc import Iterator

from kubectl_capi_version.model.finding import Cause, Severity
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.model.owner import Owner
from kubectl_capi_version.model.paths import Item, value_at
from kubectl_capi_version.model.plan import Edit
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.change import LiveEdit
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.situation import Situation
from kubectl_capi_version.schema.names import CLUSTER, UNSAFE

GITOPS_MANAGED = "gitops-managed"
_IN_GIT = "Make the edit in Git: add --write-to DIR, or -o patch for a Kustomize patch."


@rule(GITOPS_MANAGED)
def git_does_not_own_what_is_edited(change: LiveEdit) -> Iterator[Problem]:
    """An object that Flux, Argo CD, Fleet or Helm owns is changed in Git, and not live.

    The finding names the owner, and what its next sync does to this edit. Where the only sign is
    kubectl's last-applied annotation, it warns.
    """
    owner, key = change.owner, change.patch.key
    edits = [each for each in change.patch.edits if not _takes_nothing(owner, each)]
    if edits:
        lowers = key.kind == CLUSTER and _is_lowered(edits[0])
        yield Problem(
            Place(key, edits[0].path),
            f"{key} is applied by {owner}. Its next {owner.next_time} {_fate(change, edits[0])}.",
            "Commit the lower version first, and then add --allow gitops-managed."
            if lowers
            else _IN_GIT,
            severity=None if owner.syncs else Severity.WARNING,
        )


def _takes_nothing(owner: Owner, edit: Edit) -> bool:
    """Whether it sets what Git has, or changes only what was added live, as no version is."""
    if edit.new is not None and edit.new == value_at(owner.manifest, edit.path):
        return True
    optional = "annotations" in edit.path or _is_in_an_entry(edit)
    return edit.path[-1] == UNSAFE or (
        optional and edit.old is not None and owner.declares(edit.path) is False
    )


def _is_in_an_entry(edit: Edit) -> bool:
    return any(isinstance(step, Item) for step in edit.path)


def _is_lowered(edit: Edit) -> bool:
    old, new = (Version.read(str(each)) for each in (edit.old, edit.new))
    return bool(old and new and new.precedes(old))


def _fate(change: LiveEdit, edit: Edit) -> str:
    owner, path = change.owner, edit.path
    will = "will" if owner.reverts else "may"
    if edit.old is None:
        return _fate_of_an_addition(owner, edit)
    if path[-1] == "name" or path[-1] == "class":
        return f"{will} point back to {edit.old}, so that the machines are replaced twice"
    if path[-1] != "version" or edit.new is None:
        return f"{will} put back what this edit changes"
    if _is_lowered(edit):
        return f"{will} bring {edit.old} back"
    if change.patch.key.kind == CLUSTER:
        return f"asks for {edit.old} again, which is refused as a decrease, so every sync fails"
    return f"{will} set {edit.old} again, and roll the machines back to it"


def _fate_of_an_addition(owner: Owner, edit: Edit) -> str:
    if owner.leaves(edit.path) or not _is_in_an_entry(edit):
        return "leaves what this adds, but Git does not know of it and cannot remove it"
    if "variables" in edit.path:
        return "erases what this adds"
    return "erases what this adds, and a group that was held then upgrades"


@rule("pin-not-in-git", Severity.WARNING)
def a_live_pin_will_be_erased(change: Situation) -> Iterator[Problem]:
    """A pin that the manifest lacks is erased by the next sync that replaces the workers."""
    owner = change.cluster.owner
    for worker in change.cluster.workers:
        if not (owner and worker.pin and (entry := worker.entry)):
            continue
        place = entry.place.annotation(entry.holds[0]) if entry.holds else entry.place.at("version")
        if owner.leaves(place.path) or (declared := owner.declares(place.path)):
            continue
        known = declared is False
        verb, then = ("is not", "The") if known else ("may not be", "If not, the")
        yield Problem(
            place,
            f"The pin of {worker.name} {verb} in the manifest that {owner} applies. "
            f"{then} next {owner.next_time} erases it, and the group follows the cluster.",
            "Add it to the manifest, by hand or with `pin --write-to`.",
            severity=None if known and owner.syncs else Severity.INFO,
            cause=Cause.of([worker], "pin is not in Git" if known and owner.syncs else ""),
        )
