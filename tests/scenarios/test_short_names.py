from helpers.project import HERO, npc, thought


def test_a_witness_does_not_name_an_npc_by_an_alias_that_means_another(desk):
    lines = [thought("idea", trigger="observe_npc", npc="npc:ada")]
    desk.story(npcs=[npc("ada", aliases=["bo"]), npc("bo", role="cook")], characters=HERO, lines=lines)
    witness = desk.json("why", "idea")["witness"]
    assert "npc:ada" in witness["steps"][0].values()
    desk.write("witness.yaml", witness)
    assert desk.sr("play", "witness.yaml").code == 0
