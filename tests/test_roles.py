"""Each Role in the docs is enough for its work, and nothing in it can be left out."""

import pytest
import yaml

from tests.support.fleet import INFRA, NEW, OLD, Node, cluster, edited, md, mp, without
from tests.support.plugin import ROOT

WORK = {
    "viewer": [["status"], ["explain"], ["wait", "prod", "--timeout=1s"]],
    "operator": [
        ["wait", "prod", "--timeout=1s"],
        ["pin", "prod/md-1", "--yes"],
        ["pin", "edge/md-0", "--yes"],
        ["pin", "edge/mp-0", "--yes"],
        ["unpin", "prod/md-0", "--yes"],
        ["upgrade", "edge", "1.30.9", "--yes"],
    ],
}


def permissions(role):
    rules = yaml.safe_load((ROOT / f"docs/roles/{role}.yaml").read_text())["rules"]
    return [
        {"apiGroups": [group], "resources": [resource], "verbs": [verb]}
        for rule in rules
        for group in rule["apiGroups"]
        for resource in rule["resources"]
        for verb in rule["verbs"]
    ]


@pytest.mark.parametrize("role", WORK)
def test_a_role_is_the_least_that_works(api, plugin, create, namespace, relay, role):
    create(cluster(md(pin=OLD), md("md-1"), md("md-2", nodes=[OLD, NEW]), version=NEW))
    create(cluster(md(), mp(), name="edge", plain=True))
    troubled = cluster(md(nodes=[OLD, Node(OLD, None)]), name="sick", failing=True)
    reference = {"apiGroup": INFRA, "kind": "ToyMachine", "name": "a"}
    create(
        without(
            edited(
                troubled, "Machine", {"spec": {"infrastructureRef": reference}}, "sick-md-0-x7k2p-1"
            ),
            "ClusterClass",
        )
    )
    user = api.grant(permissions(role), namespace)
    for words in WORK[role]:
        result = plugin(*words, "--as", user)
        assert result.code == (4 if "--timeout=1s" in words else 0), result.err
        assert "forbidden" not in result.err
    assert all(each.headers["Impersonate-User"] == user for each in relay.requests)
    asked = (each.permission for each in relay.requests if "/namespaces/" in each.path)
    used = {(verb, "*" if resource.startswith("toy") else resource) for verb, resource in asked}
    assert {(each["verbs"][0], each["resources"][0]) for each in permissions(role)} == used
