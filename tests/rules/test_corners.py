"""The edges of the rules of edits: where each begins and ends, and what it tells a person to do."""

import json

import pytest

from tests.support.edits import changing, of_class, plain_to, rebase, to, worker_to
from tests.support.fleet import (
    CORE,
    DEFER,
    HOLD,
    NEW,
    OLD,
    PATCHED,
    SKIP,
    THEN,
    UNSAFE,
    Node,
    cluster,
    condition,
    content,
    cp,
    edited,
    entry_of,
    find,
    manifests,
    md,
    mp,
    without,
)
from tests.support.scenes import (
    class_patch,
    on_aws,
    repointed,
    with_other_class,
    with_variable,
    worker_class,
)

FAR = "v1.33.0"
CHAIN = {"kubernetesVersions": [OLD, NEW, "v1.32.0", FAR]}
MID_CHAIN = cluster(cp(spec=OLD), md(spec=OLD), version=FAR, blueprint=CHAIN)
PLANNED = {"upgrade": {"external": {"generateUpgradePlanExtension": "x"}}}
DISCOVERED = {"patches": [{"name": "x", "external": {"discoverVariablesExtension": "x"}}]}
BY_VERSION = class_patch("builtin.machineDeployment.version")
HOOK = {"metadata": {"annotations": {f"runtime.{CORE}/pending-hooks": "AfterClusterUpgrade"}}}
ADOPTS = {"annotations": {f"unsafe.topology.{CORE}/disable-update-class-name-check": ""}}
DEFERRED = {"entry_annotations": {DEFER: ""}}
WEDGED = cp(nodes=[OLD, Node(PATCHED, None)])
UNREACHABLE = {"status": {"conditions": [condition("RemoteConnectionProbe", False, message="x")]}}
BUILDS = {"kubernetesVersions": [f"{OLD}+1", f"{OLD}+2"]}


def both(*edits):
    def edit(objects):
        for each in edits:
            objects = each(objects)
        return objects

    return edit


def reference(part, role="machineDeployments", **change):
    def holder(objects):
        return find(objects, "ClusterClass")["spec"]["workers"][role][0]

    return changing(holder, {part: {"templateRef": change}})


def with_big_class(objects):
    big = worker_class(reference("infrastructure", kind="BigTemplate")(objects)) | {"class": "big"}
    return of_class(workers={"machineDeployments": [worker_class(objects), big]})(objects)


def given_a_topology(**metadata):
    wanted = find(cluster(), "Cluster")["spec"]
    return lambda objects: edited(objects, "Cluster", {"spec": wanted, "metadata": metadata})


def with_image(objects, **image):
    return edited(objects, "ToyMachineTemplate", content(image=image), "worker")


def case(rule, severity, says, before, edit):
    return pytest.param(rule, severity, says, before, edit, id=rule)


def blocks(rule, says, before, edit):
    return case(rule, "blocker", says, before, edit)


