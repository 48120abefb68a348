"""The flags that commands share."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from kubectl_capi_version.cli import values
from kubectl_capi_version.cli.session import Session

F = TypeVar("F", bound=Callable[..., Any])

_SWITCH = "insecure-skip-tls-verify"
# These go to kubectl as they are.
_KUBECTL_FLAGS = {
    "kubeconfig": "The kubeconfig file.",
    "context": "The kubeconfig's context to use.",
    "cluster": "The kubeconfig's cluster to use (not a Cluster API cluster).",
    "user": "The kubeconfig's user to use.",
    "server": "The API server's address.",
    "token": "A bearer token.",
    "username": "A name for basic authentication.",
    "password": "A password for basic authentication.",
    "as": "A user to impersonate.",
    "as-group": "A group to impersonate; repeatable.",
    "as-uid": "A UID to impersonate.",
    "certificate-authority": "The certificate authority's file.",
    "client-certificate": "A client certificate's file.",
    "client-key": "A client key's file.",
    "tls-server-name": "The name to expect in the server's certificate.",
    _SWITCH: "Do not check the server's certificate.",
}
_FILE_FLAGS = ("kubeconfig", "certificate-authority", "client-certificate", "client-key")


class _ConnectionFlag(click.Option):
    """Every command takes it, and only the top-level help lists it."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        return None if ctx.parent else super().get_help_record(ctx)


def _to_session(ctx: click.Context, param: click.Parameter, value: Any) -> None:
    if value not in (None, ()):
        setattr(ctx.ensure_object(Session), str(param.name), value)


def _to_kubectl(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> None:
    if given:
        connection, name = ctx.ensure_object(Session).connection, param.opts[0].lstrip("-")
        connection[name] = (*connection.get(name, ()), *given)


def connection_flags() -> list[click.Option]:
    kept: dict[str, Any] = {"expose_value": False, "callback": _to_session}
    file = click.Path(readable=False)
    passed: dict[str, Any] = {"expose_value": False, "callback": _to_kubectl, "multiple": True}
    return [
        click.Option(["-n", "--namespace"], type=values.NAMESPACE, help="The namespace.", **kept),
        *(
            _ConnectionFlag(
                [f"--{name}", *(["-s"] if name == "server" else [])],
                type=file if name in _FILE_FLAGS else str,
                metavar="" if name == _SWITCH else None,
                help=text,
                **passed,
            )
            for name, text in _KUBECTL_FLAGS.items()
        ),
        _ConnectionFlag(
            ["--request-timeout"],
            type=values.DURATION,
            help="How long to wait for one reply: 30s unless given; 0 for no limit.",
            **kept,
        ),
    ]


def as_click_reads(words: Sequence[str]) -> list[str]:
    """Rewrite the two spellings that kubectl takes and click does not."""
    return [
        f"{word}=true" if word == f"--{_SWITCH}" else re.sub(r"^(-[nolfs])=(?=.)", r"\1", word)
        for word in words
    ]


def output(*more: str) -> Callable[[F], F]:
    forms = click.Choice([*more, "json", "yaml"])
    return click.option("-o", "--output", type=forms, help="The form of the result.")


files = click.option(
    "-f",
    "--filename",
    "files",
    multiple=True,
    type=click.Path(readable=False),
    metavar="FILE|DIR|-",
    expose_value=False,
    callback=_to_session,
    help="Read saved objects in place of the live cluster.",
)


timeout = click.option(
    "--timeout", type=values.DURATION, default="30m", show_default=True, help="How long to wait."
)
variables = click.option(
    "--var",
    "variables",
    type=values.ASSIGNMENT,
    multiple=True,
    help="Set a variable in the same write, as JSON unless it is a string; repeatable.",
)
image = click.option("--image", help="Set the machines' image in the same write.")
allow = click.option(
    "--allow",
    type=values.RULE,
    multiple=True,
    help="Make this rule's blockers warnings; repeatable.",
)


def clusters(command: F) -> F:
    """A cluster's name, or a selection of clusters."""
    name = click.argument("name", metavar="[CLUSTER]", type=values.CLUSTER, required=False)
    selector = click.option(
        "-l", "--selector", type=values.SELECTOR, help="Only clusters with these labels."
    )
    everywhere = click.option("-A", "--all-namespaces", is_flag=True, help="In every namespace.")
    return name(selector(everywhere(command)))


class FleetCommand(click.Command):
    """`[CLUSTER] TARGET`: a lone argument is the target, where click would take it for the name."""

    def make_parser(self, ctx: click.Context) -> Any:
        parser = super().make_parser(ctx)
        name, target = (str(each.name) for each in self.params if isinstance(each, click.Argument))
        parse = parser.parse_args

        def parse_args(args: list[str]) -> Any:
            given, rest, order = parse(args)
            if not isinstance(given.get(target), str) and not ctx.resilient_parsing:
                given[name], given[target] = given[target], given[name]
            return given, rest, order

        parser.parse_args = parse_args  # type: ignore[method-assign]
        return parser
