"""A line or a fact is still a placeholder.

Its text or description is TODO, or starts with TODO and a colon. `sr new` leaves these for you to write, and you can
leave your own. The game would show the placeholder to the player.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO, PILOT, says
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.vocabulary import Severity

BAD = PILOT + says("pilot_hello", "TODO: how the pilot hurries people aboard.")
GOOD = HELLO
MARK = "TODO"


def is_unwritten(words: str) -> bool:
    return words.startswith(MARK) and words.partition(":")[0].rstrip() == MARK


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    # Searching the files is much quicker than looking at each line.
    if not any(MARK in file.text for file in project.files.values()):
        return
    for line in project.lines:
        if is_unwritten(line.text):
            cure = f"Put its words in place of the {MARK}, or delete the line."
            yield RULE.problem(line.origin.at("text"), f"{line.id} is not written yet.", cure, line.id)
    for fact in project.facts.values():
        if is_unwritten(fact.description):
            message, cure = f"{fact.id} is not described yet.", f"Say what is known, in place of the {MARK}."
            yield RULE.problem(fact.origin.at("description"), message, cure, subject=fact.id)


RULE = Rule("unwritten", Severity.WARNING, __doc__, BAD, GOOD, check)
