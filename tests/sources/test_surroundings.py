"""`check` against a live cluster."""

import pytest

from tests.support.crds import serving
from tests.support.fleet import (
    NEW,
    OLD,
    cluster,
    content,
    edited,
    entry_of,
    find,
    manifests,
    md,
    topology,
)
from tests.support.scenes import repointed, with_variable
from tests.support.server import until


@pytest.fixture
def live_check(plugin, save):
    return lambda objects, *flags: plugin(
        "check", "-f", save(manifests(objects)), "-o", "json", *flags
    )


@pytest.mark.parametrize("version", [serving("pinning", "v1beta2"), serving("v1beta1", "v1beta1")])
@pytest.mark.parametrize("plain", [False, True])
def test_a_server_gives_what_its_saved_objects_do(create, live_check, check, relay, version, plain):
    before = cluster(md(nodes=[OLD, NEW]), version=NEW, api=version, plain=plain)
    before = create(edited(before, "ToyMachineTemplate", content(image=NEW), "control-plane"))
    edit = (
        ("KubeadmControlPlane", {"spec": {"version": "v1.33.0"}})
        if plain
        else ("Cluster", topology(version="v1.33.0"))
    )
    after = edited(edited(before, *edit), "ToyMachineTemplate", content(size="large"))
    live, saved = live_check(after), check(before, manifests(after))
    assert (live.findings, live.effects) == (saved.findings, saved.effects)
    assert live.blockers >= {"minor-skipped", "template-edited", "old-version-named"}
    assert {request.method for request in relay.requests} == {"GET"}


def test_one_v1beta1_cluster_with_no_namespace_is_judged_in_the_contexts(create, plugin, save):
    create(cluster())
    new = find(manifests(cluster(version="v1.30.1", api="v1beta1")), "Cluster")
    del new["metadata"]["namespace"]
    result = plugin("check", "-f", save([new]), "-o", "json")
    assert result.blockers == {"version-decreased", "patch-rollback"}


def test_a_class_is_judged_against_other_namespaces(api, create, live_check, namespace):
    before = create(cluster())
    far = edited(cluster(name="far"), "Cluster", topology(classRef={"namespace": namespace}))
    api.create(far, api.namespace())
    new = [find(repointed(with_variable(before, "zone", None, required=True)), "ClusterClass")]
    result = live_check(new)
    assert {(each["rule"], each["cluster"]) for each in result.json["findings"]} == {
        ("variable-required", "prod"),
        ("variable-required", "far"),
        ("template-missing", None),
    }
    user = api.grant([{"apiGroups": ["*"], "resources": ["*"], "verbs": ["list"]}], namespace)
    confined = live_check(new, "--as", user)
    assert confined.findings == result.findings | {("class-users-unseen", "unchecked")}


@pytest.mark.parametrize(
    "blockers", [serving("pinning", set()), serving("v1beta2", {"pin-field-ignored"})]
)
def test_a_pin_field_is_judged_by_the_servers_schema(api, create, live_check, blockers):
    after = create(cluster())
    entry_of(after)["version"] = OLD
    published = "/openapi/v3/apis/cluster.x-k8s.io/v1beta2"
    until(lambda: b"machineDeployments" in api.send("GET", published).data, "the schema")
    assert live_check([find(after, "Cluster")]).blockers == blockers
