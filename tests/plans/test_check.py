import copy
import json
import random
import re
import subprocess

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.support.fleet import (
    DEFER,
    MARK,
    NEW,
    OLD,
    PATCHED,
    cluster,
    content,
    edited,
    entry_of,
    find,
    manifests,
    md,
    mp,
    topology,
)
from tests.support.mangle import mangled
from tests.support.plugin import PLUGIN, in_process
from tests.support.recordings import SHARED, needs_recordings
from tests.support.scenes import class_patch, far_cluster, repointed, with_variable

LOWERED = edited(cluster(), "Cluster", topology(version="v1.30.1"))


def test_the_result_is_a_document(check):
    result = check(cluster(), edited(cluster(), "Cluster", topology(version=NEW)))
    head = [result.json[key] for key in ("apiVersion", "kind", "allowed")]
    assert (result.code, head, result.findings) == (0, ["capi-version/v1", "Check", True], set())
    assert result.effects == {"control-plane": 1, "md-0": 2}


def test_manifests_that_match_what_runs_change_nothing(check):
    for objects in cluster(md(), mp()), cluster(md(), mp(), plain=True):
        result = check(objects, manifests(objects))
        assert (result.code, result.findings, result.effects) == (0, set(), {})


def test_what_the_manifests_do_not_mention_stays(check):
    before = [*cluster(), *cluster(name="dev")]
    assert check(before, [find(manifests(LOWERED), "Cluster")]).blockers >= {"version-decreased"}


def test_a_finding_has_its_file_and_line(tmp_path, save):
    (tmp_path / "repo/team").mkdir(parents=True)
    text = yaml.safe_dump_all(reversed(manifests(LOWERED)))
    (file := tmp_path / "repo/team/prod.yaml").write_text(text)
    words = "check", "-f", tmp_path / "repo", "--against", save(cluster())
    finding = in_process(*words, "-o", "json").json["findings"][0]
    assert finding["file"] == str(file)
    assert text.splitlines()[finding["line"] - 1].strip() == "version: v1.30.1"
    assert f"{file}:{finding['line']}: Cluster/prod" in in_process(*words).out


def test_manifests_come_from_a_pipe_and_take_the_namespace_of_n(save):
    new = find(manifests(LOWERED), "Cluster")
    del new["metadata"]["namespace"]
    script = '"$0" check -f <(cat) --against "$1" -n far'
    command = ["bash", "-c", script, PLUGIN, save(cluster(namespace="far"))]
    done = subprocess.run(command, input=yaml.safe_dump(new), text=True, capture_output=True)
    assert (done.returncode, "version-decreased" in done.stdout) == (3, True)


@pytest.mark.parametrize(
    ("flags", "code"),
    [([], 0), (["--fail-on", "warning"], 0), (["--fail-on=warning,unchecked"], 3)],
)
def test_unchecked_fails_only_when_asked(check, flags, code):
    old = manifests(cluster())
    result = check(old, edited(old, "Cluster", topology(version=NEW)), *flags)
    assert result.findings == {("upgrade-in-progress", "unchecked")}
    assert (result.code, result.json["allowed"]) == (code, code == 0)
    assert result.effects == {"md-0": 2}


@pytest.mark.parametrize(
    "line", ["version: ${VERSION}", 'version: "{{ .Values.version }}"', "version: {{ .version }}"]
)
def test_a_placeholder_is_told_to_be_rendered(tmp_path, line):
    text = yaml.safe_dump_all(manifests(cluster())).replace(f"version: {OLD}", line)
    (file := tmp_path / "prod.yaml").write_text(text)
    result = in_process("check", "--local", "-f", file)
    assert result.code != 0
    assert re.search(r"render (it|the\s+manifest)\s+first", result.out + result.err)


def test_bad_usage_and_nothing_to_check(save):
    in_process("check", "--local").failed(2, "--filename")
    in_process("check", "--local", "-f", "a", "--against", "b").failed(2, "not both")
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}
    in_process("check", "--local", "-f", save([secret])).failed(1, "no Cluster API objects")


def test_users_text_stays_text_in_markdown(save):
    hostile = "`` <img src=x> @all [a](http://b) **c** |\n# d `"
    before, after = cluster(md(), md(hostile)), cluster()
    text = in_process(
        "check", "-f", save(manifests(after)), "--against", save(before), "-o", "markdown"
    ).out
    page = MarkdownIt().render(text)
    assert page.count("@all") == 2
    outside_code = re.sub(r"<code>.*?</code>", "", page)
    assert not re.search(r"@all|<img|<a |<h1|http", outside_code)


def test_markdown_fits_a_comment(save):
    before = cluster(*(md(f"worker-{n}", replicas=1) for n in range(400)))
    text = in_process(
        "check", "-f", save(manifests(cluster())), "--against", save(before), "-o", "markdown"
    ).out
    assert len(text) < 65536
    assert "400 blockers" in text


def causes(result):
    return {
        (each["cluster"], each["group"], each["forecast"], each["when"])
        for each in result.json["effects"]
    }


def test_a_class_template_rolls_every_cluster_of_the_class(check):
    held = md("md-1", spec=OLD, entry_annotations={DEFER: ""})
    before = [*cluster(md(), held, mp(), version=PATCHED), *far_cluster()]
    assert causes(check(before, repointed(before, size="large"))) == {
        ("prod", "md-0", "will", "now"),
        ("prod", "md-1", "will", "once unpinned"),
        ("far", "md-0", "will", "now"),
    }
    assert check(before, repointed(before, size="small")).effects == {}


