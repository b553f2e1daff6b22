"""Sheets that are typed over, edited where nothing comes back, or too large."""

import csv
import io
import struct
import zipfile
from pathlib import Path

import openpyxl
import pytest
from helpers.project import HERO, line, npc

ENGLISH = ["The gate is shut, {player}.", "Ask Ada about the cargo.", "I saw nothing.", "Come back tomorrow.", "No."]
GERMAN = ["Das Tor ist zu, {player}.", "Frag Ada nach der Fracht.", "Ich sah nichts.", "Komm morgen wieder.", "Nein."]
JAPANESE = [
    "門は閉まっている、{player}。",
    "積荷のことはエイダに聞け。",
    "何も見ていない。",
    "明日また来い。",
    "いや。",
]
POLISHED = ["The gate's shut, {player}!", "Ask Ada.", "I saw nothing at all, I swear it.", "Come by tomorrow.", "Nope."]


def story(desk, texts=ENGLISH, name="Ada"):
    lines = [line(f"l{number}", text=text, npc="ada") for number, text in enumerate(texts)]
    desk.story(npcs=[npc("ada") | {"name": name}], characters=HERO, lines=lines)


def exported(desk, *flags):
    assert desk.sr("export", "-o", "s.csv", *flags).code == 0
    return list(csv.DictReader(io.StringIO(Path("s.csv").read_bytes().decode("utf-8-sig"), newline="")))


def save(rows, encoding="utf-8-sig"):
    with Path("s.csv").open("w", newline="", encoding=encoding, errors="replace") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def type_over(desk, texts):
    save([row | {"text": text} for row, text in zip(exported(desk), texts, strict=True)])


def unimported(desk, *flags, name="s.csv"):
    return [note for note in desk.json("import", name, *flags)["notes"] if "come back" in note]


@pytest.mark.parametrize("texts", [GERMAN, JAPANESE, GERMAN[:3] + ENGLISH[3:]])
def test_a_translation_typed_over_the_text_needs_rewrite(desk, texts):
    story(desk)
    type_over(desk, texts)
    before, result = desk.read("content/story.yaml"), desk.sr("import", "s.csv")
    assert (result.code, desk.read("content/story.yaml")) == (2, before)
    assert all(each in result.err for each in ("row 2", "--language", "--rewrite"))
    assert desk.json("import", "s.csv", "--rewrite")["written"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (ENGLISH, POLISHED),
        (ENGLISH[:3], GERMAN[:2] + ENGLISH[2:3]),
        (ENGLISH * 2, GERMAN + ENGLISH),
        (["TODO: greet", "TODO: refuse", "TODO"], ENGLISH[:3]),
        (JAPANESE[:4], [each.replace("。", "よ。") for each in JAPANESE[:4]]),
    ],
    ids=["all lightly", "two of three", "half", "first drafts", "no spaces"],
)
def test_an_editors_work_does_not(desk, before, after):
    story(desk, before)
    type_over(desk, after)
    assert desk.json("import", "s.csv")["written"]


@pytest.mark.parametrize("cell", ["Someone else", ""])
@pytest.mark.parametrize(
    ("column", "flags"), [("speaker", ()), ("when", ("--language", "de")), ("take file", ("--order", "story"))]
)
def test_an_edit_that_does_not_come_back_is_named_and_its_sheet_kept(desk, column, flags, cell):
    story(desk)
    rows = exported(desk, *flags)
    rows[1][column] = cell
    save(rows)
    assert unimported(desk) == [f"Not imported, as `{column}` does not come back: the edit on row 3."]
    assert desk.json("export", "-o", "s.csv", *flags)["kept"] == "s-old.csv"


def test_so_is_one_in_a_workbook(desk):
    story(desk, name="Иван")
    desk.sr("export", "-o", "s.xlsx")
    book = openpyxl.load_workbook("s.xlsx")
    book.active["B4"] = "Пётр"
    book.save("s.xlsx")
    assert unimported(desk, name="s.xlsx") == ["Not imported, as `speaker` does not come back: the edit on row 4."]


def test_content_that_changed_since_is_no_such_edit(desk):
    story(desk)
    exported(desk)
    story(desk, name="Adelaide")
    desk.edit("content/story.yaml", "public", "peer")
    assert unimported(desk) == []


@pytest.mark.parametrize(
    ("name", "resaved", "encoding"),
    [
        ("Ada Lee", " Ada\xa0Lee\r\n", "utf-8"),
        ("007", "7", "utf-8"),
        ("Łucja 😀", "Lucja ??", "cp1252"),
        ("Иван", "Иван", "ascii"),
        ("Zoë", "ZoÃ«", "utf-8"),
    ],
)
def test_nor_is_what_a_spreadsheet_does(desk, name, resaved, encoding):
    story(desk, name=name)
    save([row | {"speaker": resaved} for row in exported(desk)], encoding)
    assert unimported(desk, "--encoding", encoding) == []


def test_an_earlier_fingerprint_cannot_tell_and_import_says_so(desk):
    story(desk)
    save([row | {"fingerprint": row["fingerprint"].partition(".")[0]} for row in exported(desk)])
    (note,) = unimported(desk)
    assert "cannot be named" in note


@pytest.mark.parametrize(
    ("name", "setting"), [("s.csv", "data_bytes"), ("s.xlsx", "data_bytes"), ("s.xlsx", "unpacked_bytes")]
)
def test_a_sheet_past_a_limit_is_refused_and_one_at_it_is_read(desk, name, setting):
    story(desk)
    desk.sr("export", "-o", name)
    size = Path(name).stat().st_size
    if setting == "unpacked_bytes":
        size = sum(part.file_size for part in zipfile.ZipFile(name).infolist())
    desk.write("sr.yaml", {"limits": {setting: size}})
    assert desk.sr("import", name).code == 0
    desk.write("sr.yaml", {"limits": {setting: size - 1}})
    result = desk.sr("import", name)
    assert (result.code, f"limits.{setting}" in result.err) == (2, True)


def test_a_workbook_that_understates_its_size_is_refused(desk):
    story(desk)
    desk.write("sr.yaml", {"limits": {"unpacked_bytes": 1000}})
    with zipfile.ZipFile("s.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", " " * 5_000_000)
    data = Path("s.xlsx").read_bytes()
    desk.write("s.xlsx", data.replace(struct.pack("<I", 5_000_000), struct.pack("<I", 100)))
    result = desk.sr("import", "s.xlsx")
    assert (result.code, "more than it says" in result.err, "limits.unpacked_bytes" in result.err) == (2, True, True)


@pytest.mark.parametrize("settings", [{}, {"engine": "shipped"}])
def test_a_line_that_the_game_would_not_play_still_comes_back(desk, settings):
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("a"), line("option", speaker="player", once=True)])
    desk.write("sr.yaml", {"game": {"reads": []}, **settings})
    rows = exported(desk, "--language", "de")
    assert [row["id"] for row in rows] == ["a", "option", "npc:ada"]
    save([row | {"text": row["text"] + " Well?"} for row in exported(desk)])
    assert [each["id"] for each in desk.json("import", "s.csv")["changes"]] == ["a", "option"]
