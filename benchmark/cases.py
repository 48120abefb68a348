"""What is timed."""

import shutil

from benchmark.fleets import Fleet

FLEETS = {
    "1x20": Fleet(1),
    "1x500": Fleet(1, machines=500),
    "50-groups": Fleet(1, machines=503, groups=50),
    "100x20": Fleet(100),
    "100-upgrading": Fleet(100, upgrading_every=1, per_namespace=100),
    "1000x20": Fleet(1000),
    "100x20-v1beta1": Fleet(100, api="v1beta1"),
    "1000x20-v1beta1": Fleet(1000, api="v1beta1"),
}
OURS = "kubectl capi-version"
_KINDS = "clusters,kubeadmcontrolplanes,machinedeployments,machinepools,machinesets,machines"
_KUBELETS = (
    '[.items[] | select(.kind == "Machine") | "\\(.spec.clusterName) '
    '\\(.status.nodeInfo.kubeletVersion)"] | group_by(.) | map({(.[0]): length}) | add'
)
JQ = "kubectl with jq"


def race(fleet):
    """Our status, and its peers."""
    scope = " -A" if fleet.clusters > 1 else ""
    commands = {
        "status": f"{OURS} status{scope or ' c0'}",
        "kubectl get": f"kubectl get {_KINDS}{scope}",
        JQ: f"kubectl get {_KINDS}{scope} -o json | {shutil.which('jq')} '{_KUBELETS}'",
    }
    if fleet.clusters == 1 and (clusterctl := shutil.which("clusterctl")):
        commands["clusterctl"] = f"{clusterctl} describe cluster c0"
    return commands


def others(fleet, with_krew):
    """Every other command. None of them writes."""
    plans = [
        "pin c0/md-0",
        "unpin c0/md-0",
        "upgrade c0 1.30.9",
        "downgrade c0 1.30.1",
        "rotate c0/md-0 --set size=large --scope cluster",
        "rebase c0 classes/other",
    ]
    words = [
        "status c0",
        "explain c0",
        *(f"{each} --dry-run" for each in plans),
        "__complete pin c",
        "status -A -f dump.json",
        "check -f branch",
        "check -f branch --against main",
        "check -f class.yaml",
        "upgrade -A 1.30.9 --write-to main --dry-run",
        *(
            ["--help", "rules"]
            if fleet.clusters == 1
            else ["explain -A", "upgrade -A 1.30.9 --dry-run"]
        ),
    ]
    krew = {"status c0, by krew": "krew/kubectl-capi_version status c0"} if with_krew else {}
    return {each: f"{OURS} {each}" for each in words} | krew


UPGRADE = f"{OURS} upgrade -A 1.30.9 --yes"
WATCH = f"{OURS} status -A -w"
