"""The command tree."""

from importlib import import_module
from pkgutil import iter_modules

import click

from kubectl_capi_version import __version__
from kubectl_capi_version.cli import commands, options

COMMANDS = [module.name for module in iter_modules(commands.__path__)]


class _LazyGroup(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For a mistyped name, click looks among all of them for a near one.
        for name in {cmd_name} & {*COMMANDS} or COMMANDS:
            if name not in self.commands:
                self.add_command(getattr(import_module(f"{commands.__name__}.{name}"), name))
                self.commands[name].params.extend(options.connection_flags())
        return self.commands.get(cmd_name)


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="kubectl capi-version v%(version)s")
def root() -> None:
    """Show and safely change the Kubernetes versions of Cluster API clusters.

    The options below may stand before or after the command.

    \b
    Examples:
      kubectl capi-version status
      kubectl capi-version pin md-0 --dry-run
    """


root.params.extend(options.connection_flags())
