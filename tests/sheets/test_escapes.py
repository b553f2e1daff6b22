"""A workbook's `_x000B_` escapes (ECMA-376, 22.9.2.19)."""

import re
from zipfile import ZipFile

import pytest
from helpers.project import line

from settled_reach_cli.loading.loader import load_project

TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def edited_to(desk, stored, shared):
    """Import a workbook whose one text is stored so: in its cell, or in a table of strings as Excel does."""
    desk.story(lines=[line("a", text="Before.")])
    desk.sr("export", "-o", "s.xlsx")
    with ZipFile("s.xlsx") as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    cell = 't="s"><v>0</v>' if shared else f't="inlineStr"><is><t>{stored}</t></is>'
    page = "xl/worksheets/sheet1.xml"
    parts[page], count = re.subn(r't="inlineStr"><is><t>Before\.</t></is>', cell, parts[page])
    assert count == 1
    if shared:
        parts["xl/sharedStrings.xml"] = f'<sst xmlns="{NAMESPACE}"><si><t>{stored}</t></si></sst>'
        listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{TYPE}"/></Types>'
        parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", listed)
    with ZipFile("s.xlsx", "w") as book:
        for name, text in parts.items():
            book.writestr(name, text)
    result = desk.sr("import", "s.xlsx")
    return result, load_project({"content/story.yaml": desk.read("content/story.yaml").encode()}).lines[0].text


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(
    ("stored", "words"),
    [
        ("One_x000B_two", "One\ntwo"),
        ("One_x000D_two", "One\ntwo"),
        ("One_x000d_\ntwo", "One\ntwo"),
        ("Hi _xD83D__xDE00_", "Hi 😀"),
        ("Type _x005F_x000B_ here", "Type _x000B_ here"),
        ("Bay_x12_ and x005F_", "Bay_x12_ and x005F_"),
    ],
)
def test_an_escape_arrives_as_its_character(desk, stored, words, shared):
    result, text = edited_to(desk, stored, shared)
    assert (result.code, text) == (0, words)


def test_another_control_character_is_refused_by_row(desk):
    result, text = edited_to(desk, "One_x0008_two", shared=True)
    assert (result.code, text) == (2, "Before.")
    assert "row 2" in result.out + result.err
    assert "control character" in " ".join((result.out + result.err).split())
