from helpers.project import HERO, line, npc


def test_a_witness_does_not_name_an_npc_by_an_alias_that_means_another(desk):
    desk.story(npcs=[npc("ada", aliases=["bo"]), npc("bo", role="cook")], characters=HERO, lines=[line("hello")])
    proof = desk.json("why", "hello")
    assert proof["witness"]["steps"][-1] == {"talk": "npc:ada", "say": "hello"}
    desk.write("witness.yaml", proof["witness"])
    assert desk.sr("play", "witness.yaml").code == 0
