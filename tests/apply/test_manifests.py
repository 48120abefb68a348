"""--write-to and -o patch."""

import copy
import difflib
import itertools
import json
import subprocess

import pytest
import yaml

from kubectl_capi_version.apply.yaml_text import YamlText, spliced
from tests.support.crds import serving
from tests.support.fleet import (
    DEFER,
    OLD,
    PATCHED,
    annotations_of,
    cluster,
    content,
    edited,
    entry_of,
    find,
    manifests,
    md,
    mp,
)
from tests.support.plugin import in_process
from tests.support.recordings import SHARED, needs_recordings
from tests.support.scenes import with_other_class

MANIFEST = """\
# Production, Zürich
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
    name: prod
spec:
    topology:
        classRef: {name: standard}
        version: "v1.30.2"   # patched monthly
        workers:
            machineDeployments:
            -   class: general
                name: md-0
                replicas: 2 # at night too

# The end of the cluster
---
apiVersion: v1
kind: ConfigMap
metadata: {name: prod}
data: {version: v1.30.2}"""
UPGRADED = MANIFEST.replace('"v1.30.2"', '"v1.30.9"')
UPGRADE = ("upgrade", "prod", PATCHED)
SMALLER = ("--set", "size=tiny")
PROVIDERS = sorted(SHARED.glob("providers/manifests/*"))
COMMANDS = [
    (*UPGRADE, "--allow=stranded-group"),
    ("pin", "md-0", "--reason", "old: driver"),
    ("pin", "md-0", "--mechanism", "annotation"),
    ("unpin", "held"),
    ("rebase", "prod", "other"),
    ("rotate", "prod/md-0", *SMALLER, "--scope", "class"),
    ("rotate", "prod/md-0", *SMALLER, "--scope", "cluster"),
]


@pytest.fixture
def git(tmp_path):
    (tmp_path / "git").mkdir()
    return tmp_path / "git"


def read(path):
    return [each for each in yaml.safe_load_all(path.read_text()) if each]


def scene(api="v1beta2"):
    held = md("held", entry_annotations={DEFER: ""})
    return with_other_class(cluster(md(), held, mp(), api=api))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_all_else_stays_byte_for_byte(offline, git, encoding, line_end):
    def saved(text):
        return text.replace("\n", line_end).encode(encoding)

    file = git / "prod.yaml"
    file.write_bytes(saved(MANIFEST))
    file.chmod(0o640)
    result = offline(cluster(), *UPGRADE, "--write-to", git)
    assert '+        version: "v1.30.9"   # patched monthly\n' in result.out
    assert (result.code, file.read_bytes()) == (0, saved(UPGRADED))
    assert (file.stat().st_mode & 0o777, list(git.iterdir())) == (0o640, [file])
    assert "Nothing to write" in offline(cluster(), *UPGRADE, "--write-to", git).out


def test_a_dry_run_prints_the_diff_alone(offline, git):
    (git / "prod.yaml").write_text(MANIFEST)
    assert "+++ " in offline(cluster(), *UPGRADE, "--write-to", git, "--dry-run").out
    assert (git / "prod.yaml").read_text() == MANIFEST


@pytest.mark.parametrize("mechanism", ["field", "annotation"])
@pytest.mark.parametrize("style", ["block", "json"])
def test_unpin_undoes_pin(offline, git, mechanism, style):
    text = MANIFEST if style == "block" else json.dumps(next(yaml.safe_load_all(MANIFEST)))
    (file := git / "prod.yaml").write_text(text)
    pin = ("pin", "md-0", "--mechanism", mechanism, "--reason", "it's # late")
    live = offline(cluster(), *pin, "-o", "json").applied_to(cluster())
    assert offline(cluster(), *pin, "--write-to", file).code == 0
    assert entry_of(read(file)) == entry_of(live)
    assert offline(live, "unpin", "md-0", "--write-to", file).code == 0
    assert file.read_text() == text


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ([MANIFEST.replace("name: prod", "name: other")], "is in no file"),
        ([MANIFEST, MANIFEST], "0.yaml and "),
        ([MANIFEST.replace('"v1.30.2"', "${VERSION}")], "comes from a template"),
        ([MANIFEST.replace('"v1.30.2"', "{{ .Values.version }}")], "0.yaml"),
        ([MANIFEST.replace('"v1.30.2"', "&version v1.30.2")], "anchor"),
        ([MANIFEST.replace('"v1.30.2"', "*v").replace("spec:", "x: &v v1.30.2\nspec:")], "anchor"),
        ([MANIFEST.replace('"v1.30.2"', "v1.29.0")], "the checkout is stale"),
        ([json.dumps(manifests(cluster())[0]) + "{}"], "cannot also be read as YAML"),
    ],
)
def test_it_refuses_what_it_cannot_edit_for_certain(offline, git, files, words):
    for number, text in enumerate(files):
        (git / f"{number}.yaml").write_text(text)
    result = offline(cluster(), *UPGRADE, "--write-to", git)
    assert result.code == 1
    assert all(each in result.err for each in (words, str(git), "-o patch")), result.err
    assert [path.read_text() for path in sorted(git.iterdir())] == files


