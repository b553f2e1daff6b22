from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule, mentions_of, respelling
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import did_you_mean, listing, near_miss, respelt, shown

BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    prerequisites:
      entity_attributes: [{entity: npc:ada, key: behaviour_flags, value: jumpy}]
"""
GOOD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    prerequisites:
      entity_attributes: [{entity: npc:ada, key: behavior_flags, value: jumpy}]
"""


def check(analysis: Analysis) -> Iterator[Problem]:
    project = analysis.project
    known, unsure = project.known["attribute_key"], project.unread_words("attributes")
    meant = {
        name: close
        for name in project.used_names("attribute_key").difference(known, unsure)
        if (close := near_miss(name, known))
    }
    for mention in mentions_of(project, "attribute_key", meant):
        best = meant[mention.name]
        yield Problem(
            "unknown-attribute",
            mention.origin,
            f"{shown(mention.name)} is not a known attribute key.",
            f"Did you mean `{best}`? If it really is another key, declare it under `attributes:`.",
            mention.line_id,
            fix=respelling(project, mention, best, safe=bool(respelt(mention.name, [best]))),
        )
    legal = {key: each.values for key, each in project.attributes.items() if each.values}
    wrong = {pair for pair in project.used_names("attribute") if _is_illegal(pair, legal)}
    for mention in mentions_of(project, "attribute", wrong):
        key, _, value = mention.name.partition("=")
        cure = (
            did_you_mean(value, legal[key], f"Use {listing(legal[key], 'or', 10)}.")
            + " To allow it, add it to the key's `values`."
        )
        yield Problem(
            "unknown-attribute", mention.origin, f"{shown(value)} is not one of {key}'s values.", cure, mention.line_id
        )


def _is_illegal(pair: str, legal: dict[str, tuple[str, ...]]) -> bool:
    key, _, value = pair.partition("=")
    return key in legal and value not in legal[key]


RULE = Rule(
    name="unknown-attribute",
    severity=Severity.ERROR,
    summary="An attribute key is misspelt, or a value is not one that it may hold.",
    explanation=(
        "A key one slip away from a known one is taken for a typo. Values are checked only for keys that "
        "list their `values` under `attributes`."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
)