@pytest.mark.parametrize(
    ("rule", "severity", "says", "before", "edit"),
    [
        blocks("minor-not-listed", "v1.32", MID_CHAIN, of_class(kubernetesVersions=[NEW, FAR])),
        blocks("minor-not-listed", "v1.31", MID_CHAIN, of_class(kubernetesVersions=None)),
        blocks(
            "minor-not-listed",
            "v1.31",
            manifests(cluster(blueprint={"kubernetesVersions": [FAR]})),
            to(FAR),
        ),
        blocks("build-only", "+2", cluster(version=f"{OLD}+1", blueprint=BUILDS), to(f"{OLD}+2")),
        blocks("build-only", "rke2r2", cluster(version=f"{OLD}+rke2r1"), to(f"{OLD}+rke2r2")),
        case(
            "build-only",
            "warning",
            "rke2r2",
            manifests(cluster(version=f"{OLD}+rke2r1")),
            to(f"{OLD}+rke2r2"),
        ),
        blocks(
            "template-kind-changed",
            "BigTemplate",
            with_big_class(cluster()),
            changing(entry_of, {"class": "big"}),
        ),
        blocks(
            "template-kind-changed",
            "prod/mp-0",
            cluster(mp()),
            reference("bootstrap", "machinePools", kind="OtherTemplate"),
        ),
        blocks("topology-kept", "without a ClusterClass", cluster(plain=True), given_a_topology()),
        blocks(
            "version-list-invalid", "'latest'", cluster(), of_class(kubernetesVersions=["latest"])
        ),
        blocks("class-reference-invalid", "needs", cluster(), reference("bootstrap", name=None)),
        blocks(
            "class-reference-invalid", "needs", cluster(), reference("bootstrap", apiVersion=None)
        ),
        blocks(
            "class-reference-invalid", "not a", cluster(), reference("bootstrap", kind="Template")
        ),
        blocks(
            "class-incompatible",
            "cannot become",
            cluster(),
            of_class(controlPlane={"templateRef": {"kind": "OtherTemplate"}}),
        ),
        case(
            "class-incompatible",
            "unchecked",
            "cannot be compared",
            [
                each
                for each in with_other_class(cluster())
                if each["metadata"]["name"] != "standard"
            ],
            rebase("other"),
        ),
        blocks("class-missing", "does not exist", manifests(cluster()), rebase("gone")),
        case(
            "variable-unchecked",
            "unchecked",
            "may require",
            with_other_class(cluster(), of_class(**DISCOVERED)),
            rebase("other"),
        ),
        case("variable-unchecked", "unchecked", "may require", cluster(), of_class(**DISCOVERED)),
        case(
            "variable-unchecked",
            "unchecked",
            "format",
            with_variable(cluster(), "host", "a"),
            lambda objects: with_variable(
                objects, "host", "a", {"type": "string", "format": "uri"}
            ),
        ),
        blocks(
            "upgrade-in-progress",
            "control-plane does not exist yet",
            edited(cluster(), "Cluster", {"spec": {"controlPlaneRef": None}}),
            to(NEW),
        ),
        case(
            "old-version-named",
            "unchecked",
            "may still name",
            without(cluster(), "ToyMachineTemplate"),
            to(NEW),
        ),
        blocks(
            "template-missing",
            "ToyMachineTemplate/gone",
            cluster(
                md(spec=OLD, extra=content(infrastructureRef={"name": "gone"})),
                version=NEW,
                plain=True,
            ),
            worker_to(NEW),
        ),
        blocks(
            "upgrade-in-progress",
            "while md-0 is held",
            cluster(md(spec=OLD, **DEFERRED), version=PATCHED, extra=HOOK),
            to(NEW),
        ),
        blocks(
            "upgrade-in-progress",
            "md-0 is held on",
            cluster(md(spec=OLD, **DEFERRED), version=PATCHED),
            to(NEW),
        ),
        blocks(
            "upgrade-in-progress",
            "explain prod",
            cluster(md(spec=OLD), version=PATCHED),
            to(NEW),
        ),
        blocks(
            "upgrade-in-progress",
            "md-0 still has machines on",
            cluster(md(nodes=[Node(OLD, None), PATCHED]), version=PATCHED),
            to(NEW),
        ),
        blocks(
            "upgrade-in-progress",
            "mp-0 shows",
            cluster(mp(nodes=[Node(OLD, f"{OLD}+k0s")] * 2), api="v1beta1"),
            to(NEW),
        ),
        case(
            "upgrade-in-progress",
            "unchecked",
            "whether mp-0",
            cluster(mp(), extra=UNREACHABLE),
            to(NEW),
        ),
        blocks(
            "control-plane-unhealthy",
            "only 2 of 3",
            cluster(cp(replicas=3, nodes=[OLD] * 2, has_machines=False)),
            to(NEW),
        ),
        blocks("version-decreased", "--allow=patch-rollback", cluster(), to("v1.30.1")),
        blocks("patch-rollback", "downgrade prod v1.30.1", cluster(), to("v1.30.1")),
        blocks("minor-downgrade", f"upgrade prod {NEW}", cluster(cp(spec=NEW)), to("v1.30.1")),
        blocks(
            "paused",
            "prod is",
            cluster(plain=True, extra={"spec": {"paused": True}}),
            plain_to("v1.30.1"),
        ),
        case(
            "worker-ahead",
            "unchecked",
            "cannot be seen",
            cluster(cp(nodes=[]), md(spec=OLD), version=NEW, plain=True),
            worker_to(NEW),
        ),
        blocks(
            "worker-ahead",
            "while the control plane runs",
            cluster(cp(nodes=[OLD, NEW]), md(spec=OLD), version=NEW, plain=True),
            worker_to(NEW),
        ),
        blocks(
            "worker-ahead",
            "while the control plane runs",
            cluster(md(extra={"metadata": {"annotations": {SKIP: "All"}}}), plain=True),
            both(plain_to(NEW), worker_to(NEW)),
        ),
        blocks("worker-ahead", "is ahead", cluster(plain=True), plain_to("v1.30.1")),
        blocks(
            "stranded-group",
            "Apply the pin on its own first",
            manifests(cluster()),
            both(
                to(PATCHED),
                changing(entry_of, {"metadata": {"annotations": {DEFER: "", SKIP: "All"}}}),
            ),
        ),
        blocks(
            "stranded-group", "capi-version pin prod/md-0", cluster(md(**DEFERRED)), to(PATCHED)
        ),
        blocks("stranded-group", "Add --allow stranded-group or", cluster(md(pin=OLD)), to(NEW)),
        blocks(
            "stranded-group",
            "until it is released",
            cluster(),
            both(to(NEW), changing(entry_of, {"version": OLD})),
        ),
        blocks(
            "stranded-group",
            "md-1, held on",
            cluster(md(entry_annotations={HOLD: "", SKIP: "All"}), md("md-1")),
            to(NEW),
        ),
        blocks(
            "worker-removed",
            "If new is its new name",
            cluster(md(), md("md-1")),
            changing(entry_of, {"name": "new"}),
        ),
        blocks(
            "image-names-other-version",
            "v1.31.2",
            cluster(),
            lambda objects: repointed(objects, bootImage="kube-1.31.2"),
        ),
        case(
            "patch-overwrites",
            "warning",
            "size",
            cluster(blueprint=class_patch("builtin.a")),
            lambda objects: repointed(objects, size="big", zone="b"),
        ),
    ],
)
def test_a_rule_speaks(check, rule, severity, says, before, edit):
    findings = check(before, manifests(edit(before))).json["findings"]
    own = [each for each in findings if (each["rule"], each["severity"]) == (rule, severity)]
    assert says in json.dumps(own), findings


