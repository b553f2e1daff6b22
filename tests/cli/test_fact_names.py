import io

import pytest
from helpers.project import HERO, facts, grants, line, needs, npc

COMMANDS = [
    ["why", "{}"],
    ["gossip", "{}", "--from", "ada", "--runs", "3"],
    ["graph", "--to", "{}"],
    ["graph", "--from", "{}"],
    ["simulate", "--npc", "ada", "--knows", "{}=knows_details"],
    ["rename", "{}", "world.other", "--dry-run"],
]


@pytest.fixture(autouse=True)
def quay(desk):
    desk.story(
        facts=[*facts("gate", "fog", "tip"), {"id": "location.fog", "description": "Where the fog is."}],
        npcs=[npc("ada"), npc("bo")],
        characters=HERO,
        lines=[line("tip", grants=grants(gate="knows_of")), line("x", prerequisites=needs(gate="knows_of"))],
    )


def naming(desk, command, name):
    return desk.sr(*(each.format(name) for each in command))


def play(desk, monkeypatch, *rows):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(rows)))
    return desk.sr("play", "--record", "r.yaml")


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_unique_name_is_as_good_as_the_id_and_a_shared_one_is_refused(desk, command):
    short = naming(desk, command, "gate")
    assert (short.code, short) == (0, naming(desk, command, "world.gate"))
    shared = naming(desk, command, "fog")
    assert shared.code == 2
    assert "world.fog or location.fog" in shared.err


def test_a_line_keeps_its_name(desk):
    assert desk.json("why", "tip")["line_id"] == "tip"
    assert "world.tip" not in desk.sr("rename", "tip", "hint", "--dry-run").out
    assert "world.hint" in desk.sr("rename", "tip", "world.hint", "--dry-run", "--kind", "fact").out


def test_the_prompt_takes_short_names_and_records_whole_ones(desk, monkeypatch):
    rows = ["learn gate", "tell ada gate", "converse ada bo shares gate", "set npc_knows bo tip suspects"]
    result = play(desk, monkeypatch, *rows, "expect knows gate knows_of", "learn: {fact_id: tip}", "why gate")
    assert result.code == 0, result.out
    assert "knows it at knows_of already" in result.out
    assert desk.sr("play", "r.yaml").code == 0


def test_the_prompt_lists_the_facts_that_share_a_name(desk, monkeypatch):
    result = play(desk, monkeypatch, "learn fog")
    assert (result.code, "world.fog or location.fog" in result.out) == (1, True)
