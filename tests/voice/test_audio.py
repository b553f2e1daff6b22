"""Takes as sound, on real files of each format."""

import hashlib
import io
import os
import shutil
import struct
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
from helpers.production import sound, translate, write_story
from helpers.project import line

STORY = "content/story.yaml"
FORMATS = ("WAV", "AIFF", "OGG", "FLAC", "MP3")
ID3 = b"ID3\3\0\0\0\0\1\0" + (b"TIT2\0\0\0\5\0\0\0Take").ljust(128, b"\0")


@pytest.fixture
def booth(desk):
    own = [line("hello", text="Hello.", notes="Warmly.", npc="ada"), line("bye", text="Goodbye.", npc="ada")]
    write_story(desk, *own, line("both", text="Hello."), cast=("ada", "bram"))
    return desk


def found(desk, *flags, folder="takes"):
    return {Path(each["path"]).stem: each for each in desk.json("voice", folder, *flags)["takes"] if each["path"]}


def statuses(desk, *flags, folder="takes"):
    return {name: each["status"] for name, each in found(desk, *flags, folder=folder).items()}


def encoded(samples, form="WAV", subtype=None, rate=16_000):
    stream = io.BytesIO()
    soundfile.write(stream, samples, rate, subtype, format=form)
    return stream.getvalue()


def with_chunk(wav, chunk):
    body = wav[8:36] + chunk + wav[36:]
    return b"RIFF" + struct.pack("<I", len(body)) + body


RETAGS = {
    **{form: (form, lambda _, form=form: sound("a", form, title="Take 2", artist="Ada")) for form in FORMATS},
    "ID3v2": ("MP3", lambda plain: ID3 + plain),
    "ID3v1": ("MP3", lambda plain: plain + b"TAGTake".ljust(128, b"\0")),
    "ID3v1 on an Ogg": ("OGG", lambda plain: plain + b"TAGTake".ljust(128, b"\0")),
    "bext": ("WAV", lambda plain: with_chunk(plain, b"bext" + struct.pack("<I", 602) + bytes(602))),
    "lossless": ("WAV", lambda _: sound("a", "FLAC")),
}


@pytest.mark.parametrize(("form", "retag"), RETAGS.values(), ids=RETAGS)
def test_a_retag_leaves_a_take_ok_or_stale(booth, form, retag):
    path, plain = f"takes/hello.{form.lower()}", sound("a", form)
    booth.write(path, plain)
    assert found(booth, "--accept")["hello"]["seconds"] == 1
    assert retag(plain) != plain
    booth.write(path, retag(plain))
    assert statuses(booth) == {"hello": "ok"}
    booth.edit(STORY, "Hello.", "Hi.")
    assert statuses(booth, "--accept-new") == {"hello": "stale"}
    booth.write(path, sound("b", form))
    assert statuses(booth) == {"hello": "new"}


BROKEN = {
    "empty": (b"", "empty"),
    "text": (b"To do", "not audio"),
    "no samples": (encoded(np.zeros(0)), "no samples"),
    "dither": (encoded(np.tile(np.int16([1, -1, 0]), 999)), "silent"),
    "NaN": (encoded(np.array([0.5, np.nan]), subtype="FLOAT"), "not numbers"),
    "infinite": (encoded(np.array([0.5, np.inf]), subtype="FLOAT"), "not numbers"),
    "too long": (encoded(np.full(1300, 0.5), rate=1), "limit of 20 minutes"),
    "header": (sound("a")[:40] + b"\xff\xff\xff\x7f" + sound("a")[44:], "wrong length"),
    **{f"silent {form}": (encoded(np.zeros(9000), form), "silent") for form in FORMATS},
    **{f"cut {form}": (sound("a", form, 4)[:-3000], "damaged" if form == "FLAC" else "cut short") for form in FORMATS},
}


@pytest.mark.parametrize(("content", "why"), BROKEN.values(), ids=BROKEN)
def test_a_broken_take_says_why_and_no_decoder_is_heard(booth, capfd, content, why):
    booth.write("takes/hello.wav", content)
    take = found(booth)["hello"]
    assert (take["status"], why in take["why"], capfd.readouterr().err) == ("broken", True, "")


def test_a_whisper_and_an_mp3_that_does_not_state_its_length_are_not_broken(booth):
    booth.write("takes/hello.wav", encoded(np.sin(np.arange(9000)) * 0.002))
    booth.write("takes/bye.mp3", sound("a", "MP3").replace(b"Xing", bytes(4)) + b"TAG".ljust(128, b"\0"))
    assert statuses(booth) == {"hello": "new", "bye": "new"}


