from functools import partial

import click

from kubectl_capi_version.cli import options, values
from kubectl_capi_version.cli.change import change
from kubectl_capi_version.cli.loading import Planning
from kubectl_capi_version.cli.manner import Manner, changing
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.plans.rebase import RebaseRequest, plan_rebase
from kubectl_capi_version.sources.source import Depth


@click.command()
@click.argument("name", metavar="CLUSTER", type=values.CLUSTER)
@click.argument("target", metavar="[NAMESPACE/]CLASS", type=values.CLASS)
@options.variables
@click.option("--unset", multiple=True, metavar="NAME", help="Remove a variable in the same write.")
@changing
@pass_session
def rebase(
    session: Session,
    name: str,
    target: tuple[str | None, str],
    variables: tuple[tuple[str, str], ...],
    unset: tuple[str, ...],
    manner: Manner,
) -> None:
    """Move a cluster to another ClusterClass.

    Without NAMESPACE, the class is looked for beside the one that the cluster has.

    \b
    Examples:
      kubectl capi-version rebase prod standard-v2 --dry-run
    """
    request = RebaseRequest(*target, variables, unset, manner.allow)
    planning = Planning(partial(session.source.load, session.select(name), Depth.TEMPLATES))
    replan = partial(planning, partial(plan_rebase, request=request))
    change(session, manner, replan(), replan)
