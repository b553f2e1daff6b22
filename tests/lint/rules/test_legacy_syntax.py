from helpers.project import line, npc


def test_fires_the_old_knows_gate(rule):
    rule.fires(lines=[line("x", prerequisites={"knows": "world.a"})], says=["world.a", "fact_id"])


def test_quiet_knows_on_an_npc(rule):
    rule.is_quiet(npcs=[npc("ada", knows={"world.a": "knows_of"})])
