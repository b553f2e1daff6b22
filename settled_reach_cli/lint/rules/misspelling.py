"""A word is a common misspelling, or one slip from a name in the cast.

It knows codespell's list of common slips, so an invented word passes. So does a word that is cut short, as in nothin'
or wha—. A capitalised word that is one letter from an NPC's name is reported, unless it reads as a word of English.
`vocabulary: words` in sr.yaml allows more. The fix is a guess. It needs the optional extra `spelling`.
"""

import importlib.util
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import PILOT, says
from settled_reach_cli.lint.rule import Problems, Rule, at_its_subject, word_in_text
from settled_reach_cli.loading.positions import node_at
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import Edit, Fix, SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, shown
from settled_reach_cli.model.words import WORD, cast_names, prose_only, starts_sentence

BAD = PILOT + says("pilot_hello", "Did you recieve the crate?")
GOOD = BAD.replace("recieve", "receive")
_SHORTEST = 3  # letters; shorter words are mostly noises and initials
_SHORTEST_NAME = 4  # letters; too many words are one slip from a shorter name
_CUT_OFF = re.compile(r"['’](?!s\b)|[—–…-]|\.\.")
_BEFORE_A_NOUN = re.compile(r"\b(?:the|an?|my|your|his|her|our|their|this|that) $", re.I)
# A word that is joined to a digit or an underscore is a code.
_FREE_WORD = re.compile(rf"(?<!\w){WORD.pattern}(?!\w)")
_WITH_APOSTROPHE = re.compile(rf"(?<!\w){WORD.pattern}['’]{WORD.pattern}(?!\w)")


class Slip(NamedTuple):
    word: str
    meant: tuple[str, ...]
    is_name: bool = False


def check(analysis: Analysis) -> Problems:
    speller = Speller(analysis.project)
    for line in analysis.lines:
        for slip, times in Counter(speller.slips_in(line.text)).items():
            what = "is nobody in the cast" if slip.is_name else "looks misspelt"
            yield RULE.problem(
                line.origin.at("text"),
                f"{shown(slip.word)} {what}.",
                f"Did you mean {listing(map(shown, slip.meant), 'or')}? If it is meant, add it to "
                "`vocabulary: words` in sr.yaml.",
                line.id,
                fix=_fix(analysis.project, line, slip, times),
                subject=slip.word,
            )


def _fix(project: Project, line: Line, slip: Slip, times: int) -> Fix | None:
    span = word_in_text(project, line.origin.at("text"), slip.word)
    if not span or len(slip.meant) > 1:
        return None
    if len(re.findall(rf"(?<![^\W_]){re.escape(slip.word)}(?![^\W_])", line.text)) != times:
        return None  # it also stands where it is no slip, as in a tag
    in_single_quotes = node_at(project, line.origin.at("text")).style == "'"
    word = slip.meant[0].replace("'", "''") if in_single_quotes else slip.meant[0]
    return Fix(f"Write `{slip.meant[0]}`", (Edit(span.start, span.end, word),), safe=False)


@lru_cache(maxsize=1)
def _corrections() -> dict[str, str]:
    """Return codespell's slips, each with what may be meant."""
    codespell = importlib.util.find_spec("codespell_lib")
    if not (codespell and codespell.origin and importlib.util.find_spec("spellchecker")):
        raise SrError(
            "The rule misspelling needs its word lists, which come with the optional extra `spelling`.",
            "Install sr again with `[spelling]` after its path, or run `pip install codespell pyspellchecker`. "
            "`--ignore misspelling` runs the other rules.",
        )
    rows = (Path(codespell.origin).parent / "data/dictionary.txt").read_text(encoding="utf-8").splitlines()
    return {wrong: right for wrong, _, right in (row.partition("->") for row in rows)}


@lru_cache(maxsize=1)
def _english() -> frozenset[str]:
    """Return the words of English. That takes a while, so it waits until some word is close to a name."""
    from spellchecker import SpellChecker

    return frozenset(SpellChecker().word_frequency.dictionary)


