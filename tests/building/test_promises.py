"""A game that reads no features can break promises that the story, as written, keeps."""

import pytest
from helpers.project import HERO, READS_ALL, facts, line, npc


@pytest.fixture
def mystery(desk):
    promises = [
        {"id": "no_spoiler", "never": "reveal", "before": {"played": ["clue"]}},
        {"id": "an_ending", "can_always": {"played": ["reveal"]}},
    ]
    lines = [line("clue"), line("reveal", prerequisites={"played": ["clue"]})]
    desk.story(facts=facts("a"), npcs=[npc("ada")], characters=HERO, lines=lines, promises=promises)
    desk.write("sr.yaml", "game: {reads: [], loads: build}")
    return desk


@pytest.mark.parametrize(("unread", "broken"), [("strip", "no_spoiler"), ("omit", "an_ending")])
def test_a_build_names_the_promises_that_it_breaks(mystery, unread, broken):
    result = mystery.sr("build", "-o", "out", "--unread", unread)
    assert (result.code, f"this build breaks 1 promise: {broken}." in result.out) == (0, True)
    assert mystery.json("build", "-o", "out", "--unread", unread)["promises"] == {broken: "broken"}


def test_prove_says_when_it_is_not_about_what_the_game_plays(mystery):
    note = "`--engine shipped` proves what the game plays"
    assert note in mystery.sr("prove").err
    assert note not in mystery.sr("prove", "--engine", "shipped").err
    mystery.write("sr.yaml", READS_ALL)
    assert note not in mystery.sr("prove").err
    assert "promise" not in mystery.sr("build", "-o", "out").out


def test_diff_says_that_the_cure_may_be_there_already(mystery):
    assert "the cure may be written already" in " ".join(mystery.sr("diff", "--engine", "current..shipped").out.split())
