"""Control planes and pools that are not kubeadm's. The fixtures follow their providers' source."""

import pytest

from tests.support.fleet import (
    CONTROL,
    INFRA,
    NEW,
    OLD,
    PATCHED,
    THEN,
    Node,
    cluster,
    cp,
    edited,
    find,
    md,
    mp,
)
from tests.support.recordings import needs_recordings, provider_definitions
from tests.support.scenes import backed_by
from tests.support.server import path_of


def flag(kind, true=True, reason="Working"):
    return [{"type": kind, "status": str(true), "reason": reason, "lastTransitionTime": THEN}]


def hosted(api, kind, spec, status, *workers, nodes=None):
    """A plain cluster with this control plane. It has Machines only if it is given nodes."""
    objects = cluster(
        cp(kind, nodes=nodes, has_machines=bool(nodes)),
        *workers or [md(replicas=0, spec=NEW)],
        plain=True,
    )
    group = api.partition("/")[0]
    find(objects, "Cluster")["spec"]["controlPlaneRef"]["apiGroup"] = group
    find(objects, kind).update(apiVersion=api, spec=spec, status=status)
    return objects


def eks(asks, *workers, **status):
    kind, status = "AWSManagedControlPlane", {"ready": True, **status}
    return hosted(f"{CONTROL}/v1beta2", kind, {"version": asks}, status, *workers)


def rosa(*workers, **status):
    spec = {
        "version": "4.15.3",
        "region": "us-east-1",
        "rosaClusterName": "prod",
        "versionGate": "Acknowledge",
    }
    return hosted(
        f"{CONTROL}/v1beta2", "ROSAControlPlane", spec, {"ready": True, **status}, *workers
    )


def aks(*workers, **status):
    spec = {"version": NEW, "identityRef": {"name": "a"}, "location": "x", "resourceGroupName": "a"}
    return hosted(
        f"{INFRA}/v1beta1", "AzureManagedControlPlane", spec, {"ready": True, **status}, *workers
    )


def gke(spec, *workers, **status):
    return hosted(
        f"{INFRA}/v1beta1", "GCPManagedControlPlane", spec, {"ready": True, **status}, *workers
    )


def on_machines(kind, asks, nodes, api="v1beta1", spec=None, **status):
    spec = {"version": asks, "replicas": len(nodes), **(spec or {})}
    counts = {"version": nodes[0].asks, "replicas": len(nodes), "readyReplicas": len(nodes)}
    objects = hosted(f"{CONTROL}/{api}", kind, spec, counts | status, nodes=nodes)
    for each in objects:  # these providers do not say whether a Machine is up to date
        if each["kind"] == "Machine":
            each["status"]["conditions"] = []
    return objects


def pool(**settings):
    return mp(spec=NEW, has_machines=False, **settings)


def without_counts(objects):
    return edited(objects, "MachinePool", {"status": {"versions": None}})


CP, POOL = "control-plane", "prod-mp-0"
STRICT = "?fieldValidation=Strict"
RKE2 = {
    "rolloutStrategy": {},
    "machineTemplate": {
        "spec": {"infrastructureRef": {"apiGroup": INFRA, "kind": "A", "name": "a"}}
    },
}
AWS_POOL = {"awsLaunchTemplate": {}, "minSize": 1, "maxSize": 3}
AZURE_POOL = {"location": "x", "template": {"vmSize": "a", "osDisk": {"osType": "Linux"}}}
INSTANCES = [
    {"version": OLD, "latestModelApplied": False},
    {"version": NEW, "latestModelApplied": True},
]

