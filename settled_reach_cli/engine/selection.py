"""Which line plays. Asking changes nothing."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from hashlib import blake2b
from itertools import takewhile
from math import log
from typing import Any, NamedTuple

from settled_reach_cli.engine.conditions import CONDITIONS, THOUGHT_CONDITIONS, Condition, Cue, Moment, ThoughtMoment
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.blocks import cooldown_gate, why_closed
from settled_reach_cli.model.content import DEFAULT_PRIORITY, Line, LineOrEvent, Npc, When
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, GREETING
from settled_reach_cli.model.wording import plural

MOOD_BONUS = 3
TOPIC_BONUS = 2
SPENT = "plays once, and has played"


def roll(seed: int, subject: str, nth: int, option: str) -> float:
    """Return a number between 0 and 1, exclusive: a hash of what is being drawn, so nothing else can shift it."""
    key = f"{seed}\0{subject}\0{nth}\0{option}".encode("utf-8", "surrogatepass")
    return ((int.from_bytes(blake2b(key, digest_size=8).digest()) >> 12) + 0.5) / 2**52


class Odds(NamedTuple):
    """The lines that could play, each with its weight. None at all is silence."""

    subject: str  # what is being drawn, which seeds the draw
    weighted: tuple[tuple[Line, int], ...]

    @property
    def total(self) -> int:
        return sum(weight for _, weight in self.weighted)

    @property
    def lines(self) -> list[Line]:
        return [line for line, _ in self.weighted]

    @property
    def likeliest_first(self) -> list[tuple[Line, int]]:
        return sorted(self.weighted, key=lambda pair: -pair[1])

    def draw(self, state: State, ahead: int = 0) -> Line | None:
        """Return the next draw from this state, or the one that many draws after it.

        Each line runs a race at its own weight, so a new line changes a draw only by winning it.
        """
        seed, nth = state.seed, (state.draws.get(self.subject) or 0) + ahead
        times = [-log(roll(seed, self.subject, nth, line.id)) / weight for line, weight in self.weighted]
        return self.weighted[times.index(min(times))][0] if times else None


def is_spent(line: Line, state: State) -> bool:
    return line.once and line.id in state.spent


def why_too_soon(item: LineOrEvent, state: State) -> list[str]:
    """Return the reason, if its `cooldown` stops it."""
    if not item.cooldown or cooldown_gate(item.id, item.cooldown).holds(state):
        return []
    ago = plural(state.minutes_since(item.id) or 0, "minute")
    return [f"has a cooldown of {plural(item.cooldown, 'minute')}, and played {ago} ago"]


def _is_ready(line: Line, state: State) -> bool:
    """Return whether its prerequisites hold, and it is neither spent nor too soon."""
    for gate in line.when.gates:
        if not gate.holds(state):
            return False
    return not is_spent(line, state) and not (line.cooldown and why_too_soon(line, state))


def is_eligible(line: Line, now: Moment | ThoughtMoment) -> bool:
    """Return whether nothing but a rival could stop a line of this NPC's pool, or a thought on this trigger."""
    conditions: Iterable[Condition[Any]] = CONDITIONS if isinstance(now, Moment) else THOUGHT_CONDITIONS
    when = line.when
    for condition in conditions:
        if not condition.holds(when, now):
            return False
    return _is_ready(line, now.state)


class Rank(IntEnum):
    """Of the eligible lines of dialogue, only those of the highest rank compete."""

    ORDINARY = 0
    GREETING = 1
    CLOSER_GREETING = 2  # reached through a tier other than public
    CONFRONTATION = 3


def greeting_rank(when: When, tiers: Iterable[str]) -> Rank:
    if any(tier != "public" and tier in when.access for tier in tiers):
        return Rank.CLOSER_GREETING
    return Rank.GREETING


def _rank(line: Line, now: Moment) -> Rank:
    situations = () if now.is_reply else line.when.situations
    if CONFRONTATION in situations and CONFRONTATION in now.situations:
        return Rank.CONFRONTATION
    if GREETING in situations and GREETING in now.situations and now.state.profile.greeting_first:
        return greeting_rank(line.when, now.access)
    return Rank.ORDINARY


def can_outrank(rival: Line, line: Line) -> bool:
    """Return whether a rival of the same pool may beat the line, even at the place and moment that suit the line best.

    Ordinary dialogue has no such rival, since nothing outranks it in a follow-up.
    """
    mine, theirs = line.when, rival.when
    if mine.trigger:
        return (
            rival.priority > line.priority
            and theirs.character == mine.character
            and theirs.location in (None, mine.location)
            and theirs.npc in (None, mine.npc)
        )
    return GREETING in mine.situations and GREETING in theirs.situations and not mine.by_player and rival.id != line.id


