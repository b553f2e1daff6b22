import pytest
from helpers.project import facts, grants, line, needs, npc
from lint.rules.stories import TWO_CHARACTERS, attribute, relationship, reply
from ruamel.yaml import YAML

FACTS = [*facts("a", contradicts="world.b"), *facts("b", "c", "d"), *facts("secret", external=True)]
OWNS_UP = line("owns_up", grants=grants(b="knows_of"))
FOLDS = reply("folds", outcome="confess", access=["public", "hostile"])
WEAK = [npc("ada", tolerance="low")]
WEAK_WITH_A_SECRET = [npc("ada", tolerance="low", secrets="world.secret")]
EVIDENCE = [{"id": "look", "grants": grants(b="knows_of")}]


def lie(**more):
    return line("x", lie=True, grants=grants(a="knows_of"), **more)


def story(*lines, **more):
    return {"facts": FACTS, "lines": list(lines), **more}


def makes(state):
    return {"effects": relationship(state)}


FIRES = {
    "a contradicting fact": story(lie(), OWNS_UP),
    "a confrontation": story(lie(), FOLDS, npcs=WEAK_WITH_A_SECRET),
    "an enemy who confesses, and is then made a friend": story(lie(access="insider"), FOLDS, npcs=WEAK_WITH_A_SECRET),
    "their own secret": story(lie(), line("c", grants=grants(secret="knows_details")), npcs=WEAK_WITH_A_SECRET),
    "once, but not sure to come first": story(lie(once=True), OWNS_UP),
    "once, but there are other grounds": story(lie(once=True), FOLDS, npcs=WEAK_WITH_A_SECRET, events=EVIDENCE),
    "once, but someone else gives its fact": story(
        lie(once=True), OWNS_UP | {"prerequisites": needs(a="suspects")}, line("y", grants=grants(a="suspects"))
    ),
    "an unless on something else": story(lie(prerequisites={"unless": needs(c="suspects")}), OWNS_UP),
    "an unless half met": story(lie(prerequisites={"unless": needs(b="suspects", c="suspects")}), OWNS_UP),
    "a relationship that still opens it": story(lie(), OWNS_UP | makes("friendly")),
    "a relationship that the story sets back": story(
        lie(), OWNS_UP | makes("hostile"), line("peace", access="hostile", **makes("known"))
    ),
}
QUIET = {
    "no confession": story(lie(), events=EVIDENCE),
    "unless played": story(lie(prerequisites={"unless": {"played": "owns_up"}}), OWNS_UP),
    "unless the truth": story(lie(prerequisites={"unless": needs(b="suspects")}), OWNS_UP),
    "unless what leads to the confession": story(
        lie(prerequisites={"unless": needs(c="suspects")}),
        line("first", grants=grants(c="suspects")),
        line("second", prerequisites=needs(c="suspects"), grants=grants(d="knows_of")),
        OWNS_UP | {"prerequisites": needs(d="knows_of")},
    ),
    "unless an attribute that it sets": story(
        lie(prerequisites={"unless": attribute("behavior_flags")}),
        OWNS_UP | {"effects": attribute("behavior_flags")},
    ),
    "unless the only grounds": story(
        lie(prerequisites={"unless": needs(b="suspects")}), FOLDS, npcs=WEAK, events=EVIDENCE
    ),
    "once, before by its fact": story(lie(once=True), OWNS_UP | {"prerequisites": needs(a="suspects")}),
    "once, before by played": story(lie(once=True), OWNS_UP | {"prerequisites": {"played": "x"}}),
    "once, and the only grounds": story(lie(once=True), FOLDS, npcs=WEAK, events=EVIDENCE),
    "a relationship that shuts its tier": story(lie(), OWNS_UP | makes("hostile")),
    "a relationship that shuts its gate": story(lie(prerequisites=relationship("known")), OWNS_UP | makes("friendly")),
    "a relationship that its unless names": story(
        lie(prerequisites={"unless": relationship("friendly")}), OWNS_UP | makes("friendly")
    ),
    "a way back that is closed": story(lie(), OWNS_UP | makes("hostile"), line("charm", **makes("known"))),
    "a friendship that confronting ends": story(
        lie(access="insider"), FOLDS | {"access": ["public", "peer"]}, npcs=WEAK_WITH_A_SECRET
    ),
    "somebody else's words": story(lie(npc="ada"), OWNS_UP | {"npc": "bo"}, npcs=[npc("ada"), npc("bo")]),
    "the player's words": story(lie(), OWNS_UP | {"speaker": "player"}),
    "another lie": story(lie(), OWNS_UP | {"lie": True}),
    "a hint of their secret": story(lie(), line("c", grants=grants(secret="knows_of")), npcs=WEAK_WITH_A_SECRET),
    "another character": story(lie(character="hero"), OWNS_UP | {"character": "rival"}, characters=TWO_CHARACTERS),
    "a confession that is dead": story(lie(), FOLDS, npcs=[npc("ada", tolerance="high", secrets="world.c")]),
    "the other side of a fork": story(
        line("left", prerequisites={"unless": {"played": "right"}}),
        line("right", prerequisites={"unless": {"played": "left"}}),
        lie(prerequisites={"played": "left"}),
        OWNS_UP | {"prerequisites": {"played": "right"}},
    ),
}


