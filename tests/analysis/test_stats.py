import pytest
from helpers.project import HERO, line, npc, thought


def test_each_voice_records_the_lines_that_it_shares(desk):
    desk.story(
        npcs=[npc("ada"), npc("bo"), npc("cy", role="cook")],
        characters=HERO,
        lines=[
            line("both", text="One two three."),
            line("hers", text="One two.", npc="ada", situation=["greeting"]),
            line("never", text="One.", npc="ada", access=["authority"], trust="secret"),
            line("option", text="One two three four.", speaker="player"),
            thought("idea", text="One two three four five."),
        ],
    )
    found = desk.json("stats")
    sizes = {each["id"]: (each["lines"], each["words"], each["shared"]) for each in found["npcs"] + found["characters"]}
    assert sizes == {"npc:ada": (3, 6, 1), "npc:bo": (1, 3, 1), "npc:cy": (0, 0, 0), "hero": (2, 9, 0)}
    words = {verdict: each["words"] for verdict, each in found["written"]["verdicts"].items()}
    assert words == {"reachable": 12, "dormant": 2, "dead": 1, "undecided": 0}
    assert (found["written"]["words"], found["recorded"]["words"]) == (15, 18)
    assert desk.json("stats", "--engine", "intended")["written"]["verdicts"]["dormant"]["lines"] == 0
    assert "1 line (1 word) can never play" in desk.sr("stats").out


@pytest.mark.parametrize(
    ("text", "words"),
    [("It's B-7, at 22:30.", 4), ("Wait—no… well...yes", 4), ("Fine - go. ...", 2), ("日本語 ok", 4), ("...", 0)],
)
def test_what_counts_as_a_word(desk, text, words):
    desk.story(lines=[line("one", text=text)])
    assert desk.json("stats")["written"]["words"] == words


def test_with_no_registry_lines_go_to_the_npc_that_they_are_named_for(day_one):
    day_one.write("content/barks.yaml", [line("x1", role="cook")])
    assert [(each["name"], each["lines"]) for each in day_one.json("stats")["npcs"]] == [("Ada", 4), ("Cook", 1)]
