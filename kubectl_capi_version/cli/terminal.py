"""Results go to stdout; prompts, progress and errors to stderr."""

import os
import sys
from typing import TextIO

import click

from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.output.commands import Spell, advice_lines
from kubectl_capi_version.output.documents import serialize
from kubectl_capi_version.output.text import Paint, printable, unpainted


def show(text: str) -> None:
    click.echo(text)


def show_document(document: Raw, form: str) -> None:
    show(serialize(document, form))


def tell(line: str) -> None:
    click.echo(printable(line), err=True)


def is_interactive(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def painter() -> Paint:
    if not is_interactive(sys.stdout) or os.environ.get("NO_COLOR"):
        return unpainted
    return lambda text, colour: click.style(text, fg=colour)


def conclude(line: str, output: str | None) -> None:
    """Say how it ended: as the result, unless that is a document."""
    click.echo(printable(line), err=bool(output))


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask(question: str) -> bool:
    """Anything but yes, and the end of input, means no."""
    click.echo(printable(f"{question} [y/N] "), err=True, nl=False)
    answer = sys.stdin.readline()
    if not answer.endswith("\n"):
        click.echo(err=True)
    return answer.strip().lower() in ("y", "yes")


def fail(failure: Failure, spell: Spell, prefix: str = "") -> None:
    advice = (line for each in failure.advice for line in advice_lines(each, spell, indent="  "))
    click.echo("\n".join([printable(f"error: {prefix}{failure}"), *advice]), err=True)
