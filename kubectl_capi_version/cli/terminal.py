"""Results go to stdout; prompts, progress and errors to stderr."""

import os
import sys

import click

from kubectl_capi_version.output.text import Paint, printable, unpainted


def show(text: str) -> None:
    click.echo(text)


def tell(line: str) -> None:
    click.echo(printable(line), err=True)


def painter() -> Paint:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return unpainted
    return lambda text, colour: click.style(text, fg=colour)
