"""The rules that only pass on why the static analysis found that a line or event cannot play."""

from settled_reach_cli.analysis.speakers import Reason
from settled_reach_cli.lint.examples import (
    DETECTIVE,
    GATE_SHUT,
    HELLO,
    QUIET_GATE,
    QUIET_NIGHT,
    granting,
    needing,
    says,
)
from settled_reach_cli.lint.rule import Rule, from_analysis
from settled_reach_cli.model.vocabulary import Severity

_SO_YOU_HEARD = says("pilot_gate", "So you heard.") + needing("knows_of")


UNOBTAINABLE_FACT = Rule(
    "unobtainable-fact",
    Severity.ERROR,
    """A line or event needs a fact at a level that no playthrough reaches.

    Once any line or event grants a fact, that fact comes only from grants, starting knowledge, and NPCs who would share
    it. The finding names the broken link: a grant too low, a cycle, or a source that is dead or another character's.
    Mark a fact `external: true` if game code grants it too. It also fires for a `played`, an `any_of` or a variable's
    value that is out of reach, for a reply to a line that never plays, and for a speaker who is never there.
    """,
    bad=GATE_SHUT + HELLO + granting("suspects") + _SO_YOU_HEARD,
    good=GATE_SHUT + HELLO + granting("knows_of") + _SO_YOU_HEARD,
    check=from_analysis("unobtainable-fact", Reason.OUT_OF_REACH),
)

DORMANT_CHAIN = Rule(
    "dormant-chain",
    Severity.WARNING,
    """A line needs a fact that only dormant lines grant.

    Greetings do not play in the game yet, so neither does anything that waits for what they teach.
    """,
    bad=GATE_SHUT + HELLO.replace("[routine]", "[greeting]") + granting("knows_of") + _SO_YOU_HEARD,
    good=GATE_SHUT + HELLO + granting("knows_of") + _SO_YOU_HEARD,
    check=from_analysis("dormant-chain", Reason.WAITS_ON_GREETING),
)

SHADOWED_LINE = Rule(
    "shadowed-line",
    Severity.WARNING,
    """Whenever this line is eligible, another beats it.

    A thought loses to any eligible thought of higher `priority`, as does an NPC's line to another of theirs, and a
    reply to another reply to the same option. A public greeting loses to a closer one. Several lines may cover it
    between them. Starting knowledge counts, as does any fact that must be learned on the way, since it stays suspected
    for good. A line with `once` or a `cooldown` shadows nothing.
    """,
    bad=GATE_SHUT + DETECTIVE + QUIET_NIGHT + "    priority: 6\n" + QUIET_GATE + needing("knows_of"),
    good=GATE_SHUT + DETECTIVE + QUIET_NIGHT + "    priority: 4\n" + QUIET_GATE + needing("knows_of"),
    check=from_analysis("shadowed-line", Reason.OUTRANKED),
)
