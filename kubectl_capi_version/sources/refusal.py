"""A server's error replies, translated once."""

import json
import re
from http import HTTPStatus

from kubectl_capi_version.model.errors import Failure

# A strict write's refusal quotes the whole object, with any secret in its variables.
_QUOTED_OBJECT = re.compile(r'Invalid value: ".*": (?=strict decoding error)', re.DOTALL)


class Refusal(Failure):
    """The API server answered, and said no."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code

    @property
    def may_have_landed(self) -> bool:
        return self.code >= HTTPStatus.INTERNAL_SERVER_ERROR

    @property
    def is_passing(self) -> bool:
        """Whether it says more about the server than about the request."""
        return self.may_have_landed or self.code == HTTPStatus.TOO_MANY_REQUESTS


class Unreachable(Failure):
    """No answer came from the API server, so a write may or may not have landed."""


def translate(code: int, body: bytes) -> Failure:
    text = body.decode(errors="replace")
    try:
        message = str(json.loads(text)["message"])
    except (ValueError, LookupError, TypeError):
        message = " ".join(text.split())[:500] or f"HTTP {code}"
        # This is how the proxy reports its own failures of TLS, credentials and connection.
        if code >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return Unreachable(f"cannot reach the API server: {message}")
    if code == HTTPStatus.UNAUTHORIZED:
        return Failure(f"the API server did not accept your credentials: {message}")
    return Refusal(code, _QUOTED_OBJECT.sub("", message))


def never_landed(error: Failure) -> bool:
    return isinstance(error, Refusal) and not error.may_have_landed
