"""`upgrade` and `downgrade` on a real API server, with the controllers played by the tests."""

import itertools
import json
import os
import signal

import pytest

from tests.support.fleet import (
    NEW,
    OLD,
    PATCHED,
    UNSAFE,
    Node,
    annotations_of,
    cluster,
    content,
    cp,
    find,
    md,
    merge,
    topology,
)
from tests.support.plugin import finish
from tests.support.relay import DROP, refusal
from tests.support.scenes import KEEN, on_aws, with_variable

SEEN = {"status": {"observedGeneration": 999}}


def version_and_annotations(api, prod):
    stored = api.get(prod)
    return stored["spec"]["topology"]["version"], annotations_of(stored)


@pytest.fixture
def stalled(create):
    objects = cluster(cp(spec=OLD), md(spec=OLD), version=NEW, extra=KEEN)
    return create(with_variable(with_variable(objects, "zone", "a"), "size", None))


def test_the_annotation_is_removed_by_the_very_next_request(api, plugin, relay, stalled):
    result = plugin("downgrade", "prod", "-y")
    assert (result.code, version_and_annotations(api, stalled[0])) == (0, (OLD, {}))
    lowering, removal = relay.writes
    at = relay.requests.index(lowering)
    assert relay.requests[at + 1] is removal
    assert [(each["op"], each["path"].split("/")[2]) for each in json.loads(removal.body)] == [
        ("test", "uid"),
        ("remove", "annotations"),
    ]


