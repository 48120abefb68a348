from functools import partial

import click

from kubectl_capi_version.cli import values
from kubectl_capi_version.cli.manner import Manner, changing
from kubectl_capi_version.cli.pinning import change_pin
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.plans.unpin import UnpinRequest, plan_unpin


@click.command()
@click.argument("group", type=values.GROUP)
@changing
@pass_session
def unpin(session: Session, group: str, manner: Manner) -> None:
    """Let a worker group follow its cluster's version again.

    GROUP is [CLUSTER/]NAME. If the cluster has moved on, the group's machines are replaced.

    \b
    Examples:
      kubectl capi-version unpin md-0 --dry-run
      kubectl capi-version unpin prod/md-0 --wait
    """
    request = UnpinRequest(group)
    change_pin(session, manner, request, partial(plan_unpin, request=request))