def weight(line: Line, now: Moment) -> int:
    topics = len(set(line.topics).intersection(now.topics))
    base = line.weight or now.state.project.config.assumed.base_weight
    return base + MOOD_BONUS * (now.mood in line.moods) + TOPIC_BONUS * topics


def _open_lines(now: Moment) -> Iterator[Line]:
    """Yield the eligible lines that the NPC says. Those whose conditions are alike share one check of them."""
    state, project = now.state, now.state.project
    if now.is_reply:
        yield from (line for line in project.replies_of(now.npc, now.last or "") if is_eligible(line, now))
        return
    for pool in project.pools_of(now.npc):
        alike, lines = project.cached(_by_conditions, pool)
        are_open = [not when.by_player and all(each.holds(when, now) for each in CONDITIONS) for when in alike]
        yield from (line for group, line in lines if are_open[group] and _is_ready(line, state))


def _by_conditions(project: Project, pool: tuple[str, str]) -> tuple[list[When], list[tuple[int, Line]]]:
    """Return the pool's different conditions, and each line with the index of its own."""
    lines = project.pools.get(pool, ())
    alike = {line.when.without_gates: line.when for line in lines}
    indexes = {key: index for index, key in enumerate(alike)}
    return list(alike.values()), [(indexes[line.when.without_gates], line) for line in lines]


def dialogue_subject(now: Moment) -> str:
    return f"reply {now.npc.id} {now.last}" if now.is_reply else f"say {now.npc.id}"


def _competing(now: Moment) -> list[Line]:
    eligible = [(line, (_rank(line, now), line.priority)) for line in _open_lines(now)]
    top = max((rank for _, rank in eligible), default=None)
    return [line for line, rank in eligible if rank == top]


def _fresh(lines: list[Line], state: State, subject: str) -> list[Line]:
    """Return those of the competing lines that `fresh_first` does not pass over."""
    said = state.said.get(subject) if state.profile.fresh_first else None
    if said is None:
        return lines
    return (
        [line for line in lines if line.id not in said.lines]
        or [line for line in lines if line.id != said.last]
        or lines
    )


def _passed_over(line: Line, now: Moment | ThoughtMoment) -> list[str]:
    if not now.state.profile.fresh_first or any(each is line for each in odds_at(now).lines):
        return []
    return ["has played lately, and `fresh_first` lets others go first"]


def odds_at(now: Moment | ThoughtMoment) -> Odds:
    return dialogue_odds(now) if isinstance(now, Moment) else monologue_odds(now.state, now.cue)


def dialogue_odds(now: Moment) -> Odds:
    subject = dialogue_subject(now)
    return Odds(subject, tuple((line, weight(line, now)) for line in _fresh(_competing(now), now.state, subject)))


def why_not_said(line: Line, now: Moment) -> list[str]:
    """Return everything that stops the line. An empty list means that its odds are above 0."""
    if line.is_monologue:
        return ["is a thought, not dialogue"]
    if line.when.by_player:
        return ["is a player's option, which the NPC never says"]
    if reasons := _closed_gates(line, now) or _outranked(line, now):
        return reasons
    higher = higher_lines(now.state.project, now.npc, line.priority)
    rivals = (each for each in higher if _rank(each, now) == _rank(line, now))
    return _lower_in_priority(line, rivals, now) or _passed_over(line, now)


def why_not_offered(line: Line, now: Moment) -> list[str]:
    return _closed_gates(line, now) if line.when.by_player else ["is not a player's option (speaker: player)"]


def _closed_gates(line: Line, now: Moment) -> list[str]:
    when, state = line.when, now.state
    if not when.is_for(now.npc):
        return [f"is {state.project.name_of(when.npc) if when.npc else f'a {when.role}'}'s line, not {now.npc.name}'s"]
    reasons = [each.explain(when, now) for each in CONDITIONS if not each.holds(when, now)]
    reasons += why_closed(when.gates, state)
    return [*reasons, SPENT] if is_spent(line, state) else reasons + why_too_soon(line, state)


