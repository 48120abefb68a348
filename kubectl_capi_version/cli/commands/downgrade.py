from dataclasses import replace
from functools import partial

import click

from kubectl_capi_version.cli import options, values
from kubectl_capi_version.cli.change import change
from kubectl_capi_version.cli.job import Job
from kubectl_capi_version.cli.manner import Manner, changing
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.errors import BadUsage
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.plans.downgrade import plan_downgrade, plan_retreat
from kubectl_capi_version.plans.moves import MoveRequest


@click.command()
@click.argument("name", metavar="CLUSTER", type=values.CLUSTER)
@click.argument("version", type=values.VERSION, required=False)
@options.variables
@options.image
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
    if manner.for_git:
        raise BadUsage(
            "the unsafe annotation never goes into Git: commit the lower version, then run it live"
        )
    planner = partial(plan_downgrade, request=MoveRequest(variables, image))
    job = Job(session, manner, partial(planner, typed=version), retreat=plan_retreat)
    plan = job.plan(session.select(name))
    # A version that was worked out must not move along with the cluster.
    change(replace(job, planner=partial(planner, typed=plan.version)), plan)