def test_where_a_patch_decides_the_forecast_says_may(check):
    before = with_variable(cluster(blueprint=class_patch("size")), "size", "small")
    may = {("prod", "md-0", "may", "now")}
    assert causes(check(before, with_variable(before, "size", "large"))) == may
    assert causes(check(before, repointed(before, size="large"))) == may
    assert causes(check(before, edited(before, "ClusterClass", {"spec": {"patches": None}}))) == may
    assert causes(check(before, with_variable(before, "unused", "x"))) == set()


def test_a_plain_group_rolls_for_a_new_name(check):
    before = cluster(plain=True)
    after = edited(
        before, "MachineDeployment", content(infrastructureRef={"name": "control-plane"})
    )
    assert check(before, after).effects == {"prod-md-0": 2}


def test_a_v1beta1_manifest_keeps_the_pins_that_it_cannot_see(check):
    before = cluster(md(pin=OLD), version=PATCHED)
    new = find(manifests(cluster(version=PATCHED, api="v1beta1")), "Cluster")
    result = check(before, [new])
    assert (result.findings, result.effects) == (set(), {})


@needs_recordings
@pytest.mark.parametrize("path", sorted(SHARED.glob("providers/manifests/*")), ids=lambda p: p.name)
def test_providers_own_manifests_pass(path):
    assert in_process("check", "--local", "-f", path, "-o", "json").blockers == set()
    again = in_process("check", "-f", path, "--against", path, "-o", "json")
    assert (again.blockers, again.effects) == (set(), {})


def scene(api):
    workers = md(), md("md-1", entry_annotations={DEFER: "", MARK: "{}"}), mp()
    objects = cluster(*workers, api=api, blueprint=class_patch("size", api))
    schema = {
        "type": "object",
        "properties": {"a": {"type": "string", "pattern": "x", "default": "x"}},
    }
    return [
        *with_variable(objects, "size", {"a": "x"}, schema),
        *cluster(name="edge", api=api, plain=True),
    ]


@pytest.mark.parametrize("api", ["v1beta2", "v1beta1"])
def test_no_edit_however_malformed_crashes_a_rule(save, api):
    chance, before = random.Random(11), scene(api)
    old = save(before)
    moved = [edited(before, "Cluster", topology(version=each)) for each in (NEW, OLD, "v1.29.0")]
    for _ in range(250):
        new = mangled(manifests(chance.choice(moved)), chance)
        against = chance.choice(
            [["--against", old], ["--local"], ["--against", save(mangled(before, chance))]]
        )
        form = chance.choice([[], ["-o", "json"], ["-o", "markdown"]])
        assert in_process("check", "-f", save(new), *against, *form).code in (0, 1, 3)


def random_edit(objects, chance):
    objects = copy.deepcopy(objects)
    spec, entry = (
        find(objects, "Cluster")["spec"]["topology"],
        entry_of(objects, chance.choice(["md-0", "md-1"])),
    )
    version = chance.choice(["v1.29.5", "v1.30.1", PATCHED, NEW, "v1.33.0", "latest"])
    edits = [
        lambda: spec.update(version=version),
        lambda: spec.update(variables=chance.choice([[], [{"name": "size", "value": {"a": 1}}]])),
        lambda: entry.update({chance.choice(["name", "class"]): "other"}),
        lambda: entry.pop("metadata", None),
        lambda: find(objects, "KubeadmControlPlane", "edge-control-plane")["spec"].update(
            version=version
        ),
        lambda: find(objects, "MachineDeployment", "edge-md-0")["spec"]["template"]["spec"].update(
            version=version
        ),
        lambda: find(objects, "ClusterClass")["spec"].pop("variables"),
    ]
    for edit in chance.sample(edits, 2):
        edit()
    return manifests(objects)


def test_both_api_versions_give_the_same_findings(check):
    for seed in range(80):
        newer, older = (
            check(scene(api), random_edit(scene(api), random.Random(seed))).json
            for api in ("v1beta2", "v1beta1")
        )
        for document in newer, older:
            document["findings"] = [
                each | {"file": "", "command": ""} for each in document["findings"]
            ]
        assert json.dumps(newer).replace("v1beta2", "v1beta1") == json.dumps(older)


def test_check_agrees_with_the_plan_of_a_command(check, offline):
    chance, versions, compared = random.Random(5), ["v1.29.5", OLD, PATCHED, NEW], 0
    for _ in range(200):
        spec, version = sorted(chance.choices(versions, k=2))
        plain = chance.random() < 0.3
        pins = [{}] if plain else [{}, {"pin": spec}, {"entry_annotations": {DEFER: ""}}]
        objects = cluster(md(spec=spec, **chance.choice(pins)), version=version, plain=plain)
        field = [] if plain else ["--mechanism=field"]
        words = chance.choice(
            [["pin", "md-0"], ["pin", "md-0", chance.choice(versions), *field], ["unpin", "md-0"]]
        )
        plan = offline(objects, *words, "-o", "json")
        # One apply cannot stand for two writes to the same object.
        written = [step["name"] for step in plan.json["steps"]]
        if written and len(written) == len(set(written)):
            checked = check(objects, plan.applied_to(objects))
            assert (checked.blockers, checked.effects) == (plan.blockers, plan.effects), words
            compared += 1
    assert compared > 100