def by_priority(project: Project) -> dict[tuple[str, str], list[Line]]:
    """Return the NPCs' lines in each pool, the highest priority first. It is empty if all have the default."""
    if all(line.priority == DEFAULT_PRIORITY or line.is_players for line in project.lines):
        return {}
    spoken = {pool: [line for line in lines if not line.is_players] for pool, lines in project.pools.items()}
    return {pool: sorted(lines, key=lambda line: -line.priority) for pool, lines in spoken.items()}


def higher_lines(project: Project, npc: Npc, priority: float) -> list[Line]:
    """Return the NPC's lines of a higher priority, replies among them."""
    pools = (project.cached(by_priority).get(pool, ()) for pool in project.pools_of(npc))
    return [line for pool in pools for line in takewhile(lambda each: each.priority > priority, pool)]


def _lower_in_priority(line: Line, rivals: Iterable[Line], now: Moment | ThoughtMoment) -> list[str]:
    rival = next((each for each in rivals if is_eligible(each, now)), None)
    return [f"has priority {line.priority}, and {rival.id} has {rival.priority}"] if rival else []


def _outranked(line: Line, now: Moment) -> list[str]:
    if CONFRONTATION not in now.situations and not (GREETING in now.situations and now.state.profile.greeting_first):
        return []
    rank = _rank(line, now)
    highest = Rank.CLOSER_GREETING if now.access != ("public",) else Rank.GREETING
    if rank >= (Rank.CONFRONTATION if CONFRONTATION in now.situations else highest):
        return []
    project = now.state.project
    for rival in (each for pool in project.pools_of(now.npc) for each in project.cached(_ranked_lines, pool)):
        if (above := _rank(rival, now)) > rank and is_eligible(rival, now):
            greetings = "greetings" if rank == Rank.ORDINARY else "closer greetings"
            kind = "confrontation lines" if above == Rank.CONFRONTATION else greetings
            return [f"gives way to {kind}, such as {rival.id}"]
    return []


def _ranked_lines(project: Project, pool: tuple[str, str]) -> list[Line]:
    """Return the NPCs' lines that can take precedence. They are kept, so that checking a pool is not quadratic."""
    spoken = (line for line in project.pools.get(pool, ()) if not line.when.by_player)
    return [line for line in spoken if not {CONFRONTATION, GREETING}.isdisjoint(line.when.situations)]


def options(now: Moment) -> list[Line]:
    """Return what the player is offered to say."""
    pool = now.state.project.dialogue_of(now.npc)
    return [line for line in pool if line.when.by_player and is_eligible(line, now)]


def topics_of_lines(now: Moment) -> list[str]:
    """Return the topics of the lines that could play."""
    return sorted({topic for line in _competing(now) for topic in line.topics})


def topics_on_offer(now: Moment) -> list[str]:
    """Return the topics that an `ask` may raise: none names someone whom the character has not heard of."""
    state, project = now.state, now.state.project

    def names_a_stranger(topic: str) -> bool:
        npc = project.npcs.get(project.npc_ids.get(topic, ""))
        return bool(npc and npc.id not in (now.npc.id, npc.role) and not state.has_heard_of(npc.id))

    return [topic for topic in topics_of_lines(now) if not names_a_stranger(topic)]


def thought_subject(cue: Cue) -> str:
    return f"think {cue.trigger}"


def monologue_odds(state: State, cue: Cue) -> Odds:
    best: list[Line] = []
    now = ThoughtMoment(state, cue)
    for line in state.project.thoughts_on(cue.trigger):
        if best and line.priority < best[0].priority:
            break
        if is_eligible(line, now):
            best.append(line)
    subject = thought_subject(cue)
    return Odds(subject, tuple((line, line.weight or 1) for line in _fresh(best, state, subject)))


def why_not_thought(line: Line, state: State, cue: Cue) -> list[str]:
    """Return everything that stops the thought. An empty list means that its odds are above 0."""
    when, now = line.when, ThoughtMoment(state, cue)
    if when.trigger != cue.trigger:
        return [f"plays on {when.trigger}, not {cue.trigger}" if when.trigger else "is dialogue, not a thought"]
    if is_eligible(line, now):
        rivals = takewhile(lambda each: each.priority > line.priority, state.project.thoughts_on(cue.trigger))
        return _lower_in_priority(line, rivals, now) or _passed_over(line, now)
    reasons = [each.explain(when, now) for each in THOUGHT_CONDITIONS if not each.holds(when, now)]
    if is_spent(line, state):
        reasons.append(SPENT)
    return reasons + why_too_soon(line, state) + why_closed(when.gates, state)