SCENES = {
    "EKS reports a minor": (eks("v1.31", version="1.31"), CP, "Current", None),
    "EKS is a minor behind": (eks("v1.31", version="1.30"), CP, "Upgrading", "no-visible-cause"),
    "EKS before it reported": (eks("v1.31"), CP, "Unknown", None),
    "EKS is ready and updating": (
        eks(NEW, version="1.31.2", conditions=flag("EKSControlPlaneUpdating")),
        CP,
        "Upgrading",
        "provider-updating",
    ),
    "EKS has updated": (
        eks(NEW, version="1.31.2", conditions=flag("EKSControlPlaneUpdating", False)),
        CP,
        "Current",
        None,
    ),
    "EKS picks the patch": (
        eks("v1.31.0", pool(nodes=["v1.31.7-eks-cb19647"] * 2), version="1.31.0"),
        POOL,
        "Current",
        None,
    ),
    "an AWS pool lists its instances": (
        without_counts(
            backed_by(
                eks(NEW, pool(), version=NEW),
                "AWSMachinePool",
                spec=AWS_POOL,
                instances=[{"version": OLD}, {"version": NEW}],
            )
        ),
        POOL,
        "Upgrading",
        "no-visible-cause",
    ),
    "an EKS node group shows nothing": (
        without_counts(
            backed_by(eks(NEW, pool(), version=NEW), "AWSManagedMachinePool", ready=True)
        ),
        POOL,
        "Unknown",
        None,
    ),
    "ROSA counts in OpenShift": (rosa(version="4.15.3"), CP, "Current", None),
    "ROSA is upgrading": (
        rosa(version="4.14.5", conditions=flag("ROSAControlPlaneUpgrading")),
        CP,
        "Upgrading",
        "provider-updating",
    ),
    "ROSA's kubelets do not compare": (
        backed_by(rosa(pool(), version="4.15.3"), "ROSAMachinePool", spec={"version": "4.15.3"}),
        POOL,
        "Current",
        None,
    ),
    "a ROSA pool is behind": (
        backed_by(rosa(pool(), version="4.15.3"), "ROSAMachinePool", spec={"version": "4.14.5"}),
        POOL,
        "Behind",
        "left-behind",
    ),
    "a ROSA pool is upgrading": (
        backed_by(
            rosa(pool(), version="4.15.3"),
            "ROSAMachinePool",
            spec={"version": "4.15.3"},
            conditions=flag("RosaMachinePoolUpgrading"),
        ),
        POOL,
        "Upgrading",
        "provider-updating",
    ),
    "AKS is busy": (
        aks(version=NEW, conditions=flag("ManagedClusterRunning", False, "Creating")),
        CP,
        "Upgrading",
        "provider-updating",
    ),
    "AKS upgraded itself": (
        aks(version=NEW, autoUpgradeVersion="v1.31.9"),
        CP,
        "Drifted",
        "kubelet-drifted",
    ),
    "an AKS pool is busy": (
        backed_by(
            aks(pool(), version=NEW),
            "AzureManagedMachinePool",
            "v1beta1",
            {"mode": "User", "sku": "a"},
            conditions=flag("AgentPoolsReady", False, "Creating"),
        ),
        POOL,
        "Upgrading",
        "provider-updating",
    ),
    "an Azure pool lists its instances": (
        without_counts(
            backed_by(
                aks(pool(), version=NEW),
                "AzureMachinePool",
                "v1beta1",
                AZURE_POOL,
                instances=INSTANCES,
            )
        ),
        POOL,
        "Upgrading",
        "no-visible-cause",
    ),
    "AKS through ASO": (
        hosted(
            f"{INFRA}/v1beta1",
            "AzureASOManagedControlPlane",
            {"version": NEW},
            {"version": NEW, "ready": True},
        ),
        CP,
        "Current",
        None,
    ),
    "GKE's older fields": (
        gke({"controlPlaneVersion": "1.31.2-gke.100"}, currentVersion="1.31.2"),
        CP,
        "Current",
        None,
    ),
    "GKE is updating": (
        gke({"version": NEW}, version="1.31.2", conditions=flag("GKEControlPlaneUpdating")),
        CP,
        "Upgrading",
        "provider-updating",
    ),
    "a GKE pool is updating": (
        backed_by(
            gke({"version": NEW}, pool(), version=NEW),
            "GCPManagedMachinePool",
            conditions=flag("GKEMachinePoolUpdating"),
        ),
        POOL,
        "Upgrading",
        "provider-updating",
    ),
    "RKE2": (
        on_machines(
            "RKE2ControlPlane",
            f"{NEW}+rke2r1",
            [Node(f"{NEW}+rke2r1", f"{NEW}+rke2r1")],
            "v1beta2",
            RKE2,
        ),
        CP,
        "Current",
        None,
    ),
    "k3s is half way": (
        on_machines("KThreesControlPlane", f"{NEW}+k3s1", [Node(f"{OLD}+k3s1", f"{OLD}+k3s1")]),
        CP,
        "Upgrading",
        "no-visible-cause",
    ),
    "k0s drops a digit": (
        on_machines("K0sControlPlane", f"{NEW}+k0s.0", [Node(f"{NEW}+k0s.0", f"{NEW}+k0s")]),
        CP,
        "Current",
        None,
    ),
    "k0s updates in place": (
        on_machines("K0sControlPlane", f"{NEW}+k0s.0", [Node(f"{NEW}+k0s.0", f"{OLD}+k0s")]),
        CP,
        "Upgrading",
        "updating-in-place",
    ),
    "k0s has updated in place": (
        on_machines("K0sControlPlane", NEW, [Node(OLD, f"{NEW}+k0s")], version=NEW),
        CP,
        "Current",
        None,
    ),
    "k0smotron's spelling": (
        hosted(
            f"{CONTROL}/v1beta1",
            "K0smotronControlPlane",
            {"version": NEW},
            {"version": f"{NEW}-k0s.0", "ready": True},
        ),
        CP,
        "Current",
        "version-spelling",
    ),
    "Talos on delete": (
        on_machines(
            "TalosControlPlane",
            NEW,
            [Node(OLD, OLD)],
            "v1alpha3",
            {"rolloutStrategy": {"type": "OnDelete"}},
        ),
        CP,
        "Blocked",
        "on-delete",
    ),
    "Kamaji": (
        hosted(
            f"{CONTROL}/v1alpha2",
            "KamajiControlPlane",
            {"version": "1.31.2", "replicas": 2},
            {"version": OLD, "ready": True, "readyReplicas": 2},
        ),
        CP,
        "Upgrading",
        "no-visible-cause",
    ),
}


