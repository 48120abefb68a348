from datetime import datetime, timezone
from itertools import chain

import click

from kubectl_capi_version.cli import options, terminal, values
from kubectl_capi_version.cli.exits import Exit
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.selection import Selector
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.output.documents import serialize
from kubectl_capi_version.output.status import status_document, status_table
from kubectl_capi_version.rules.judge import standing
from kubectl_capi_version.sources.source import Depth
from kubectl_capi_version.status.filters import Filter
from kubectl_capi_version.status.states import AT_REST, State, assess

_SHOWN_AS_NOTES = ("malformed", "stranded-group", "worker-ahead")


@click.command()
@options.clusters
@options.files
@options.output("wide")
@click.option("--summary", is_flag=True, help="One row per cluster, with its worst state.")
@click.option(
    "--state", type=values.STATE.several(), multiple=True, help="Only groups in these states."
)
@click.option(
    "--below",
    type=values.VERSION.several(),
    multiple=True,
    help="Only groups with a node below this version, or below the one of its minor.",
)
@click.option(
    "--exit-code",
    is_flag=True,
    help="Exit 3 if a filter matched or, with no filter, a group is not Current or Pinned.",
)
@pass_session
def status(
    session: Session,
    name: str | None,
    selector: Selector | None,
    all_namespaces: bool,
    output: str | None,
    summary: bool,
    state: tuple[list[State], ...],
    below: tuple[list[Version], ...],
    exit_code: bool,
) -> Exit:
    """Show running against desired versions.

    There is a row for each control plane, MachineDeployment and MachinePool.

    \b
    Examples:
      kubectl capi-version status
      kubectl capi-version status prod -o wide
      kubectl capi-version status -A --summary
      kubectl capi-version status -A --below 1.30.9,1.31.5
    """
    selection = session.select(name, selector, all_namespaces)
    snapshot = session.source.load(selection, Depth.STATUS)
    wanted = Filter([*chain(*state)], [*chain(*below)])
    shown = wanted.apply(map(assess, snapshot.clusters))
    gaps = sorted(snapshot.inventory.gaps.values())
    for gap in gaps:
        session.warn(gap)

    if output in ("json", "yaml"):
        terminal.show(serialize(status_document(shown, gaps, session.spell), output))
    elif shown:
        namespaces = all_namespaces or len({each.namespace for each in snapshot.clusters}) > 1
        now, paint, wide = datetime.now(timezone.utc), terminal.painter(), output == "wide"
        terminal.show(
            status_table(shown, now, paint, summary=summary, wide=wide, namespaces=namespaces)
        )
        for finding in (each for cluster in shown for each in standing(cluster.cluster)):
            if finding.rule not in _SHOWN_AS_NOTES:
                advice = (f"{each.lead}: {session.spell(each.command)}" for each in finding.advice)
                session.warn(" ".join([finding.message, *advice]))
    else:
        terminal.tell(
            f"No {'matching groups' if snapshot.clusters else 'clusters'} {selection.where}."
        )

    if exit_code and any(wanted or each.worst.state not in AT_REST for each in shown):
        return Exit.BLOCKED
    if exit_code and not all(cluster.complete for cluster in snapshot.clusters):
        raise Failure("some workers could not be read, so --exit-code cannot vouch for them")
    return Exit.DONE
