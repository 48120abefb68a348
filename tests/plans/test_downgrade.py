import pytest

from tests.support.fleet import (
    NEW,
    OLD,
    PATCHED,
    UNSAFE,
    Node,
    annotations_of,
    cluster,
    cp,
    find,
    md,
    mp,
    without,
)
from tests.support.plugin import in_process
from tests.support.recordings import SHARED, needs_recordings
from tests.support.scenes import class_patch, with_variable

UNCHECKED_WRITE = ["patch prod", "patch prod"]
LOWERING = [*UNCHECKED_WRITE, "wait prod"]
CONTROL_PLANE, WORKER = "prod-control-plane-x7k2p", "prod-md-0-x7k2p"
WEDGED = cp(spec=NEW, nodes=[OLD, Node(NEW, None)]), md(spec=OLD)
HALF_WAY = cp(spec=NEW, nodes=[OLD, NEW]), md(spec=OLD)
STALLED = cluster(cp(spec=OLD), md(spec=OLD), version=NEW, failing=True)


@pytest.fixture
def downgrade(offline):
    return lambda objects, *words: offline(objects, "downgrade", "prod", *words, "-o", "json")


def test_what_nothing_has_taken_is_lowered_with_the_annotation(downgrade):
    result = downgrade(STALLED)
    assert (result.code, result.steps, result.findings, result.effects) == (0, LOWERING, set(), {})
    lowered = find(result.applied_to(STALLED), "Cluster")
    assert (lowered["spec"]["topology"]["version"], annotations_of(lowered)) == (OLD, {})
    evidence, cost, race = result.json["notes"]
    assert f"no group asks for or runs a version above {OLD}" in evidence
    assert "turns off" in cost
    assert f"put {NEW} back" in race


def test_a_paused_cluster_has_no_race_to_wait_for(downgrade):
    objects = cluster(cp(spec=OLD), md(spec=OLD), version=NEW, extra={"spec": {"paused": True}})
    result = downgrade(objects)
    assert (result.code, result.steps) == (0, UNCHECKED_WRITE)


@pytest.mark.parametrize(
    ("objects", "words", "rule", "steps", "effects"),
    [
        (
            cluster(*WEDGED, version=NEW),
            [],
            "abort-upgrade",
            [*LOWERING, f"patch {CONTROL_PLANE}"],
            {},
        ),
        (
            cluster(*WEDGED, version=OLD, failing=True),
            [],
            "abort-upgrade",
            [f"patch {CONTROL_PLANE}"],
            {},
        ),
        (
            cluster(*WEDGED, version=NEW, plain=True),
            [],
            "abort-upgrade",
            ["patch prod-control-plane"],
            {},
        ),
        (
            cluster(md(spec=NEW, nodes=[OLD, OLD]), plain=True),
            [],
            "abort-upgrade",
            ["patch prod-md-0"],
            {},
        ),
        (
            cluster(md(), mp(spec=OLD), version=PATCHED),
            [OLD],
            "patch-rollback",
            [*LOWERING, f"patch {CONTROL_PLANE}", f"wait {CONTROL_PLANE}", f"patch {WORKER}"],
            {"control-plane": 1, "md-0": 2},
        ),
        (
            cluster(version=PATCHED, plain=True),
            [OLD],
            "patch-rollback",
            ["patch prod-control-plane", "wait prod-control-plane", "patch prod-md-0"],
            {"control-plane": 1, "prod-md-0": 2},
        ),
    ],
)
def test_what_has_been_taken_needs_its_rule_allowed(
    downgrade, objects, words, rule, steps, effects
):
    blocked = downgrade(objects, *words)
    assert (blocked.code, blocked.blockers) == (3, {rule})
    result = downgrade(objects, *words, "--allow", rule)
    assert (result.code, result.steps, result.effects) == (0, steps, effects)


