import hashlib

import pytest
from helpers.production import NEVER, read_sheet, sound, write_story
from helpers.project import HERO, facts, grants, line, needs, npc, thought

STORY = "content/story.yaml"
CAST = ("ada", "bram")


@pytest.fixture
def studio(desk):
    """Ada's two lines, one that she shares with Bram, and a thought: all recorded and accepted."""
    own = {"npc": "ada"}
    lines = [line("hello", text="Hello.", **own), line("a.b", **own), line("both"), thought("idea")]
    write_story(desk, *lines, line("never", **NEVER, **own), cast=CAST)
    for name in ("hello.wav", "day 2/a.b.OGG", "day 2/x/both.ada.mp3", "both.bram.flac", "idea.wav"):
        desk.write(f"takes/{name}", sound(name))
    assert desk.json("voice", "takes", "--accept")["accepted"] == 5
    return desk


def takes(desk, *flags):
    """The status of each that is not ok, by the name of its file or else of the one that is wanted."""
    found = desk.json("voice", "takes", *flags)["takes"]
    return {(each["path"] or each["name"]).split("/")[-1]: each["status"] for each in found if each["status"] != "ok"}


def on_disk(desk):
    paths = (each for each in (desk.root / "takes").rglob("*") if each.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}


def test_each_voice_has_its_own_take_and_a_dead_line_none(studio):
    result = studio.json("voice", "takes")
    assert [[each[key] for key in ("id", "npc", "character", "status", "path")] for each in result["takes"]] == [
        ["hello", "npc:ada", None, "ok", "takes/hello.wav"],
        ["a.b", "npc:ada", None, "ok", "takes/day 2/a.b.OGG"],
        ["both", "npc:ada", None, "ok", "takes/day 2/x/both.ada.mp3"],
        ["both", "npc:bram", None, "ok", "takes/both.bram.flac"],
        ["idea", None, "hero", "ok", "takes/idea.wav"],
    ]
    assert (result["format"], result["dead"]) == (1, ["never"])
    assert [each["id"] for each in studio.json("voice", "takes", "--npc", "bram")["takes"]] == ["both"]


def test_a_take_goes_from_ok_to_stale_to_new_to_ok(studio):
    studio.edit(STORY, "Hello.", "Hello there.")
    assert takes(studio) == {"hello.wav": "stale"}
    assert "recorded Hello. now Hello there." in " ".join(studio.sr("voice", "takes").out.split())
    studio.write("takes/hello.wav", sound("again"))
    assert takes(studio) == {"hello.wav": "new"}
    assert takes(studio, "--accept", "hello") == {}
    studio.write("takes/hello.wav", sound("hello.wav"))  # the old take, put back by mistake
    assert takes(studio) == {"hello.wav": "stale"}


@pytest.mark.parametrize("text", ["<i>Hello</i>.", "Hello.\\n"])
def test_what_is_not_heard_makes_no_take_stale(studio, text):
    studio.edit(STORY, "Hello.", text)
    assert takes(studio) == {}


def test_a_line_given_to_another_actor_is_stale(studio):
    studio.edit(STORY, '"npc": "ada"', '"npc": "bram"')
    assert takes(studio) == {"hello.wav": "stale"}
    assert "recorded for Ada, and the line is now for Bram" in studio.sr("voice", "takes").out


def test_it_is_stale_even_if_the_first_actors_npc_is_cut(studio):
    write_story(studio, line("hello", text="Hello."), cast=["bram"])
    assert takes(studio)["hello.wav"] == "stale"


def test_a_line_that_becomes_shared_keeps_its_first_actors_take(studio):
    studio.edit(STORY, '"npc": "ada"', '"trust": "surface"')
    assert takes(studio) == {"hello.bram": "missing"}
    assert "Rename it to hello.ada" in studio.sr("voice", "takes").out


