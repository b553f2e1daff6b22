import pytest
from helpers.project import grants, line, needs
from helpers.story_checks import CheckUnderTest, event, gated

CHAT = line("chat")
HOSTILE = {"relationship": {"target": "ada", "state": "hostile"}}
REWARD = [event("ask", unless="x"), event("reward", after="ask")]
FORK = [*REWARD, event("x", unless="ask")]


@pytest.fixture
def rule(desk):
    return CheckUnderTest(desk, "lost-line")


def test_a_deed_done_before_it_was_asked_for(rule):
    events = [*REWARD, event("x"), event("thanks", after=["reward", "x"])]
    rule.fires(lines=[CHAT], events=events, lost=["reward", "thanks"], says="x closes ask")


def test_an_enemy_gives_no_clue(rule):
    events = [event("x", effects=HOSTILE), event("deduce", prerequisites=needs(a="suspects"))]
    rule.fires(lines=[line("clue", grants=grants(a="knows_of"))], events=events, lost=["deduce"], says="hostile")


def test_a_second_source_saves_it(rule):
    clues = [event("clue", unless="x", grants=grants(a="knows_of")), event("spare", grants=grants(a="knows_of"))]
    rule.is_quiet(lines=[CHAT], events=[*clues, event("x"), event("deduce", prerequisites=needs(a="suspects"))])


@pytest.mark.parametrize(
    ("own", "closer"),
    [
        (gated(unless="x"), {}),
        ({}, {"effects": HOSTILE}),
        ({"access": ["peer"], "trust": "real"}, {"effects": HOSTILE}),
        ({"prerequisites": {"relationship": {"target": "ada", "state": "friendly"}}}, {"effects": HOSTILE}),
        (
            {"prerequisites": {"variables": {"variable": "door", "is": "open"}}},
            {"effects": {"variables": {"variable": "door", "set": "shut"}}},
        ),
        ({"prerequisites": {"since": {"played": "x", "under": 3}}}, {}),
    ],
    ids=["unless", "access", "trust", "relationship", "variable", "time limit"],
)
def test_a_line_closed_by_its_own_condition(rule, own, closer):
    variables = [{"id": "door", "states": ["open", "shut"]}]
    rule.is_quiet(lines=[CHAT, line("early", **own)], events=[event("x", **closer)], variables=variables)


def test_a_line_closed_by_a_rival_is_meant_but_not_what_waits_on_it(rule):
    lines = [line("early"), line("rival", priority=6, **gated("x"))]
    rule.is_quiet(lines=lines, events=[event("x")])
    rule.fires(lines=lines, events=[event("x"), event("later", after="early")], lost=["later"], says="later")


def test_a_fork_whose_sides_both_lead_somewhere(rule):
    rule.is_quiet(lines=[CHAT], events=[*FORK, event("other_reward", after="x")])


def test_a_fork_whose_side_is_an_ending(rule):
    rule.is_quiet(lines=[CHAT], events=[*REWARD, event("x", unless="ask", ending=True)])


def test_a_side_that_leads_nowhere(rule):
    rule.fires(lines=[CHAT], events=FORK, lost=["reward"], says="reward can never play")


def test_a_fork_that_closes_the_way_to_its_other_side(rule):
    events = [*REWARD, event("feast", after="reward"), event("x", unless="reward"), event("wake", after="x")]
    events[1] = event("reward", after="ask", unless="x")
    rule.is_quiet(lines=[CHAT], events=events)
    rule.fires(lines=[CHAT], events=[*events, event("aside", after="ask")], lost=["aside"], says="aside")


def exchange(**offer):
    yes, no = (line(name, speaker="player", replies_to="offer") for name in ("yes_please", "x"))
    return [CHAT, line("offer", **offer), yes, no, line("suit_yourself", replies_to="x")]


def test_an_option_that_was_passed_over(rule):
    rule.is_quiet(lines=[*exchange(once=True), line("good", replies_to="yes_please")])


def test_what_needs_an_option_that_was_passed_over(rule):
    found = rule.findings(lines=exchange(once=True), events=[event("finale", after="yes_please")])
    assert found
    assert all(each.witness and each.lost == ("finale",) for each in found)


def test_an_offer_that_is_made_again(rule):
    rule.is_quiet(lines=exchange(), events=[event("finale", after="yes_please")])


def test_what_waits_on_a_lie_that_its_teller_has_retired(rule):
    lie, later = line("alibi", lie=True, grants=grants(a="knows_of"), **gated(unless="x")), event("doubt", "alibi")
    rule.is_quiet(lines=[CHAT, lie, line("x")], events=[later])
    rule.fires(lines=[CHAT, lie], events=[later, event("x")], lost=["doubt"], says="x closes alibi")


def test_a_loss_after_an_ending(rule):
    rule.is_quiet(lines=[CHAT], events=[*REWARD, event("end", ending=True), event("x", after="end")])


def test_what_dead_end_reports(rule):
    rule.is_quiet(lines=[CHAT], events=[REWARD[0], event("reward", after="ask", ending=True), event("x")])


def test_what_missable_line_reports(rule):
    lines = [CHAT, line("clue", once=True, grants=grants(a="knows_of")), line("x", prerequisites=needs(a="knows_of"))]
    rule.is_quiet(lines=lines)
    assert rule.desk.findings(rule="missable-line")
