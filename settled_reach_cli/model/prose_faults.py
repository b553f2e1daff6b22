"""What can be wrong with a text's placeholders and markup. Lint, `sr import` and `sr build` all ask here."""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import PLAIN, Piece, Prose, is_plainly_alike, placeholder_name, read_prose
from settled_reach_cli.model.wording import did_you_mean, listing, shown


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


def _undeclared(project: Project, prose: Prose) -> Iterator[Fault]:
    declared = project.config.vocabulary.placeholders
    if declared is None:
        return
    names = [placeholder_name(each) for each in declared]
    for each in {each.name: each for each in prose.placeholders if each.name not in names}.values():
        cure = f"{did_you_mean(each.name, names)} If the game fills it in, add it to that list.".strip()
        yield Fault(each.typed, f"{shown(each.typed)} is not among `vocabulary: placeholders` in sr.yaml.", cure)


def differences(old: str, new: str) -> tuple[list[str], list[str]]:
    """Return the placeholders and tags that only the old text has, and those that only the new one has."""
    was, now = (each.kept_placeholders | each.kept_tags for each in map(read_prose, (old, new)))
    return _only_in_each(was, now)


def _only_in_each(was: dict[str, str], now: dict[str, str]) -> tuple[list[str], list[str]]:
    return [was[key] for key in was if key not in now], [now[key] for key in now if key not in was]


def fault_in_translation(project: Project, english: str, words: str) -> Fault | None:
    """Return the first thing that would make the game show these words wrongly, if the English has no such fault."""
    if is_plainly_alike(english, words):
        return None
    original, prose = read_prose(english), read_prose(words)
    faults: list[Fault] = []
    was: dict[str, str] = {}
    now: dict[str, str] = {}
    # Where the English is at fault, there is no telling what the translation should have.
    if not original.odd_braces:
        faults += _odd_braces(prose)
        was, now = original.kept_placeholders, prose.kept_placeholders
    if not any(_odd_tags(project, original)):
        faults += _odd_tags(project, prose)
        was, now = was | original.kept_tags, now | prose.kept_tags
    if faults:
        return faults[0]
    lost, gained = _only_in_each(was, now)
    said = [
        f"{verb} {listing(map(shown, found))}, which the English {has}"
        for verb, found, has in (("has", gained, "does not"), ("lacks", lost, "has"))
        if found
    ]
    if not said:
        return None
    cure = "Copy placeholders and tags from the English as they are. They may move, but are not translated."
    return Fault(next(iter(gained), ""), f"It {', and '.join(said)}.", cure)