def test_orphans_say_why_and_other_files_are_passed_over(studio):
    for name in ("helo.wav", "both.wav", "never.wav", "._hello.wav", "notes.txt", ".trash/x.wav"):
        studio.write(f"takes/{name}", b"x")
    found = studio.json("voice", "takes")["takes"]
    assert {each["id"]: each["why"] for each in found if each["status"] == "orphaned"} == {
        "helo": "No line has this id. Did you mean `hello`?",
        "both": "A take of both is called both.ada or both.bram.",
        "never": "never can never play.",
    }


def test_fail_on_fails_for_what_it_names(studio):
    def codes():
        return [studio.sr("voice", "takes", *flags).code for flags in ([], ["--fail-on=missing"], ["--fail-on=stale"])]

    assert codes() == [0, 0, 0]
    studio.edit(STORY, "Hello.", "Hi.")
    assert codes() == [0, 0, 1]
    (studio.root / "takes/hello.wav").unlink()
    assert codes() == [0, 1, 0]
    studio.edit(STORY, '"Words of both."', "[oops]")
    assert codes() == [0, 2, 2]
    assert takes(studio) == {"hello": "missing"}  # and the takes of the line that cannot be read are no orphans


def test_accept_takes_what_is_named_and_accept_new_leaves_the_stale(studio):
    studio.edit(STORY, "Words of both.", "Other words.")
    studio.write("takes/idea.wav", sound("again"))
    assert takes(studio, "--accept-new") == {"both.ada.mp3": "stale", "both.bram.flac": "stale"}
    assert takes(studio, "--accept", "both.bram") == {"both.ada.mp3": "stale"}
    assert "the line has changed and the take has not: both.ada" in studio.sr("voice", "takes", "--accept").err
    assert takes(studio) == {}


@pytest.mark.parametrize("words", ["takes --accept hello helo", "takes --accept never", "takes hello", "nowhere"])
def test_a_wrong_id_or_folder_writes_nothing(studio, words):
    studio.edit(STORY, "Hello.", "Hi.")
    lock = studio.read("voice.lock")
    assert (studio.sr("voice", *words.split()).code, studio.read("voice.lock")) == (2, lock)


def test_accepting_another_folder_keeps_this_ones_records(studio):
    studio.write("game/hello.ogg", sound("compressed"))
    studio.sr("voice", "game", "--accept")
    assert takes(studio) == {}


@pytest.mark.parametrize(
    "damage", ['<<<<<<< HEAD\n{"sr_voice": 1', '["sr_voice"]', '{"sr_voice": 1, "takes": [{"id": 3}]}']
)
def test_a_damaged_lock_is_refused_and_kept(studio, damage):
    studio.write("voice.lock", damage.encode())
    for command in ("voice takes --accept", "rename hello hi"):
        result = studio.sr(*command.split())
        assert (result.code, "voice.lock" in result.err, studio.read("voice.lock")) == (2, True, damage)
    assert studio.sr("lint", "--ignore", "impossible-gate").code == 0


def test_another_tools_lock_holds_up_no_rename_and_is_not_written_over(studio):
    studio.write("voice.lock", b'{"id": "hello"}')
    assert (studio.sr("rename", "hello", "hi").code, studio.sr("voice", "takes", "--accept").code) == (0, 2)
    assert studio.read("voice.lock") == '{"id": "hello"}'


def test_a_gate_on_no_lines_does_not_pass(studio):
    write_story(studio, line("never", **NEVER))
    assert studio.sr("voice", "takes", "--fail-on", "missing").code == 2


