"""What `upgrade` and `downgrade` share on the command line."""

from collections.abc import Callable
from dataclasses import replace

import click

from kubectl_capi_version.cli import values
from kubectl_capi_version.cli.change import change
from kubectl_capi_version.cli.manner import Manner, Retreat
from kubectl_capi_version.cli.options import F
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.objects import Key
from kubectl_capi_version.model.plan import Create, Plan
from kubectl_capi_version.plans.moves import MoveRequest
from kubectl_capi_version.sources.source import Depth


def along_with_the_version(command: F) -> F:
    variable = click.option(
        "--var",
        "variables",
        type=values.ASSIGNMENT,
        multiple=True,
        help="Set a variable in the same write, as JSON unless it is a string; repeatable.",
    )
    image = click.option("--image", help="Set the machines' image in the same write.")
    return variable(image(command))


def move(
    session: Session,
    manner: Manner,
    name: str,
    planner: Callable[[Snapshot, MoveRequest], Plan],
    request: MoveRequest,
    retreat: Retreat | None = None,
) -> None:
    selection, copies = session.select(name), set[Key]()

    def plan(asked: MoveRequest) -> Plan:
        made = planner(session.source.load(selection, Depth.TEMPLATES, copies), asked)
        # An earlier run may have made a template's copy, whose name only the plan knows.
        unsought = {step.key for step in made.steps if isinstance(step, Create)} - copies
        copies.update(unsought)
        return plan(asked) if unsought else made

    first = plan(request)
    # The version that was worked out must not move along with the cluster.
    fixed = replace(request, version=first.version)
    change(session, manner, first, lambda: plan(fixed), retreat)
