"""What gettext makes of the files, and what sr makes of files that other programs and people have saved."""

import re
import subprocess

import pytest
from helpers.machine import program
from helpers.production import PO, built, entries, fill_sheet, write_story
from helpers.project import line
from hypothesis import given, settings
from hypothesis import strategies as st

from settled_reach_cli.loading.disk import read_folder

AWKWARD = [
    'She said "no", and \\ meant it.\\',
    "Two\nrows,\twith a tab.",
    "A block.\n",
    "# No comment, 100% %s %d",
    "日本語 and 🙂, and a break that Python sees: \u2028 there",
    "A very long line, " * 12 + "which has to be wrapped.",
    'msgstr "" \\n',
    "\nA break comes first, and \\303 is no escape.",
]


def gettext(desk, name, *arguments):
    return subprocess.run([program(name), *arguments], cwd=desk.root, capture_output=True, check=False)


@pytest.fixture
def awkward(desk):
    """Awkward texts in every state: current, fuzzy, obsolete, obsolete and fuzzy, and not translated."""
    lines = [line(f"{kind}{n}", text=text, notes=text) for kind in "cfobn" for n, text in enumerate(AWKWARD)]
    write_story(desk, *lines)
    desk.sr("export", "--language", "de", "-o", "s.csv")
    fill_sheet(desk, **{each["id"]: f"Ü {each['text']}" for each in lines if each["id"][0] != "n"})
    assert desk.sr("import", "s.csv").code == 0
    lines = [each | {"text": "New. " + each["text"]} if each["id"][0] in "fb" else each for each in lines]
    for left_out in ("", "ob"):
        write_story(desk, *(each for each in lines if each["id"][0] not in left_out))
        assert desk.sr("translate", "de").code == 0
    desk.lines = lines
    return desk


def test_msgfmt_accepts_it_without_a_warning_and_reads_the_same_words(awkward):
    import gettext as python_gettext

    done = gettext(awkward, "msgfmt", "--check", "-o", "de.mo", PO)
    assert (done.returncode, done.stderr) == (0, b"")
    with (awkward.root / "de.mo").open("rb") as stream:
        compiled = python_gettext.GNUTranslations(stream)
    expected = {f"c{n}": f"Ü {text}".strip() for n, text in enumerate(AWKWARD)}
    assert {f"c{n}": compiled.pgettext(f"c{n}", text.strip()) for n, text in enumerate(AWKWARD)} == expected
    assert built(awkward) == expected


def escaped(desk, form):
    """Return the file with each byte past ASCII as an escape, wherever it stands in a string."""
    rows = desk.read(PO).encode().splitlines(keepends=True)

    def escape(byte):
        return form.format(byte[0][0]).encode()

    return b"".join(row if row.startswith(b"#.") else re.sub(b"[\x80-\xff]", escape, row) for row in rows)


SAVES = {
    "bom": lambda desk: b"\xef\xbb\xbf" + desk.read(PO).encode(),
    "crlf": lambda desk: desk.read(PO).replace("\n", "\r\n").encode(),
    "cr": lambda desk: desk.read(PO).replace("\n", "\r").encode(),
    "utf-16": lambda desk: desk.read(PO).encode("utf-16"),
    "no blank rows or last line break": lambda desk: desk.read(PO).replace("\n\n", "\n").rstrip().encode(),
    "spaces around rows": lambda desk: desk.read(PO).replace("\n", "  \n  ").encode(),
    "msgcat": lambda desk: gettext(desk, "msgcat", PO).stdout,
    "msgcat, narrow": lambda desk: gettext(desk, "msgcat", "--width=24", PO).stdout,
    "msgcat, escaped": lambda desk: gettext(desk, "msgcat", "--escape", "--width=24", PO).stdout,
    "octal": lambda desk: escaped(desk, "\\{:o}"),
    "hex": lambda desk: escaped(desk, "\\x{:x}"),
    "msgcat, indented": lambda desk: gettext(desk, "msgcat", "--indent", "--strict", PO).stdout,
}


