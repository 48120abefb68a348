"""Which further objects a cluster's own show to be worth reading."""

from collections.abc import Iterator

from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.model.group import Group, Part, Role
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.schema.providers import PROVIDERS
from kubectl_capi_version.sources.source import Depth
from kubectl_capi_version.status.preflight import refusing_check
from kubectl_capi_version.status.progress import is_replacing, is_short
from kubectl_capi_version.status.running import is_settled


def references(cluster: Cluster, depth: Depth) -> Iterator[Key]:
    judged = depth in (Depth.PLAN, Depth.TEMPLATES)
    failing = depth is Depth.CAUSES and cluster.failing
    if cluster.control_plane.key:
        yield cluster.control_plane.key
    joining = depth is Depth.CAUSES and any(group.joining for group in cluster.groups)
    if cluster.class_key and (judged or failing or joining):
        yield cluster.class_key
    if cluster.cluster_class and failing:
        yield from (template.key for template in cluster.cluster_class.templates.values())
    for group in cluster.groups:
        yield from _of_any_read(cluster, group, judged)
        if depth is Depth.CAUSES:
            yield from _in_trouble(group)
        elif depth is Depth.ROLLOUT:
            yield from (template.key for template in group.templates.values())
        elif depth is Depth.TEMPLATES:
            yield from (template.key for template in cluster.templates_of(group).values())


def _of_any_read(cluster: Cluster, group: Group, judged: bool) -> Iterator[Key]:
    # A deployment's bootstrap template may skip a preflight check.
    may_skip = group.role is Role.DEPLOYMENT and group.counts_versions
    if group.bootstrap and may_skip and (judged or refusing_check(cluster, group)):
        yield group.bootstrap
    own = group.templates.get(Part.INFRASTRUCTURE)
    if own and group.role is Role.POOL and own.key.kind.name in PROVIDERS:
        yield own.key


def _in_trouble(group: Group) -> Iterator[Key]:
    yield from (machine.backing.key for machine in group.joining[:1] if machine.backing)
    yield from (key for each in group.sets if each.superseded for key in each.templates)
    own = group.templates.get(Part.INFRASTRUCTURE)
    if group.role is Role.POOL:
        yield from [own.key] if own and not is_settled(group) else ()
    elif is_short(group) or is_replacing(group):
        yield from (template.key for template in group.templates.values())
