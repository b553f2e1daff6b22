import pytest
from helpers.project import HERO, facts, line, needs, npc, thought

CASES = {
    "watched": thought("x", trigger="observe_npc", npc="npc:ada"),
    "talked to": line("x", npc="npc:ada"),
    "heard from": line("x", npc="npc:bo", prerequisites=needs(a="knows_of")),
}


@pytest.mark.parametrize("other", [npc("bo", role="cook"), npc("bo", role="cook", aliases=["al"])])
@pytest.mark.parametrize("case", CASES)
def test_a_witness_does_not_name_an_npc_by_an_alias_that_means_another(desk, case, other):
    ada = npc("ada", aliases=other.get("aliases", ["bo"]), knows={"world.a": "knows_of"})
    desk.story(facts=facts("a"), npcs=[other, ada], characters=HERO, lines=[CASES[case]])
    answer = desk.json("why", "x", "--witness", "witness.yaml")
    assert answer["verdict"] == "reachable"
    assert "ada" in str(answer["witness"]["steps"])
    assert desk.sr("play", "witness.yaml").code == 0
