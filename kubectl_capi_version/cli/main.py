"""The entry point. Every way in which a command can end passes through here."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from kubectl_capi_version.cli import options, terminal
from kubectl_capi_version.cli.exits import Exit, exit_for
from kubectl_capi_version.cli.root import root
from kubectl_capi_version.cli.session import Session
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.output.commands import PROGRAM

_COMPLETE = "__complete"


def complete_main() -> NoReturn:
    """The entry point of the program that kubectl asks for completions."""
    sys.argv.insert(1, _COMPLETE)
    main()


def main() -> NoReturn:
    # Nearly all that a run allocates lives until its end, so looking for garbage only costs time.
    gc.set_threshold(200_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it says how far it got
    try:
        code = run(sys.argv[1:])
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        code = Exit.CLOSED_PIPE
    gc.freeze()
    sys.exit(code)


def run(words: Sequence[str]) -> int:
    if words and words[0] == _COMPLETE:
        from kubectl_capi_version.cli.complete import complete

        complete(words[1:])
        return Exit.DONE
    session = Session()
    try:
        arguments = options.as_click_reads(words) or ["--help"]
        with session.cleanup, root.make_context(PROGRAM, arguments, obj=session) as context:
            return int(root.invoke(context) or Exit.DONE)
    except click.exceptions.Exit as end:
        return end.exit_code
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else PROGRAM
        terminal.tell(f"error: {error.format_message()} See '{command} --help'.")
        return Exit.USAGE
    except Failure as failure:
        terminal.fail(failure, session.spell)
        return exit_for(failure)
    except KeyboardInterrupt:
        terminal.tell("Interrupted.")
        return Exit.INTERRUPTED
