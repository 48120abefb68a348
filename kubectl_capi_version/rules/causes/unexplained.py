"""What is left to say of a group that no cause accounts for."""

import re
from collections.abc import Iterator

from kubectl_capi_version.model.finding import Cause, Severity
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.objects import Place
from kubectl_capi_version.rules.problem import Problem
from kubectl_capi_version.rules.rule import rule
from kubectl_capi_version.rules.situation import Unexplained, quoted
from kubectl_capi_version.status.states import State

# These are false when all is well, or only repeat what the others say.
_NO_NEWS = re.compile(r".*(ing|ingUp|ingDown|ingOut|Paused|UpToDate|MachinesReady|Resized)")


@rule("condition-failing", Severity.WARNING)
def a_condition_says_why(change: Unexplained) -> Iterator[Problem]:
    """Where no cause is known, a group's failing conditions are passed through as they are."""
    for group in (each.group for each in change.pending):
        if (failing := _failing(group)) and (key := group.provider_key):
            since = group.conditions[failing[0]].since
            yield Problem(
                Place(key),
                f"{key} reports a problem with {' and '.join(failing)}.",
                f"The log of {_controller(group)} may say more.",
                cause=Cause.of(
                    [group], f"{failing[0]} is false", since, quoted(group.conditions, failing)
                ),
            )


@rule("no-visible-cause", Severity.INFO)
def nothing_says_why(change: Unexplained) -> Iterator[Problem]:
    """Where nothing in the management cluster says why, the finding names the log to read."""
    cluster = change.cluster
    for each in (each for each in change.pending if not _failing(each.group)):
        group, note = each.group, f" ({each.note})" if each.note else ""
        said = cluster.reconciled.message.splitlines() if cluster.reconciled else []
        about = [line for line in said if group.key and group.key.name in line]
        waits = each.state in (State.WAITING, State.DELETING)
        controller = "the core controller" if waits else _controller(group)
        yield Problem(
            Place(group.key or cluster.key),
            f"{group.name} is {each.state.value}{note}, and no cause is visible.",
            f"If that lasts, read the log of {controller}.",
            cause=Cause.of([group], since=each.since, evidence=about),
        )


def _failing(group: Group) -> list[str]:
    return [
        name
        for name, each in group.conditions.items()
        if not each.true
        and (each.message or each.reason)
        and (not _NO_NEWS.fullmatch(name) or each.reason == "failed")
    ]


def _controller(group: Group) -> str:
    key = group.provider_key
    return f"the {key.kind.name} controller" if key else "the core controller"
