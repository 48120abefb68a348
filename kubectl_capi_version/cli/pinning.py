"""What `pin` and `unpin` share on the command line."""

from collections.abc import Callable

from kubectl_capi_version.cli.change import change
from kubectl_capi_version.cli.loading import locate
from kubectl_capi_version.cli.manner import Manner
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.inventory import PinField
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.pin import PinRequest
from kubectl_capi_version.plans.unpin import UnpinRequest
from kubectl_capi_version.schema.raw import is_v1beta1
from kubectl_capi_version.schema.snapshot import knowing
from kubectl_capi_version.sources.source import Depth


def change_pin(
    session: Session,
    manner: Manner,
    request: PinRequest | UnpinRequest,
    planner: Callable[[Snapshot], Plan],
) -> None:
    snapshot, group = locate(session, request.group, request.locate, Depth.PLAN)
    (cluster,) = snapshot.clusters
    pin_field = cluster.pin_field
    if manner.repository and group.entry and is_v1beta1(manner.repository.find(cluster.key).raw):
        pin_field = PinField.MISSING if not group.entry.version else pin_field
    if not session.files and group.entry and pin_field is not PinField.MISSING:
        from kubectl_capi_version.apply.writes import probe_pin_field

        pin_field = probe_pin_field(session.live.server, snapshot, group.entry)
    depth = Depth.TEMPLATES if request.moves(cluster, group) else Depth.PLAN

    def replan() -> Plan:
        return planner(knowing(session.source.load(Selection.of(cluster), depth), pin_field))

    change(
        session,
        manner,
        planner(knowing(snapshot, pin_field)) if depth is Depth.PLAN else replan(),
        replan,
    )
