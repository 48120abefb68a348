"""Sending a change to Git in place of the cluster: --write-to, and -o patch."""

from collections.abc import Sequence

import click

from kubectl_capi_version.apply.manifests import Commit
from kubectl_capi_version.cli import terminal
from kubectl_capi_version.cli.manner import Manner
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.plan import Plan
from kubectl_capi_version.output.commands import advice_lines
from kubectl_capi_version.output.kustomize import kustomize_text
from kubectl_capi_version.output.text import count, printable, unpainted
from kubectl_capi_version.plans.staging import first_stage
from kubectl_capi_version.sources.repository import NotEditable

_COLOURS = {"+": "green", "-": "red"}


def to_git(session: Session, manner: Manner, plans: Sequence[Plan]) -> None:
    """A cluster whose manifests cannot be edited does not stop the others."""
    stages = list(map(first_stage, plans))
    refused = []
    if manner.repository:
        commit = Commit(manner.repository)
        for stage in list(stages):
            try:
                commit.add(stage.writes)
            except NotEditable as error:
                refused.append(error)
                stages.remove(stage)
        if stages:
            _commit(commit, manner)
    elif patches := kustomize_text([write for stage in stages for write in stage.writes]):
        terminal.show(patches)
    else:
        terminal.tell(
            "There is no patch to print. Check that Git has nothing that the cluster lacks."
        )
    for advice in filter(None, (stage.next for stage in stages)):
        again = manner.repeated(advice)
        for line in advice_lines(again, session.spell):
            terminal.conclude(line, manner.output)
    for refusal in refused[:-1]:
        terminal.tell(f"error: {refusal}")
    if refused:
        raise Failure(str(refused[-1]))


def _commit(commit: Commit, manner: Manner) -> None:
    paint = unpainted if manner.output else terminal.painter()
    for line in map(printable, commit.diff()):
        click.echo(paint(line, _COLOURS.get(line[0], "reset")), err=bool(manner.output))
    if manner.dry_run:
        terminal.tell("This is only the diff; nothing was written.")
    elif written := commit.write():
        files = count(len(written), "file")
        outcome = f"Wrote {files}. The cluster changes once that is committed and synced."
        terminal.conclude(outcome, manner.output)
    else:
        outcome = "Nothing to write: the manifests have this already."
        terminal.conclude(outcome, manner.output)
