from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.prose.person import end_of_name, is_third_person
from settled_reach_cli.lint.rule import Rule, at_its_subject
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ANY_ROLE, Severity
from settled_reach_cli.model.wording import listing, shown
from settled_reach_cli.model.words import WORD, cast_names, prose_only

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


def check(analysis: Analysis) -> Iterator[Problem]:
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
        done = end_of_name(text, match.end(), npc)
        if is_third_person(project, text, match.start(), done):
            yield match[0], npc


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
    severity=Severity.WARNING,
    summary="A line that a role shares names an NPC who can say it.",
    explanation=(
        "A line with a `role` and no `npc` is said by everyone in that role, so the NPC would talk about themselves as "
        "if they were someone else. It is let be if its place or its conditions keep it from them, or if they are "
        "introducing themselves."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
    elaborate=at_its_subject,
)
