"""The flags of every changing command."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import click

from kubectl_capi_version.cli import options
from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.plan import Plan

# Given a plan that has been overtaken, and the cluster now: a planner to undo it, if need be.
Retreat = Callable[[Plan, Snapshot], Callable[[Snapshot], Plan] | None]


@dataclass(frozen=True)
class Manner:
    """How a change is to be made."""

    dry_run: bool
    yes: bool
    wait: bool
    timeout: float
    allow: tuple[str, ...]
    output: str | None


def changing(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags of every changing command, and hand them to it as `manner`."""

    @click.option("--dry-run", is_flag=True, help="Show the plan, and write nothing.")
    @click.option("-y", "--yes", is_flag=True, help="Do not ask.")
    @click.option("--wait", is_flag=True, help="Wait for the machines to follow.")
    @options.timeout
    @options.allow
    @options.files
    @options.output()
    @functools.wraps(command)
    def with_manner(*args: Any, **given: Any) -> None:
        manner = Manner(**{field.name: given.pop(field.name) for field in fields(Manner)})
        command(*args, manner=manner, **given)

    return with_manner
