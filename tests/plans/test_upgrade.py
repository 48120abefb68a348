import pytest

from tests.support.fleet import (
    DEFER,
    MARK,
    NEW,
    OLD,
    PATCHED,
    SKIP,
    UNSAFE,
    Node,
    annotations_of,
    cluster,
    condition,
    content,
    cp,
    edited,
    find,
    md,
    mp,
)
from tests.support.scenes import backed_by, class_patch, on_aws, with_variable

PLAIN_PIN = {"metadata": {"annotations": {MARK: "{}"}}}
HELD = {DEFER: "", SKIP: "ControlPlaneVersionSkew"}
LISTED = {"kubernetesVersions": [OLD, "v1.31.0", NEW, "v1.32.1", "v1.33.1", "v1.34.1"]}


@pytest.fixture
def upgrade(offline):
    return lambda objects, *words: offline(objects, "upgrade", "prod", *words, "-o", "json")


def topology_of(objects):
    return find(objects, "Cluster")["spec"]["topology"]


def test_a_topology_takes_one_write(upgrade):
    result = upgrade(objects := cluster(md(), mp(pin=OLD)), "1.31.2")
    assert (result.code, result.steps, result.findings) == (0, ["patch prod"], set())
    assert topology_of(result.applied_to(objects))["version"] == NEW
    assert result.effects == {"control-plane": 1, "md-0": 2}
    assert result.json["notes"] == [f"These stay as they are: mp-0 on {OLD}."]


def test_a_chained_upgrade_shows_its_path(upgrade):
    result = upgrade(cluster(blueprint=LISTED), "1.34")
    assert result.json["notes"] == [
        f"The control plane goes {OLD} -> {NEW} -> v1.32.1 -> v1.33.1 -> v1.34.1.",
        f"The workers go {OLD} -> v1.33.1 -> v1.34.1.",
    ]
    assert (result.code, result.effects) == (0, {"control-plane": 4, "md-0": 4})


@pytest.mark.parametrize("plain", [False, True])
def test_a_longer_jump_names_the_next_hop(upgrade, plain):
    result = upgrade(cluster(plain=plain), "1.33.0")
    assert (result.code, result.blockers) == (3, {"minor-skipped"})
    assert "v1.31" in result.json["findings"][0]["remedy"]


def test_a_plain_cluster_goes_in_turn_around_its_pins(upgrade):
    objects = cluster(md(), md("md-1", extra=PLAIN_PIN), mp(), plain=True)
    result = upgrade(objects, PATCHED)
    assert (result.code, result.findings) == (0, set())
    assert result.steps == [
        "patch prod-control-plane",
        "wait prod-control-plane",
        "patch prod-md-0",
        "wait prod-md-0",
        "patch prod-mp-0",
    ]


def test_the_next_group_waits_until_the_last_is_ready(upgrade):
    unready = md(extra={"status": {"readyReplicas": 1}})
    objects = cluster(unready, md("md-1", spec=OLD), version=NEW, plain=True)
    assert upgrade(objects, NEW).steps == ["wait prod-md-0", "patch prod-md-1"]


def test_a_rerun_does_what_is_left(upgrade):
    objects = cluster(cp(nodes=[OLD, NEW]), md(spec=OLD), version=NEW, plain=True)
    result = upgrade(objects, NEW)
    assert (result.code, result.steps) == (0, ["wait prod-control-plane", "patch prod-md-0"])


@pytest.mark.parametrize(
    ("control_plane", "worker", "written"),
    [
        (f"{OLD}+rke2r1", f"{OLD}+rke2r1", [f"{NEW}+rke2r1"] * 2),
        (f"{OLD}-k0s.0", OLD, [f"{NEW}-k0s.0", NEW]),
        ("v1.30", OLD, ["v1.31", NEW]),
    ],
)
def test_each_object_keeps_its_vendors_spelling(upgrade, control_plane, worker, written):
    hosted = cp("HostedControlPlane", has_machines=False)
    result = upgrade(cluster(hosted, md(spec=worker), version=control_plane, plain=True), "1.31.2")
    assert [
        step["patch"][-1]["value"] for step in result.json["steps"] if "patch" in step
    ] == written


def test_variables_move_in_the_same_write_with_their_types(upgrade):
    objects = with_variable(
        with_variable(cluster(), "image", f"os-{OLD}"), "disks", None, {"type": "integer"}
    )
    assert upgrade(objects, NEW).blockers == {"old-version-named"}
    result = upgrade(objects, NEW, "--var", "image=1.31", "--var", "disks=2")
    assert (result.code, result.steps) == (0, ["patch prod"])
    assert topology_of(result.applied_to(objects))["variables"] == [
        {"name": "image", "value": "1.31"},
        {"name": "disks", "value": 2},
    ]


