import pytest
from helpers.ensemble_stories import EnsembleAuthor
from helpers.production import NEVER, PO, built, entries, read_sheet, translate, write_story
from helpers.project import facts, grants, line, needs, thought

STORY = "content/story.yaml"


def test_an_entry_tells_the_translator_who_says_it_and_when(german):
    hello = entries(german)["hello"]
    assert hello.msgid == "Hello, {player}."
    assert (
        " ".join(hello.comment.split())
        == "Speaker: Ada When: Said by Ada at any time, to anyone but an enemy. Notes: Warmly."
    )


def test_a_shared_line_names_its_speakers(desk):
    write_story(desk, line("x"), cast=("ada", "bram"))
    desk.sr("translate", "de")
    assert "Speaker: any pilot: Ada or Bram" in entries(desk)["x"].comment


def test_a_second_run_changes_no_byte(german):
    german.edit(STORY, "Go.", "Go now.")
    assert german.json("translate", "de")["written"]
    once = german.read(PO)
    assert not german.json("translate", "de")["written"]
    assert german.read(PO) == once


def test_a_rewording_keeps_the_old_words_as_fuzzy_beside_the_english_that_they_were_for(german):
    german.edit(STORY, "Go.", "Go now.")
    assert built(german) == {"hello": "Hallo, {player}."}
    german.sr("translate", "de")
    german.edit(STORY, "Go now.", "Leave.")
    assert german.json("translate", "de")["to_revise"] == ["bye"]
    bye = entries(german)["bye"]
    assert (bye.msgid, bye.previous_msgid, bye.msgstr, bye.fuzzy) == ("Leave.", "Go.", "Geh.", True)
    assert "bye" not in built(german)
    translate(german, bye="Hau ab.")
    assert built(german)["bye"] == "Hau ab."


@pytest.mark.parametrize(("meanwhile", "is_current"), [("Geh.", True), ("Geh jetzt.", False)])
def test_undoing_a_rewording_restores_the_translation_unless_it_was_touched(german, meanwhile, is_current):
    german.edit(STORY, "Go.", "Go now.")
    german.sr("translate", "de")
    german.edit(PO, '"Geh."', f'"{meanwhile}"')
    german.edit(STORY, "Go now.", "Go.")
    german.sr("translate", "de")
    assert ("bye" in built(german), entries(german)["bye"].msgstr) == (is_current, meanwhile)


def test_a_translators_own_doubt_outlasts_a_rewording_that_is_undone(german):
    german.edit(PO, 'msgctxt "bye"', '#, fuzzy\nmsgctxt "bye"')
    for old, new in (("Go.", "Go now."), ("Go now.", "Go.")):
        german.edit(STORY, old, new)
        german.sr("translate", "de")
    assert "bye" not in built(german)


def test_a_removed_line_is_obsolete_and_comes_back_with_its_comment_and_previous_english(german):
    german.edit(PO, 'msgctxt "bye"', '# Zu  grob?\n#knapp\nmsgctxt "bye"')
    german.edit(STORY, "Go.", "Go now.")
    german.sr("translate", "de")
    whole = german.read(STORY)
    write_story(german, line("later"))
    assert german.json("translate", "de")["obsolete"] == 2
    assert entries(german)["bye"].obsolete
    german.write(STORY, whole.encode())
    german.sr("translate", "de")
    bye = entries(german)["bye"]
    assert (bye.obsolete, bye.fuzzy, bye.previous_msgid, bye.tcomment) == (0, True, "Go.", "Zu  grob?\nknapp")
    assert built(german) == {"hello": "Hallo, {player}."}


def test_an_entry_with_no_id_is_not_ours_to_retire(german):
    german.write(PO, (german.read(PO) + '\nmsgid "Quit"\nmsgstr "Ende"\n').encode())
    assert not german.json("translate", "de")["written"]


def test_comments_at_the_top_and_the_end_stay(german):
    german.write(PO, ("# Oben\n" + german.read(PO) + "\n# Unten\n").encode())
    german.edit(STORY, "Go.", "Go now.")
    german.sr("translate", "de")
    assert german.read(PO).startswith("# Oben\n")
    assert german.read(PO).endswith("\n# Unten\n")


def test_dead_lines_are_left_out_and_counted_apart_but_dormant_ones_are_in(desk):
    write_story(desk, line("never", **NEVER), line("greet", situation=["greeting"]), line("chat"))
    result = desk.json("translate", "de")
    assert (result["dead"], result["missing"]["lines"], set(entries(desk))) == (
        ["never"],
        2,
        {"greet", "chat", "npc:ada"},
    )
    assert desk.json("stats")["languages"][0]["missing"]["lines"] == 2


