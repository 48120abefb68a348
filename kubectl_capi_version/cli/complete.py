"""Answering kubectl's completion protocol from click's own command tree."""

import signal
from collections.abc import Sequence
from typing import NoReturn

import click
from click.shell_completion import CompletionItem, ShellComplete

from kubectl_capi_version.cli import options, terminal
from kubectl_capi_version.cli.root import root
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.output.commands import PROGRAM

_PATIENCE_SECONDS = 2
_FILE_NAMES, _NO_FILE_NAMES = ":0", ":4"


def complete(words: Sequence[str]) -> None:
    """Print what could stand for the last word. A failure prints no candidates, and no error."""
    *before, typed = words or [""]
    items = _candidates(options.as_click_reads(before), typed)
    lines = (
        f"{item.value}\t{item.help}" if item.help else item.value
        for item in items
        if item.type == "plain" and item.value.isprintable()
    )
    wants_files = any(item.type != "plain" for item in items)
    terminal.show("\n".join([*lines, _FILE_NAMES if wants_files else _NO_FILE_NAMES]))


def _candidates(before: list[str], typed: str) -> list[CompletionItem]:
    def give_up(*_: object) -> NoReturn:
        raise Failure("the server is too slow to wait for")

    session = Session(quiet=True)
    signal.signal(signal.SIGALRM, give_up)
    with session.cleanup:
        signal.alarm(_PATIENCE_SECONDS)
        try:
            return ShellComplete(root, {"obj": session}, PROGRAM, "").get_completions(before, typed)
        except (Failure, click.ClickException):
            return []
        finally:
            signal.alarm(0)
