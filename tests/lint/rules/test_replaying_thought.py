import pytest
from helpers.project import needs, thought
from lint.rules.stories import SUSPECTS_A, grants_a, relationship


def news(**more):
    return thought("x", **{"trigger": "fact_learned", "prerequisites": SUSPECTS_A, **more})


FIRES = {
    "fact_learned": news(),
    "level_upgrade": news(trigger="level_upgrade"),
    "in a branch": news(prerequisites={"any_of": [SUSPECTS_A, needs(b="suspects")]}),
    "one branch never retires": news(
        prerequisites={"any_of": [SUSPECTS_A, needs(b="suspects") | {"unless": {"played": "x"}}]}
    ),
}
QUIET = {
    "once": news(once=True),
    "unless itself": news(prerequisites=SUSPECTS_A | {"unless": {"played": "x"}}),
    "unless a later fact": news(prerequisites=SUSPECTS_A | {"unless": needs(b="suspects")}),
    "its own effect": news(prerequisites=SUSPECTS_A | relationship("known"), effects=relationship("hostile")),
    "no gate": news(prerequisites={}),
    "no gate on a fact": news(prerequisites=relationship("known")),
    "another trigger": news(trigger="time_idle"),
    "dead": news(prerequisites=needs(a="knows_details")),
}


@pytest.mark.parametrize("case", FIRES)
def test_fires(rule, case):
    rule.fires(lines=[grants_a("g"), FIRES[case]], says=["world.a", "once: true"])


@pytest.mark.parametrize("case", QUIET)
def test_quiet(rule, case):
    rule.is_quiet(lines=[grants_a("g"), QUIET[case]])
    assert rule.desk.findings(rule="schema") == rule.desk.findings(rule="unknown-key") == []


def test_quiet_where_only_the_game_does_not_read_once(rule):
    rule.desk.write("sr.yaml", "engine: shipped\ngame: {reads: [grants], loads: build}\n")
    rule.is_quiet(lines=[grants_a("g"), news(once=True)])
