"""What completion offers from the cluster."""

from collections.abc import Iterator

import click

from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Cluster
from kubectl_capi_version.plans.naming import cluster_named_in
from kubectl_capi_version.sources.source import Depth


def namespaces(ctx: click.Context, typed: str) -> list[str]:
    return ctx.ensure_object(Session).source.namespaces()


def clusters(ctx: click.Context, typed: str) -> list[str]:
    return [cluster.name for cluster in _read(ctx, None, Depth.NAMES)]


def groups(ctx: click.Context, typed: str) -> Iterator[str]:
    """Bare names where the namespace has one cluster, or where one is being typed."""
    found = _read(ctx, cluster_named_in(typed), Depth.NAMES)
    for cluster in found:
        for worker in cluster.workers:
            if len(found) > 1 or typed:
                yield cluster.address(worker)
            if len(found) == 1 or typed:
                yield worker.name


def versions(ctx: click.Context, typed: str) -> Iterator[str]:
    """Those that the class of the cluster named so far lists, or else the ones that it is on."""
    arguments = (each.name for each in ctx.command.params if isinstance(each, click.Argument))
    # While an option lacks its value, click leaves the arguments unassigned.
    given = ctx.params | dict(zip(arguments, ctx.args, strict=False))
    group, name = given.get("group"), given.get("name")
    if not (group or name):
        return
    for cluster in _read(ctx, cluster_named_in(group) if group else name, Depth.PLAN):
        if not group or any(cluster.answers_to(each, group) for each in cluster.groups):
            listed = cluster.cluster_class.offered if cluster.cluster_class else []
            in_use = [cluster.version, *(each.spec for each in cluster.groups)]
            for version in filter(None, listed or in_use):
                yield str(version).removeprefix("v") if typed[:1].isdigit() else str(version)


def _read(ctx: click.Context, name: str | None, depth: Depth) -> tuple[Cluster, ...]:
    session = ctx.ensure_object(Session)
    everywhere = bool(ctx.params.get("all_namespaces"))
    return session.source.read(session.select(name, None, everywhere), depth).clusters
