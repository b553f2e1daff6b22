"""Whether a name is used of someone else. It goes by the words around it, so it is a guess."""

import re

from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.words import WORD, may_be_a_word, starts_sentence

_TITLE = r"\W+(?:[A-Z]\w*\.? ){0,2}$"
_I_AM = re.compile(rf"\b(?i:i['’]m|i am|name['’]s|name is|calls? me|it['’]s me|i,){_TITLE}")
_IT_IS = re.compile(rf"\b(?i:this is|it['’]s){_TITLE}")
_AND_NO_MORE = re.compile(r"\s*(?:[.!—–…]|$|, (?:by the way|remember|over)\b)")
_ON_A_CALL = re.compile(r",? (?:here|speaking)\s*(?:[.,!?—–…]|$)")
_AS_A_GREETING = re.compile(r"(?:,(?: \w+){1,3})?[.!]")  # "Ada Brill, dock crew."
_SOMEONE_ELSE = re.compile(r"\b(?:he|she|him|her|his|hers)\b", re.I)
_MONTHS = ("April", "May", "June", "August")


def end_of_name(text: str, at: int, npc: Npc) -> int:
    """Return where the name ends, if more of it follows the word that ends at `at`."""
    for word in WORD.findall(npc.name):
        if text.startswith(f" {word}", at):
            at += 1 + len(word)
    return at


def is_third_person(project: Project, text: str, start: int, end: int) -> bool:
    before, is_first = text[max(0, start - 60) : start], starts_sentence(text, start)
    if _I_AM.search(before):
        return text.startswith(("'s", "’s"), end)
    if _IT_IS.search(before) and _AND_NO_MORE.match(text, end):
        return False
    if is_first and _ON_A_CALL.match(text, end):
        return False
    if not WORD.search(text, 0, start) and _AS_A_GREETING.match(text, end):
        return bool(_SOMEONE_ELSE.search(text))
    name = text[start:end]
    if name in _MONTHS and before.endswith((" in ", " since ", " last ", " next ", " until ", " by ")):
        return False
    return not may_be_a_word(project, text, start, end)
