import pytest

from tests.support.fleet import cluster, edited, entry_of, find, manifests, topology
from tests.support.scenes import with_variable

TEXT = {"type": "string"}
NUMBER = {"type": "integer"}


def record(**more):
    return {"type": "object", "properties": {"a": NUMBER, "b": TEXT | {"default": "x"}}, **more}


@pytest.mark.parametrize(
    ("schema", "value", "severity"),
    [
        (NUMBER, 3, None),
        (NUMBER, "hunter2", "blocker"),
        (NUMBER, True, "blocker"),
        (NUMBER | {"maximum": 3, "exclusiveMaximum": True}, 3, "blocker"),
        (TEXT | {"enum": ["a"]}, "hunter2", "blocker"),
        (TEXT | {"pattern": "^a+$"}, "hunter2", "blocker"),
        ({"x-kubernetes-int-or-string": True}, "50%", None),
        ({"x-kubernetes-int-or-string": True}, [], "blocker"),
        ({"type": "array", "items": record(required=["a"])}, [{"a": 1}, {}], "blocker"),
        (record(required=["b"]), {}, None),
        (record(), {"c": 1}, "blocker"),
        (record(**{"x-kubernetes-preserve-unknown-fields": True}), {"c": 1}, None),
        (record(oneOf=[{"required": ["a"]}, {"required": ["c"]}]), {"a": 1}, None),
        (
            {"type": "object", "additionalProperties": TEXT | {"maxLength": 3}},
            {"k": "hunter2"},
            "blocker",
        ),
        (TEXT | {"$ref": "http://127.0.0.1:9/schema"}, "a", None),
        (TEXT | {"x-kubernetes-validations": [{"rule": "true"}]}, "a", "unchecked"),
        (TEXT | {"format": "cidr"}, "a", "unchecked"),
        (TEXT | {"pattern": r"^\p{L}[[:alpha:]]$"}, "ab", "unchecked"),
        (record(properties={"a": NUMBER, "c": TEXT | {"format": "cidr"}}), {"a": 1}, None),
    ],
)
def test_a_value_is_held_to_its_schema(check, schema, value, severity):
    before = with_variable(cluster(), "v", None, schema)
    result = check(before, with_variable(before, "v", value, schema))
    assert {each for _, each in result.findings} == ({severity} if severity else set())
    assert "hunter2" not in result.out


def test_a_workers_override_is_held_to_it_too(check):
    before = with_variable(cluster(), "v", None, NUMBER)
    entry_of(after := manifests(before))["variables"] = {"overrides": [{"name": "v", "value": "a"}]}
    (finding,) = check(before, after).json["findings"]
    assert (finding["rule"], finding["admission"]) == ("variable-invalid", True)
    assert finding["field"].endswith("[md-0].variables.overrides[v].value")


@pytest.mark.parametrize(
    ("variables", "rule"),
    [
        (
            [
                {"name": "v", "schema": {"openAPIV3Schema": TEXT}},
                {"name": "zone", "required": True},
            ],
            "variable-required",
        ),
        ([], "variable-undefined"),
        ([{"name": "v", "schema": {"openAPIV3Schema": NUMBER}}], "variable-invalid"),
    ],
)
def test_a_class_edit_is_held_to_its_clusters_in_every_namespace(check, variables, rule):
    far = with_variable(cluster(name="far", namespace="far"), "v", "a")
    far = edited(far, "Cluster", topology(classRef={"namespace": "default"}))
    before = [*with_variable(cluster(), "v", "a"), *far]
    new = find(edited(before, "ClusterClass", {"spec": {"variables": variables}}), "ClusterClass")
    keys = "rule", "severity", "admission", "object", "cluster"
    assert [tuple(each[key] for key in keys) for each in check(before, [new]).json["findings"]] == [
        (rule, "blocker", False, "ClusterClass/standard", name) for name in ("prod", "far")
    ]


def test_a_required_variable_with_a_default_breaks_nothing(check):
    after = with_variable(cluster(), "zone", None, TEXT | {"default": "a"}, required=True)
    assert check(cluster(), after).findings == set()


def test_a_variable_of_an_external_patch_is_never_passed(check):
    external = {"patches": [{"name": "x", "external": {"discoverVariablesExtension": "x"}}]}
    before = cluster(blueprint=external)
    after = edited(before, "Cluster", topology(variables=[{"name": "theirs", "value": 1}]))
    assert check(before, after).findings == {("variable-unchecked", "unchecked")}
