"""A fact is used that is not in the catalog.

Nothing will ever teach a misspelt or deleted fact, so a line that needs it never plays.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import GATE_SHUT, HELLO, needing
from settled_reach_cli.lint.rule import Problems, Rule, mentions_of, nearest_to_each, respelling
from settled_reach_cli.model.project import is_reserved
from settled_reach_cli.model.vocabulary import FACT_TOPIC, Severity
from settled_reach_cli.model.wording import respelt, shown

BAD = GATE_SHUT + HELLO + needing("suspects", "world.gate_shot")
GOOD = BAD.replace("gate_shot", "gate_shut")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    unknown = project.used_names("fact") - project.facts.keys() - project.unread_words("facts")
    if any(not each.words and each.place.path.startswith(project.config.fact_catalog) for each in project.unread):
        return  # a part of the catalog could not even be opened, so any fact may be in it
    # Where it is the catalog's spelling that is malformed, that is the one finding.
    malformed = [name for name in project.facts if not FACT_TOPIC.fullmatch(name.partition(".")[2])] if unknown else []
    unknown = {name for name in unknown if not respelt(name, malformed)}
    meant = nearest_to_each([name for name in unknown if not is_reserved(name)], project.facts, cutoff=85)
    for mention in mentions_of(project, "fact", meant):
        name, best = mention.name, meant[mention.name]
        add = f"add it with `sr new fact {name if '.' in name else 'CATEGORY.' + name}`."
        category, dot, _ = name.partition(".")
        if dot and category not in project.known["category"]:
            add = f"first declare the category {shown(category)} under `vocabulary: categories` in sr.yaml."
        message = f"{shown(name)} is not in the {'bundled ' if 'facts' in project.inferred else ''}fact catalog."
        cure = f"Did you mean `{best}`? If it is new, {add}" if best else f"Correct it, or {add}"
        yield RULE.problem(mention.origin, message, cure, mention.line_id, fix=respelling(project, mention, best))


RULE = Rule("unknown-fact", Severity.ERROR, __doc__, BAD, GOOD, check)
