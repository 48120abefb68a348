import json

import pytest

from tests.support.edits import rebase
from tests.support.fleet import NEW, OLD, PATCHED, cluster, cp, edited, find, manifests, md
from tests.support.scenes import with_other_class, with_variable

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
FLUX = {"labels": {"kustomize.toolkit.fluxcd.io/name": "fleet"}}
HELM = {"meta.helm.sh/release-name": "fleet"}


def tracked(name):
    tracking_id = f"fleet:cluster.x-k8s.io/Cluster:default/{name}"
    return {"annotations": {"argocd.argoproj.io/tracking-id": tracking_id}}


def marked(metadata, *groups, **settings):
    return cluster(*groups, extra={"metadata": metadata}, **settings)


def applied_as(objects, git):
    manifest = json.dumps(find(manifests(git), "Cluster"))
    return edited(objects, "Cluster", {"metadata": {"annotations": {LAST_APPLIED: manifest}}})


@pytest.mark.parametrize(
    ("metadata", "owner"),
    [
        (FLUX, "Flux Kustomization fleet"),
        ({"labels": {"helm.toolkit.fluxcd.io/name": "fleet"}}, "Flux HelmRelease fleet"),
        (tracked("prod"), "Argo CD fleet"),
        ({"annotations": HELM}, "Helm fleet"),
        ({"annotations": HELM | {"objectset.rio.cattle.io/id": "x"}}, "Fleet fleet"),
        ({"managedFields": [{"manager": "argocd-controller", "operation": "Apply"}]}, "Argo CD"),
    ],
)
def test_an_owner_is_named_and_blocks_a_live_edit(offline, metadata, owner):
    objects = marked(metadata)
    assert offline(objects, "status", "-o", "wide").rows[0]["OWNER"] == owner
    result = offline(objects, "upgrade", "prod", PATCHED, "-o", "json")
    assert (result.code, result.blockers) == (3, {"gitops-managed"})
    assert owner in result.out
    assert "refused as a decrease" in result.out
    assert offline(objects, "upgrade", "prod", PATCHED, "--allow=gitops-managed").code == 0


@pytest.mark.parametrize(
    "metadata",
    [
        tracked("the-one-it-was-copied-from"),
        FLUX | {"annotations": {"kustomize.toolkit.fluxcd.io/reconcile": "disabled"}},
    ],
)
def test_markers_that_their_tool_ignores_are_ignored(offline, metadata):
    assert offline(marked(metadata), "upgrade", "prod", PATCHED, "-o", "json").findings == set()


def test_last_applied_alone_is_a_warning(offline):
    result = offline(applied_as(cluster(), cluster()), "upgrade", "prod", PATCHED, "-o", "json")
    assert (result.code, result.findings) == (0, {("gitops-managed", "warning")})


@pytest.mark.parametrize(
    ("metadata", "fate"), [(tracked("prod"), "erases what this adds"), (FLUX, "leaves what this")]
)
def test_a_pins_fate_depends_on_how_the_owner_applies(offline, metadata, fate):
    assert fate in offline(marked(metadata), "pin", "md-0").out


def test_explain_finds_a_pin_that_git_lacks(offline):
    live = marked(tracked("prod"), md(pin=OLD), version=NEW)
    lacking = applied_as(live, cluster(version=NEW))
    assert "pin-not-in-git" in offline(lacking, "explain", "-o", "json").out
    assert "pin-not-in-git" not in offline(applied_as(live, live), "explain", "-o", "json").out


def test_a_pin_that_was_made_live_can_be_removed_live(offline):
    live = marked(tracked("prod"), md(pin=OLD))
    assert offline(applied_as(live, cluster()), "unpin", "md-0").code == 0
    assert offline(applied_as(live, live), "unpin", "md-0").code == 3


@pytest.mark.parametrize(
    ("objects", "words", "says"),
    [
        (marked(FLUX), ["downgrade", "prod", "v1.30.1"], "will bring v1.30.2 back"),
        (marked(FLUX), ["downgrade", "prod", "v1.30.1"], "Commit the lower version first"),
        (marked(tracked("prod")), ["upgrade", "prod", NEW], "add --write-to DIR"),
        (with_other_class(marked(tracked("prod"))), ["rebase", "prod", "other"], "may point back"),
        (marked(tracked("prod"), md(pin=OLD)), ["unpin", "md-0"], "may put back what"),
        (
            cluster(cp(extra={"metadata": FLUX}), plain=True),
            ["upgrade", "prod", NEW],
            "roll the machines back",
        ),
    ],
)
def test_it_says_what_the_next_sync_does(offline, objects, words, says):
    assert says in offline(objects, *words, "-o", "json").out


@pytest.mark.parametrize(
    ("objects", "severity", "says"),
    [
        (applied_as(marked(tracked("prod"), md(pin=OLD)), cluster()), "warning", "is not in"),
        (applied_as(cluster(md(pin=OLD)), cluster()), "info", "next run erases it"),
        (marked(tracked("prod"), md(pin=OLD)), "info", "may not be in"),
    ],
)
def test_a_pin_that_git_lacks_is_a_warning_only_where_that_is_certain(
    offline, objects, severity, says
):
    (finding,) = offline(objects, "explain", "-o", "json").json["clusters"][0]["findings"]
    assert (finding["severity"], says in finding["message"]) == (severity, True)


def test_going_back_to_what_git_has_takes_nothing_from_it(offline):
    live = with_other_class(marked(tracked("prod")))
    objects = applied_as(live, rebase("other")(live))
    assert offline(objects, "rebase", "prod", "other", "-o", "json").findings == set()


def test_a_variable_that_a_sync_erases_is_not_called_a_pin(offline):
    objects = with_variable(marked(tracked("prod")), "zone", None)
    (finding,) = offline(objects, "upgrade", "prod", OLD, "--var=zone=a", "-o=json").json[
        "findings"
    ]
    assert finding["message"].endswith("erases what this adds.")
