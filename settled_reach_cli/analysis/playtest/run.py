"""One run: a simulated player and the world take turns, and the engine plays each step."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from settled_reach_cli.analysis.playtest.dice import Dice
from settled_reach_cli.analysis.playtest.plan import Plan, PlayerKind
from settled_reach_cli.analysis.playtest.promises import Watch, Watches
from settled_reach_cli.analysis.playtest.seeker import Seeker
from settled_reach_cli.analysis.playtest.unheard import Deed, deeds_in
from settled_reach_cli.analysis.playtest.wanderer import Wanderer
from settled_reach_cli.analysis.playtest.world import World
from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.state import TICKS_A_MINUTE, State, before_start
from settled_reach_cli.engine.step import act, begin, finish
from settled_reach_cli.engine.turn import Turn, played_in
from settled_reach_cli.model.project import Project
from settled_reach_cli.scenarios.steps import Step, action_for

_PLAYERS = {PlayerKind.WANDERER: Wanderer, PlayerKind.SEEKER: Seeker}
_LONGEST_ENCOUNTER = 20  # steps. The clock may stand still in one, so something else must end it
_WAIT: Step = {"wait": 1}


class Mark(NamedTuple):
    """Where in a run something happened."""

    steps: int  # how many had been taken, with the one that did it
    minute: int
    item: str | None = None  # the line or event


@dataclass(slots=True)
class Talks:
    """What one NPC said in one run, or what was thought on one trigger."""

    exchanges: int = 0
    silences: int = 0
    repeats: int = 0  # lines that were the one they said last
    first_repeat: int | None = None  # the first exchange whose line they had said before
    repeated_at: Mark | None = None
    silent_at: Mark | None = None


class Record(NamedTuple):
    """What a run came to. It holds no steps: the same plan plays them again."""

    number: int
    character: str
    heard: frozenset[str]
    talks: dict[str, Talks]
    reached: dict[str, Mark]  # by the id of a `can_always`
    broken: dict[str, Mark]  # by the id of a `never`
    thoughts: dict[str, Talks]  # by trigger
    played: frozenset[str]  # lines and events
    done: set[Deed]
    ended: dict[str, int]  # the minute in which each ending first played


class Run:
    def __init__(self, project: Project, plan: Plan, number: int) -> None:
        character = plan.character_of(number)
        self.plan, self.number = plan, number
        first = before_start(project, character, plan.profile, Dice(plan.seed, number, "engine").below(2**31))
        self.state: State = first
        self.steps: list[Step] = []
        self._player = _PLAYERS[plan.player](self.state, Dice(plan.seed, number, "player"))
        self._world = World(lambda: self.state, Dice(plan.seed, number, "world"))
        self._heard: set[str] = set()
        self._talks: dict[str, Talks] = {}
        self._thoughts: dict[str, Talks] = {}
        self._done: set[Deed] = set()
        self._ended: dict[str, int] = {}
        self._said: set[tuple[str, str]] = set()
        self._said_last: dict[str, str] = {}
        self._reached: dict[str, Mark] = {}
        self._broken: dict[str, Mark] = {}
        self._watches = Watches(self.state)
        self._note(self._watches.settled_at_start)
        self._follow(begin(first))

    def play(self) -> Record:
        for step in self._script():
            self._take(step)
        return Record(
            self.number,
            self.state.character,
            frozenset(self._heard),
            self._talks,
            self._reached,
            self._broken,
            self._thoughts,
            frozenset(self.state.played),
            self._done,
            self._ended,
        )

    def _script(self) -> Iterator[Step]:
        """Yield the steps, each chosen once the last has been taken."""
        assumed = self.state.project.config.assumed
        while self._minute < self.plan.minutes:
            step = self._player.next_step(self.state)
            yield step
            if step.get("idle"):
                yield from self._world.at_minute(self._minute)
                continue
            seconds = assumed.step_seconds
            for exchange in self._rest_of_encounter():
                seconds += 0 if "set" in exchange or "leave" in exchange else assumed.exchange_seconds
                yield exchange
            for _ in range(min(self._world.minutes_in(seconds), self.plan.minutes - self._minute)):
                yield _WAIT
                yield from self._world.at_minute(self._minute)

    def _rest_of_encounter(self) -> Iterator[Step]:
        if self.state.encounter is None:
            return
        npc = self.state.project.npcs[self.state.encounter.npc]
        for _ in range(_LONGEST_ENCOUNTER):
            step = self._player.next_step(self.state)
            if "leave" in step:
                break
            yield step
            if not self._is_in_encounter:  # the NPC has gone
                return
        yield self._player.leave(self.state, npc)
        yield from self._world.after_encounter(npc.id)

    @property
    def _is_in_encounter(self) -> bool:
        return self.state.encounter is not None

    @property
    def _minute(self) -> int:
        return self.state.tick // TICKS_A_MINUTE

    def _take(self, step: Step) -> None:
        self.steps.append(step)
        self._follow(finish(act(self.state, action_for(self.state.project, step))))

    def _follow(self, turn: Turn) -> None:
        self.state, happened = turn.state, turn.happened
        for each in happened:
            if each.line:
                self._heard.add(each.line.id)
            if each.kind is Kind.SAID or each.kind is Kind.SILENCE:
                self._count(self._talks, each.who or "", each)
            elif each.kind is Kind.THOUGHT:
                self._count(self._thoughts, each.why or "", each)
        for item, _ in played_in(self.state, happened):
            if item.ending:
                self._ended.setdefault(item.id, self.state.played[item.id] // TICKS_A_MINUTE)
        self._done.update(deeds_in(turn, self._done))
        self._player.notice(happened)
        self._note(self._watches.after(turn))

    def _mark(self, item: str | None = None) -> Mark:
        return Mark(len(self.steps), self._minute, item)

    def _count(self, counts: dict[str, Talks], voice: str, reply: Occurrence) -> None:
        talks = counts.setdefault(voice, Talks())
        talks.exchanges += 1
        if reply.line is None:
            talks.silences += 1
            talks.silent_at = talks.silent_at or self._mark()
            return
        line = reply.line.id
        talks.repeats += self._said_last.get(voice) == line
        if talks.first_repeat is None and (voice, line) in self._said:
            talks.first_repeat, talks.repeated_at = talks.exchanges, self._mark(line)
        self._said.add((voice, line))
        self._said_last[voice] = line

    def _note(self, settled: Iterable[Watch]) -> None:
        for watch in settled:
            if watch.is_broken:
                self._broken[watch.promise.id] = self._mark(watch.broken_by)
            elif watch.promise.can_always is not None:
                self._reached[watch.promise.id] = self._mark()
