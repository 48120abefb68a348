"""What a command was asked to bring about. An edited manifest has no goal."""

from dataclasses import dataclass

from kubectl_capi_version.model.command import Command
from kubectl_capi_version.model.group import Group
from kubectl_capi_version.model.version import Version


@dataclass(frozen=True, slots=True)
class PinGoal:
    """What `pin` or `unpin` was asked to bring about."""

    group: Group
    version: Version | None  # None to unpin


@dataclass(frozen=True, slots=True)
class VersionGoal:
    """What `upgrade` or `downgrade` was asked to bring about."""

    version: Version
    lowers: bool = False
    keeps_pins: bool = False


@dataclass(frozen=True, slots=True)
class TemplateGoal:
    """What `rotate` or `rebase` was asked to bring about."""

    unscoped: Command | None = None  # the command, if it was given no scope
    version: None = None


Goal = PinGoal | VersionGoal | TemplateGoal
