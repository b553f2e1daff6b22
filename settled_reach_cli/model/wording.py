"""Small helpers for messages."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from settled_reach_cli.model.vocabulary import Relationship

_UNSEEN = re.compile("[\x00-\x1f\x7f-\xa0\xad\u200b-\u200f\u2028-\u202f\u2060-\u2069\ufeff\ufffd]")
_PLAIN_NAME = re.compile(r"[^\W_]+(?:[_-][^\W_]+)*")


class Link(NamedTuple):
    """The words for a fact, a line, an event or a variable."""

    text: str
    node: str  # its id in the graph


Words = Sequence[str | Link]


def as_text(words: Words) -> str:
    return "".join(each if isinstance(each, str) else each.text for each in words)


def joined(separator: str, parts: Iterable[Words]) -> Words:
    return [each for part in parts for each in (separator, *part)][1:]


def listing(items: Iterable[object], word: str = "and", most: int | None = None) -> str:
    """'a, b and c', cut to `most` items."""
    names = [str(item) for item in items]
    if most is not None and len(names) > most:
        names = [*names[:most], f"{len(names) - most} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {word} {names[-1]}"


def states_in_words(allowed: Collection[Relationship]) -> str:
    """'known or friendly', or 'anything but hostile'."""
    others = [state for state in Relationship if state not in allowed]
    if len(others) == 1:
        return f"anything but {others[0]}"
    return listing((state for state in Relationship if state in allowed), "or")


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def left_out_as_repeated(ids: Iterable[str]) -> str:
    return f"Left out, because several lines have the id: {listing(sorted(ids), most=5)}."


def spaced(name: str) -> str:
    return name.replace("_", " ")


def term(name: str) -> str:
    """The name with spaces; or quoted as typed, if it could then be taken for another name or for a list."""
    return spaced(name) if _PLAIN_NAME.fullmatch(name) and "_or_" not in name else quoted(name)


def quoted(words: str) -> str:
    return f"“{words}”"


def character_name(char: str) -> str:
    name = "tab" if char == "\t" else unicodedata.name(char, "control character").lower()
    return f"{name} (U+{ord(char):04X})"


def unseen_in(text: str) -> str | None:
    match = _UNSEEN.search(text)
    return match.group() if match else None


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def shown(value: object, most: int = 70) -> str:
    """A name as a message quotes it, with invisible characters spelt out."""
    text = shortened(str(value), most)
    return "`" + _UNSEEN.sub(lambda match: f"<U+{ord(match.group()):04X}>", text) + "`"


def folded(word: str) -> str:
    """The word without case or punctuation."""
    return "".join(char for char in word.casefold() if char.isalnum())


def respelt(word: str, known: Iterable[str]) -> str | None:
    """The known word that is the same but for case and punctuation."""
    target = folded(word)
    return next((each for each in sorted(known) if folded(each) == target), None)


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """The known word that differs only by case and punctuation, or by one edit or swap."""
    from rapidfuzz.distance import OSA

    options = sorted(known)
    close = (each for each in options if OSA.distance(word.casefold(), each.casefold(), score_cutoff=1) <= 1)
    return respelt(word, options) or next(close, None)


def nearest(word: str, known: Iterable[str], limit: int = 1, cutoff: int = 60) -> list[str]:
    """The known words that the writer most likely meant, best first."""
    from rapidfuzz import fuzz, process

    options = sorted(known, key=lambda each: (len(each), each))  # of equal matches, the shortest
    for scorer, least in ((fuzz.ratio, max(cutoff, 80)), (fuzz.WRatio, cutoff)):
        found = process.extract(word, options, scorer=scorer, processor=str.casefold, limit=limit, score_cutoff=least)
        if found:
            return [each[0] for each in found]
    return []


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    best = nearest(word, known)
    return f"Did you mean `{best[0]}`?" if best else otherwise


def numbered(stem: str, separator: str = "-") -> Iterator[str]:
    """Yield `stem`, `stem-2`, `stem-3` and so on, from which to take the first that is free."""
    yield stem
    yield from (f"{stem}{separator}{number}" for number in count(2))
