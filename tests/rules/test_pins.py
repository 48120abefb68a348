import pytest

from tests.support.fleet import (
    DEFER,
    HOLD,
    NEW,
    OLD,
    PATCHED,
    THEN,
    UNSAFE,
    cluster,
    cp,
    md,
    mp,
    without,
)

ENTRY = "spec.topology.workers.machineDeployments[md-0]"
PIN = f"{ENTRY}.version"
OWN = "spec.template.spec.version"
OTHER = {"bootstrap": "OtherConfigTemplate"}
PAUSED = {"spec": {"paused": True}}
REQUIRED = {"variables": [{"name": "zone", "required": True}]}


def field(version):
    return "pin", "md-0", version, "--mechanism", "field"


def case(rule, place, objects, words, admission=False):
    return pytest.param(objects, words, (rule, place, admission), id=rule)


@pytest.mark.parametrize(
    ("objects", "words", "expected"),
    [
        case("pin-below-running", PIN, cluster(), field("1.30.1"), True),
        case(
            "pin-decreased",
            PIN,
            cluster(md(pin=PATCHED, spec=OLD), version=PATCHED),
            field(OLD),
            True,
        ),
        case("pin-above-cluster", PIN, cluster(), field(PATCHED), True),
        case(
            "pin-above-control-plane",
            PIN,
            cluster(cp(spec=OLD), md(spec=OLD), version=NEW),
            field(NEW),
            True,
        ),
        case(
            "pin-above-control-plane",
            PIN,
            cluster(cp(spec=OLD), md(pin=OLD), version=NEW),
            ("unpin", "md-0"),
            True,
        ),
        case("pin-out-of-skew", PIN, cluster(md(spec=OLD), version="v1.34.0"), field(OLD), True),
        case(
            "pin-beside-annotation",
            PIN,
            cluster(md(entry_annotations={DEFER: ""})),
            field(OLD),
            True,
        ),
        case(
            "pin-beside-annotation",
            PIN,
            cluster(md(pin=OLD)),
            ("pin", "md-0", "--mechanism=annotation"),
            True,
        ),
        case(
            "version-not-listed",
            PIN,
            cluster(md(spec=OLD), version=PATCHED, blueprint={"kubernetesVersions": [PATCHED]}),
            field(OLD),
            True,
        ),
        case(
            "variable-required",
            "spec.topology.variables",
            cluster(blueprint=REQUIRED),
            field(OLD),
            True,
        ),
        case(
            "class-missing",
            "spec.topology",
            cluster(extra={"spec": {"topology": {"classRef": {"name": "gone"}}}}),
            field(OLD),
            True,
        ),
        case("pin-field-ignored", PIN, cluster(api="v1beta1"), field(OLD)),
        case(
            "annotation-cannot-move",
            ENTRY,
            cluster(md(spec=OLD), version=PATCHED),
            ("pin", "md-0", PATCHED),
        ),
        case(
            "worker-ahead",
            PIN,
            cluster(cp(nodes=[OLD, NEW]), md(spec=OLD), version=NEW),
            field(NEW),
        ),
        case("worker-ahead", OWN, cluster(plain=True), ("pin", "md-0", PATCHED)),
        case("worker-downgrade", OWN, cluster(plain=True), ("pin", "md-0", "1.30.1")),
        case(
            "worker-out-of-skew",
            ENTRY,
            cluster(cp(spec=NEW), mp("md-0", spec=OLD), version="v1.34.0"),
            ("pin", "md-0"),
        ),
        case("rollout-never-proceeds", PIN, cluster(md(pin=OLD), version=NEW), field(PATCHED)),
        case("stranded-group", PIN, cluster(md(spec=OLD), version=NEW), field(OLD)),
        case("stranded-group", ENTRY, cluster(md(spec=OLD), version=NEW), ("pin", "md-0")),
        case(
            "still-held",
            ENTRY,
            cluster(md(entry_annotations={HOLD: ""}), md("md-1")),
            ("unpin", "md-1"),
        ),
        case("paused", "", cluster(extra=PAUSED), field(OLD)),
        case("paused", PIN, cluster(md(extra=PAUSED)), field(OLD)),
        case("deleting", "", cluster(extra={"metadata": {"deletionTimestamp": THEN}}), field(OLD)),
    ],
)
def test_a_rule_blocks(offline, objects, words, expected):
    result = offline(objects, *words, "-o", "json")
    assert (result.code, result.json["allowed"]) == (3, False)
    found = [
        (
            each["rule"],
            each["field"].replace("machinePools", "machineDeployments"),
            each["admission"],
        )
        for each in result.json["findings"]
        if each["severity"] == "blocker"
    ]
    assert expected in found


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        (cluster(cp(nodes=[OLD, PATCHED]), md(spec=OLD), version=PATCHED), field(OLD)),
        (cluster(md(spec=OLD), version=PATCHED), ("pin", "md-0")),
        (cluster(md(pin=OLD, **OTHER), version=NEW), field(PATCHED)),
        (cluster(mp("md-0", spec=OLD), version="v1.33.0"), field(OLD)),
        (cluster(md(pin=OLD), version=NEW), field(NEW)),
    ],
)
def test_a_harmless_pin_has_no_findings(offline, objects, words):
    result = offline(objects, *words, "-o", "json")
    assert (result.code, result.findings) == (0, set())


def test_a_blocker_says_what_is_wrong_and_what_to_do(offline):
    text = offline(cluster(), *field("1.29.5")).out
    assert "Blocked: pin-below-running\n  md-0 is already on v1.30.2, so it cannot" in text
    assert "To hold it where it is: kubectl capi-version pin prod/md-0 v1.30.2 -n default" in text


def test_allow_makes_one_blocker_a_warning_that_is_still_shown(offline):
    objects = cluster(md(spec=OLD), version=NEW, extra=PAUSED)
    result = offline(objects, *field(OLD), "--allow", "paused", "-o", "json")
    assert result.findings == {("paused", "warning"), ("stranded-group", "blocker")}
    assert offline(objects, *field(OLD), "--allow=paused", "--allow=stranded-group").code == 0


def test_a_harm_that_was_already_there_only_warns(offline):
    unsafe = {"metadata": {"annotations": {UNSAFE: "false"}}}
    objects = cluster(md(), md("md-1", pin=OLD), version=NEW, extra=unsafe)
    result = offline(objects, "pin", "md-0", "-o", "json")
    expected = {("unsafe-annotation", "warning"), ("stranded-group", "warning")}
    assert (result.code, result.findings) == (0, expected)
    (standing,) = offline(objects, "status", "-o", "json").json["clusters"]
    assert {(each["rule"], each["severity"]) for each in standing["findings"]} == expected
    assert "turns off every version check" in offline(objects, "status").err


def test_a_pin_does_not_stop_a_rollout_and_says_so(offline):
    result = offline(cluster(md(nodes=[OLD, NEW]), version=NEW), "pin", "md-0", "-o", "json")
    assert (result.code, result.findings) == (0, {("rollout-continues", "warning")})


@pytest.mark.parametrize(
    ("kind", "rule"),
    [
        ("ClusterClass", "class-missing"),
        ("MachineDeployment", "group-unseen"),
        ("KubeadmControlPlane", "group-unseen"),
    ],
)
def test_what_cannot_be_checked_stops_the_write(offline, kind, rule):
    result = offline(without(cluster(), kind), "pin", "md-0", "-o", "json")
    assert (result.code, result.findings) == (3, {(rule, "unchecked")})
