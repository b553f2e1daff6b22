"""Out to a sheet and back, as editors and spreadsheets treat it."""

import csv
import datetime
import errno
import io
import json
from pathlib import Path

import openpyxl
import pytest
from helpers.project import HERO, line, npc, thought
from hypothesis import example, given, settings
from hypothesis import strategies as st

from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project

ID, SPEAKER, TEXT, NOTES, WHEN, PRINT = range(6)
BOTH = pytest.mark.parametrize("name", ["s.csv", "s.xlsx"])
LOOK_ALIKES = ["=1+1", "+1", "- Wait.", "@home", "22:30", "1.10", "010", "1e5", "May 5th", "TRUE", "5%", "#N/A", "'=x"]


def rows_of(name):
    if name.endswith(".xlsx"):
        return [[cell or "" for cell in row] for row in openpyxl.load_workbook(name).active.values]
    return list(csv.reader(io.StringIO(Path(name).read_bytes().decode("utf-8-sig"), newline="")))


def as_csv(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def save(name, rows):
    if name.endswith(".csv"):
        Path(name).write_bytes(as_csv(rows).encode("utf-8-sig"))
        return
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(name)


def exported(desk, name="s.csv", *arguments):
    assert desk.sr("export", "-o", name, *arguments).code == 0
    return rows_of(name)


def words(desk):
    return {each.id: (each.text, each.notes) for each in load_project(read_folder(desk.root)).lines}


def unwritten(desk, name, code, *flags):
    before = read_folder(desk.root)
    result = desk.sr("import", name, *flags)
    assert result.code == code, result
    assert read_folder(desk.root) == before
    return result.out + result.err


@pytest.fixture
def story(desk):
    desk.story(lines=[line("a", text="Café, “now”; go.", notes="Tired."), line("b", text="Two\nrows")])
    desk.write("content/z.yaml", {"lines": [line("c", text="Say 日本語 😀.")]})
    return desk


ANY_TEXT = (st.text(st.characters(exclude_categories=["Cs"])) | st.text("=+-@'\" ,;\t\r\n01./:e?_xé日")).filter(
    lambda text: text.strip(" \t\r\n")
)


@BOTH
@settings(max_examples=40)
@given(texts=st.lists(ANY_TEXT, min_size=1, max_size=6))
@example(texts=[*LOOK_ALIKES, "_x0041_", "_x005F_", "a\r\nb", "\x00", "\xa0", "end\n", "Ã©", "e\u0301"])
def test_export_then_import_changes_no_byte(desk, name, texts):
    lines = [line(f"0{number}", text=text, notes=texts[-number]) for number, text in enumerate(texts)]
    source = json.dumps({"lines": lines}, ensure_ascii=False)
    desk.write("content/a.yaml", "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in source).encode())
    assert len(exported(desk, name)) == len(texts) + 1
    assert "Nothing to change" in unwritten(desk, name, 0)


@BOTH
@settings(max_examples=30)
@given(
    text=st.text(st.characters(categories=["L", "M", "N", "P", "S", "Zs"], exclude_characters="\ufffd") | st.just("\n"))
)
def test_an_edited_cell_comes_back_exactly(desk, name, text):
    text = f"Now {text}"
    desk.write("content/a.yaml", "- id: a\n  text: Hi.\n  role: r\n  access: public\n  situation: routine\n")
    rows = exported(desk, name)
    rows[1][TEXT] = rows[1][NOTES] = text
    save(name, rows)
    assert desk.sr("import", name).code == 0
    assert words(desk) == {"a": (text, text)}
    assert "Nothing to change" in unwritten(desk, name, 0)


def test_what_looks_like_a_formula_or_number_leaves_as_text(desk):
    prose = ["Bay 4 is shut.", "'Tis late.", "...", "May I?"]
    desk.story(lines=[line(f"l{number}", text=text) for number, text in enumerate(LOOK_ALIKES + prose)])
    assert [row[TEXT] for row in exported(desk)[1:]] == ["'" + text for text in LOOK_ALIKES] + prose
    exported(desk, "s.xlsx")
    cells = openpyxl.load_workbook("s.xlsx").active["C"][1:]
    assert [(c.value, c.data_type, c.number_format) for c in cells] == [(t, "s", "@") for t in LOOK_ALIKES + prose]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("22:30", "22:30"),
        ("'23:00", "23:00"),
        ("'22:30 sharp", "22:30 sharp"),
        ("'Tis late", "'Tis late"),
        ("- Go", "- Go"),
    ],
)
@BOTH
def test_the_guarding_apostrophe_is_not_part_of_the_text(desk, name, cell, text):
    desk.story(lines=[line("a", text="22:30")])
    rows = exported(desk)
    rows[1][TEXT] = cell
    save(name, rows)
    assert desk.sr("import", name).code == 0
    assert words(desk)["a"][0] == text


