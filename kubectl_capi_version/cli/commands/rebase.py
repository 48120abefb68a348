from functools import partial

import click

from kubectl_capi_version.cli import options, values
from kubectl_capi_version.cli.change import change
from kubectl_capi_version.cli.fleet import change_fleet
from kubectl_capi_version.cli.job import Job
from kubectl_capi_version.cli.manner import Manner, changing
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.selection import Selector
from kubectl_capi_version.plans.rebase import RebaseRequest, plan_rebase


@click.command(cls=options.FleetCommand)
@options.clusters
@click.argument("target", metavar="[NAMESPACE/]CLASS", type=values.CLASS)
@options.variables
@click.option("--unset", multiple=True, metavar="NAME", help="Remove a variable in the same write.")
@changing
@pass_session
def rebase(
    session: Session,
    name: str | None,
    selector: Selector | None,
    all_namespaces: bool,
    target: tuple[str | None, str],
    variables: tuple[tuple[str, str], ...],
    unset: tuple[str, ...],
    manner: Manner,
) -> None:
    """Move a cluster, or many, to another ClusterClass.

    Without NAMESPACE, the class is looked for beside the one that the cluster has.

    \b
    Examples:
      kubectl capi-version rebase prod standard-v2 --dry-run
      kubectl capi-version rebase -l env=prod standard-v2
    """
    request = RebaseRequest(*target, variables, unset)
    selection = session.select_some(name, selector, all_namespaces)
    job = Job(session, manner, partial(plan_rebase, request=request))
    if name:
        change(job, job.plan(selection))
    else:
        onto = "/".join(filter(None, target))
        change_fleet(job, selection, f"Rebase onto {onto}", ["rebase", onto, *request.flags])
