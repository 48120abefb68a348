from functools import partial

import click

from kubectl_capi_version.cli import values
from kubectl_capi_version.cli.manner import Manner, changing
from kubectl_capi_version.cli.pinning import change_pin
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.group import Mechanism
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.plans.pin import PinRequest, plan_pin


@click.command()
@click.argument("group", type=values.GROUP)
@click.argument("version", type=values.VERSION, required=False)
@click.option("--reason", type=values.REASON, help="Why it is pinned; `status` shows it.")
@click.option(
    "--mechanism",
    type=click.Choice(["field", "annotation"]),
    help="By default, the field where the server has it.",
)
@changing
@pass_session
def pin(
    session: Session,
    group: str,
    version: Version | None,
    reason: str | None,
    mechanism: str | None,
    manner: Manner,
) -> None:
    """Hold a worker group at a version while its cluster moves on.

    GROUP is [CLUSTER/]NAME. Without VERSION, it is held where it is now.

    \b
    Examples:
      kubectl capi-version pin md-0 v1.30.2 --dry-run
      kubectl capi-version pin prod/md-0 --reason "GPU driver not certified"
    """
    chosen = Mechanism(mechanism) if mechanism else None
    request = PinRequest(group, version, reason, chosen)
    change_pin(session, manner, request, partial(plan_pin, request=request))
