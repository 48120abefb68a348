import click

from kubectl_capi_version.cli import options, values
from kubectl_capi_version.cli.change import change
from kubectl_capi_version.cli.fleet import change_fleet
from kubectl_capi_version.cli.job import Job
from kubectl_capi_version.cli.manner import Manner, changing
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.errors import BadUsage
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selector
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.plans.moves import MoveRequest
from kubectl_capi_version.plans.upgrade import choose_version, plan_upgrade


@click.command(cls=options.FleetCommand)
@options.clusters
@click.argument("versions", metavar="VERSION[,VERSION]", type=values.VERSION.several())
@options.variables
@options.image
@click.option("--keep-pins", is_flag=True, help="Go past groups that an annotation holds behind.")
@changing
@pass_session
def upgrade(
    session: Session,
    name: str | None,
    selector: Selector | None,
    all_namespaces: bool,
    versions: list[Version],
    variables: tuple[tuple[str, str], ...],
    image: str | None,
    keep_pins: bool,
    manner: Manner,
) -> None:
    """Raise the version of a cluster, or of many.

    Given several versions, each cluster takes the one of its own minor. Pinned groups stay where
    they are. Without a ClusterClass, the control plane goes first, and then each worker in turn.

    \b
    Examples:
      kubectl capi-version upgrade prod 1.31.2 --dry-run
      kubectl capi-version upgrade prod 1.30.9 --write-to clusters/
      kubectl capi-version upgrade -l env=prod 1.30.9,1.31.5 --wait
    """
    if len({each.series for each in versions}) < len(versions):
        raise BadUsage("give at most one version of each minor")
    selection = session.select_some(name, selector, all_namespaces)

    request = MoveRequest(variables, image, keep_pins)

    def planner(snapshot: Snapshot) -> Plan:
        version = choose_version(snapshot, versions, only_up=not name)
        return plan_upgrade(snapshot, version, request)

    job = Job(session, manner, planner)
    if name:
        change(job, job.plan(selection))
    else:
        listed = ",".join(map(str, versions))
        change_fleet(job, selection, f"Upgrade to {listed}", ["upgrade", listed, *request.flags])
