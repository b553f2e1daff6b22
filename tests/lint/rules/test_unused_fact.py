from helpers.project import facts, grants, line
from lint.rules.stories import LIE, SECRETIVE, X_NEEDS_A, grants_a


def test_fires_a_fact_that_is_only_granted(rule):
    rule.fires(lines=[X_NEEDS_A, line("y", grants=grants(b="suspects"))], says=["world.b"])


def test_quiet_a_secret_and_a_fact_in_an_npc_gate(rule):
    rule.is_quiet(npcs=SECRETIVE, lines=[line("x", prerequisites={"npc_knows": {"npc": "ada", "fact_id": "world.b"}})])


def test_quiet_a_fact_that_a_lie_grants(rule):
    rule.is_quiet(facts=facts("a"), lines=[LIE])


def test_quiet_on_a_progress_flag(rule):
    catalog = [*facts("a"), {"id": "progress.act_one", "description": "The first act is over."}]
    rule.is_quiet(facts=catalog, lines=[grants_a("g"), X_NEEDS_A])