@pytest.mark.parametrize("seed", [0, 3, 6, 7, 13, 14])
def test_a_large_story_leaves_out_just_what_why_calls_dead(desk, seed):
    """There, most lines are let through without a proof."""
    story = EnsembleAuthor(seed).story()
    story["facts"] += facts("one", "two")
    story["lines"] += [
        line("one", role="any", grants=grants(one="knows_of", two="knows_of")),
        thought(
            "faint", character=story["characters"][0]["id"], trigger="overhear", prerequisites=needs(one="knows_of")
        ),
        thought(
            "loud",
            character=story["characters"][0]["id"],
            trigger="overhear",
            prerequisites=needs(two="knows_of"),
            priority=9,
        ),
    ]
    desk.story(**story)
    dead = {each["line_id"] for each in desk.json("why", "--all")["lines"] if each["verdict"] == "dead"}
    desk.write("content/filler.yaml", [line(f"filler{n}", role="any") for n in range(1001)])
    assert set(desk.json("translate", "de")["dead"]) == dead >= {"faint"}


@pytest.mark.parametrize("damage", ['"Go."', '"id": "bye"'])
def test_a_line_that_cannot_be_read_is_not_taken_for_removed(german, damage):
    german.edit(STORY, damage, damage + " ] oops")
    german.sr("translate", "de")
    assert not entries(german)["bye"].obsolete


def test_an_id_changed_by_hand_gets_the_words_as_fuzzy(german):
    german.edit(STORY, '"bye"', '"farewell"')
    german.sr("translate", "de")
    found = entries(german)
    assert (found["farewell"].msgstr, found["farewell"].fuzzy, found["bye"].obsolete) == ("Geh.", True, True)


def test_rename_carries_every_language_along(german):
    german.sr("translate", "fr")
    translate(german, "translations/fr.po", bye="Pars.")
    before = german.read(PO)
    assert german.sr("rename", "bye", "farewell", "--dry-run").out.count('msgctxt "farewell"') == 2
    assert german.read(PO) == before
    assert PO in german.json("rename", "bye", "farewell")["files"]
    assert german.read(PO) == before.replace('"bye"', '"farewell"')
    assert (built(german)["farewell"], built(german, "fr")) == ("Geh.", {"farewell": "Pars."})


def test_renaming_onto_a_removed_lines_id_does_not_mix_their_translations(german):
    write_story(german, line("later", text="Go."))
    german.sr("rename", "later", "bye")
    assert built(german) == {}
    assert "Geh." in german.read(PO)


def test_a_merge_that_left_two_entries_for_a_line_keeps_both(german):
    german.write(PO, (german.read(PO) + '\nmsgctxt "bye"\nmsgid "Shoo."\nmsgstr "Husch."\n').encode())
    assert built(german)["bye"] == "Geh."
    german.sr("translate", "de")
    assert '#~ msgstr "Husch."' in german.read(PO)
    assert built(german)["bye"] == "Geh."


def test_a_name_is_built_shown_and_carried_by_a_rename_but_is_no_line(german):
    translate(german, **{"npc:ada": "Adelheid"})
    assert built(german)["npc:ada"] == "Adelheid"
    assert german.json("build", "-o", "out")["translated"] == {"de": 2}
    german.write("scene.yaml", {"scenario": "scene", "steps": [{"talk": "ada"}]})
    german.sr("report", "--language", "de")
    assert "Adelheid" in german.read("report.html")
    for command in ("simulate --npc ada", "play scene.yaml"):
        assert "Adelheid" in german.sr(*command.split(), "--language", "de").out
    assert german.sr("rename", "npc:ada", "npc:eda").code == 0
    assert (built(german)["npc:eda"], "npc:ada" in entries(german)) == ("Adelheid", False)


def test_a_changed_name_is_stale_until_it_is_revised(german):
    translate(german, **{"npc:ada": "Adelheid"})
    german.edit(STORY, '"Ada"', '"Bea"')
    (finding,) = (each for each in german.findings() if each["path"] == PO)
    assert (finding["rule"], "npc:ada" in finding["message"]) == ("stale-translation", True)
    assert "Adelheid" not in german.sr("simulate", "--npc", "ada", "--language", "de").out
    assert german.json("translate", "de")["to_revise"] == ["npc:ada"]
    assert (entries(german)["npc:ada"].previous_msgid, "npc:ada" in built(german)) == ("Ada", False)


def test_a_name_that_sr_only_guesses_is_not_sent_to_a_translator(desk):
    desk.story(lines=[line("ada_hello", npc="npc:ada")])
    assert desk.sr("translate", "de").code == 0
    assert list(entries(desk)) == ["ada_hello"]


def test_a_lines_entry_gives_the_size_of_its_box(german):
    german.write("sr.yaml", "text_box: {dialogue: {columns: 60, rows: 3}}")
    german.sr("translate", "de")
    found = entries(german)
    assert ["3 rows of 60 columns" in found[each].comment for each in ("bye", "npc:ada")] == [True, False]


