from itertools import chain

import click

from kubectl_capi_version.cli import options, terminal, values
from kubectl_capi_version.cli.exits import Exit
from kubectl_capi_version.cli.session import Session, pass_session
from kubectl_capi_version.model.errors import BadUsage
from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.output.check import check_document, check_markdown, check_text
from kubectl_capi_version.plans.check import review
from kubectl_capi_version.sources.files import Files

_PATHS = click.Path(readable=False)


@click.command()
@click.option(
    "-f",
    "--filename",
    "new",
    type=_PATHS,
    metavar="FILE|DIR|-",
    multiple=True,
    required=True,
    help="The edited manifests.",
)
@click.option(
    "--against",
    "old",
    type=_PATHS,
    metavar="FILE|DIR|-",
    multiple=True,
    help="The objects before the edit, in place of the live cluster.",
)
@click.option("--local", is_flag=True, help="Judge the manifests alone, with no before.")
@click.option(
    "--fail-on",
    type=values.SEVERITY.several(),
    multiple=True,
    help="Also fail on warning or unchecked.",
)
@options.allow
@options.output("markdown")
@pass_session
def check(
    session: Session,
    new: tuple[str, ...],
    old: tuple[str, ...],
    local: bool,
    fail_on: tuple[list[Severity], ...],
    allow: tuple[str, ...],
    output: str | None,
) -> Exit:
    """Judge edited manifests before they are applied.

    It finds what Cluster API would refuse, and the harm that it would let through, and
    forecasts which machines are replaced. It writes nothing, and exits 3 on a blocker.

    \b
    Examples:
      kubectl capi-version check -f clusters/
      kubectl capi-version check -f clusters/ --against main/clusters/ -o markdown
      kubectl capi-version check -f clusters/ --local --fail-on warning,unchecked
    """
    if old and local:
        raise BadUsage("give --against or --local, not both")
    if [*new, *old].count("-") > 1:
        raise BadUsage("standard input can be read only once")
    live = None if old or local else session.live
    namespace = session.namespace or (live.namespace if live else "default")
    manifests = Files(new, namespace, session.warn)
    if live:
        from kubectl_capi_version.sources.surroundings import surroundings

        before = surroundings(live.server, manifests.inventory)
    elif old:
        before = Files(old, namespace, session.warn).inventory
    else:
        before = Inventory({}, frozenset())
    session.warn_of_gaps(before)

    result = review(before, manifests.inventory, allow)
    failing = {Severity.BLOCKER, *chain(*fail_on)}
    allowed = not any(finding.severity in failing for finding in result.findings)
    if output == "markdown":
        terminal.show(check_markdown(result, allowed, manifests.locate, session.spell))
    elif output:
        terminal.show_document(
            check_document(result, allowed, manifests.locate, session.spell), output
        )
    else:
        terminal.show(check_text(result, manifests.locate, session.spell, terminal.painter()))
    return Exit.DONE if allowed else Exit.BLOCKED
