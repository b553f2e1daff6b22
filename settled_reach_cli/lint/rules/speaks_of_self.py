import re
from collections.abc import Iterator

from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.lint.prose.words import WORD, cast_names, prose_only, starts_sentence
from settled_reach_cli.lint.rule import Rule, at_its_subject
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ANY_ROLE, Severity
from settled_reach_cli.model.wording import listing, shown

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

_INTRODUCING = re.compile(
    r"\b(?i:i['’]m|i am|name['’]s|name is|calls? me|this is|it['’]s me,|i,)\W+(?:[A-Z]\w*\W+){0,2}$"
)
_ON_A_CALL = re.compile(r"(?: [A-Z]\w*)?,? (?:here|speaking)\s*(?:[.,!?—–…]|$)")
_OPENING_NAME = re.compile(r"\W*[A-Z]\w*(?: [A-Z]\w*)?[.,]")  # "Ada Brill. How can I help?"
# What follows a verb, but not a name: "Will you", "Mark the crate", "Hope so".
_AFTER_A_VERB = re.compile(
    r" (?:I|you|he|she|it|we|they|me|him|her|us|them|my|your|his|our|their|the|an?|this|that|so|not|do|up|down)\b"
)


def check(survey: Survey) -> Iterator[Problem]:
    project = survey.project
    shared = [line for line in survey.lines if not (line.when.npc or line.when.trigger or line.when.by_player)]
    names = {name: npcs[0] for name, npcs in project.cached(cast_names).items() if len(npcs) == 1} if shared else {}
    for line in shared if names else ():
        if names.keys().isdisjoint(WORD.findall(line.text)):
            continue
        able = survey.speakers.of(line).relationships
        for name, npc in _spoken_of(project, line, names):
            if npc.id in able:
                yield _problem(line, name, npc, [project.npcs[each] for each in able if each != npc.id])
                break


def _spoken_of(project: Project, line: Line, names: dict[str, Npc]) -> Iterator[tuple[str, Npc]]:
    """Yield each name that the line has in the third person, with whose it is."""
    text = prose_only(line.text)
    opening = _OPENING_NAME.match(text)
    for match in WORD.finditer(text, opening.end() if opening and WORD.findall(opening[0])[0] in names else 0):
        npc = names.get(match[0])
        # With no registry, the NPC whom a line is named after is only a guess from that very name.
        if not npc or project.owners.get(line.id) == npc.id:
            continue
        if _INTRODUCING.search(text, max(0, match.start() - 60), match.start()) and not _is_possessive(match):
            continue
        is_verb = starts_sentence(text, match.start()) and _AFTER_A_VERB.match(text, match.end())
        is_signing_on = starts_sentence(text, match.start()) and _ON_A_CALL.match(text, match.end())
        if not (is_verb or is_signing_on or _follows_first_name(match, names)):
            yield match[0], npc


def _is_possessive(match: re.Match[str]) -> bool:
    return match.string.startswith(("'s", "’s"), match.end())


def _follows_first_name(match: re.Match[str], names: dict[str, Npc]) -> bool:
    """Return whether it ends a whole name, which has been judged by its first word."""
    before = match.string[: match.start()].split()[-1:]
    return bool(before) and before[0].lstrip("“‘\"'(") in names


def _problem(line: Line, name: str, npc: Npc, others: list[Npc]) -> Problem:
    pool = "everyone's" if line.when.role == ANY_ROLE else f"any {line.when.role}'s"
    cure = "Reword it, or move it to another role."
    if others:
        cure = (
            f"Reword it, or give it to someone else: {listing((f'`npc: {each.short}`' for each in others[:3]), 'or')}."
        )
    message = f"It speaks of {shown(name)}, but it is {pool} line, so {npc.name} can say it."
    return Problem("speaks-of-self", line.origin.at("text"), message, cure, line.id, subject=name)


RULE = Rule(
    name="speaks-of-self",
    severity=Severity.INFO,
    summary="A line that a role shares names an NPC who can say it.",
    explanation=(
        "A line with a `role` and no `npc` is said by everyone in that role, so the NPC would talk about themselves as "
        "if they were someone else. It is let be if its place or its conditions keep it from them, or if they are "
        "introducing themselves. New projects make this a warning."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
    elaborate=at_its_subject,
)
