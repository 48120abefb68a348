"""`rotate` and `rebase` on a real API server."""

import json
import shlex

import pytest

from tests.support.fleet import cluster, condition, content, edited, find, md, merge
from tests.support.plugin import finish, in_process
from tests.support.recordings import SHARED, needs_recordings, provider_definitions
from tests.support.relay import refusal
from tests.support.scenes import far_cluster, with_other_class, with_variable
from tests.support.server import path_of

LARGE = "--set", "size=large", "--yes"
KEEN = {"status": {"conditions": [condition("TopologyReconciled", generation=999)]}}


def last_command(text):
    return shlex.split(text.rpartition("kubectl capi-version ")[2])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"plain": True}, ["rotate", "md-0", *LARGE]),
        ({}, ["rotate", "md-0", "--scope=class", *LARGE]),
        ({}, ["rotate", "control-plane", "--scope=cluster", *LARGE]),
        ({}, ["rebase", "prod", "other", "--var=zone=b", "--var=added=1", "--yes"]),
    ],
)
def test_the_printed_way_back_works(api, plugin, create, settings, words):
    objects = cluster(**settings)
    if not settings:
        objects = with_other_class(
            with_variable(objects, "zone", "a"), lambda each: with_variable(each, "added", None)
        )
    create(objects)

    def specs():
        return [api.get(each)["spec"] for each in objects]

    original = specs()
    result = plugin(*words)
    assert (result.code, specs() != original) == (0, True), result
    assert (plugin(*last_command(result.out), "--yes").code, specs()) == (0, original)


def test_a_refused_copy_stops_everything_before_anything_is_created(plugin, create, relay):
    create(cluster(plain=True))
    unknown = 'strict decoding error: unknown field "spec.template.spec.size"'
    relay.intercept = lambda request: request.method == "POST" and refusal(400, unknown)
    plugin("rotate", "md-0", *LARGE).failed(1, unknown)
    assert relay.writes == []


def test_a_failed_second_write_names_what_was_created_and_a_rerun_finishes(plugin, create, relay):
    create(cluster())
    relay.intercept = lambda request: (
        request.writes and request.method == "PATCH" and refusal(403, "no")
    )
    result = plugin("rotate", "md-0", *LARGE)
    assert result.code == 1
    assert (
        f"created ToyMachineTemplate/{json.loads(relay.writes[0].body)['metadata']['name']}"
        in result.err
    )
    relay.intercept = lambda request: None
    again = plugin(*last_command(result.err), "--yes", "-o", "json")
    assert (again.code, again.steps) == (0, ["patch standard"])


def test_the_reach_spans_namespaces_or_is_unchecked(api, plugin, create, namespace):
    create(cluster())
    api.create(far_cluster(namespace), other := api.namespace())
    words = "rotate", "md-0", *LARGE, "--scope=class", "--dry-run", "-o", "json"
    assert {each["namespace"] for each in plugin(*words).json["effects"]} == {namespace, other}
    user = api.grant([{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}], namespace)
    confined = plugin(*words, "--as", user)
    assert (confined.code, confined.findings) == (3, {("class-users-unseen", "unchecked")})
    assert plugin("rotate", "md-0", *LARGE, "--scope=cluster", "--as", user).code == 0


def test_wait_ends_only_when_the_value_has_arrived_and_the_old_machines_have_gone(
    api, plugin, create
):
    objects = cluster(md(replicas=1), extra=KEEN)
    made_from = find(objects, "MachineDeployment")["spec"]["template"]
    objects = create(edited(objects, "MachineSet", {"spec": {"template": made_from}}))
    deployment, machine_set = find(objects, "MachineDeployment"), find(objects, "MachineSet")
    process = plugin.start("rotate", "md-0", *LARGE, "--wait")
    assert "waiting for the new values to reach the template of md-0" in process.stderr.readline()
    process.stderr.readline()

    clone = (
        find(objects, "ToyMachineTemplate")
        | {"metadata": {"name": "clone"}}
        | content(size="large")
    )
    create([clone])
    api.patch(deployment, {"status": {"observedGeneration": 999}}, "/status")
    api.patch(deployment, content(infrastructureRef={"name": "clone"}))
    assert "md-0: Rolling" in process.stderr.readline()
    api.patch(machine_set, content(infrastructureRef={"name": "clone"}))
    result = finish(process)
    assert result.code == 0
    assert "prod/md-0 is made from a template with the new size." in result.out


@needs_recordings
@pytest.mark.serves("providers")
@pytest.mark.parametrize(
    ("manifest", "image"),
    [
        ("aws-plain", "ami-0123456789abcdef0"),
        ("aws-class", "ami-0123456789abcdef0"),
        ("azure-plain", "/subscriptions/a/resourceGroups/b/providers/Microsoft.Compute/images/c"),
        ("openstack-plain", "ubuntu-2404-kube-v1.30.2"),
        ("openstack-plain", "0b1c2d3e-0000-4000-8000-123456789abc"),
        ("vsphere-plain", "ubuntu-2404-kube-v1.30.2"),
        ("vsphere-class", "ubuntu-2404-kube-v1.30.2"),
    ],
)
def test_an_image_gives_a_template_that_the_real_crd_accepts(api, namespace, manifest, image):
    api.serve("providers", provider_definitions)
    path = SHARED / f"providers/manifests/{manifest}.yaml"
    groups = in_process("status", "-f", path, "-o", "json").groups
    assert len(groups) > 1
    for group in groups:
        plan = in_process("rotate", group, "--image", image, "-f", path, "-o", "json")
        template = merge(plan.json["steps"][0]["object"], {"metadata": {"namespace": namespace}})
        rehearsal = path_of(template, named=False) + "?dryRun=All&fieldValidation=Strict"
        assert image in json.dumps(api.call("POST", rehearsal, template))
