import shlex

import pytest

from tests.support.fleet import (
    DEFER,
    NEW,
    OLD,
    PATCHED,
    cluster,
    content,
    edited,
    find,
    md,
    mp,
)
from tests.support.scenes import (
    class_patch,
    far_cluster,
    on_aws,
    repointed,
    with_other_class,
    with_variable,
    worker_class,
)

LARGE = "--set", "size=large"


@pytest.fixture
def rotate(offline):
    return lambda objects, *words: offline(objects, "rotate", *words, "-o", "json")


def created(result):
    return [step["object"] for step in result.json["steps"] if step["action"] == "create"]


def actions(result):
    return [f"{step['action']} {step['kind']}" for step in result.json["steps"]]


@pytest.mark.parametrize("api", ["v1beta2", "v1beta1"])
@pytest.mark.parametrize(
    ("words", "plain", "steps", "effects"),
    [
        (
            ["md-0"],
            True,
            ["create ToyMachineTemplate", "patch MachineDeployment"],
            {"prod-md-0": 2},
        ),
        (
            ["control-plane"],
            True,
            ["create ToyMachineTemplate", "patch KubeadmControlPlane"],
            {"control-plane": 1},
        ),
        (
            ["md-0", "--bootstrap"],
            True,
            ["create KubeadmConfigTemplate", "patch MachineDeployment"],
            {"prod-md-0": 2},
        ),
        (["md-0"], False, ["create ToyMachineTemplate", "patch ClusterClass"], {"md-0": 2}),
        (["mp-0"], False, ["create ToyMachinePoolTemplate", "patch ClusterClass"], {"mp-0": 2}),
        (
            ["control-plane", "--scope=cluster"],
            False,
            ["create ToyMachineTemplate", "create ClusterClass", "patch Cluster"],
            {"control-plane": 1},
        ),
    ],
)
def test_a_template_is_copied_changed_and_pointed_to(rotate, api, words, plain, steps, effects):
    objects = cluster(md(), mp(), api=api, plain=plain)
    result = rotate(objects, *words, *LARGE)
    assert (result.code, result.findings, actions(result), result.effects) == (
        0,
        set(),
        steps,
        effects,
    )
    assert created(result)[0]["spec"] == content(size="large")["spec"]
    assert rotate(result.applied_to(objects), *words, *LARGE).steps == []


def test_a_shared_template_needs_a_scope_and_shows_its_reach(rotate):
    held = md("md-1", spec=OLD, entry_annotations={DEFER: ""}, bootstrap="Other")
    objects = [*cluster(md(), held, version=PATCHED), *far_cluster()]
    unscoped = rotate(objects, "prod/md-0", *LARGE)
    assert (unscoped.code, unscoped.blockers) == (3, {"scope-needed"})
    reach = [(each["namespace"], each["group"], each["when"]) for each in unscoped.json["effects"]]
    assert reach == [
        ("default", "md-0", "now"),
        ("default", "md-1", "once unpinned"),
        ("far", "md-0", "now"),
    ]
    whole, alone = (
        rotate(objects, *shlex.split(each["command"])[3:-2])
        for each in unscoped.json["findings"][0]["commands"]
    )
    assert (whole.code, whole.json["effects"]) == (0, unscoped.json["effects"])
    assert (alone.code, alone.json["effects"]) == (0, unscoped.json["effects"][:2])


def test_the_same_change_for_many_clusters_makes_one_template_and_one_class(rotate):
    marks = {
        "annotations": {"argocd.argoproj.io/tracking-id": "x"},
        "ownerReferences": [{"name": "x"}],
    }
    objects = edited([*cluster(), *far_cluster()], "ClusterClass", {"metadata": marks})
    first = rotate(objects, "far/md-0", *LARGE, "--scope=cluster")
    assert [
        (each["metadata"].keys(), each["metadata"]["namespace"]) for each in created(first)
    ] == [({"name", "namespace"}, "default")] * 2
    second = rotate(first.applied_to(objects), "prod/md-0", *LARGE, "--scope=cluster")
    assert (second.code, second.steps) == (0, ["patch prod"])


def test_a_name_that_is_taken_by_other_content_blocks(rotate):
    result = rotate(
        with_other_class(cluster()), "md-0", *LARGE, "--scope=cluster", "--class-name=other"
    )
    assert (result.code, result.blockers) == (3, {"name-taken"})


