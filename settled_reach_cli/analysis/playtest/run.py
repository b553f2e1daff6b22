"""Playing the runs, on several cores if that is quicker, and recording what each came to."""

import gc
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from settled_reach_cli.analysis.playtest.plan import Plan, PlayerKind
from settled_reach_cli.analysis.playtest.players import Dice, Seeker, Wanderer, World
from settled_reach_cli.analysis.playtest.unheard import Deed, deeds_in
from settled_reach_cli.engine.actions import Kind, Occurrence
from settled_reach_cli.engine.state import TICKS_A_MINUTE, State, before_start
from settled_reach_cli.engine.step import act, begin, finish
from settled_reach_cli.engine.turn import Turn, moments, played_in
from settled_reach_cli.model.blocks import follows
from settled_reach_cli.model.content import Promise
from settled_reach_cli.model.gates import Block
from settled_reach_cli.model.project import Project
from settled_reach_cli.scenarios.steps import Step, action_for

_PLAYERS = {PlayerKind.WANDERER: Wanderer, PlayerKind.SEEKER: Seeker}
_LONGEST_ENCOUNTER = 20  # steps. The clock may stand still in one, so something else must end it
_WAIT: Step = {"wait": 1}
_WORTH_A_PROCESS = 1000  # game minutes of play. Less is over before another process has started
_MOST_PROCESSES = 61  # Windows allows no more
_work: list[tuple[Project, Plan]] = []  # in a worker: what it was started for


def _holds(block: Block, state: State) -> bool:
    return all(gate.holds(state) for gate in block)


class PromiseState(NamedTuple):
    """A promise in one run. Its blocks are looked at in the first state, and after each line, event and minute."""

    promise: Promise
    has_held: bool = False  # its `can_always`, `before` or `after`
    is_broken: bool = False
    broken_by: str | None = None  # the first line or event that played when it must not

    @property
    def is_settled(self) -> bool:
        """Return whether the promise is broken, or its block has held for good."""
        return self.is_broken or (self.has_held and bool(self.promise.before or self.promise.can_always))

    def after(self, turn: Turn) -> "PromiseState":
        """Return how it stands one step on."""
        now, promise = self, self.promise
        for state, played in moments(turn.looks, turn.happened):
            for item, each in played if promise.never else ():
                if item.id in promise.never and promise.by in (None, each.who) and not now.is_broken:
                    # The item's own gates may show that the block holds as it is chosen.
                    has_held = now.has_held or all(follows(gate, item.gates) for gate in promise.moment)
                    if has_held == (not promise.before):
                        now = now._replace(is_broken=True, broken_by=item.id)
            now = now.looking_at(state)
        return now

    def looking_at(self, state: State) -> "PromiseState":
        promise = self.promise
        has_held = self.has_held or _holds(promise.can_always or promise.moment, state)
        forbidden = promise.never_holds if has_held == (promise.before is None) else None
        is_broken = self.is_broken or (forbidden is not None and _holds(forbidden, state))
        return PromiseState(promise, has_held, is_broken, self.broken_by)


class _OpenPromises:
    """Those that a run has yet to settle. Most steps cannot matter to most promises, and are not shown to them."""

    def __init__(self, state: State) -> None:
        promises = state.project.promises.values()
        theirs = [each for each in promises if state.character in (each.characters or [state.character])]
        self._open = {each.id: PromiseState(each).looking_at(state) for each in theirs}
        self._naming: dict[str, list[str]] = {}  # by a line, an event or a fact, the promises that name it
        self._at_every_step: list[str] = []  # those whose block may come to hold with nothing played or learned
        for promise in theirs:
            parts = [each for gate in promise.gates for each in gate.parts]
            for name in (*promise.never, *(name for part, _ in parts for name in (*part.items, *part.facts))):
                self._naming.setdefault(name, []).append(promise.id)
            if not all((part.items and not part.timers) or (part.needs and helps) for part, helps in parts):
                self._at_every_step.append(promise.id)
        self.settled_at_start = [self._open.pop(name) for name, each in list(self._open.items()) if each.is_settled]

    def after(self, turn: Turn) -> Iterator[PromiseState]:
        """Yield those that this step settles."""
        names = [*self._at_every_step]
        for each in turn.happened:
            if each.line or each.kind in (Kind.EVENT, Kind.LEARNED):
                names += self._naming.get(each.line.id if each.line else each.subject or "", ())
        for name in dict.fromkeys(names):
            if name in self._open:
                self._open[name] = self._open[name].after(turn)
                if self._open[name].is_settled:
                    yield self._open.pop(name)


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


@dataclass
class Record:
    """What a run came to. It holds no steps: the same plan plays them again."""

    number: int
    character: str
    heard: set[str] = field(default_factory=set)
    played: frozenset[str] = frozenset()  # lines and events
    done: set[Deed] = field(default_factory=set)
    talks: dict[str, Talks] = field(default_factory=dict)  # by NPC
    thoughts: dict[str, Talks] = field(default_factory=dict)  # by trigger
    reached: dict[str, Mark] = field(default_factory=dict)  # by the id of a `can_always`
    broken: dict[str, Mark] = field(default_factory=dict)  # by the id of a `never`
    ended: dict[str, int] = field(default_factory=dict)  # the minute in which each ending first played


