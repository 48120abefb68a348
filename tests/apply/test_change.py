"""The way of a change, on a real API server."""

import itertools
import json
import signal
import threading

import pytest

from tests.support.crds import serving
from tests.support.fleet import (
    DEFER,
    NEW,
    OLD,
    PATCHED,
    SKIP,
    annotations_of,
    cluster,
    entry_of,
    find,
    md,
    mp,
)
from tests.support.plugin import finish
from tests.support.relay import DROP, Reply, refusal
from tests.support.server import until

WORKERS = "/spec/topology/workers/machineDeployments"
GATE_OFF = "can be set only if the ClusterTopologyWorkerVersionPinning feature flag is enabled"


@pytest.fixture
def prod(create):
    return find(create(cluster(md(), md("md-1"))), "Cluster")


@pytest.fixture
def entry(api, prod):
    return lambda name="md-0": entry_of([api.get(prod)], name)


def test_a_pin_is_rehearsed_shown_written_and_closed(plugin, relay, entry, namespace):
    result = plugin("pin", "md-0", "--yes", "--token", "hunter2")
    assert (result.code, entry()["version"]) == (0, OLD)
    assert f"In context test, namespace {namespace}" in result.out
    assert result.out.endswith(
        f"prod/md-0 is pinned at {OLD} (field).\n"
        f"To release it: kubectl capi-version unpin prod/md-0 -n {namespace} --context=test\n"
    )
    *rehearsals, write = (each for each in relay.requests if each.method == "PATCH")
    assert rehearsals and relay.writes == [write]
    assert "fieldManager=capi-version&fieldValidation=Strict" in write.path
    locks = {each["path"] for each in json.loads(write.body)}
    assert {"/metadata/uid", "/metadata/resourceVersion"} < locks


def test_the_write_is_the_patch_that_was_shown(plugin, relay, prod):
    (step,) = plugin("pin", "md-0", "-y", "--reason", "why", "-o", "json").json["steps"]
    (write,) = relay.writes
    assert [op for op in json.loads(write.body) if not op["path"].startswith("/metadata")] == step[
        "patch"
    ]


@pytest.mark.parametrize(
    ("version", "settings", "mechanism"),
    [
        serving("pinning", "v1beta2", {}, "field"),
        serving("pinning", "v1beta2", {"plain": True}, "plain"),
        serving("v1beta2", "v1beta2", {}, "annotation"),
        serving("v1beta1", "v1beta1", {}, "annotation"),
    ],
)
@pytest.mark.parametrize("worker", [md("gpu", spec=OLD), mp("gpu", spec=OLD)], ids=["md", "mp"])
def test_pin_pin_unpin_leaves_it_as_it_was(
    api, plugin, create, version, settings, mechanism, worker
):
    objects = create(cluster(worker, version=PATCHED, api=version, **settings))

    def stored():
        found = map(api.get, (find(objects, "Cluster"), find(objects, worker.kind)))
        return [(each["spec"], annotations_of(each)) for each in found]

    for each in objects[0], find(objects, worker.kind):  # as if its controllers were quick
        conditions = [{"type": "TopologyReconciled", "observedGeneration": 9}]
        api.patch(each, {"status": {"conditions": conditions, "v1beta2": None}}, "/status")
    original = stored()
    assert plugin("pin", "gpu", "-y", "--reason", "why").code == 0
    *_, group = plugin("status", "-o", "json").groups.values()
    assert group["pin"] == {"version": OLD, "mechanism": mechanism, "reason": "why"}
    assert "Nothing to do" in plugin("pin", "gpu", "-y").out
    assert plugin("unpin", "gpu", "-y").code == 0
    assert stored() == original


@pytest.mark.serves("v1beta2")
def test_the_field_is_not_written_to_a_server_that_would_drop_it(plugin, relay, prod):
    result = plugin("pin", "md-0", "-y", "--mechanism", "field", "-o", "json")
    assert (result.code, result.blockers, relay.writes) == (3, {"pin-field-ignored"}, [])


@pytest.fixture
def gate_off(relay):
    relay.intercept = lambda each: b'/version"' in each.body and refusal(422, GATE_OFF)


def test_with_the_gate_off_the_annotation_is_used(plugin, entry, gate_off):
    forced = plugin("pin", "md-0", "-y", "--mechanism", "field", "-o", "json")
    assert (forced.code, forced.blockers) == (3, {"pin-gate-off"})
    assert plugin("pin", "md-0", "-y").code == 0
    assert DEFER in annotations_of(entry())


def test_a_pin_that_the_gate_has_voided_is_not_called_set(plugin, create, gate_off):
    create(cluster(md(pin=OLD)))
    result = plugin("pin", "md-0", "-y", "-o", "json")
    assert (result.code, result.blockers) == (3, {"pin-field-ignored"})


@pytest.mark.parametrize(("keys", "code"), [("y\n", 0), ("n\n", 1), ("\n", 1), ("\x04", 1)])
def test_a_terminal_is_asked(plugin, entry, keys, code):
    terminal = plugin.on_terminal("pin", "md-0")
    terminal.expect("Apply this in context test? [y/N] ")
    assert f"version: {OLD}" in terminal.screen
    assert "version" not in entry()
    terminal.type(keys)
    assert terminal.finish() == code
    assert ("version" in entry()) == (code == 0)


@pytest.mark.parametrize(
    ("flags", "code", "says"), [([], 2, "--yes"), (["--dry-run", "-y"], 0, "only the plan")]
)
def test_without_consent_nothing_is_written(plugin, relay, prod, flags, code, says):
    result = plugin("pin", "md-0", *flags)
    assert (result.code, relay.writes) == (code, [])
    assert says in result.err


