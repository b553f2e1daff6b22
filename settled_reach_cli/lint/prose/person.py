"""Whether a name is used of someone else. It goes by the words around it, so it is a guess."""

import re

from settled_reach_cli.lint.prose.words import WORD, starts_sentence
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.project import Project

_TITLE = r"\W+(?:[A-Z]\w*\.? ){0,2}$"
_I_AM = re.compile(rf"\b(?i:i['’]m|i am|name['’]s|name is|calls? me|it['’]s me|i,){_TITLE}")
_IT_IS = re.compile(rf"\b(?i:this is|it['’]s){_TITLE}")
_AND_NO_MORE = re.compile(r"\s*(?:[.!—–…]|$|, (?:by the way|remember|over)\b)")
_ON_A_CALL = re.compile(r",? (?:here|speaking)\s*(?:[.,!?—–…]|$)")
_AS_A_GREETING = re.compile(r"(?:,(?: \w+){1,3})?[.!]")  # "Ada Brill, dock crew."
_SOMEONE_ELSE = re.compile(r"\b(?:he|she|him|her|his|hers)\b", re.I)
_AS_A_SUBJECT = re.compile(r"['’]s\b|[,?]| (?:has|had|is|was|says|said|told|wants|knows|and|never|always|\w+ed)\b")
_MONTHS = ("April", "May", "June", "August")
_ALSO_WORDS = frozenset(
    "april art ash august bill bishop brook chance chase clay cliff cook dawn day drew dusty faith flint frank frost "
    "grace grant grey guy hope hunter ivy jack joy june mark marsh max may miles night page pat penny ray reed rich "
    "rob rose sage sky snow spike stone storm sue summer wade ward will winter wood".split()
)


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
    if is_first and (name.lower() in _ALSO_WORDS or name.lower() in project.cached(_lower_case_words)):
        return bool(_AS_A_SUBJECT.match(text, end))
    return True


def _lower_case_words(project: Project) -> frozenset[str]:
    return frozenset(filter(str.islower, {word for line in project.lines for word in WORD.findall(line.text)}))
