"""What a line's text holds beside its words: placeholders, as `{name}` or `%s`, and markup, as `<i>…</i>`."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from settled_reach_cli.model.text import DAMAGE, LINE_END

_UNHOLDABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BRACKETED = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]|<[^<>]*>|[{}\[\]<>]")
_BRACE = re.compile(r"[{}]")
_NAME = r"[A-Za-z_][\w.-]*"
_TAG = re.compile(rf"\[(/?)({_NAME})([\s=/][^\[\]]*)?\]|<(/?)({_NAME})([\s=/][^<>]*)?>|\[/\]")
_WITH_FORMS = re.compile(r"\{[^{},]*,\s*(plural|select|selectordinal)\s*,")
_UNBRACED = re.compile(
    r"""%% | \$\$
    | (?:(?<=\d)|(?<=\d\s)) %[sdifux][a-zà-ž]{3}  # 50 %sicher
    | (?P<placeholder>
        % (?:\((?P<key>\w+)\) | (?P<number>\d+\$))? \+? (?:-?\d+)? (?:\.\d+)? l{0,2} [sdifux]
        | \$ (?P<variable>[A-Za-z_][A-Za-z0-9_]*)
    )""",
    re.X,
)
# Matches where one of those starts, if it reads as well as prose.
_MAY_BE_PROSE = re.compile(
    r"""(?<=[\d@\#$&*]) %[a-z]          # the 1%s, f#$%ing
    | (?<=\d\s) %[a-z][a-zà-ž'’]        # 100 %ig, 40 %d'alcool
    | %(?:[a-z][a-zà-ž]{3} | [iu][a-zà-ž])  # {n} %sicher, {n}%ig
    | %[1-9]\d*(?:[iu] | [a-z][a-zà-ž])  # Turkish: %5i, %50si
    | (?<=[A-Za-z0-9@\#%&*]) \$         # Ke$ha
    | \$[A-Z]{1,3}\b                    # 5 $US
    """,
    re.X,
)
# The values of a tag that the player reads.
_SHOWN_VALUE = re.compile(r"""\s(?:text|title|alt|label|zero|one|two|few|many|other)=(?:"[^"]*"|'[^']*')""")


class Piece(NamedTuple):
    """A placeholder or a tag, as it was typed."""

    start: int
    end: int
    typed: str
    name: str  # a tag's starts with its bracket, since `[i]` and `<i>` do not close each other

    @property
    def has_forms(self) -> bool:
        """Return whether it is a plural or a select."""
        return bool(_WITH_FORMS.match(self.typed))

    @property
    def shows_its_value(self) -> bool:
        """Return False if its value only chooses among its forms."""
        forms = _WITH_FORMS.match(self.typed)
        return not forms or (forms[1] != "select" and "#" in self.typed)

    @property
    def goes_by_order(self) -> bool:
        return not self.name


class Prose(NamedTuple):
    placeholders: tuple[Piece, ...] = ()
    odd_braces: tuple[Piece, ...] = ()  # those with no partner
    pairs: tuple[tuple[Piece, Piece], ...] = ()  # opening and closing tags
    singles: tuple[Piece, ...] = ()  # tags that need no partner, as `<br/>` and `[pause=2]`
    unclosed: tuple[Piece, ...] = ()  # a stage direction, unless the project uses it as a tag
    unopened: tuple[Piece, ...] = ()
    doubtful: tuple[Piece, ...] = ()  # placeholders only if the other language has them, as the `%s` of "%sille"

    @property
    def tags(self) -> list[Piece]:
        """Return what is markup beyond doubt, in order."""
        return sorted([*(tag for pair in self.pairs for tag in pair), *self.singles, *self.unopened])

    @property
    def kept_tags(self) -> dict[str, str]:
        """Return each as typed, by what a translation must keep of it."""
        tags = (*(opening for opening, _ in self.pairs), *self.singles)
        return {"".join(_SHOWN_VALUE.sub("", each.typed).split()): each.typed for each in tags}


PLAIN = Prose()


def is_plain(text: str) -> bool:
    # Several times quicker than a pattern.
    return not ("{" in text or "[" in text or "<" in text or "}" in text or "%" in text or "$" in text)


def read_prose(text: str) -> Prose:
    if is_plain(text):
        return PLAIN
    braced, odd_braces = _braces(text)
    unbraced = set(_unbraced(text, braced))
    doubtful = {each for each in unbraced if _MAY_BE_PROSE.match(text, each.start)}
    placeholders = tuple(sorted({*braced, *unbraced} - doubtful))
    return _tags(text)._replace(placeholders=placeholders, odd_braces=odd_braces, doubtful=tuple(doubtful))


def is_plainly_alike(one: str, other: str) -> bool:
    """Return True if the texts have the very same things in brackets, none odd or nested. It is a quick first look."""
    if "%" in one or "%" in other or "$" in one or "$" in other:
        return False
    first, second = ([] if is_plain(text) else _BRACKETED.findall(text) for text in (one, other))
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
                start -= text[start - 1 : start] == "$" and not _WITH_FORMS.match(text, start)
                typed = text[start : match.end()]
                found.append(Piece(start, match.end(), typed, placeholder_name(typed)))
    return tuple(sorted(found)), tuple(Piece(at, at + 1, text[at], "") for at in sorted([*odd, *opened]))


def _unbraced(text: str, braced: Iterable[Piece]) -> Iterator[Piece]:
    """Yield what looks like `%s` or `$name`, unless it is a part of another placeholder, as in `{$name}`."""
    taken = {at for each in braced if not each.has_forms for at in range(each.start, each.end)}
    for match in _UNBRACED.finditer(text):
        if match["placeholder"] and match.start() not in taken:
            yield Piece(*match.span(), match[0], match["key"] or match["number"] or match["variable"] or "")


def placeholder_name(typed: str) -> str:
    """Return `credits` for `{credits}`, `{credits:>5}`, `{credits, number}`, `$credits` or `%(credits)d`."""
    return re.split("[,:|!)]", typed.removeprefix("$").removeprefix("%(").strip("{}"), maxsplit=1)[0].strip()


def in_one_form(text: str, measure: Callable[[str], int]) -> str:
    """Return the text with each plural or select in the form that measures most."""
    levels = [[""]]  # for each open brace, the text inside it so far, and then any forms that it has
    for part in re.split("([{}])", text):
        if part == "{":
            levels.append([""])
        elif part == "}" and len(levels) > 1:
            inside, *forms = levels.pop()
            if len(levels) > 1 and _WITH_FORMS.match("{" + levels[-1][0]):
                levels[-1].append(inside)
            else:
                levels[-1][0] += max(forms, key=measure) if forms else f"{{{inside}}}"
        else:
            levels[-1][0] += part
    return "{".join(level[0] for level in levels)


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