def test_a_change_made_while_the_prompt_waits_is_judged(api, plugin, prod, entry):
    terminal = plugin.on_terminal("pin", "md-0")
    terminal.expect("[y/N]")
    api.patch(prod, {"spec": {"paused": True}})
    terminal.type("y\n")
    assert terminal.finish() == 1
    assert "the plan no longer holds; nothing was written" in terminal.screen
    assert "version" not in entry()


def test_reordered_workers_get_the_pin_on_the_right_one(api, plugin, relay, prod, entry):
    swap = [{"op": "move", "from": f"{WORKERS}/0", "path": f"{WORKERS}/1"}]
    relay.once(lambda _: api.patch(prod, swap))
    assert plugin("pin", "md-0", "-y").code == 0
    assert (entry()["version"], "version" in entry("md-1"), len(relay.writes)) == (OLD, False, 2)


@pytest.mark.parametrize(
    "edit",
    [
        {"spec": {"topology": {"version": NEW}}},
        [{"op": "add", "path": f"{WORKERS}/0/version", "value": "v1.30.1"}],
        [{"op": "remove", "path": f"{WORKERS}/0"}],
    ],
    ids=["upgraded", "pinned", "removed"],
)
def test_a_change_that_matters_stops_the_write(api, plugin, relay, prod, edit):
    theirs = []
    relay.once(lambda _: theirs.append(api.patch(prod, edit)))
    result = plugin("pin", "md-0", OLD, "-y")
    assert (result.code, api.get(prod)) == (1, theirs[0])
    assert "nothing was written" in result.err


def test_a_cluster_made_anew_under_the_same_name_is_not_written(api, plugin, relay, prod, create):
    def remake(request):
        api.call("DELETE", request.path.partition("?")[0])
        create([prod])

    relay.once(remake)
    assert plugin("pin", "md-0", "-y").code == 1
    assert "version" not in entry_of([api.get(prod)])


def test_the_write_lands_under_constant_status_updates(api, plugin, relay, prod, entry):
    beats = itertools.count()

    def update_status(request):
        api.patch(prod, {"status": {"beat": next(beats)}}, "/status")

    relay.intercept = update_status
    assert (plugin("pin", "md-0", "-y").code, entry()["version"]) == (0, OLD)
    assert len(relay.writes) > 1


@pytest.mark.parametrize("code", [400, 403, 409, 422])
def test_a_refusal_is_shown_in_the_servers_words_and_not_retried(plugin, relay, prod, code):
    relay.intercept = lambda request: request.writes and refusal(code, "not on a Friday")
    result = plugin("pin", "md-0", "-y")
    assert (result.code, len(relay.writes)) == (1, 1)
    assert "not on a Friday; nothing was written" in result.err


def test_a_refused_dry_run_comes_before_any_plan(plugin, relay, prod):
    quoted = 'patch: Invalid value: "{\\"password\\":\\"hunter2\\"}": strict decoding error: oops'
    relay.intercept = lambda request: request.method == "PATCH" and refusal(422, quoted)
    result = plugin("pin", "md-0", "-y")
    result.failed(1, "strict decoding error: oops")
    assert "hunter2" not in result.err


def test_no_permission_names_the_verb_and_resource(api, plugin, prod, namespace):
    user = api.grant([{"apiGroups": ["*"], "resources": ["*"], "verbs": ["list"]}], namespace)
    plugin("pin", "md-0", "-y", "--as", user).failed(1, 'cannot patch resource "clusters"')


def test_a_write_that_is_accepted_and_dropped_is_no_success(plugin, relay, prod):
    relay.intercept = lambda request: request.writes and Reply(200, b"{}")
    result = plugin("pin", "md-0", "-y")
    assert result.code == 1
    assert "does not have it" in result.err
    assert "is pinned" not in result.out


@pytest.mark.parametrize("lands", [True, False])
def test_a_lost_reply_is_settled_by_reading_back(plugin, relay, prod, lands):
    relay.once(lambda request: (lands and relay.forward(request), DROP)[1])
    result = plugin("pin", "md-0", "-y")
    assert (result.code, len(relay.writes)) == (0 if lands else 1, 1)
    assert ("could not be confirmed" in result.err) != lands


@pytest.mark.serves("v1beta2")
def test_a_group_that_slips_past_its_annotation_is_no_success(api, plugin, relay, create):
    worker = find(create(cluster(mp(spec=OLD), version=PATCHED)), "MachinePool")
    taken = {"spec": {"template": {"spec": {"version": PATCHED}}}}
    relay.once(lambda _: api.patch(worker, taken))
    result = plugin("pin", "mp-0", "-y")
    assert result.code == 1
    assert "is pinned" not in result.out


@pytest.mark.serves("v1beta2")
def test_after_an_interruption_the_printed_command_finishes(api, plugin, relay, create):
    objects = create(cluster(md(spec=OLD), version=PATCHED))
    release = threading.Event()

    def hang_on_the_second(request):
        return request.writes and "machinedeployments" in request.path and release.wait(30) and DROP

    relay.intercept = hang_on_the_second
    process = plugin.start("pin", "md-0", "-y")
    until(lambda: len(relay.writes) == 2, "the second write")
    process.send_signal(signal.SIGINT)
    result = finish(process)
    release.set()
    assert result.code == 130
    assert "write 2 of 2 was sent and could not be confirmed" in result.err

    relay.intercept = lambda request: None
    again = plugin.paste(result.err, "-y", "-o", "json")
    assert [step["kind"] for step in again.json["steps"]] == ["MachineDeployment"]
    assert SKIP in annotations_of(api.get(find(objects, "MachineDeployment")))
    assert (again.code, "controller has not seen this yet" in again.err) == (0, True)