def quiet(rule, before, edit):
    return pytest.param(rule, before, edit, id=rule)


@pytest.mark.parametrize(
    ("rule", "before", "edit"),
    [
        quiet("minor-not-listed", MID_CHAIN, of_class(kubernetesVersions=None, **PLANNED)),
        quiet("minor-not-listed", cluster(), to(FAR)),
        quiet("build-decreased", cluster(version=f"{OLD}+1"), to(f"{OLD}+2")),
        quiet("build-decreased", cluster(version=f"{OLD}+2", api="v1beta1"), to(f"{OLD}+1")),
        quiet("build-only", cluster(version=f"{OLD}+1"), to(f"{OLD}+2")),
        quiet("build-only", cluster(version=f"{OLD}+2", blueprint=BUILDS), to(f"{OLD}+1")),
        quiet("build-only", cluster(version=f"{OLD}+a", blueprint=PLANNED), to(f"{OLD}+b")),
        quiet("build-only", cluster(version=f"{OLD}-rc.1", blueprint=CHAIN), to(OLD)),
        quiet("template-kind-changed", cluster(), reference("bootstrap", kind="OtherTemplate")),
        quiet("class-incompatible", cluster(), reference("bootstrap", kind="OtherTemplate")),
        quiet("class-patch-invalid", cluster(), of_class(**BY_VERSION)),
        quiet("topology-kept", cluster(plain=True), given_a_topology(**ADOPTS)),
        quiet("variable-unchecked", cluster(blueprint=DISCOVERED), to(NEW)),
        quiet("version-decreased", cluster(plain=True), plain_to("v1.30.1")),
        quiet("upgrade-in-progress", cluster(extra=HOOK, api="v1beta1"), to(NEW)),
        quiet("upgrade-in-progress", cluster(md(spec=OLD), version=NEW), to(OLD)),
        quiet("upgrade-in-progress", cluster(md(spec=f"{OLD}+1"), api="v1beta1"), to(NEW)),
        quiet(
            "upgrade-in-progress",
            cluster(md(replicas=0, extra={"status": {"observedGeneration": 0}})),
            to(NEW),
        ),
        quiet(
            "upgrade-in-progress",
            cluster(md(extra={"status": {"versions": [{"version": "v1.30.1", "replicas": 1}]}})),
            to(NEW),
        ),
        quiet(
            "template-missing", repointed(cluster(cp(spec=OLD), md(spec=OLD), version=NEW)), to(OLD)
        ),
        quiet("patch-rollback", cluster(blueprint=BY_VERSION), to("v1.30.1")),
        quiet(
            "rollback-unpredictable",
            cluster(cp(spec=OLD), md(spec=OLD), version=NEW, blueprint=BY_VERSION),
            to(OLD),
        ),
        quiet("control-plane-wedged", cluster(cp(nodes=[OLD]), version=PATCHED), to(NEW)),
        quiet(
            "control-plane-wedged",
            cluster(cp("HostedControlPlane", nodes=WEDGED.nodes), version=PATCHED),
            to(NEW),
        ),
        quiet(
            "control-plane-wedged",
            cluster(cp(nodes=[PATCHED, *WEDGED.nodes]), version=PATCHED),
            to(NEW),
        ),
        quiet("control-plane-unhealthy", cluster(cp(nodes=[OLD, NEW]), version=NEW), to("v1.31.3")),
        quiet(
            "control-plane-unhealthy", cluster(WEDGED, version=PATCHED, plain=True), plain_to(NEW)
        ),
        quiet(
            "control-plane-unhealthy",
            cluster(cp(extra={"status": {"conditions": [condition("Available", message="up")]}})),
            to(NEW),
        ),
        quiet("worker-out-of-skew", cluster(md(spec="v1.28.0"), plain=True), plain_to(NEW)),
        quiet("worker-ahead", cluster(md(spec=NEW)), to(PATCHED)),
        quiet("pin-erased", cluster(md(pin=OLD)), changing(entry_of, {"name": "new"})),
        quiet(
            "image-unverified",
            edited(on_aws(cluster()), "AWSMachineTemplate", content(ami={"id": f"kube-{NEW}"})),
            to(NEW),
        ),
        quiet("image-unverified", on_aws(cluster(version=f"{OLD}+1")), to(f"{OLD}+2")),
        quiet(
            "image-checksum-stale",
            with_image(cluster(), url="a", checksum="1"),
            lambda objects: repointed(objects, image={"url": "b", "checksum": "2"}),
        ),
        quiet(
            "image-checksum-stale",
            with_image(cluster(), url="a", checksum="1"),
            lambda objects: repointed(objects, size="big"),
        ),
        quiet(
            "image-checksum-stale",
            with_image(cluster(), url="a"),
            lambda objects: repointed(objects, image={"url": "b"}),
        ),
        quiet(
            "image-names-other-version",
            cluster(md(spec=OLD, **DEFERRED), version=PATCHED),
            lambda objects: repointed(objects, image="kube-1.30.9"),
        ),
    ],
)
def test_a_rule_stops_short(check, rule, before, edit):
    assert rule not in dict(check(before, manifests(edit(before))).findings)