@pytest.mark.parametrize("case", FIRES)
def test_fires(rule, case):
    rule.fires(**FIRES[case], says=["Ada can still tell this lie", "unless: "])
    assert rule.desk.findings(rule="schema") == rule.desk.findings(rule="unknown-key") == []


@pytest.mark.parametrize("case", QUIET)
def test_quiet(rule, case):
    rule.is_quiet(**QUIET[case])
    assert rule.desk.findings(rule="schema") == rule.desk.findings(rule="unknown-key") == []


RETIRED = lie(prerequisites={"unless": {"played": "owns_up"}}) | {"id": "retired"}


def denying(*lines, outcome="deflect", **more):
    teller = npc("ada", tolerance={"deflect": "medium", "deny": "high"}[outcome], secrets="world.secret")
    return story(*lines, reply("x", outcome=outcome, access=["public", "hostile"], **more), npcs=[teller])


@pytest.mark.parametrize("outcome", ["deflect", "deny"])
def test_a_liar_who_has_confessed_must_not_deflect_or_deny(rule, outcome):
    rule.fires(**denying(RETIRED, OWNS_UP, outcome=outcome), says=[f"Ada can still {outcome}", "played: owns_up"])


@pytest.mark.parametrize(
    "gates", [{"unless": {"played": "owns_up"}}, {"played": "owns_up"}, needs(b="suspects"), {"played": "later"}]
)
def test_a_deflection_that_is_retired_or_waits_on_the_confession_is_quiet(rule, gates):
    later = line("later", prerequisites={"played": "owns_up"})
    rule.is_quiet(**denying(RETIRED, OWNS_UP, later, prerequisites=gates))


def test_one_who_has_no_lie_may_deflect(rule):
    rule.is_quiet(**denying(OWNS_UP))


def test_folding_is_no_confession_where_the_truth_is_another_line(rule):
    rule.is_quiet(**story(RETIRED, OWNS_UP, FOLDS, npcs=WEAK_WITH_A_SECRET))


def test_fires_on_an_unless_that_fades(rule):
    rule.fires(**story(lie(prerequisites={"unless": needs(b="knows_of")}), OWNS_UP), says=["fades"])


@pytest.mark.parametrize("before", [{}, {"unless": needs(d="suspects")}, {"unless": {"played": ["folds"]}}])
def test_the_unless_in_the_help_retires_it(rule, before):
    rest = story(OWNS_UP, FOLDS, npcs=WEAK_WITH_A_SECRET)
    (found,) = rule.findings(**rest | {"lines": [lie(prerequisites=before), *rest["lines"]]})
    cure = YAML(typ="safe").load(next(part for part in found["help"].split("`") if part.startswith("unless: ")))
    assert not before or before["unless"] in cure["unless"]
    rule.is_quiet(**rest | {"lines": [lie(prerequisites=cure), *rest["lines"]]})


def test_it_is_a_warning(rule):
    assert [each["severity"] for each in rule.findings(**story(lie(), OWNS_UP))] == ["warning"]


def test_in_a_shared_role_it_names_the_one_whose_secret_it_is(rule):
    told = line("c", grants=grants(c="knows_details"))
    rule.fires(**story(lie(), told, npcs=[npc("ada"), npc("bo", secrets="world.c")]), says=["Bo can still"])
    rule.is_quiet(**story(lie(npc="ada"), told, npcs=[npc("ada"), npc("bo", secrets="world.c")]))


def test_confessions_that_one_finding_leaves_out_come_in_the_next(rule):
    many = [OWNS_UP | {"id": f"c{index}"} for index in range(13)]
    (first,) = rule.findings(**story(lie(), *many))
    assert first["help"].count("played") == 12
    seen_to = {"unless": [{"played": each["id"]} for each in many[:12]]}
    rule.fires(**story(lie(prerequisites=seen_to), *many), says=["confessing in c12."])


@pytest.mark.parametrize("is_retired", [False, True])
def test_a_confession_may_be_any_number_of_steps_away(rule, is_retired):
    chain = [line("s0"), *(line(f"s{index + 1}", prerequisites={"played": f"s{index}"}) for index in range(150))]
    told = lie(prerequisites={"unless": {"played": "s75" if is_retired else "aside"}})
    found = rule.findings(**story(told, line("aside"), *chain, OWNS_UP | {"prerequisites": {"played": "s150"}}))
    assert [each["severity"] for each in found] == ([] if is_retired else ["warning"])


def test_any_number_of_npcs_may_share_the_lines(rule):
    """Confessing makes a friend of all but the last, and a friend does not hear the lie."""
    names = [f"n{index:02}" for index in range(12)]
    friends = {"relationship": [{"target": name, "state": "friendly"} for name in names]}
    rest = {"relationship": friends["relationship"][:-1]}
    people = [npc(name) for name in names]
    told = lie(access=["authority"])
    rule.fires(**story(told, OWNS_UP | {"effects": rest}, npcs=people), says=["N11 can still"])
    rule.is_quiet(**story(told, OWNS_UP | {"effects": friends}, npcs=people))
