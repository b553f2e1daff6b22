"""An NPC can be confronted, and has no reply.

A reply has `confrontation` among its situations, and either no outcome or the one that the NPC's tolerance gives. An
NPC who can only be caught in a lie is a person of interest by then, so their reply must be open to that.
"""

from settled_reach_cli.analysis.coverage.pools import may_have_unread_lines, pools
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.conditions import OUTCOMES
from settled_reach_cli.engine.encounters import Ground
from settled_reach_cli.lint.examples import ADA, GATE_SHUT, HELLO, says
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.vocabulary import CONFRONTATION, Relationship, Severity
from settled_reach_cli.model.wording import listing

_REPLY = says("ada_cornered", "Ask the harbour master.", "public, hostile", "confrontation") + "    outcome: deflect\n"
BAD = GATE_SHUT + ADA + "    secrets: [world.gate_shut]\n" + HELLO
GOOD = BAD + _REPLY


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    for pool in pools(project):
        npc = pool.npc
        ways = {
            name: found
            for name, reach in analysis.reach_in_use.items()
            if npc.declared and (found := _grounds(reach, npc))
        }
        unasked = (line for line in pool.lines if not line.when.by_player and not line.when.is_reply)
        replies = [line for line in unasked if CONFRONTATION in line.when.situations] if ways else []
        unanswered = [
            name for name in ways if not any(_answers(analysis, line, npc, name, ways[name]) for line in replies)
        ]
        if unanswered and not may_have_unread_lines(project, npc):
            grounds = _in_words(ways[unanswered[0]], analysis.reach_in_use[unanswered[0]].own_lies(npc))
            by = f" by the {listing(unanswered)}" if len(unanswered) < len(project.characters) else ""
            yield RULE.problem(
                pool.origin,
                f"{npc.name} can be confronted{by} {grounds}, and has no reply that could then play.",
                f"Add a line with `situation: [confrontation]`, `outcome: {OUTCOMES[npc.tolerance]}` and "
                f"`access: [public, hostile]`.",
                subject=npc.name,
                also_in=pool.paths,
            )


def _grounds(reach: Reach, npc: Npc) -> list[Ground]:
    """Anyone can be blamed for repeating a falsehood. A reply is owed only for a lie that the writer gave them."""
    return [each for each in reach.grounds(npc) if not each.takes_a_lie or reach.own_lies(npc)]


def _in_words(grounds: list[Ground], lies: list[str]) -> str:
    which = f" ({listing(lies, 'or', 3)})"
    occasions = {each.name: each.occasion + which * each.takes_a_lie for each in grounds}
    return listing((occasions[name] for name in sorted(occasions)), "or")


def _answers(analysis: Analysis, line: Line, npc: Npc, character: str, ways: list[Ground]) -> bool:
    relationships = analysis.speakers.of(line).relationships.get(npc.id, ())
    caught_first = all(each.takes_a_lie for each in ways)
    heard = Relationship.PERSON_OF_INTEREST in relationships if caught_first else bool(relationships)
    return heard and analysis.reach_in_use[character].can_play(line)


RULE = Rule("missing-outcome", Severity.WARNING, __doc__, BAD, GOOD, check, needs_registry=True)
