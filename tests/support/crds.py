"""Small CRDs that stand in for Cluster API's. They are strict only where that matters."""

import pytest

from tests.support.fleet import BOOTSTRAP, CONTROL, CORE, INFRA

ANY = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
KINDS = {
    CORE: ["Cluster", "ClusterClass", "MachineDeployment", "MachinePool", "MachineSet", "Machine"],
    CONTROL: ["KubeadmControlPlane", "KubeadmControlPlaneTemplate", "HostedControlPlane"],
    BOOTSTRAP: ["KubeadmConfigTemplate", "KubeadmConfig"],
    INFRA: [
        "ToyCluster",
        "ToyMachine",
        "AWSMachinePool",
        "ToyMachineTemplate",
        "ToyClusterTemplate",
        "ToyMachinePoolTemplate",
        "AWSMachineTemplate",
    ],
}


def serving(flavour, *values):
    """A test's parameters, for a server with this flavour of CRDs."""
    return pytest.param(*values, marks=pytest.mark.serves(flavour))


def plural(kind):
    return kind.lower() + ("es" if kind.endswith("s") else "s")


def definitions(api, pin_field):
    return [
        _definition(group, kind, api, _cluster(api, pin_field) if kind == "Cluster" else ANY)
        for group, kinds in KINDS.items()
        for kind in kinds
    ]


def _cluster(api, pin_field):
    filled = {"minProperties": 1} if api == "v1beta2" else {}
    worker = {
        "class": {"type": "string"},
        "name": {"type": "string"},
        "replicas": {"type": "integer"},
        "metadata": ANY | filled,
        "variables": ANY,
    } | ({"version": {"type": "string"}} if pin_field else {})
    workers = {"type": "array", "items": {"type": "object", "properties": worker}}
    schema = ANY | {"properties": {"machineDeployments": workers, "machinePools": workers}}
    for name in "workers", "topology", "spec":
        schema = ANY | {"properties": {name: schema}}
    return schema


def _definition(group, kind, api, schema):
    version = {"name": api, "served": True, "storage": True, "subresources": {"status": {}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural(kind)}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural(kind)},
            "versions": [version | {"schema": {"openAPIV3Schema": schema}}],
        },
    }
