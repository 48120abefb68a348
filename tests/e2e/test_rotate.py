import re

import pytest

from tests.e2e.management import eventually

SLOWER = "--set", "backend.inMemory.vm.provisioning.startupDuration=2s"


def replaced_by(lab, *words):
    """Run a change to its end; give its result, having held it to the machines that it counted."""
    before = lab.machines()
    result = lab.run(*words, "--yes", "--wait", "-o", "json")
    assert (
        len(before - lab.machines()) == sum(each["machines"] for each in result.json["effects"]) > 0
    )
    return result


def way_back(result):
    return re.search(r"To go back: kubectl capi-version (.*)", result.err)[1].split()


@pytest.mark.parametrize("scope", ["cluster", "class"])
def test_a_rotation_reaches_as_far_as_its_scope_and_can_be_undone(lab, scope):
    objects = lab.with_class()
    lab.create(*objects, objects[-1] | {"metadata": {"name": "dev"}})
    others = lab.machines_of("dev")
    lab.run("rotate", "prod/md-0", *SLOWER, "--yes", code=3)
    result = replaced_by(lab, "rotate", "prod/md-0", *SLOWER, "--scope", scope)
    assert "is made from a template with the new" in result.err
    assert (lab.machines_of("dev") == others) == (scope == "cluster")
    replaced_by(lab, *way_back(result))
    eventually(lambda: lab.run("status", "--exit-code", code=None).code == 0, "every kubelet")


def test_a_plain_clusters_control_plane_and_worker_rotate(lab):
    lab.create(*lab.plain())
    replaced_by(lab, "rotate", "control-plane", *SLOWER)
    result = replaced_by(lab, "rotate", "md-0", *SLOWER)
    assert [step["action"] for step in result.json["steps"]] == ["patch"]  # one copy serves both
    replaced_by(lab, *way_back(result))
    lab.run("rotate", "md-0", "--set", "nonsense=1", "--yes", code=1)
