import pytest

from tests.support.fleet import (
    DEFER,
    HOLD,
    MARK,
    NEW,
    OLD,
    PATCHED,
    SKIP,
    THEN,
    Node,
    cluster,
    condition,
    cp,
    find,
    md,
    mp,
    without,
)

APIS = pytest.mark.parametrize("api", ["v1beta2", "v1beta1"])
PAUSED = {"spec": {"paused": True}}
EKS = f"{OLD}-eks-cb19647"
ROTATED = "* ToyMachine is not up-to-date"


def case(name, groups, expected, note="", **settings):
    return pytest.param(groups, settings, expected, note, id=name)


@APIS
@pytest.mark.parametrize(
    ("groups", "settings", "expected", "note"),
    [
        case("settled", [md()], "Current"),
        case("no replicas", [md(replicas=0)], "Current"),
        case("vendor suffix", [md(nodes=[Node(OLD, EKS)] * 2)], "Current"),
        case("upgraded in place", [md(nodes=[Node(OLD, NEW)] * 2)], "Rolling", version=NEW),
        case("half way", [md(nodes=[OLD, NEW])], "Upgrading", version=NEW),
        case("never boots", [md(nodes=[OLD, OLD, Node(NEW, None)])], "Upgrading", version=NEW),
        case("new build", [md(nodes=[f"{OLD}+a.1"] * 2)], "Upgrading", version=f"{OLD}+a.2"),
        case(
            "updating in place",
            [md(nodes=[Node(NEW, OLD, updating=True), NEW])],
            "Upgrading",
            version=NEW,
        ),
        case("wrong image", [md(nodes=[Node(OLD, "v1.29.5")] * 2)], "Drifted", "wrong image"),
        case("new template", [md(nodes=[OLD, Node(OLD, OLD, ROTATED)])], "Rolling"),
        case("no node yet", [md(nodes=[Node(OLD, None)] * 2)], "Provisioning"),
        case("no machine yet", [md(nodes=[])], "Provisioning"),
        case(
            "after the control plane",
            [cp(nodes=[OLD, NEW]), md(spec=OLD)],
            "Waiting",
            "after control-plane",
            version=NEW,
        ),
        case(
            "after a peer",
            [md("first", nodes=[OLD, NEW]), md(spec=OLD)],
            "Waiting",
            "after first",
            version=NEW,
        ),
        case("paused at rest", [md()], "Current", extra=PAUSED),
        case("paused", [md(spec=OLD)], "Blocked", "paused", version=NEW, extra=PAUSED),
        case("group paused", [md(nodes=[OLD], extra=PAUSED)], "Blocked", "paused"),
        case("failing at rest", [md()], "Current", failing=True),
        case("failing", [md(spec=OLD)], "Blocked", "reconciling", version=NEW, failing=True),
        case(
            "on delete",
            [md(nodes=[OLD, OLD], extra={"spec": {"strategy": {"type": "OnDelete"}}})],
            "Blocked",
            "OnDelete",
            version=NEW,
        ),
        case(
            "after a hold",
            [md("first", spec=OLD, entry_annotations={HOLD: ""}), md(spec=OLD)],
            "Blocked",
            "held by first",
            version=PATCHED,
        ),
        case(
            "deferred",
            [md(spec=OLD, entry_annotations={DEFER: ""})],
            "Pinned",
            "cannot add machines",
            version=PATCHED,
        ),
        case(
            "deferred and scaled",
            [md(spec=OLD, entry_annotations={DEFER: ""}, entry={"replicas": 3})],
            "Blocked",
            "not scaled",
            version=NEW,
        ),
        case(
            "stranded and short",
            [md(spec=OLD, entry_annotations={DEFER: ""}, nodes=[OLD], preflight="Any")],
            "Blocked",
            "KubeadmVersionSkew",
            version=NEW,
        ),
        case(
            "short only until its turn",
            [md(spec=OLD, nodes=[OLD], preflight="KubeadmVersionSkew")],
            "Waiting",
            version=NEW,
        ),
        case("deleting", [md()], "Deleting", extra={"metadata": {"deletionTimestamp": THEN}}),
        case("plain, behind", [md(spec=OLD)], "Behind", version=PATCHED, plain=True),
        case("plain, ahead", [md(spec=PATCHED)], "Blocked", "ahead", plain=True),
        case(
            "plain, a minor ahead",
            [md(spec=NEW, nodes=[OLD, OLD], preflight="KubernetesVersionSkew")],
            "Blocked",
            "KubernetesVersionSkew",
            plain=True,
        ),
    ],
)
def test_the_state_of_a_deployment(offline, api, groups, settings, expected, note):
    shown = offline(cluster(*groups, api=api, **settings), "status", "-o", "json").groups
    group = shown.get("md-0") or shown["prod-md-0"]
    assert group["state"] == expected
    assert note in group["note"]


@APIS
def test_running_counts_nodes_and_not_specs(offline, api):
    objects = cluster(cp(replicas=3, nodes=[OLD, OLD, OLD, Node(NEW, None)]), version=NEW, api=api)
    group = offline(objects, "status", "-o", "json").groups["control-plane"]
    assert (group["spec"], group["running"], group["runningSource"]) == (NEW, {OLD: 3}, "kubelet")


