"""Talking, asking, confronting and walking away, and the grounds that a confrontation takes."""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.engine.actions import Ask, Choose, Confront, Kind, Leave, StepError, Talk, WalkAway
from settled_reach_cli.engine.conditions import OUTCOMES, Cue, Moment, moment
from settled_reach_cli.engine.gossip import volunteer
from settled_reach_cli.engine.selection import (
    dialogue_odds,
    dialogue_subject,
    topics_of_lines,
    topics_on_offer,
    why_not_offered,
    why_not_said,
)
from settled_reach_cli.engine.state import INFERENCE, Encounter, Source, State
from settled_reach_cli.engine.turn import Turn, boil_over, boiling, is_boiling, meet, play, press
from settled_reach_cli.model.blocks import needs_of
from settled_reach_cli.model.content import Line, Npc, Triangle
from settled_reach_cli.model.gates import FactGate, Gate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import PLAYER, Level, Relationship
from settled_reach_cli.model.wording import listing

EVIDENCE_LEVEL = Level.KNOWS_DETAILS  # a secret must be known this well to confront someone with it


class Ground(NamedTuple):
    """One way to be allowed to confront an NPC. What it takes is data, so that a proof can bring it about."""

    name: str
    occasion: str  # follows "can be confronted"
    gates: tuple[Gate, ...] = ()
    takes_a_lie: bool = False  # the NPC must have been caught in one
    triangle: Triangle | None = None  # it must be at its threshold

    def holds(self, state: State, npc: Npc) -> bool:
        if self.takes_a_lie and not state.standing(npc.id).lies:
            return False
        if self.triangle and not is_boiling(state, self.triangle):
            return False
        return all(gate.holds(state) for gate in self.gates)

    def reason(self, state: State, npc: Npc) -> str:
        """Return words for a transcript, once it holds."""
        if self.triangle:
            return f"the triangle {self.triangle.id} is past its threshold"
        if self.takes_a_lie:
            return f"caught them lying about {min(state.standing(npc.id).lies)}"
        return f"knows the secret {self.needs[0].fact}"

    def hint(self, state: State) -> str:
        """Return words that follow "The character must"."""
        if triangle := self.triangle:
            return f"bring {triangle.id} to {triangle.threshold} (now {state.pressure(triangle.id)})"
        if self.takes_a_lie:
            return "catch them in a lie"
        return f"know {self.needs[0]} (now {state.fact_level(self.needs[0].fact)})"

    @property
    def needs(self) -> tuple[FactGate, ...]:
        return needs_of(self.gates)


def possible_grounds(project: Project, npc: Npc) -> Iterator[Ground]:
    """Yield each ground that the NPC has, whether or not it holds yet. Play, lint and the proofs all read this."""
    for fact in npc.secrets:
        yield Ground("secret", "with a secret", gates=(FactGate(fact, EVIDENCE_LEVEL),))
    yield Ground("lie", "over a lie", takes_a_lie=True)
    for triangle in project.triangles_of(npc.id):
        yield Ground("triangle", "when their triangle boils over", triangle=triangle)


def grounds(state: State, npc: Npc) -> str | None:
    """Return why the character may confront the NPC now, or None if they may not."""
    holding = (each for each in possible_grounds(state.project, npc) if each.holds(state, npc))
    return next((each.reason(state, npc) for each in holding), None)


def no_grounds(state: State, npc: Npc) -> str:
    """Return a sentence that says what would give grounds."""
    hints = (each.hint(state) for each in possible_grounds(state.project, npc))
    return f"The character must {listing(hints, 'or')}."


def after_confrontation(before: Relationship) -> Relationship | None:
    """Return the relationship that being confronted sets, one step down, or None if it leaves it alone."""
    if before == Relationship.HOSTILE:
        return None
    return Relationship.KNOWN if before == Relationship.FRIENDLY else Relationship.PERSON_OF_INTEREST


