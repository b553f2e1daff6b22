"""A line for one character needs a fact catalogued for another.

Either the line or the catalog has the wrong character, or a similar fact was meant.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import DETECTIVE, GATE_SHUT, needing, thinks
from settled_reach_cli.lint.rule import Problems, Rule, line_id
from settled_reach_cli.model.blocks import placed
from settled_reach_cli.model.content import Line, LineOrEvent, Promise
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing

_THOUGHT = DETECTIVE + thinks("idle_gate", "Shut. Naturally.") + needing("suspects")
BAD = GATE_SHUT + "    characters: [smuggler]\n" + _THOUGHT
GOOD = BAD.replace("[smuggler]", "[smuggler, detective]")


def check(analysis: Analysis) -> Problems:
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
                yield RULE.problem(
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


RULE = Rule("fact-wrong-character", Severity.WARNING, __doc__, BAD, GOOD, check)
