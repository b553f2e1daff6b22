"""What opens and closes a line: place, audience, situations, access and trust."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from settled_reach_cli.engine.state import REPEATED_VISIT, State
from settled_reach_cli.model.blocks import why_closed
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Npc, When
from settled_reach_cli.model.vocabulary import ARRIVAL, CONFRONTATION, GREETING, Level, Phase, Relationship
from settled_reach_cli.model.wording import listing

Now = TypeVar("Now", contravariant=True)

TIERS = {
    Relationship.UNKNOWN: ("public",),
    Relationship.KNOWN: ("public", "peer"),
    Relationship.FRIENDLY: ("public", "peer", "insider"),
    Relationship.PERSON_OF_INTEREST: ("public", "peer", "authority"),
    Relationship.HOSTILE: ("hostile",),
}
PHASE_SITUATIONS = {
    Phase.MORNING: ("shift_start",),
    Phase.AFTERNOON: ("social",),
    Phase.EVENING: ("bar_evening", "social"),
    Phase.NIGHT: ("night_shift",),
}
RELATIONSHIP_SITUATIONS = {"investigation": Relationship.PERSON_OF_INTEREST}
COUNT_SITUATIONS = {"first_meeting": range(1), "repeated_visit": range(REPEATED_VISIT, sys.maxsize)}
TRUST_LEVEL = {"surface": Level.NONE, "real": Level.KNOWS_OF, "secret": Level.KNOWS_DETAILS}
OUTCOMES = {"low": "confess", "medium": "deflect", "high": "deny"}
# Situations that the engine derives, with what brings each. They come from nowhere else.
DERIVED = {
    "routine": "always",
    "shift_start": "in the morning",
    "social": "in the afternoon and evening",
    "bar_evening": "in the evening",
    "night_shift": "at night",
    "investigation": "with a person of interest",
    "first_meeting": "at a count of 0",
    "repeated_visit": f"at a count of {REPEATED_VISIT} or more",
    GREETING: "in an opening exchange",
}


@lru_cache(maxsize=1024)
def derived_situations(phase: Phase, relationship: Relationship, count: int) -> tuple[str, ...]:
    return (
        "routine",
        *PHASE_SITUATIONS[phase],
        *(situation for situation, needed in RELATIONSHIP_SITUATIONS.items() if relationship == needed),
        *(situation for situation, counts in COUNT_SITUATIONS.items() if count in counts),
    )


def can_be_reply(when: When) -> bool:
    """Return whether the line may play in answer to a confrontation."""
    return when.by_player or bool(when.replies_to) or CONFRONTATION in when.situations


@lru_cache(maxsize=64)
def open_trusts(relationship: Relationship, known_at: Level) -> tuple[str, ...]:
    close = {"surface": True, "real": "peer" in TIERS[relationship], "secret": relationship == Relationship.FRIENDLY}
    return tuple(trust for trust, level in TRUST_LEVEL.items() if close[trust] and known_at >= level)


def suits_any_situation(when: When) -> bool:
    return bool(when.replies_to) and not when.situations


def skipped_as_greeting(when: When, profile: Profile) -> bool:
    return not profile.greeting and GREETING in when.situations


class Moment(NamedTuple):
    """One exchange with one NPC: all that selection reads."""

    state: State
    npc: Npc
    relationship: Relationship
    situations: tuple[str, ...]
    access: tuple[str, ...]
    trust: tuple[str, ...]
    mood: str
    topics: tuple[str, ...]
    outcome: str | None  # set only for the reply to being confronted
    last: str | None = None  # the line that was just said, where an option or a reply is to follow it
    is_reply: bool = False  # the NPC is answering that option


class Cue(NamedTuple):
    """A raised trigger, and whom it is about."""

    trigger: str
    about: tuple[str, ...] = ()


class ThoughtMoment(NamedTuple):
    """One raised trigger: all that the choice of a thought reads."""

    state: State
    cue: Cue


def moment(
    state: State,
    npc: Npc,
    *,
    opening: bool = True,
    topics: tuple[str, ...] = (),
    confronting: bool = False,
    outcome: str | None = None,
    last: str | None = None,
) -> Moment:
    standing = state.standing(npc.id)
    relationship = standing.relationship
    added = state.situations | {CONFRONTATION} if confronting or outcome else state.situations
    if state.arriving:
        added |= {ARRIVAL}
    situations = (
        *derived_situations(state.phase, relationship, standing.interactions),
        *sorted(added),
        *([GREETING] if opening and state.profile.greeting else []),
    )
    trust = open_trusts(relationship, state.entity_level(npc.id))
    return Moment(
        state, npc, relationship, situations, TIERS[relationship], trust, standing.mood, topics, outcome, last
    )


@dataclass(frozen=True, eq=False)
class Condition(Generic[Now]):
    """A gate that every line of dialogue, or every thought, has. Its values are in the line's `When`."""

    name: str
    holds: Callable[[When, Now], bool]
    explain: Callable[[When, Now], str]  # why it does not, in words that follow "it"
    # Whether it can hold in a relationship, given the right time, place and knowledge.
    admits: Callable[[When, Relationship], bool] = lambda when, relationship: True
    describe: Callable[[When], str] = lambda when: ""  # the key and its value, as the writer typed them