@pytest.mark.parametrize("save", SAVES)
def test_a_file_saved_another_way_reads_the_same(awkward, save):
    strings, stats, as_written = built(awkward), awkward.json("stats"), awkward.read(PO)
    saved = SAVES[save](awkward)
    awkward.write(PO, saved)
    assert (built(awkward), awkward.json("stats")) == (strings, stats)
    awkward.sr("translate", "de")
    assert (awkward.root / PO).read_bytes() == saved

    # What it holds beside the words shows once the removed lines are back.
    write_story(awkward, *awkward.lines)
    sheets = []
    for data in (saved, as_written.encode()):
        awkward.write(PO, data)
        awkward.sr("translate", "de")
        assert not awkward.read(PO).startswith("\ufeff")
        assert "\r" not in awkward.read(PO).replace("\r\n", "")
        awkward.sr("export", "--language", "de", "-o", "again.csv")
        sheets.append(awkward.read("again.csv"))
    assert sheets[0] == sheets[1]


def assert_msgfmt_accepts(desk):
    done = gettext(desk, "msgfmt", "--check", "-o", "de.mo", PO)
    assert (done.returncode, done.stderr) == (0, b"")


def test_msgfmt_accepts_what_a_rename_and_an_import_leave(awkward):
    for old, new in (("c0", "o0"), ("f1", "renamed"), ("npc:ada", "npc:eda")):
        assert awkward.sr("rename", old, new).code == 0
        assert_msgfmt_accepts(awkward)
    awkward.sr("export", "--language", "de", "-o", "again.csv")
    fill_sheet(awkward, name="again.csv", c1="\nVorn.", c2="Kein Umbruch", n0="Hinten.\n", f2="Neu")
    assert awkward.json("import", "again.csv")["written"]
    assert_msgfmt_accepts(awkward)


@pytest.mark.parametrize("char", "\0\x04\a\b\v\f\x1b\x1c\x7f\x85")
def test_msgfmt_accepts_a_control_character_in_the_english_the_notes_or_the_words(desk, char):
    write_story(desk, line("x", text=f"One{char}two.", notes=f"A{char}note."), line("y"))
    assert desk.sr("translate", "de").code == 0
    assert_msgfmt_accepts(desk)
    desk.sr("export", "--language", "de", "-o", "s.csv")
    fill_sheet(desk, y=f"Eins{char}zwei.")
    desk.sr("import", "s.csv")
    assert_msgfmt_accepts(desk)
    assert not desk.json("translate", "de")["written"]


def test_msgfmt_accepts_it_when_a_merge_left_entries_that_differ_by_a_line_break(german):
    german.edit(PO, 'msgid "Go."\nmsgstr "Geh."', 'msgid "Go.\\n"\nmsgstr "Geh.\\n"')
    german.write(PO, (german.read(PO) + '\n#~ msgctxt "bye"\n#~ msgid "Go."\n#~ msgstr "Husch."\n').encode())
    german.sr("export", "--language", "de", "-o", "s.csv")
    fill_sheet(german, bye="Los.")
    assert german.sr("import", "s.csv").code == 0
    assert_msgfmt_accepts(german)
    assert (built(german)["bye"], "Husch." in german.read(PO)) == ("Los.", True)


@pytest.mark.parametrize("flags", [[], ["--previous"], ["--previous", "--escape", "--width=30"]])
def test_msgmerge_leaves_the_statuses_that_sr_translate_would(german, flags):
    write_story(german, line("hello", text="Hello now, {player}."), line("bye", text="Go."), line("new", text="Zzz…"))
    german.sr("translate", "fr")
    merged = gettext(german, "msgmerge", "--lang=de", *flags, PO, "translations/fr.po").stdout
    german.sr("translate", "de")
    expected = german.json("stats")["languages"], built(german)
    german.write(PO, merged)
    assert (german.json("stats")["languages"], built(german)) == expected
    assert german.json("translate", "de")["to_revise"] == ["hello"]
    assert entries(german)["hello"].previous_msgid == ("Hello, {player}." if flags else None)
    assert_msgfmt_accepts(german)