def test_to_takes_a_template_that_exists(rotate):
    objects = cluster(plain=True)
    assert actions(rotate(objects, "md-0", "--to", "control-plane")) == ["patch MachineDeployment"]
    assert rotate(objects, "md-0", "--to", "typo").blockers == {"template-missing"}


@pytest.mark.parametrize(
    ("assignment", "expected"),
    [
        ("size=8", {"size": "8"}),
        ("disks[0].gb=40", {"disks": [{"gb": 40}]}),
        ("disks[1].gb=5", {"disks": [{"gb": 20}, {"gb": 5}]}),
        ("spec.template.spec.spot=true", {"spot": True}),
        ("tags[example.com/team]=a=b", {"tags": {"example.com/team": "a=b"}}),
        ('zones=["a"]', {"zones": ["a"]}),
    ],
)
def test_set_keeps_the_fields_type(rotate, assignment, expected):
    objects = edited(cluster(), "ToyMachineTemplate", content(disks=[{"gb": 20}]))
    (copy,) = created(rotate(objects, "md-0", "--set", assignment))
    assert copy["spec"]["template"]["spec"] == {"size": "small", "disks": [{"gb": 20}]} | expected


@pytest.mark.parametrize("form", [[], ["-o", "json"]])
def test_a_templates_secrets_are_never_printed(offline, form):
    secrets = content(files=[{"path": "/a", "content": "hunter1"}], users=[{"passwd": "hunter1"}])
    objects = edited(cluster(), "KubeadmConfigTemplate", secrets)
    sets = "--set", "files[0].content=hunter2", "--set", 'preKubeadmCommands=["login hunter2"]'
    result = offline(objects, "rotate", "md-0", "--bootstrap", *sets, *form)
    assert (result.code, "hunter" in result.out + result.err) == (0, False)


def of_kind(kind, **settings):
    objects = edited(
        cluster(plain=True), "MachineDeployment", content(infrastructureRef={"kind": kind})
    )
    return [*objects, find(objects, "ToyMachineTemplate") | {"kind": kind} | content(**settings)]


UUID = "0b1c2d3e-0000-4000-8000-123456789abc"


@pytest.mark.parametrize(
    ("kind", "before", "image", "after"),
    [
        (
            "AzureMachineTemplate",
            {"image": {"marketplace": {"sku": "a"}}},
            "/x",
            {"image": {"id": "/x"}},
        ),
        (
            "OpenStackMachineTemplate",
            {"image": {"filter": {"name": "a"}}},
            UUID,
            {"image": {"id": UUID}},
        ),
        (
            "OpenStackMachineTemplate",
            {"image": {"id": UUID}},
            "b",
            {"image": {"filter": {"name": "b"}}},
        ),
        ("VSphereMachineTemplate", {"imageName": "a"}, "b", {"imageName": "b"}),
        ("ProxmoxMachineTemplate", {"templateID": 100}, "101", {"templateID": 101}),
    ],
)
def test_an_image_is_set_in_its_providers_way(rotate, kind, before, image, after):
    (copy,) = created(rotate(of_kind(kind, **before), "md-0", "--image", image))
    assert copy["spec"]["template"]["spec"] == after


@pytest.mark.parametrize(
    ("objects", "words", "rule", "says"),
    [
        (
            with_variable(cluster(blueprint=class_patch("flavour")), "flavour", "a"),
            LARGE,
            "patch-overwrites",
            "variable flavour",
        ),
        (
            on_aws(cluster(plain=True)),
            ["--image", "ubuntu-22.04-kube-v1.29.5"],
            "image-names-other-version",
            "v1.29.5",
        ),
        (cluster(md(pin=OLD), version=NEW), LARGE, "rollout-never-proceeds", "KubeadmVersionSkew"),
        (cluster(md(nodes=[OLD, NEW]), version=NEW), LARGE, "rollout-under-way", "prod/md-0"),
        (cluster(extra={"spec": {"paused": True}}), LARGE, "paused", "prod"),
        (
            of_kind("Metal3MachineTemplate", image={"url": "a", "checksum": "1"}),
            ["--image", "b"],
            "image-checksum-stale",
            "checksum",
        ),
    ],
)
def test_a_rule_blocks(rotate, objects, words, rule, says):
    result = rotate(objects, "md-0", *words)
    (finding,) = (each for each in result.json["findings"] if each["severity"] == "blocker")
    assert (result.code, finding["rule"]) == (3, rule)
    assert says in finding["message"] + finding["remedy"]


