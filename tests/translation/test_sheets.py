import openpyxl
import pytest
from helpers.production import NEVER, built, entries, fill_sheet, read_sheet, save_sheet, translate, write_story
from helpers.project import line

from settled_reach_cli.loading.disk import read_folder

STORY = "content/story.yaml"


@pytest.fixture
def sent(german):
    assert german.sr("export", "--language", "de", "-o", "s.csv").code == 0
    return german


def refused(desk, *flags, code=2):
    before = read_folder(desk.root)
    result = desk.sr("import", "s.csv", *flags)
    assert (result.code, read_folder(desk.root)) == (code, before), result
    return result.err


def test_the_sheet_names_its_language_and_says_what_is_left_to_do(german):
    german.edit(STORY, "Go.", "Go now.")
    german.sr("export", "--language", "de", "-o", "s.csv")
    columns = ("translation", "translation status", "earlier text", "language")
    assert [[row[each] for each in columns] for row in read_sheet(german)] == [
        ["Hallo, {player}.", "", "", "de"],
        ["Geh.", "stale", "Go.", "de"],
        ["", "missing", "", "de"],
        ["", "missing", "", "de"],
    ]


def test_dead_lines_are_left_out_of_it_but_not_of_a_plain_sheet(desk):
    write_story(desk, line("never", **NEVER), line("chat"))
    assert "1 line that can never play (never)" in desk.sr("export", "--language", "de", "-o", "s.csv").err
    assert [row["id"] for row in read_sheet(desk)] == ["chat", "npc:ada"]
    desk.sr("export", "-o", "plain.csv")
    assert [row["id"] for row in read_sheet(desk, "plain.csv")] == ["never", "chat"]


def test_import_writes_the_po_file_and_never_the_english(sent):
    english = sent.read(STORY)
    fill_sheet(sent, later="Später.", bye="Hau ab.")
    fill_sheet(sent, "text", hello="Hallo!", later="Später.")
    assert "Would write 2 translations" in sent.sr("import", "s.csv", "--dry-run").out
    assert "later" not in built(sent)
    result = sent.sr("import", "s.csv")
    assert (result.code, "never changes the English: `text` on row 2 and row 4" in result.err) == (0, True)
    assert sent.read(STORY) == english
    assert built(sent) == {"hello": "Hallo, {player}.", "bye": "Hau ab.", "later": "Später."}
    assert sent.json("export", "--language", "de", "-o", "s.csv")["kept"] == "s-old.csv"


def test_a_name_is_translated_under_its_id_and_goes_stale_with_the_english(sent):
    assert [(row["text"], row["speaker"]) for row in read_sheet(sent) if row["id"] == "npc:ada"] == [("Ada", "")]
    fill_sheet(sent, **{"npc:ada": "Adda"})
    assert [each["id"] for each in sent.json("import", "s.csv")["changes"]] == ["npc:ada"]
    assert built(sent)["npc:ada"] == "Adda"
    sent.edit(STORY, "Ada", "Ida")
    assert sent.json("export", "--language", "de", "-o", "s.csv")["lines"] == 3
    assert [read_sheet(sent)[-1][each] for each in ("translation status", "earlier text")] == ["stale", "Ada"]


def test_each_line_shows_the_size_of_its_own_box(desk):
    write_story(desk, line("said"), line("chosen", speaker="player"))
    desk.sr("export", "--language", "de", "-o", "s.csv")
    assert "must fit" not in read_sheet(desk)[0]
    desk.write("sr.yaml", "text_box: {option: {columns: 40, rows: 1}}")
    desk.sr("export", "--language", "de", "-o", "s.csv")
    assert [row["must fit"] for row in read_sheet(desk)] == ["", "1 row of 40 columns", ""]
    assert desk.sr("import", "s.csv").err == ""


def test_a_workbook_starts_a_language(desk):
    write_story(desk, line("x"))
    desk.sr("export", "--language", "ja", "-o", "s.xlsx")
    book = openpyxl.load_workbook("s.xlsx")
    assert book.active["D1"].value == "translation"
    book.active["D2"] = "はい。"
    book.save("s.xlsx")
    assert desk.json("export", "--language", "ja", "-o", "s.xlsx")["kept"] == "s-old.xlsx"
    assert desk.sr("import", "s-old.xlsx").code == 0
    assert built(desk, "ja") == {"x": "はい。"}
    assert desk.json("export", "--language", "ja", "-o", "s-old.xlsx")["kept"] is None