@pytest.mark.parametrize("lost", ["msgctxt.*", 'msgctxt "bye"', r"msgctxt.*|#\..*|.X-Sr.*", r'msgctxt "bye"|#\..*'])
def test_entries_that_have_lost_their_ids_are_neither_dropped_nor_overwritten(german, lost):
    german.write(PO, re.sub(f"(?:{lost})\n", "", german.read(PO)).encode())
    before = german.read(PO)
    (finding,) = (each for each in german.findings() if each["path"] == PO)
    assert (finding["rule"], "`msgctxt`" in finding["message"]) == ("broken-translation", True)
    assert (german.sr("translate", "de").code, german.sr("build", "-o", "out").code) == (2, 1)
    assert german.read(PO) == before


@pytest.mark.parametrize("words", [["Yes"], ["Yes", "No"], ["Yes", "Not now", "Load", "Save", "Quit"]])
def test_menus_may_share_words_with_the_story(desk, words):
    write_story(desk, line("yes", text="Yes"), line("no", text="No"), line("later", text="Not now"))
    desk.write(PO, "".join(f'msgid "{each}"\nmsgstr "Ü {each}"\n\n' for each in words))
    assert desk.json("build", "-o", "out")["translated"] == {}


def test_an_update_keeps_crlf_and_the_wrapping_of_what_it_does_not_change(german):
    german.edit(PO, 'msgstr "Geh."', 'msgstr ""\n"Ge"\n"h."')
    german.write(PO, german.read(PO).replace("\n", "\r\n").encode())
    german.edit("content/story.yaml", "Hello", "Hi")
    german.sr("translate", "de")
    assert '"Ge"\r\n"h."' in german.read(PO)
    assert "\n" not in german.read(PO).replace("\r\n", "")


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ('msgstr "Geh.', "never closed"),
        ("msgstr Geh.", "straight quotation marks"),
        ("msgstr „Geh.“", "straight quotation marks"),
        ('msgstr "Sag "geh"."', "follows the closing"),
        ('msgstr "Geh\\."', "backslash"),
        ('msgstr "Gr\\374n."', "UTF-8"),
        ('msgstr[0] "Geh."', "plural"),
        ('<<<<<<< HEAD\nmsgstr "Geh."', "merge"),
        ('mgsstr "Geh."', "no part of an entry"),
    ],
)
def test_a_broken_file_is_refused_with_its_line_and_nothing_is_written(german, typed, says):
    german.sr("export", "--language", "de", "-o", "s.csv")
    fill_sheet(german, later="Später.")
    row = german.read(PO).splitlines().index('msgstr "Geh."') + 1
    german.edit(PO, 'msgstr "Geh."', typed)
    before = read_folder(german.root)
    (finding,) = german.findings("content")
    assert (finding["rule"], finding["path"], finding["line"]) == ("broken-translation", PO, row)
    assert says in finding["message"]
    for command in ("translate de", "import s.csv", "rename bye go", "simulate --npc ada --language de"):
        result = german.sr(*command.split())
        assert (result.code, f"{PO}:{row}:" in result.err) == (2, True), command
    assert german.sr("build", "-o", "out").code == 1
    german.write("sr.yaml", "rules: {broken-translation: off}")
    assert german.sr("build", "-o", "out").code == 2
    german.write("sr.yaml", before["sr.yaml"])
    assert read_folder(german.root) == before
    assert not (german.root / "out").exists()


def test_no_damage_makes_it_crash_or_read_what_msgfmt_would_not(german):
    program("msgfmt")
    whole = german.read(PO)

    @settings(max_examples=60)
    @given(st.integers(whole.index("#."), len(whole)), st.integers(0, 12), st.text('"\\\n#~| ,m', max_size=3))
    def damaged(at, length, typed):
        german.write(PO, (whole[:at] + typed + whole[at + length :]).encode())
        result = german.sr("translate", "de")
        assert result.code in (0, 2)
        if result.code == 0:
            assert gettext(german, "msgfmt", "-o", "de.mo", PO).returncode == 0

    damaged()
