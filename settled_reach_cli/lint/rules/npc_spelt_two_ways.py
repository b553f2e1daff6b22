"""With no registry, two NPCs' full names are a letter apart.

Nothing says who exists, so a misspelt id makes a new person, and a gate on them never opens. The rarer spelling is
reported. With a registry, `unknown-npc` does this job.
"""

import re
from collections import defaultdict
from itertools import permutations

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Problems, Rule, mentions_of
from settled_reach_cli.model.vocabulary import NPC_PREFIX, Severity
from settled_reach_cli.model.wording import near_miss, shown

BAD = """\
character: detective
lines:
  - id: trusts_ada
    text: "Ada would have told me."
    trigger: time_idle
    prerequisites: {relationship: {target: npc:ada-lindqvist, state: friendly}}
  - id: doubts_ada
    text: "Would she, though?"
    trigger: time_idle
    prerequisites: {relationship: {target: npc:ada-lindqvst, state: known}}
"""
GOOD = BAD.replace("lindqvst", "lindqvist")
# Two words of some length. Short or numbered names, such as guard-a and guard-b, are often a letter apart on purpose.
_FULL_NAME = re.compile(r"([^\W\d_]{3,})[-_]([^\W\d_]{4,})")
_NAMESAKES = 50  # more who share a word are a crowd, not a typo


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    written = project.used_names("npc") if "npcs" in project.inferred else set()
    sharing = defaultdict(list)
    for name in sorted({each.removeprefix(NPC_PREFIX) for each in written}):
        for word in match.groups() if (match := _FULL_NAME.fullmatch(name)) else ():
            sharing[word.casefold()].append(name)
    pairs = (pair for names in sharing.values() if len(names) <= _NAMESAKES for pair in permutations(names, 2))
    for name, other in dict.fromkeys(pair for pair in pairs if near_miss(pair[0], [pair[1]])):
        mine, theirs = (list(mentions_of(project, "npc", {each, NPC_PREFIX + each})) for each in (name, other))
        for mention in mine if (len(mine), len(name), name) < (len(theirs), len(other), other) else ():
            message = f"{shown(name)} is one slip away from {shown(other)}, and counts as another person."
            cure = "If they are one person, spell them alike. If not, list both under `npcs:`."
            yield RULE.problem(mention.origin, message, cure, mention.line_id)


RULE = Rule("npc-spelt-two-ways", Severity.WARNING, __doc__, BAD, GOOD, check)
