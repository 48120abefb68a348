"""The connection: `kubectl proxy` on a private socket.

Letting kubectl connect is the only way to reach the very cluster, as the very user, that
kubectl would. Nothing here imports `kubernetes`, so the proxy starts while that loads.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.sources.pod import default_namespace, in_a_pod

# It learns the proxy's pid, then waits for our end of the pipe to close, however that happens.
_KEEPER = 'read -r pid; read -r _; kill "$pid"; rm -rf "$1"'
# The proxy outlives Ctrl-C, so that an interrupted command can still clean up.
_IGNORING_INTERRUPTS = 'trap "" INT HUP; exec "$@"'
_LOG_LINE = re.compile(r"[IWEF]\d{4} \d\d:|\d{4}/\d\d/\d\d \d\d:")
_MAX_SOCKET_FOLDER = 70  # a socket's whole path is limited to about 100 bytes


@dataclass(frozen=True)
class Context:
    name: str
    namespace: str


class Proxy:
    def __init__(self, flags: Sequence[str], quiet: bool) -> None:
        kubectl = shutil.which(os.environ.get("KUBECTL_PATH") or "kubectl")
        if not kubectl:
            raise Failure("kubectl was not found on PATH; it makes the connection to the cluster")
        short = len(os.fsencode(tempfile.gettempdir())) <= _MAX_SOCKET_FOLDER
        folder = tempfile.mkdtemp(prefix="capi-version-", dir=None if short else "/tmp")
        self._flags = flags
        self._socket = f"{folder}/s"
        self._complaint = ""
        self._keeper = subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER, "keeper", folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        serve = [kubectl, "proxy", f"--unix-socket={self._socket}", "--append-server-path", *flags]
        self._proxy = subprocess.Popen(
            ["/bin/sh", "-c", _IGNORING_INTERRUPTS, "proxy", *serve],
            stdin=subprocess.DEVNULL if quiet else None,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        assert self._keeper.stdin
        self._keeper.stdin.write(b"%d\n" % self._proxy.pid)
        self._config = subprocess.Popen(
            [kubectl, "config", "view", "--minify", "--output=json", *flags],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self._relay = threading.Thread(target=self._relay_prompts, args=[quiet], daemon=True)
        self._relay.start()

    @cached_property
    def context(self) -> Context:
        config, complaint = self._config.communicate()
        if self._config.returncode == 0:
            context = json.loads(config)["contexts"][0]
            return Context(
                context["name"], context["context"].get("namespace") or default_namespace()
            )
        if b"current-context must exist" not in complaint:
            raise Failure(f"cannot use the kubeconfig: {_one_line(complaint.decode())}")
        for flag, _, path in (flag.partition("=") for flag in self._flags):
            if flag == "--kubeconfig" and path and not Path(path).exists():
                raise Failure(f"cannot use the kubeconfig {path}: no such file")
        if in_a_pod() or any(flag.startswith(("--server=", "--cluster=")) for flag in self._flags):
            return Context("", default_namespace())
        # kubectl would go on to try localhost:8080.
        raise Failure("no kubeconfig with a current context; set KUBECONFIG, or use --context")

    @cached_property
    def socket(self) -> str:
        """The socket's path, once the proxy serves on it."""
        assert self.context and self._proxy.stdout
        if not self._proxy.stdout.readline():
            self._relay.join()
            raise Failure(f"kubectl cannot connect: {_one_line(self._complaint)}")
        return self._socket

    @property
    def has_ended(self) -> bool:
        return not self._relay.is_alive()

    def pause(self, seconds: float) -> None:
        """Sleep, but no longer than the proxy lives, so that no thread holds up the exit."""
        self._relay.join(seconds)

    def again(self) -> "Proxy":
        """A new proxy to the same context, whichever is current by now."""
        context = [f"--context={self.context.name}"] if self.context.name else []
        self.close()
        return Proxy([*self._flags, *context], quiet=False)

    def close(self) -> None:
        self._keeper.communicate()

    def _relay_prompts(self, quiet: bool) -> None:
        """Pass on, once, what a credential plugin says. kubectl's own errors reach us anyway."""
        assert self._proxy.stderr
        said = set()
        while chunk := os.read(self._proxy.stderr.fileno(), 65536):
            for line in chunk.decode(errors="replace").splitlines(keepends=True):
                if line.startswith("error: ") or self._complaint:
                    self._complaint += line
                elif not (quiet or _LOG_LINE.match(line) or line in said):
                    said.add(line)
                    print(line, end="", file=sys.stderr, flush=True)


def _one_line(complaint: str) -> str:
    return " ".join(complaint.split()).removeprefix("error: ") or "it gave no reason"
