"""The annotation that turns Cluster API's version checks off, as this tool uses it."""

from kubectl_capi_version.model.command import Command
from kubectl_capi_version.model.objects import Key, Place
from kubectl_capi_version.model.plan import Patch, Wait, Write
from kubectl_capi_version.schema.names import UNSAFE

# Cluster API ignores the value. It lets a rerun know the annotation for its own.
OURS = "capi-version"


def unsafe_place(cluster: Key) -> Place:
    return Place(cluster).annotation(UNSAFE)


def turns_checks_off(step: Write | Wait) -> bool:
    path = unsafe_place(step.key).path
    return isinstance(step, Patch) and any(edit.path == path and edit.new for edit in step.edits)


def removal_command(cluster: Key) -> Command:
    return Command.on(cluster, "annotate", f"{UNSAFE}-")