SAVES = {
    "no byte-order mark": lambda rows: as_csv(rows, lineterminator="\n").encode(),
    "semicolons": lambda rows: ("sep=;\r\n" + as_csv(rows, delimiter=";")).encode(),
    "tabs in UTF-16": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "CRLF in cells": lambda rows: as_csv(rows, lineterminator="\n").replace("\n", "\r\n").encode(),
    "a title": lambda rows: as_csv([["Text", "draft; 2"], [], *rows]).encode(),
    "another case": lambda rows: as_csv([[f"{cell.upper()} " for cell in rows[0]], *rows[1:]]).encode(),
    "columns moved and added": lambda rows: as_csv([["done", *row[::-1], ""] for row in rows]).encode(),
    "no notes column": lambda rows: as_csv([row[:NOTES] + row[WHEN:] for row in rows]).encode(),
    "sorted, with gaps": lambda rows: as_csv([rows[0], [""] * 6, *rows[:0:-1], [], ["", "Scene 2"]]).encode(),
    "rows missing": lambda rows: as_csv(rows[:2]).encode(),
}


@pytest.mark.parametrize("saved", SAVES.values(), ids=SAVES)
def test_however_it_was_saved_the_one_edit_comes_back(story, saved):
    rows, before = exported(story), story.read("content/story.yaml")
    rows[1][TEXT] = "Café, “later”; go."
    story.write("s.csv", saved(rows))
    assert [(each["id"], each["field"]) for each in story.json("import", "s.csv")["changes"]] == [("a", "text")]
    assert story.read("content/story.yaml") == before.replace("now", "later")


@pytest.mark.parametrize("lost", ["?", "??"])
@pytest.mark.parametrize("encoding", ["windows-1252", "cp1257", "macintosh"])
def test_a_code_page_is_read_only_when_told(story, encoding, lost):
    rows, before = exported(story), story.read("content/story.yaml")
    rows[1][TEXT] = "Café, “later”; go."
    rows[1], rows[2] = rows[2], rows[1]  # a cell of two lines comes first, and is one row
    story.write("s.csv", as_csv(rows).replace("😀", lost).encode(encoding, "replace"))
    said = unwritten(story, "s.csv", 2)
    assert ("s.csv, row 3: a character here is not UTF-8" in said, "--encoding" in said) == (True, True)
    assert [each["id"] for each in story.json("import", "s.csv", "--encoding", encoding)["changes"]] == ["a"]
    assert story.read("content/story.yaml") == before.replace("now", "later")


@pytest.mark.parametrize("name", ["klingon", "hex", "idna", ""])
def test_an_unknown_encoding_is_refused(story, name):
    exported(story)
    assert "There is no encoding" in unwritten(story, "s.csv", 2, "--encoding", name)


def test_a_byte_order_mark_outranks_the_flag(story):
    exported(story)
    assert unwritten(story, "s.csv", 0, "--encoding", "cp1251").startswith("Nothing to change")


@pytest.mark.parametrize(
    ("cell", "encoding", "code"),
    [
        ("Se?or, go.", "ascii", 0),
        ("Senor, go.", "ascii", 2),
        ("Se?or, stay.", "ascii", 2),
        ("Se?or, go.", "cp1257", 0),
        ("Senor, stay.", "cp1257", 2),
    ],
)
def test_a_letter_that_another_code_page_lacks_is_never_lost(desk, cell, encoding, code):
    desk.story(lines=[line("a", text="Señor, go.")])
    rows = exported(desk)
    rows[1][TEXT] = cell
    desk.write("s.csv", as_csv(rows).encode(encoding))
    unwritten(desk, "s.csv", code, *(() if encoding == "ascii" else ("--encoding", encoding)))


