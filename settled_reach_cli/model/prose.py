"""What a line's text holds beside its words: `{placeholders}`, and markup such as `[wave]…[/wave]` or `<i>…</i>`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from settled_reach_cli.model.text import DAMAGE, LINE_END

_UNHOLDABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BRACKETED = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]|<[^<>]*>|[{}\[\]<>]")
_BRACE = re.compile(r"[{}]")
_NAME = r"[A-Za-z_][\w.-]*"
_TAG = re.compile(rf"\[(/?)({_NAME})([\s=/][^\[\]]*)?\]|<(/?)({_NAME})([\s=/][^<>]*)?>|\[/\]")
_WITH_FORMS = re.compile(r"\{[^{},]*,\s*(?:plural|select|selectordinal)\s*,")
# The values of a tag that the player reads.
_SHOWN_VALUE = re.compile(r"""\s(?:text|title|alt|label|zero|one|two|few|many|other)=(?:"[^"]*"|'[^']*')""")


class Piece(NamedTuple):
    """A placeholder or a tag, as it was typed."""

    start: int
    end: int
    typed: str
    name: str  # a tag's starts with its bracket, since `[i]` and `<i>` do not close each other


class Prose(NamedTuple):
    placeholders: tuple[Piece, ...] = ()
    odd_braces: tuple[Piece, ...] = ()  # those with no partner
    pairs: tuple[tuple[Piece, Piece], ...] = ()  # opening and closing tags
    singles: tuple[Piece, ...] = ()  # tags that need no partner, as `<br/>` and `[pause=2]`
    unclosed: tuple[Piece, ...] = ()  # a stage direction, unless the project uses it as a tag
    unopened: tuple[Piece, ...] = ()

    @property
    def tags(self) -> list[Piece]:
        """Return what is markup beyond doubt, in order."""
        return sorted([*(tag for pair in self.pairs for tag in pair), *self.singles, *self.unopened])

    @property
    def kept_placeholders(self) -> dict[str, str]:
        """Return each as typed, by what a translation must keep of it. It may give a number forms of its own."""
        return {
            f"{{{each.name}}}" if _WITH_FORMS.match(each.typed) else each.typed: each.typed
            for each in self.placeholders
        }

    @property
    def kept_tags(self) -> dict[str, str]:
        """Return each as typed, by what a translation must keep of it."""
        tags = (*(opening for opening, _ in self.pairs), *self.singles)
        return {"".join(_SHOWN_VALUE.sub("", each.typed).split()): each.typed for each in tags}


PLAIN = Prose()


def has_brackets(text: str) -> bool:
    return "{" in text or "[" in text or "<" in text or "}" in text  # several times quicker than a pattern


def read_prose(text: str) -> Prose:
    if not has_brackets(text):
        return PLAIN
    placeholders, odd_braces = _braces(text)
    return _tags(text)._replace(placeholders=placeholders, odd_braces=odd_braces)


def is_plainly_alike(one: str, other: str) -> bool:
    """Return True if the texts have the very same things in brackets, none odd or nested. It is a quick first look."""
    first, second = (_BRACKETED.findall(text) if has_brackets(text) else [] for text in (one, other))
    return first == second and all(len(each) > 1 for each in first)


def _braces(text: str) -> tuple[tuple[Piece, ...], tuple[Piece, ...]]:
    """Return the placeholders in order, and the odd braces. `{{name}}` is one, and a plural's forms may hold more."""
    found, odd = [], []
    opened: list[int] = []
    for match in _BRACE.finditer(text):
        if match[0] == "{":
            opened.append(match.start())
        elif not opened:
            odd.append(match.start())
        else:
            start = opened.pop()
            if not opened or (len(opened) > 1 and _WITH_FORMS.match(text, opened[-2])):
                typed = text[start : match.end()]
                found.append(Piece(start, match.end(), typed, placeholder_name(typed)))
    return tuple(sorted(found)), tuple(Piece(at, at + 1, text[at], "") for at in sorted([*odd, *opened]))


def placeholder_name(typed: str) -> str:
    """Return `credits` for `{credits}`, `{credits:>5}` or `{credits, number}`."""
    return re.split("[,:|!]", typed.strip("{}"), maxsplit=1)[0].strip()


def _tags(text: str) -> Prose:
    pairs, unopened = [], []
    singles: list[Piece] = []
    opened: list[Piece] = []
    for match in _TAG.finditer(text):
        typed = match[0]
        tag = Piece(*match.span(), typed, typed[0] + (match[2] or match[5] or ""))
        if typed[1] != "/":
            (singles if typed[-2] == "/" or typed == "<br>" else opened).append(tag)
        elif (at := _opening_for(tag, opened)) is not None:
            pairs.append((opened.pop(at), tag))
        else:
            unopened.append(tag)
    singles += [each for each in opened if "=" in each.typed]
    # `[wave goodbye]` is a stage direction even where `[wave]` is a tag.
    unclosed = [each for each in opened if "=" in each.typed or each.typed[:-1].rstrip() == each.name]
    return Prose((), (), tuple(pairs), tuple(singles), tuple(unclosed), tuple(unopened))


def _opening_for(closing: Piece, opened: list[Piece]) -> int | None:
    """Return the place of the last tag that this one closes. A bare `[/]` closes any in square brackets."""
    fitting = (at for at in reversed(range(len(opened))) if closing.name in (opened[at].name, opened[at].name[0]))
    return next(fitting, None)


def without(text: str, pieces: Iterable[Piece], filler: str = "") -> str:
    """Return the text with `filler` for each of the pieces, which are in order."""
    kept, done = [], 0
    for each in pieces:
        if each.start >= done:
            kept += [text[done : each.start], " " if each.name == "<br" else filler]
            done = each.end
    return "".join([*kept, text[done:]])


def without_markup(text: str) -> str:
    prose = read_prose(text)
    return text if prose is PLAIN else without(text, prose.tags)


def storable(words: str | None) -> str:
    """Return the words without a last line break, and with a mark for each character that no cell can hold."""
    return _UNHOLDABLE.sub(DAMAGE, LINE_END.sub("\n", words or "")).rstrip("\n")


def normalised(words: str | None) -> str:
    """Return the words without the differences that other programs make, or hide from whoever makes them."""
    return unicodedata.normalize("NFC", storable(words)).strip()
