"""The admission findings against what the real webhooks said."""

import copy
import json

import jsonpatch

from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.inventory import Inventory
from kubectl_capi_version.plans.check import review
from kubectl_capi_version.sources.files import Files
from tests.support.plugin import ROOT, in_process
from tests.support.recordings import STATES, each_state, needs_recordings, verdicts_of


def edited(before, verdict):
    key = next(
        k for k in before.objects if (k.kind.name, k.name) == (verdict["kind"], verdict["name"])
    )
    return key, jsonpatch.apply_patch(copy.deepcopy(before.objects[key]), verdict["patch"])


@each_state
def test_admission_is_foretold_for_every_recorded_edit(state):
    before = Files([str(state / "objects.json")], "default", print).inventory
    for verdict in verdicts_of(state):
        key, raw = edited(before, verdict)
        findings = review(before, Inventory({key: raw}, frozenset()), ()).findings
        severities = {each.severity for each in findings if each.admission}
        # Only the Nodes of its workload cluster show what that release's pool runs.
        hidden = state.parent.name == "v1.10" and verdict["verb"] == "version"
        if verdict["accepted"]:
            assert hidden or not severities, (verdict, findings)
            assert Severity.BLOCKER not in severities, (verdict, findings)
        else:
            assert Severity.BLOCKER in severities, (verdict, findings)


@each_state
def test_a_sample_of_them_through_the_command_line(state, tmp_path):
    before = Files([str(state / "objects.json")], "default", print).inventory
    for verdict in verdicts_of(state)[::20]:
        (new := tmp_path / "new.json").write_text(json.dumps(edited(before, verdict)[1]))
        result = in_process("check", "-f", new, "--against", state / "objects.json", "-o", "json")
        refused = any(
            f["admission"] and f["severity"] == "blocker" for f in result.json["findings"]
        )
        assert refused != verdict["accepted"], verdict


@needs_recordings
def test_the_docs_give_the_count():
    total = sum(len(verdicts_of(state)) for state in STATES)
    assert f"{total:,} edits" in (ROOT / "docs/check.md").read_text()
