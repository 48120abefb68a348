"""One write: strict, under our own field manager, and locked to what was judged."""

from enum import Enum, auto
from http import HTTPStatus

from kubectl_capi_version.model.cluster import Snapshot
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.plan import Create, Patch, Write
from kubectl_capi_version.sources.refusal import Refusal
from kubectl_capi_version.sources.server import Server, object_path

# Flux strips the fields of any manager whose name starts with "kubectl".
_OPTIONS = {"fieldManager": "capi-version", "fieldValidation": "Strict"}
# With the uid, these change exactly when something other than the status does.
_SUBSTANCE = ("generation", "labels", "annotations")


class Lock(Enum):
    EVERYTHING = auto()
    ALL_BUT_STATUS = auto()
    IDENTITY = auto()


def send(server: Server, step: Write, lock: Lock, *, dry_run: bool = False) -> None:
    query = _OPTIONS | ({"dryRun": "All"} if dry_run else {})
    if isinstance(step, Create):
        server.client.request("POST", object_path(step.object, named=False), query, step.object)
    else:
        operations = [*_guards(step.base["metadata"], lock), *step.operations]
        server.client.request("PATCH", object_path(step.base), query, operations)


def _guards(metadata: Raw, lock: Lock) -> list[Raw]:
    tested = "uid", *(_SUBSTANCE if lock is Lock.ALL_BUT_STATUS else ())
    guards = [
        {"op": "test", "path": f"/metadata/{name}", "value": metadata.get(name)} for name in tested
    ]
    if lock is Lock.EVERYTHING:
        version = metadata["resourceVersion"]
        guards.append({"op": "replace", "path": "/metadata/resourceVersion", "value": version})
    return guards


def lost_to_another_writer(step: Write, refusal: Refusal, now: Snapshot) -> bool:
    """Tell a conflict from a refusal by whether the object has really changed.

    The reply's code cannot: a failed lock can give 422, and a webhook can give 409.
    """
    if isinstance(step, Create):
        return step.key in now.inventory.objects
    then, current = step.base, now.inventory.objects.get(step.key)
    if current is None or _substance(current) != _substance(then):
        return True
    touched = current["metadata"]["resourceVersion"] != then["metadata"]["resourceVersion"]
    return touched and refusal.code == HTTPStatus.CONFLICT


def _substance(raw: Raw) -> list[object]:
    return [raw["metadata"].get(name) for name in ("uid", *_SUBSTANCE)]


def refused(step: Write, refusal: Refusal) -> Failure:
    verb = "patch" if isinstance(step, Patch) else "create"
    answer = "fails" if refusal.is_passing else "refuses"
    return Failure(f"the server {answer} to {verb} {step.key}: {refusal}")
