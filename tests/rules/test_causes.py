import json
from datetime import datetime, timezone

import pytest

from tests.support.fleet import (
    DEFER,
    HOLD,
    INFRA,
    NEW,
    OLD,
    PATCHED,
    THEN,
    Node,
    cluster,
    condition,
    content,
    cp,
    edited,
    md,
    mp,
)
from tests.support.plugin import in_process
from tests.support.recordings import each_state
from tests.support.scenes import class_patch, repointed

GATE_OFF = "Forbidden: only if ClusterTopologyWorkerVersionPinning is enabled"
HOOK = "pre-drain.delete.hook.machine.cluster.x-k8s.io/backup"
SECOND = "prod-md-0-x7k2p-1"
WORKER, SET = "MachineDeployment/prod-md-0-x7k2p", "MachineSet/prod-md-0-x7k2p-s"
CONTROL_PLANE = "KubeadmControlPlane/prod-control-plane-x7k2p"
HALF_WAY = cluster(md(nodes=[NEW, OLD]), md("md-1", spec=OLD), version=NEW)
BOOTING = cluster(md(nodes=[OLD, Node(NEW, None)]), version=NEW)


def causes(result):
    (found,) = result.json["clusters"]
    return [each for each in found["findings"] if "groups" in each]


def conditions(*listed):
    return {"status": {"conditions": list(listed)}}


def leaving(reason, message):
    going = {"metadata": {"deletionTimestamp": THEN, "finalizers": ["example.com/backup"]}}
    return edited(
        HALF_WAY,
        "Machine",
        going | conditions(condition("Deleting", True, reason, message)),
        SECOND,
    )


def stalled(message, reason="ClusterUpgrading", **more):
    extra = conditions(condition("TopologyReconciled", False, reason, message)) | more
    return cluster(cp(spec=OLD), md(spec=OLD), version=NEW, extra=extra)


def with_a_provider_machine(objects):
    reference = {"apiGroup": INFRA, "kind": "AWSMachine", "name": "m"}
    theirs = {
        "apiVersion": f"{INFRA}/v1beta2",
        "kind": "AWSMachine",
        "metadata": {"name": "m"},
        "spec": {"ami": {"id": "ami-bad"}},
    } | conditions(condition("InstanceReady", False, message="no capacity"))
    return [*edited(objects, "Machine", {"spec": {"infrastructureRef": reference}}, SECOND), theirs]


OLD_TEMPLATE = content(
    infrastructureRef={"apiGroup": INFRA, "kind": "ToyMachineTemplate", "name": "gone"}
)


def case(rule, named, says, objects):
    return pytest.param(objects, rule, named, says, id=rule)