def test_it_writes_in_the_manifests_own_api_version(offline, git):
    (file := git / "all.yaml").write_text(yaml.safe_dump_all(manifests(scene("v1beta1"))))
    assert offline(scene(), "rebase", "prod", "other", "--write-to", git).code == 0
    topology = find(read(file), "Cluster")["spec"]["topology"]
    assert (topology["class"], "classRef" in topology) == ("other", False)


def test_a_field_pin_is_never_written_in_v1beta1(plugin, create, git):
    create(cluster())
    (git / "prod.yaml").write_text(MANIFEST.replace("v1beta2", "v1beta1"))
    result = plugin("pin", "md-0", "--mechanism=field", "--write-to", git)
    assert (result.code, "pin-field-ignored" in result.err) == (3, True)
    assert plugin("pin", "md-0", "--write-to", git).code == 0
    assert DEFER in annotations_of(entry_of(read(git / "prod.yaml")))


def test_a_copy_goes_beside_its_original_and_shows_no_secret(offline, git):
    live = edited(cluster(plain=True), "ToyMachineTemplate", content(password="hunter2"), "worker")
    (file := git / "all.yaml").write_text(yaml.safe_dump_all(manifests(live)))
    result = offline(live, "rotate", "prod-md-0", *SMALLER, "--write-to", git)
    assert (result.code, "hunter2" in result.out + result.err) == (0, False)
    old, new, _ = (each for each in read(file) if each["kind"] == "ToyMachineTemplate")
    assert new["spec"] == edited([old], old["kind"], content(size="tiny"))[0]["spec"]
    assert "hunter2" not in offline(live, "rotate", "prod-md-0", *SMALLER, "-o", "patch").out


def test_a_plain_cluster_moves_one_commit_at_a_time(offline, git):
    live = cluster(plain=True)
    (file := git / "all.yaml").write_text(yaml.safe_dump_all(manifests(live)))
    assert "Next comes" in offline(live, *UPGRADE, "--write-to", git).out
    assert find(read(file), "KubeadmControlPlane")["spec"]["version"] == PATCHED
    assert find(read(file), "MachineDeployment")["spec"]["template"]["spec"]["version"] == OLD


@pytest.mark.parametrize("how", ["--server-side=false", "--server-side"])
@pytest.mark.parametrize(
    ("version", "command"),
    [
        *(("v1beta2", each) for each in COMMANDS),
        *(serving("v1beta1", "v1beta1", each) for each in COMMANDS[2:]),
    ],
)
def test_applied_manifests_give_what_the_live_command_gives(
    plugin, api, namespace, git, version, command, how
):
    def apply(namespace):
        words = ["kubectl", "apply", how, "--validate=false", "-n", namespace, "-f", git]
        subprocess.run(words, env=plugin.env, check=True, capture_output=True)

    def spec(item, namespace):
        found = api.get(item | {"metadata": item["metadata"] | {"namespace": namespace}})
        # In v1beta1, an entry's empty metadata is the same as none.
        return json.dumps(found["spec"]).replace('"metadata": {}, ', ""), annotations_of(found).get(
            "capi-version/pin"
        )

    objects, twin = scene(version), api.namespace()
    declared = manifests(objects)
    for each in declared:
        del each["metadata"]["namespace"]
    (file := git / "all.yaml").write_text(yaml.safe_dump_all(declared))
    api.create(copy.deepcopy(objects), twin)
    apply(namespace)
    made = {(each["kind"], each["metadata"]["name"]) for each in declared}
    api.create([o for o in objects if (o["kind"], o["metadata"]["name"]) not in made], namespace)
    for each in objects[0], find(objects, "ClusterClass"):
        each["metadata"]["namespace"] = namespace
    reference = {"spec": {"controlPlaneRef": objects[0]["spec"]["controlPlaneRef"]}}
    api.patch(objects[0], reference)
    for each in objects[0], find(objects, "ClusterClass"):
        status = json.dumps(each["status"]).replace('Generation": 1', 'Generation": 2')
        api.patch(each, {"status": json.loads(status)}, "/status")

    result = plugin(*command, "--write-to", git)
    assert (result.code, read(file) != declared) == (0, True), result
    apply(namespace)
    assert plugin(*command, "-n", twin, "--yes").code == 0
    for item in read(file):
        assert spec(item, namespace) == spec(item, twin)


