"""The part of a plan that one commit can carry."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.plan import Create, Edit, Patch, Plan, Wait, Write
from kubectl_capi_version.rules.edits.gitops import GITOPS_MANAGED
from kubectl_capi_version.schema.names import UNSAFE
from kubectl_capi_version.schema.patches import make_patch
from kubectl_capi_version.schema.unsafe import turns_checks_off


@dataclass(frozen=True)
class Stage:
    writes: tuple[Write, ...]
    next: Advice | None


def first_stage(plan: Plan) -> Stage:
    """The first patch of an object that can be in Git, with the copies that it points to."""
    if not plan.writes:
        return Stage(tuple(_as_it_is_live(plan)), None)
    declared = {place.key for place in plan.declared}
    writes: list[Write] = []
    left = list(plan.steps)
    for step in plan.steps:
        if isinstance(step, Wait) or (writes and isinstance(writes[-1], Patch)):
            break
        edits = tuple(each for each in step.edits if each.path[-1] != UNSAFE)
        if isinstance(step, Create) or (edits and step.key in declared):
            writes.append(replace(step, edits=edits))
            left.remove(step)
    made_live = any(isinstance(step, Patch) and step.key not in declared for step in left)
    if made_live or any(map(turns_checks_off, plan.steps)):
        live = plan.story.command.allowing(GITOPS_MANAGED)
        return Stage(
            tuple(writes), Advice("Part of this cannot go into Git. Once it is merged, run", live)
        )
    later = next((step for step in left if not isinstance(step, Wait)), None)
    if not later:
        return Stage(tuple(writes), None)
    again = f"Next comes {later.key}. Once this is synced and its machines have followed, repeat"
    return Stage(tuple(writes), Advice(again, plan.story.command))


def _as_it_is_live(plan: Plan) -> Iterator[Patch]:
    """Where the cluster needs nothing, the patches that would give a manifest the same."""
    for key in dict.fromkeys(place.key for place in plan.declared):
        raw = plan.snapshot.inventory.objects[key]
        live = {place.path: value for place, value in plan.ends.items() if place.key == key}
        patch, _ = make_patch(make_patch(raw, dict.fromkeys(live))[1], live)
        yield replace(patch, edits=tuple(Edit(path, None, value) for path, value in live.items()))
