"""A whole story that is told with replies, a counter, a clock and someone who leaves."""

import re
import shutil

import pytest
from helpers.project import REPOSITORY

WARNING = {"talk": "bram", "say": "bram_flush_warning"}


def exchange(question, answer):
    """No `say` names the answer, so the engine draws it."""
    return [{"choose": question}, {"expect": {"line": answer}}]


CONFESSION = [
    {"talk": "odile"},
    *exchange("ask_odile_sluice", "odile_lie"),
    {"talk": "wick", "say": "wick_knocking"},
    {"ask": "wick", "say": "wick_drum"},
    {"event": "read_the_drum"},
    {"confront": "odile", "say": "odile_confesses"},
]
CHARGE = [*CONFESSION, *exchange("choose_charge", "ending_charged")]
MERCY = [
    *CONFESSION,
    *exchange("ask_odile_where", "odile_underdeck"),
    {"event": "watch_bram_work"},
    {"event": "inspect_the_sluice"},
    {"set": {"relationship": {"bram": "known", "quill": "known"}}},
    {"talk": "bram"},
    *exchange("ask_bram_tag", "bram_tag"),
    {"talk": "quill", "say": "quill_siblings"},
    {"talk": "halloran", "say": "halloran_lie"},
    {"talk": "junia", "say": "junia_teetotal"},
    {"ask": "junia", "say": "junia_pension"},
    {"talk": "halloran", "say": "halloran_drawer_slip"},
    {"event": "open_the_cold_drawer"},
    {"confront": "halloran", "say": "halloran_deflects"},
    *exchange("press_halloran_sister", "halloran_confesses"),
    *exchange("ask_halloran_amend", "halloran_amends"),
    {"event": "climb_into_the_tank"},
    {"talk": "junia"},
    *exchange("ask_junia_tally", "junia_notebook"),
    *exchange("tell_junia_sober", "junia_thanks"),
    {"event": "read_the_notebook"},
    {"talk": "odile"},
    *exchange("tell_odile_anton_knew", "odile_breaks"),
    *exchange("choose_bury", "ending_buried"),
]
ASKING_THRICE = [
    {"talk": "odile"},
    *exchange("ask_odile_sluice", "odile_lie"),
    *exchange("ask_odile_sluice", "odile_lie_again"),
    {"wait": 600},
    {"talk": "odile"},
    *exchange("ask_odile_sluice", "odile_third_time"),
]


@pytest.fixture
def ward(desk):
    shutil.copytree(REPOSITORY / "tests/projects/cistern-ward-rewritten", desk.root, dirs_exist_ok=True)
    return desk


def play(ward, steps, seeds=(0,)):
    for seed in seeds:
        ward.write(f"scenes/{seed}.yaml", {"scenario": f"seed-{seed}", "seed": seed, "steps": steps})
    return ward.sr("play", "scenes")


def test_lint_finds_no_error(ward):
    assert [each["message"] for each in ward.findings() if each["severity"] == "error"] == []


@pytest.mark.parametrize("steps", [CHARGE, MERCY, ASKING_THRICE], ids=["charge", "mercy", "asking thrice"])
def test_each_answer_follows_its_question_whatever_the_seed(ward, steps):
    result = play(ward, steps, range(12))
    assert (result.code, "12 passed" in result.out) == (0, True), result.out


def test_the_tank_is_flushed_twenty_minutes_after_the_warning(ward):
    def flushed(is_so):
        return {"expect": {"can_say": {"bram": {"bram_flushed": is_so}}}}

    in_time = [{"wait": 600}, WARNING, {"wait": 19}, flushed(False), {"event": "climb_into_the_tank"}]
    assert play(ward, [*in_time, {"wait": 1}, flushed(True)]).code == 0

    late = play(ward, [WARNING, {"wait": 20}, {"event": "climb_into_the_tank"}])
    assert (late.code, "`climb_into_the_tank` cannot happen" in late.out) == (1, True), late.out


def test_odile_is_gone_once_charged_and_stays_if_spared(ward):
    assert play(ward, [*MERCY, {"talk": "odile"}]).code == 0
    assert play(ward, CHARGE).code == 0
    for step in ("talk", "observe", "confront"):
        result = play(ward, [*CHARGE, {step: "odile"}])
        assert (result.code, "Odile Marsh is away" in result.out) == (1, True), result.out


def test_every_promise_is_decided_and_each_broken_one_replays(ward):
    names = re.findall(r"id: (p\d\d\w*)", ward.read("content/promises.yaml"))  # named, so the story checks do not run
    found = {int(each["id"][1:3]): each for each in ward.json("prove", *names)["promises"]}
    broken = {*range(8, 15), 20, 23}
    assert {number: each["verdict"] for number, each in found.items()} == {
        number: "broken" if number in broken else "kept" for number in range(1, 24)
    }
    for number in broken:
        ward.write(f"witnesses/{number}.yaml", found[number]["witness"])
    assert [each["passed"] for each in ward.json("play", "witnesses")["scenarios"]] == [True] * len(broken)