def test_a_change_of_yaml_style_is_no_rewording(german):
    german.edit(STORY, '"Go."', '"Go.\\n"')
    assert built(german)["bye"] == "Geh."


def test_stats_counts_lines_and_words_by_language(german):
    german.edit(STORY, "Go.", "Go <i>right</i> now.")
    sizes = {"translated": {"lines": 1, "words": 2}, "stale": {"lines": 1, "words": 3}}
    sizes |= {"missing": {"lines": 1, "words": 3}, "names": {"translated": 0, "stale": 0, "missing": 1}}
    assert german.json("stats")["languages"] == [{"language": "de", **sizes}]
    assert "de 1 line, 2 words 1 line, 3 words 1 line, 3 words" in " ".join(german.sr("stats").out.split())


def test_simulate_play_and_report_show_the_language_and_mark_the_rest(german):
    german.edit(STORY, "Go.", "Go now.")
    texts = ["Hallo, {player}.", "[de stale] Geh.", "[de missing] Words of later."]
    simulated = german.json("simulate", "--npc", "ada", "--language", "de")
    assert sorted(each["text"] for each in simulated["candidates"]) == sorted(texts)
    assert simulated["selected"] == german.json("simulate", "--npc", "ada")["selected"]
    steps = [{"talk": "ada", "say": each} for each in ("hello", "bye", "later")]
    german.write("scene.yaml", {"scenario": "scene", "steps": steps})
    played = german.sr("play", "scene.yaml", "--language", "de")
    assert german.sr("report", "--language", "de").code == played.code == 0
    assert [each for each in texts if each not in played.out or each not in german.read("report.html")] == []
    assert "1 translated, 1 stale and 1 missing" in german.read("report.html")


@pytest.mark.parametrize(("name", "says"), [("fr", "`sr translate fr` starts one"), ("../x", "not a language's code")])
def test_an_unknown_language_is_refused(german, name, says):
    result = german.sr("simulate", "--npc", "ada", "--language", name)
    assert (result.code, says in result.err) == (2, True)


def test_a_language_spelt_another_way_is_the_same_file(desk):
    write_story(desk, line("x"))
    assert [desk.json("translate", each)["file"] for each in ("PT_BR", "pt-br")] == ["translations/pt_BR.po"] * 2


def test_a_build_drops_a_language_that_is_gone_and_checks_those_that_stay(german):
    built(german)
    translate(german, later="Später.")
    assert german.sr("build", "-o", "out", "--check").code == 1
    (german.root / PO).unlink()
    assert german.json("build", "-o", "out")["removed"] == ["strings/de.json"]


def test_a_broken_placeholder_is_never_built_even_with_its_rule_off(german):
    translate(german, hello="Hallo, {Spieler}.")
    assert german.sr("build", "-o", "out").code == 1
    german.write("sr.yaml", "rules: {broken-placeholder: off}")
    assert built(german) == {"bye": "Geh."}


def test_the_games_own_po_files_are_left_alone(desk):
    write_story(desk, line("x"))
    menus = 'msgid "Datei"\nmsgid_plural "Dateien"\nmsgstr[0] "é"\nmsgstr[1] "é"\n'.encode("latin-1")
    menus += b'\nmsgctxt "x"\nmsgid "Close"\nmsgstr "Zu"\n\nmsgid "Quit"\nmsgstr "Ende"\n'
    desk.write(PO, menus)
    assert desk.findings() == []
    assert desk.json("build", "-o", "out")["translated"] == {}
    assert "paths: {translations: FOLDER}" in desk.sr("translate", "de").err
    desk.write("sr.yaml", "paths: {translations: story/po}")
    assert desk.json("translate", "de")["file"] == "story/po/de.po"
    assert (desk.root / PO).read_bytes() == menus


def test_the_sample_has_one_npcs_lines_marked_as_a_models(sample):
    assert not sample.json("translate", "de")["written"]
    sample.sr("export", "--npc", "kael", "-o", "s.csv")
    done = {name: each for name, each in entries(sample).items() if each.msgstr}
    names = {each["id"] for each in sample.json("stats")["npcs"]}
    assert done.keys() == built(sample).keys() == names | {row["id"] for row in read_sheet(sample)}
    assert {each.tcomment for each in done.values()} == {"Translated by a model."}


def test_a_name_whose_translation_has_a_broken_placeholder_is_reported(sample):
    sample.edit("translations/de.po", 'msgstr "Kael Davan"', 'msgstr "Kael {Davan"')
    [finding] = sample.findings(rule="broken-placeholder")
    assert finding["path"] == "translations/de.po" and "npc:kael-davan" in finding["message"]
