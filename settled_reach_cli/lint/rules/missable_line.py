from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.analysis.reachability.learnable import Reach
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.lint.aftermath import Aftermath
from settled_reach_cli.lint.rule import Rule, line_id
from settled_reach_cli.model.content import Event, Line, LineOrEvent
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Level, Severity
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.scenarios.to_yaml import inline_yaml

_STORY = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
role: pilot
lines:
  - id: pilot_warning
    text: "Gate's shut. I won't say it twice."
    access: [public]
    situation: [routine]
    once: true
    grants: [{fact_id: world.gate_shut, confidence: knows_of}]
  - id: pilot_other_way
    text: "There's always the culvert."
    access: [public]
    situation: [routine]
    prerequisites:
"""
BAD = _STORY + "      facts: [{fact_id: world.gate_shut, min_confidence: knows_of}]\n"
GOOD = _STORY + "      played: [pilot_warning]\n"


class _Loss(NamedTuple):
    """What the player can lose by waiting after one source."""

    source: LineOrEvent
    need: FactGate  # the first that it is a source for
    sources: list[LineOrEvent]  # all the sources of that need
    waiting: dict[Origin, LineOrEvent]


def _may_close(item: LineOrEvent) -> bool:
    """Return False for most of what can play again, cheaply."""
    if isinstance(item, Line) and (item.once or item.when.outcome):
        return True
    return bool(item.effects.relationships) or item.gates != item.needs


def _fleeting(aftermath: Aftermath, facts: set[str]) -> dict[FactGate, list[LineOrEvent]]:
    """Return each level of these facts that the character cannot regain, with its sources."""
    found = {}
    for fact in facts:
        for level in range(Level.KNOWS_OF, aftermath.reach.levels.get(fact, 0) + 1):
            need = FactGate(fact, Level(level))
            sources = aftermath.granting(need) if aftermath.takes_a_grant(need) else []
            if sources and all(_may_close(each) and aftermath.closes_itself(each) for each in sources):
                found[need] = sources
    return found


def _plays_at_once(item: LineOrEvent, need: FactGate, source: LineOrEvent, aftermath: Aftermath) -> bool:
    """Return whether it is a thought that the source's own step raises, so that there is no time to wait."""
    if isinstance(item, Event) or not item.is_monologue or item.gates != (need,) or item.when.location:
        return False
    if isinstance(source, Event) and source.trigger:
        return item.when.trigger == source.trigger and not item.when.npc
    if item.when.npc or (isinstance(source, Line) and source.is_monologue):
        return False
    hint = FactGate(need.fact, Level.SUSPECTS)
    is_news = aftermath.takes_a_grant(hint) and aftermath.granting(hint) == aftermath.granting(need)
    return item.when.trigger == "fact_learned" and is_news


def _losses(reach: Reach, facts: set[str], found: dict[Origin, _Loss]) -> None:
    aftermath = Aftermath(reach)
    for need, sources in sorted(_fleeting(aftermath, facts).items(), key=lambda pair: (pair[0].fact, pair[0].level)):
        for item in reach.project.needed_by.get(need.fact, ()):
            if need in item.needs and aftermath.can_play(item):
                for source in sources:
                    if not _plays_at_once(item, need, source, aftermath):
                        found.setdefault(source.origin, _Loss(source, need, sources, {})).waiting[item.origin] = item


def check(survey: Survey) -> Iterator[Problem]:
    project = survey.project
    facts = {grant.fact for item in project.givers if _may_close(item) for grant in item.grants}
    found: dict[Origin, _Loss] = {}
    for reach in survey.reach_in_use.values():
        _losses(reach, facts, found)
    minutes = project.config.assumed.decay_minutes
    for source, need, sources, waiting in found.values():
        given = max(level for fact, level in source.grants if fact == need.fact)
        wait = plural(minutes * (given - need.level + 1), "minute")
        names = listing((each.id for each in waiting.values()), most=4)
        message = (
            f"{source.id} plays only once, and nothing that repeats grants {need}. Knowledge fades, so a wait of "
            f"{wait} can lose {names} for good."
        )
        yield Problem(
            "missable-line",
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


RULE = Rule(
    name="missable-line",
    severity=Severity.WARNING,
    summary="A short wait loses a line for good.",
    explanation=(
        "Knowledge fades to `suspects`. A line or event that needs more is lost once that happens, if every source "
        "at that level is `once` or closes itself. A fact is safe if it is `external`, known so well from the start, "
        "or shared so high by an NPC. The finding stands on each source, and names what waits for it."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
)
