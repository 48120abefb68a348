import click

from kubectl_capi_version.cli import values
from kubectl_capi_version.cli.manner import Manner, changing
from kubectl_capi_version.cli.moves import along_with_the_version, move
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.errors import BadUsage
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.plans.downgrade import plan_downgrade, plan_retreat
from kubectl_capi_version.plans.moves import MoveRequest


@click.command()
@click.argument("name", metavar="CLUSTER", type=values.CLUSTER)
@click.argument("version", type=values.VERSION, required=False)
@along_with_the_version
@changing
@pass_session
def downgrade(
    session: Session,
    name: str,
    version: Version | None,
    variables: tuple[tuple[str, str], ...],
    image: str | None,
    manner: Manner,
) -> None:
    """Get back from a bad version, as far as that is still safe.

    Without VERSION, it goes to what the cluster's nodes run. That also repairs a cluster whose
    version was lowered too late.

    \b
    Examples:
      kubectl capi-version downgrade prod
      kubectl capi-version downgrade prod 1.30.1 --allow patch-rollback --dry-run
    """
    request = MoveRequest(version, variables, image, manner.allow)
    if manner.for_git:
        raise BadUsage(
            "the unsafe annotation never goes into Git: commit the lower version, then run "
            "downgrade"
        )
    move(session, manner, session.select(name), plan_downgrade, request, plan_retreat)
