import json
import os
import signal
import socket
import subprocess
import threading

import pytest

from tests.support.fleet import cluster
from tests.support.plugin import PLUGIN, finish
from tests.support.server import free_port, until, write_kubeconfig


@pytest.fixture
def reconfigure(api, plugin, namespace, tmp_path):
    def reconfigure(user=None, **changes):
        trusted = {"server": api.url, "certificate-authority": str(api.certificate)}
        user = user or {"token": api.token}
        write_kubeconfig(tmp_path / "kubeconfig", changes or trusted, user, namespace)

    return reconfigure


def credential_plugin(script):
    api = "client.authentication.k8s.io/v1"
    settings = {"command": "/bin/sh", "args": ["-c", script], "interactiveMode": "IfAvailable"}
    return {"exec": {"apiVersion": api, **settings}}


def test_the_first_kubeconfig_names_the_context_as_for_kubectl(plugin, create, tmp_path):
    create(cluster())
    later = tmp_path / "later"
    later.write_text(json.dumps({"apiVersion": "v1", "kind": "Config", "current-context": "x"}))
    assert plugin("status", env={"KUBECONFIG": f"{plugin.env['KUBECONFIG']}:{later}"}).rows


def test_connection_flags_stand_before_or_after_the_command(api, plugin, create, namespace):
    create(cluster())
    before = "--server", api.url, "--insecure-skip-tls-verify"
    result = plugin(
        *before, "status", "--token", api.token, "-n", namespace, env={"KUBECONFIG": os.devnull}
    )
    assert len(result.rows) == 2


def test_a_path_in_the_servers_address_is_kept(plugin, create, relay, reconfigure):
    create(cluster())
    reconfigure(server=f"{relay.url}/k8s/clusters/c-1")

    def strip(request):
        request.path = request.path.split("/k8s/clusters/c-1")[1]

    relay.intercept = strip
    assert len(plugin("status").rows) == 2


def test_a_long_tmpdir_is_no_obstacle(plugin, create, tmp_path):
    create(cluster())
    (long := tmp_path / ("t" * 120)).mkdir()
    assert plugin("status", env={"TMPDIR": str(long)}).rows


def test_kubectl_is_needed_and_found_by_kubectl_path(plugin, create, programs):
    create(cluster())
    plugin.command = [PLUGIN]
    path = {"PATH": str(PLUGIN.parent)}
    plugin("status", env=path).failed(1, "kubectl was not found")
    assert plugin("status", env=path | {"KUBECTL_PATH": str(programs / "kubectl")}).rows


def test_a_kubeconfig_that_cannot_be_used_is_named(plugin, tmp_path):
    plugin("status", env={"KUBECONFIG": str(tmp_path / "none")}).failed(1, "no kubeconfig")
    plugin("status", "--kubeconfig", tmp_path / "none").failed(1, "none: no such file")
    plugin("status", "--context", "other").failed(1, "other")
    plugin("status", "--certificate-authority", tmp_path / "gone.crt").failed(1, "gone.crt")


def test_an_unreachable_server_is_named(plugin, reconfigure):
    reconfigure(server=f"https://127.0.0.1:{(port := free_port())}")
    plugin("status").failed(1, "cannot reach the API server", str(port), "refused")


def test_an_untrusted_server_is_named(api, plugin, reconfigure):
    reconfigure(server=api.url)
    plugin("status").failed(1, "certificate")


def test_a_hanging_server_is_given_up_on(plugin, reconfigure):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        reconfigure(server=f"http://127.0.0.1:{silent.getsockname()[1]}")
        plugin("status", "--request-timeout", "500ms").failed(1, "did not answer within 0.5s")


def test_a_wrong_token_is_refused_and_not_printed(plugin):
    result = plugin("status", "--token", "hunter2")
    result.failed(1, "credentials")
    assert "hunter2" not in result.err


def test_a_failing_credential_plugin_is_heard_once(plugin, reconfigure):
    reconfigure(credential_plugin("echo 'please log in' >&2; exit 1"))
    result = plugin("status")
    prompt, error = result.err.splitlines()
    assert (result.code, prompt) == (1, "please log in")
    assert "getting credentials" in error


def test_a_credential_plugin_can_ask_on_the_terminal(api, plugin, create, reconfigure):
    create(cluster())
    answer = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential"}
    answer = json.dumps(answer | {"status": {"token": "%s"}})
    reconfigure(credential_plugin(f"printf 'Token: ' >&2; read t; printf '{answer}' $t"))
    terminal = plugin.on_terminal("status")
    terminal.expect("Token: ")
    terminal.type(f"{api.token}\n")
    assert terminal.finish() == 0


@pytest.mark.parametrize(("end", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_the_proxy_ends_however_the_plugin_does(plugin, relay, tmp_path_factory, end, code):
    folder, release = tmp_path_factory.mktemp("t"), threading.Event()
    relay.intercept = lambda request: release.wait(30) and None

    def leftovers():
        listing = subprocess.run(["ps", "-Aww", "-o", "args"], capture_output=True, text=True)
        return f"{folder}/" in listing.stdout or any(folder.iterdir())

    process = plugin.start("status", env={"TMPDIR": str(folder)})
    until(lambda: relay.requests, "a request")
    assert leftovers()
    assert next(folder.iterdir()).stat().st_mode & 0o077 == 0
    process.send_signal(end)
    assert finish(process).code == code
    until(lambda: not leftovers(), "the proxy to end", seconds=10)
    release.set()
