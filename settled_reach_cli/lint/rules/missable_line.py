"""A short wait loses a line for good.

Knowledge fades to `suspects`. A line or event that needs more is lost once that happens, if every source at that level
is `once` or closes itself. A fact is safe if it is `external`, known so well from the start, or shared so high by an
NPC. The finding stands on each source, and names what waits for it.
"""

from collections.abc import Callable
from typing import NamedTuple

from settled_reach_cli.analysis.reach import Reach, may_close_itself
from settled_reach_cli.analysis.sources import granted, sources_granting
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.state import fading_minutes
from settled_reach_cli.lint.examples import GATE_SHUT, ONCE, PILOT, granting, needing, prerequisite, says
from settled_reach_cli.lint.rule import Problems, Rule, line_id
from settled_reach_cli.loading.yaml.writing import inline_yaml
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Level, Severity
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.solver.translation.variables import FOR_PROMISES
from settled_reach_cli.solver.witness import Goal, Witness

_STORY = GATE_SHUT + PILOT + says("pilot_warning", "Gate's shut. I won't say it twice.") + ONCE + granting("knows_of")
BAD = _STORY + says("pilot_other_way", "There's always the culvert.") + needing("knows_of")
GOOD = BAD.replace(needing("knows_of"), prerequisite("played: [pilot_warning]"))


class _Loss(NamedTuple):
    """What the player can lose by waiting after one source."""

    source: LineOrEvent
    need: FactGate  # the first that it is a source for
    sources: list[LineOrEvent]  # all the sources of that need
    waiting: dict[Origin, LineOrEvent]


def _may_be_fleeting(project: Project, need: FactGate, can_play: Callable[[LineOrEvent], bool]) -> bool:
    """Return False for most of what can be learned again and again, cheaply."""
    enough = sources_granting(project, need)
    sources = [item for item in enough if not any(each.implies(need) for each in item.needs) and can_play(item)]
    return bool(sources) and all(map(may_close_itself, sources))


def _sources(reach: Reach, need: FactGate) -> list[LineOrEvent]:
    """Return the lines and events that can grant so much; or none if anything can do so again and again."""
    ways = [way for atom in reach.task.gate(need).atoms() for way in atom.ways if reach.relaxed.is_possible(way.need)]
    if any(way.operator.is_sure for way in ways if not way.operator.item):  # hearsay, or game code
        return []
    items = [way.operator.item for way in ways]
    sources = {item.origin: item for item in items if item and not any(each.implies(need) for each in item.needs)}
    return list(sources.values()) if all(map(reach.closes_itself, sources.values())) else []


def _by_waiting(reach: Reach, need: FactGate, sources: list[LineOrEvent]) -> Witness | None:
    """Return a playthrough that uses up every source, and waits each time until the fact has faded."""
    goal, faded = Goal(reach.task.gate(need)), reach.solver.root
    for _ in range(len(sources) + 1):
        answer = reach.solver.at(faded).reach(goal)
        if answer.is_ruled_out:
            return faded if faded.length else None
        learned = answer.witness and faded.then_all(answer.witness.steps()) if faded.length else answer.witness
        if not learned or not (later := learned.then({"wait": fading_minutes(reach.project)})):
            break
        faded = later
    return None


def _losses(reach: Reach, needs: list[FactGate], found: dict[Origin, _Loss]) -> None:
    for need in needs:
        if (sources := _sources(reach, need)) and (after := _by_waiting(reach, need, sources)):
            waiting = [item for item in reach.project.needed_by[need.fact] if need in item.needs]
            # A thought that the source's own step raises has played by then, with no time to wait.
            lost = {x.origin: x for x in waiting if not after.state.has_played(x.id) and reach.can_play(x)}
            for source in sources if lost else ():
                found.setdefault(source.origin, _Loss(source, need, sources, {})).waiting.update(lost)


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    facts = {grant.fact for item in project.givers if may_close_itself(item) for grant in item.grants}
    fading = {need for need in project.needs if need.level > Level.SUSPECTS and need.fact in facts} if facts else set()
    found: dict[Origin, _Loss] = {}
    for character in project.characters:
        can_play = analysis.reach_in_use[character].can_play
        if needs := [need for need in fading if _may_be_fleeting(project, need, can_play)]:
            reach = analysis.reaches(rules=FOR_PROMISES)[character]
            _losses(reach, sorted(needs, key=lambda need: (need.fact, need.level)), found)
    minutes = project.config.assumed.decay_minutes
    for source, need, sources, waiting in found.values():
        given = granted(source, need.fact)
        wait = plural(minutes * (given - need.level + 1), "minute")
        names = listing((each.id for each in waiting.values()), most=4)
        message = (
            f"{source.id} plays only once, and nothing that repeats grants {need}. Knowledge fades, so a wait of "
            f"{wait} can lose {names} for good."
        )
        yield RULE.problem(
            source.origin.at("grants", [grant.fact for grant in source.grants].index(need.fact), "fact_id"),
            message,
            f"In {names}, ask for {_played(sources)} in place of the fact, or for the fact only at suspects. Or give "
            "the fact a source that repeats.",
            line_id(source),
            also_in=frozenset(each.path for each in waiting),
        )


def _played(sources: list[LineOrEvent]) -> str:
    if len(sources) == 1:
        return f"`played: {inline_yaml([sources[0].id])}`"
    return f"`any_of: {inline_yaml([{'played': each.id} for each in sources])}`"


RULE = Rule("missable-line", Severity.WARNING, __doc__, BAD, GOOD, check)