def test_a_translation_of_older_english_arrives_fuzzy(sent):
    fill_sheet(sent, hello="Tag, {player}.")
    sent.edit(STORY, "Hello, {player}.", "Hello, you.")
    assert sent.json("import", "s.csv")["fuzzy"] == ["hello"]
    hello = entries(sent)["hello"]
    assert (hello.msgid, hello.previous_msgid, hello.msgstr) == ("Hello, you.", "Hello, {player}.", "Tag, {player}.")
    assert "hello" not in built(sent)


@pytest.mark.parametrize(("status", "since", "is_built"), [("stale", "", False), ("OK", "", True), ("ok", "!", False)])
def test_a_stale_translation_is_confirmed_only_by_ok_and_only_for_the_english_shown(german, status, since, is_built):
    german.edit(STORY, "Go.", "Go now.")
    german.sr("export", "--language", "de", "-o", "s.csv")
    fill_sheet(german, "translation status", bye=status)
    german.edit(STORY, "Go now.", "Go now." + since)
    assert german.sr("import", "s.csv").code == 0
    assert ("bye" in built(german)) == is_built


@pytest.mark.parametrize("words", ["Hallo, {Spieler}.", "Hallo.", "Hallo, {player.", "<b>Hallo</b>, {player}."])
def test_other_placeholders_or_tags_are_refused_with_the_row(sent, words):
    fill_sheet(sent, hello=words, later="Später.")
    assert "s.csv, row 2: In the translation of hello" in refused(sent)


def test_a_sheet_for_another_language_is_refused_with_the_row(sent):
    fill_sheet(sent, later="Später.")
    assert "row 2: this is for `de`, not `fr`" in refused(sent, "--language", "fr")
    fill_sheet(sent, "language", later="fr")
    assert "row 4: this is for `fr`, not `de`" in refused(sent)
    fill_sheet(sent, "language", hello="fr", bye="fr")
    assert "row 2: this is for `fr`, not `de`" in refused(sent)


def test_it_is_still_a_translation_without_its_language_column_but_not_without_its_own(sent):
    fill_sheet(sent, later="Später.")
    rows = [{key: row[key] for key in ("id", "text", "translation", "fingerprint")} for row in read_sheet(sent)]
    save_sheet(sent, [{key.replace("translation", "Deutsch"): cell for key, cell in row.items()} for row in rows])
    assert "needs one column headed `translation`" in refused(sent)
    save_sheet(sent, rows)
    assert sent.json("import", "s.csv")["language"] == "de"


def test_changes_on_both_sides_are_a_conflict_and_on_one_side_are_kept(sent):
    translate(sent, hello="Servus, {player}.", bye="Fort!")
    fill_sheet(sent, bye="Hau ab.")
    refused(sent, code=1)
    sent.sr("import", "s.csv", "--prefer", "sheet")
    assert built(sent) == {"hello": "Servus, {player}.", "bye": "Hau ab."}


def test_a_remark_typed_as_a_status_is_named_and_its_sheet_is_kept(sent):
    fill_sheet(sent, "translation status", bye="A person, or a machine?")
    assert "`translation status` on row 3" in refused(sent, code=0)
    assert sent.json("export", "--language", "de", "-o", "s.csv")["kept"]


def test_an_english_sheet_with_such_columns_of_its_own_is_still_english(german):
    german.sr("export", "-o", "s.csv")
    save_sheet(german, [row | {"translation": "Hm", "language": "English"} for row in read_sheet(german)])
    fill_sheet(german, "text", bye="Go now.")
    result = german.json("import", "s.csv")
    assert (result["written"], result["language"], result["ignored"]) == (True, None, ["translation", "language"])


