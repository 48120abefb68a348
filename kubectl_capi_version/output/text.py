"""Plain text that is safe to put on a terminal."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from kubectl_capi_version.model.time import seconds_since

# Gives text a colour, by the colour's name.
Paint = Callable[[str, str], str]


def unpainted(text: str, colour: str) -> str:
    return text


def printable(text: str) -> str:
    """Spell out control characters, so that text from a cluster or a file cannot act."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def wrap(prose: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        printable(prose),
        width=96,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def paragraphs(*blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Lay out cells that are already printable, as kubectl does."""
    import tabulate

    gaps = tabulate.DataRow("", "   ", "")
    layout = tabulate.TableFormat(None, None, None, None, gaps, gaps, 0, None)
    # As a row: tabulate would pad a header by two more columns.
    return tabulate.tabulate([headers, *rows], tablefmt=layout, disable_numparse=True)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def some_of(names: Sequence[str], most: int = 10) -> str:
    more = f" and {len(names) - most} more" if names[most:] else ""
    return ", ".join(names[:most]) + more


def duration(seconds: float) -> str:
    for unit, length in ("d", 86400), ("h", 3600), ("m", 60):
        if seconds >= 2 * length:
            return f"{int(seconds // length)}{unit}"
    return f"{max(0, int(seconds))}s"


def age(timestamp: str, now: datetime) -> str:
    seconds = seconds_since(timestamp, now)
    return "" if seconds is None else duration(seconds)
