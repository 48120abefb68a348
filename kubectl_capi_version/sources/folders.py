"""The files that some paths stand for, as bytes."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from kubectl_capi_version.model.errors import Failure

MAX_MEBIBYTES = 512
_SUFFIXES = (".yaml", ".yml", ".json")


def contents(paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    try:
        for path in paths:
            if path == "-":
                yield "standard input", _bounded(sys.stdin.buffer, "standard input")
                continue
            for file in _files_in(Path(path)):
                with file.open("rb") as stream:
                    yield str(file), _bounded(stream, str(file))
    except OSError as error:
        raise Failure(f"cannot read {error.filename or path}: {error.strerror}") from None


def _files_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if child.name.startswith("."):
            continue
        # A linked folder could lead back to where it is.
        if not child.is_symlink() if child.is_dir() else child.suffix.lower() in _SUFFIXES:
            yield from _files_in(child)


def _bounded(stream: BinaryIO, name: str) -> bytes:
    limit = MAX_MEBIBYTES * 2**20
    if os.fstat(stream.fileno()).st_size > limit or len(data := stream.read(limit + 1)) > limit:
        raise Failure(f"{name} is larger than the limit of {MAX_MEBIBYTES} MiB")
    return data
