from functools import partial

import click

from kubectl_capi_version.cli import values
from kubectl_capi_version.cli.change import change
from kubectl_capi_version.cli.job import Job, locate
from kubectl_capi_version.cli.manner import Manner, changing
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.errors import BadUsage
from kubectl_capi_version.model.group import Part
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.plans.rotate import RotateRequest, plan_rotate


@click.command()
@click.argument("group", type=values.GROUP)
@click.option("--image", help="The new image.")
@click.option(
    "--set",
    "fields",
    type=values.ASSIGNMENT,
    multiple=True,
    metavar="PATH=VALUE",
    help="Set a field under spec.template.spec; repeatable.",
)
@click.option("--to", type=values.NAME, help="Use this existing template.")
@click.option("--bootstrap", is_flag=True, help="The bootstrap template, not the machine's.")
@click.option(
    "--scope",
    type=click.Choice(["cluster", "class"]),
    help="Copy the class for this cluster alone, or change it for all its clusters.",
)
@click.option("--class-name", type=values.NAME, help="The name for the class's copy.")
@changing
@pass_session
def rotate(
    session: Session,
    group: str,
    image: str | None,
    fields: tuple[tuple[str, str], ...],
    to: str | None,
    bootstrap: bool,
    scope: str | None,
    class_name: str | None,
    manner: Manner,
) -> None:
    """Replace a group's machines with ones from a changed template.

    It copies the template, changes the copy, and points to that. GROUP is [CLUSTER/]NAME, or
    control-plane.

    \b
    Examples:
      kubectl capi-version rotate prod/md-0 --image ami-0abc --scope cluster --wait
      kubectl capi-version rotate prod/md-0 --set instanceType=m6i.xlarge --scope class --dry-run
    """
    if bool(to) == bool(image or fields):
        raise BadUsage("give --image or --set, or else --to")
    if class_name and scope != "cluster":
        raise BadUsage("--class-name goes with --scope cluster")
    part = Part.BOOTSTRAP if bootstrap else Part.INFRASTRUCTURE
    request = RotateRequest(group, part, image, fields, to, scope, class_name)
    with session.source.as_one_read():
        _, cluster, found = locate(session, group, request.locate)
        edited = cluster.class_key if found.managed and scope != "cluster" else None
        planner = partial(plan_rotate, key=cluster.key, request=request)
        job = Job(session, manner, planner, edited_class=edited)
        plan = job.plan(Selection.of(cluster))
    change(job, plan)
