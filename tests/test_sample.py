import re
from collections import Counter

import networkx as nx


def test_it_has_no_error_and_no_warning_but_dormant_greetings(sample):
    assert {each["rule"] for each in sample.findings()} == {"dormant-greeting"}
    assert sample.findings("--engine", "intended") == []


def test_the_story_checks_find_nothing_and_little_is_suppressed(sample):
    result = sample.sr("prove", "--fail-on", "warning", "--format", "json")
    assert (result.code, result.json["checks"], result.json["cannot_end"]) == (0, [], [])
    text = "".join(each.read_text(encoding="utf-8") for each in sample.root.glob("content/**/*.yaml"))
    reasons = re.findall(r"# sr: ignore\S*(.*)", text)
    assert len(reasons) <= 6 and all(reasons)


def test_every_line_is_reachable_or_dormant_with_a_witness_that_replays(sample):
    proofs = sample.json("why", "--all")["lines"]
    assert len(proofs) >= 200
    assert {each["verdict"] for each in proofs} == {"reachable", "dormant"}
    greetings = {"greeting": True, "greeting_first": True, "confrontation_mood": True}
    for each in proofs:
        assert each["witness"]["steps"][-1] == {"expect": {"line": each["line_id"]}}
        assert each["witness"]["engine"] == (greetings if each["verdict"] == "dormant" else "shipped")
        sample.write(f"witnesses/{each['line_id']}.yaml", each["witness"])
    assert Counter(each["passed"] for each in sample.json("play", "witnesses")["scenarios"]) == {True: len(proofs)}


def test_the_central_secret_lies_five_facts_deep(sample):
    edges = sample.json("graph", "--to", "investigation.kael_exit_attempt")["edges"]
    flow = nx.DiGraph((each["from"], each["to"]) for each in edges if each["kind"] in ("requires", "grants"))
    assert sum(name.startswith("fact:") for name in nx.dag_longest_path(flow)) >= 5
