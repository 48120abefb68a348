import signal

import pytest

from tests.support.fleet import (
    NEW,
    OLD,
    THEN,
    Node,
    cluster,
    condition,
    cp,
    edited,
    find,
    md,
    mp,
    topology,
    without,
)
from tests.support.plugin import finish
from tests.support.relay import DROP
from tests.support.server import until

LAGGING = {"status": {"versions": [{"version": OLD, "replicas": 1}]}}
SILENT = {"status": {"nodeInfo": None}}
LEAVING = {"metadata": {"deletionTimestamp": THEN}}
EDITED = {"metadata": {"generation": 2}}


@pytest.mark.parametrize(
    ("objects", "flags", "code", "says"),
    [
        (cluster(md(), md("md-1", replicas=0), mp(pin=OLD)), [], 0, "pinned: mp-0 at v1.30.2"),
        (cluster(), ["--for", "1.30"], 0, "prod runs v1.30.2."),
        (cluster(), ["--for", NEW], 4, "ask for v1.31.2"),
        (cluster(extra=EDITED), [], 4, "topology controller"),
        (cluster(md(extra=EDITED)), [], 4, "not fresh"),
        (cluster(cp(extra=LAGGING), version=NEW), [], 4, "not fresh"),
        (cluster(md(nodes=[OLD, Node(OLD, None)])), [], 4, "md-0"),
        (edited(cluster(cp(nodes=[OLD, Node(OLD, None)])), "Machine", SILENT), [], 4, "Unknown"),
        (edited(cluster(cp(nodes=[OLD] * 2)), "Machine", LEAVING), [], 4, "old machine waits"),
        (cluster(md(nodes=[OLD, NEW]), version=NEW), [], 4, "Upgrading"),
        (cluster(md(spec=OLD), version=NEW, failing=True), [], 3, "reconciling fails"),
        (cluster(md(spec=OLD), version=NEW, plain=True), [], 3, "Behind"),
        (without(cluster(), "MachineDeployment"), [], 3, "cannot be seen"),
        (cluster(mp(has_machines=False), api="v1beta1"), [], 0, "cannot be seen: mp-0"),
        (cluster(mp(spec=OLD, has_machines=False), version=NEW, api="v1beta1"), [], 4, "mp-0"),
    ],
)
def test_what_counts_as_arrived(offline, objects, flags, code, says):
    result = offline(objects, "wait", "prod", *flags)
    assert result.code == code
    assert says in (result.err if code else result.out)


def test_it_needs_to_be_told_which_clusters(offline):
    offline(cluster(), "wait").failed(2, "name a cluster")
    offline(cluster(), "wait", "-l", "env=none").failed(1, "no clusters")


@pytest.fixture
def upgrading(create):
    return create(cluster(cp(), md(nodes=[NEW, OLD]), version=NEW))


def replace_last_machine(api, objects):
    machine = find(objects, "Machine", "prod-md-0-x7k2p-1")
    api.patch(machine, {"spec": {"version": NEW}})
    status = {"nodeInfo": {"kubeletVersion": NEW}, "conditions": [condition("UpToDate")]}
    api.patch(machine, {"status": status}, "/status")


def test_it_prints_a_line_per_change_and_outlasts_an_outage(api, plugin, relay, upgrading):
    process = plugin.start("wait", "prod", "-o", "json")
    lines = [process.stderr.readline(), process.stderr.readline()]
    dropped = []
    relay.intercept = lambda request: dropped.append(request) or DROP
    until(lambda: relay.cut_watches() or dropped, "a failed look")
    replace_last_machine(api, upgrading)
    relay.intercept = lambda request: None
    result = finish(process)
    assert (result.code, set(result.states.values())) == (0, {"Current"})
    assert [
        line.split(None, 1)[1].split(";")[0] for line in lines + result.err.splitlines()[:-1]
    ] == [
        "prod/control-plane: Current",
        "prod/md-0: Upgrading",
        "prod/md-0: Current",
    ]


def test_it_times_out(plugin, upgrading):
    result = plugin("wait", "prod", "--timeout", "1s")
    assert result.code == 4
    assert "timed out waiting for md-0 in prod" in result.err


def test_it_ends_when_the_cluster_moves_on_from_the_version(api, plugin, upgrading):
    process = plugin.start("wait", "prod", "--for", NEW)
    process.stderr.readline()
    api.patch(upgrading[0], topology(version="v1.31.5"))
    result = finish(process)
    assert (result.code, "now asks for v1.31.5" in result.err) == (1, True)


def test_it_ends_early_when_a_person_is_needed(plugin, create):
    create(cluster(md(spec=OLD), version=NEW, extra={"spec": {"paused": True}}))
    assert plugin("wait", "prod", "--timeout", "1h").code == 3


def test_an_interrupt_stops_only_the_waiting(plugin, upgrading):
    process = plugin.start("wait", "prod")
    process.stderr.readline()
    process.send_signal(signal.SIGINT)
    result = finish(process)
    assert result.code == 130
    assert "rollout goes on" in result.err


def test_a_change_does_not_succeed_on_the_status_from_before_it(plugin, create):
    create(cluster())
    result = plugin("pin", "md-0", "-y", "--wait", "--timeout", "1s")
    assert result.code == 4
    assert "is pinned" in result.out
    assert "topology controller to see the latest edit" in result.err