@pytest.mark.parametrize(
    ("objects", "rule", "named", "says"),
    [
        case(
            "left-paused", "Cluster/prod", '"paused\\": false', stalled("", spec={"paused": True})
        ),
        case(
            "left-paused",
            WORKER,
            "paused-",
            cluster(
                md(
                    nodes=[OLD],
                    extra={"metadata": {"annotations": {"cluster.x-k8s.io/paused": ""}}},
                )
            ),
        ),
        case(
            "class-template-gone",
            "ClusterClass/standard",
            "worker-2",
            repointed(cluster(failing=True)),
        ),
        case(
            "lowered-too-late",
            "Cluster/prod",
            "downgrade prod",
            cluster(cp(spec=NEW), failing=True),
        ),
        case(
            "reconcile-error",
            "Cluster/prod",
            f"downgrade prod {OLD}",
            stalled("no image", "ReconcileFailed"),
        ),
        case(
            "lifecycle-hook",
            "Cluster/prod",
            "backup",
            stalled("Following hooks are blocking upgrade: BeforeClusterUpgrade: backup"),
        ),
        case(
            "lifecycle-hook",
            "Cluster/prod",
            "before-upgrade.hook.cluster.cluster.x-k8s.io/a-",
            stalled(
                "",
                "LifecycleHookBlocking",
                metadata={"annotations": {"before-upgrade.hook.cluster.cluster.x-k8s.io/a": ""}},
            ),
        ),
        case(
            "machine-not-joined",
            f"Machine/{SECOND}",
            "Image: ami-bad",
            with_a_provider_machine(BOOTING),
        ),
        case(
            "machine-not-joined",
            f"Machine/{SECOND}",
            "no capacity",
            with_a_provider_machine(BOOTING),
        ),
        case(
            "machine-not-joined",
            "Machine/prod-control-plane-x7k2p-1",
            f"downgrade prod {OLD} --allow=abort-upgrade",
            cluster(cp(nodes=[OLD, Node(NEW, None)]), md(spec=OLD), version=NEW),
        ),
        case(
            "machine-not-leaving",
            f"Machine/{SECOND}",
            "Pod db/pg-0",
            leaving("DrainingNode", "Drain not completed:\n* Pod db/pg-0"),
        ),
        case(
            "machine-not-leaving",
            f"Machine/{SECOND}",
            "volumes to detach",
            leaving("WaitingForVolumeDetach", "pv-1"),
        ),
        case(
            "machine-not-leaving",
            f"Machine/{SECOND}",
            f"{SECOND} {HOOK}-",
            leaving("WaitingForPreDrainHook", f"(hooks: {HOOK})"),
        ),
        case(
            "machine-not-leaving",
            f"Machine/{SECOND}",
            "example.com/backup",
            leaving("DeletionCompleted", "Done"),
        ),
        case(
            "preflight-refuses",
            SET,
            "unpin prod/md-0",
            cluster(md(pin=OLD, nodes=[OLD], preflight="KubeadmVersionSkew"), version=NEW),
        ),
        case(
            "template-deleted",
            SET,
            "ToyMachineTemplate/gone",
            edited(HALF_WAY, "MachineSet", OLD_TEMPLATE | {"status": {"replicas": 1}}),
        ),
        case(
            "template-deleted",
            SET,
            "a template",
            edited(
                HALF_WAY,
                "MachineSet",
                content(infrastructureRef={"apiGroup": INFRA, "kind": "Unread", "name": "a"})
                | {
                    "status": {
                        "replicas": 1,
                        "conditions": [condition("ScalingUp", message="it does not exist")],
                    }
                },
            ),
        ),
        case(
            "template-gone", WORKER, "Template/gone", cluster(md(nodes=[OLD], extra=OLD_TEMPLATE))
        ),
        case(
            "preflight-refuses",
            "MachineSet/prod-md-0-s",
            f"downgrade prod {OLD}",
            cluster(md(spec=NEW, nodes=[OLD] * 2, preflight="KubernetesVersionSkew"), plain=True),
        ),
        case("machine-not-joined", f"Machine/{SECOND}", "rotate prod/md-0 --help", BOOTING),
        case(
            "machine-not-joined",
            f"Machine/{SECOND}",
            f"delete machines.cluster.x-k8s.io/{SECOND}",
            BOOTING,
        ),
        case(
            "machine-not-joined",
            f"Machine/{SECOND}",
            "get clusterclasses.cluster.x-k8s.io/standard",
            edited(BOOTING, "ClusterClass", {"spec": class_patch("builtin.a")}),
        ),
        case(
            "machine-not-joined",
            f"Machine/{SECOND}",
            "InfrastructureReady: no quota",
            edited(
                BOOTING,
                "Machine",
                conditions(condition("InfrastructureReady", False, message="no quota")),
                SECOND,
            ),
        ),
        case(
            "machine-not-joined",
            "Machine/prod-control-plane-x7k2p-1",
            "never joined, and stays until it is deleted",
            cluster(cp(nodes=[OLD, Node(NEW, None)])),
        ),
        case(
            "version-spelling",
            "KubeadmControlPlane/prod-control-plane",
            "To spell it the same",
            cluster(
                cp(
                    nodes=[Node(OLD, f"{OLD}-eks-1")], extra={"status": {"version": f"{OLD}-eks-1"}}
                ),
                plain=True,
            ),
        ),
        case(
            "version-spelling",
            WORKER,
            '"groups": ["md-0", "md-1"]',
            cluster(md(nodes=[Node(NEW, f"{NEW}-eks-1")] * 2), md("md-1", spec=OLD), version=NEW),
        ),
        case(
            "no-visible-cause",
            CONTROL_PLANE,
            '"evidence": ["prod-control-plane-x7k2p is pending"]',
            stalled("Other news\nprod-control-plane-x7k2p is pending"),
        ),
        case(
            "on-delete",
            WORKER,
            f"delete machines.cluster.x-k8s.io/{SECOND}",
            edited(HALF_WAY, "MachineDeployment", {"spec": {"strategy": {"type": "OnDelete"}}}),
        ),
        case(
            "updating-in-place",
            f"Machine/{SECOND}",
            "in place",
            cluster(md(nodes=[NEW, Node(NEW, OLD, updating=True)]), version=NEW),
        ),
        case(
            "held-back",
            "Cluster/prod",
            "holds up md-1",
            cluster(
                md(spec=OLD, entry_annotations={HOLD: ""}), md("md-1", spec=OLD), version=PATCHED
            ),
        ),
        case(
            "held-back",
            "Cluster/prod",
            "holds up control-plane",
            cluster(
                cp(spec="v1.33.0"),
                md(spec=OLD, entry_annotations={DEFER: ""}),
                version="v1.34.0",
                extra={"status": {"workers": {"upgradePlan": [{"version": "v1.33.0"}]}}},
            ),
        ),
        case(
            "held-back",
            "Cluster/prod",
            "not scaled to 3",
            cluster(
                md(spec=OLD, entry_annotations={DEFER: ""}, entry={"replicas": 3}), version=PATCHED
            ),
        ),
        case(
            "pin-not-honoured", "Cluster/prod", "gate", cluster(md(pin=OLD, spec=NEW), version=NEW)
        ),
        case(
            "pin-not-honoured",
            "Cluster/prod",
            "Forbidden",
            cluster(
                md(pin=OLD),
                version=PATCHED,
                extra=conditions(
                    condition("TopologyReconciled", False, "ReconcileFailed", GATE_OFF)
                ),
            ),
        ),
        case("kubelet-drifted", WORKER, "image", cluster(md(nodes=[Node(OLD, "v1.29.5")] * 2))),
        case(
            "kubelet-drifted",
            "MachinePool/prod-mp-0",
            f"upgrade prod {PATCHED}",
            cluster(mp(nodes=[f"{PATCHED}-gke.1"] * 2), plain=True),
        ),
        case(
            "version-spelling",
            WORKER,
            "Waiting will not help",
            cluster(md(nodes=[Node(OLD, f"{OLD}-eks-1")] * 2)),
        ),
        case(
            "left-behind",
            "MachineDeployment/prod-md-0",
            f"upgrade prod {NEW}",
            cluster(md(spec=OLD), version=NEW, plain=True),
        ),
        case(
            "condition-failing",
            CONTROL_PLANE,
            "member a is down",
            cluster(
                cp(
                    nodes=[OLD],
                    extra=conditions(
                        condition("EtcdClusterHealthy", False, message="member a is down")
                    ),
                ),
                md(spec=OLD),
                version=NEW,
            ),
        ),
        case(
            "condition-failing",
            CONTROL_PLANE,
            "Frobnicated: not yet",
            cluster(
                cp(
                    nodes=[OLD],
                    extra=conditions(condition("Frobnicated", False, message="not yet")),
                ),
                md(spec=OLD),
                version=NEW,
            ),
        ),
        case(
            "no-visible-cause",
            CONTROL_PLANE,
            "log of the KubeadmControlPlane controller",
            cluster(cp(nodes=[OLD]), md(spec=OLD), version=NEW),
        ),
    ],
)
def test_a_cause_is_named(offline, objects, rule, named, says):
    result = offline(objects, "explain", "-o", "json")
    (cause,) = causes(result)
    assert (result.code, cause["rule"], cause["object"]) == (0, rule, named)
    assert says in json.dumps(cause)
    assert " ".join(offline(objects, "explain").out.split()).startswith(f"prod: {cause['message']}")


