import json

import pytest

from tests.e2e.management import eventually
from tests.support.fleet import NEW, OLD, PATCHED, UNSAFE, annotations_of
from tests.support.plugin import finish

GROUPS = "control-plane", "md-0", "md-1"


def on(version, then, otherwise):
    condition = f'eq .builtin.controlPlane.version "{version}"'
    return "{{ if " + condition + " }}" + then + "{{ else }}" + otherwise + "{{ end }}"


def assert_settled_on(lab, version, **others):
    lab.run("wait", "prod", "--for", version)
    assert lab.running() == {name: {others.get(name.replace("-", "_"), version)} for name in GROUPS}
    assert UNSAFE not in annotations_of(lab.get("cluster", "prod"))


def stall_on_a_failing_patch(lab):
    lab.create(*lab.with_class(patches=lab.boot_time_patch(on(NEW, '{{ fail "no image" }}', "1s"))))
    machines = lab.machines()
    lab.run("upgrade", "prod", NEW, "--yes", "--wait", code=3)
    return machines


def test_a_failing_patch_is_undone_with_no_machine_replaced(lab):
    machines = stall_on_a_failing_patch(lab)
    lab.run("downgrade", "prod", "--yes", "--wait")
    assert_settled_on(lab, OLD)
    assert lab.machines() == machines


def test_a_lost_race_is_put_back(lab):
    stall_on_a_failing_patch(lab)
    control_plane = lab.groups()["control-plane"]["object"]

    def let_the_controller_win(request):
        # The controller writes the control plane before the Cluster, and between the two the
        # lock sees nothing. That moment is too short to hit, so the lock is taken off.
        operations = json.loads(request.body)
        request.body = json.dumps(
            [op for op in operations if "resourceVersion" not in op["path"]]
        ).encode()
        lab.kubectl(
            "patch", "clusterclass", "quick", "--type=merge", "-p", '{"spec":{"patches":null}}'
        )
        spec = lambda: lab.get("kubeadmcontrolplane", control_plane)["spec"]["version"]  # noqa: E731
        eventually(lambda: spec() == NEW, "the control plane to take the version")

    with lab.before_first_write(let_the_controller_win) as flags:
        result = lab.run("downgrade", "prod", "--yes", *flags, code=1)
    assert f"so {NEW} was put back" in result.err
    assert_settled_on(lab, NEW)


def wedge(lab):
    lab.create(*lab.with_class(patches=lab.boot_time_patch(on(NEW, "1000h", "1s"))))
    machines = lab.machines()
    lab.run("upgrade", "prod", NEW, "--yes")
    eventually(lambda: lab.machines() > machines, "the machine that never boots")


def test_a_wedged_control_plane_is_aborted(lab):
    wedge(lab)
    lab.run("downgrade", "prod", "--yes", code=3)
    result = lab.run("downgrade", "prod", "--yes", "--allow", "abort-upgrade")
    lab.paste(next(line for line in result.out.splitlines() if "kubectl delete" in line))
    assert_settled_on(lab, OLD)


def test_a_wedged_control_plane_goes_on_by_the_printed_steps(lab):
    wedge(lab)
    refusal = lab.run("upgrade", "prod", "v1.31.9", "--yes", "-o", "json", code=3)
    (wedged,) = (
        each for each in refusal.json["findings"] if each["rule"] == "control-plane-wedged"
    )
    for step in wedged["commands"][1:]:
        lab.paste(step["command"])
    assert_settled_on(lab, "v1.31.9")


def test_a_patch_release_is_rolled_back(lab):
    lab.create(*lab.with_class())
    lab.run("upgrade", "prod", PATCHED, "--yes", "--wait")
    lab.run("downgrade", "prod", OLD, "--yes", "--allow", "patch-rollback", "--wait")
    assert_settled_on(lab, OLD)


def test_a_plain_cluster_upgrades_in_order_around_a_pin(lab):
    lab.create(*lab.plain())
    lab.run("pin", "md-0", "--yes")
    kept = lab.machines("prod-md-0")
    process = lab.start("upgrade", "prod", PATCHED, "--yes", "--wait")
    eventually(lambda: lab.groups()["prod-md-1"]["spec"] == PATCHED, "the worker's turn")
    assert lab.running()["control-plane"] == {PATCHED}
    assert finish(process, seconds=480).code == 0
    assert lab.running() == {"control-plane": {PATCHED}, "prod-md-0": {OLD}, "prod-md-1": {PATCHED}}
    assert lab.machines("prod-md-0") == kept


def test_a_chained_upgrade_replaces_the_machines_that_it_counted(lab):
    if lab.api == "v1beta1":
        pytest.skip("a ClusterClass lists versions from Cluster API v1.12")
    lab.create(*lab.with_class(kubernetesVersions=[OLD, "v1.31.0", NEW, "v1.32.2"]))
    seen = lab.machines()
    plan = lab.run("upgrade", "prod", "1.32", "--yes", "-o", "json")
    process = lab.start("wait", "prod", "--for", "1.32.2")
    eventually(lambda: seen.update(lab.machines()) or process.poll() is not None, "the upgrade")
    assert_settled_on(lab, "v1.32.2")
    assert len(seen - lab.machines()) == sum(plan.effects.values()) == 4


def test_two_upgrades_go_past_an_annotation_pin(lab):
    lab.create(*lab.with_class())
    lab.run("pin", "md-0", "--mechanism", "annotation", "--yes", "--wait")
    kept = lab.machines("md-0")
    lab.run("upgrade", "prod", PATCHED, "--yes", "--wait")
    lab.run("upgrade", "prod", NEW, "--yes", "--allow", "stranded-group", code=3)
    lab.run("upgrade", "prod", NEW, "--yes", "--allow", "stranded-group", "--keep-pins", "--wait")
    assert_settled_on(lab, NEW, md_0=OLD)
    assert lab.machines("md-0") == kept
