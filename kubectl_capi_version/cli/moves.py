"""What `upgrade` and `downgrade` share on the command line."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import click

from kubectl_capi_version.cli import options
from kubectl_capi_version.cli.change import change
from kubectl_capi_version.cli.loading import Planning
from kubectl_capi_version.cli.manner import Manner, Retreat
from kubectl_capi_version.cli.options import F
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.moves import MoveRequest
from kubectl_capi_version.sources.source import Depth


def along_with_the_version(command: F) -> F:
    image = click.option("--image", help="Set the machines' image in the same write.")
    return options.variables(image(command))


def move(
    session: Session,
    manner: Manner,
    selection: Selection,
    planner: Callable[[Snapshot, MoveRequest], Plan],
    request: MoveRequest,
    retreat: Retreat | None = None,
) -> None:
    planning = Planning(partial(session.source.load, selection, Depth.TEMPLATES))
    with session.source.as_one_read():
        first = planning(lambda snapshot: planner(snapshot, request))
    # The version that was worked out must not move along with the cluster.
    fixed = replace(request, version=first.version)
    change(
        session, manner, first, lambda: planning(lambda snapshot: planner(snapshot, fixed)), retreat
    )
