import json

import pytest

from tests.support.crds import serving
from tests.support.fleet import NEW, OLD, SKIP, Node, cluster, cp, find, md, mp, without
from tests.support.relay import Reply, refusal
from tests.support.scenes import with_other_class

UPGRADING = md(nodes=[OLD, OLD, Node(NEW, None)]), mp(spec=OLD)


def lists_of(relay, resource):
    return [each.path for each in relay.requests if f"/{resource}?" in each.path]


@pytest.mark.parametrize("version", [serving("pinning", "v1beta2"), serving("v1beta1", "v1beta1")])
@pytest.mark.parametrize("plain", [False, True])
def test_a_server_reads_as_its_saved_objects_do(api, plugin, create, offline, version, plain):
    objects = create(cluster(*UPGRADING, version=NEW, api=version, plain=plain))
    live = plugin("status", "-o", "json")
    assert (live.code, live.err) == (0, "")
    assert live.groups == offline(list(map(api.get, objects)), "status", "-o", "json").groups
    assert "Upgrading" in live.states.values()


def test_status_imports_only_what_it_uses(plugin, create):
    create(cluster())
    imports = plugin("status", env={"PYTHONVERBOSE": "1"}).err
    assert "import 'kubernetes.client.rest'" in imports
    assert "import 'kubernetes.client.models'" not in imports
    assert "import 'kubectl_capi_version.plans.draft'" not in imports


def test_a_plan_lists_nothing_twice(plugin, create, relay):
    create(with_other_class(cluster()))
    assert plugin("rebase", "prod", "other", "--dry-run").code == 0
    lists = [each.path for each in relay.requests if "limit=" in each.path]
    assert len(lists) == len({*lists}) > 0


def test_any_control_plane_is_found_through_the_reference(plugin, create):
    create(cluster(cp("HostedControlPlane", has_machines=False)))
    group = plugin("status", "-o", "json").groups["control-plane"]
    assert (group["kind"], group["state"]) == ("HostedControlPlane", "Current")
    assert group["runningSource"] == "reported"


def test_a_control_plane_kind_that_is_not_installed_spoils_only_its_row(plugin, create):
    create(without(cluster(cp("GoneControlPlane", has_machines=False)), "GoneControlPlane"))
    result = plugin("status", "-o", "json")
    assert result.states == {"control-plane": "Unknown", "md-0": "Current"}
    assert "gonecontrolplanes" in result.err


def test_clusters_are_selected_on_the_server(api, plugin, create, namespace):
    mine = {"metadata": {"labels": {"test": namespace}}}
    create([*cluster(extra=mine), *cluster(name="dev", plain=True)])
    api.create(cluster(name="far", extra=mine), other := api.namespace())

    def clusters(*flags):
        return {row["CLUSTER"] for row in plugin(*flags).rows}

    assert clusters("status") == {"prod", "dev"}
    assert clusters("status", "dev") == {"dev"}
    assert clusters("-n", other, "status") == clusters("status", f"-n={other}") == {"far"}
    assert clusters("status", "-A", "-l", f"test={namespace}") == {"prod", "far"}


@pytest.mark.parametrize("name", ["prud", "prod,a=b)", "p" * 253])
def test_an_unknown_name_stays_a_name(plugin, create, name):
    create(cluster())
    plugin("status", name).failed(1, f'no cluster "{name}"', "prod")


def test_only_the_machines_of_unsettled_clusters_are_read(plugin, create, relay):
    create(cluster(name="calm", plain=True))
    assert set(plugin("status", "-o", "json").states.values()) == {"Current"}
    assert len(relay.requests) == 4
    assert all(each.headers["Accept-Encoding"] == "gzip" for each in relay.requests)
    create(cluster(*UPGRADING, version=NEW))
    plugin("status")
    (asked,) = lists_of(relay, "machines")
    assert "prod" in asked
    assert "calm" not in asked


def test_a_skip_on_the_bootstrap_template_is_read_when_it_matters(api, plugin, create):
    template = find(create(cluster(md(pin=OLD), version=NEW)), "KubeadmConfigTemplate")
    assert plugin("status").rows[1]["NOTE"] == "cannot add machines"
    api.patch(template, {"metadata": {"annotations": {SKIP: "KubeadmVersionSkew"}}})
    assert plugin("status").rows[1]["NOTE"] == ""


def test_a_long_list_is_paged_and_begun_again_if_it_expires(plugin, create, relay):
    create(cluster(md(nodes=[OLD] * 501 + [NEW]), version=NEW))
    expiries = [refusal(410, "the continue token has expired")]
    relay.intercept = lambda each: "continue=" in each.path and expiries and expiries.pop()
    assert plugin("status", "-o", "json").groups["md-0"]["running"] == {OLD: 501, NEW: 1}
    assert len(lists_of(relay, "machines")) == 4


def test_a_request_is_retried_only_when_the_server_asks(plugin, create, relay):
    create(cluster())
    replies = [refusal(429, "slow down", Retry_After="0"), refusal(500, "busy", Retry_After="0")]
    relay.intercept = lambda each: "/clusters?" in each.path and replies and replies.pop()
    assert plugin("status").code == 0
    assert len(lists_of(relay, "clusters")) == 3
    replies.append(refusal(500, "etcd is away"))
    plugin("status").failed(1, "etcd is away")


def test_a_warning_from_the_server_is_shown_once(plugin, create, relay):
    create(cluster())
    warning = {"Warning": '299 - "this \\"API\\" is old"'}
    relay.intercept = lambda each: Reply(200, relay.forward(each).body, warning)
    assert plugin("status").err == 'Warning: this "API" is old\n'


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", json.dumps({"ok": True}).encode()])
def test_a_server_that_is_not_kubernetes_is_named(plugin, relay, body):
    relay.intercept = lambda each: Reply(200, body)
    plugin("status").failed(1, "is this a Kubernetes API server?")


@pytest.mark.serves("nothing")
def test_a_server_without_cluster_api_says_so(plugin):
    plugin("status").failed(1, "Cluster API is not installed")


def may_list(*resources):
    return [{"apiGroups": ["*"], "resources": list(resources), "verbs": ["list"]}]


def test_a_confined_user_gets_what_they_may_see(api, plugin, create, namespace):
    create(cluster(*UPGRADING, version=NEW))
    user = api.grant(may_list("clusters", "machinedeployments", "machines"), namespace)
    result = plugin("status", "--as", user, "-o", "json")
    assert result.code == 0
    assert result.states == {"control-plane": "Unknown", "md-0": "Upgrading", "mp-0": "Unknown"}
    assert result.groups["md-0"]["running"] == {OLD: 2}
    for resource in "kubeadmcontrolplanes", "machinepools", "machinesets":
        assert f'cannot list resource "{resource}"' in result.err
    assert len(result.json["gaps"]) == 3
    plugin("status", "-A", "--as", user).failed(1, 'cannot list resource "clusters"')


def test_exit_code_does_not_vouch_for_workers_that_it_cannot_list(api, plugin, create, namespace):
    create(cluster(md(spec=OLD), version=NEW, plain=True))
    user = api.grant(may_list("clusters", "kubeadmcontrolplanes"), namespace)
    result = plugin("status", "--exit-code", "--as", user)
    assert [row["STATE"] for row in result.rows] == ["Current"]
    assert result.code == 1
