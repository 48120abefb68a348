"""What one run of the plugin connects to. Nothing is opened until a command asks for it."""

import re
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import click

from kubectl_capi_version.cli import terminal
from kubectl_capi_version.model.command import Command
from kubectl_capi_version.model.errors import BadUsage
from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.model.selection import Selection, Selector
from kubectl_capi_version.output.commands import spell_command
from kubectl_capi_version.sources.files import Files
from kubectl_capi_version.sources.source import Source

if TYPE_CHECKING:
    from kubectl_capi_version.sources.live import Live

_SECRET_FLAGS = ("token", "password")
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")


@dataclass
class Session:
    connection: dict[str, tuple[str, ...]] = field(default_factory=dict)
    namespace: str | None = None
    files: tuple[str, ...] = ()
    request_timeout: float = 30
    quiet: bool = False  # say nothing but the result
    cleanup: ExitStack = field(default_factory=ExitStack)
    _warned: set[str] = field(default_factory=set)

    @cached_property
    def source(self) -> Source:
        if self.files:
            return Files(self.files, self.namespace or "default", self.warn)
        return self.live

    @cached_property
    def live(self) -> "Live":
        from kubectl_capi_version.sources.proxy import Proxy

        flags = [f"--{name}={each}" for name, values in self.connection.items() for each in values]
        proxy = Proxy(flags, self.quiet)

        from kubectl_capi_version.sources.live import Live
        from kubectl_capi_version.sources.server import Server

        server = Server(proxy, self.request_timeout or None, self.warn)
        self.cleanup.callback(lambda: server.proxy.close())
        # From here on, printed commands name the context even if the user did not.
        if proxy.context.name:
            self.connection["context"] = (proxy.context.name,)
        return Live(server)

    @property
    def context(self) -> str | None:
        return None if self.files else self.live.server.proxy.context.name

    @property
    def origin(self) -> str:
        """Where the objects come from, in words."""
        if self.files:
            return ", ".join(self.files)
        names = ("context", "cluster", "server")
        return (
            ", ".join(f"{name} {each}" for name, each in self._public_flags if name in names)
            or "this pod's cluster"
        )

    @property
    def _public_flags(self) -> list[tuple[str, str]]:
        return [
            (name, _URL_CREDENTIALS.sub("", each))
            for name, values in self.connection.items()
            if name not in _SECRET_FLAGS
            for each in values
        ]

    def select(
        self, name: str | None, selector: Selector | None = None, all_namespaces: bool = False
    ) -> Selection:
        if name and selector:
            raise BadUsage("give a cluster's name or --selector, not both")
        namespace = None if all_namespaces else self.namespace or self.source.namespace
        return Selection(namespace, name, selector or Selector())

    def select_some(
        self, name: str | None, selector: Selector | None, all_namespaces: bool
    ) -> Selection:
        """For commands that must not act on a whole namespace by default."""
        if not (name or selector or all_namespaces):
            raise BadUsage("name a cluster, or select some with --selector or -A")
        return self.select(name, selector, all_namespaces)

    def spell(self, command: Command) -> str:
        flags = [f"--{name}={value}" for name, value in self._public_flags]
        files = [
            word for path in self.files if command.ours and path != "-" for word in ("-f", path)
        ]
        return spell_command(command, [*flags, *files])

    def warn_of_gaps(self, inventory: Inventory) -> list[str]:
        gaps = sorted(inventory.gaps.values())
        for gap in gaps:
            self.warn(gap)
        return gaps

    def warn(self, message: str) -> None:
        if not self.quiet and message not in self._warned:
            self._warned.add(message)
            terminal.tell(f"Warning: {message}")


pass_session = click.make_pass_decorator(Session, ensure=True)