class Speller:
    def __init__(self, project: Project) -> None:
        self._corrections = _corrections()
        self._names = [name for name in project.cached(cast_names) if len(name) >= _SHORTEST_NAME]
        people = (name for npc in project.npcs.values() for name in (npc.name, *npc.aliases))
        own = (*people, *project.characters, *project.used_names("location"), *project.config.vocabulary.words)
        self._allowed = frozenset(WORD.findall(" ".join(own).lower()))
        self._near: dict[str, str | None] = {}

    def slips_in(self, text: str) -> Iterator[Slip]:
        text = prose_only(text)
        for match in _WITH_APOSTROPHE.finditer(text):
            if _plain(match[0]) in self._corrections and not self._allowed.issuperset(WORD.findall(match[0].lower())):
                yield from filter(None, [self._of_word(match)])
                text = text.replace(match[0], "0" * len(match[0]))
        for match in _FREE_WORD.finditer(text):
            word = match[0]
            lower = word.lower()
            if lower in self._allowed or len(word) < _SHORTEST:
                continue
            slip = self._of_name(match) if word[0].isupper() else None
            if not slip and lower in self._corrections:
                slip = self._of_word(match)
            if slip and not _is_cut_short(match, slip.meant):
                yield slip

    def _of_word(self, match: re.Match[str]) -> Slip | None:
        word = match[0]
        # A capital shows a name or an abbreviation, of which the list knows nothing. A long word is shouted.
        if word.isupper() and len(word) <= _SHORTEST_NAME:
            return None
        if word.istitle() and not starts_sentence(match.string, match.start()):
            return None
        meant = (each.strip() for each in self._corrections[_plain(word)].split(","))
        apostrophe = "’" if "’" in match.string else "'"
        return Slip(word, tuple(_cased_as(word, each).replace("'", apostrophe) for each in meant if each))

    def _of_name(self, match: re.Match[str]) -> Slip | None:
        word = match[0]
        if word not in self._near:
            self._near[word] = self._nearest_name(word)
        name = self._near[word]
        if not name or word.lower() == name.lower() + "s":
            return None
        # "Boss" and "Drink" are words. So are "Kale" and "Sara", but in mid-sentence their capital makes them names.
        text, at = match.string, match.start()
        is_a_name = word.istitle() and not starts_sentence(text, at) and not _BEFORE_A_NOUN.search(text[:at][-8:])
        if word.lower() in _english() and not (is_a_name and word[0] == name[0]):
            return None
        return Slip(word, (_cased_as(word, name),), is_name=True)

    def _nearest_name(self, word: str) -> str | None:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found = process.extractOne(word, self._names, scorer=OSA.distance, processor=str.lower, score_cutoff=1)
        return found[0] if found else None


def _plain(word: str) -> str:
    return word.lower().replace("’", "'")


def _cased_as(typed: str, word: str) -> str:
    if typed.isupper():
        return word.upper()
    return word[0].upper() + word[1:] if typed[0].isupper() else word


def _is_cut_short(match: re.Match[str], meant: tuple[str, ...]) -> bool:
    """Return whether it is a word spoken in part, as in "nothin'", "'cause" or "wha—", or the stem of "didn't"."""
    text, word = match.string, match[0].lower()
    before = text[max(0, match.start() - 1) : match.start()]
    if _CUT_OFF.match(text, match.end()) and any(each.lower().startswith(word) for each in meant):
        return True
    is_contraction = text[match.end() : match.end() + 2] in ("'t", "’t")
    return is_contraction or (bool(_CUT_OFF.match(before)) and any(each.lower().endswith(word) for each in meant))


RULE = Rule(
    "misspelling",
    Severity.WARNING,
    __doc__,
    BAD,
    GOOD,
    check,
    settings="rules: {misspelling: warning}\n",
    elaborate=at_its_subject,
    is_on=False,
)
