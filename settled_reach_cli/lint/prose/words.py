"""The words of a text, and the names of the cast."""

import re
from collections import defaultdict

from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import PLAIN, read_prose, without

WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_START = re.compile(r"(?:^|[.!?…:\n\]—–“‘\"(*]|\s')[\W_]*$")
_TITLES = frozenset(
    "mr mrs ms miss dr doc doctor sir dame lord lady captain chief officer inspector sergeant commander father mother "
    "sister brother aunt uncle old young little big the of van von de del la le".split()
)


def prose_only(text: str) -> str:
    """Return the text without its placeholders and markup, which are no words of English."""
    prose = read_prose(text)
    if prose is PLAIN:
        return text
    text = without(text, prose.tags)
    return without(text, read_prose(text).placeholders, "0")


def starts_sentence(text: str, at: int) -> bool:
    return bool(_SENTENCE_START.search(text[max(0, at - 20) : at]))


def cast_names(project: Project) -> dict[str, list[Npc]]:
    """Return each capitalised word that names an NPC, with those whom it names. A title or a job names nobody."""
    jobs = {word for role in project.roles for word in WORD.findall(role.casefold())}
    found: dict[str, list[Npc]] = defaultdict(list)
    for npc in project.npcs.values():
        aliases = (each.capitalize() for each in npc.aliases if each.isalpha())
        for word in dict.fromkeys([*WORD.findall(npc.name), *aliases]):
            if len(word) > 1 and word[0].isupper() and word.casefold() not in _TITLES and word.casefold() not in jobs:
                found[word].append(npc)
    return dict(found)
