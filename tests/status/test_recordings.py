import json

import pytest

from tests.support.plugin import in_process
from tests.support.recordings import (
    RELEASES,
    SHARED,
    each_state,
    needs_recordings,
    objects_of,
    real_definitions,
)


def assert_true_to(state, result):
    truth = json.loads((state / "truth.json").read_text())
    assert result.groups.keys() == truth["states"].keys()
    for name, group in result.groups.items():
        assert group["state"] in truth["states"][name].split("|"), name
        hidden = (state.parent.name, name) == ("v1.10", "mp-0")  # nothing shows what it runs
        seen = {} if hidden else truth["kubelets"].get(name, {})
        assert group["running"] == seen, name


@each_state
def test_a_recorded_state_reads_as_it_was(state):
    assert_true_to(state, in_process("status", "-o", "json", "-f", state / "objects.json"))


@each_state
def test_a_settled_group_reads_the_same_without_its_machines(state, offline):
    objects = objects_of(state)
    full = offline(objects, "status", "-o", "json").groups
    bare = [each for each in objects if each["kind"] not in ("Machine", "MachineSet")]
    for name, group in offline(bare, "status", "-o", "json").groups.items():
        if group["runningSource"] == "kubelet":
            assert group == full[name]


@needs_recordings
@pytest.mark.parametrize(
    "release", [pytest.param(each, marks=pytest.mark.serves(f"real {each}")) for each in RELEASES]
)
def test_recorded_states_read_the_same_through_the_real_crds(api, plugin, release):
    api.serve(f"real {release}", lambda: real_definitions(release))
    for name in "workers-half-way", "patch-fails":
        state, namespace = SHARED / "recordings" / release / name, api.namespace()
        api.create([o for o in objects_of(state) if not o["kind"].startswith("Lab")], namespace)
        assert_true_to(state, plugin("status", "-n", namespace, "-o", "json"))
