"""Facts passing between people."""

from collections.abc import Iterable

from settled_reach_cli.engine.actions import Converse, Kind, StepError, Tell
from settled_reach_cli.engine.conditions import Cue
from settled_reach_cli.engine.selection import roll
from settled_reach_cli.engine.state import BACKGROUND, TICKS_A_MINUTE, Source, State
from settled_reach_cli.engine.turn import Turn, learn, learn_that, meet, strain
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.vocabulary import PLAYER, Level, Relationship

STRESSED = ("suspicious", "frustrated", "hostile")
HEARSAY = Level.KNOWS_OF  # the most that being told can teach
_CAN_SHARE = "The teller must know it, it must be no secret of theirs, and it must be news to the listener."
WARY = (Relationship.PERSON_OF_INTEREST, Relationship.HOSTILE)


def would_pass_on(npc: Npc, fact: str) -> bool:
    """Return whether the NPC, once they know the fact, may repeat it."""
    return fact not in npc.secrets


def would_share(npc: Npc) -> dict[str, Level]:
    """Return what the NPC's registry entry lets the character hear from them."""
    return {fact: min(level, HEARSAY) for fact, level in npc.knows.items() if would_pass_on(npc, fact)}


def _regard(state: State, who: str, other: str) -> Relationship:
    """Return how `who` stands with `other`."""
    if who == PLAYER:
        return state.relationship(other)
    if other == PLAYER:
        # Being a person of interest is the character's view of them, not theirs of the character.
        mutual = state.relationship(who)
        return Relationship.KNOWN if mutual == Relationship.PERSON_OF_INTEREST else mutual
    return state.project.npcs[who].relationships.get(other, Relationship.UNKNOWN)


def heard_at(state: State, teller: str, listener: str, level: Level) -> Level:
    """Return the level at which the listener learns what the teller knows at `level`."""
    return min(level, Level.SUSPECTS if _regard(state, listener, teller) in WARY else HEARSAY)


def share_chance(state: State, npc: Npc, listener: str, fact: str) -> float:
    """Return the chance that one conversation, or one open question, draws the fact out."""
    entry = state.mind(npc.id).facts.get(fact)
    if entry is None or not would_pass_on(npc, fact):
        return 0.0
    rates = state.project.config.assumed
    chance: float = rates.volunteer if listener == PLAYER else getattr(rates, f"gossip_{npc.gossip}")
    regard = state.relationship(npc.id) if listener == PLAYER else _regard(state, npc.id, listener)
    if regard in WARY:
        chance *= rates.trust_wary
    elif regard != Relationship.UNKNOWN:
        chance *= rates.trust_friendly if regard == Relationship.FRIENDLY else rates.trust_known
    if state.standing(npc.id).mood in STRESSED:
        chance *= rates.stress
    lately = entry.sources != (BACKGROUND,) and state.tick - entry.tick <= rates.recent_minutes * TICKS_A_MINUTE
    if listener == PLAYER and lately:
        chance *= rates.recent
    return min(1.0, chance * (1 + (rates.pressure - 1) * strain(state, npc.id, fact)))


def could_share(state: State, npc: Npc, listener: str, fact: str) -> bool:
    """Return whether the fact may come out: the NPC would pass it on, and it would be news to the listener."""
    return _is_news(state, npc, listener, fact) and share_chance(state, npc, listener, fact) > 0


def _is_news(state: State, npc: Npc, listener: str, fact: str) -> bool:
    level = state.npc_level(npc.id, fact)
    return bool(level) and heard_at(state, npc.id, listener, level) > state.npc_level(listener, fact)


def _facts_shared(state: State, npc: Npc, listener: str, facts: Iterable[str], subject: str, nth: int) -> list[str]:
    """Return those of the facts that come out and are news to the listener, the likeliest first."""
    rolled = []
    for fact in facts:
        if _is_news(state, npc, listener, fact):
            chance = share_chance(state, npc, listener, fact)
            if (luck := roll(state.seed, subject, nth, f"{npc.id} {fact}")) < chance:
                rolled.append((luck / chance, fact))
    return [fact for _, fact in sorted(rolled)] if rolled else []


