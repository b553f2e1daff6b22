from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule, line_id
from settled_reach_cli.model.content import Line, LineOrEvent, Promise
from settled_reach_cli.model.gate_places import placed
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing

BAD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
    characters: [smuggler]
character: detective
lines:
  - id: idle_gate
    text: "Shut. Naturally."
    trigger: time_idle
    prerequisites:
      facts: [{fact_id: world.gate_shut, min_confidence: suspects}]
"""
GOOD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
    characters: [smuggler, detective]
character: detective
lines:
  - id: idle_gate
    text: "Shut. Naturally."
    trigger: time_idle
    prerequisites:
      facts: [{fact_id: world.gate_shut, min_confidence: suspects}]
"""


def check(analysis: Analysis) -> Iterator[Problem]:
    project = analysis.project
    owned = {
        fact.id: fact.characters
        for fact in project.facts.values()
        if fact.characters and set(fact.characters) <= project.characters.keys()
    }
    for name, owners in owned.items():
        for item in _asking(project, name):
            audience = (item.when.character,) if isinstance(item, Line) else item.characters
            strangers = [
                each
                for each in audience
                if each in project.characters and each not in owners and name not in project.character(each).knows
            ]
            if audience and len(strangers) == len(audience) and (place := _place(item, name)):
                yield Problem(
                    "fact-wrong-character",
                    place,
                    f"This is for the {listing(strangers)}, but {name} is catalogued for the {listing(owners)}.",
                    f"Use another fact, or add {listing(strangers)} to the fact's `characters`.",
                    None if isinstance(item, Promise) else line_id(item),
                )


def _asking(project: Project, fact: str) -> list[LineOrEvent | Promise]:
    items: list[LineOrEvent | Promise] = [*project.needed_by.get(fact, ())]
    if nested := project.nested_facts.get(fact):
        items = list({item.origin: item for item in (*items, *(item for item, _, _ in nested))}.values())
    # That a character never hears a line before learning another's fact is a fair thing to promise.
    return [*items, *(each for each in project.promises_on.get(fact, ()) if each.can_always)]


def _place(item: LineOrEvent | Promise, fact: str) -> Origin | None:
    """Return where the item first asks whether the character knows the fact."""
    key, block = ("can_always", item.can_always or ()) if isinstance(item, Promise) else ("prerequisites", item.gates)
    for gate, holder, index, _ in placed(block):
        if gate.is_simple and any(need.fact == fact for need in gate.needs):
            return item.origin.at(key, *holder, "facts", index, "fact_id")
    return None


RULE = Rule(
    name="fact-wrong-character",
    severity=Severity.WARNING,
    summary="A line for one character needs a fact catalogued for another.",
    explanation=("Either the line or the catalog has the wrong character, or a similar fact was meant."),
    bad=BAD,
    good=GOOD,
    check=check,
)