def kustomized(programs, git, base, patch, **more):
    (git / "base.yaml").write_text(yaml.safe_dump_all(base))
    (git / "patch.yaml").write_text(patch)
    target = json.loads(patch.splitlines()[0].partition("target: ")[2])
    listing = {"resources": ["base.yaml"], "patches": [{"path": "patch.yaml", "target": target}]}
    (git / "kustomization.yaml").write_text(json.dumps(listing | more))
    built = subprocess.check_output([programs / "kubectl", "kustomize", git], env={})
    return list(yaml.safe_load_all(built))


@pytest.mark.parametrize("command", COMMANDS[:6])
def test_kustomize_applies_the_patch(offline, programs, git, command):
    live = scene()
    *_, patch = offline(live, *command, "-o", "patch").out.split("---\n")
    built = kustomized(programs, git, manifests(live), patch)
    expected = manifests(offline(live, *command, "-o", "json").applied_to(live))
    for kind, name in ("Cluster", "prod"), ("ClusterClass", "standard"):
        assert find(built, kind, name) == find(expected, kind, name)


def test_a_patch_reaches_its_cluster_and_no_namesake(offline, programs, git):
    def versions(base, **more):
        built = kustomized(programs, git, base, patch, **more)
        return {o["metadata"]["namespace"]: o["spec"]["topology"]["version"] for o in built}

    patch = offline(cluster(namespace="a"), *UPGRADE, "-o", "patch").out
    own, namesake = (manifests(cluster(namespace=name))[0] for name in ("a", "ab"))
    assert versions([own, namesake]) == {"a": PATCHED, "ab": OLD}
    del own["metadata"]["namespace"]
    assert versions([own], namespace="a") == {"a": PATCHED}


@needs_recordings
@pytest.mark.parametrize("path", PROVIDERS, ids=lambda path: path.name)
def test_a_field_added_to_every_document_of_a_provider_comes_out_again(path):
    def changed(text, old, new):
        parsed = YamlText(text)
        edits = map(parsed.edits, parsed.documents, old, new)
        return spliced(text, itertools.chain(*edits))

    text = path.read_text()
    old = list(yaml.safe_load_all(text))
    new = [each and each | {"spec": each.get("spec", {}) | {"added": ["a"]}} for each in old]
    assert list(yaml.safe_load_all(longer := changed(text, old, new))) == new
    assert changed(longer, new, old) == text


@needs_recordings
@pytest.mark.parametrize(
    "path", [p for p in PROVIDERS if "\nkind: Cluster\n" in p.read_text()], ids=lambda p: p.name
)
def test_a_providers_manifest_changes_in_its_version_alone(git, path):
    (file := git / path.name).write_bytes(path.read_bytes())
    (found,) = in_process("status", "-f", path, "-o", "json").json["clusters"]
    old = found["desired"]
    new = old.replace("1.30.2", "1.30.99")
    # Manifests alone show nothing of what runs.
    allow = ["--allow=upgrade-in-progress", "--allow=old-version-named"]
    result = in_process("upgrade", found["name"], new, "-f", path, "--write-to", git, *allow)
    assert result.code == 0, result
    lines = difflib.ndiff(*(each.read_text().splitlines(True) for each in (path, file)))
    before, after = (line[2:] for line in lines if line[0] in "-+")
    assert after == before.replace(old.lstrip("v"), new.lstrip("v"))


def test_a_pin_goes_after_an_alias_and_not_after_its_anchor(offline, git):
    text = MANIFEST.replace("replicas: 2", "replicas: *two").replace("spec:", "x: &two 2\nspec:")
    (file := git / "prod.yaml").write_text(text)
    assert offline(cluster(), "pin", "md-0", "--mechanism=field", "--write-to", git).code == 0
    assert file.read_text() == text.replace("too\n", f"too\n{' ' * 16}version: {OLD}\n")


def test_an_empty_namespace_is_none(offline, git):
    (git / "prod.yaml").write_text(
        MANIFEST.replace("name: prod\n", 'name: prod\n    namespace: ""\n')
    )
    assert "Wrote 1 file" in offline(cluster(), *UPGRADE, "--write-to", git).out


def test_a_live_pin_can_be_brought_into_git_afterwards(offline, git):
    pin = "pin", "md-0", "--mechanism=annotation"
    live = offline(cluster(), *pin, "-o", "json").applied_to(cluster())
    (file := git / "prod.yaml").write_text(MANIFEST)
    assert "Wrote 1 file" in offline(live, *pin, "--write-to", git).out
    assert entry_of(read(file)) == entry_of(live)
    assert "Nothing to write" in offline(live, *pin, "--write-to", git).out
    assert DEFER in offline(live, *pin, "-o", "patch").out


def test_a_version_that_only_the_cluster_has_is_not_called_written(offline, git):
    (git / "prod.yaml").write_text(MANIFEST)
    result = offline(cluster(version=PATCHED), *UPGRADE, "--write-to", git)
    assert (result.code, "never committed" in result.err) == (1, True)
