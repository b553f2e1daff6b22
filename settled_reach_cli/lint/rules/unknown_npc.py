from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule, mentions_of, nearest_to_each, respelling
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import NPC_PREFIX, Severity
from settled_reach_cli.model.wording import respelt, shown

BAD = """\
npcs:
  - id: npc:ada
    name: Ada
    role: pilot
npc: adda
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
"""
GOOD = """\
npcs:
  - id: npc:ada
    name: Ada
    role: pilot
npc: ada
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
"""


def check(analysis: Analysis) -> Iterator[Problem]:
    project = analysis.project
    if project.has_unopened_file:
        return
    unknown = project.used_names("npc") - project.npc_ids.keys() - _maybe_registered(project)
    meant = nearest_to_each(unknown, project.npc_ids, cutoff=75)
    for mention in mentions_of(project, "npc", meant):
        best = meant[mention.name]
        add = "add them under `npcs:`, or give an NPC this alias."
        yield Problem(
            "unknown-npc",
            mention.origin,
            f"There is no NPC {shown(mention.name)} in the registry.",
            f"Did you mean `{best[0]}`? If not, {add}" if best else f"Correct the name, {add}",
            mention.line_id,
            fix=respelling(project, mention, best[0], safe=bool(respelt(mention.name, best))) if best else None,
        )


def _maybe_registered(project: Project) -> set[str]:
    bare = {word.removeprefix(NPC_PREFIX) for word in project.unread_words("npcs")}
    return bare | {NPC_PREFIX + word for word in bare}


RULE = Rule(
    name="unknown-npc",
    severity=Severity.ERROR,
    summary="An NPC is named who is not in the registry.",
    explanation=("An NPC may be named by their id, by the id without `npc:`, or by an alias."),
    bad=BAD,
    good=GOOD,
    check=check,
    needs_registry=True,
)
