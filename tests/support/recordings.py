"""Recordings of real Cluster API controllers, kept beside the project where they are to be had."""

import json

import pytest

from tests.support.plugin import ROOT

SHARED = ROOT.parent / "shared"
RELEASES = ["v1.10", "v1.14", "pinning"]
STATES = sorted(path.parent for path in SHARED.glob("recordings/*/*/truth.json"))

needs_recordings = pytest.mark.skipif(not STATES, reason=f"there are no recordings in {SHARED}")


def each_state(test):
    named = pytest.mark.parametrize("state", STATES, ids=lambda p: f"{p.parent.name}/{p.name}")
    return needs_recordings(named(test))


def objects_of(state):
    return json.loads((state / "objects.json").read_text())["items"]


def real_definitions(release):
    """A release's own CRDs, in the stored version alone, since no webhook is there to convert."""
    definitions = json.loads((SHARED / "cluster-api" / release / "crds.json").read_text())["items"]
    for definition in definitions:
        spec = definition["spec"]
        spec.pop("conversion", None)
        spec["versions"] = [version for version in spec["versions"] if version["storage"]]
    return definitions


def verdicts_of(state):
    return [json.loads(line) for line in (state / "verdicts.jsonl").read_text().splitlines()]


def provider_definitions():
    definitions = json.loads((SHARED / "providers/crds.json").read_text())["items"]
    for definition in definitions:
        definition["spec"].pop("conversion", None)
    return definitions