def test_groups_that_wait_are_folded_under_the_cause(offline):
    objects = leaving("DrainingNode", "Pod db/pg-0")
    (cause,) = causes(offline(objects, "explain", "-o", "json"))
    assert (cause["groups"], cause["waiting"], cause["since"]) == (["md-0"], ["md-1"], THEN)
    assert "Waiting for this: md-1" in offline(objects, "explain").out
    status = offline(objects, "status")
    assert [row["NOTE"] for row in status.rows] == [
        "",
        "old machine waits for its node to drain",
        "after md-0",
    ]
    assert "To see why: kubectl capi-version explain prod" in status.err


def test_a_hook_that_cleans_up_is_never_offered_for_removal(offline):
    hook = "pre-terminate.delete.hook.machine.cluster.x-k8s.io/rke2-cleanup"
    objects = leaving("WaitingForPreTerminateHook", f"(hooks: {hook})")
    (cause,) = causes(offline(objects, "explain", "-o", "json"))
    assert (cause["rule"], cause["commands"]) == ("machine-not-leaving", [])


def test_a_machine_that_has_only_just_been_made_is_no_warning(offline):
    now = {"metadata": {"creationTimestamp": datetime.now(timezone.utc).isoformat()}}
    severities = [
        causes(offline(objects, "explain", "-o", "json"))[0]["severity"]
        for objects in (edited(BOOTING, "Machine", now, SECOND), BOOTING)
    ]
    assert severities == ["info", "warning"]


