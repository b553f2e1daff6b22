"""A line, event, triangle or variable is named that does not exist.

Scenarios name all four; `played`, `since` and a promise's `never` name lines and events; `replies_to` names lines;
gates and effects name variables; and effects name triangles. This finds a stale name without playing anything.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO
from settled_reach_cli.lint.rule import Problems, Rule, mentions_of
from settled_reach_cli.model.project import ITEMS
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import did_you_mean, near_miss, shown

BAD = HELLO + "scenario: hello\nsteps:\n  - talk: pilot\n    say: pilot_helo\n"
GOOD = BAD.replace("pilot_helo", "pilot_hello")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    if project.has_unopened_file:
        return
    for kind in ("line", "event", "item", "triangle", "variable"):
        nouns = ("line", "event") if kind == "item" else (kind,)
        registries = [ITEMS[noun](project) for noun in nouns]
        unknown = project.used_names(kind).difference(*registries)
        if not unknown:
            continue
        unknown -= project.unread_words(*(noun + "s" for noun in nouns))
        unknown -= {each.id for each in project.unread if each.section != "promises"}
        known, what = [name for registry in registries for name in registry], " or ".join(nouns)
        for mention in mentions_of(project, kind, unknown):
            if not mention.declares:
                otherwise = f"Correct the name, or add the {what}."
                if kind == "variable":
                    declaring = f"`variables: [{{id: {mention.name}, range: [0, 3]}}]`, or with `states`"
                    otherwise = f"Declare it at the top of a file: {declaring}."
                close = near_miss(mention.name, known)
                cure = f"Did you mean `{close}`?" if close else did_you_mean(mention.name, known, otherwise)
                if kind == "item" and mention.name in project.facts:
                    cure = f"That is a fact. A block asks for one with `facts: [{{fact_id: {mention.name}}}]`."
                elif "replies_to" in mention.origin.pointer and mention.name in project.events:
                    cure = f"That is an event. To wait for it, write `prerequisites: {{played: {mention.name}}}`."
                yield RULE.problem(mention.origin, f"There is no {what} {shown(mention.name)}.", cure, mention.line_id)


RULE = Rule("unknown-id", Severity.ERROR, __doc__, BAD, GOOD, check)
