"""Acting as a translator, and reading what was sent."""

import csv
import io
import json
import zlib

import polib
from helpers.project import HERO, facts, npc

PO = "translations/de.po"
NEVER = {"access": ["public"], "situation": ["routine"], "outcome": "confess"}  # a line with these can never play


def write_story(desk, *lines, cast=("ada",)):
    desk.story(facts=facts("a"), npcs=[npc(each) for each in cast], characters=HERO, lines=list(lines))


def sound(seed, form="WAV", seconds=1.0, **tags):
    """The bytes of a real sound file: a tone and some noise, both of this seed's own."""
    import numpy as np
    import soundfile

    number, count = zlib.crc32(seed.encode()), int(16_000 * seconds)
    wave = np.sin(np.arange(count) * (0.05 + number % 100 / 500)) * 8000
    stream = io.BytesIO()
    with soundfile.SoundFile(stream, "w", 16_000, 1, format=form) as audio:
        for key, value in tags.items():
            setattr(audio, key, value)
        audio.write((wave + np.random.default_rng(number).normal(0, 300, count)).astype("int16"))
    return stream.getvalue()


def entries(desk, path=PO):
    """By id, obsolete ones too."""
    return {each.msgctxt: each for each in polib.pofile(str(desk.root / path))}


def translate(desk, path=PO, **words):
    """Type these translations, take off their fuzzy flags, and save the file wrapped."""
    po = polib.pofile(str(desk.root / path), wrapwidth=40)
    for entry in po:
        if entry.msgctxt in words and not entry.obsolete:
            entry.msgstr, entry.flags = words[entry.msgctxt], []
    po.save(newline="\n")


def built(desk, language="de"):
    result = desk.sr("build", "-o", "out")
    assert result.code == 0, result
    return json.loads(desk.read(f"out/strings/{language}.json"))


def read_sheet(desk, name="s.csv", headings=False):
    rows = csv.DictReader(io.StringIO(desk.read(name).removeprefix("\ufeff"), newline=""))
    return [row for row in rows if headings or row.get("id") or not row.get("take file")]


def save_sheet(desk, rows, name="s.csv", encoding="utf-8-sig"):
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list({key: None for row in rows for key in row}))
    writer.writeheader()
    writer.writerows(rows)
    desk.write(name, stream.getvalue().encode(encoding, "replace"))


def fill_sheet(desk, column="translation", name="s.csv", **cells):
    save_sheet(
        desk, [row | {column: cells[row["id"]]} if row["id"] in cells else row for row in read_sheet(desk, name)], name
    )