def test_an_image_for_the_groups_own_version_passes(rotate):
    assert (
        rotate(
            on_aws(cluster(plain=True)), "md-0", "--image", "ubuntu-22.04-kube-v1.30.2-b"
        ).findings
        == set()
    )


@pytest.mark.parametrize(
    ("objects", "words", "says"),
    [
        (cluster(), ["md-0"], "--image or --set"),
        (cluster(), ["md-0", "--image", "a"], "--set PATH=VALUE"),
        (cluster(), ["md-0", "--set", "a..b=1"], "not a path"),
        (cluster(), ["md-0", "--set", "size.x=1"], "cannot have spec.template.spec.size.x"),
        (cluster(), ["md-0", "--set", "disks[3]=1"], "cannot have"),
        (
            edited(cluster(), "ToyMachineTemplate", content(gb=1)),
            ["md-0", "--set", "gb=big"],
            "another type",
        ),
        (cluster(), ["md-0", *LARGE, "--class-name=x"], "--scope cluster"),
        (cluster(plain=True), ["md-0", *LARGE, "--scope=class"], "topology"),
        (cluster(mp(), plain=True), ["mp-0", *LARGE], "edit ToyMachineTemplate/worker itself"),
    ],
)
def test_bad_input_is_a_usage_error(rotate, objects, words, says):
    rotate(objects, *words).failed(2, says)


def test_a_change_that_changes_nothing_says_so(offline):
    result = offline(cluster(), "rotate", "md-0", "--set", "size=small")
    assert (result.code, "Nothing to do" in result.out) == (0, True)


@pytest.fixture
def rebase(offline):
    return lambda objects, *words: offline(objects, "rebase", "prod", *words, "-o", "json")


def test_a_rebase_is_one_write_with_its_effects(rebase):
    objects = with_other_class(cluster(md(), mp()), lambda each: repointed(each, size="large"))
    result = rebase(objects, "other")
    assert (result.code, result.steps, result.effects) == (0, ["patch prod"], {"md-0": 2})
    assert rebase(result.applied_to(objects), "other").steps == []


@pytest.mark.parametrize(
    ("api", "written"),
    [
        ("v1beta2", {"classRef": {"name": "other", "namespace": "shared"}}),
        ("v1beta1", {"class": "other", "classNamespace": "shared"}),
    ],
)
def test_a_class_may_be_in_another_namespace(rebase, api, written):
    objects = [*cluster(api=api), *with_other_class(cluster(name="x", namespace="shared", api=api))]
    moved = rebase(objects, "shared/other").applied_to(objects)
    assert written.items() <= moved[0]["spec"]["topology"].items()
    assert rebase(moved, "default/standard").applied_to(moved) == objects


def without_the_worker_class(objects):
    worker_class(objects := edited(objects, "ClusterClass", {}))["class"] = "renamed"
    return objects


@pytest.mark.parametrize(
    ("edit", "rule", "mend"),
    [
        (without_the_worker_class, "worker-class-missing", None),
        (
            lambda each: edited(each, "ClusterClass", {"spec": {"kubernetesVersions": [NEW]}}),
            "version-not-listed",
            None,
        ),
        (
            lambda each: with_variable(each, "zone", None, required=True),
            "variable-required",
            "--var=zone=a",
        ),
        (
            lambda each: edited(each, "ClusterClass", {"spec": {"variables": None}}),
            "variable-undefined",
            "--unset=v",
        ),
    ],
)
def test_the_new_class_is_checked_against_the_cluster(rebase, edit, rule, mend):
    objects = with_other_class(with_variable(cluster(), "v", "a"), edit)
    assert rebase(objects, "other").blockers == {rule}
    assert not mend or rebase(objects, "other", mend).code == 0


def test_a_rebase_needs_classes(rebase):
    rebase(cluster(plain=True), "other").failed(2, "no ClusterClass")
    assert rebase(cluster(), "typo").blockers == {"class-missing"}