@pytest.mark.parametrize(
    ("before", "version"),
    [
        (cluster(), "v1.29.5"),
        (cluster(blueprint=BY_VERSION), "v1.30.1"),
        (cluster(cp("HostedControlPlane")), "v1.30.1"),
    ],
    ids=["minor", "patches", "provider"],
)
def test_no_downgrade_is_suggested_that_would_be_refused(check, before, version):
    result = check(before, manifests(to(version)(before)))
    assert ("version-decreased" in result.blockers, "downgrade prod" in result.out) == (True, False)


def test_a_wedged_control_plane_is_not_sent_past_a_minor(check):
    before = cluster(cp(nodes=[OLD, Node(NEW, None)]), version=NEW)
    result = check(before, manifests(to("v1.32.0")(before)))
    assert ("control-plane-wedged" in result.blockers, UNSAFE in result.out) == (True, False)


@pytest.mark.parametrize(
    ("objects", "rule", "says"),
    [
        (cluster(md(extra={"metadata": {"deletionTimestamp": THEN}})), "deleting", "md-0 is being"),
        (without(cluster(plain=True), "Cluster"), "group-unseen", "Cluster/prod cannot be seen"),
        (cluster(md(extra=content(version=None))), "group-unseen", "has no version"),
        (without(cluster(plain=True), "KubeadmControlPlane"), "group-unseen", "cannot be seen"),
    ],
)
def test_what_stops_a_pin(offline, objects, rule, says):
    result = offline(objects, "pin", "md-0", OLD, "-o", "json")
    own = [each["message"] for each in result.json["findings"] if each["rule"] == rule]
    assert (result.code, says in " ".join(own)) == (3, True), result


@pytest.mark.parametrize(
    ("objects", "rule"),
    [
        (cluster(version=PATCHED), "patch-rollback"),
        (cluster(WEDGED, md(spec=OLD), version=PATCHED), "abort-upgrade"),
    ],
)
def test_a_downgrade_names_the_flag_that_it_needs(offline, objects, rule):
    assert f"To go ahead, add --allow {rule}." in offline(objects, "downgrade", "prod", OLD).out