@pytest.mark.skipif(os.name != "posix", reason="needs a FIFO and a sparse file")
def test_what_cannot_be_opened_is_broken_at_once(booth):
    booth.write("takes/hello.wav", sound("a"))
    os.truncate(booth.root / "takes/hello.wav", 10**11)
    os.mkfifo(booth.root / "takes/bye.wav")
    (booth.root / "takes/both.ada.wav").symlink_to("nowhere")
    assert statuses(booth) == dict.fromkeys(("hello", "bye", "both.ada"), "broken")


def test_a_broken_take_is_refused_and_fails_any_gate(booth):
    booth.write("takes/hello.wav", b"")
    booth.write("takes/bye.wav", sound("b"))
    assert booth.sr("voice", "takes", "--accept", "hello", "bye").code == 2
    assert not (booth.root / "voice.lock").exists()
    result = booth.sr("voice", "takes", "--accept")
    assert (result.code, "Not accepted: takes/hello.wav (broken)" in result.err) == (1, True)
    assert statuses(booth) == {"hello": "broken", "bye": "ok"}
    assert booth.sr("voice", "takes", "--fail-on", "orphaned").code == 1


def test_one_sound_for_other_words_is_a_duplicate_until_accepted_by_its_id(booth):
    booth.write("takes/hello.wav", sound("a"))
    booth.write("takes/bye.flac", sound("a", "FLAC"))
    assert booth.sr("voice", "takes", "--accept").code == 1
    assert {name: (each["status"], each["same_as"]) for name, each in found(booth).items()} == {
        "hello": ("duplicate", ["takes/bye.flac"]),
        "bye": ("duplicate", ["takes/hello.wav"]),
    }
    assert statuses(booth, "--accept", "hello") == {"hello": "ok", "bye": "duplicate"}
    assert booth.sr("voice", "takes", "--fail-on", "orphaned").code == 1
    assert booth.sr("voice", "takes", "--accept", "bye", "--fail-on", "orphaned").code == 0


def test_one_sound_for_the_same_words_is_fine_until_they_part(booth):
    for name in ("hello", "both.ada"):
        booth.write(f"takes/{name}.wav", sound("a"))
    assert statuses(booth, "--accept") == {"hello": "ok", "both.ada": "ok"}
    booth.edit(STORY, "Hello.", "Hi.")
    assert booth.sr("voice", "takes", "--accept").code == 1
    assert statuses(booth) == {"hello": "stale", "both.ada": "ok"}


def test_new_notes_make_a_take_stale(booth):
    booth.write("takes/hello.wav", sound("a"))
    booth.sr("voice", "takes", "--accept")
    booth.edit(STORY, "Warmly.", "Warmly. ")
    assert statuses(booth) == {"hello": "ok"}
    booth.edit(STORY, "Warmly.", "Coldly.")
    assert statuses(booth) == {"hello": "stale"}
    assert "notes Warmly. now Coldly." in " ".join(booth.sr("voice", "takes").out.split())


def test_other_formats_are_named(booth):
    for name in ("hello.wem", "bye.OPUS", "notes.txt"):
        booth.write(f"takes/{name}", b"x")
    assert booth.json("voice", "takes")["unread"] == ["takes/bye.OPUS", "takes/hello.wem"]
    assert "takes/hello.wem" in booth.sr("voice", "takes").err


def test_lengths_are_totalled_for_each_actor(booth):
    for name, seconds in (("hello.wav", 1.5), ("hello.flac", 1.5), ("bye.wav", 2), ("both.bram.wav", 0.5)):
        booth.write(f"takes/{name}", sound(name, name.split(".")[-1], seconds))
    assert booth.json("voice", "takes")["seconds"] == {"npc:ada": 3.5, "npc:bram": 0.5}
    said = " ".join(booth.sr("voice", "takes").out.split())
    assert ("takes/bye.wav 0:02.0" in said, "0:03.5" in said) == (True, True)


@pytest.mark.parametrize(
    ("words", "seconds", "odd"),
    [
        ("The ship is late again, and nobody will say why.", 0.4, "short"),
        ("The ship is late again, and nobody will say why.", 3, None),
        ("No.", 20, "long"),
        ("No.", 2, None),
        ("[looks at the door for a long while, and then sighs] No.", 0.4, None),
        ("船はまた遅れているが、誰もその理由を言おうとしない。", 6, None),
        ("船はまた遅れているが、誰もその理由を言おうとしない。", 0.6, "short"),
    ],
)
def test_a_length_far_from_the_words_gets_a_note(desk, words, seconds, odd):
    write_story(desk, line("x", text=words))
    desk.write("takes/x.wav", sound("a", seconds=seconds))
    assert (found(desk)["x"]["odd_length"], "Far too" in desk.sr("voice", "takes").err) == (odd, bool(odd))