@pytest.mark.parametrize(
    ("given", "rule"), [("disks=many", "variable-invalid"), ("x=1", "variable-undefined")]
)
def test_a_variable_that_does_not_fit_is_refused(upgrade, given, rule):
    result = upgrade(
        with_variable(cluster(), "disks", None, {"type": "integer"}), NEW, "--var", given
    )
    assert (result.code, result.blockers) == (3, {rule})


@pytest.mark.parametrize("form", [[], ["-o", "json"]])
@pytest.mark.parametrize("earlier", [None, "hunter1"])
def test_a_secret_variable_is_never_printed(offline, form, earlier):
    objects = with_variable(cluster(), "apiToken", earlier)
    objects = with_variable(
        objects,
        "login",
        earlier and {"password": earlier},
        {"x-kubernetes-preserve-unknown-fields": True},
    )
    secrets = "--var", "apiToken=hunter2", "--var", 'login={"user":"me","password":"hunter2"}'
    result = offline(objects, "upgrade", "prod", NEW, *secrets, *form)
    assert (result.code, "hunter" in result.out + result.err) == (0, False)
    assert "<hidden>" in result.out


def test_an_image_goes_into_one_copy_of_a_plain_clusters_template(upgrade):
    objects = on_aws(cluster(plain=True))
    marks = {"labels": {"team": "a", "kustomize.toolkit.fluxcd.io/name": "x"}}
    objects = edited(
        objects, "AWSMachineTemplate", {"metadata": marks} | content(userData="hunter2")
    )
    result = upgrade(objects, NEW, "--image", "ami-new")
    assert (result.code, result.findings) == (0, set())
    (copy,) = (step["object"] for step in result.json["steps"] if step["action"] == "create")
    assert copy["spec"]["template"]["spec"] == {"ami": {"id": "ami-new"}, "userData": "<hidden>"}
    assert copy["metadata"].keys() == {"name", "namespace", "labels"}
    assert copy["metadata"]["labels"] == {"team": "a"}
    for step in result.json["steps"]:
        if step["action"] == "patch":
            assert {each["value"] for each in step["patch"]} == {NEW, copy["metadata"]["name"]}


def test_a_pools_image_and_version_are_two_writes_and_the_plan_says_so(upgrade):
    hosted = cp("HostedControlPlane", has_machines=False, extra={"spec": {"machineTemplate": None}})
    objects = backed_by(cluster(hosted, mp(spec=OLD), version=NEW, plain=True), "AWSMachinePool")
    result = upgrade(objects, NEW, "--image", "ami-new")
    assert (result.code, result.steps) == (0, ["patch pool", "patch prod-mp-0"])
    assert "two writes" in result.json["notes"][-1]


def test_an_image_goes_into_the_variable_that_a_class_takes_it_from(upgrade):
    matches = {"controlPlane": True, "machineDeploymentClass": {"names": ["*"]}}
    patches = class_patch("ami", path="/spec/template/spec/ami/id", **matches)
    objects = on_aws(with_variable(cluster(blueprint=patches), "ami", "ami-old"))
    result = upgrade(objects, NEW, "--image", "ami-new")
    assert topology_of(result.applied_to(objects))["variables"] == [
        {"name": "ami", "value": "ami-new"}
    ]


@pytest.mark.parametrize(
    ("objects", "words", "says"),
    [
        (cluster(), [NEW, "--image", "a"], "use --var"),
        (cluster(plain=True), [NEW, "--image", "a"], "ToyMachineTemplate"),
        (backed_by(on_aws(cluster(mp(), plain=True)), "ToyPool"), [NEW, "--image", "a"], "edit"),
        (cluster(plain=True), [NEW, "--var", "a=b"], "no variables"),
        (cluster(), [NEW, "--var", "a"], "NAME=VALUE"),
        (cluster(), [NEW, "--var", "token=<hidden>"], "real value"),
        (cluster(), ["1.30.1"], "kubectl capi-version downgrade prod v1.30.1"),
        ([*cluster(), *cluster(namespace="far")], [NEW], "choose with -n"),
    ],
)
def test_bad_input_is_a_usage_error(upgrade, objects, words, says):
    result = upgrade(objects, *words)
    assert (result.code, result.out) == (2, "")
    assert says in result.err


@pytest.mark.parametrize("plain", [False, True])
def test_the_current_version_is_nothing_to_do(upgrade, plain):
    result = upgrade(cluster(plain=plain), OLD)
    assert (result.code, result.steps) == (0, [])


