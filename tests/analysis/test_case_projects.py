"""Small whole stories on which commands once disagreed, or gave no answer."""

import shutil

import pytest
from helpers.project import HERO, REPOSITORY, facts, grants, line, needs, npc


@pytest.fixture
def project(desk):
    def copy(name):
        shutil.copytree(REPOSITORY / "tests" / "projects" / name, desk.root, dirs_exist_ok=True)
        return desk

    return copy


WARD_BROKEN = {*range(8, 15), 16}
WARD_VERDICTS = {number: "broken" if number in WARD_BROKEN else "kept" for number in range(1, 18)}


def proofs(desk, *flags):
    return {each["id"]: each for each in desk.json("prove", *flags)["promises"]}


def test_every_promise_of_a_story_with_two_endings_is_decided(project):
    desk = project("cistern-ward")
    found = {int(name[1:3]): each for name, each in proofs(desk).items()}
    assert {number: each["verdict"] for number, each in found.items()} == WARD_VERDICTS
    for number in WARD_BROKEN:
        assert desk.sr("play", desk.write("witness.yaml", found[number]["witness"])).code == 0
    assert "After threaten_halloran," in found[8]["reason"]
    assert "needs Iven Halloran to be anything but hostile. That step makes them hostile" in found[8]["reason"]
    assert "flush_tank_four closes climb_into_the_tank" in found[9]["reason"]
    assert "needs read_the_notebook, which in the end needs climb_into_the_tank" in found[9]["reason"]


def test_a_small_budget_says_what_was_too_large_and_changes_no_verdict(project):
    desk = project("cistern-ward")
    starved = proofs(desk, "--budget", 1)
    undecided = [each for each in starved.values() if each["verdict"] == "undecided"]
    assert undecided
    assert all(each["verdict"] in ("undecided", WARD_VERDICTS[int(name[1:3])]) for name, each in starved.items())
    for each in undecided:
        assert "The budget ran out" in each["reason"]
        assert "`--budget`" in each["help"]
    assert "ending_" in starved["p01_some_ending"]["reason"]
    assert desk.sr("prove", "p01_some_ending", "--budget", 1).code == 1


def test_a_line_whose_sources_close_each_other_is_dead_and_names_them(project):
    proof = project("closed-sources").json("why", "oda_nods")
    assert proof["verdict"] == "dead"
    assert all(words in proof["reason"] for words in ("go_left", "go_right", "close each other"))


def test_a_source_that_a_confrontation_opens_again_is_not_missable(project):
    desk = project("mended")
    assert desk.findings() == []
    assert proofs(desk)["it_can_end"]["verdict"] == "kept"


def test_lint_and_prove_both_see_the_loss_once_nothing_opens_it_again(project):
    desk = project("mended")
    desk.edit("content/story.yaml", ", secrets: [world.skims]", "")
    assert [each["line_id"] for each in desk.findings(rule="missable-line")] == ["oda_reads_it"]
    assert proofs(desk)["it_can_end"]["verdict"] == "broken"


@pytest.mark.parametrize(("closer", "dead"), [("a", ["c"]), ("other", [])])
def test_an_unless_on_what_comes_two_lines_earlier_is_an_impossible_gate(desk, closer, dead):
    last = line("c", prerequisites={"played": "b", "unless": {"played": closer}})
    lines = [line("a"), line("other"), line("b", prerequisites={"played": "a"}), last]
    desk.story(npcs=[npc("ada")], characters=HERO, lines=lines)
    assert [each["line_id"] for each in desk.findings(rule="impossible-gate")] == dead
    assert desk.json("why", "c")["verdict"] == ("dead" if dead else "reachable")


def test_the_blame_is_on_the_step_that_loses_the_goal_and_not_on_an_earlier_fork(project):
    proof = proofs(project("wrong-blame"))["it_can_end"]
    assert proof["verdict"] == "broken"
    assert proof["witness"]["steps"][-1] == {"event": "back_out"}
    assert "back_out closes take_the_job" in proof["reason"]
    assert "needs ward_finale, which needs take_the_job" in proof["reason"]
    assert "join_" not in proof["reason"] + proof["help"]


@pytest.mark.parametrize(
    ("rule", "gates"),
    [
        ("impossible-gate", {"played": "hint", "unless": {"played": "hint"}}),
        ("unobtainable-fact", needs(key="knows_details")),
    ],
)
def test_a_line_that_can_never_play_breaks_only_the_promises_that_wait_for_it(desk, rule, gates):
    lines = [line("hint", grants=grants(key="suspects")), line("x", prerequisites=gates)]
    promises = [
        {"id": "goal", "can_always": {"played": "ending"}},
        {"id": "order", "never": "ending", "before": {"played": "hint"}},
        {"id": "waits", "can_always": {"played": "x"}},
    ]
    ending = line("ending", prerequisites={"played": "hint"})
    desk.story(facts=facts("key"), npcs=[npc("ada")], characters=HERO, lines=[*lines, ending], promises=promises)
    assert [each["line_id"] for each in desk.findings(rule=rule)] == ["x"]
    verdicts = {name: each["verdict"] for name, each in proofs(desk).items()}
    assert verdicts == {"goal": "kept", "order": "kept", "waits": "broken"}
    assert desk.sr("prove", "goal", "order").code == 0