def volunteer(turn: Turn, npc: Npc, wanted: str | None = None) -> None:
    state, subject = turn.state, f"probe {npc.id}"
    nth = turn.next_draw(subject)
    if wanted and not could_share(state, npc, PLAYER, wanted):
        raise StepError(f"{npc.name} cannot volunteer {wanted} here.", _CAN_SHARE)
    facts = [wanted] if wanted else _facts_shared(state, npc, PLAYER, state.mind(npc.id).facts.keys(), subject, nth)
    for fact in facts[:1]:
        _pass_on(turn, Tell(npc.id, PLAYER, fact), "volunteered")


def tell(turn: Turn, action: Tell) -> None:
    teller, listener = action.teller, action.listener
    if teller == listener:
        raise StepError("Nobody can tell themselves something.", "Give `from` and `to` different people.")
    turn.expect_present(teller, listener)
    if not action.lie and not turn.state.npc_level(teller, action.fact):
        name = "The character" if teller == PLAYER else turn.project.name_of(teller)
        raise StepError(
            f"{name} does not know {action.fact}.", "Have them learn it first, or add `lie: true` for a false rumour."
        )
    if PLAYER in (teller, listener):
        meet(turn, listener if teller == PLAYER else teller)
        action = action._replace(overheard=False)
    else:
        _come_together(turn, teller, listener, action.overheard, action.seen)
    _pass_on(turn, action, "lie" if action.lie else None)


def converse(turn: Turn, action: Converse) -> None:
    first, second = action.first, action.second
    if first.id == second.id:
        raise StepError(f"{first.name} cannot converse with themselves.", "Name two different NPCs.")
    turn.expect_present(first.id, second.id)
    subject = f"converse {min(first.id, second.id)} {max(first.id, second.id)}"
    nth = turn.next_draw(subject)
    before = turn.state

    def shared(teller: Npc, listener: Npc) -> list[str]:
        if action.shares is not None:
            return [fact for fact in action.shares if could_share(before, teller, listener.id, fact)]
        facts = action.only or before.mind(teller.id).facts.keys()
        return _facts_shared(before, teller, listener.id, facts, subject, nth)

    passing = [(*pair, fact) for pair in ((first, second), (second, first)) for fact in shared(*pair)]
    for fact in sorted(set(action.shares).difference(fact for _, _, fact in passing)) if action.shares else ():
        raise StepError(f"Neither {first.name} nor {second.name} can share {fact} here.", _CAN_SHARE)
    _come_together(turn, first.id, second.id, action.overheard, action.seen)
    for teller, listener, fact in passing:
        _pass_on(turn, Tell(teller.id, listener.id, fact, overheard=action.overheard), None)


def _come_together(turn: Turn, first: str, second: str, overheard: bool, seen: bool) -> None:
    earshot = "overheard" if overheard else "seen"
    turn.report(Kind.CONVERSED, first, second, why=earshot if overheard or seen else None)
    before = turn.state
    if overheard or seen:
        turn.action_cues.append(Cue("overhear" if overheard else "observe_conversation", (first, second)))
    for one, other in ((first, second), (second, first)):
        if other not in before.mind(one).entities:
            meet(turn, other, who=one)
        if overheard or seen:
            meet(turn, one)
        if seen and not overheard:
            for fact in sorted(before.standing(other).known_to_know):
                learn_that(turn, one, fact, Level.SUSPECTS)


def _pass_on(turn: Turn, told: Tell, why: str | None) -> None:
    teller, listener, fact = told.teller, told.listener, told.fact
    level = HEARSAY if told.lie else turn.state.npc_level(teller, fact)
    turn.report(Kind.TOLD, teller, listener, subject=fact, why=why)
    is_echo = teller == PLAYER or (not told.lie and turn.state.mind(teller).facts[fact].sources[0].is_echo)
    source = Source("told", teller, told.lie, is_echo)
    for hearer in (listener, PLAYER) if told.overheard else (listener,):
        learn(turn, hearer, fact, heard_at(turn.state, teller, hearer, level), source)
    if told.overheard or PLAYER in (teller, listener):
        for npc in (teller, listener):
            if npc != PLAYER:
                learn_that(turn, npc, fact)


def trace(state: State, who: str, fact: str) -> list[str]:
    """Return who told whom, from the first to know down to `who`."""
    chain = [who]
    while (entry := state.mind(chain[-1]).facts.get(fact)) and (teller := entry.sources[0].teller):
        if teller in chain:
            break
        chain.append(teller)
        if entry.sources[0].invented:
            break
    return chain[::-1]
