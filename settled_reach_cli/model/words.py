"""The words of a text, and the names of the cast."""

import re

from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.grouping import indexed
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import is_plain, read_prose, without, without_markup

WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_START = re.compile(r"(?:^|[.!?…:\n\]—–“‘\"(*]|\s')[\W_]*$")
_TITLES = frozenset(
    "mr mrs ms miss dr doc doctor sir dame lord lady captain chief officer inspector sergeant commander father mother "
    "sister brother aunt uncle old young little big the of van von de del la le".split()
)
_AS_A_SUBJECT = re.compile(r"['’]s\b|[,?]| (?:has|had|is|was|says|said|told|wants|knows|and|never|always|\w+ed)\b")
_ALSO_WORDS = frozenset(
    "april art ash august bill bishop brook chance chase clay cliff cook dawn day drew dusty faith flint frank frost "
    "grace grant grey guy hope hunter ivy jack joy june mark marsh max may miles night page pat penny ray reed rich "
    "rob rose sage sky snow spike stone storm sue summer wade ward will winter wood".split()
)
_OPENERS = frozenset(
    "and but so or if then maybe perhaps ask tell find is was did does has can will would even only not why where when "
    "what who how with for about poor".split()
)
_CAPITALISED = re.compile(r"(?<=[\w,] )[^\W\d_a-z][^\W\d_]+")
_WORD_BEFORE = re.compile(rf"({WORD.pattern}) $")
_WORD_AFTER = re.compile(rf" ({WORD.pattern})")


def prose_only(text: str) -> str:
    """Return the text without its placeholders and markup, which are no words of English."""
    if is_plain(text):
        return text
    text = without_markup(text)
    return without(text, read_prose(text).placeholders, "0")


def starts_sentence(text: str, at: int) -> bool:
    return bool(_SENTENCE_START.search(text[max(0, at - 20) : at]))


def _jobs(project: Project) -> set[str]:
    return {word for role in project.roles for word in WORD.findall(role.casefold())}


def cast_names(project: Project) -> dict[str, list[Npc]]:
    """Return each capitalised word that names an NPC, with those whom it names. A title or a job names nobody."""
    plain = _TITLES | _jobs(project)

    def names(npc: Npc) -> list[str]:
        words = [*WORD.findall(npc.name), *(each.capitalize() for each in npc.aliases if each.isalpha())]
        return [word for word in words if len(word) > 1 and word[0].isupper() and word.casefold() not in plain]

    return indexed(project.npcs.values(), names)


def _lower_case_words(project: Project) -> frozenset[str]:
    return frozenset(filter(str.islower, {word for line in project.lines for word in WORD.findall(line.text)}))


def may_be_a_word(project: Project, text: str, start: int, end: int) -> bool:
    """Return whether a name may have its capital only because it starts the sentence, as in "Hope so"."""
    if not starts_sentence(text, start) or _AS_A_SUBJECT.match(text, end):
        return False
    word = text[start:end].lower()
    return word in _ALSO_WORDS or word in project.cached(_lower_case_words)


def named_in(project: Project, text: str) -> dict[str, bool]:
    """Return the id of each NPC whom the text may name, with whether it surely does."""
    cast, found = project.cached(cast_names), dict[str, bool]()
    if cast.keys().isdisjoint(WORD.findall(text)):
        return found
    text = prose_only(text)
    for match in (each for each in WORD.finditer(text) if each[0] in cast and not _follows_a_name(project, each)):
        in_full = [npc for npc in cast[match[0]] if _is_full_name(match, npc)]
        npcs = in_full or cast[match[0]]
        is_sure = len(npcs) == 1 and (bool(in_full) or _stands_alone(project, match, npcs[0]))
        for npc in npcs:
            found[npc.id] = is_sure or found.get(npc.id, False)
    return found


def _other_names(project: Project) -> set[str]:
    """Return the words that have a capital in mid-sentence, and are no title, job, plain word or name in the cast."""
    texts = (*(each.text for each in project.lines), *(each.description for each in project.facts.values()))
    found = {x[0] for text in texts for x in _CAPITALISED.finditer(text) if x[0].istitle()}
    plain = {*_TITLES, *_OPENERS, *_jobs(project), *project.cached(_lower_case_words)}
    return {each for each in found if each.lower() not in plain} - project.cached(cast_names).keys()


def _follows_a_name(project: Project, word: re.Match[str]) -> bool:
    before = _WORD_BEFORE.search(word.string, 0, word.start())
    return bool(before and before[1].istitle() and before[1] in project.cached(_other_names))


def _is_full_name(word: re.Match[str], npc: Npc) -> bool:
    if word[0] == npc.name or word[0] not in npc.name:
        return False
    start = word.start() - npc.name.index(word[0])
    return (
        start >= 0
        and word.string.startswith(npc.name, start)
        and not word.string[start + len(npc.name) :][:1].isalnum()
    )


def _stands_alone(project: Project, word: re.Match[str], npc: Npc) -> bool:
    """Return whether it is a word of their name, and no part of another, as in "Anton Brask" or "Brask Street"."""
    text, (start, end) = word.string, word.span()
    if word[0] not in npc.name or may_be_a_word(project, text, start, end):
        return False
    before, after = _WORD_BEFORE.search(text, 0, start), _WORD_AFTER.match(text, end)
    if after and after[1].istitle() and after[1] != "I":
        return False
    if not before or not before[1].istitle() or (other := before[1].lower()) in _TITLES | _jobs(project):
        return not before or before[1].lower() != "the"
    is_plain = other in _OPENERS or other in project.cached(_lower_case_words)
    return is_plain and starts_sentence(text, before.start())
