import shutil
from pathlib import Path

import click

from kubectl_capi_version.cli import options, terminal
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.output.documents import document

_PLUGIN = "kubectl-capi_version"
_COMPLETER = "kubectl_complete-capi_version"
_SCRIPT = f'#!/bin/sh\nexec {_PLUGIN} __complete "$@"\n'


@click.command()
@click.option(
    "--dir",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder on PATH to put it in; by default, the plugin's own.",
)
@options.output()
def completion(folder: Path | None, output: str | None) -> None:
    """Set up tab completion, which krew cannot install.

    It writes the small program that kubectl asks for completions. kubectl's own completion
    must be set up in your shell.

    \b
    Examples:
      kubectl capi-version completion
    """
    if not folder:
        plugin = shutil.which(_PLUGIN)
        if not plugin:
            raise Failure(f"{_PLUGIN} is not on PATH, so kubectl cannot find it")
        folder = Path(plugin).parent
    path = folder / _COMPLETER
    if path.exists():
        outcome = f"Nothing to do: {path} is already there."
    else:
        try:
            path.write_text(_SCRIPT)
            path.chmod(0o755)
        except OSError as error:
            raise Failure(
                f"cannot write {path}: {error.strerror}; choose a folder with --dir"
            ) from None
        outcome = f"Wrote {path}."
    if output:
        terminal.show_document(document("Completion", path=str(path)), output)
    terminal.conclude(outcome, output)
