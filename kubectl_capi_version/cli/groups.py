"""Loading the one cluster that a GROUP argument is in."""

from collections.abc import Callable

from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.objects import PinField
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.naming import cluster_named_in
from kubectl_capi_version.plans.pin import PinRequest
from kubectl_capi_version.plans.unpin import UnpinRequest
from kubectl_capi_version.schema.snapshot import knowing
from kubectl_capi_version.sources.source import Depth


def load_for(
    session: Session, request: PinRequest | UnpinRequest
) -> tuple[Snapshot, Callable[[], Snapshot]]:
    """Give the cluster as it is now, and the means to load it again."""
    source, selection = session.source, session.select(cluster_named_in(request.group))
    snapshot = source.load(selection, Depth.PLAN if selection.name else Depth.NAMES)
    cluster, group = request.locate(snapshot)
    own = Selection(cluster.namespace, cluster.name)
    depth = Depth.TEMPLATES if request.moves(cluster, group) else Depth.PLAN
    if (own, depth) != (selection, Depth.PLAN):
        snapshot = source.load(own, depth)
    pin_field = cluster.pin_field
    if not session.files and group.entry and pin_field is not PinField.MISSING:
        from kubectl_capi_version.apply.writes import probe_pin_field

        pin_field = probe_pin_field(session.live.server, snapshot, group.entry)
    return knowing(snapshot, pin_field), lambda: knowing(source.load(own, depth), pin_field)
