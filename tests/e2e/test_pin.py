import pytest

from tests.e2e.management import eventually
from tests.support.fleet import OLD, PATCHED


def lose_a_machine_and_get_another(lab, group):
    (lost,) = lab.machines(group)
    lab.kubectl("delete", "machine", lost)
    eventually(lambda: lab.groups()[group]["running"] == {OLD: 1}, "a new machine")
    assert lost not in lab.machines(group)


@pytest.mark.parametrize("moment", ["before the upgrade", "in mid-upgrade"])
def test_a_pinned_group_stays_heals_and_then_follows(lab, moment):
    lab.create(*lab.with_class())
    kept = lab.machines("md-0")
    if moment == "before the upgrade":
        lab.run("pin", "md-0", OLD, "--yes", "--wait")
        lab.set_version(PATCHED)
    else:
        lab.set_version(PATCHED)
        lab.run("pin", "md-0", OLD, "--yes")
    lab.run("wait", "prod", "--for", PATCHED)
    groups = lab.groups()
    print("mechanism:", groups["md-0"]["pin"]["mechanism"])
    assert (groups["md-0"]["state"], groups["md-0"]["running"]) == ("Pinned", {OLD: 1})
    assert groups["md-1"]["running"] == {PATCHED: 1}
    assert lab.machines("md-0") == kept

    lose_a_machine_and_get_another(lab, "md-0")

    plan = lab.run("unpin", "md-0", "--yes", "--wait", "-o", "json")
    assert plan.effects == {"md-0": 1}
    eventually(lambda: lab.groups()["md-0"]["running"] == {PATCHED: 1}, "its kubelet")
    stored = lab.kubectl("get", "clusters,machinedeployments", "-o", "json")
    assert "capi-version/pin" not in stored
    assert "skip-preflight-checks" not in stored
