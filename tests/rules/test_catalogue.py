from tests.support.plugin import ROOT, in_process


def test_the_page_of_rules_is_the_catalogue():
    assert (ROOT / "docs/rules.md").read_text() == in_process("rules", "-o", "markdown").out


def test_every_rule_is_listed_and_can_be_read_in_full():
    rules = in_process("rules", "-o", "json").json["rules"]
    assert [row["RULE"] for row in in_process("rules").rows] == [each["rule"] for each in rules]
    for rule in rules:
        assert rule["summary"].endswith(".")
        assert rule["summary"] in " ".join(in_process("rules", rule["rule"]).out.split())


def test_an_unknown_rule_is_a_usage_error():
    in_process("rules", "nothing").failed(2, "not a rule")
