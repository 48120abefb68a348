import json
import shlex

import pytest

from tests.support.fleet import (
    DEFER,
    HOLD,
    MARK,
    NEW,
    OLD,
    PATCHED,
    SKIP,
    annotations_of,
    cluster,
    edited,
    entry_of,
    find,
    md,
    mp,
)
from tests.support.plugin import in_process

SKEW = "ControlPlaneVersionSkew"
FIELD = "--mechanism", "field"


@pytest.fixture
def after(offline):
    """The objects as a command's plan leaves them."""

    def after(objects, *words):
        result = offline(objects, *words, "-o", "json")
        assert result.code == 0, result.out + result.err
        return result.applied_to(objects)

    return after


def test_a_plan_is_data(offline):
    plan = offline(cluster(), "pin", "md-0", "1.30.2", *FIELD, "-o", "json").json
    assert (plan["apiVersion"], plan["kind"], plan["allowed"]) == ("capi-version/v1", "Plan", True)
    assert (plan["findings"], plan["effects"]) == ([], [])
    (step,) = plan["steps"]
    assert [step[key] for key in ("action", "kind", "namespace", "name")] == [
        "patch",
        "Cluster",
        "default",
        "prod",
    ]
    entry = "/spec/topology/workers/machineDeployments/0"
    assert step["patch"] == [
        {"op": "test", "path": f"{entry}/name", "value": "md-0"},
        {"op": "add", "path": f"{entry}/version", "value": OLD},
    ]


def test_files_use_the_field_only_if_they_show_one(after):
    assert "version" not in entry_of(after(cluster(), "pin", "md-0"))
    assert entry_of(after(cluster(md(), mp(pin=OLD)), "pin", "md-0"))["version"] == OLD


def test_an_annotation_pin_defers_and_lets_lost_machines_be_replaced(offline, after):
    pinned = after(cluster(), "pin", "md-0", "--reason", "old driver")
    assert annotations_of(entry_of(pinned)) == {
        DEFER: "",
        SKIP: SKEW,
        MARK: f'{{"format":1,"reason":"old driver","skips":["{SKEW}"]}}',
    }
    assert offline(pinned, "status").rows[1]["NOTE"] == "old driver"
    text = " ".join(offline(cluster(), "pin", "md-0").out.split())
    assert "not even of its replicas" in text
    assert "refuses the next change" in text


def test_a_pool_has_no_preflight_checks_to_skip(after):
    pinned = after(cluster(mp()), "pin", "mp-0")
    assert annotations_of(entry_of(pinned, "mp-0")).keys() == {DEFER, MARK}


def skipping_in_class(api):
    objects = cluster(api=api)
    general = find(objects, "ClusterClass")["spec"]["workers"]["machineDeployments"][0]
    general.get("template", general)["metadata"] = {"annotations": {SKIP: "KubeadmVersionSkew"}}
    return objects


SKIPPING = {"metadata": {"annotations": {SKIP: "KubeadmVersionSkew"}}}


@pytest.mark.parametrize(
    "objects",
    [
        cluster(md(entry_annotations={SKIP: "KubeadmVersionSkew"})),
        skipping_in_class("v1beta2"),
        skipping_in_class("v1beta1"),
        edited(cluster(), "KubeadmConfigTemplate", SKIPPING),
    ],
    ids=["topology", "class", "v1beta1 class", "bootstrap template"],
)
def test_checks_that_were_skipped_stay_skipped(after, objects):
    pinned = after(objects, "pin", "md-0")
    assert annotations_of(entry_of(pinned))[SKIP] == f"KubeadmVersionSkew,{SKEW}"
    assert after(pinned, "unpin", "md-0") == objects


def test_a_pending_deployment_gets_the_skip_itself(after):
    pinned = after(cluster(md(spec=OLD), version=PATCHED), "pin", "md-0")
    assert annotations_of(find(pinned, "MachineDeployment")) == {SKIP: SKEW}


@pytest.mark.parametrize("api", ["v1beta2", "v1beta1"])
@pytest.mark.parametrize(
    ("worker", "settings"),
    [
        (md(), {}),
        (mp("md-0"), {}),
        (md(), {"plain": True}),
        (md(spec=OLD), {"version": PATCHED}),
        (md(entry_annotations={SKIP: f"KubeadmVersionSkew, {SKEW}", "team": "a"}), {}),
        (md(entry_annotations={SKIP: "All"}), {}),
        (md(entry={"metadata": {"labels": {"team": "a"}}}), {}),
    ],
)
def test_pin_twice_and_unpin_leave_all_as_it_was(offline, after, api, worker, settings):
    objects = cluster(worker, api=api, **settings)
    pinned = after(objects, "pin", "md-0", "--reason", "why")
    assert pinned != objects
    assert offline(pinned, "pin", "md-0", "-o", "json").json["steps"] == []
    assert after(after(pinned, "pin", "md-0", "--reason", "other"), "unpin", "md-0") == objects


def test_unpin_keeps_a_skip_that_someone_added_since(after):
    pinned = after(cluster(), "pin", "md-0")
    annotations_of(entry_of(pinned))[SKIP] += ",KubeadmVersionSkew"
    assert annotations_of(entry_of(after(pinned, "unpin", "md-0"))) == {SKIP: "KubeadmVersionSkew"}


@pytest.mark.parametrize("mark", ["", "[1]", '{"format":2,"skips":7}', "{"])
def test_a_mark_that_cannot_be_read_is_still_removed(after, mark):
    objects = cluster(md(entry_annotations={DEFER: "", MARK: mark}))
    assert "metadata" not in entry_of(after(objects, "unpin", "md-0"))


