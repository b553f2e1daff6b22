import shutil
import subprocess

import openpyxl
import pytest
from helpers.production import entries, fill_sheet, read_sheet, save_sheet, sound, translate
from helpers.project import HERO, facts, grants, line, needs, npc

STORY = "content/story.yaml"
GREETING = {"situation": ["greeting"]}


@pytest.fixture
def play(desk):
    knowing = needs(tip="knows_of")
    desk.story(
        facts=facts("tip"),
        npcs=[npc("ada")],
        characters=HERO,
        lines=[
            line("hi", **GREETING),
            line("later", prerequisites={"played": ["ask"]}),
            line("at_dock", location="dock"),
            line("night", situation=["night_shift"]),
            line("knowing", replies_to=["ask"], prerequisites=knowing),
            line("ask", text="Where <i>were</i> you?", speaker="player"),
            line("tip", topic=["cargo"], grants=grants(tip="knows_of"), **GREETING),
            line("hi_again", prerequisites=knowing, **GREETING),
            line("shrug", replies_to=["ask"]),
        ],
    )
    return desk


def export(desk, *flags, name="s.csv"):
    return desk.json("export", "--order", "story", "-o", name, *flags)


def test_it_is_in_scenes_with_answers_under_their_question_and_barks_by_pool(play):
    assert export(play)["lines"] == 9
    assert [row["id"] or row["take file"] for row in read_sheet(play, headings=True)] == [
        *("Stage 0. Place: dock", "at_dock"),
        *("Stage 0. Any place", "ask", "shrug", "knowing", "tip"),
        *("Stage 1. Any place", "later"),
        *("Barks. Any place", "hi", "hi_again", "night"),
    ]


def test_a_greeting_that_another_line_waits_for_is_no_bark(play):
    play.story(npcs=[npc("ada")], lines=[line("then", prerequisites={"played": ["hi"]}), line("hi", **GREETING)])
    export(play)
    assert [row["id"] for row in read_sheet(play)] == ["hi", "then"]


def test_only_what_comes_just_before_is_a_cue(play):
    export(play, "--npc", "ada")
    assert {row["id"]: row["prompted by"] for row in read_sheet(play) if row["prompted by"]} == {
        "shrug": "The player has just said: “Where were you?”",
        "knowing": "The player has just said: “Where were you?”",
        "tip": "The player may have asked about “cargo”.",
    }


def test_a_confrontation_is_a_cue_and_an_earlier_choice_is_not(desk):
    flag = {"entity": "ada", "key": "behavior_flags", "value": "rattled"}
    desk.story(
        facts=facts("tip"),
        npcs=[npc("ada", secrets=["world.tip"], tolerance="low")],
        characters=HERO,
        lines=[
            line("owns_up", situation=["confrontation"], outcome="confess"),
            line("rattled", prerequisites={"entity_attributes": [flag]}, grants=grants(tip="knows_details")),
            line("choice", speaker="player", effects={"entity_attributes": flag}),
        ],
    )
    export(desk, "--npc", "ada")
    assert [(row["id"], row["prompted by"]) for row in read_sheet(desk)] == [
        ("rattled", ""),
        ("owns_up", "The player confronts them, perhaps knowing: About tip."),
    ]


@pytest.mark.parametrize("flags", [(), ("--language", "de")])
def test_pickups_say_why_each_take_is_due(desk, flags):
    names = ["fine", "empty", "copy", "directed", "absent"]
    desk.story(npcs=[npc("ada")], lines=[line(each, notes="Warm." if each == "directed" else "-") for each in names])
    desk.sr("translate", "de")
    translate(desk, **{each: f"Worte von {each}." for each in names})
    for each in names[:-1]:
        desk.write(f"takes/{each}.wav", sound(each))
    assert desk.sr("voice", "takes", "--accept", *flags).code == 0
    desk.write("takes/empty.wav", b"")
    desk.write("takes/copy.wav", sound("fine"))
    desk.edit(STORY, "Warm.", "Cold.")
    export(desk, "--pickups", "takes", *flags)
    rows = {row["id"]: row for row in read_sheet(desk)}
    why = {name: row["pick-up reason"].partition(".")[0] for name, row in rows.items()}
    assert why == {"empty": "Broken", "copy": "Duplicate", "directed": "Stale", "absent": "Missing"}
    assert ("Warm." in rows["directed"]["pick-up reason"], rows["directed"]["notes"]) == (True, "Cold.")


@pytest.mark.parametrize("column", ["id", "take file", "text"])
def test_headings_are_passed_over_wherever_a_sort_leaves_them(play, column):
    export(play)
    rows = [row | {"text": "Evening."} if row["id"] == "night" else row for row in read_sheet(play, headings=True)]
    save_sheet(play, sorted(rows, key=lambda row: row[column]))
    result = play.sr("import", "s.csv")
    assert (result.code, result.err, "Changed 1 line" in result.out) == (0, "", True)
    assert export(play)["kept"] is None


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("ending", ["xlsx", "csv:Text - txt - csv (StarCalc):44,34,76"])
def test_it_comes_back_through_libreoffice(play, tmp_path, ending):
    export(play, "--npc", "ada", name="s.xlsx")
    book = openpyxl.load_workbook("s.xlsx")
    next(cell for row in book.active for cell in row if cell.value == "Words of night.").value = "Evening."
    book.save("s.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / '.office').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", ending, "--outdir", "back", "s.xlsx"], check=True)
    result = play.sr("import", f"back/s.{ending.partition(':')[0]}")
    assert (result.code, result.err, "Changed 1 line" in result.out) == (0, "", True)


def test_a_printed_page_never_ends_with_a_heading(desk):
    desk.story(npcs=[npc("ada")], lines=[line(f"a{n}", text="Word. " * n, location=f"p{n}") for n in range(1, 40)])
    export(desk, name="s.xlsx")
    page = openpyxl.load_workbook("s.xlsx").active
    assert (page.page_setup.orientation, page.page_setup.fitToHeight, page.print_title_rows) == (
        "landscape",
        0,
        "$1:$1",
    )
    last_rows = [page.cell(each.id, 1).value for each in page.row_breaks.brk]
    assert len(last_rows) > 3
    assert all(each.endswith(".wav") for each in last_rows)


def test_a_dub_has_its_own_words_and_cues_and_leaves_out_what_is_not_current(play):
    play.sr("translate", "de")
    translate(play, ask="Wo <i>warst</i> du?", shrug="Weg.", night="Nacht.")
    play.edit(STORY, "Words of night.", "Evening.")
    result = export(play, "--npc", "ada", "--language", "de")
    assert (result["lines"], result["words"], result["untranslated"]) == (1, 1, 7)
    assert [[row[each] for each in ("prompted by", "translation", "text")] for row in read_sheet(play)] == [
        ["The player has just said: “Wo warst du?”", "Weg.", "Words of shrug."]
    ]
    fill_sheet(play, shrug="Fort.")
    assert play.sr("import", "s.csv").code == 0
    assert entries(play)["shrug"].msgstr == "Fort."
    play.edit(STORY, "you?", "you all?")
    export(play, "--npc", "ada", "--language", "de")
    assert read_sheet(play)[0]["prompted by"] == "The player has just said: “Where were you all?”"


def test_a_dub_with_nothing_translated_is_not_written(play):
    play.sr("translate", "de")
    result = play.sr("export", "--order", "story", "--language", "de", "-o", "s.csv")
    assert (result.code, "9 lines with no current translation" in result.err) == (2, True)
