"""Times `sr translate`, and what each language adds to a lint, in processor time. Run: python benchmarks/translation.py

Exit 1 if a bound is passed. Needs Linux or macOS, for the processor time of a child process.
"""

import argparse
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import polib
from processor_time import seconds
from projects import generate, generate_shape
from stories import generate_linked

LINES = 10_000
LANGUAGES = ("de", "fr", "pl")
TRANSLATE_BOUND = 5
LANGUAGE_BOUND = 0.5
SHAPES = ("clean", "findings", "shared_role", "deep", "chain", "linked_40")


def add_prose(folder: Path) -> None:
    """Give one text in five a placeholder, and one in ten markup as well."""
    for path in (folder / "content").rglob("*.yaml"):
        text = re.sub(r'(text: ".*)([27])\."', r'\1\2, {player}."', path.read_text(encoding="utf-8"))
        path.write_text(re.sub(r'(text: ")(\w+)(.*7, \{)', r"\1<i>\2</i>\3", text), encoding="utf-8")


def fill_in(path: Path) -> None:
    """Translate nine lines in ten, and save the file wrapped, as a translator's editor does.

    One in 20 was made from other English, one in 25 has a comment, and one in 500 has lost a placeholder.
    """
    po = polib.pofile(str(path))
    for number, entry in enumerate(po):
        if number % 10 != 4:
            entry.msgstr = f"Übrigens, wie schon gesagt wurde: {entry.msgid}"
        if number % 20 == 3:
            entry.msgid = f"Well. {entry.msgid}"
        if number % 25 == 0:
            entry.tcomment = "Duzen oder siezen?"
        if number % 500 < 10:
            entry.msgstr = entry.msgstr.replace("{player}", "{Spieler}")
    po.save()


def is_within_bounds(work: Path, shape: str, rounds: int) -> bool:
    plain, translated = work / "plain", work / "translated"
    if shape in ("clean", "findings"):
        generate(plain, LINES, findings=shape == "findings")
    elif shape == "linked_40":
        generate_linked(plain, copies=40)
    else:
        generate_shape(plain, shape, LINES)
    add_prose(plain)
    shutil.copytree(plain, translated)
    for language in LANGUAGES:
        seconds(translated, "translate", language)
        fill_in(translated / f"translations/{language}.po")
    returned = (translated / "translations/de.po").read_bytes()

    def one_round() -> tuple[float, ...]:
        lints = [seconds(each, "lint", codes=(0, 1)) for each in (plain, translated)]
        first = seconds(plain, "translate", "de")
        (plain / "translations/de.po").write_bytes(returned)
        update = seconds(plain, "translate", "de")
        shutil.rmtree(plain / "translations")
        return *lints, first, update

    lint, with_languages, first, update = map(
        statistics.median, zip(*(one_round() for _ in range(rounds)), strict=True)
    )
    results = (
        ("a new file", first / lint, TRANSLATE_BOUND),
        ("an update", update / lint, TRANSLATE_BOUND),
        ("each language adds", (with_languages - lint) / len(LANGUAGES) / lint, LANGUAGE_BOUND),
    )
    print(f"{shape}: lint {lint:.2f} s")
    for name, ratio, bound in results:
        print(f"  {name:20}{ratio:5.2f} of a lint, at most {bound}: {'met' if ratio <= bound else 'MISSED'}")
    return all(ratio <= bound for _, ratio, bound in results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--story", action="append", choices=SHAPES, help="only this story; repeatable")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        met = [is_within_bounds(Path(work, shape), shape, options.rounds) for shape in options.story or SHAPES]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
