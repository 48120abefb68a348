import click

from kubectl_capi_version.cli import values
from kubectl_capi_version.cli.manner import Manner, changing
from kubectl_capi_version.cli.moves import along_with_the_version, move
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.plans.moves import MoveRequest
from kubectl_capi_version.plans.upgrade import plan_upgrade


@click.command()
@click.argument("name", metavar="CLUSTER", type=values.CLUSTER)
@click.argument("version", type=values.VERSION)
@along_with_the_version
@click.option("--keep-pins", is_flag=True, help="Go past groups that an annotation holds behind.")
@changing
@pass_session
def upgrade(
    session: Session,
    name: str,
    version: Version,
    variables: tuple[tuple[str, str], ...],
    image: str | None,
    keep_pins: bool,
    manner: Manner,
) -> None:
    """Raise a cluster's version.

    Pinned groups stay where they are. Without a ClusterClass, the control plane goes first, and
    then each worker in turn.

    \b
    Examples:
      kubectl capi-version upgrade prod 1.31.2 --dry-run
      kubectl capi-version upgrade prod 1.30.9 --wait
    """
    request = MoveRequest(version, variables, image, manner.allow, keep_pins)
    move(session, manner, name, plan_upgrade, request)