@pytest.mark.parametrize(
    ("api", "pool", "expected"),
    [
        ("v1beta2", mp(nodes=[OLD, NEW]), ("Upgrading", {OLD: 1, NEW: 1}, "kubelet")),
        ("v1beta1", mp(nodes=[OLD, NEW]), ("Upgrading", {OLD: 1, NEW: 1}, "kubelet")),
        ("v1beta2", mp(nodes=[OLD] * 2, has_machines=False), ("Upgrading", {OLD: 2}, "kubelet")),
        ("v1beta1", mp(has_machines=False), ("Unknown", {}, "none")),
        ("v1beta2", mp(nodes=["v1.31.9"] * 2), ("Drifted", {"v1.31.9": 2}, "kubelet")),
    ],
)
def test_pools_with_and_without_machines(offline, api, pool, expected):
    group = offline(cluster(pool, version=NEW, api=api), "status", "-o", "json").groups["mp-0"]
    assert (group["state"], group["running"], group["runningSource"]) == expected


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ({"version": "1.31"}, ("Current", {"v1.31": None}, "reported")),
        ({"version": "1.30"}, ("Upgrading", {"v1.30": None}, "reported")),
        ({"ready": True}, ("Unknown", {}, "none")),
        ({"ready": False}, ("Provisioning", {}, "none")),
    ],
)
def test_a_hosted_control_plane_is_known_by_what_it_reports(offline, status, expected):
    hosted = cp("HostedControlPlane", has_machines=False, extra={"spec": {"replicas": None}})
    objects = cluster(hosted, md(spec=NEW), version="v1.31", plain=True)
    find(objects, "HostedControlPlane")["status"] = status
    groups = offline(objects, "status", "-o", "json").groups
    group = groups["control-plane"]
    assert (group["state"], group["running"], group["runningSource"]) == expected
    assert groups["prod-md-0"]["state"] == "Current"


@pytest.mark.parametrize(
    ("worker", "plain", "mechanism"),
    [
        (md(pin=OLD), False, "field"),
        (md(spec=OLD, entry_annotations={DEFER: ""}), False, "annotation"),
        (mp(spec=OLD, entry_annotations={HOLD: ""}), False, "annotation"),
        (md(spec=OLD, extra={"metadata": {"annotations": {MARK: '{"format":1}'}}}), True, "plain"),
    ],
)
def test_pins_of_every_mechanism_are_shown(offline, worker, plain, mechanism):
    result = offline(cluster(worker, version=NEW, plain=plain), "status", "-o", "json")
    *_, group = result.groups.values()
    assert (group["state"], group["desired"]) == ("Pinned", OLD)
    assert group["pin"] == {"version": OLD, "mechanism": mechanism}


def test_a_skipped_check_lets_a_pinned_group_add_machines(offline):
    skipping = {"metadata": {"annotations": {SKIP: "KubeadmVersionSkew"}}}
    objects = cluster(md(pin=OLD, extra=skipping), md("md-1", pin=OLD), version=NEW)
    assert [row["NOTE"] for row in offline(objects, "status").rows] == [
        "",
        "",
        "cannot add machines",
    ]


def test_a_held_worker_stalls_a_chained_upgrade(offline):
    step = "v1.33.2"
    objects = cluster(
        cp(spec=step),
        md(spec=OLD, entry_annotations={DEFER: ""}),
        version="v1.34.2",
        extra={"status": {"workers": {"upgradePlan": [{"version": step}]}}},
    )
    group = offline(objects, "status", "-o", "json").groups["control-plane"]
    assert group["state"] == "Blocked"
    assert "md-0" in group["note"]


def test_without_machines_an_unsettled_group_is_only_reported(offline):
    objects = cluster(md(nodes=[OLD, OLD, Node(NEW, None)]), version=NEW)
    groups = offline(without(objects, "Machine"), "status", "-o", "json").groups
    assert groups["md-0"]["runningSource"] == "reported"
    assert groups["control-plane"]["runningSource"] == "kubelet"


def test_a_manifest_runs_nothing(offline):
    objects = without(cluster(plain=True), "Machine", "MachineSet")
    for each in objects:
        each.pop("status", None)
        del each["metadata"]["uid"]
    groups = offline(objects, "status", "-o", "json").groups.values()
    assert [(group["state"], group["running"]) for group in groups] == [("Unknown", {})] * 2


@pytest.mark.parametrize(
    ("worker", "words"),
    [
        (md(spec="latest", nodes=[OLD]), "'latest', which is not a version"),
        (md(extra={"spec": {"template": []}}), "spec.template is not a map"),
        (md(extra={"status": {"replicas": "2"}}), "status.replicas is not a whole number"),
        (md(entry={"version": 1.3}), "version is not text"),
        (md(nodes=[Node(OLD, "dev")]), "is 'dev'"),
    ],
)
def test_a_malformed_object_spoils_only_its_own_row(offline, worker, words):
    result = offline(cluster(worker, md("md-1")), "status", "-o", "json")
    assert result.states == {"control-plane": "Current", "md-0": "Unknown", "md-1": "Current"}
    assert words in result.groups["md-0"]["note"]


def test_a_machine_whose_node_has_gone_runs_nothing(offline):
    objects = cluster(md(nodes=[OLD, NEW]), version=NEW)
    gone = condition("NodeReady", False, "NodeDeleted", "Node has been deleted")
    find(objects, "Machine", "prod-md-0-x7k2p-0")["status"]["conditions"].append(gone)
    assert offline(objects, "status", "-o", "json").groups["md-0"]["running"] == {NEW: 1}


@pytest.mark.parametrize(("external", "expected"), [(False, "Provisioning"), (True, "Current")])
def test_an_initialized_control_plane_needs_nodes_unless_external(offline, external, expected):
    status = {"initialized": True, "readyReplicas": 1, "externalManagedControlPlane": external}
    objects = cluster(cp("K0sControlPlane", nodes=[Node(OLD, None)], extra={"status": status}))
    assert offline(objects, "status", "-o", "json").states["control-plane"] == expected