def test_a_translation_of_older_english_does_not_replace_one_confirmed_since(sent):
    fill_sheet(sent, bye="Hau ab.")
    sent.edit(STORY, "Go.", "Go!")
    sent.sr("translate", "de")
    translate(sent, bye="Geh.")
    refused(sent, code=1)


def test_an_emptied_cell_removes_nothing(sent):
    fill_sheet(sent, bye="")
    assert "removes no translation: row 3" in refused(sent, code=0)


def test_a_line_cut_meanwhile_holds_up_nothing_and_its_row_is_named(sent):
    fill_sheet(sent, bye="Hau ab.", later="Später.")
    write_story(sent, line("later"))
    assert "no line has that id now: row 3" in sent.sr("import", "s.csv").err
    assert built(sent) == {"later": "Später."}
    assert sent.json("export", "--language", "de", "-o", "s.csv")["kept"]


def test_a_line_renamed_meanwhile_gets_its_new_id_suggested(sent):
    fill_sheet(sent, later="Später.")
    sent.sr("rename", "later", "soon")
    assert "Its words are those of `soon`" in refused(sent)


def test_a_sheet_that_was_imported_before_a_rename_holds_nothing_to_keep(sent):
    fill_sheet(sent, later="Später.")
    sent.sr("import", "s.csv")
    sent.sr("rename", "later", "soon")
    assert sent.json("export", "--language", "de", "-o", "s.csv")["kept"] is None


@pytest.mark.parametrize(("words", "encoding"), [("Później.", "cp1252"), ("Позже.", "cp1252")])
def test_letters_lost_in_saving_are_refused(german, words, encoding):
    german.sr("export", "--language", "pl", "-o", "s.csv")
    fill_sheet(german, later=words)
    save_sheet(german, read_sheet(german), encoding=encoding)
    assert "row 4: The translation cell of later was not saved as UTF-8" in refused(german, "--encoding", encoding)


@pytest.mark.parametrize(
    ("language", "words", "encoding"), [("de", "Später?? „Ja.“", "cp1252"), ("pl", "Później?", "cp1250")]
)
def test_a_language_survives_a_code_page_that_holds_it(german, language, words, encoding):
    german.sr("export", "--language", language, "-o", "s.csv")
    fill_sheet(german, later=words)
    save_sheet(german, read_sheet(german), encoding=encoding)
    assert "row 4: a character here is not UTF-8" in refused(german)
    assert german.json("import", "s.csv", "--encoding", encoding)["written"]
    assert words in german.read(f"translations/{language}.po")


def test_any_import_names_the_filled_columns_that_it_ignored(german):
    german.sr("export", "-o", "s.csv")
    added = {"translation": "", "Deutsch": "", "unused": "", "": ""}
    first, second, third = (row | added for row in read_sheet(german))
    save_sheet(german, [first | {"Deutsch": "Hallo", "": "?"}, second, third | {"translation": "Später."}])
    assert german.json("import", "s.csv")["ignored"] == ["translation", "Deutsch", "column 10"]
    assert "the columns `translation`, `Deutsch` and `column 10`" in german.sr("import", "s.csv").err
    assert german.json("import", "s.csv", "--language", "de")["ignored"] == ["Deutsch", "column 10"]
    assert built(german)["later"] == "Später."


@pytest.mark.parametrize(
    ("text", "says", "is_refusable"),
    [
        ("Hello, {playr}.", "`{playr}`", True),
        ("Hello, {player.", "never closed", True),
        ("Hello, {player}.</i>", "never opened", True),
        ("Hello, you.", "no longer has `{player}`", False),
    ],
)
def test_an_english_edit_that_breaks_a_placeholder_is_named_or_with_a_list_refused(german, text, says, is_refusable):
    german.sr("export", "-o", "s.csv")
    fill_sheet(german, "text", hello=text, bye="Go, {player}.")
    named = german.sr("import", "s.csv", "--dry-run")
    assert (named.code, "Check hello, on row 2" in named.err, says in named.err) == (0, True, True)
    assert "bye" not in named.err
    german.write("sr.yaml", "vocabulary: {placeholders: [player]}")
    if is_refusable:
        assert "row 2: In the new text of hello" in refused(german)
    else:
        assert german.json("import", "s.csv")["written"]