@pytest.mark.parametrize(
    "objects",
    [
        cluster(md(), mp(pin=OLD)),
        cluster(md(replicas=0), plain=True),
        cluster(mp(has_machines=False), md(nodes=[Node(OLD, f"{OLD}-eks-1")] * 2), api="v1beta1"),
    ],
)
def test_a_healthy_cluster_gets_one_line(offline, objects):
    result = offline(objects, "explain")
    assert (result.code, result.out.count("\n"), result.err, offline(objects, "status").err) == (
        0,
        1,
        "",
        "",
    )


def test_only_the_machine_in_trouble_has_its_providers_object_read(plugin, create, relay):
    objects = cluster(md(replicas=9, nodes=[OLD] * 8 + [Node(NEW, None)]), version=NEW)
    for each in (each for each in objects if each["kind"] == "Machine"):
        each["spec"]["infrastructureRef"] = {
            "apiGroup": INFRA,
            "kind": "ToyMachine",
            "name": each["metadata"]["name"],
        }
    theirs = {
        "apiVersion": f"{INFRA}/v1beta2",
        "kind": "ToyMachine",
        "metadata": {"name": "prod-md-0-x7k2p-8"},
    }
    create([*objects, theirs | {"status": {"failureMessage": "out of quota"}}])
    assert "out of quota" in plugin("explain").out
    (asked,) = (each.path for each in relay.requests if "/toymachines" in each.path)
    assert "prod-md-0-x7k2p-8" in asked


# The root cause of each recorded state that has one, and the kind of object that it names.
RECORDED = {
    "chained-wedged": ("machine-not-joined", "Machine"),
    "class-template-missing": ("class-template-gone", "ClusterClass"),
    "class-variable-broken": ("reconcile-error", "Cluster"),
    "control-plane-half-way": ("machine-not-leaving", "Machine"),
    "control-plane-wedged": ("machine-not-joined", "Machine"),
    "deferred": ("held-back", "Cluster"),
    "deleting": ("machine-not-leaving", "Machine"),
    "held": ("held-back", "Cluster"),
    "patch-fails": ("reconcile-error", "Cluster"),
    "paused-after-raise": ("left-paused", "Cluster"),
    "pin-raised-rolling": ("machine-not-leaving", "Machine"),
    "pinned-at-skew-limit": ("stranded-group", "Cluster"),
    "pinned-behind": ("stranded-group", "Cluster"),
    "pinned-cannot-scale": ("preflight-refuses", "MachineSet"),
    "plain-worker-ahead": ("preflight-refuses", "MachineSet"),
    "plain-workers-behind": ("left-behind", "MachineDeployment"),
    "pools-half-way": ("no-visible-cause", "MachinePool"),
    "provisioning": ("machine-not-joined", "Machine"),
    "rotation-wedged": ("machine-not-joined", "Machine"),
    "unsafe-annotation-left": ("unsafe-annotation", "Cluster"),
    "v1.14/kubelet-suffix": ("version-spelling", "MachineDeployment"),
    "workers-half-way": ("machine-not-leaving", "Machine"),
    "workers-wedged": ("machine-not-joined", "Machine"),
    "wrong-image": ("kubelet-drifted", "MachineDeployment"),
}


@each_state
def test_each_recorded_state_has_its_cause(state):
    result = in_process("explain", "-o", "json", "-f", state / "objects.json")
    findings = result.json["clusters"][0]["findings"]
    root = next(((each["rule"], each["object"].partition("/")[0]) for each in findings), None)
    assert root == (RECORDED.get(state.name) or RECORDED.get(f"{state.parent.name}/{state.name}"))
    covered = {name for each in causes(result) for name in (*each["groups"], *each["waiting"])}
    assert covered >= {
        name for name, each in result.states.items() if each not in ("Current", "Pinned", "Unknown")
    }


@pytest.mark.parametrize(
    ("node", "state"), [(Node(f"{OLD}+1", f"{OLD}+1"), "Upgrading"), (f"{OLD}+2", "Current")]
)
def test_a_new_build_is_not_taken_for_a_spelling_while_statuses_lag(offline, node, state):
    lagging = {"status": {"versions": [{"version": f"{OLD}+1", "replicas": 1}]}}
    objects = cluster(cp(nodes=[node], extra=lagging), md(spec=f"{OLD}+1"), version=f"{OLD}+2")
    objects = edited(objects, "Machine", conditions(condition("UpToDate")))
    assert offline(objects, "status", "-o", "json").states == {
        "control-plane": state,
        "md-0": "Waiting",
    }
