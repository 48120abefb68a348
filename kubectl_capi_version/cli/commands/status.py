from dataclasses import replace
from itertools import chain

import click

from kubectl_capi_version.cli import options, terminal, values
from kubectl_capi_version.cli.exits import Exit
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.cli.watching import show_changes
from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.command import Command
from kubectl_capi_version.model.errors import BadUsage, Failure
from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.selection import Selector
from kubectl_capi_version.model.time import utc_now
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.output.status import Layout, status_document, status_rows, status_table
from kubectl_capi_version.rules.diagnosis import diagnose
from kubectl_capi_version.sources.source import Depth
from kubectl_capi_version.status.filters import Filter
from kubectl_capi_version.status.states import AT_REST, ClusterStatus, State

_SHOWN_AS_NOTES = ("malformed", "stranded-group", "worker-ahead")


@click.command()
@options.clusters
@options.files
@options.output("wide")
@click.option("-w", "--watch", is_flag=True, help="Keep it up to date, until Ctrl-C.")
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
    watch: bool,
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
      kubectl capi-version status prod -w
      kubectl capi-version status -A --summary
      kubectl capi-version status -A --below 1.30.9,1.31.5
    """
    selection = session.select(name, selector, all_namespaces)
    wanted = Filter([*chain(*state)], [*chain(*below)])

    def assess(snapshot: Snapshot) -> list[ClusterStatus]:
        now = utc_now()
        return wanted.apply(diagnose(cluster, now) for cluster in snapshot.clusters)

    layout = Layout(summary, wide=output == "wide", namespaces=all_namespaces)
    if watch and exit_code:
        raise BadUsage("--watch never ends, so it has no --exit-code; use `wait`")
    if watch:
        show_changes(session, session.source.watch(selection, Depth.STATUS), assess, layout, output)
        return Exit.DONE

    snapshot = session.source.load(selection, Depth.STATUS)
    shown, gaps = assess(snapshot), session.warn_of_gaps(snapshot.inventory)
    if output in ("json", "yaml"):
        terminal.show_document(status_document(shown, gaps, session.spell), output)
    elif shown:
        layout = replace(layout, namespaces=all_namespaces or snapshot.spans_namespaces)
        terminal.show(status_table(status_rows(shown, layout, utc_now()), terminal.painter()))
        _point_further(session, shown)
    else:
        wanting = "matching groups" if snapshot.clusters else "clusters"
        terminal.tell(f"No {wanting} {selection.where}.")

    if exit_code and any(wanted or each.worst.state not in AT_REST for each in shown):
        return Exit.BLOCKED
    if exit_code and not all(cluster.complete for cluster in snapshot.clusters):
        raise Failure("some workers could not be read, so --exit-code cannot vouch for them")
    return Exit.DONE


def _point_further(session: Session, shown: list[ClusterStatus]) -> None:
    findings = [finding for each in shown for finding in each.findings]
    for finding in findings:
        if not finding.cause and finding.rule not in _SHOWN_AS_NOTES:
            advice = (f"{each.lead}: {session.spell(each.command)}" for each in finding.advice)
            session.warn(" ".join([finding.message, *advice]))
    if troubled := {each.cluster.key for each in shown if _has_a_cause(each)}:
        namespace, *others = {key.namespace for key in troubled}
        names = [key.name for key in troubled] if len(troubled) == 1 else []
        command = (
            Command(None, ("explain", "-A")) if others else Command(namespace, ("explain", *names))
        )
        terminal.tell(f"To see why: {session.spell(command)}")


def _has_a_cause(status: ClusterStatus) -> bool:
    """A mere note is no reason to look further into a cluster that is at rest."""
    at_rest = status.worst.state in AT_REST
    return any(
        each.cause and not (at_rest and each.severity is Severity.INFO) for each in status.findings
    )
