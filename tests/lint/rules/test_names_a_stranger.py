"""`names-a-stranger`, on a story in which the hero may think of Ada Brill before meeting her."""

import pytest
from helpers.project import HERO, grants, line, needs, npc, thought
from helpers.story_checks import CheckUnderTest, gated

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.prove import check_story
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project

ADA = {**npc("ada"), "name": "Ada Brill"}
BO = {**npc("bo", role="cook"), "name": "Bo Hope"}
TIP = {"prerequisites": needs(tip="suspects")}


def found(desk, mine, told="Fish again.", fact="The tide is out.", characters=HERO, npcs=(ADA, BO)):
    lines = [line("chat"), line("gossip", role="cook", text=told, grants=grants(tip="suspects")), mine]
    desk.story(npcs=npcs, characters=characters, facts=[{"id": "world.tip", "description": fact}], lines=lines)
    project = load_project(read_folder(desk.root))
    assert not [each for each in project.problems if each.severity == "error"]
    findings = [each for each in check_story(Analysis(project)).findings if each.problem.rule == "names-a-stranger"]
    assert all(each.found.witness.state.has_played(mine["id"]) for each in findings)
    return [each.problem.message for each in findings]


def test_a_thought_must_wait_until_they_have_spoken(desk):
    rule, muse = CheckUnderTest(desk, "names-a-stranger"), thought("x", text="Ada lied.")
    rule.fires(lines=[line("chat"), muse], says="x names Ada")
    rule.is_quiet(lines=[line("chat"), muse | gated("chat")])


@pytest.mark.parametrize("text", ["Ada Brill lied.", "Where is Brill?", "Maybe Ada knows.", "It's Captain Brill's."])
def test_a_thought_of_a_stranger_is_found(desk, text):
    (message,) = found(desk, thought("muse", text=text))
    assert "muse names Ada Brill" in message


@pytest.mark.parametrize("text", ["Anton Brill lied.", "Off to Brill Street.", "Hope so.", "Adamant.", "Hi, {Ada}."])
def test_a_look_alike_is_no_name(desk, text):
    assert not found(desk, thought("muse", text=text))


def test_a_shared_surname_names_nobody(desk):
    assert not found(desk, thought("muse", text="Where is Brill?"), npcs=(ADA, {**BO, "name": "Bo Brill"}))


def test_what_must_come_first_may_tell_of_them(desk):
    muse = thought("muse", text="Ada lied.", **TIP)
    assert found(desk, muse)
    assert found(desk, muse, told="They found Anton Brill.")
    assert not found(desk, muse, told="Pester Ada.")
    assert not found(desk, muse, fact="Brill has a boat.")


def test_those_known_from_the_start_or_met_on_the_way_are_no_strangers(desk):
    known = [{"id": "hero", "relationships": {"ada": "known"}}]
    assert not found(desk, thought("muse", text="Ada lied."), characters=known)
    assert not found(desk, thought("muse", text="Bo lied.", **TIP))
    assert not found(desk, thought("muse", text="Ada lied.", prerequisites={"played": ["chat"]}))


def test_a_thought_may_introduce_someone(desk):
    muse = thought("muse", text="The label says Ada Brill.", grants=grants(tip="knows_of"))
    assert not found(desk, muse, fact="Brill has a boat.")


def test_an_option_may_name_whom_it_is_said_to(desk):
    assert not found(desk, line("ask", speaker="player", text="Hello, Ada."))
    assert found(desk, line("ask", speaker="player", role="cook", text="Where is Ada?"))
