"""The types of the values that flags and arguments take."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

from kubectl_capi_version.cli import candidates
from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.secrets import HIDDEN
from kubectl_capi_version.model.selection import Selector
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.rules.catalogue import RULES
from kubectl_capi_version.status.states import State

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# Gives the candidates for a word that is being typed.
Offer = Callable[[click.Context, str], Iterable[str]]

_LONGEST_REASON = 200
_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_SPAN = r"(\d{1,9}(?:\.\d+)?)(ms|s|m|h)"


class Parsed(click.ParamType):  # type: ignore[type-arg]  # generic only in newer clicks
    """A value that a function reads, or refuses with ValueError."""

    def __init__(
        self, name: str, parse: Callable[[str], Any], expected: str, offer: Offer = lambda *_: ()
    ) -> None:
        self.name = name
        self.parse = parse
        self.expected = expected
        self.offer = offer

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.parse(value) if isinstance(value, str) else value
        except ValueError:
            self.fail(f'"{value}" is not {self.expected}.', param, ctx)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        offered = dict.fromkeys(self.offer(ctx, incomplete))
        return [CompletionItem(each) for each in offered if each.startswith(incomplete)]

    def several(self) -> "Parsed":
        def parse(text: str) -> list[Any]:
            return [self.parse(part) for part in text.split(",")]

        def offer(ctx: click.Context, typed: str) -> list[str]:
            done, comma, last = typed.rpartition(",")
            return [f"{done}{comma}{each}" for each in self.offer(ctx, last)]

        return Parsed(f"{self.name},...", parse, f"{self.expected}, or several with commas", offer)


def _seconds(text: str) -> float:
    if re.fullmatch(r"\d{1,9}", text):
        return int(text)
    if not re.fullmatch(f"({_SPAN})+", text):
        raise ValueError(text)
    return sum(float(number) * _UNITS[unit] for number, unit in re.findall(_SPAN, text))


def _namespace(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", text):
        raise ValueError(text)
    return text


def _cluster_name(text: str) -> str:
    """Take a name as `kubectl get -o name` prints it, too."""
    name = re.sub(r"(?i)^clusters?(\.cluster\.x-k8s\.io)?/", "", text)
    if not name:
        raise ValueError(text)
    return name


def _rule(text: str) -> str:
    if text not in RULES:
        raise ValueError(text)
    return text


def _reason(text: str) -> str:
    if len(text) > _LONGEST_REASON or not text.isprintable():
        raise ValueError(text)
    return text


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals) or value == HIDDEN:
        raise ValueError(text)
    return name, value


def _name(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?", text):
        raise ValueError(text)
    return text


def _class(text: str) -> tuple[str | None, str]:
    namespace, slash, name = text.rpartition("/")
    return _namespace(namespace) if slash else None, _name(name)


NAME = Parsed("name", _name, "an object's name")
CLASS = Parsed("class", _class, "a ClusterClass's name, or NAMESPACE/NAME")
ASSIGNMENT = Parsed("name=value", _assignment, "NAME=VALUE, with the real value")
GROUP = Parsed("group", str, "a group", candidates.groups)
REASON = Parsed("text", _reason, f"one line of at most {_LONGEST_REASON} characters")
RULE = Parsed("rule", _rule, "a rule; `rules` lists them", lambda *_: RULES)
CLUSTER = Parsed("cluster", _cluster_name, "a cluster's name", candidates.clusters)
DURATION = Parsed("duration", _seconds, "a duration like 90s, 30m or 1h30m")
NAMESPACE = Parsed("namespace", _namespace, "a namespace's name", candidates.namespaces)
SELECTOR = Parsed("selector", Selector.parse, "a label selector like env=prod,tier in (a,b)")
VERSION = Parsed("version", Version.typed, "a version like v1.30.2 or 1.30.2", candidates.versions)
STATE = Parsed(
    "state",
    lambda text: State(text.strip().capitalize()),
    f"one of {', '.join(state.value for state in State)}",
    lambda *_: [state.value for state in State],
)
SEVERITY = Parsed(
    "severity",
    lambda text: Severity(text.strip().lower()),
    "warning or unchecked",
    lambda *_: ["warning", "unchecked"],
)