def facts_in_grounds(project: Project) -> set[str]:
    """Return every fact that can help to give grounds against someone."""
    every = (ground for npc in project.npcs.values() for ground in possible_grounds(project, npc))
    return {*project.contradictions, *(fact for ground in every for gate in ground.gates for fact in gate.facts)}


def stopped(line: Line, reasons: list[str]) -> StepError:
    return StepError(
        f"`{line.id}` cannot play here: it {', and it '.join(reasons)}.", f"`sr why {line.id}` shows a way to reach it."
    )


def approached(state: State, npc: Npc) -> State:
    """Return the state after going to the NPC: one who is not here is at their first location."""
    return state if npc.goes_to(state.location) else state.moved_to(npc.home)


def opening_moment(state: State, npc: Npc, topics: tuple[str, ...] = ()) -> Moment:
    return moment(state, npc, topics=topics, confronting=bool(boiling(state, npc.id)))


def follow_up_moment(state: State, npc: Npc, topics: tuple[str, ...] = ()) -> Moment:
    return moment(state, npc, opening=False, topics=topics)


def confronted_moment(state: State, npc: Npc, topics: tuple[str, ...] = ()) -> Moment:
    return moment(state, npc, opening=False, topics=topics, outcome=OUTCOMES[npc.tolerance])


def options_moment(state: State) -> Moment | None:
    """Return the moment in which the player picks an option, if an encounter is open."""
    if (now := state.encounter) is None:
        return None
    npc = state.project.npcs[now.npc]
    return moment(state, npc, opening=now.opening, confronting=now.confronting, outcome=now.outcome, last=now.last)


def reply_moment(state: State, option: Line) -> Moment | None:
    """Return the moment in which the NPC answers the option, which has just been said."""
    now = options_moment(state)
    return now and now._replace(last=option.id, is_reply=True)


def _approach(turn: Turn, npc: Npc) -> None:
    turn.expect_present(npc.id)
    turn.move(approached(turn.state, npc).location)


def _reply(turn: Turn, now: Moment, say: Line | None) -> Line | None:
    if say and (reasons := why_not_said(say, now)):
        raise stopped(say, reasons)
    line = say or dialogue_odds(now).draw(turn.state)
    turn.next_draw(dialogue_subject(now))
    if line:
        turn.note_drawn(dialogue_subject(now), line, now)
    if line and turn.state.encounter:
        turn.state = turn.state._replace(encounter=turn.state.encounter._replace(last=line.id))
    turn.report(Kind.SAID if line else Kind.SILENCE, now.npc.id, subject=now.last, line=line)
    return line


def _hear(turn: Turn, line: Line | None, npc: Npc) -> None:
    if line:
        play(turn, line, Source("told", npc.id))


def _about(turn: Turn, other: Npc | None) -> tuple[str, ...]:
    """Return the NPC's names, which count as topics."""
    if other is None:
        return ()
    if not turn.state.has_heard_of(other.id):
        raise StepError(f"The character has not met or heard of {other.name}.", "Talk to them or observe them first.")
    return (other.id, other.short, *other.aliases)


def talk(turn: Turn, action: Talk) -> None:
    npc = action.npc
    _approach(turn, npc)
    now = opening_moment(turn.state, npc, action.topics)
    turn.state = turn.state._replace(encounter=Encounter(npc.id, True, bool(boiling(turn.state, npc.id))))
    boil_over(turn, npc.id)
    line = _reply(turn, now, action.say)
    turn.change(npc.id, interactions=turn.state.standing(npc.id).interactions + 1)
    meet(turn, npc.id)
    _hear(turn, line, npc)


