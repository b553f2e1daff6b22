from itertools import pairwise

import pytest
from helpers.project import HERO, line, npc, thought

from settled_reach_cli.lint.runner import lint
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project

ON = "engine: {fresh_first: true}"
TALK, IDLE = {"talk": "ada"}, {"trigger": "time_idle"}


def heard(desk, lines, steps, *flags):
    desk.story(npcs=[npc("ada"), npc("bo")], characters=HERO, lines=lines)
    desk.write("s.yaml", {"scenario": "s", "steps": steps})
    result = desk.sr("play", "s.yaml", *flags)
    assert result.code == 0, result
    return [row.rpartition(" of ")[2][0] for row in result.out.splitlines() if "Words of" in row or "Thought of" in row]


def repeats(ids):
    return sum(one == other for one, other in pairwise(ids))


@pytest.mark.parametrize(("make", "step"), [(line, TALK), (thought, IDLE)])
def test_four_equal_lines_all_play_before_any_returns(desk, make, step):
    lines = [make(name) for name in "abcd"]
    assert repeats(heard(desk, lines, [step] * 40))
    desk.write("sr.yaml", ON)
    ids = heard(desk, lines, [step] * 40)
    assert [sorted(ids[start : start + 4]) for start in range(0, 40, 4)] == [list("abcd")] * 10
    assert not repeats(ids)


@pytest.mark.parametrize(("make", "step"), [(line, TALK), (thought, IDLE)])
def test_a_line_alone_repeats(desk, make, step):
    desk.write("sr.yaml", ON)
    assert heard(desk, [make("a")], [step] * 3) == list("aaa")


def test_a_thought_of_lower_priority_still_waits(desk):
    desk.write("sr.yaml", ON)
    assert heard(desk, [thought("a", priority=6), thought("b")], [IDLE] * 3) == list("aaa")


def test_each_npc_has_said_their_own(desk):
    desk.write("sr.yaml", ON)
    assert heard(desk, [line("a"), line("b")], [TALK | {"say": "a"}, {"talk": "bo", "say": "a"}, TALK]) == list("aab")


def test_the_flag_turns_it_on_or_off(desk):
    lines = [line(name) for name in "ab"]
    assert not repeats(heard(desk, lines, [TALK] * 20, "--engine", "current+fresh_first"))
    desk.write("sr.yaml", ON)
    assert repeats(heard(desk, lines, [TALK] * 20, "--engine", "current"))


@pytest.mark.parametrize("reads", [[], ["fresh_first"]])
def test_unless_the_game_reads_it_lint_objects_and_shipped_plays_without_it(desk, reads):
    desk.write("sr.yaml", {"engine": {"fresh_first": True}, "game": {"reads": reads}})
    lines = [line(name) for name in "ab"]
    assert bool(repeats(heard(desk, lines, [TALK] * 20))) == (not reads)
    found = [(each["path"], each["severity"]) for each in desk.findings(rule="not-in-game")]
    assert found == ([] if reads else [("sr.yaml", "error")])


def test_simulate_says_that_a_line_is_put_off(desk):
    desk.write("sr.yaml", ON)
    heard(desk, [line("a"), line("b")], [TALK | {"say": "a"}])
    assert "lets others go first" in " ".join(desk.sr("simulate", "--npc", "ada", "--after", "s.yaml").out.split())


def test_lint_keeps_its_analysis_from_one_run_to_the_next(desk, monkeypatch):
    desk.write("sr.yaml", ON)
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("a")])
    project = load_project(read_folder(desk.root))
    first = lint(project)
    monkeypatch.setattr("settled_reach_cli.lint.runner.Analysis", None)  # another cannot be made
    assert not lint(project, earlier=first).analysis.profile.fresh_first
