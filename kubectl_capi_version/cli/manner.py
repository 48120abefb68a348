"""The flags of every changing command."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import click

from kubectl_capi_version.cli import options, terminal
from kubectl_capi_version.model.command import Advice
from kubectl_capi_version.model.errors import BadUsage
from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.output.text import Paint
from kubectl_capi_version.rules.edits.gitops import GITOPS_MANAGED

if TYPE_CHECKING:
    from kubectl_capi_version.sources.repository import Repository


@dataclass(frozen=True)
class Manner:
    """How a change is to be made."""

    dry_run: bool
    yes: bool
    wait: bool
    timeout: float
    allow: tuple[str, ...]
    output: str | None
    write_to: str | None

    @property
    def for_git(self) -> bool:
        return bool(self.write_to) or self.output == "patch"

    @functools.cached_property
    def repository(self) -> "Repository | None":
        from kubectl_capi_version.sources.repository import Repository

        return Repository(self.write_to) if self.write_to else None

    def show(self, text: Callable[[Paint], str], document: Callable[[], Raw]) -> None:
        """Show a plan. With -o patch, stdout is kept for the patch."""
        if self.output in ("json", "yaml"):
            terminal.show_document(document(), self.output)
        else:
            click.echo(f"{text(terminal.painter())}\n", err=self.output == "patch")

    def repeated(self, advice: Advice) -> Advice:
        """Send the next stage where this one went, unless it has to be made live."""
        if f"--allow={GITOPS_MANAGED}" in advice.command.words:
            return advice
        flag = f"--write-to={self.write_to}" if self.write_to else "--output=patch"
        return Advice(advice.lead, advice.command.plus(flag))


def changing(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags of every changing command, and hand them to it as `manner`."""

    @click.option("--dry-run", is_flag=True, help="Show the plan, and write nothing.")
    @click.option("-y", "--yes", is_flag=True, help="Do not ask.")
    @click.option("--wait", is_flag=True, help="Wait for the machines to follow.")
    @options.timeout
    @options.allow
    @options.files
    @click.option(
        "--write-to",
        type=click.Path(exists=True),
        metavar="FILE|DIR",
        help="Edit these manifests in place of the cluster.",
    )
    @options.output("patch")
    @functools.wraps(command)
    def with_manner(*args: Any, **given: Any) -> None:
        manner = Manner(**{field.name: given.pop(field.name) for field in fields(Manner)})
        if manner.for_git and (manner.wait or (manner.write_to and manner.output == "patch")):
            raise BadUsage("give only one of --write-to, -o patch and --wait")
        command(*args, manner=manner, **given)

    return with_manner