def why_away(state: State, npc: Npc) -> str:
    """Return words that follow "their gate"."""
    return ", and ".join(why_closed(npc.gates, state))


def _suits_outcome(when: When, now: Moment) -> bool:
    if now.outcome and not can_be_reply(when):
        return False
    return when.outcome is None or when.outcome == now.outcome


def _why_not_outcome(when: When, now: Moment) -> str:
    if not now.outcome:
        return f"is a reply to being confronted (outcome: {when.outcome})"
    if CONFRONTATION not in when.situations:
        return "has no confrontation situation, so it is no reply to being confronted"
    return f"has outcome {when.outcome}, and a {now.npc.tolerance} tolerance gives {now.outcome}"


def _why_not_exchange(when: When, now: Moment) -> str:
    if not when.replies_to:
        return f"is no reply to {now.last}"
    return f"{'is offered only just after' if when.by_player else 'replies only to'} {listing(when.replies_to, 'or')}"


def _suits_situation(when: When, now: Moment) -> bool:
    if skipped_as_greeting(when, now.state.profile):
        return False
    return any(each in now.situations for each in when.situations) or suits_any_situation(when)


def _why_not_situation(when: When, now: Moment) -> str:
    if skipped_as_greeting(when, now.state.profile):
        return "is tagged greeting, which the game skips for now"
    wanted = (f"{each} ({DERIVED.get(each, 'when the world adds it')})" for each in when.situations)
    return f"needs the situation {listing(wanted, 'or')}"


def _situation_admits(when: When, relationship: Relationship) -> bool:
    needed = {RELATIONSHIP_SITUATIONS.get(each, relationship) for each in when.situations}
    return not needed or relationship in needed


def _suits_access(when: When, tiers: tuple[str, ...]) -> bool:
    return any(tier in tiers for tier in when.access) if when.access else bool(when.replies_to)


def _why_not_trust(when: When, now: Moment) -> str:
    states = [each for each in Relationship if TRUST.admits(when, each)]
    if now.relationship not in states:
        return f"needs {when.trust} trust, which takes {listing(states, 'or')}"
    level = now.state.entity_level(now.npc.id)
    return f"needs {when.trust} trust, which takes knowing {now.npc.name} at {TRUST_LEVEL[when.trust]}, not {level}"


IMPLEMENTED = Condition[Moment | ThoughtMoment](
    "Implemented",
    lambda when, now: when.lacks is None,
    lambda when, now: f"needs the feature `{when.lacks}`, which the game does not read",
)
PLACE = Condition[Moment | ThoughtMoment](
    "Place",
    lambda when, now: when.location is None or when.location == now.state.location,
    lambda when, now: f"plays only at {when.location}",
)
AUDIENCE = Condition[Moment | ThoughtMoment](
    "Audience",
    lambda when, now: when.is_heard_by(now.state.character),
    lambda when, now: f"is only for the {when.character}",
)
SUBJECT = Condition[ThoughtMoment](
    "Subject",
    lambda when, now: when.npc is None or when.npc in now.cue.about,
    lambda when, now: f"is about {when.npc}, and the trigger is about {listing(now.cue.about) or 'nobody'}",
)
REPLY = Condition("Reply", _suits_outcome, _why_not_outcome)
PRESENCE = Condition[Moment](
    "Presence",
    lambda when, now: now.is_reply or now.state.is_present(now.npc),
    lambda when, now: f"needs {now.npc.name}, who is away: their gate {why_away(now.state, now.npc)}",
)
EXCHANGE = Condition[Moment](
    "Exchange",
    lambda when, now: now.last in when.replies_to if when.replies_to else not now.is_reply,
    _why_not_exchange,
)
SITUATION = Condition(
    "Situation",
    _suits_situation,
    _why_not_situation,
    _situation_admits,
    lambda when: f"situation: [{', '.join(when.situations)}]",
)
ACCESS = Condition[Moment](
    "Access",
    lambda when, now: _suits_access(when, now.access),
    lambda when, now: f"needs {listing(when.access, 'or')} access; {now.relationship} opens {listing(now.access)}",
    lambda when, relationship: _suits_access(when, TIERS[relationship]),
    lambda when: f"access: [{', '.join(when.access)}]",
)
TRUST: Condition[Moment] = Condition(
    "Trust",
    lambda when, now: when.trust in now.trust,
    _why_not_trust,
    lambda when, relationship: when.trust in open_trusts(relationship, Level.DIRECT),
    lambda when: f"trust: {when.trust}",
)
CONDITIONS = (PLACE, AUDIENCE, REPLY, SITUATION, ACCESS, TRUST, EXCHANGE, PRESENCE, IMPLEMENTED)
THOUGHT_CONDITIONS = (AUDIENCE, PLACE, SUBJECT, IMPLEMENTED)


def open_relationships(when: When) -> tuple[Relationship, ...]:
    """Return the relationships with its speaker in which a line's conditions can hold, prerequisites aside."""
    return tuple(state for state in Relationship if all(each.admits(when, state) for each in CONDITIONS))
