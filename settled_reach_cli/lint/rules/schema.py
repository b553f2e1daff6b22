from collections.abc import Collection, Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.mismatches import mismatches
from settled_reach_cli.lint.rule import Rule, all_rules, from_loading, mentions_of, respelling
from settled_reach_cli.model.file_names import items_that_name_files, unfit_names
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, near_miss, nearest, respelt, shown

BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [Public]
    situation: [routine]
"""
GOOD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
"""


def check(analysis: Analysis) -> Iterator[Problem]:
    project = analysis.project
    yield from from_loading("schema")(analysis)
    yield from mismatches(project)
    for kind, items in items_that_name_files(project).items():
        for name, message, cure in unfit_names(items):
            yield Problem("schema", items[name].origin.at("id"), message, cure, name if kind == "line" else None)
    for kind in ("mood", "trigger", "topic"):
        known = project.known[kind]
        meant = {
            name: close
            for name in project.used_names(kind).difference(known)
            if known and (close := near_miss(name, known))
        }
        yield from _misspelt(
            project, kind, meant, f"If it really is another {kind}, declare it under `vocabulary` in sr.yaml."
        )
    unknown = project.used_names("character") - project.characters.keys() - project.unread_words("characters")
    yield from _misspelt(
        project,
        "character",
        _closest(unknown, project.characters),
        f"The characters are {listing(project.characters)}.",
    )
    yield from _misspelt(
        project,
        "rule",
        _closest(project.used_names("rule") - all_rules().keys(), all_rules()),
        "`sr rule` lists them.",
    )


def _closest(names: set[str], known: Collection[str]) -> dict[str, str]:
    return {name: next(iter(nearest(name, known)), "") for name in names}


def _misspelt(project: Project, kind: str, meant: dict[str, str], otherwise: str) -> Iterator[Problem]:
    for mention in mentions_of(project, kind, meant):
        best = meant[mention.name]
        same = bool(best and respelt(mention.name, [best]))
        yield Problem(
            "schema",
            mention.origin,
            f"The game reads `{best}`, not {shown(mention.name)}."
            if same
            else f"{shown(mention.name)} is not a known {kind}.",
            f"Write `{best}`." if same else f"Did you mean `{best}`? {otherwise}" if best else otherwise,
            mention.line_id,
            fix=respelling(project, mention, best, safe=same) if best else None,
            subject=mention.name,
        )


RULE = Rule(
    name="schema",
    severity=Severity.ERROR,
    summary="A key is missing, or a value or a file's name has the wrong type or spelling.",
    explanation=(
        "Access, trust, levels, relationships and situations are closed lists, and the game reads only "
        "their exact spelling. Moods, triggers and declared topics are open, but a near miss of a known "
        "one is taken for a typo. The id of a line, an event or a promise must be able to name a file on every "
        "system. A file that is plainly sr's must have a name that sr reads: `sr.yaml`, not `sr.yml`. A "
        "variable takes only the values of its `range` or `states`, an NPC's line replies only to an option and an "
        "option only to an NPC's line, an option has no `priority` or `weight`, and no step names an automatic event."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
)
