import click

from kubectl_capi_version.cli import options, terminal, values
from kubectl_capi_version.cli.progress import wait_for
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.selection import Selector
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.output.progress import arrival_line
from kubectl_capi_version.output.status import status_document
from kubectl_capi_version.status.arrival import Target


@click.command()
@options.clusters
@click.option(
    "--for",
    "versions",
    type=values.VERSION.several(),
    help="Also wait for the cluster to ask for this, or for that of its own minor.",
)
@options.timeout
@options.files
@options.output()
@pass_session
def wait(
    session: Session,
    name: str | None,
    selector: Selector | None,
    all_namespaces: bool,
    versions: list[Version] | None,
    timeout: float,
    output: str | None,
) -> None:
    """Wait until every group is Current or Pinned.

    Exits 3 when a group stays in a state that needs a person, and 4 when time runs out.

    \b
    Examples:
      kubectl capi-version wait prod
      kubectl capi-version wait prod --for 1.30.2 --timeout 1h
    """
    selection = session.select_some(name, selector, all_namespaces)
    arrivals = wait_for(session, selection, Target(versions or ()), 0 if session.files else timeout)
    if output:
        statuses = [each.status for each in arrivals]
        terminal.show_document(status_document(statuses, (), session.spell), output)
    for each in arrivals:
        terminal.conclude(arrival_line(each), output)
