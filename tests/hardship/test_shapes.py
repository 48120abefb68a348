"""Clusters of unusual shape."""

import pytest

from tests.support.fleet import (
    CORE,
    OLD,
    PATCHED,
    cluster,
    content,
    edited,
    find,
    md,
    topology,
    without,
)
from tests.support.scenes import KEEN

LONGEST = ("a" * 62 + ".") * 3 + "a" * 64
FIFTY = [md(f"md-{number}", replicas=1) for number in range(50)]
UNINSTALLED = content(infrastructureRef={"kind": "MoonMachineTemplate"})


def with_the_longest_names():
    objects = cluster(plain=True)
    for each in objects:
        each["metadata"].pop("labels", None)  # no label can hold such a name
    find(objects, "Cluster")["metadata"]["name"] = LONGEST
    find(objects, "ToyMachineTemplate", "worker")["metadata"]["name"] = LONGEST
    worker = {
        "spec": {"clusterName": LONGEST} | content(infrastructureRef={"name": LONGEST})["spec"]
    }
    return edited(objects, "MachineDeployment", worker)


def test_names_of_253_characters(api, plugin, create):
    worker = find(create(with_the_longest_names()), "MachineDeployment")
    assert set(plugin("status", LONGEST, "-o", "json").states.values()) == {"Current"}
    assert plugin.paste(plugin("pin", f"{LONGEST}/prod-md-0", "-y").out, "-y").code == 0
    assert plugin("rotate", f"{LONGEST}/prod-md-0", "--set", "size=big", "-y").code == 0
    assert len(api.get(worker)["spec"]["template"]["spec"]["infrastructureRef"]["name"]) <= 63


def test_fifty_groups(plugin, create):
    create(cluster(*FIFTY))
    assert len(plugin("status").rows) == 51
    lost = plugin("pin", "gpu")
    assert (lost.code, "20 of 50" in lost.err, lost.err.count("kubectl ")) == (1, True, 20)
    assert plugin("pin", "md-49", "-y").code == 0
    assert len(plugin("upgrade", "prod", PATCHED, "-y", "-o", "json").effects) == 50


def test_a_cluster_with_no_workers(plugin, create):
    objects = without(cluster(extra=KEEN), "MachineDeployment", "MachineSet")
    create(edited(objects, "Cluster", topology(workers=None)))
    assert plugin("status", "-o", "json").states == {"control-plane": "Current"}
    plugin("pin", "md-0").failed(1, "there are no workers here")
    assert plugin("wait", "prod").out == f"prod runs {OLD}.\n"
    assert plugin("upgrade", "prod", PATCHED, "-y", "-o", "json").effects == {"control-plane": 1}


def test_a_cluster_with_no_control_plane(offline):
    objects = without(cluster(plain=True), "KubeadmControlPlane")
    objects = edited(objects, "Cluster", {"spec": {"controlPlaneRef": None}})
    for command in "explain", "wait":
        assert offline(objects, command, "prod").out.startswith("prod names no control plane")
    for command in "upgrade", "downgrade":
        offline(objects, command, "prod", PATCHED).failed(2, "names no control plane")
    assert offline(objects, "pin", "md-0", "-o", "json").steps == ["patch prod-md-0"]


@pytest.mark.parametrize(
    ("words", "code"),
    [(["explain"], 0), (["rotate", "md-0", "--set=a=b"], 1), (["upgrade", "prod", PATCHED], 3)],
)
def test_a_template_of_a_kind_that_is_not_installed(plugin, relay, create, words, code):
    create(cluster(md(nodes=[OLD], extra=UNINSTALLED), plain=True))
    result = plugin(*words)
    said = " ".join((result.out + result.err).split())
    assert f"does not exist (the server has no moonmachinetemplates.infrastructure.{CORE})" in said
    assert (result.code, relay.writes) == (code, [])
