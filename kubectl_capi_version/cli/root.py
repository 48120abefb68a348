"""The command tree."""

import click

from kubectl_capi_version import __version__
from kubectl_capi_version.cli import options
from kubectl_capi_version.cli.check import check
from kubectl_capi_version.cli.completion import completion
from kubectl_capi_version.cli.downgrade import downgrade
from kubectl_capi_version.cli.explain import explain
from kubectl_capi_version.cli.pin import pin
from kubectl_capi_version.cli.rebase import rebase
from kubectl_capi_version.cli.rotate import rotate
from kubectl_capi_version.cli.rules import rules
from kubectl_capi_version.cli.status import status
from kubectl_capi_version.cli.unpin import unpin
from kubectl_capi_version.cli.upgrade import upgrade
from kubectl_capi_version.cli.wait import wait


@click.group(
    commands=[
        status,
        explain,
        wait,
        rules,
        check,
        pin,
        unpin,
        upgrade,
        downgrade,
        rotate,
        rebase,
        completion,
    ],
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


for _command in root, *root.commands.values():
    _command.params.extend(options.connection_flags())
