"""What can be wrong with a text's placeholders and markup. Lint, `sr import` and `sr build` all ask here."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import (
    PLAIN,
    Piece,
    Prose,
    in_one_form,
    is_plainly_alike,
    placeholder_name,
    read_prose,
)
from settled_reach_cli.model.wording import did_you_mean, listing, shown

# Beside one of these, the `$` of `${price}` is a dollar sign, which each language puts where it will.
_MONEY = re.compile(r"[€£¥₽₩元]|\$(?![{\w])|\bd[oó]ll?[aá]r|долл?ар|ドル|달러", re.I)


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
    return [] if prose is PLAIN else [*_odd_braces(prose), *_odd_tags(project, prose), *_undeclared(project, prose)]


def _odd_braces(prose: Prose) -> Iterator[Fault]:
    for each in prose.odd_braces[:1]:
        if each.typed == "{":
            yield Fault("{", "A `{` is never closed.", "End the placeholder with `}`, or delete the brace.")
        else:
            yield Fault("}", "A `}` closes nothing.", "Start the placeholder with `{`, or delete the brace.")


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
        faults += _odd_braces(prose)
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