@pytest.mark.parametrize(
    ("objects", "rule"),
    [
        (cluster(*HALF_WAY, version=NEW), "minor-downgrade"),
        (cluster(*HALF_WAY, version=OLD), "minor-downgrade"),
        (cluster(*HALF_WAY, version=NEW, plain=True), "minor-downgrade"),
        (without(cluster(*WEDGED, version=NEW), "Machine"), "minor-downgrade"),
        (without(STALLED, "MachineDeployment"), "downgrade-unseen"),
        (
            cluster(cp("HostedControlPlane", nodes=WEDGED[0].nodes), WEDGED[1], version=NEW),
            "control-plane-not-lowered",
        ),
        (
            cluster(version=PATCHED, blueprint=class_patch("builtin.machineDeployment.version")),
            "rollback-unpredictable",
        ),
        (
            cluster(
                version=PATCHED,
                blueprint={
                    "patches": [{"name": "x", "external": {"generatePatchesExtension": "x"}}]
                },
            ),
            "rollback-unpredictable",
        ),
    ],
)
def test_what_cannot_be_done_has_no_plan_whatever_is_allowed(downgrade, objects, rule):
    allowed = [f"--allow={each}" for each in (rule, "abort-upgrade", "patch-rollback")]
    result = downgrade(objects, OLD, *allowed)
    stopping = {name for name, severity in result.findings if severity != "warning"}
    assert (result.code, result.steps, stopping) == (3, [], {rule})


def test_a_variable_that_was_raised_with_the_version_must_come_down_with_it(downgrade):
    objects = with_variable(STALLED, "image", f"os-{NEW}")
    assert downgrade(objects).blockers == {"old-version-named"}
    assert downgrade(objects, "--var", f"image=os-{OLD}").code == 0


def test_a_pin_above_the_target_blocks(downgrade):
    objects = cluster(md(pin=PATCHED), version=PATCHED)
    assert "pin-above-cluster" in downgrade(objects, OLD, "--allow=patch-rollback").blockers


def test_a_chained_upgrade_goes_back_to_the_step_that_it_has_reached(downgrade):
    objects = cluster(
        cp(spec="v1.32.0", nodes=[NEW, Node("v1.32.0", None)]), md(spec=OLD), version="v1.33.0"
    )
    assert downgrade(objects).json["title"] == f"Downgrade prod to {NEW}"


@pytest.mark.parametrize("words", [["downgrade", "prod"], ["upgrade", "prod", NEW]])
@pytest.mark.parametrize(
    "groups", [HALF_WAY, (cp(spec=NEW), md(spec=NEW))], ids=["half way", "settled"]
)
def test_a_version_that_was_lowered_too_late_is_put_back(offline, words, groups):
    objects = cluster(
        *groups, version=OLD, failing=True, extra={"metadata": {"annotations": {UNSAFE: "true"}}}
    )
    result = offline(objects, *words, "-o", "json")
    assert (result.code, result.steps) == (0, UNCHECKED_WRITE)
    restored = find(result.applied_to(objects), "Cluster")
    assert (restored["spec"]["topology"]["version"], annotations_of(restored)) == (NEW, {})


def test_the_current_version_is_nothing_to_do_and_a_higher_one_is_an_upgrade(downgrade):
    assert [
        (each.code, each.steps) for each in (downgrade(cluster()), downgrade(cluster(), OLD))
    ] == [(0, [])] * 2
    result = downgrade(cluster(), NEW)
    assert (result.code, f"upgrade prod {NEW}" in result.err) == (2, True)


@needs_recordings
@pytest.mark.parametrize("release", ["v1.10", "v1.14"])
@pytest.mark.parametrize(
    ("state", "blockers"),
    [
        ("patch-fails", set()),
        ("paused-after-raise", set()),
        ("control-plane-wedged", {"abort-upgrade"}),
        ("control-plane-half-way", {"minor-downgrade"}),
        ("workers-wedged", {"minor-downgrade"}),
    ],
)
def test_each_recorded_state_is_in_its_row(release, state, blockers):
    result = in_process(
        "downgrade",
        "prod",
        "-o",
        "json",
        "-f",
        SHARED / "recordings" / release / state / "objects.json",
    )
    assert (result.json["title"], result.blockers) == (f"Downgrade prod to {OLD}", blockers)
    assert result.json["allowed"] == (not blockers)
