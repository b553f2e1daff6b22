"""An attribute key is misspelt, or a value is not one that it may hold.

A key one slip away from a known one is taken for a typo. Values are checked only for keys that list their `values`
under `attributes`.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO, prerequisite
from settled_reach_cli.lint.rule import Problems, Rule, mentions_of, near_misses, respelling
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import did_you_mean, listing, shown

BAD = HELLO + prerequisite("entity_attributes: [{entity: npc:ada, key: behaviour_flags, value: jumpy}]")
GOOD = BAD.replace("behaviour", "behavior")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    known, unsure = project.known["attribute_key"], project.unread_words("attributes")
    meant = near_misses(project.used_names("attribute_key").difference(known, unsure), known)
    for mention in mentions_of(project, "attribute_key", meant):
        best = meant[mention.name]
        message = f"{shown(mention.name)} is not a known attribute key."
        cure = f"Did you mean `{best}`? If it really is another key, declare it under `attributes:`."
        yield RULE.problem(mention.origin, message, cure, mention.line_id, fix=respelling(project, mention, best))
    legal = {key: each.values for key, each in project.attributes.items() if each.values}
    wrong = {pair for pair in project.used_names("attribute") if _is_illegal(pair, legal)}
    for mention in mentions_of(project, "attribute", wrong):
        key, _, value = mention.name.partition("=")
        message = f"{shown(value)} is not one of {key}'s values."
        cure = did_you_mean(value, legal[key], f"Use {listing(legal[key], 'or', 10)}.")
        cure += " To allow it, add it to the key's `values`."
        yield RULE.problem(mention.origin, message, cure, mention.line_id)


def _is_illegal(pair: str, legal: dict[str, tuple[str, ...]]) -> bool:
    key, _, value = pair.partition("=")
    return key in legal and value not in legal[key]


RULE = Rule("unknown-attribute", Severity.ERROR, __doc__, BAD, GOOD, check)
