"""Work in a sheet that import does not read, and accidents that look like edits."""

import csv
import io
from itertools import pairwise

import openpyxl
import pytest
from helpers.project import HERO, line, npc
from openpyxl.comments import Comment


@pytest.fixture
def story(desk):
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line(name, notes="Dry.") for name in "abcde"])
    return desk


def rewrite(desk, change):
    desk.sr("export", "-o", "s.csv")
    rows = list(csv.reader(io.StringIO(desk.read("s.csv").removeprefix("\ufeff"))))
    change(rows)
    with (desk.root / "s.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        (lambda rows: rows.reverse() or rows.insert(0, rows.pop()), None),
        (lambda rows: rows[2].append("Too long?"), "s-old.csv"),
        (lambda rows: rows.insert(0, ["Second pass"]), "s-old.csv"),
        (lambda rows: rows[0].__setitem__(3, "Direction"), "s-old.csv"),
    ],
)
def test_exporting_again_keeps_a_sheet_with_anything_extra(story, change, kept):
    rewrite(story, change)
    assert story.json("export", "-o", "s.csv")["kept"] == kept


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        (lambda book: None, None),
        (lambda book: book.create_sheet("ideas").append(["A goose."]), "s-old.xlsx"),
        (lambda book: setattr(book.create_sheet("ideas"), "title", "empty"), None),
        (
            lambda book: [book.create_sheet("ideas"), *map(book["ideas"].append, [["Notes"], ["A goose."]])],
            "s-old.xlsx",
        ),
        (lambda book: setattr(book.active["C2"], "comment", Comment("Flat.", "")), "s-old.xlsx"),
    ],
)
def test_or_a_workbook_with_another_tab_or_a_comment(story, change, kept):
    story.sr("export", "-o", "s.xlsx")
    book = openpyxl.load_workbook("s.xlsx")
    change(book)
    book.save("s.xlsx")
    assert story.json("export", "-o", "s.xlsx")["kept"] == kept


def test_a_column_that_slid_is_refused_but_a_swap_is_not(story):
    def slide(rows):
        for upper, lower in pairwise(rows[1:]):
            upper[2] = lower[2]
        rows.pop()

    def swap(rows):
        rows[1][2], rows[2][2] = rows[2][2], rows[1][2]

    before = story.read("content/story.yaml")
    rewrite(story, slide)
    result = story.sr("import", "s.csv")
    assert (result.code, story.read("content/story.yaml")) == (2, before)
    assert "row 2: The text of a is now that of b" in result.err
    rewrite(story, swap)
    assert len(story.json("import", "s.csv")["changes"]) == 2


def test_import_says_when_it_could_not_read_notes(story):
    rewrite(story, lambda rows: rows[0].__setitem__(3, "Direction"))
    assert "no `notes` column" in story.sr("import", "s.csv").err


def test_a_sheet_opened_in_the_wrong_encoding_names_the_cause(story):
    rewrite(story, lambda rows: rows[0].__setitem__(0, "ï»¿id"))
    result = story.sr("import", "s.csv")
    assert result.code == 2
    assert "as Windows-1252" in result.err