@pytest.mark.parametrize("scene", SCENES)
def test_a_provider_is_read_its_own_way(offline, scene):
    objects, name, state, rule = SCENES[scene]
    result = offline(objects, "explain", "-o", "json")
    findings = result.json["clusters"][0]["findings"]
    own = [each for each in findings if name in each.get("groups", ())]
    assert (result.states[name], [each["rule"] for each in own]) == (state, [rule] if rule else [])
    for each in own:
        assert each["object"].partition("/")[0].endswith("ControlPlane" if name == CP else "Pool")


@pytest.mark.parametrize(
    "scene", [name for name, each in SCENES.items() if each[3] == "provider-updating"]
)
def test_wait_goes_on_while_a_provider_is_updating(offline, scene):
    result = offline(SCENES[scene][0], "wait", "prod")
    assert (result.code in (3, 4), "Upgrading" in result.err) == (True, True)


def test_upgrade_writes_each_providers_own_field_and_spelling(offline):
    def written(objects, version):
        steps = offline(objects, "upgrade", "prod", version, "-o", "json").json["steps"]
        return [
            (step["kind"], step["patch"][-1]["path"], step["patch"][-1]["value"])
            for step in steps
            if "patch" in step
        ]

    assert written(SCENES["ROSA's kubelets do not compare"][0], "4.15.9") == [
        ("ROSAControlPlane", "/spec/version", "4.15.9"),
        ("ROSAMachinePool", "/spec/version", "4.15.9"),
    ]
    assert written(SCENES["GKE's older fields"][0], "1.31.9-gke.7")[0][1:] == (
        "/spec/controlPlaneVersion",
        "v1.31.9-gke.7",
    )
    assert written(SCENES["EKS reports a minor"][0], "1.32.0")[0][2] == "v1.32"


def test_a_jump_that_eks_would_accept_is_refused_with_the_hop(offline):
    (finding,) = offline(
        eks("v1.31", version="1.31"), "upgrade", "prod", "1.33.0", "-o", "json"
    ).json["findings"]
    assert (finding["rule"], finding["admission"], "v1.32" in finding["remedy"]) == (
        "minor-skipped",
        False,
        True,
    )


def test_a_pools_own_object_is_read_from_the_server(plugin, create):
    objects = cluster(mp(has_machines=False), version=PATCHED)
    create(without_counts(backed_by(objects, "AWSMachinePool", instances=[{"version": OLD}])))
    assert plugin("status", "-o", "json").groups["mp-0"]["running"] == {OLD: 1}


@needs_recordings
@pytest.mark.serves("providers")
def test_the_real_crds_accept_the_fixtures(api):
    definitions = provider_definitions()
    api.serve("providers", lambda: definitions)
    kinds = {each["spec"]["names"]["kind"] for each in definitions}
    accepted = set()
    for objects, *_ in SCENES.values():
        for item in (each for each in objects if each["kind"] in kinds):
            metadata = {"name": "a", "namespace": api.namespace()}
            made = api.call(
                "POST",
                path_of(item | {"metadata": metadata}, named=False) + STRICT,
                item | {"metadata": metadata},
            )
            api.call("PUT", f"{path_of(made)}/status{STRICT}", made | {"status": item["status"]})
            accepted.add(item["kind"])
    assert accepted == {kind for kind in kinds if not kind.endswith("Template")}
