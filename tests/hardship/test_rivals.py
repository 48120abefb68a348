"""Someone else, or another copy of the plugin, changes the same cluster."""

import pytest

from tests.support.fleet import MARK, NEW, OLD, PATCHED, cluster, entry_of, find, md, topology
from tests.support.plugin import finish
from tests.support.relay import DROP
from tests.support.scenes import fleet, with_other_class, with_variable

PIN = "/spec/topology/workers/machineDeployments/0/version"
WAVE = {"extra": {"metadata": {"labels": {"wave": "1"}}}}


def test_two_copies_that_pin_two_groups_both_land(api, plugin, relay, create):
    prod, other = create(cluster(md(), md("md-1")))[0], []
    relay.once(lambda _: other.append(plugin("pin", "md-1", "-y")))
    assert (plugin("pin", "md-0", "-y").code, other[0].code) == (0, 0)
    assert [entry_of([api.get(prod)], name)["version"] for name in ("md-0", "md-1")] == [OLD] * 2


def test_the_copy_that_loses_to_a_higher_version_says_so(api, plugin, relay, create):
    prod = create(cluster())[0]
    relay.once(lambda _: plugin("upgrade", "prod", NEW, "-y"))
    result = plugin("upgrade", "prod", PATCHED, "-y")
    assert (result.code, api.get(prod)["spec"]["topology"]["version"]) == (1, NEW)
    assert "the plan no longer holds" in result.err
    assert "nothing was written" in result.err
    assert "downgrade" not in result.err


def test_two_copies_that_make_the_same_template_share_it(plugin, relay, create):
    create(cluster(plain=True))
    words, other = ("rotate", "md-0", "--set", "size=big", "-y"), []
    relay.once(lambda _: other.append(plugin(*words)), lambda request: request.method == "POST")
    assert (plugin(*words).code, other[0].code, len(relay.writes)) == (0, 0, 2)


def test_a_confirmed_write_is_not_dropped_without_a_word(api, plugin, relay, create):
    worker = find(create(cluster(md(spec=OLD), version=PATCHED, plain=True)), "MachineDeployment")
    relay.once(lambda _: api.patch(worker, {"metadata": {"annotations": {MARK: "{}"}}}) and DROP)
    result = plugin("upgrade", "prod", PATCHED, "-y")
    assert (result.code, "the plan no longer holds" in result.err) == (1, True)


@pytest.mark.parametrize(
    ("objects", "words", "undo", "says"),
    [
        (fleet(WAVE, WAVE), ["upgrade", "-lwave=1", PATCHED], topology(version=OLD), "version of"),
        (
            fleet(WAVE, WAVE),
            ["upgrade", "-lwave=1", PATCHED],
            {"metadata": {"labels": {"wave": None}}},
            "c0 has gone, or is no longer",
        ),
        (
            cluster(md(pin=OLD)),
            ["unpin", "md-0"],
            [{"op": "add", "path": PIN, "value": OLD}],
            "[md-0].version",
        ),
        (
            with_other_class(cluster()),
            ["rebase", "prod", "other"],
            topology(classRef={"name": "standard"}),
            "classRef.name",
        ),
    ],
    ids=["version", "label", "pin", "class"],
)
def test_a_change_that_is_undone_during_the_wait_is_no_success(
    api, plugin, create, objects, words, undo, says
):
    first = create(objects)[0]
    process = plugin.start(*words, "-y", "--wait")
    assert "topology controller" in process.stderr.readline()
    api.patch(first, undo)
    result = finish(process)
    assert (result.code, says in result.err) == (1, True), result


def test_a_variable_is_written_as_admission_would_fill_it_in(offline):
    fields = {"size": {"type": "integer"}, "kind": {"type": "string", "default": "ssd"}}
    objects = with_variable(cluster(), "disk", None, {"type": "object", "properties": fields})
    plan = offline(objects, "upgrade", "prod", PATCHED, '--var=disk={"size": 9}', "-o", "json")
    (variable,) = plan.applied_to(objects)[0]["spec"]["topology"]["variables"]
    assert variable["value"] == {"size": 9, "kind": "ssd"}