def test_keep_pins_goes_past_an_annotation_with_the_checks_off_for_one_write(upgrade):
    skipping = {"metadata": {"annotations": {SKIP: HELD[SKIP]}}}
    objects = cluster(
        md(spec=OLD, entry_annotations=HELD, extra=skipping), md("md-1"), version="v1.30.5"
    )
    (refusal,) = upgrade(objects, PATCHED).json["findings"]
    assert (refusal["rule"], "--keep-pins" in refusal["command"]) == ("upgrade-in-progress", True)
    result = upgrade(objects, PATCHED, "--keep-pins")
    assert (result.code, result.findings, result.steps) == (0, set(), ["patch prod"] * 2)
    assert UNSAFE in str(result.json["steps"][0])
    assert UNSAFE not in annotations_of(find(result.applied_to(objects), "Cluster"))
    assert upgrade(cluster(), PATCHED, "--keep-pins").steps == ["patch prod"]


def held(version, *others, worker=mp, **settings):
    return cluster(
        worker("held", spec=OLD, entry_annotations=HELD), *others, version=version, **settings
    )


UNHEALTHY = {
    "status": {"conditions": [condition("EtcdClusterHealthy", False, message="no quorum")]}
}


@pytest.mark.parametrize(
    ("objects", "version", "rule"),
    [
        (held(PATCHED, worker=md), NEW, "stranded-group"),
        (held("v1.33.0"), "v1.34.0", "worker-out-of-skew"),
        (held(PATCHED), "v1.32.0", "minor-skipped"),
        (held(PATCHED, md(nodes=[OLD, PATCHED])), NEW, "upgrade-in-progress"),
        (
            held(PATCHED, blueprint={"kubernetesVersions": [PATCHED, NEW]}),
            NEW,
            "version-not-listed",
        ),
        (cluster(md(pin=OLD)), NEW, "stranded-group"),
        (cluster(md(extra=PLAIN_PIN), plain=True), NEW, "stranded-group"),
        (cluster(mp(pin=OLD), version="v1.33.0"), "v1.34.0", "pin-out-of-skew"),
        (
            cluster(cp(replicas=3, nodes=[OLD, OLD, Node(OLD, None)])),
            NEW,
            "control-plane-unhealthy",
        ),
        (cluster(cp(extra=UNHEALTHY)), NEW, "control-plane-unhealthy"),
        (
            cluster(cp(nodes=[OLD, PATCHED]), version=PATCHED, plain=True),
            NEW,
            "control-plane-unhealthy",
        ),
        (cluster(extra={"spec": {"paused": True}}, plain=True), NEW, "paused"),
    ],
)
def test_a_rule_blocks_even_with_keep_pins(upgrade, objects, version, rule):
    result = upgrade(objects, version, "--keep-pins")
    assert (result.code, result.blockers) == (3, {rule})


def test_a_cluster_that_fails_to_reconcile_gets_a_warning(upgrade):
    assert upgrade(cluster(failing=True), NEW).findings == {("reconcile-failing", "warning")}


def test_a_wedged_control_plane_gets_both_ways_out(upgrade):
    objects = cluster(cp(nodes=[OLD, Node(NEW, None)]), md(spec=OLD), version=NEW)
    result = upgrade(objects, "1.31.9")
    (wedged,) = (each for each in result.json["findings"] if each["rule"] == "control-plane-wedged")
    back, *onward = (each["command"].split() for each in wedged["commands"])
    assert back[2:6] == ["downgrade", "prod", OLD, "--allow=abort-upgrade"]
    assert [words[1] for words in onward] == ["patch", "annotate", "patch", "delete"]
    assert onward[-1][2].endswith("/prod-control-plane-x7k2p-1")


def test_check_agrees_with_an_upgrades_plan(upgrade, check):
    scenes = (
        cluster(),
        cluster(md(pin=OLD)),
        held(PATCHED),
        cluster(md(spec=OLD), version=PATCHED),
        cluster(blueprint=LISTED),
    )
    for objects in scenes:
        for version in "v1.30.10", NEW, "v1.33.1":
            plan = upgrade(objects, version)
            checked = check(objects, plan.applied_to(objects))
            assert (checked.findings, checked.effects) == (plan.findings, plan.effects)


def test_an_upgrade_waits_until_a_new_pin_has_reached_its_group(upgrade):
    pinned = cluster(md(entry_annotations=HELD))
    assert upgrade(pinned, PATCHED).findings == set()
    unseen = edited(pinned, "Cluster", {"metadata": {"generation": 2}})
    assert upgrade(unseen, PATCHED).blockers == {"stranded-group"}