def test_the_first_format_of_the_mark_is_read_whole(offline, after):
    stored = {"format": 1, "reason": "why", "skips": ["A", SKEW], "objectSkips": [SKEW]}
    worker = md(
        entry_annotations={DEFER: "", SKIP: f"A,{SKEW}", MARK: json.dumps(stored)},
        extra={"metadata": {"annotations": {SKIP: f"A,{SKEW}"}}},
    )
    assert offline(cluster(worker), "status", "-o", "json").groups["md-0"]["pin"]["reason"] == "why"
    released = after(cluster(worker), "unpin", "md-0")
    assert "metadata" not in entry_of(released)
    assert annotations_of(find(released, "MachineDeployment")) == {SKIP: "A"}


def test_our_annotation_gives_way_to_the_field(after):
    pinned = after(after(cluster(), "pin", "md-0"), "pin", "md-0", *FIELD)
    assert entry_of(pinned) == entry_of(cluster(md(pin=OLD)))


def test_a_plain_pin_moves_the_worker_and_marks_it(offline):
    objects = cluster(md(spec=OLD), version=PATCHED, plain=True)
    result = offline(objects, "pin", "md-0", PATCHED, "-o", "json")
    worker = find(result.applied_to(objects), "MachineDeployment")
    assert worker["spec"]["template"]["spec"]["version"] == PATCHED
    assert annotations_of(worker) == {MARK: '{"format":1}'}
    assert (len(result.json["steps"]), result.effects) == (1, {"prod-md-0": 2})


def test_a_field_pin_that_is_behind_is_raised_and_then_removed(offline):
    objects = cluster(md(pin=OLD), version=NEW)
    result = offline(objects, "unpin", "md-0", "-o", "json")
    assert [step["patch"][-1]["op"] for step in result.json["steps"]] == ["add", "remove"]
    assert (result.code, result.effects) == (0, {"md-0": 2})
    assert "version" not in entry_of(result.applied_to(objects))


def test_a_field_pin_that_starts_a_rollout_out_of_turn_shows_it(offline):
    objects = cluster(md(spec=OLD), version=NEW)
    assert offline(objects, "pin", "md-0", NEW, *FIELD, "-o", "json").effects == {"md-0": 2}


def test_unpin_shows_every_rollout_that_a_hold_kept_back(offline):
    held = md(spec=OLD, entry_annotations={HOLD: ""}), md("md-1", spec=OLD, replicas=3)
    own_pin = md("md-2", spec=OLD, entry_annotations={DEFER: ""})
    result = offline(cluster(*held, own_pin, version=PATCHED), "unpin", "md-0", "-o", "json")
    assert result.effects == {"md-0": 2, "md-1": 3}


def test_unpinning_what_is_not_pinned_is_nothing_to_do(offline):
    result = offline(cluster(), "unpin", "md-0")
    assert result.code == 0
    assert "Nothing to do" in result.out


@pytest.mark.parametrize(
    ("typed", "listed", "spec", "written"),
    [
        ("V1.30.2", None, OLD, OLD),
        ("1.30", [OLD, PATCHED, NEW], OLD, PATCHED),
        ("1.30.2", None, f"{OLD}+rke2r1", f"{OLD}+rke2r1"),
        ("1.30.9", None, f"{OLD}+rke2r1", f"{PATCHED}+rke2r1"),
    ],
)
def test_a_version_is_read_as_people_type_it(after, typed, listed, spec, written):
    worker = md(spec=spec, bootstrap="OtherConfigTemplate")
    objects = cluster(worker, version=NEW, blueprint={"kubernetesVersions": listed})
    assert entry_of(after(objects, "pin", "md-0", typed, *FIELD))["version"] == written


@pytest.mark.parametrize(
    "address",
    [
        "md-0",
        "prod/md-0",
        "prod-md-0-x7k2p",
        "machinedeployment.cluster.x-k8s.io/prod-md-0-x7k2p",
    ],
)
def test_a_group_goes_by_several_names(after, address):
    assert DEFER in annotations_of(entry_of(after(cluster(md(), md("md-1")), "pin", address)))


@pytest.mark.parametrize(
    ("objects", "address", "code", "choices"),
    [
        ([*cluster(), *cluster(name="dev", plain=True)], "md-0", 2, 2),
        ([*cluster(), *cluster(namespace="far")], "prod/md-0", 2, 2),
        (cluster(md(), mp("md-0", has_machines=False)), "md-0", 2, 2),
        (cluster(md(), md("gpu")), "gpus", 1, 1),
        (cluster(md(), md("gpu")), "zzz", 1, 2),
    ],
)
def test_an_unclear_group_lists_commands_that_work(offline, objects, address, code, choices):
    result = offline(objects, "pin", address, "--reason", "it's; $(old)")
    commands = [shlex.split(line)[2:] for line in result.err.splitlines()[1:]]
    assert (result.code, len(commands)) == (code, choices)
    plans = [in_process(*command) for command in commands]
    assert all(plan.code == 0 and "it's; $(old)" in plan.out for plan in plans)
    assert len({plan.out for plan in plans}) == choices


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["control-plane"], "runs the cluster's version"),
        (["prod/control-plane"], "runs the cluster's version"),
        (["md-0", "latest"], "like v1.30.2"),
        (["md-0", "1.30"], "lists no v1.30 release"),
        (["md-0", "--reason", "a\x1bb"], "one line"),
        (["md-0", "--allow", "everything"], "not a rule"),
    ],
)
def test_bad_input_is_a_usage_error(offline, words, says):
    offline(cluster(), "pin", *words).failed(2, says)


def test_a_plain_cluster_has_no_choice_of_mechanism(offline):
    offline(cluster(plain=True), "pin", "md-0", *FIELD).failed(2, "--mechanism")