FAULTS = {
    "SIGINT": lambda process, relay, request: process.send_signal(signal.SIGINT),
    "SIGTERM": lambda process, relay, request: process.send_signal(signal.SIGTERM),
    "SIGTERM to its group": lambda process, relay, request: os.killpg(process.pid, signal.SIGTERM),
    "conflict": lambda process, relay, request: refusal(409, "the object has been modified"),
    "500": lambda process, relay, request: refusal(500, "etcd is away"),
    "500 that landed": lambda process, relay, request: (
        relay.forward(request) and refusal(500, "timeout")
    ),
    "dropped": lambda process, relay, request: DROP,
    "dropped and landed": lambda process, relay, request: relay.forward(request) and DROP,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_whichever_request_fails_the_annotation_goes(api, plugin, relay, stalled, fault):
    prod = stalled[0]
    assert plugin("downgrade", "prod", "-y").code == 0
    # The lists of one load go out together, so its Clusters' stands for them all.
    counted = [each for each in relay.requests if "/clusters" in each.path]
    assert len(counted) >= 7
    for turn in range(len(counted)):
        api.patch(prod, topology(version=NEW))
        turns = itertools.count()

        def spoil(request, turn=turn, turns=turns):
            hit = "/clusters" in request.path and next(turns) == turn
            return hit and FAULTS[fault](process, relay, request)  # noqa: B023

        relay.intercept = spoil
        process = plugin.start("downgrade", "prod", "-y", start_new_session=True)
        result = finish(process)
        version, annotations = version_and_annotations(api, prod)
        assert annotations == {}, (turn, result)
        assert result.code in ((130,) if "SIG" in fault else (0, 1)), (turn, result)
        assert result.code != 0 or version == OLD, (turn, result)
        assert "nothing was written" not in result.err or version == NEW, (turn, result)


def test_a_removal_that_keeps_failing_gives_the_command_that_does_it(api, plugin, relay, stalled):
    relay.intercept = lambda request: b'"remove"' in request.body and refusal(500, "etcd is away")
    result = plugin("downgrade", "prod", "-y")
    assert (result.code, list(version_and_annotations(api, stalled[0])[1])) == (1, [UNSAFE])
    relay.intercept = lambda request: None
    assert plugin.paste(result.err).code == 0
    assert version_and_annotations(api, stalled[0]) == (OLD, {})


def test_after_a_kill_status_shows_the_annotation_and_a_rerun_removes_it(
    api, plugin, relay, stalled
):
    relay.intercept = lambda request: b'"remove"' in request.body and (process.kill() or DROP)
    process = plugin.start("downgrade", "prod", "-y")
    assert finish(process).code == -9
    relay.intercept = lambda request: None
    assert "turns off every version check" in plugin("status").err
    assert plugin("downgrade", "prod", "-y").code == 0
    assert version_and_annotations(api, stalled[0]) == (OLD, {})


def test_a_lost_race_is_put_back_whole(api, plugin, relay, stalled):
    original = api.get(stalled[0])["spec"]
    relay.once(
        lambda _: api.patch(find(stalled, "KubeadmControlPlane"), {"spec": {"version": NEW}})
    )
    result = plugin("downgrade", "prod", "-y", "--var", "size=small", "--allow", "abort-upgrade")
    stored = api.get(stalled[0])
    assert (result.code, stored["spec"], annotations_of(stored)) == (1, original, {})
    assert f"so {NEW} was put back" in result.err
    assert f"version: {OLD} -> {NEW}" in result.err


def test_it_is_no_success_until_the_controller_has_seen_it(plugin, create):
    create(cluster(cp(spec=OLD), md(spec=OLD), version=NEW))
    result = plugin("downgrade", "prod", "-y", "--timeout", "1s")
    assert result.code == 4
    assert "2 of 2 writes were made" in result.err


def test_an_abort_ends_with_the_machine_that_never_joined(api, plugin, create, namespace):
    objects = create(
        cluster(cp(nodes=[OLD, Node(NEW, None)]), md(spec=OLD), version=NEW, extra=KEEN)
    )
    result = plugin("downgrade", "prod", "-y", "--allow", "abort-upgrade")
    assert (result.code, api.get(find(objects, "KubeadmControlPlane"))["spec"]["version"]) == (
        0,
        OLD,
    )
    assert "etcd" in result.out
    machine = api.get(find(objects, "Machine", "prod-control-plane-x7k2p-1"))["metadata"]["name"]
    assert result.out.endswith(
        f"kubectl delete machines.cluster.x-k8s.io/{machine} -n {namespace} --context=test\n"
    )


def arrive(api, objects, group, version):
    """Play a group's controller, whose machines have all been replaced."""
    for each in objects:
        if each["kind"] == "Machine" and each["metadata"]["name"].startswith(group):
            api.patch(each, {"spec": {"version": version}})
            api.patch(each, {"status": {"nodeInfo": {"kubeletVersion": version}}}, "/status")
    own = next(each for each in objects if each["metadata"]["name"] == group)
    counted = {"versions": [{"version": version, "replicas": own["spec"]["replicas"]}]}
    api.patch(own, merge({"status": counted}, SEEN), "/status")


def test_a_plain_cluster_moves_each_group_only_when_the_last_has_arrived(
    api, plugin, relay, create
):
    objects = create(on_aws(cluster(md(), md("md-1"), plain=True)))
    words = "upgrade", "prod", PATCHED, "--image", "ami-new", "-y"

    def written():
        return [each.path.partition("?")[0].rpartition("/")[2] for each in relay.writes]

    stopped = plugin(*words, "--timeout", "0")
    assert (stopped.code, written()) == (4, ["awsmachinetemplates", "prod-control-plane"])
    assert "2 of 4 writes were made" in stopped.err

    relay.requests.clear()
    arrive(api, objects, "prod-control-plane", PATCHED)
    process = plugin.start(*stopped.err.rpartition("capi-version")[2].split(), "-y")
    assert "prod-md-0: Upgrading" in process.stderr.readline()
    assert written() == ["prod-md-0"]
    arrive(api, objects, "prod-md-0", PATCHED)
    assert (finish(process).code, written()) == (0, ["prod-md-0", "prod-md-1"])
    machine = api.get(find(objects, "MachineDeployment", "prod-md-1"))["spec"]["template"]["spec"]
    copy = find(objects, "AWSMachineTemplate")
    copy["metadata"]["name"] = machine["infrastructureRef"]["name"]
    assert (machine["version"], api.get(copy)["spec"]) == (
        PATCHED,
        content(ami={"id": "ami-new"})["spec"],
    )


def test_a_terminal_gets_bars_and_ctrl_c_stops_only_the_waiting(api, plugin, create):
    objects = create(cluster(extra=KEEN))
    terminal = plugin.on_terminal("upgrade", "prod", PATCHED, "-y", "--wait")
    terminal.expect("[............] 0/2")
    api.patch(find(objects, "MachineDeployment"), content(version=PATCHED))
    arrive(api, objects, "prod-md-0-x7k2p", PATCHED)
    terminal.expect("[############] 2/2")
    terminal.process.send_signal(signal.SIGINT)
    assert terminal.finish() == 130
    assert "the rollout goes on" in terminal.screen
    assert version_and_annotations(api, objects[0]) == (PATCHED, {})


def test_a_wait_ends_when_its_version_is_superseded(api, plugin, create):
    objects = create(cluster(extra=KEEN))
    process = plugin.start("upgrade", "prod", PATCHED, "-y", "--wait")
    process.stderr.readline()
    api.patch(objects[0], topology(version=NEW))
    result = finish(process)
    assert (result.code, "changed spec.topology.version" in result.err) == (1, True)
