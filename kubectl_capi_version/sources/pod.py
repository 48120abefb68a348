"""What kubectl assumes when it runs in a pod."""

import os
from pathlib import Path

_SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


def in_a_pod() -> bool:
    address = os.environ.get("KUBERNETES_SERVICE_HOST") and os.environ.get(
        "KUBERNETES_SERVICE_PORT"
    )
    return bool(address) and (_SERVICE_ACCOUNT / "token").is_file()


def default_namespace() -> str:
    """The namespace that kubectl takes where the context names none."""
    if not in_a_pod():
        return "default"
    file = _SERVICE_ACCOUNT / "namespace"
    mounted = file.read_text().strip() if file.is_file() else ""
    return os.environ.get("POD_NAMESPACE") or mounted or "default"
