import os
import subprocess
import sys

import pytest
import yaml

from tests.support.fleet import NEW, OLD, PATCHED, cluster, find, md, mp, without
from tests.support.plugin import PLUGIN, ROOT, in_process


def labelled(**labels):
    return {"metadata": {"labels": labels}}


@pytest.fixture
def fleet():
    upgrading = md(nodes=[OLD, NEW]), mp(spec=OLD)
    return [
        *cluster(*upgrading, version=NEW, extra=labelled(env="prod", tier="1")),
        *cluster(name="dev", version=PATCHED, extra=labelled(env="dev")),
        *cluster(name="edge", version="v1.29.5", namespace="far", plain=True),
    ]


def shown(result):
    return [f"{row['CLUSTER']}/{row['GROUP']}" for row in result.rows]


def test_the_table_sets_running_against_desired(offline, fleet):
    result = offline(fleet, "status", "prod")
    assert result.code == 0
    assert result.rows[1].pop("SINCE", None) != ""
    assert [list(row.values())[:7] for row in result.rows] == [
        ["prod", "control-plane", "CP", NEW, f"{NEW} (1)", "1/1", "Current"],
        ["prod", "md-0", "MD", NEW, f"{OLD} (1), {NEW} (1)", "2/2", "Upgrading"],
        ["prod", "mp-0", "MP", NEW, f"{OLD} (2)", "2/2", "Waiting"],
    ]


def test_wide_adds_the_spec_and_the_object(offline, fleet):
    row = offline(fleet, "status", "cluster.cluster.x-k8s.io/prod", "-o=wide").rows[2]
    assert (row["SPEC"], row["OBJECT"]) == (OLD, "MachinePool/prod-mp-0-x7k2p")


def test_yaml_and_json_say_the_same(offline, fleet):
    document = offline(fleet, "status", "-o", "json").json
    assert (document["apiVersion"], document["kind"]) == ("capi-version/v1", "Status")
    assert yaml.safe_load(offline(fleet, "status", "-o", "yaml").out) == document


def test_a_summary_has_each_clusters_worst_state(offline, fleet):
    rows = offline(fleet, "status", "--summary").rows
    assert [(row["NAMESPACE"], row["CLUSTER"], row["STATE"]) for row in rows] == [
        ("default", "dev", "Current"),
        ("default", "prod", "Upgrading"),
        ("far", "edge", "Current"),
    ]
    assert rows[1]["RUNNING"] == f"{OLD} (3), {NEW} (2)"


@pytest.mark.parametrize(
    ("flags", "clusters"),
    [
        (["-n", "far"], ["edge"]),
        (["-n", "far", "-A"], ["dev", "prod", "edge"]),
        (["-l", "env=prod"], ["prod"]),
        (["-l", "env!=prod"], ["dev", "edge"]),
        (["-l", "env in (dev, prod),!tier"], ["dev"]),
        (["-l", "env,env notin (dev)"], ["prod"]),
    ],
)
def test_clusters_are_selected(offline, fleet, flags, clusters):
    assert [
        row["CLUSTER"] for row in offline(fleet, "status", "--summary", *flags).rows
    ] == clusters


@pytest.mark.parametrize(
    ("flags", "groups"),
    [
        (["--state", "waiting,Upgrading"], ["prod/md-0", "prod/mp-0"]),
        (["--below", "1.30"], ["edge/control-plane", "edge/edge-md-0"]),
        (["--below", "1.30.9", "-n", "default"], ["prod/md-0", "prod/mp-0"]),
        (["--below", "1.29.5,1.30.1,1.31.5"], ["prod/control-plane", "prod/md-0"]),
        (["--below", "1.31", "--state", "Waiting"], ["prod/mp-0"]),
    ],
)
def test_groups_are_filtered(offline, fleet, flags, groups):
    assert shown(offline(fleet, "status", *flags)) == groups


@pytest.mark.parametrize(
    ("flags", "code"),
    [([], 3), (["dev"], 0), (["--state", "Blocked"], 0), (["dev", "--below", "1.31"], 3)],
)
def test_exit_code_tells_scripts(offline, fleet, flags, code):
    assert offline(fleet, "status", "--exit-code", *flags).code == code


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--below", "latest"], "like v1.30.2"),
        (["--state", "Fine"], "one of Deleting"),
        (["-l", "a=b=c"], "label selector"),
        (["-n", "../x"], "namespace"),
        (["prod", "-l", "a=b"], "not both"),
    ],
)
def test_bad_flags_are_usage_errors(offline, fleet, flags, words):
    offline(fleet, "status", *flags).failed(2, words)


def test_an_unknown_cluster_names_the_near_ones(offline, fleet):
    offline(fleet, "status", "prud").failed(1, '"prud"', "did you mean prod?")


def test_no_clusters_is_not_an_error(offline, fleet):
    result = offline(fleet, "status", "-n", "empty")
    assert (result.code, result.out, result.err) == (0, "", "No clusters in namespace empty.\n")


@pytest.mark.parametrize("form", [[], ["-o", "wide"], ["-o", "json"], ["-o", "yaml"]])
def test_text_from_the_cluster_cannot_act_on_the_terminal(offline, form):
    result = offline(cluster(md("a\x1b[2J\x9b\u202e\rb")), "status", *form)
    assert "2J" in result.out
    assert result.out.replace("\n", "").isprintable()


def test_colour_is_for_terminals_that_want_it(plugin, create):
    create(cluster())

    def screen(**env):
        terminal = plugin.on_terminal("status", env=env)
        assert terminal.finish() == 0
        return terminal.screen

    assert "\x1b[32mCurrent" in screen()
    assert "\x1b" not in screen(NO_COLOR="1")
    assert "\x1b" not in plugin("status").out


def test_a_closed_pipe_ends_it_quietly(save):
    reader, writer = os.pipe()
    os.close(reader)
    command = [PLUGIN, "status", "-f", save(cluster())]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_workers_without_their_cluster_are_still_shown(offline):
    objects = without(cluster(), "Cluster")
    group = offline(objects, "status", "-o", "json").groups["md-0"]
    assert (group["state"], group["running"], group["desired"]) == ("Unknown", {OLD: 2}, None)


def test_a_cluster_of_another_project_is_ignored(offline):
    other = find(cluster(name="postgres"), "Cluster") | {"apiVersion": "postgresql.cnpg.io/v1"}
    assert shown(offline([*cluster(), other], "status")) == ["prod/control-plane", "prod/md-0"]


def test_files_and_help_never_import_kubernetes(save):
    for words in ["--help"], ["status", "-f", save(cluster())]:
        command = [sys.executable, "-X", "importtime", "-m", "kubectl_capi_version", *words]
        imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        assert " click\n" in imports
        assert " kubernetes" not in imports


def test_the_example_shows_the_interesting_states():
    rows = in_process("status", "-f", ROOT / "examples/fleet.yaml").rows
    assert {row["STATE"] for row in rows} == {
        "Current",
        "Pinned",
        "Upgrading",
        "Waiting",
        "Blocked",
        "Drifted",
        "Behind",
        "Unknown",
    }