class Run:
    """A simulated player and the world take turns, and the engine plays each step."""

    def __init__(self, project: Project, plan: Plan, number: int) -> None:
        character = plan.characters[number % len(plan.characters)]
        self.state = before_start(project, character, plan.profile, Dice(plan.seed, number, "engine").below(2**31))
        self.steps: list[Step] = []
        self._plan, self._record = plan, Record(number, character)
        self._player = _PLAYERS[plan.player](self.state, Dice(plan.seed, number, "player"))
        self._world = World(lambda: self.state, Dice(plan.seed, number, "world"))
        self._said: set[tuple[str, str]] = set()
        self._said_last: dict[str, str] = {}
        self._promises = _OpenPromises(self.state)
        self._note(self._promises.settled_at_start)
        self._follow(begin(self.state))

    def play(self) -> Record:
        for step in self._script():
            self.steps.append(step)
            self._follow(finish(act(self.state, action_for(self.state.project, step))))
        self._record.played = frozenset(self.state.played)
        return self._record

    def _script(self) -> Iterator[Step]:
        """Yield the steps, each chosen once the last has been taken."""
        assumed = self.state.project.config.assumed
        while self._minute < self._plan.minutes:
            step = self._player.next_step(self.state)
            yield step
            if step.get("idle"):
                yield from self._world.at_minute(self._minute)
                continue
            seconds = assumed.step_seconds
            for exchange in self._rest_of_encounter():
                seconds += 0 if "set" in exchange or "leave" in exchange else assumed.exchange_seconds
                yield exchange
            for _ in range(min(self._world.minutes_in(seconds), self._plan.minutes - self._minute)):
                yield _WAIT
                yield from self._world.at_minute(self._minute)

    def _rest_of_encounter(self) -> Iterator[Step]:
        if (encounter := self.state.encounter) is None:
            return
        npc = self.state.project.npcs[encounter.npc]
        for _ in range(_LONGEST_ENCOUNTER):
            step = self._player.next_step(self.state)
            if "leave" in step:
                break
            yield step
            if self.state.encounter is None:  # the NPC has gone
                return
        yield self._player.leave(self.state, npc)
        yield from self._world.after_encounter(npc.id)

    @property
    def _minute(self) -> int:
        return self.state.tick // TICKS_A_MINUTE

    def _follow(self, turn: Turn) -> None:
        self.state, happened, record = turn.state, turn.happened, self._record
        for each in happened:
            if each.line:
                record.heard.add(each.line.id)
            if each.kind is Kind.SAID or each.kind is Kind.SILENCE:
                self._count(record.talks, each.who or "", each)
            elif each.kind is Kind.THOUGHT:
                self._count(record.thoughts, each.why or "", each)
        for item, _ in played_in(self.state, happened):
            if item.ending:
                record.ended.setdefault(item.id, self.state.played[item.id] // TICKS_A_MINUTE)
        record.done.update(deeds_in(turn, record.done))
        self._player.notice(happened)
        self._note(self._promises.after(turn))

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

    def _note(self, settled: Iterable[PromiseState]) -> None:
        for each in settled:
            if each.is_broken:
                self._record.broken[each.promise.id] = self._mark(each.broken_by)
            elif each.promise.can_always is not None:
                self._record.reached[each.promise.id] = self._mark()


def _useful_jobs(plan: Plan) -> int:
    """Return how many processes to use: one for each core, if there is the work for them."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, plan.runs * plan.minutes // _WORTH_A_PROCESS))


def play_runs(project: Project, plan: Plan, jobs: int | None) -> Iterator[Record]:
    """Yield each run's record, in order. A run depends only on its number, so sharing them out changes no figure."""
    jobs = min(jobs or _useful_jobs(plan), plan.runs, _MOST_PROCESSES)
    if jobs == 1:
        yield from (Run(project, plan, number).play() for number in range(plan.runs))
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # A copy has none of the indexes, and a run reads nothing of what is left out.
    content = replace(project.as_written, problems=(), scenarios=())
    # Spawning is the one way that every system has, and it is safe beside the spinner's thread.
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _begin, (content, plan, gc.get_threshold()))
    try:
        yield from pool.map(_play, range(plan.runs), chunksize=2)
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(project: Project, plan: Plan, threshold: tuple[int, int, int]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # between runs, it would only print a traceback
    gc.set_threshold(*threshold)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work.append((project, plan))


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _play(number: int) -> Record:
    """Return the run's record. Ctrl-C ends it and drops the work, so that the parent has nothing to wait for."""
    project, plan = _work.pop()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        record = Run(project, plan, number).play()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    _work.append((project, plan))
    return record
