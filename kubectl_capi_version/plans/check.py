"""Judging manifests, as replacing their namesakes."""

from collections.abc import Collection
from dataclasses import replace

from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.model.plan import Review
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.effects import forecast
from kubectl_capi_version.plans.subjects import cluster_changes, object_changes
from kubectl_capi_version.rules.judge import judge, verdict
from kubectl_capi_version.schema.overlay import overlay
from kubectl_capi_version.schema.raw import is_stored
from kubectl_capi_version.schema.snapshot import read_snapshot


def review(old: Inventory, manifests: Inventory, allowed: Collection[str]) -> Review:
    new, written = overlay(old, manifests)
    before, after = read_snapshot(old, Selection(None)), read_snapshot(new, Selection(None))
    blind = {
        key
        for key in written & old.objects.keys()
        if is_stored(old.objects[key]) and not is_stored(manifests.objects[key])
    }
    changes = [
        replace(each, unaware=not blind.isdisjoint(each.after.parts))
        for each in cluster_changes(before, after, written)
    ]
    subjects = *object_changes(before, after, written), *changes
    return Review(
        findings=verdict((finding for each in subjects for finding in judge(each)), allowed),
        effects=tuple(effect for each in changes for effect in forecast(each)),
        objects=len(manifests.objects),
    )
