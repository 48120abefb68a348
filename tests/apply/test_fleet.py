import pytest
import yaml

from tests.support.fleet import NEW, OLD, PATCHED, manifests, topology, without
from tests.support.relay import refusal
from tests.support.scenes import fleet, with_other_class

PAUSED = {"spec": {"paused": True}}


def outlooks(result):
    return [each["plan"] for each in result.json["clusters"]]


def test_each_cluster_takes_the_version_of_its_minor(offline):
    versions = [{"version": each} for each in (OLD, NEW, PATCHED, "v1.30.12", "v1.29.1")]
    objects = fleet(*versions, {"extra": PAUSED})
    result = offline(objects, "upgrade", "-A", "1.30.9,1.31.5", "-o", "json")
    assert outlooks(result) == ["change", "change", "current", "skipped", "skipped", "blocked"]
    after = [o["spec"]["topology"] for o in result.applied_to(objects) if o["kind"] == "Cluster"]
    assert [each["version"] for each in after[:2]] == [PATCHED, "v1.31.5"]
    assert (result.code, result.json["clusters"][-1]["detail"]) == (3, "paused")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["1.30.9"], "name a cluster"),
        (["-A", "1.30.9,1.30.8"], "one version of each minor"),
        (["c0", "1.30.9", "-l", "a=b"], "not both"),
        (["-A"], "VERSION"),
    ],
)
def test_a_selection_must_be_plain(offline, words, complaint):
    offline(fleet({}), "upgrade", *words).failed(2, complaint)


def test_a_selector_picks_the_clusters_to_rebase(offline):
    objects = with_other_class(fleet({}, {"extra": {"metadata": {"labels": {"wave": "1"}}}}))
    assert offline(objects, "rebase", "-l", "wave=1", "other", "-o", "json").steps == ["patch c1"]


def test_a_manifest_that_is_missing_does_not_stop_the_others(offline, tmp_path):
    objects = fleet({}, {}, {})
    first, _, third = without(manifests(objects), "ClusterClass")[:3]
    (file := tmp_path / "fleet.yaml").write_text(text := yaml.safe_dump_all([first, third]))
    result = offline(objects, "upgrade", "-A", PATCHED, "--write-to", file)
    assert (result.code, "c1 is in no file" in result.err) == (1, True)
    assert file.read_text() == text.replace(OLD, PATCHED)


def test_one_command_patches_200_clusters(plugin, api, create, relay):
    chosen = {"metadata": {"labels": {"wave": "1"}}}
    settings = [{"extra": chosen | PAUSED}] * 5 + [{"extra": chosen, "version": PATCHED}] * 5
    objects = create(fleet(*settings, *[{"extra": chosen}] * 190))
    clusters = [each for each in objects if each["kind"] == "Cluster"]
    mishaps = {
        "c10": lambda: (
            api.patch(clusters[10], {"metadata": {"labels": {"harmless": "1"}}}) and None
        ),
        "c11": lambda: api.patch(clusters[11], topology(version="v1.30.12")) and None,
        "c12": lambda: refusal(400, "a webhook says no"),
    }

    def intercept(request):
        name = request.path.partition("?")[0].rpartition("/")[2]
        return mishaps.pop(name)() if request.writes and name in mishaps else None

    def versions():
        return [api.get(each)["spec"]["topology"]["version"] for each in clusters]

    relay.intercept = intercept
    upgrade = ("upgrade", "-l", "wave=1", PATCHED, "--yes")
    first = plugin(*upgrade, seconds=300)
    assert (first.code, "188 of 190 clusters were changed" in first.err) == (1, True), first.err
    assert "a webhook says no" in first.err
    assert versions() == [*[OLD] * 5, *[PATCHED] * 6, "v1.30.12", OLD, *[PATCHED] * 187]

    relay.requests.clear()
    assert plugin(*upgrade).code == 3
    assert (len(relay.writes), versions()[12]) == (1, PATCHED)
    waited = plugin("wait", "-l", "wave=1", "--for", f"{PATCHED},v1.31.5", "--timeout=0")
    assert waited.code in (3, 4), waited
