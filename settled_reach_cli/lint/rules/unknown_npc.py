"""An NPC is named who is not in the registry.

An NPC may be named by their id, by the id without `npc:`, or by an alias.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import ADA, HELLO
from settled_reach_cli.lint.rule import Problems, Rule, mentions_of, nearest_to_each, respelling
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import NPC_PREFIX, Severity
from settled_reach_cli.model.wording import shown

BAD = ADA + HELLO.replace("role: pilot", "npc: adda")
GOOD = BAD.replace("adda", "ada")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    if project.has_unopened_file:
        return
    unknown = project.used_names("npc") - project.npc_ids.keys() - _maybe_registered(project)
    meant = nearest_to_each(unknown, project.npc_ids, cutoff=75)
    for mention in mentions_of(project, "npc", meant):
        best = meant[mention.name]
        add = "add them under `npcs:`, or give an NPC this alias."
        message = f"There is no NPC {shown(mention.name)} in the registry."
        cure = f"Did you mean `{best}`? If not, {add}" if best else f"Correct the name, {add}"
        yield RULE.problem(mention.origin, message, cure, mention.line_id, fix=respelling(project, mention, best))


def _maybe_registered(project: Project) -> set[str]:
    bare = {word.removeprefix(NPC_PREFIX) for word in project.unread_words("npcs")}
    return bare | {NPC_PREFIX + word for word in bare}


RULE = Rule("unknown-npc", Severity.ERROR, __doc__, BAD, GOOD, check, needs_registry=True)
