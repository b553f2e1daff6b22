from collections.abc import Iterator

from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.lint.rule import Rule, line_id
from settled_reach_cli.model.content import Event
from settled_reach_cli.model.problems import Problem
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


def check(survey: Survey) -> Iterator[Problem]:
    project = survey.project
    owned = {
        fact.id: fact.characters
        for fact in project.facts.values()
        if fact.characters and set(fact.characters) <= project.characters.keys()
    }
    for name, owners in owned.items():
        for item in project.needed_by.get(name, ()):
            audience = item.characters if isinstance(item, Event) else (item.when.character,)
            strangers = [
                each
                for each in audience
                if each in project.characters and each not in owners and name not in project.character(each).knows
            ]
            if audience and len(strangers) == len(audience):
                index = [need.fact for need in item.needs].index(name)
                yield Problem(
                    "fact-wrong-character",
                    item.origin.at("prerequisites", "facts", index, "fact_id"),
                    f"This is for the {listing(strangers)}, but {name} is catalogued for the {listing(owners)}.",
                    f"Use another fact, or add {listing(strangers)} to the fact's `characters`.",
                    line_id(item),
                )


RULE = Rule(
    name="fact-wrong-character",
    severity=Severity.WARNING,
    summary="A line for one character needs a fact catalogued for another.",
    explanation=("Either the line or the catalog has the wrong character, or a similar fact was meant."),
    bad=BAD,
    good=GOOD,
    check=check,
)
