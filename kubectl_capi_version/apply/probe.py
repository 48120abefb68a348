"""Finding by a strict dry run whether a server has the pin field, and has its gate on."""

from http import HTTPStatus

from kubectl_capi_version.apply.writes import Lock, send
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.inventory import PinField
from kubectl_capi_version.model.objects import Place, Raw
from kubectl_capi_version.model.version import Version
from kubectl_capi_version.schema.names import PIN_GATE
from kubectl_capi_version.schema.patches import make_patch
from kubectl_capi_version.sources.refusal import Refusal
from kubectl_capi_version.sources.server import Server


def probe_pin_field(server: Server, raw: Raw, entry: Place, version: Version | None) -> PinField:
    path = entry.at("version").path
    _, without = make_patch(raw, {path: None})
    patch, _ = make_patch(without, {path: str(version)})
    try:
        send(server, patch, Lock.IDENTITY, dry_run=True)
    except Refusal as refusal:
        # The API gives these two no code of their own.
        if "unknown field" in str(refusal):
            return PinField.MISSING
        if PIN_GATE in str(refusal):
            return PinField.GATE_OFF
        if refusal.is_passing:
            raise Failure(f"cannot learn whether the server has the pin field: {refusal}") from None
        if refusal.code == HTTPStatus.FORBIDDEN:
            return PinField.MISSING if server.pin_field() is PinField.MISSING else PinField.UNKNOWN
        # Any other refusal is for the rules, or the plan's own dry run, to explain.
    return PinField.PRESENT
