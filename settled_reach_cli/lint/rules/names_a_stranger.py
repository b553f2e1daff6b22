from settled_reach_cli.analysis.checks.speech import named_strangers
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.vocabulary import Severity

BAD = """\
npcs:
  - id: npc:ada
    name: Ada Brill
    role: pilot
lines:
  - id: ada_waits
    role: pilot
    text: "Tide's turning."
    access: [public]
    situation: [routine]
  - id: wonder_about_the_ferry
    character: detective
    trigger: time_idle
    text: "I wonder what Ada is waiting for."
"""
GOOD = f"""{BAD}\
    prerequisites:
      played: [ada_waits]
"""

RULE = Rule(
    name="names-a-stranger",
    severity=Severity.WARNING,
    summary="A thought or an option can name someone whom the character has not met, seen or heard of.",
    explanation=(
        "A name is the full name, or one capitalised word of it that is unique in the cast and stands beside no other "
        "name. The character has heard of anyone who may be named by a line that has played, or by the description "
        "of an event that has, or of a fact that they know. It is quiet if the line's `npc` or `prerequisites` name "
        "that NPC, or if the line introduces them, by an effect or by granting a fact that names them."
    ),
    bad=BAD,
    good=GOOD,
    search=named_strangers,
    reads_words=True,
)
