from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule, mentions_of, nearest_to_each, respelling
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import is_reserved
from settled_reach_cli.model.vocabulary import FACT_TOPIC, Severity
from settled_reach_cli.model.wording import respelt, shown

BAD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    prerequisites:
      facts: [{fact_id: world.gate_shot, min_confidence: suspects}]
"""
GOOD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
    prerequisites:
      facts: [{fact_id: world.gate_shut, min_confidence: suspects}]
"""


def check(analysis: Analysis) -> Iterator[Problem]:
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
        yield Problem(
            "unknown-fact",
            mention.origin,
            f"{shown(name)} is not in the {'bundled ' if 'facts' in project.inferred else ''}fact catalog.",
            f"Did you mean `{best[0]}`? If it is new, {add}" if best else f"Correct it, or {add}",
            mention.line_id,
            fix=respelling(project, mention, best[0], safe=bool(respelt(name, best))) if best else None,
        )


RULE = Rule(
    name="unknown-fact",
    severity=Severity.ERROR,
    summary="A fact is used that is not in the catalog.",
    explanation=("Nothing will ever teach a misspelt or deleted fact, so a line that needs it never plays."),
    bad=BAD,
    good=GOOD,
    check=check,
)