@pytest.mark.parametrize(
    ("cell", "encoding", "code", "said"),
    [
        ("Say ??? ?.", "utf-8-sig", 0, "only lost characters"),
        ("Shout ??? ?.", "cp1252", 2, "row 4: The text cell of c was edited, but"),
        ("Shout ??? ?.", "utf-8-sig", 2, "lost some of its characters: 日本語😀"),
    ],
)
def test_characters_lost_in_saving_are_never_written(story, cell, encoding, code, said):
    rows = exported(story)
    rows[3][TEXT] = cell
    story.write("s.csv", as_csv(rows).encode(encoding))
    assert said in unwritten(story, "s.csv", code, "--encoding", encoding)


def test_lost_characters_are_no_conflict_with_a_newer_file(story):
    story.write("s.csv", as_csv(exported(story)).encode("cp1252", "replace"))
    story.edit("content/z.yaml", "Say", "Sing")
    assert "changed in the files but not in the sheet" in unwritten(story, "s.csv", 0, "--encoding", "cp1252")


def test_an_emoji_may_become_a_question_mark_on_purpose(story):
    rows = exported(story)
    rows[3][TEXT] = "Say 日本語 ?."
    save("s.csv", rows)
    assert story.json("import", "s.csv")["written"]


def test_other_encodings_are_not_taken_for_edits(story):
    rows = exported(story)[:2]
    story.write("s.csv", as_csv(rows).encode("mac_roman"))
    assert "a wrong `--encoding`" in unwritten(story, "s.csv", 2, "--encoding", "cp1252")
    rows[1][TEXT] = "CafÃ© now."
    save("s.csv", rows)
    assert "garbled" in unwritten(story, "s.csv", 2)


@BOTH
def test_each_side_keeps_its_own_changes(story, name):
    rows = exported(story, name)
    rows[1][NOTES], rows[2][NOTES], rows[3][TEXT] = "", "Slowly.", "Sing 日本語 😀."
    save(name, rows)
    story.edit("content/story.yaml", "Café", "Tea")
    story.edit("content/z.yaml", "Say", "Sing")
    before = read_folder(story.root)
    assert "Would change 2 lines in 1 file" in story.sr("import", name, "--dry-run").out
    assert read_folder(story.root) == before
    assert story.sr("import", name).code == 0
    assert words(story) == {
        "a": ("Tea, “now”; go.", None),
        "b": ("Two\nrows", "Slowly."),
        "c": ("Sing 日本語 😀.", None),
    }


@pytest.mark.parametrize(("side", "text"), [("sheet", "Theirs."), ("files", "Three\nrows")])
def test_a_conflict_is_named_and_nothing_is_written_until_it_is_settled(story, side, text):
    rows = exported(story)
    rows[2][TEXT], rows[3][TEXT] = "Theirs.", "Fine."
    save("s.csv", rows)
    story.edit("content/story.yaml", "Two", "Three")
    assert "b text  row 3, content/story.yaml:" in unwritten(story, "s.csv", 1)
    (conflict,) = story.json("import", "s.csv")["conflicts"]
    assert (conflict["row"], conflict["old"], conflict["new"]) == (3, "Three\nrows", "Theirs.")
    assert story.sr("import", "s.csv", "--prefer", side).code == 0
    assert (words(story)["b"][0], words(story)["c"][0]) == (text, "Fine.")


def test_without_fingerprints_a_difference_is_not_guessed_at(story):
    save("s.csv", [["id", "text"], ["a", "New."], ["b", "Two\nrows"]])
    assert "1 conflict: with no fingerprint" in unwritten(story, "s.csv", 1)
    assert story.sr("import", "s.csv", "--prefer", "sheet").code == 0
    assert words(story)["a"] == ("New.", "Tired.")


