"""A line that a role shares names an NPC who can say it.

A line with a `role` and no `npc` is said by everyone in that role, so the NPC would talk about themselves as if they
were someone else. It is let be if its place or its conditions keep it from them, or if they are introducing themselves.
"""

import re
from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Problems, Rule, at_its_subject
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ANY_ROLE, Severity
from settled_reach_cli.model.wording import listing, shown
from settled_reach_cli.model.words import WORD, cast_names, may_be_a_word, prose_only, starts_sentence

BAD = """\
npcs:
  - {id: "npc:ada", name: Ada, role: pilot}
  - {id: "npc:bram", name: Bram, role: pilot}
lines:
  - id: pilot_grumbles
    text: "Ada has the keys again."
    role: pilot
    access: [public]
    situation: [routine]
"""
GOOD = BAD.replace("    role: pilot\n", "    npc: bram\n")
_TITLE = r"\W+(?:[A-Z]\w*\.? ){0,2}$"
_I_AM = re.compile(rf"\b(?i:i['’]m|i am|name['’]s|name is|calls? me|it['’]s me|i,){_TITLE}")
_IT_IS = re.compile(rf"\b(?i:this is|it['’]s){_TITLE}")
_AND_NO_MORE = re.compile(r"\s*(?:[.!—–…]|$|, (?:by the way|remember|over)\b)")
_ON_A_CALL = re.compile(r",? (?:here|speaking)\s*(?:[.,!?—–…]|$)")
_AS_A_GREETING = re.compile(r"(?:,(?: \w+){1,3})?[.!]")  # "Ada Brill, dock crew."
_SOMEONE_ELSE = re.compile(r"\b(?:he|she|him|her|his|hers)\b", re.I)
_MONTHS = ("April", "May", "June", "August")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    shared = [line for line in analysis.lines if not (line.when.npc or line.is_players)]
    names = {name: npcs[0] for name, npcs in project.cached(cast_names).items() if len(npcs) == 1}
    for line in shared:
        if names.keys().isdisjoint(WORD.findall(line.text)):
            continue
        able = analysis.speakers.of(line).relationships
        for name, npc in _spoken_of(project, line, names):
            if npc.id in able:
                yield _problem(line, name, npc, [project.npcs[each] for each in able if each != npc.id])
                break


def _spoken_of(project: Project, line: Line, names: dict[str, Npc]) -> Iterator[tuple[str, Npc]]:
    """Yield each name that the line has in the third person, with whose it is."""
    text = prose_only(line.text)
    done = 0
    for match in WORD.finditer(text):
        npc = names.get(match[0])
        # With no registry, the NPC whom a line is named after is only a guess from that very name.
        if not npc or match.start() < done or project.owners.get(line.id) == npc.id:
            continue
        done = _end_of_name(text, match.end(), npc)
        if _is_third_person(project, text, match.start(), done):
            yield match[0], npc


def _problem(line: Line, name: str, npc: Npc, others: list[Npc]) -> Problem:
    pool = "everyone's" if line.when.role == ANY_ROLE else f"any {line.when.role}'s"
    cure = "Reword it, or move it to another role."
    if others:
        keys = (f"`npc: {each.short}`" for each in others[:3])
        cure = f"Reword it, or give it to someone else: {listing(keys, 'or')}."
    message = f"It speaks of {shown(name)}, but it is {pool} line, so {npc.name} can say it."
    return RULE.problem(line.origin.at("text"), message, cure, line.id, subject=name)


def _end_of_name(text: str, at: int, npc: Npc) -> int:
    """Return where the name ends, if more of it follows the word that ends at `at`."""
    for word in WORD.findall(npc.name):
        if text.startswith(f" {word}", at):
            at += 1 + len(word)
    return at


def _is_third_person(project: Project, text: str, start: int, end: int) -> bool:
    """Return whether the name is used of someone else. It goes by the words around it, so it is a guess."""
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


RULE = Rule("speaks-of-self", Severity.WARNING, __doc__, BAD, GOOD, check, elaborate=at_its_subject)
