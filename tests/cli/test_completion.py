import socket

import pytest

from tests.support.fleet import NEW, OLD, PATCHED, cluster, md, mp
from tests.support.server import free_port, write_kubeconfig


@pytest.fixture
def complete(plugin):
    """Ask as the shell does, through kubectl."""
    plugin.command = ["kubectl", "__complete", "capi-version"]

    def complete(*words):
        result = plugin(*words)
        *candidates, directive = result.out.splitlines()
        kubectls_own = "[Debug]", "Completion ended"
        assert all(line.startswith(kubectls_own) for line in result.err.splitlines()), result.err
        return [each.partition("\t")[0] for each in candidates] if directive == ":4" else directive

    return complete


def test_commands_flags_and_rules_come_from_the_command_tree(complete):
    assert {"status", "pin", "unpin", "wait"} < set(complete(""))
    assert complete("pin", "--mech") == ["--mechanism"]
    assert complete("status", "--kubec") == ["--kubeconfig"]
    assert complete("status", "-o", "") == ["wide", "json", "yaml"]
    assert complete("status", "--state", "Blocked,W") == ["Blocked,Waiting"]
    assert complete("pin", "--allow", "strand") == complete("rules", "strand") == ["stranded-group"]
    assert complete("status", "-f", "") == ":0"


def test_names_and_versions_come_from_the_cluster(api, complete, create, namespace):
    create(cluster(md(), mp(), blueprint={"kubernetesVersions": [OLD, PATCHED, NEW]}))
    assert complete("pin", "") == ["md-0", "mp-0"]
    assert complete("pin", "md-0", "") == [OLD, PATCHED, NEW]
    assert complete("wait", "prod", "--for", "1.30") == ["1.30.2", "1.30.9"]
    assert complete("status", "-n", namespace[:-1]) == [namespace]
    create(cluster(name="dev", plain=True))
    assert complete("status", "") == ["dev", "prod"]
    assert complete("unpin", "") == ["dev/dev-md-0", "prod/md-0", "prod/mp-0"]
    assert complete("unpin", "prod/mp") == ["prod/mp-0"]
    assert complete("-n", api.namespace(), "pin", "") == []


def test_it_is_silent_when_the_server_is_away(complete, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as hanging:
        for port in free_port(), hanging.getsockname()[1]:
            write_kubeconfig(tmp_path / "kubeconfig", {"server": f"http://127.0.0.1:{port}"}, {})
            assert complete("pin", "--request-timeout=0", "") == []


def test_setting_up_leaves_a_program_that_is_there(plugin, tmp_path):
    (theirs := tmp_path / "kubectl_complete-capi_version").write_text("theirs")
    assert "Nothing to do" in plugin("completion", "--dir", tmp_path).out
    assert theirs.read_text() == "theirs"
