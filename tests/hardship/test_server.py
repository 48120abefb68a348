"""A server that is slow, throttles, fails or goes away."""

import signal
import threading

import pytest

from tests.support.fleet import NEW, OLD, PATCHED, UNSAFE, annotations_of, cluster, cp, md
from tests.support.plugin import finish
from tests.support.relay import DROP, refusal
from tests.support.scenes import KEEN, fleet
from tests.support.server import until


def lists(resource):
    return lambda request: request.method == "GET" and f"/{resource}?" in request.path


def version_of(api, item):
    return api.get(item)["spec"]["topology"]["version"]


@pytest.fixture
def release():
    """Lets go of the requests that a test has held up."""
    yield (event := threading.Event())
    event.set()


def test_a_write_that_is_slow_to_be_answered_is_read_back(api, plugin, relay, create, release):
    prod = create(cluster())[0]
    relay.once(lambda request: relay.forward(request) and release.wait(60) and DROP)
    result = plugin("upgrade", "prod", PATCHED, "-y", "--request-timeout=3s")
    assert (result.code, version_of(api, prod), len(relay.writes)) == (0, PATCHED, 1)


def test_a_throttled_write_is_sent_again_and_the_wait_is_announced(api, plugin, relay, create):
    prod = create(cluster())[0]
    relay.once(lambda _: refusal(429, "too many requests", Retry_After=2))
    result = plugin("upgrade", "prod", PATCHED, "-y")
    assert (result.code, version_of(api, prod)) == (0, PATCHED)
    assert "asks us to wait 2s" in result.err


def test_a_write_that_failed_is_never_sent_again_unseen(plugin, relay, create):
    create(cluster())
    relay.intercept = lambda request: request.writes and refusal(504, "timeout", Retry_After=0)
    result = plugin("upgrade", "prod", PATCHED, "-y")
    assert (result.code, len(relay.writes)) == (1, 1)
    assert "fails to patch Cluster/prod: timeout; write 1 of 1 was sent" in result.err


def test_an_interrupt_does_not_wait_for_a_busy_server(plugin, relay):
    relay.intercept = lambda _: refusal(429, "too many requests", Retry_After=3600)
    process = plugin.start("status")
    assert "busy" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert finish(process).code == 130


@pytest.mark.parametrize("code", [429, 503])
def test_a_wait_outlasts_a_list_that_fails_for_a_while(plugin, relay, create, api, code):
    prod = create(cluster(extra={"metadata": {"labels": {"a": "b"}}}))[0]
    api.patch(prod, {"spec": {"clusterNetwork": {"serviceDomain": "x"}}})
    process = plugin.start("wait", "prod")
    assert "topology controller" in process.stderr.readline()
    failed = []
    relay.once(lambda _: failed.append(code) or refusal(code, "not now"), lists("machines"))
    api.patch(prod, KEEN, "/status")
    assert (finish(process).code, failed) == (0, [code])


def test_a_failing_server_does_not_choose_the_mechanism(plugin, relay, create):
    create(cluster())
    relay.once(lambda _: refusal(500, "etcd is away"), lambda request: request.method == "PATCH")
    plugin("pin", "md-0", "-y").failed(1, "pin field", "etcd is away")
    assert relay.writes == []


def test_an_unchecked_write_that_may_yet_land_is_not_passed_over(api, plugin, relay, create):
    prod = create(cluster(cp(spec=OLD), md(spec=OLD), version=NEW, extra=KEEN))[0]
    relay.once(lambda _: refusal(504, "the request may still be processing"))
    result = plugin("downgrade", "prod", "-y")
    assert (result.code, "may yet put the unsafe annotation" in result.err) == (1, True)
    relay.forward(relay.writes[0])
    assert UNSAFE in annotations_of(api.get(prod))
    assert (plugin.paste(result.err).code, annotations_of(api.get(prod))) == (0, {})


def test_a_server_that_dies_in_mid_write_gets_an_account_and_a_way_on(api, plugin, relay, create):
    prod = create(cluster())[0]

    def die(request):
        relay.forward(request)
        relay.intercept = lambda _: DROP
        api.kill_api_server()
        return DROP

    relay.once(die)
    try:
        result = plugin("upgrade", "prod", PATCHED, "-y")
    finally:
        api.start_api_server()
    assert (result.code, "asks for" in result.out) == (1, False)
    assert "write 1 of 1 was sent and could not be confirmed" in result.err
    relay.intercept = lambda _: None
    until(lambda: api.send("GET", relay.writes[0].path.partition("?")[0]).status == 200, "prod")
    again = plugin.paste(result.err)
    assert (again.code, "Nothing to do" in again.out, version_of(api, prod)) == (0, True, PATCHED)


def test_a_rehearsal_that_gets_no_answer_is_a_failure_and_no_blocker(plugin, relay, create):
    create(fleet({}, {}))
    relay.intercept = lambda request: "/clusters/c1?" in request.path and DROP
    result = plugin("upgrade", "-l", "!none", PATCHED, "-y", "-o", "json")
    assert [each["plan"] for each in result.json["clusters"]] == ["change", "failed"]
    assert (result.code, result.json["allowed"], len(relay.writes)) == (1, False, 1)


@pytest.mark.parametrize("closes_pipe", [False, True], ids=["SIGTERM", "closed pipe"])
def test_a_fleet_that_is_stopped_says_how_far_it_got(
    api, plugin, relay, create, release, closes_pipe
):
    clusters = [each for each in create(fleet(*[{}] * 12)) if each["kind"] == "Cluster"]
    relay.intercept = lambda request: request.writes and release.wait(60) and None
    process = plugin.start("upgrade", "-l", "!none", PATCHED, "-y")
    until(lambda: len(relay.writes) == 4, "the first writes")
    process.stdout.close() if closes_pipe else process.terminate()
    release.set()
    said = process.stderr.read()
    assert process.wait() == (141 if closes_pipe else 130)
    left = [each["metadata"]["name"] for each in clusters if version_of(api, each) == OLD]
    account = next(line for line in said.splitlines() if "not done" in line)
    assert f"{12 - len(left)} of 12 clusters were changed" in account
    assert sorted(each.rpartition("/")[2] for each in account.split(", ")) == sorted(left)
    assert plugin.paste(said, "-y").code == 0
    assert {version_of(api, each) for each in clusters} == {PATCHED}
