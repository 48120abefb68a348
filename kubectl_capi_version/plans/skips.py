"""Letting a group that an annotation holds replace its lost machines, and undoing that."""

from collections.abc import Iterable, Mapping

from kubectl_capi_version.schema.names import SKIP
from kubectl_capi_version.schema.skips import checks_in
from kubectl_capi_version.status.preflight import CONTROL_PLANE_SKEW


def with_skip(
    annotations: Mapping[str, str], inherited: Iterable[str]
) -> tuple[str | None, tuple[str, ...]]:
    """Give the annotation's new value, and the checks that were added to it.

    A new annotation replaces any that the group inherits, so it must repeat their checks.
    """
    own = checks_in(annotations)
    if {CONTROL_PLANE_SKEW, "All"} & set(own):
        return annotations[SKIP], ()
    added = (CONTROL_PLANE_SKEW,) if own else tuple(dict.fromkeys([*inherited, CONTROL_PLANE_SKEW]))
    return ",".join([annotations[SKIP], *added] if own else added), added


def without_skip(annotations: Mapping[str, str], added: tuple[str, ...]) -> str | None:
    """Give the annotation's value without what was added. What others have added since stays."""
    if not added or SKIP not in annotations:
        return annotations.get(SKIP)
    if set(checks_in(annotations)) == set(added):
        return None
    kept = (each for each in annotations[SKIP].split(",") if each.strip() != CONTROL_PLANE_SKEW)
    return ",".join(kept) or None
