"""The admission findings against what the real webhooks said."""

import jsonpatch

from kubectl_capi_version.model.finding import Severity
from kubectl_capi_version.model.objects import Inventory
from kubectl_capi_version.model.selection import Selection
from kubectl_capi_version.rules.change import Change
from kubectl_capi_version.rules.judge import refusals
from kubectl_capi_version.schema.raw import key_of, trim
from kubectl_capi_version.schema.snapshot import read_snapshot
from tests.support.recordings import each_state, objects_of, verdicts_of


def read(objects):
    inventory = Inventory(objects, frozenset(key.kind for key in objects))
    return read_snapshot(inventory, Selection(None)).clusters[0]


@each_state
def test_pins_are_refused_exactly_where_the_webhooks_refused(state):
    objects = {key_of(raw): trim(raw) for raw in objects_of(state)}
    before = read(objects)
    for verdict in verdicts_of(state):
        if verdict["verb"].endswith(("pin", "annotate")):
            edited = jsonpatch.apply_patch(objects[before.key], verdict["patch"])
            change = Change(before, read(objects | {before.key: edited}), frozenset([before.key]))
            severities = {finding.severity for finding in refusals(change)}
            assert severities == (set() if verdict["accepted"] else {Severity.BLOCKER}), verdict
