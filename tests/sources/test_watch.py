"""`status -w` on a real API server."""

import json
import re
import signal
import time

import pytest

from tests.support.fleet import NEW, OLD, Node, cluster, cp, find, md, topology
from tests.support.plugin import finish
from tests.support.relay import Reply
from tests.support.server import path_of, until


@pytest.fixture
def watching(plugin):
    processes = []

    def watching(*flags):
        processes.append(plugin.start("status", "-w", *flags))
        return processes[-1]

    yield watching
    for process in processes:
        process.send_signal(signal.SIGINT)
        assert finish(process).code == 130


def desired(process):
    return json.loads(process.stdout.readline())["clusters"][0]["desired"]


def test_a_pipe_gets_the_table_and_then_a_line_per_change(api, create, watching):
    objects = create(cluster(md(), md("md-1", pin=OLD)))
    process = watching()
    assert [process.stdout.readline().split()[1] for _ in range(4)] == [
        "GROUP",
        "control-plane",
        "md-0",
        "md-1",
    ]
    api.patch(objects[0], {"metadata": {"labels": {"of": "no-interest"}}})
    api.patch(find(objects, "MachineDeployment"), {"status": {"readyReplicas": 1}}, "/status")
    assert process.stdout.readline().split()[1:] == [
        "md-0",
        "MD",
        OLD,
        OLD,
        "(2)",
        "1/2",
        "Current",
    ]
    api.call("DELETE", path_of(objects[0]))
    assert "control-plane   CP   is no longer listed" in process.stdout.readline()


def test_it_watches_and_does_not_poll(api, create, relay, watching):
    objects = create(cluster())
    process = watching("prod", "-o", "json")
    assert desired(process) == OLD
    until(lambda: len(relay.open_watches) == 4, "the watches")
    relay.requests.clear()
    time.sleep(2.5)  # longer than any pause before a retry
    api.patch(objects[0], topology(version=NEW))
    assert (desired(process), relay.requests) == (NEW, [])


def test_it_outlives_an_expired_watch(api, create, relay, watching):
    objects = create(cluster())
    expired = [Reply(200, json.dumps({"type": "ERROR", "object": {"code": 410}}).encode() + b"\n")]

    def expire(request):
        if request.watches and "/clusters" in request.path and expired:
            api.patch(objects[0], topology(version=NEW))
            return expired.pop()
        return None

    relay.intercept = expire
    process = watching("-o", "json")
    assert [desired(process), desired(process)] == [OLD, NEW]


def test_it_outlives_a_restart_of_the_server_and_says_when_it_is_out_of_date(api, create, watching):
    objects = create(cluster())
    process = watching("-o", "json")
    assert desired(process) == OLD
    api.kill_api_server()
    try:
        assert "out of date" in process.stderr.readline()
    finally:
        api.start_api_server()
    until(lambda: api.send("GET", path_of(objects[0])).status == 200, "the cluster")
    api.patch(objects[0], topology(version=NEW))
    assert desired(process) == NEW


def test_a_terminal_is_redrawn_within_80_columns(api, plugin, create):
    objects = create(cluster(cp(nodes=[OLD, NEW, Node(NEW, None)]), md(spec=OLD), version=NEW))
    terminal = plugin.on_terminal("status", "-w")
    terminal.expect("control-plane: new machine has not joined")
    api.patch(objects[0], {"spec": {"paused": True}})
    terminal.expect("Blocked")
    terminal.process.send_signal(signal.SIGINT)
    assert terminal.finish() == 130
    assert re.search(r"\x1b\[\d+F\x1b\[J", terminal.screen)
    assert max(map(len, re.sub(r"\x1b\[[0-9;]*\w", "", terminal.screen).splitlines())) < 80


def test_files_give_one_look_and_exit_code_makes_no_sense(offline):
    assert len(offline(cluster(), "status", "-w").rows) == 2
    offline(cluster(), "status", "-w", "--exit-code").failed(2, "wait")
