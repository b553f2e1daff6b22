"""What opens and closes a line: place, audience, situations, access and trust."""

import sys
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from settled_reach_cli.engine.state import REPEATED_VISIT, State
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Npc, When
from settled_reach_cli.model.vocabulary import ARRIVAL, CONFRONTATION, GREETING, Level, Phase, Relationship
from settled_reach_cli.model.wording import listing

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


def can_be_active(situation: str, relationship: Relationship) -> bool:
    return RELATIONSHIP_SITUATIONS.get(situation, relationship) == relationship


def can_be_reply(when: When) -> bool:
    """Return whether the line may play in answer to a confrontation."""
    return when.by_player or bool(when.replies_to) or CONFRONTATION in when.situations


@lru_cache(maxsize=64)
def open_trusts(relationship: Relationship, known_at: Level) -> tuple[str, ...]:
    close = {"surface": True, "real": "peer" in TIERS[relationship], "secret": relationship == Relationship.FRIENDLY}
    return tuple(trust for trust, level in TRUST_LEVEL.items() if close[trust] and known_at >= level)


def suits_any_access(when: When) -> bool:
    return bool(when.replies_to) and not when.access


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


Now = TypeVar("Now", contravariant=True)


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


class Condition(Generic[Now]):
    """A gate that every line of dialogue, or every thought, has. Its values are in the line's `When`."""

    def holds(self, when: When, now: Now) -> bool:
        raise NotImplementedError

    def explain(self, when: When, now: Now) -> str:
        raise NotImplementedError

    def admits(self, when: When, relationship: Relationship) -> bool:
        """Return whether it can hold in this relationship, given the right time, place and knowledge."""
        return True

    def describe(self, when: When) -> str:
        """Return the key and its value, as the writer typed them."""
        return ""


class Implemented(Condition[Moment | ThoughtMoment]):
    def holds(self, when: When, now: Moment | ThoughtMoment) -> bool:
        return when.lacks is None

    def explain(self, when: When, now: Moment | ThoughtMoment) -> str:
        return f"needs the feature `{when.lacks}`, which the game does not read"


class Place(Condition[Moment | ThoughtMoment]):
    def holds(self, when: When, now: Moment | ThoughtMoment) -> bool:
        return when.location is None or when.location == now.state.location

    def explain(self, when: When, now: Moment | ThoughtMoment) -> str:
        return f"plays only at {when.location}"


class Audience(Condition[Moment | ThoughtMoment]):
    def holds(self, when: When, now: Moment | ThoughtMoment) -> bool:
        return when.is_heard_by(now.state.character)

    def explain(self, when: When, now: Moment | ThoughtMoment) -> str:
        return f"is only for the {when.character}"


class Subject(Condition[ThoughtMoment]):
    def holds(self, when: When, now: ThoughtMoment) -> bool:
        return when.npc is None or when.npc in now.cue.about

    def explain(self, when: When, now: ThoughtMoment) -> str:
        return f"is about {when.npc}, and the trigger is about {listing(now.cue.about) or 'nobody'}"


class Reply(Condition[Moment]):
    def holds(self, when: When, now: Moment) -> bool:
        if now.outcome and not can_be_reply(when):
            return False
        return when.outcome is None or when.outcome == now.outcome

    def explain(self, when: When, now: Moment) -> str:
        if not now.outcome:
            return f"is a reply to being confronted (outcome: {when.outcome})"
        if CONFRONTATION not in when.situations:
            return "has no confrontation situation, so it is no reply to being confronted"
        return f"has outcome {when.outcome}, and a {now.npc.tolerance} tolerance gives {now.outcome}"


class Presence(Condition[Moment]):
    def holds(self, when: When, now: Moment) -> bool:
        return now.is_reply or now.state.is_present(now.npc)

    def explain(self, when: When, now: Moment) -> str:
        return f"needs {now.npc.name}, who is away: being there {why_away(now.state, now.npc)}"


def why_away(state: State, npc: Npc) -> str:
    """Return words that follow "being there"."""
    return ", and ".join(gate.explain(state) for gate in npc.gates if not gate.holds(state))


class Exchange(Condition[Moment]):
    def holds(self, when: When, now: Moment) -> bool:
        return now.last in when.replies_to if when.replies_to else not now.is_reply

    def explain(self, when: When, now: Moment) -> str:
        if not when.replies_to:
            return f"is no reply to {now.last}"
        return (
            f"{'is offered only just after' if when.by_player else 'replies only to'} {listing(when.replies_to, 'or')}"
        )

    def describe(self, when: When) -> str:
        return f"replies_to: [{', '.join(when.replies_to)}]"


class Situation(Condition[Moment]):
    def holds(self, when: When, now: Moment) -> bool:
        if skipped_as_greeting(when, now.state.profile):
            return False
        return any(each in now.situations for each in when.situations) or suits_any_situation(when)

    def explain(self, when: When, now: Moment) -> str:
        if skipped_as_greeting(when, now.state.profile):
            return "is tagged greeting, which the game skips for now"
        wanted = (f"{each} ({DERIVED.get(each, 'when the world adds it')})" for each in when.situations)
        return f"needs the situation {listing(wanted, 'or')}"

    def admits(self, when: When, relationship: Relationship) -> bool:
        return not when.situations or any(can_be_active(each, relationship) for each in when.situations)

    def describe(self, when: When) -> str:
        return f"situation: [{', '.join(when.situations)}]"


class Access(Condition[Moment]):
    def holds(self, when: When, now: Moment) -> bool:
        return any(tier in now.access for tier in when.access) or suits_any_access(when)

    def explain(self, when: When, now: Moment) -> str:
        return f"needs {listing(when.access, 'or')} access; {now.relationship} opens {listing(now.access)}"

    def admits(self, when: When, relationship: Relationship) -> bool:
        return any(tier in TIERS[relationship] for tier in when.access) or suits_any_access(when)

    def describe(self, when: When) -> str:
        return f"access: [{', '.join(when.access)}]"


class Trust(Condition[Moment]):
    def holds(self, when: When, now: Moment) -> bool:
        return when.trust in now.trust

    def explain(self, when: When, now: Moment) -> str:
        if not self.admits(when, now.relationship):
            states = listing((each for each in Relationship if self.admits(when, each)), "or")
            return f"needs {when.trust} trust, which takes {states}"
        level = now.state.entity_level(now.npc.id)
        return f"needs {when.trust} trust, which takes knowing {now.npc.name} at {TRUST_LEVEL[when.trust]}, not {level}"

    def admits(self, when: When, relationship: Relationship) -> bool:
        return when.trust in open_trusts(relationship, Level.DIRECT)

    def describe(self, when: When) -> str:
        return f"trust: {when.trust}"


SITUATION, ACCESS, TRUST = Situation(), Access(), Trust()
CONDITIONS: tuple[Condition[Moment], ...] = (
    Place(),
    Audience(),
    Reply(),
    SITUATION,
    ACCESS,
    TRUST,
    Exchange(),
    Presence(),
    Implemented(),
)
THOUGHT_CONDITIONS: tuple[Condition[ThoughtMoment], ...] = (Audience(), Place(), Subject(), Implemented())


def open_relationships(when: When) -> tuple[Relationship, ...]:
    """Return the relationships with its speaker in which a line's conditions can hold, prerequisites aside."""
    return tuple(state for state in Relationship if all(each.admits(when, state) for each in CONDITIONS))
