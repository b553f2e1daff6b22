"""Learning, and catching a lie."""

from settled_reach_cli.engine.conditions import Cue
from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.state import OBSERVATION, Entry, Source, State
from settled_reach_cli.engine.triangles import press
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.model.content import Effects, Grant
from settled_reach_cli.model.gates import AttributeGate
from settled_reach_cli.model.vocabulary import FLAGGED, PLAYER, Level, Relationship

PROOF = ("observation", "evidence")


def flag_for(npc: str, told: str) -> AttributeGate:
    """Return the gate that holds once the NPC is caught lying about this fact."""
    return AttributeGate(npc, FLAGGED, told.partition(".")[2] or told)


def _refreshed(state: State, entry: Entry | None, level: Level, source: Source) -> Entry:
    if entry is None:
        return Entry(level, state.tick, (source,))
    sources = entry.sources if source in entry.sources else (*entry.sources, source)
    return Entry(max(level, state.level_of(entry)), state.tick, sources, entry.floor)


def learn(turn: Turn, who: str, fact: str, level: Level, source: Source) -> None:
    state = turn.state
    mind = state.mind(who)
    entry = mind.facts.get(fact)
    before = state.level_of(entry)
    turn.state = state.with_mind(
        who, mind._replace(facts=mind.facts.insert(fact, _refreshed(state, entry, level, source)))
    )
    if level > before:
        turn.report(
            Kind.LEARNED, who, source.teller, subject=fact, value=str(level), before=str(before), why=source.kind
        )
    if who != PLAYER:
        for triangle in () if before else turn.project.triangles_of(fact):
            press(turn, triangle.id, "gossip")
        return
    if level > before:
        turn.knowledge_cues.append(
            Cue("level_upgrade" if before else "fact_learned", (source.teller,) if source.teller else ())
        )
    _check_contradictions(turn, fact, is_new=not before)


def _check_contradictions(turn: Turn, fact: str, is_new: bool) -> None:
    """A contradiction is raised once. Blame can come later, when the character sees for themselves."""
    for other in turn.project.contradictions.get(fact, ()):
        if not turn.state.fact_level(other):
            continue
        if is_new:
            turn.state = turn.state._replace(contradicted=turn.state.contradicted.insert(fact).insert(other))
            turn.report(Kind.CONTRADICTION, PLAYER, subject=fact, value=other)
        liars = (*_blame(turn, fact, other), *_blame(turn, other, fact))
        if is_new:
            turn.contradiction_cues.append(Cue("knowledge_contradiction", liars))


def _blame(turn: Turn, told: str, truth: str) -> list[str]:
    facts = turn.state.mind().facts
    if not any(source.kind in PROOF for source in facts[truth].sources):
        return []
    liars = list(dict.fromkeys(each.teller for each in facts[told].sources if each.teller and not each.is_echo))
    for npc in liars:
        lies = turn.state.standing(npc).lies
        if told not in lies:
            turn.change(npc, lies=lies | {told})
            turn.report(Kind.CAUGHT, PLAYER, npc, subject=told)
            if turn.state.relationship(npc) != Relationship.HOSTILE:
                turn.relate_by_story(npc, Relationship.PERSON_OF_INTEREST)
            turn.note(npc, FLAGGED, flag_for(npc, told).value)
    return liars


def meet(turn: Turn, npc: str, level: Level = Level.SUSPECTS, source: Source = OBSERVATION, who: str = PLAYER) -> None:
    state = turn.state
    mind = state.mind(who)
    entry = mind.entities.get(npc)
    before = state.level_of(entry)
    turn.state = state.with_mind(
        who, mind._replace(entities=mind.entities.insert(npc, _refreshed(state, entry, level, source)))
    )
    if who != PLAYER:
        return
    if level == Level.DIRECT:
        turn.change(npc, seen=True)
    if level > before:
        turn.report(Kind.MET, PLAYER, npc, value=str(level), before=str(before))
        turn.knowledge_cues.append(Cue("level_upgrade" if before else "new_entity", (npc,)))


def learn_that(turn: Turn, npc: str, fact: str, level: Level = Level.KNOWS_OF) -> None:
    known = turn.state.standing(npc).known_to_know
    if level > known.get(fact, Level.NONE):
        turn.change(npc, known_to_know={**known, fact: level})
        turn.report(Kind.KNOWS_THAT, PLAYER, npc, subject=fact, value=str(level))


def apply(turn: Turn, grants: tuple[Grant, ...], effects: Effects, source: Source) -> None:
    """Effects come after grants, so that what the writer spelt out has the last word."""
    for grant in grants:
        learn(turn, PLAYER, grant.fact, grant.level, source)
    for npc, level in effects.entities:
        meet(turn, npc, level, source)
    for npc, relationship in effects.relationships:
        turn.relate_by_story(npc, relationship)
    for npc, mood in effects.moods:
        turn.set_mood(npc, mood)
    for npc, key, value in effects.attributes:
        turn.note(npc, key, value)
    for triangle, cause in effects.pressure:
        press(turn, triangle, cause)
    for change in effects.variables:
        if (before := turn.state.variable(change.variable)) is not None:
            turn.set_variable(change.variable, change.applied(turn.project.variables[change.variable], before))
