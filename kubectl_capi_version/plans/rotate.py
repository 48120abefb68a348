"""Pointing a group at another template."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.errors import BadUsage, Failure
from kubectl_capi_version.model.group import Group, Part, Role, Template
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.paths import Path
from kubectl_capi_version.model.plan import Plan, Story
from kubectl_capi_version.model.secrets import hide_typed
from kubectl_capi_version.plans.draft import Draft
from kubectl_capi_version.plans.naming import find_group
from kubectl_capi_version.plans.rebase import class_values, rebase_back
from kubectl_capi_version.plans.templates import copy_with, field_path, for_assignment, for_image
from kubectl_capi_version.plans.values import Assignments, decoded
from kubectl_capi_version.rules.goals import TemplateGoal
from kubectl_capi_version.schema.copies import copy_object


@dataclass(frozen=True)
class RotateRequest:
    group: str
    part: Part
    image: str | None
    fields: Assignments
    to: str | None
    scope: str | None
    class_name: str | None

    def flags(self) -> Iterator[str]:
        yield from ["--bootstrap"] if self.part is Part.BOOTSTRAP else ()
        named = {
            "image": self.image,
            "to": self.to,
            "scope": self.scope,
            "class-name": self.class_name,
        }
        yield from (f"--{name}={value}" for name, value in named.items() if value)
        for field, text in self.fields:
            yield f"--set={field}={hide_typed(field_path(field), text, decoded(text))}"

    def locate(self, snapshot: Snapshot) -> tuple[Cluster, Group]:
        return find_group(snapshot, self.group, "rotate", *self.flags())


def plan_rotate(snapshot: Snapshot, key: Key, request: RotateRequest) -> Plan:
    """The snapshot may also hold the other clusters of the class."""
    own = tuple(each for each in snapshot.clusters if each.key == key)
    cluster, group = request.locate(Snapshot(own, snapshot.inventory))
    template, address = _template(cluster, group, request), cluster.address(group)
    command = cluster.command("rotate", address, *request.flags())
    draft = Draft(snapshot, cluster, TemplateGoal(None if request.scope else command))
    name = request.to or copy_with(draft, template, _values(template, request))
    reference = template.reference.at("name")
    if request.scope == "cluster" and cluster.class_key and name != template.key.name:
        original = snapshot.inventory.objects[cluster.class_key]
        copy = copy_object(original, {reference.path: name}, request.class_name)
        draft.create(copy)
        draft.write(class_values(cluster, copy.key))
        back = rebase_back(cluster, draft.cluster)
    else:
        draft.write({reference: name})
        undo = replace(request, image=None, fields=(), to=template.key.name, class_name=None)
        back = Advice("To go back", cluster.command("rotate", address, *undo.flags()))
    story = Story(
        title=f"Rotate the {request.part.value} template of {address}",
        outcome=f"{address} is to be made from {template.key.kind.name}/{name}.",
        command=command,
        notes=(f"{template.key} is kept.",),
        afterwards=(back,),
    )
    return draft.finish(story, [group])


def _template(cluster: Cluster, group: Group, request: RotateRequest) -> Template:
    if group.managed and not cluster.cluster_class:
        raise Failure(f"the ClusterClass of {cluster.name} cannot be seen")
    if request.scope and not group.managed:
        raise BadUsage(f"--scope is for groups of a topology, which {group.name} is not")
    template = cluster.templates_of(group).get(request.part)
    if not template:
        raise BadUsage(f"{group.name} has no {request.part.value} template that can be seen")
    if not group.managed and (group.role is Role.POOL or template.key == group.key):
        raise BadUsage(
            f"{group.name} has no {request.part.value} template; edit {template.key} itself"
        )
    return template


def _values(template: Template, request: RotateRequest) -> dict[Path, Any]:
    values = for_image(template, request.image) if request.image else {}
    for field, text in request.fields:
        values |= for_assignment(template, field, text)
    return values