def test_only_changed_bytes_need_the_library(booth, monkeypatch):
    booth.write("takes/hello.wav", sound("a"))
    booth.write("game/hello.flac", sound("a", "FLAC"))
    for folder in ("takes", "game"):
        booth.sr("voice", folder, "--accept")
    booth.write("more/hello.wav", sound("b"))
    monkeypatch.setitem(sys.modules, "soundfile", None)
    assert statuses(booth) == statuses(booth, folder="game") == {"hello": "ok"}
    result = booth.sr("voice", "more")
    assert (result.code, "pip install soundfile" in " ".join(result.err.split())) == (2, True)


def test_a_take_accepted_as_a_pointer_is_checked_when_it_arrives(booth):
    for name, content in (("hello", sound("a")), ("bye", b"To do")):
        pointer = (
            f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(content).hexdigest()}\nsize 9\n"
        )
        booth.write(f"takes/{name}.wav", pointer)
        booth.write(f"fetched/{name}.wav", content)
    assert statuses(booth, "--accept") == {"hello": "ok", "bye": "ok"}
    assert statuses(booth, folder="fetched") == {"hello": "ok", "bye": "broken"}


@pytest.fixture
def dubbed(booth):
    booth.sr("translate", "de")
    translate(booth, hello="Hallo.")
    booth.write("takes/hello.wav", sound("en"))
    booth.write("de/hello.wav", sound("de"))
    assert (booth.sr("voice", "takes", "--accept").code, german(booth, "--accept")) == (0, {"hello": "ok"})
    return booth


def german(desk, *flags):
    return statuses(desk, "--language", "DE", *flags, folder="de")


def test_a_dub_follows_its_translation(dubbed):
    translate(dubbed, hello="Guten Tag.")
    assert (german(dubbed), statuses(dubbed)) == ({"hello": "stale"}, {"hello": "ok"})
    translate(dubbed, hello="Hallo.")
    dubbed.edit(STORY, "Hello.", "Hi.")
    assert german(dubbed) == {"hello": "stale"}
    assert dubbed.sr("voice", "de", "--language", "de", "--accept", "hello").code == 2
    dubbed.sr("translate", "de")
    translate(dubbed, hello="Hallo.")
    assert (german(dubbed), statuses(dubbed)) == ({"hello": "ok"}, {"hello": "stale"})


def test_an_untranslated_line_is_counted_apart(dubbed):
    command = ("voice", "de", "--language", "de")
    assert [each["status"] for each in dubbed.json(*command)["takes"]] == ["ok", *["untranslated"] * 3]
    assert [dubbed.sr(*command, "--fail-on", each).code for each in ("missing", "untranslated")] == [0, 1]
    dubbed.write("de/bye.wav", sound("too soon"))
    assert (dubbed.sr(*command, "--accept").code, german(dubbed)["bye"]) == (1, "untranslated")
    assert dubbed.sr("voice", "de", "--language", "fr").code == 2


def test_the_english_take_in_the_german_folder_is_a_duplicate(dubbed):
    dubbed.write("de/hello.wav", sound("en"))
    take = found(dubbed, "--language", "de", folder="de")["hello"]
    assert (take["status"], take["same_as"]) == ("duplicate", ["the original take of hello"])


def test_a_rename_carries_every_language(dubbed):
    for old, new in (("hello", "hi"), ("npc:ada", "npc:ida")):
        assert dubbed.sr("rename", old, new).code == 0
    assert german(dubbed) == statuses(dubbed) == {"hello": "ok"}


AS_RELEASED = {"kept": "ok", "copied": "ok", "reworded": "stale", "fresh": "new", "stray": "orphaned"}


@pytest.fixture
def released(desk):
    shutil.copytree(Path(__file__).parents[1] / "released/f8801bb/voiced", desk.bare().root, dirs_exist_ok=True)
    return desk


def test_an_earlier_lock_keeps_every_status_and_is_completed_when_next_written(released):
    lock = released.read("voice.lock")
    assert (statuses(released), released.read("voice.lock")) == (AS_RELEASED, lock)
    result = released.sr("voice", "takes", "--fail-on", "misnamed")
    assert (result.code, "lacks the samples or direction of 3 takes" in result.err) == (0, True)
    assert "other words: takes/kept.wav and takes/copied.wav" in result.err
    (released.root / "takes/fresh.wav").unlink()
    assert "lacks" not in released.sr("voice", "takes", "--accept-new").err
    released.write("takes/reworded.wav", sound("reworded", seconds=0.3, title="Retagged"))
    released.edit("content/oda.yaml", "Warmly.", "Coldly.")
    assert statuses(released) == {"kept": "stale", "copied": "ok", "reworded": "stale", "stray": "orphaned"}


def test_what_an_earlier_lock_cannot_tell_is_said(released):
    released.write("takes/reworded.wav", sound("reworded", seconds=0.3, title="Retagged"))
    released.edit("content/oda.yaml", "Warmly.", "Coldly.")
    assert statuses(released) == AS_RELEASED | {"reworded": "new"}
    assert "may be the stale take, retagged" in found(released)["reworded"]["why"]
