"""`sr diff` on translations and takes."""

import shutil

import pytest
from helpers.production import NEVER, PO, sound, translate, write_story
from helpers.project import line

STORY = "content/story.yaml"
KEYS = ("stale_translations", "translation_edits", "stale_takes", "not_compared")


def commit(desk):
    desk.git("init", "-q")
    desk.git("add", "-A")
    desk.git("commit", "-q", "-m", "A version")


def story(desk, *more, **hello):
    lines = [line("hello", **{"text": "Hello {n}.", "npc": "ada", **hello}), line("bye", text="Bye.", npc="bram")]
    write_story(desk, *lines, line("yes", text="Yes.", npc="ada"), *more, cast=("ada", "bram"))


@pytest.fixture
def german(desk):
    story(desk)
    desk.sr("translate", "de")
    translate(desk, hello="Hallo {n}.", bye="Tschüss.", **{"npc:ada": "Adda"})
    commit(desk)
    return desk


def changes(desk, *base):
    found = desk.json("diff", *base)
    return {key: [tuple(each.values()) for each in found[key]] for key in KEYS if found[key]}


def test_rewording_makes_a_translation_stale_once_and_fails_nothing(german):
    story(german, text="Hi {n}.")
    stale = {"stale_translations": [("de", "hello", "The English was reworded.")]}
    assert changes(german) == stale
    german.sr("translate", "de")
    assert changes(german) == stale
    for form in ("text", "markdown"):
        result = german.sr("diff", "--format", form)
        assert (result.code, "1 translation is newly stale." in result.out) == (0, True)
    commit(german)
    story(german, text="Hey {n}.")
    assert changes(german) == {}
    german.sr("translate", "de")
    translate(german, hello="Hallo {n}.")
    assert changes(german) == {"translation_edits": [("de", "hello", "confirmed", "Hallo {n}.", "Hallo {n}.")]}


def test_one_translated_again_is_edited_and_not_stale(german):
    story(german, text="Hi {n}.")
    german.sr("translate", "de")
    translate(german, hello="Moin {n}.")
    assert changes(german) == {"translation_edits": [("de", "hello", "edited", "Hallo {n}.", "Moin {n}.")]}


@pytest.mark.parametrize("base", ["HEAD", "copy"])
def test_a_change_to_the_po_file_alone_is_listed(german, base):
    for folder in ("content", "translations"):
        shutil.copytree(german.root / folder, german.root / "copy" / folder)
    translate(german, hello="Hallo.", bye="", yes="[b]Ja[/b] *@all*", **{"npc:ada": "Ade"})
    found = changes(german, base)
    assert {each[1]: each[2:] for each in found["translation_edits"]} == {
        "npc:ada": ("edited", "Adda", "Ade"),
        "hello": ("edited", "Hallo {n}.", "Hallo."),
        "bye": ("removed", "Tschüss.", None),
        "yes": ("added", None, "[b]Ja[/b] *@all*"),
    }
    assert [each[1] for each in found["stale_translations"]] == ["hello"]  # it lost its placeholder
    assert "[b]Ja[/b] *@all*" in german.sr("diff", base).out
    assert r"\[b\]Ja\[/b\] \*@&#8288;all\*" in german.sr("diff", base, "--format", "markdown").out


def test_a_deleted_file_removes_its_translations(german):
    (german.root / PO).unlink()
    assert [each[2] for each in changes(german)["translation_edits"]] == ["removed"] * 3


def test_updating_and_comments_are_no_edit_even_as_a_line_dies_and_comes_back(german):
    german.edit(PO, 'msgctxt "bye"', '# Too curt?\nmsgctxt "bye"')
    german.edit(PO, '"Tschüss."', '""\n"Tsch"\n"üss."')
    assert changes(german) == {}
    for keys in (NEVER, {}):
        story(german, line(f"new{len(keys)}"), **keys)
        german.sr("translate", "de")
        assert changes(german) == {}
        commit(german)


def test_a_renamed_line_is_compared_with_its_earlier_self(german):
    assert german.sr("rename", "hello", "greet").code == 0
    assert changes(german) == {}
    german.edit(STORY, "Hello", "Hi")
    assert changes(german) == {"stale_translations": [("de", "greet", "The English was reworded.")]}


def test_an_id_changed_by_hand_loses_its_translation(german):
    german.edit(STORY, '"hello"', '"greet"')
    assert changes(german) == {"translation_edits": [("de", "greet", "removed", "Hallo {n}.", None)]}


POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 9\n"


@pytest.mark.parametrize("side", ["before", "after"])
@pytest.mark.parametrize(
    ("path", "damaged"),
    [("translations/fr.po", 'msgid "a'), ("translations/fr.po", POINTER), ("voice.lock", '{"sr_voice": ')],
)
def test_a_file_that_cannot_be_read_is_named_and_the_rest_compared(german, side, path, damaged):
    german.write(path, damaged)
    if side == "before":
        commit(german)
        (german.root / path).unlink()
    story(german, text="Hi {n}.")
    found = changes(german)
    assert ([each[:2] for each in found["not_compared"]], len(found["stale_translations"])) == ([(side, path)], 1)
    result = german.sr("diff")
    assert (result.code, "1 file was not compared" in result.out, "count as dead" in result.err) == (0, True, False)


def test_a_broken_file_is_not_taken_for_an_empty_one(german):
    german.edit(PO, '"Tschüss."', '"Tschüss.')
    assert list(changes(german)) == ["not_compared"]


def test_a_link_is_followed_in_a_revision_as_on_the_disk(german):
    (german.root / "translations").rename(german.root / "words")
    (german.root / "translations").symlink_to("words")
    (german.root / "voice.lock").symlink_to("../elsewhere.lock")
    commit(german)
    found = changes(german)
    assert [each[:2] for each in found.pop("not_compared")] == [("before", "voice.lock"), ("after", "voice.lock")]
    assert found == {}


def test_a_long_list_is_folded(desk):
    write_story(desk, *(line(f"l{n}", text=f"Old {n}.") for n in range(30)))
    desk.sr("translate", "de")
    translate(desk, **{f"l{n}": "Alt." for n in range(30)})
    commit(desk)
    desk.write(STORY, desk.read(STORY).replace("Old", "New"))
    folded, whole = (desk.sr("diff", *flags).out.split("Reworded")[0] for flags in ([], ["--all"]))
    assert ("30 translations" in folded, "l29" in folded, "l29" in whole) == (True, False, True)


def record(desk, name, seed, language=None):
    desk.write(f"takes/{language or 'en'}/{name}.wav", sound(seed))
    flags = ["--language", language] if language else []
    assert desk.json("voice", f"takes/{language or 'en'}", "--accept", name, *flags)["accepted"] == 1


@pytest.fixture
def recorded(german):
    for language in (None, "de"):
        record(german, "hello", f"hello {language}", language)
    commit(german)
    return german


def stale_takes(desk):
    return {each[0]: each[1:] for each in changes(desk).get("stale_takes", ())}


@pytest.mark.parametrize(
    ("edit", "english", "german_too"),
    [
        ({"text": "Hi {n}."}, "The words changed.", "The translation is missing or stale."),
        ({"notes": "Softly."}, "The notes changed.", "The notes changed."),
        ({"npc": "bram"}, "The line is no longer this actor's.", "The line is no longer this actor's."),
    ],
)
def test_a_take_goes_stale_once_as_sr_voice_says(recorded, edit, english, german_too):
    story(recorded, **edit)
    assert stale_takes(recorded) == {None: ("hello", english, "npc:ada"), "de": ("hello", german_too, "npc:ada")}
    assert "stale" in {each["status"] for each in recorded.json("voice", "takes/en")["takes"]}
    result = recorded.sr("diff")
    assert (result.code, "de, Ada  1 take: hello" in result.out) == (0, True)
    record(recorded, "hello", "again")
    assert list(stale_takes(recorded)) == ["de"]
    commit(recorded)
    assert changes(recorded) == {}


def test_an_edited_translation_makes_only_its_own_take_stale(recorded):
    translate(recorded, hello="Moin {n}.")
    assert stale_takes(recorded) == {"de": ("hello", "The translation changed.", "npc:ada")}


def test_a_rename_carries_takes(recorded):
    for names in (("hello", "greet"), ("npc:ada", "npc:eve")):
        assert recorded.sr("rename", *names).code == 0
        assert changes(recorded) == {}
    recorded.edit(STORY, "Hello", "Hi")
    assert {each[0] for each in stale_takes(recorded).values()} == {"greet"}


def test_no_take_is_stale_for_a_dead_line_or_an_unreadable_translation(recorded):
    story(recorded, text="Hi {n}.", **NEVER)
    assert changes(recorded) == {}
    story(recorded)
    recorded.edit(PO, '"Tschüss."', '"Tschüss.')
    assert list(changes(recorded)) == ["not_compared"]
