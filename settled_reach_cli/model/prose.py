"""A line's text apart from its words: placeholders, as `{name}` or `%s`, and markup, as `<i>…</i>`.

Lint, `sr import` and `sr build` all ask here what is wrong with those, and how wide the text is when shown.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from settled_reach_cli.model.config import Box, Config
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import DAMAGE, LINE_END
from settled_reach_cli.model.wording import did_you_mean, listing, shown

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
# Beside one of these, the `$` of `${price}` is a dollar sign, which each language puts where it will.
_MONEY = re.compile(r"[€£¥₽₩元]|\$(?![{\w])|\bd[oó]ll?[aá]r|долл?ар|ドル|달러", re.I)
_BREAK_TAG = re.compile(r"<br\s*/?>|\[br\s*/?\]")
_SPACES = " \t\u2000-\u2006\u2008-\u200b\u3000"  # not the no-break ones
# A row may end beside any of these: the wide characters, and Thai, Lao, Burmese and Khmer, which have no spaces either.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef"
    "\U0001f300-\U0001faff\U00020000-\U0003ffff"
)
_GAP_AND_WORD = re.compile(f"([{_SPACES}]*)([{_UNSPACED}](?:\ufe0f|\u200d.)*|[^{_SPACES}{_UNSPACED}]*)")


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
    return text if is_plain(text) else without(text, read_prose(text).tags)


def storable(words: str | None) -> str:
    """Return the words without a last line break, and with a mark for each character that no cell can hold."""
    return _UNHOLDABLE.sub(DAMAGE, LINE_END.sub("\n", words or "")).rstrip("\n")


def normalised(words: str | None) -> str:
    """Return the words without the differences that other programs make, or hide from whoever makes them."""
    return unicodedata.normalize("NFC", storable(words)).strip()


class Fault(NamedTuple):
    typed: str  # the characters at fault, if they are in the text
    message: str
    help: str


def closed_tags(project: Project) -> frozenset[str]:
    """Return the names of the tags that some line opens and closes."""
    texts = (line.text for line in project.lines if "/" in line.text)
    return frozenset(opening.name for text in texts for opening, _ in read_prose(text).pairs)


def faults_in(project: Project, text: str) -> list[Fault]:
    prose = read_prose(text)
    if prose is PLAIN:
        return []
    return [*(_odd_braces(prose) or _lacking_other(prose)), *_odd_tags(project, prose), *_undeclared(project, prose)]


def _odd_braces(prose: Prose) -> list[Fault]:
    if not prose.odd_braces:
        return []
    if prose.odd_braces[0].typed == "{":
        return [Fault("{", "A `{` is never closed.", "End the placeholder with `}`, or delete the brace.")]
    return [Fault("}", "A `}` closes nothing.", "Start the placeholder with `{`, or delete the brace.")]


def _lacking_other(prose: Prose) -> list[Fault]:
    """Return the first plural or select that has no form to fall back on."""
    for each in prose.placeholders:
        if each.has_forms:
            forms = each.typed[:-1].split(",", 2)[2]
            if "other" not in without(forms, _braces(forms)[0], " ").split():
                message = f"The forms of {shown(each.name)} have no `other`, for a value that none of them names."
                return [Fault(each.typed, message, "Add `other {…}`. The word `other` is not translated.")]
    return []


def _odd_tags(project: Project, prose: Prose) -> Iterator[Fault]:
    left_open = [each for each in prose.unclosed if each.name in project.cached(closed_tags)]
    for each in prose.unopened:
        cure = "Open the tag before it, or delete it."
        if prose.unclosed:
            cure = f"If it is meant to end {shown(prose.unclosed[-1].typed)}, give the two the same name."
        yield Fault(each.typed, f"{shown(each.typed)} closes a tag that was never opened.", cure)
    for each in () if prose.unopened else left_open:  # a misspelt closing tag is one slip
        yield Fault(
            each.typed,
            f"{shown(each.typed)} is never closed, though other lines close that tag.",
            f"End it with `{_closing(each)}`. If it is a stage direction, give it other words.",
        )


def _closing(tag: Piece) -> str:
    return f"{tag.name[0]}/{tag.name[1:]}{tag.typed[-1]}"


def _declared(project: Project) -> list[str]:
    return [placeholder_name(each) for each in project.config.vocabulary.placeholders or ()]


def _undeclared(project: Project, prose: Prose) -> Iterator[Fault]:
    if project.config.vocabulary.placeholders is None:
        return
    names = _declared(project)
    named = (each for each in prose.placeholders if each.typed[0] != "%" or each.typed[1] == "(")
    for each in {each.name: each for each in named if each.name not in names}.values():
        cure = f"{did_you_mean(each.name, names)} If the game fills it in, add it to that list.".strip()
        yield Fault(each.typed, f"{shown(each.typed)} is not among `vocabulary: placeholders` in sr.yaml.", cure)


def differences(old: str, new: str) -> tuple[list[str], list[str]]:
    """Return the placeholders and tags that only the old text has, and those that only the new one has."""
    return _placeholders_lost(old, new) + _tags_lost(old, new), _placeholders_lost(new, old) + _tags_lost(new, old)


def _tags_lost(old: str, new: str) -> list[str]:
    kept = read_prose(new).kept_tags
    return [typed for key, typed in read_prose(old).kept_tags.items() if key not in kept]


def _placeholders_lost(old: str, new: str) -> list[str]:
    """Return those whose values the old text shows, and the new one does not."""
    if _MONEY.search(old) or _MONEY.search(new):
        old, new = old.replace("${", "{"), new.replace("${", "{")
    now = read_prose(new)
    kept = [each for each in (*now.placeholders, *now.doubtful) if each.shows_its_value]
    counted = {form for x in kept if x.has_forms for form in (f"{{{x.name}}}", f"{{{x.name}, number}}")}
    typed, names = {each.typed for each in kept} | counted, {each.name for each in kept}
    by_name = (
        each.typed
        for each in read_prose(old).placeholders
        if each.shows_its_value and not each.goes_by_order
        if each.typed not in typed and not (each.has_forms and each.name in names)
    )
    by_order = Counter(_in_order(old)) - Counter(_in_order(new, with_doubtful=True))
    return [*dict.fromkeys(by_name), *by_order]


def _in_order(text: str, with_doubtful: bool = False) -> list[str]:
    """Return the placeholders that the game fills in one after another."""
    prose = read_prose(in_one_form(text, lambda form: form.count("%") + form.count("{}")))
    found = sorted(prose.placeholders + (prose.doubtful if with_doubtful else ()))
    return [each.typed for each in found if each.goes_by_order]


def _keeps_order(english: str, words: str) -> bool:
    rest = iter(_in_order(words, with_doubtful=True))
    return all(each in rest for each in _in_order(english))


def _gained(project: Project, english: str, words: str) -> list[str]:
    """Return the placeholders that the game would not fill in. Any that it knows may choose among forms."""
    original, prose = read_prose(english).placeholders, read_prose(words).placeholders
    known = {*_declared(project), *(each.name for each in original)}
    choosing = {each.name for each in (*original, *prose) if each.has_forms} & known
    allowed = {f"{{{name}}}" for name in choosing} | {x.typed for x in prose if x.has_forms and x.name in known}
    gained = _placeholders_lost(words, english) + [each.typed for each in prose if not each.shows_its_value]
    return [each for each in gained if each not in allowed]


def fault_in_translation(project: Project, english: str, words: str) -> Fault | None:
    """Return the first thing that would make the game show these words wrongly, if the English has no such fault."""
    if is_plainly_alike(english, words):
        return None
    original, prose = read_prose(english), read_prose(words)
    faults: list[Fault] = []
    lost: list[str] = []
    gained: list[str] = []
    # Where the English is at fault, there is no telling what the translation should have.
    if not original.odd_braces:
        faults += _odd_braces(prose) or ([] if _lacking_other(original) else _lacking_other(prose))
        lost, gained = _placeholders_lost(english, words), _gained(project, english, words)
    if not any(_odd_tags(project, original)):
        faults += _odd_tags(project, prose)
        lost, gained = lost + _tags_lost(english, words), gained + _tags_lost(words, english)
    if faults:
        return faults[0]
    if lost or gained:
        return _unlike(prose, lost, gained)
    if original.odd_braces or _keeps_order(english, words):
        return None
    order = ", then ".join(map(shown, _in_order(english)))
    cure = "Reword it to keep that order, or have the English number or name its placeholders."
    return Fault("", f"Its placeholders are out of order. The game fills in {order}.", cure)


def _unlike(prose: Prose, lost: list[str], gained: list[str]) -> Fault:
    typed = {each.typed: each for each in prose.placeholders}
    said = [
        f"{verb} {listing(map(shown, found))}, which the English {has}"
        for verb, found, has in (("has", gained, "does not"), ("lacks", lost, "has"))
        if found
    ]
    cure = "Copy placeholders and tags from the English as they are. They are not translated."
    if gained and not lost and gained[0] in typed and typed[gained[0]].has_forms:
        cure = f"If the game fills in {shown(typed[gained[0]].name)}, list it in `vocabulary: placeholders` in sr.yaml."
    return Fault(next(iter(gained), ""), f"It {', and '.join(said)}.", cure)


def width(text: str) -> int:
    """Return how many cells the text takes: none for a combining mark, and two for a wide character."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def box_for(config: Config, line: Line) -> Box | None:
    """Return the box in which the game shows the line, if sr.yaml gives its size."""
    return config.text_box.get("thought" if line.is_monologue else "option" if line.when.by_player else "dialogue")


def as_shown(text: str) -> str:
    """Return the text without markup, in its widest forms, and with one column, the least, for each placeholder."""
    if not is_plain(text):
        text = in_one_form(without_markup(_BREAK_TAG.sub("\n", text)), lambda form: width(_filled_in(form)))
        text = _filled_in(text).replace("%%", "%")
    return normalised(text).replace("\xad", "")  # a soft hyphen


def _filled_in(text: str) -> str:
    return without(text, read_prose(text).placeholders, "#")


def wrapped(text: str, columns: int) -> Iterator[str]:
    """Yield the rows. A word that is wider than a row gets one to itself."""
    for paragraph in text.split("\n"):
        row, used = "", 0
        for gap, word in _GAP_AND_WORD.findall(paragraph) if width(paragraph) > columns else [("", paragraph)]:
            needed = width(gap + word) if word else 0
            if row and used + needed > columns and needed:
                yield row
                row, used = word, width(word)
            elif word:
                row, used = row + gap + word, used + needed
        yield row