def test_rename_carries_the_status_and_touches_no_take(studio):
    before = on_disk(studio)
    studio.edit(STORY, "Words of both.", "Other words.")
    for old, new in (("hello", "hi"), ("both", "shared"), ("npc:ada", "npc:ida"), ("hero", "heroine")):
        assert studio.sr("rename", old, new).code == 0
    assert takes(studio) == {"both.ada.mp3": "stale", "both.bram.flac": "stale"}
    assert "Rename it to shared.ida" in studio.sr("voice", "takes").out
    assert [studio.sr("voice", "takes", "--fail-on", each).code for each in ("missing", "misnamed")] == [0, 1]
    assert on_disk(studio) == before
    (studio.root / "takes/hello.wav").rename(studio.root / "takes/hi.wav")
    (studio.root / "takes/both.bram.flac").rename(studio.root / "takes/shared.bram.flac")
    assert takes(studio) == {"both.ada.mp3": "stale", "shared.bram.flac": "stale"}


def test_a_new_line_with_a_renamed_lines_id_does_not_inherit_its_take(studio):
    studio.sr("rename", "hello", "hi")
    studio.write("content/more.yaml", [line("hello", npc="ada")])
    assert takes(studio) == {"hello": "missing"}


def test_a_game_that_gives_a_line_to_the_whole_role_needs_more_takes(studio):
    studio.write("sr.yaml", "game: {reads: [], loads: build}")
    assert "hello.bram" not in takes(studio)
    assert takes(studio, "--engine", "shipped").items() >= {"hello.bram": "missing", "a.b.bram": "missing"}.items()
    studio.sr("export", "--npc", "bram", "--pickups", "takes", "--engine", "shipped", "-o", "s.csv")
    assert {row["take file"] for row in read_sheet(studio)} >= {"hello.bram.wav", "a.b.bram.wav"}


def test_a_git_lfs_pointer_counts_as_its_take(studio):
    digest = hashlib.sha256(sound("hello.wav")).hexdigest()
    studio.write("takes/hello.wav", f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 9\n")
    studio.edit(STORY, "Hello.", "Hi.")
    assert takes(studio) == {"hello.wav": "stale"}


def test_pickups_are_one_actors_missing_and_stale_takes(studio):
    command = ("export", "--npc", "ada", "--pickups", "takes", "-o", "s.csv")
    assert "no sheet was written" in studio.sr(*command).out
    studio.edit(STORY, "Words of both.", "Other words.")
    (studio.root / "takes/hello.wav").unlink()
    studio.write("takes/day 2/a.b.OGG", sound("new, and so not due"))
    assert studio.sr(*command).code == 0
    assert [(row["id"], row["take file"], row["pick-up reason"]) for row in read_sheet(studio)] == [
        ("hello", "hello.wav", "Missing"),
        ("both", "both.ada.wav", "Stale. The take says “Words of both.”"),
    ]
    imported = studio.json("import", "s.csv")
    assert (imported["changes"], imported["ignored"]) == ([], [])


def test_pickups_with_no_registry(day_one):
    day_one.write("takes/ada_hello.wav", sound("x"))
    day_one.sr("export", "--npc", "ada", "--pickups", "takes", "-o", "s.csv")
    assert [row["take file"] for row in read_sheet(day_one)] == ["ada_gated.wav", "ada_deeper.wav", "ada_drink.wav"]
    day_one.sr("voice", "takes", "--accept")
    day_one.sr("init", "--adopt")
    assert "ada_hello.wav" not in takes(day_one)


def test_a_character_who_can_never_say_a_line_does_not_record_it(desk):
    option = line("x", speaker="player", prerequisites=needs(tip="knows_of"))
    source = line("tip", character="hero", grants=grants(tip="knows_of"))
    desk.story(facts=facts("tip"), npcs=[npc("ada")], characters=[*HERO, {"id": "rival"}], lines=[option, source])
    (desk.root / "takes").mkdir()
    assert takes(desk) == {"x": "missing", "tip": "missing"}


def test_a_lock_in_another_encoding_is_named_with_its_row(studio):
    studio.write("voice.lock", '{\n  "sr_voice": 1,\n  "takes": ["é"]\n}\n'.encode("cp1252"))
    result = studio.sr("voice", "takes")
    assert (result.code, "voice.lock:3: This is not UTF-8" in result.err) == (2, True)
