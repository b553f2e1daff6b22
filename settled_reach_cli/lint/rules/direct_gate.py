"""A line is gated on a fact at `direct`.

That level fades a game minute after it is set, so the line will hardly ever play. It is fine for a fact whose
`typical_confidence` is `direct`, and on an automatic event.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import GATE_SHUT, HELLO, needing
from settled_reach_cli.lint.rule import Problems, Rule, line_id
from settled_reach_cli.model.blocks import placed
from settled_reach_cli.model.vocabulary import Level, Severity

BAD = GATE_SHUT + HELLO + needing("direct")
GOOD = BAD.replace("direct", "knows_details")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    nested = (gate for uses in project.nested_facts.values() for _, gate, _ in uses)
    npcs = [(npc.origin, npc.gates, None) for npc in project.npcs.values() if npc.origin and npc.gates]
    if not npcs and Level.DIRECT not in {gate.level for gate in (*project.needs, *nested)}:
        return
    unsure = project.unread_words("facts")
    fleeting = {fact.id for fact in project.facts.values() if Level.DIRECT not in fact.typical} - unsure
    at_once = {event.origin for event in project.automatic_events}  # these do not wait for the player
    items = [(item.origin, item.gates, line_id(item)) for item in project.gated if item.origin not in at_once]
    for origin, gates, name in (*items, *npcs):
        for gate, holder, index, helps in placed(gates):
            is_fleeting = any(need.level == Level.DIRECT and need.fact in fleeting for need in gate.needs)
            if helps and gate.is_simple and is_fleeting:
                yield RULE.problem(
                    origin.at("prerequisites", *holder, "facts", index, "min_confidence"),
                    f"{'This block' if holder else 'It'} needs {gate}, which lasts only a game minute.",
                    "Use `knows_details`, or add direct to the fact's `typical_confidence` if that moment is "
                    "the point.",
                    name,
                )


RULE = Rule("direct-gate", Severity.WARNING, __doc__, BAD, GOOD, check)
