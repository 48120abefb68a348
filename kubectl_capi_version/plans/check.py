"""Judging manifests, as replacing their namesakes."""

from collections.abc import Collection, Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.objects import Inventory, Key
from kubectl_capi_version.model.plan import Review
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.effects import forecast
from kubectl_capi_version.rules.change import Change, ClassChange, TemplateChange
from kubectl_capi_version.rules.judge import judge, verdict
from kubectl_capi_version.schema.cluster_class import read_class
from kubectl_capi_version.schema.names import CLUSTER, CLUSTER_CLASS
from kubectl_capi_version.schema.overlay import overlay
from kubectl_capi_version.schema.raw import is_stored
from kubectl_capi_version.schema.snapshot import read_snapshot


def review(before: Inventory, manifests: Inventory, allowed: Collection[str]) -> Review:
    after, written = overlay(before, manifests)
    earlier = {each.key: each for each in read_snapshot(before, Selection(None)).clusters}
    blind = {
        key
        for key in written & before.objects.keys()
        if is_stored(before.objects[key]) and not is_stored(manifests.objects[key])
    }
    changes = [
        Change(
            earlier.get(cluster.key),
            cluster,
            written,
            unaware=not blind.isdisjoint(_parts(cluster)),
        )
        for cluster in read_snapshot(after, Selection(None)).clusters
        if not written.isdisjoint(_parts(cluster))
    ]
    subjects = *_object_changes(before, after, written), *changes
    return Review(
        findings=verdict((finding for each in subjects for finding in judge(each)), allowed),
        effects=tuple(
            effect
            for each in changes
            if each.before
            for effect in forecast(each.before, each.after)
        ),
        objects=len(manifests.objects),
    )


def _parts(cluster: Cluster) -> Iterator[Key | None]:
    yield from (cluster.key, cluster.class_key)
    for group in cluster.groups:
        yield group.key
        yield from (template.key for template in cluster.templates_of(group).values())


def _object_changes(
    before: Inventory, after: Inventory, written: Collection[Key]
) -> Iterator[ClassChange | TemplateChange]:
    for key in sorted(written):
        if key.kind == CLUSTER_CLASS:
            old = read_class(before, key) if key in before.objects else None
            yield ClassChange(old, read_class(after, key), before.gaps.get(CLUSTER, ""))
        elif key.kind.name.endswith("Template") and key in before.objects:
            old_raw, new_raw = before.objects[key], after.objects[key]
            if old_raw["apiVersion"] == new_raw["apiVersion"]:  # fields move between versions
                yield TemplateChange(key, old_raw.get("spec", {}), new_raw.get("spec", {}))
