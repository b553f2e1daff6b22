"""However a file was saved or laid out, it reads the same."""

import codecs
import json
import textwrap

import pytest
from helpers.project import line
from helpers.yaml_snippets import CLEAN, Linted, item, with_text

FORMS = {
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "UTF-16": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: (text + "\n  \n\n").encode(),
    "trailing spaces": lambda text: text.replace("]\n", "]  \n").encode(),
}
FAULTY = (
    "role: pilot\nlines:\n"
    "  - {id: a, text: “😀日本語”, access: [Peer], situation: [routine]}\n"
    + item("b", "text: é at\n  bay #4\naccess: [peer]\nsituation: [routine]")
    + item("c", "text: Go.\naccess: [peer\nsituation: [routine]")
    + item("d", "text: >\n  Sound.\naccess: [peer]\nsituation: [routine]\ngrants: {fact_id: world.kye}")
)


@pytest.mark.parametrize("form", FORMS)
def test_the_same_lines_and_the_same_positions(form):
    clean = Linted(FORMS[form](with_text("|\n  “é” 😀\n  日本語")))
    assert (clean.found, clean.texts) == ([], {"a": "“é” 😀\n日本語\n", "b": "Bye."})
    faulty = Linted(FORMS[form](FAULTY))
    assert faulty.places == [
        ("schema", 3, 36),
        ("text-misread", 5, 11),
        ("yaml-syntax", 11, 13),
        ("unknown-fact", 18, 23),
    ]
    assert [each.message for each in faulty.found] == [each.message for each in Linted(FAULTY).found]


@pytest.mark.parametrize("form", FORMS)
def test_fixing_keeps_the_form(desk, form):
    path = desk.write("content/a.yaml", FORMS[form](with_text("é at\n  bay #4")))
    desk.sr("lint", "--fix")
    assert path.read_bytes() == FORMS[form](with_text('"é at\n  bay #4"'))


LINES = [line("a", text="Hi 😀."), line("b", text="Bye.")]


@pytest.mark.parametrize("only_slow", [False, True])
@pytest.mark.parametrize(
    "source",
    [
        "---\nPLAIN",
        "%YAML 1.2\n---\nPLAIN...\n",
        "PLAIN---\n",
        "INDENTED",
        "role: pilot\nlines:\n- {id: a, text: Hi 😀., access: public, situation: routine}\n---\n"
        "- {id: b, text: Bye., role: pilot, access: public, situation: routine}\n",
        "defaults: &defaults {role: pilot, access: public, situation: routine, text: Bye.}\n"
        "lines:\n  - <<: *defaults\n    id: a\n    text: Hi 😀.\n  - {<<: [*defaults], id: b}\n",
        json.dumps(LINES),
        json.dumps({"lines": LINES}, indent="\t"),
        json.dumps(LINES, separators=(",", ":")),
    ],
)
def test_layouts(source, only_slow):
    plain = with_text("Hi 😀.")
    linted = Linted(
        source.replace("PLAIN", plain).replace("INDENTED", textwrap.indent(plain, "   ")), only_slow=only_slow
    )
    assert linted.found == []
    assert [(each.id, each.text, repr(each.when)) for each in linted.project.lines] == [
        (each.id, each.text, repr(each.when)) for each in Linted(plain).project.lines
    ]


@pytest.mark.parametrize("only_slow", [False, True])
def test_a_colon_in_brackets(only_slow):
    linted = Linted("triangles:\n  - {id: t, members: [npc:kael, npc:sera]}\n", only_slow=only_slow)
    assert (linted.found, linted.project.triangles["t"].members) == ([], ("npc:kael", "npc:sera"))


@pytest.mark.parametrize("encoding", ["cp1252", "cp1257", "mac_roman"])
def test_other_bytes_are_named_and_their_words_are_never_shown_garbled(encoding):
    linted = Linted(with_text("Café “noir”").encode(encoding))
    assert (linted.places, linted.texts) == ([("yaml-syntax", 4, 14)], {"b": "Bye."})
    assert "not UTF-8" in linted.said
    assert "save it as UTF-8" in linted.said


def test_windows_1252_in_a_name_is_not_also_an_unknown_name():
    assert Linted(CLEAN.replace("[public]", "[públic]", 1).encode("cp1252")).places == [("yaml-syntax", 5, 15)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_one_stray_byte_in_utf8_is_placed(encoding):
    linted = Linted(with_text("日本 cafX").encode(encoding).replace(b"X", b"\xe9"))
    assert linted.places == [("yaml-syntax", 4, 17)]
    assert "Retype" in linted.only.help


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", b"\x00" * 64])
def test_what_is_not_text_is_one_finding(data):
    assert Linted(data).places == [("yaml-syntax", 1, 1)]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_utf32_and_unmarked_utf16_are_not_guessed_at(encoding):
    linted = Linted(CLEAN.encode(encoding))
    assert (linted.places, linted.texts) == ([("yaml-syntax", 1, 1)], {})
    assert "Save it as UTF-8" in linted.only.help


def test_utf16_that_is_cut_short_is_named():
    assert "not UTF-16LE" in Linted((CLEAN + "# end").encode("utf-16")[:-1]).said


@pytest.mark.parametrize("data", [b"", b"\n\n", b"# only\n  # comments", b"---\n", codecs.BOM_UTF8, b"lines:\n", b"[]"])
def test_an_empty_file_is_no_finding(data):
    assert Linted(data).found == []


@pytest.mark.parametrize("source", ["name: CI\non: [push]\n", "Just words.\n", "- one\n- two\n", "x: !Ref y\n"])
def test_another_tools_yaml(source):
    linted = Linted(source)
    assert (linted.places, linted.only.severity) == ([("unrecognised-file", 1, 1)], "warning")
    assert "`exclude: [content/a.yaml]`" in linted.said