@pytest.mark.parametrize(
    ("name", "row", "column", "cell", "said"),
    [
        ("s.csv", 2, ID, "bb", "row 3: There is no line `bb`.\n  help: Its words are those of `b`"),
        ("s.csv", 2, ID, "a", "row 3: `a` is also on row 2"),
        ("s.csv", 2, ID, "", "row 3: It has no id"),
        ("s.csv", 2, TEXT, " ", "row 3: The text of b is empty"),
        ("s.csv", 2, TEXT, "#NAME?", "row 3: The text cell of b was turned into"),
        ("s.csv", 2, PRINT, "Said at any time", "row 3: The fingerprint of b is damaged"),
        ("s.csv", 0, TEXT, "words", "row 1: there is no `text` column"),
        ("s.csv", 0, WHEN, "Text", "row 1: two columns are headed `text`"),
        ("s.xlsx", 0, TEXT, "words", "row 1: there is no `text` column"),
        ("s.xlsx", 2, TEXT, "=A1", "row 3: The text cell of b was turned into"),
        ("s.xlsx", 2, TEXT, datetime.time(22, 30), "row 3: The text cell of b was turned into"),
    ],
)
def test_a_bad_row_is_named_and_the_good_ones_wait(story, name, row, column, cell, said):
    rows = exported(story, name)
    rows[1][TEXT], rows[row][column] = "A good edit.", cell
    save(name, rows)
    assert said in unwritten(story, name, 2)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "no header row"),
        (b"id,text\n", "no rows"),
        (b'id,text\na,"Never closed\nb,Two', "row 2: a quotation mark"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0\x00\x00", "save it as .xlsx"),
        ("id,text\na,“é”\n".encode() + b"b,\xe9", "row 3"),
        ("id,text\na,b".encode("utf-16-le"), "no byte-order mark"),
    ],
)
def test_a_file_that_is_no_sheet_is_explained(story, data, said):
    story.write("s.csv", data)
    assert said in unwritten(story, "s.csv", 2)


def test_every_tab_with_the_columns_is_read(story):
    rows, book = exported(story), openpyxl.Workbook()
    book.active.append(["Read me first"])
    for tab, row in (("One", rows[1]), ("Two", rows[2])):
        book.create_sheet(tab).append(rows[0])
        book[tab].append([*row[:TEXT], f"From {tab}.", *row[NOTES:]])
    book.save("s.xlsx")
    found = story.json("import", "s.xlsx")
    assert [(each["tab"], each["new"]) for each in found["changes"]] == [("One", "From One."), ("Two", "From Two.")]
    assert "`Sheet`" in found["notes"][0]


def test_a_broken_line_matters_only_if_its_row_was_edited(story):
    rows = exported(story)
    story.edit("content/z.yaml", "public", "pubic")
    unwritten(story, "s.csv", 0)
    rows[3][TEXT] = "New."
    save("s.csv", rows)
    assert "row 4: `c` cannot be read" in unwritten(story, "s.csv", 2)


def test_a_failure_partway_leaves_every_file_as_it_was(story, monkeypatch):
    header, *rows = exported(story)
    save("s.csv", [header, *([*row[:TEXT], "New.", *row[NOTES:]] for row in rows)])
    replace = Path.replace

    def flaky(source, target):
        if target.name == "z.yaml":
            assert "New." in story.read("content/story.yaml")
            raise OSError(errno.EACCES, "Permission denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", flaky)
    assert "Permission denied" in unwritten(story, "s.csv", 2, "--rewrite")


def test_exporting_again_keeps_a_sheet_whose_edits_were_never_imported(story):
    rows = exported(story)
    story.edit("content/story.yaml", '"b"', '"renamed"')
    assert story.json("export", "-o", "s.csv")["kept"] is None
    rows[1][TEXT] = "An afternoon's work."
    save("s.csv", rows)
    assert story.json("export", "-o", "s.csv")["kept"] == "s-old.csv"
    assert rows_of("s-old.csv") == rows


def test_a_script_holds_what_one_actor_records(desk):
    lines = [line("own", npc="ada"), line("role"), line("all", role="any"), line("other", npc="bo")]
    lines += [line("option", speaker="player"), thought("about", npc="ada"), line("twice"), line("twice")]
    desk.story(npcs=[npc("ada"), npc("bo")], characters=HERO, lines=lines)
    header, *rows = exported(desk, "s.csv", "--npc", "ada")
    assert header == ["id", "speaker", "text", "notes", "when", "fingerprint"]
    assert [row[:TEXT] for row in rows] == [["own", "Ada"], ["role", "Ada"], ["all", "Ada"]]
    assert [row[ID] for row in exported(desk, "s.csv", "--character", "hero")[1:]] == ["option", "about"]


def test_with_no_registry_a_script_leaves_out_lines_named_after_others(desk):
    desk.story(lines=[line(name) for name in ("ada_one", "ada_two", "eve_one", "eve_two", "greet")])
    assert [row[ID] for row in exported(desk, "s.csv", "--npc", "ada")[1:]] == ["ada_one", "ada_two", "greet"]


def test_what_cannot_be_exported_is_explained(story):
    assert ".csv or .xlsx" in story.sr("export", "-o", "s.txt").err
    story.story(lines=[line("long", text="a" * 40_000)])
    assert "long is longer than a cell" in story.sr("export", "-o", "s.xlsx").err
    assert not Path("s.xlsx").exists()
