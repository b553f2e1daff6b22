"""A fact's id is not category.snake_case in a known category.

The categories are investigation, awareness, behavioral, knowledge, contraband, location, relationship, social and
world. Add more under `vocabulary: categories` in sr.yaml.
"""

import re

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import GATE_SHUT
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.vocabulary import FACT_TOPIC, RESERVED_CATEGORY, Severity
from settled_reach_cli.model.wording import did_you_mean, listing, shown

BAD = GATE_SHUT.replace("gate_shut", "Gate-Shut")
GOOD = GATE_SHUT


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    categories = project.known["category"]
    broken = {each.id for each in project.unread if each.section == "facts"}
    for fact in project.facts.values():
        category, dot, topic = fact.id.partition(".")
        is_sound = category in categories and FACT_TOPIC.fullmatch(topic)
        if is_sound or category == RESERVED_CATEGORY or fact.id in broken:
            continue
        if dot and category not in categories:
            message = f"{shown(category)} is not a category of facts."
            cure = did_you_mean(category, categories, f"Use {listing(categories, 'or')}.")
            cure += " More can be added under `vocabulary: categories` in sr.yaml."
        else:
            words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", topic if dot else category).lower())
            message = f"{shown(fact.id)} is not written as category.snake_case."
            cure = f"Rename it to `{category if dot else 'CATEGORY'}.{'_'.join(words) or 'topic'}`."
        yield RULE.problem(fact.origin.at("id"), message, cure, subject=category)


RULE = Rule("fact-id-format", Severity.ERROR, __doc__, BAD, GOOD, check)
