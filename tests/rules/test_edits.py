"""Each rule, on the edit of a manifest that breaks it."""

import json

import pytest

from tests.support.edits import changing, of_class, plain_to, rebase, to, worker_to
from tests.support.fleet import (
    CORE,
    DEFER,
    INFRA,
    MARK,
    NEW,
    OLD,
    PATCHED,
    UNSAFE,
    Node,
    cluster,
    content,
    cp,
    edited,
    entry_of,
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

VERSION = "spec.topology.version"
ENTRY = "spec.topology.workers.machineDeployments[md-0]"
OWN = "spec.template.spec.version"
TEMPLATE_REF = "spec.workers.machineDeployments[general].infrastructure.templateRef"
UNCHECKS = {"metadata": {"annotations": {UNSAFE: "true"}}}
LISTED = {"kubernetesVersions": [OLD, NEW, "v1.32.0", "v1.33.0"]}
REFUSED, HARM = ("blocker", True), ("blocker", False)
WARNS = ("warning", False)


def case(rule, field, verdict, before, edit):
    return pytest.param(before, edit, (rule, field, *verdict), id=rule)


OTHER_KIND = changing(worker_class, {"infrastructure": {"templateRef": {"kind": "BigTemplate"}}})
OLD_IMAGE = content(image="ubuntu-2204-1-30-2-hunter2")
PLAIN_PIN = {"metadata": {"annotations": {MARK: "{}"}}}
PENDING_HOOK = {
    "metadata": {"annotations": {f"runtime.{CORE}/pending-hooks": "AfterClusterUpgrade"}}
}


@pytest.mark.parametrize(
    ("before", "edit", "expected"),
    [
        case("malformed", VERSION, REFUSED, cluster(), to("V1.30.9")),
        case("malformed", VERSION, REFUSED, cluster(), to(1.31)),
        case("malformed", "spec.version", REFUSED, cluster(plain=True), plain_to("v1.31")),
        case(
            "malformed",
            ENTRY,
            REFUSED,
            cluster(md(), md("md-1")),
            changing(lambda o: entry_of(o, "md-1"), {"name": "md-0"}),
        ),
        case("version-decreased", VERSION, REFUSED, cluster(), to("v1.30.1")),
        case("version-decreased", VERSION, HARM, cluster(), to("v1.30.1", **UNCHECKS)),
        case("version-decreased", VERSION, REFUSED, cluster(api="v1beta1"), to(f"{OLD}-rc.1")),
        case("build-decreased", VERSION, HARM, cluster(version=f"{OLD}+2"), to(f"{OLD}+1")),
        case("minor-skipped", VERSION, REFUSED, cluster(), to("v1.32.0")),
        case("minor-skipped", "spec.version", REFUSED, cluster(plain=True), plain_to("v1.32.0")),
        case(
            "minor-skipped",
            "spec.version",
            HARM,
            cluster(cp("HostedControlPlane"), plain=True),
            lambda objects: edited(objects, "HostedControlPlane", {"spec": {"version": "v1.32"}}),
        ),
        case(
            "version-not-listed",
            VERSION,
            REFUSED,
            cluster(blueprint=LISTED),
            to(PATCHED, **UNCHECKS),
        ),
        case(
            "version-not-listed",
            "spec.kubernetesVersions",
            REFUSED,
            cluster(),
            of_class(kubernetesVersions=[NEW]),
        ),
        case("upgrade-in-progress", VERSION, REFUSED, cluster(extra=PENDING_HOOK), to(NEW)),
        case(
            "upgrade-in-progress",
            VERSION,
            REFUSED,
            cluster(cp(nodes=[OLD, PATCHED]), version=PATCHED),
            to(NEW),
        ),
        case(
            "upgrade-in-progress", VERSION, REFUSED, cluster(md(spec=OLD), version=PATCHED), to(NEW)
        ),
        case(
            "upgrade-in-progress",
            VERSION,
            REFUSED,
            cluster(md(nodes=[Node(OLD, f"{OLD}+k0s")] * 2)),
            to(NEW),
        ),
        case(
            "upgrade-in-progress",
            VERSION,
            ("unchecked", True),
            cluster(mp(has_machines=False), api="v1beta1"),
            to(NEW),
        ),
        case(
            "topology-kept",
            "spec.topology",
            REFUSED,
            cluster(),
            lambda o: edited(o, "Cluster", {"spec": {"topology": None}}),
        ),
        case(
            "unsafe-annotation",
            f"metadata.annotations[{UNSAFE}]",
            HARM,
            cluster(),
            to(OLD, **UNCHECKS),
        ),
        case("paused", "", HARM, cluster(extra={"spec": {"paused": True}}), to(NEW)),
        case("minor-downgrade", VERSION, HARM, cluster(), to("v1.29.5", **UNCHECKS)),
        case("minor-downgrade", "spec.version", HARM, cluster(plain=True), plain_to("v1.29.5")),
        case(
            "minor-downgrade",
            "spec.version",
            HARM,
            manifests(cluster(plain=True)),
            plain_to("v1.29.5"),
        ),
        case("patch-rollback", VERSION, HARM, cluster(), to("v1.30.1", **UNCHECKS)),
        case(
            "abort-upgrade",
            VERSION,
            HARM,
            cluster(cp(nodes=[OLD, Node(NEW, None)]), md(spec=OLD), version=NEW),
            to(OLD, **UNCHECKS),
        ),
        case(
            "downgrade-unseen", VERSION, ("unchecked", False), manifests(cluster()), to("v1.30.1")
        ),
        case(
            "unpin-behind",
            f"{ENTRY}.version",
            REFUSED,
            cluster(md(pin=OLD), version=NEW),
            changing(entry_of, {"version": None}),
        ),
        case(
            "pin-erased", ENTRY, HARM, cluster(md(pin=OLD)), changing(entry_of, {"version": None})
        ),
        case(
            "pin-erased",
            ENTRY,
            HARM,
            cluster(md(entry_annotations={DEFER: ""})),
            changing(entry_of, {"metadata": None}),
        ),
        case(
            "pin-erased",
            ENTRY,
            WARNS,
            manifests(cluster(md(pin=OLD))),
            changing(entry_of, {"version": None}),
        ),
        case(
            "pin-erased",
            OWN,
            HARM,
            cluster(md(spec=OLD, extra=PLAIN_PIN), version=PATCHED, plain=True),
            worker_to(PATCHED),
        ),
        case("stranded-group", f"{ENTRY}.version", HARM, manifests(cluster(md(pin=OLD))), to(NEW)),
        case(
            "stranded-group",
            ENTRY,
            HARM,
            manifests(cluster(md(entry_annotations={DEFER: ""}))),
            to(NEW),
        ),
        case("worker-ahead", OWN, HARM, cluster(plain=True), worker_to(NEW)),
        case(
            "worker-ahead",
            OWN,
            WARNS,
            cluster(plain=True),
            lambda o: plain_to(NEW)(worker_to(NEW)(o)),
        ),
        case(
            "worker-out-of-skew", OWN, HARM, cluster(md(spec="v1.27.0"), plain=True), plain_to(NEW)
        ),
        case(
            "worker-removed",
            ENTRY.removesuffix("[md-0]"),
            HARM,
            cluster(),
            changing(entry_of, {"name": "renamed"}),
        ),
        case(
            "worker-class-missing",
            f"{ENTRY}.class",
            REFUSED,
            cluster(),
            changing(entry_of, {"class": "gone"}),
        ),
        case(
            "worker-class-missing",
            "spec.workers",
            REFUSED,
            cluster(),
            changing(worker_class, {"class": "renamed"}),
        ),
        case("class-missing", "spec.topology", REFUSED, cluster(), rebase("gone")),
        case("class-incompatible", TEMPLATE_REF, REFUSED, cluster(), OTHER_KIND),
        case(
            "class-incompatible",
            "spec.topology",
            REFUSED,
            with_other_class(cluster(), OTHER_KIND),
            rebase("other"),
        ),
        case(
            "class-incompatible",
            "spec.controlPlane",
            REFUSED,
            cluster(),
            of_class(controlPlane={"machineInfrastructure": None}),
        ),
        case(
            "class-reference-invalid",
            f"{TEMPLATE_REF}.kind",
            REFUSED,
            cluster(),
            changing(worker_class, {"infrastructure": {"templateRef": {"kind": "ToyMachine"}}}),
        ),
        case(
            "version-list-invalid",
            "spec.kubernetesVersions",
            REFUSED,
            cluster(),
            of_class(kubernetesVersions=[OLD, "v1.32.0"]),
        ),
        case(
            "version-list-invalid",
            "spec.kubernetesVersions",
            REFUSED,
            cluster(),
            of_class(kubernetesVersions=[PATCHED, OLD]),
        ),
        case(
            "class-patch-invalid",
            "spec.patches[p]",
            REFUSED,
            cluster(),
            of_class(**class_patch("builtin.a", "v1beta9")),
        ),
        case(
            "class-patch-invalid",
            "spec.patches[p]",
            REFUSED,
            cluster(),
            of_class(**class_patch("undefined")),
        ),
        case("template-missing", TEMPLATE_REF, HARM, cluster(), repointed),
        case(
            "template-missing",
            TEMPLATE_REF,
            ("unchecked", False),
            without(cluster(), "ToyMachineTemplate"),
            repointed,
        ),
        case(
            "template-missing",
            TEMPLATE_REF,
            HARM,
            with_other_class(cluster(), repointed),
            rebase("other"),
        ),
        case(
            "template-missing",
            "spec.template.spec.infrastructureRef",
            HARM,
            cluster(plain=True),
            lambda objects: edited(
                objects, "MachineDeployment", content(infrastructureRef={"name": "gone"})
            ),
        ),
        case(
            "template-edited",
            "spec.template.spec.size",
            HARM,
            cluster(),
            lambda o: edited(o, "ToyMachineTemplate", content(size="hunter2")),
        ),
        case(
            "old-version-named",
            "spec.template.spec.image",
            HARM,
            edited(cluster(), "ToyMachineTemplate", OLD_IMAGE),
            to(PATCHED),
        ),
        case(
            "old-version-named",
            "spec.kubeadmConfigSpec.preKubeadmCommands[0]",
            HARM,
            cluster(
                cp(
                    extra={
                        "spec": {
                            "kubeadmConfigSpec": {"preKubeadmCommands": ["get hunter2/v1.30/deb"]}
                        }
                    }
                ),
                plain=True,
            ),
            plain_to(NEW),
        ),
        case(
            "old-version-named",
            "spec.topology.variables[image].value",
            HARM,
            with_variable(cluster(), "image", f"hunter2-{OLD}"),
            to(NEW),
        ),
        case(
            "old-version-named",
            "spec.topology.variables[images].value",
            WARNS,
            with_variable(
                cluster(),
                "images",
                {OLD: "hunter2"},
                {"type": "object", "additionalProperties": {}},
            ),
            to(NEW),
        ),
        case(
            "image-unverified",
            "spec.template.spec.ami.id",
            WARNS,
            on_aws(cluster(md(spec=OLD), version=PATCHED, plain=True)),
            worker_to(PATCHED),
        ),
    ],
)
def test_a_rule_finds_its_edit(check, before, edit, expected):
    result = check(before, manifests(edit(before)))
    keys = "rule", "field", "severity", "admission"
    assert expected in [tuple(each[key] for key in keys) for each in result.json["findings"]]
    assert result.code == (3 if result.blockers else 0)
    assert "hunter2" not in result.out


@pytest.mark.parametrize(
    ("before", "edit"),
    [
        (cluster(blueprint=LISTED), to("v1.33.0")),
        (
            cluster(blueprint={"upgrade": {"external": {"generateUpgradePlanExtension": "x"}}}),
            to("v1.33.0"),
        ),
        (cluster(mp(pin=OLD), version=PATCHED), to(NEW)),
        (cluster(md(nodes=[Node(OLD, f"{OLD}+k0s")] * 2), api="v1beta1"), to(NEW)),
        (cluster(plain=True), plain_to(NEW)),
        (with_other_class(cluster()), rebase("other")),
        (
            cluster(),
            changing(
                worker_class, {"infrastructure": {"templateRef": {"apiVersion": f"{INFRA}/v9"}}}
            ),
        ),
        (
            edited(cluster(), "ToyMachineTemplate", content(address="10.1.30.2", tool="v1.30.25")),
            to(NEW),
        ),
        (
            with_variable(
                edited(
                    cluster(blueprint=class_patch("a")), "ToyMachineTemplate", content(size=OLD)
                ),
                "a",
                "b",
            ),
            to(NEW),
        ),
        (with_variable(cluster(), "images", f"{OLD} {NEW}"), to(NEW)),
    ],
)
def test_a_harmless_edit_has_no_findings(check, before, edit):
    assert check(before, manifests(edit(before))).findings == set()


def test_a_minor_downgrade_cannot_be_allowed(check):
    before = cluster(plain=True)
    assert (
        "minor-downgrade"
        in check(before, plain_to("v1.29.5")(before), "--allow=minor-downgrade").blockers
    )


def test_defaults_that_the_server_added_are_no_edit(check):
    in_git = manifests(cluster())
    stored = edited(cluster(), "ToyMachineTemplate", content(disk={"type": "ssd"}))
    assert check(stored, in_git).findings == set()
    applied = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(content(disk=1))}
    was_in_git = edited(stored, "ToyMachineTemplate", {"metadata": {"annotations": applied}})
    assert check(was_in_git, in_git).blockers == {"template-edited"}
