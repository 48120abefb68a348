import click

from kubectl_capi_version.cli import options, terminal
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.selection import Selector
from kubectl_capi_version.model.time import utc_now
from kubectl_capi_version.output.explain import explanation
from kubectl_capi_version.output.status import status_document
from kubectl_capi_version.rules.diagnosis import diagnose
from kubectl_capi_version.sources.source import Depth


@click.command()
@options.clusters
@options.files
@options.output()
@pass_session
def explain(
    session: Session,
    name: str | None,
    selector: Selector | None,
    all_namespaces: bool,
    output: str | None,
) -> None:
    """Say why a group is not where it should be, and what to do.

    \b
    Examples:
      kubectl capi-version explain prod
      kubectl capi-version explain -A
    """
    selection = session.select(name, selector, all_namespaces)
    snapshot, now = session.source.load(selection, Depth.CAUSES), utc_now()
    statuses = [diagnose(cluster, now) for cluster in snapshot.clusters]
    gaps = session.warn_of_gaps(snapshot.inventory)
    if output:
        terminal.show_document(status_document(statuses, gaps, session.spell), output)
    elif statuses:
        namespaces, paint = all_namespaces or snapshot.spans_namespaces, terminal.painter()
        texts = (explanation(each, now, session.spell, paint, namespaces) for each in statuses)
        terminal.show("\n".join(texts).rstrip("\n"))
    else:
        terminal.tell(f"No clusters {selection.where}.")