def ask(turn: Turn, action: Ask) -> None:
    npc = action.npc
    if action.volunteers and (action.topics or action.about):
        raise StepError("An NPC volunteers a fact only to an open question.", "Take out `topic` and `about`.")
    _approach(turn, npc)
    now = follow_up_moment(turn.state, npc, (*action.topics, *_about(turn, action.about)))
    offered = topics_on_offer(now) if action.topics else []
    if closed := [topic for topic in action.topics if topic not in offered]:
        why = f"none of {npc.name}'s lines that have it could play"
        if closed[0] in topics_of_lines(now):
            why = "the character has not met or heard of them"
        raise StepError(
            f"The topic `{closed[0]}` is not on offer: {why}.",
            f"On offer: {listing(offered) or 'nothing'}.",
        )
    turn.state = turn.state._replace(encounter=Encounter(npc.id, False))
    line = _reply(turn, now, action.say)
    meet(turn, npc.id)
    _hear(turn, line, npc)
    for triangle in turn.project.triangles_of(action.about.id) if action.about else ():
        press(turn, triangle.id, "asked")
    if action.volunteers or not (action.topics or action.about or action.say):
        volunteer(turn, npc, action.volunteers)


def choose(turn: Turn, action: Choose) -> None:
    say_option(turn, action.line)
    now = reply_moment(turn.state, action.line)
    if now and (action.say or turn.project.replies_of(now.npc, action.line.id)):
        turn.look()
        _hear(turn, _reply(turn, now, action.say), now.npc)


def say_option(turn: Turn, line: Line) -> None:
    """The first half of `choose`: all before the reply."""
    encounter = turn.state.encounter
    now = options_moment(turn.state)
    if now is None or encounter is None:
        raise StepError(f"`{line.id}` is not on offer, since no encounter is open.", "Put a `talk` step before it.")
    if reasons := why_not_offered(line, now):
        raise stopped(line, reasons)
    turn.state = turn.state._replace(encounter=encounter._replace(opening=False, last=None))
    turn.report(Kind.CHOSE, PLAYER, now.npc.id, line=line)
    play(turn, line, INFERENCE)


def confront(turn: Turn, action: Confront) -> None:
    npc = action.npc
    turn.expect_present(npc.id)
    why = grounds(turn.state, npc)
    if why is None:
        raise StepError(f"There are no grounds to confront {npc.name}.", no_grounds(turn.state, npc))
    _approach(turn, npc)
    now = confronted_moment(turn.state, npc, _about(turn, action.about))
    turn.state = turn.state._replace(encounter=Encounter(npc.id, False, True, now.outcome))
    turn.report(Kind.CONFRONTED, PLAYER, npc.id, value=now.outcome, why=why)
    line = _reply(turn, now, action.say)
    meet(turn, npc.id)
    if cooled := after_confrontation(now.relationship):
        turn.relate_by_story(npc.id, cooled)
    turn.change(npc.id, notable="confrontation")
    if turn.state.profile.confrontation_mood:
        turn.set_mood(npc.id, "suspicious")
    for triangle in turn.project.triangles_of(npc.id):
        if action.about and action.about.id != npc.id and action.about.id in triangle.members:
            press(turn, triangle.id, "confronted")
    _hear(turn, line, npc)
    turn.action_cues.append(Cue("post_confrontation", (npc.id,)))


def walk_away(turn: Turn, action: WalkAway) -> None:
    npc = action.npc
    if not turn.state.has_heard_of(npc.id):
        raise StepError(
            f"The character has not met {npc.name}, so cannot walk away from them.", "Put a `talk` step before it."
        )
    if turn.state.encounter and turn.state.encounter.npc == npc.id:
        turn.state = turn.state._replace(encounter=None)
    turn.report(Kind.WALKED_AWAY, PLAYER, npc.id)
    turn.change(npc.id, notable="walk_away", incomplete_interaction=True)
    turn.set_mood(npc.id, "suspicious")


def leave(turn: Turn, action: Leave) -> None:
    npc, encounter = action.npc, turn.state.encounter
    if encounter is None or encounter.npc != npc.id:
        raise StepError(
            f"No encounter with {npc.name} is open, so there is none to leave.", "Put a `talk` step before it."
        )
    turn.state = turn.state._replace(encounter=None)
    turn.report(Kind.LEFT, PLAYER, npc.id)
    turn.action_cues.append(Cue("post_conversation", (npc.id,)))
