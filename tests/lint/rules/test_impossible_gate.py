import pytest
from helpers.project import HERO, line, npc, thought
from lint.rules.stories import SECRETIVE, STATES, relationship, reply


def test_fires_a_secret_for_an_authority(rule):
    rule.fires(lines=[line("x", access="authority", trust="secret")], says=["`access: [authority]`", "`trust: secret`"])


def test_quiet_a_secret_for_an_authority_or_an_insider(rule):
    rule.is_quiet(lines=[line("x", access=["authority", "insider"], trust="secret")])


def test_fires_an_insider_who_must_be_a_person_of_interest(rule):
    rule.fires(
        lines=[line("x", access="insider", prerequisites=relationship("person_of_interest"))],
        says=["insider", "person_of_interest"],
    )


def test_quiet_a_colleague_can_be_the_insider(rule):
    rule.is_quiet(
        npcs=[npc("ada"), npc("bo")],
        lines=[line("x", access="insider", prerequisites=relationship("person_of_interest"))],
    )


def test_fires_an_insider_under_investigation(rule):
    rule.fires(lines=[line("x", access="insider", situation="investigation")], says=["insider", "investigation"])


def test_quiet_an_insider_with_a_second_situation(rule):
    rule.is_quiet(lines=[line("x", access="insider", situation=["investigation", "social"])])


def test_fires_a_place_where_the_npc_never_comes(rule):
    rule.fires(npcs=[npc("ada", locations="dock")], lines=[line("x", location="bar")], says=["bar", "dock"])


def test_quiet_any_place_for_an_npc_with_no_locations(rule):
    rule.is_quiet(lines=[line("x", location="bar")])


def test_fires_an_outcome_for_another_tolerance(rule):
    rule.fires(npcs=SECRETIVE, lines=[reply("x", outcome="deny")], says=["deny", "medium"])


def test_fires_an_outcome_outside_a_confrontation(rule):
    rule.fires(npcs=SECRETIVE, lines=[line("x", outcome="deflect")], says=["confrontation"])


def test_quiet_the_outcome_for_the_npcs_tolerance(rule):
    rule.is_quiet(npcs=SECRETIVE, lines=[reply("x", outcome="deflect")])


def test_fires_an_outcome_with_no_grounds_to_confront(rule):
    rule.fires(lines=[reply("x", outcome="deflect")], says=["no `secrets`"])


def test_fires_two_relationships_at_once(rule):
    rule.fires(
        lines=[
            thought("x", prerequisites={"relationship": [relationship(each)["relationship"] for each in STATES[:2]]})
        ],
        says=["both unknown and known"],
    )


@pytest.mark.parametrize(
    ("more", "severity"),
    [({"access": "hostile", "trust": "real"}, "warning"), ({"access": "hostile", "trust": "secret"}, "error")],
)
def test_a_proof_that_rests_on_an_assumed_rule_is_only_a_warning(desk, more, severity):
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("x", **more)])
    assert [each["severity"] for each in desk.findings(rule="impossible-gate")] == [severity]
