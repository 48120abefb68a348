"""What there is to judge when some objects are written."""

from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.rules.change import Change, ClassChange, TemplateChange
from kubectl_capi_version.schema.cluster_class import read_class
from kubectl_capi_version.schema.names import CLUSTER, CLUSTER_CLASS


def cluster_changes(before: Snapshot, after: Snapshot, written: frozenset[Key]) -> list[Change]:
    """One for each cluster that is made of something that is written."""
    earlier = {each.key: each for each in before.clusters}
    touched = (each for each in after.clusters if not written.isdisjoint(each.parts))
    return [Change(earlier.get(each.key), each, written) for each in touched]


def object_changes(
    before: Snapshot, after: Snapshot, written: frozenset[Key]
) -> Iterator[ClassChange | TemplateChange]:
    old, new = before.inventory, after.inventory
    for key in sorted(written):
        if key.kind == CLUSTER_CLASS:
            earlier = read_class(old, key) if key in old.objects else None
            yield ClassChange(earlier, read_class(new, key), old.gaps.get(CLUSTER, ""))
        elif key.kind.name.endswith("Template") and key in old.objects:
            was, now = old.objects[key], new.objects[key]
            if was["apiVersion"] == now["apiVersion"]:  # fields move between versions
                yield TemplateChange(key, was.get("spec", {}), now.get("spec", {}))
