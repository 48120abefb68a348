"""What `pin` and `unpin` share on the command line."""

from kubectl_capi_version.cli.change import change
from kubectl_capi_version.cli.job import Job, locate
from kubectl_capi_version.cli.manner import Manner
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Cluster, Snapshot
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.inventory import PinField
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.pin import PinRequest
from kubectl_capi_version.plans.planning import Planner
from kubectl_capi_version.plans.unpin import UnpinRequest
from kubectl_capi_version.schema.raw import is_v1beta1
from kubectl_capi_version.schema.snapshot import knowing
from kubectl_capi_version.sources.source import Depth


def change_pin(
    session: Session, manner: Manner, request: PinRequest | UnpinRequest, planner: Planner
) -> None:
    with session.source.as_one_read():
        snapshot, cluster, group = locate(session, request.group, request.locate)
        support = _pin_field(session, manner, snapshot, cluster, group)
        depth = Depth.TEMPLATES if request.moves(cluster, group) else Depth.PLAN
        job = Job(session, manner, lambda now: planner(knowing(now, support)), depth)
        plan = job.plan(Selection.of(cluster))
    change(job, plan)


def _pin_field(
    session: Session, manner: Manner, snapshot: Snapshot, cluster: Cluster, group: Group
) -> PinField:
    """Whether the pin field is to be had where the edit goes: in the manifest, and the server."""
    entry, repository = group.entry, manner.repository
    if not entry or cluster.pin_field is PinField.MISSING:
        return cluster.pin_field
    if repository and is_v1beta1(repository.find(cluster.key).raw) and not entry.version:
        return PinField.MISSING
    if session.files:
        return cluster.pin_field
    from kubectl_capi_version.apply.probe import probe_pin_field

    raw = snapshot.inventory.objects[cluster.key]
    return probe_pin_field(session.live.server, raw, entry.place, entry.version or cluster.version)
