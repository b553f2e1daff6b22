"""Asking the engine the same questions of two versions of a story, to find where the odds differ."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from itertools import chain
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.pools import CELLS, cells_of, pools
from settled_reach_cli.analysis.diff.edits import Ids, with_ids
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.conditions import (
    DERIVED,
    PHASE_SITUATIONS,
    TRUST_LEVEL,
    Cue,
    Moment,
    ThoughtMoment,
    open_relationships,
)
from settled_reach_cli.engine.encounters import confronted_moment, follow_up_moment, opening_moment
from settled_reach_cli.engine.selection import dialogue_odds, is_eligible, monologue_odds
from settled_reach_cli.engine.state import DEFAULT_MOOD, INFERENCE, State
from settled_reach_cli.engine.step import act, start
from settled_reach_cli.engine.turn import play
from settled_reach_cli.model.content import Line, Npc, When
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Level, Phase, Relationship
from settled_reach_cli.solver.questions import satisfied
from settled_reach_cli.solver.translation.indexes import is_for

# The most lines that are weighed on each side, so that a change to everything in a huge pool still ends.
WORK = 1_000_000
_SETTING_UP = 20  # a state costs about as much as weighing this many lines
# A change to a shared pool moves the odds of all who share it in much the same way. They are asked about in turn,
# until their pools come to this many lines.
SHARED_WORK = 2_000


class Probe(NamedTuple):
    """A state, as what differs from the character's start."""

    character: str
    npc: str | None
    trigger: str | None = None
    location: str | None = None
    relationship: Relationship | None = None
    phase: Phase | None = None
    mood: str = DEFAULT_MOOD
    topic: str | None = None
    situation: str | None = None
    confronted: bool = False
    known_at: Level = Level.NONE
    given: tuple[Gate, ...] = ()
    replying_to: str | None = None  # the option that has just been chosen

    def under(self, ids: Ids) -> "Probe":
        """Return the same state, as the side with those ids names it."""
        if not ids:
            return self
        return self._replace(given=with_ids(self.given, ids), replying_to=with_ids(self.replying_to, ids, "item"))


class OddsChange(NamedTuple):
    probe: Probe
    lines: dict[str, tuple[float, float]]  # the odds before and after, the greatest change first

    @property
    def size(self) -> float:
        return round(sum(abs(after - before) for before, after in self.lines.values()), 9)


class OddsChanges(NamedTuple):
    found: list[OddsChange]  # those of one NPC or trigger together, the greatest first
    complete: bool
    touched: Collection[str]  # the lines that changed. Any other whose odds moved is a bystander


def _given(state: State, gate: Gate) -> State:
    try:
        return satisfied(state, gate)
    except SrError:  # the gate is the other version's, and names something that this one lacks
        return state


def _moment(state: State, probe: Probe) -> Moment | ThoughtMoment:
    change = Set(probe.phase, probe.location, frozenset([probe.situation] if probe.situation else []))
    if probe.npc and probe.relationship:
        met = probe.relationship != Relationship.UNKNOWN
        known_at = max(probe.known_at, Level.KNOWS_OF if met else Level.NONE)
        change = change._replace(
            relationships={probe.npc: probe.relationship},
            moods={probe.npc: probe.mood},
            confidence={probe.npc: known_at},
            counts={} if met else {probe.npc: 0},
        )
    turn = act(state, change)  # only half a step, since an automatic event might undo the change
    state = reduce(_given, probe.given, turn.state)
    if probe.replying_to:
        option, turn.state = state.project.lines_by_id[probe.replying_to], state
        play(turn, option, INFERENCE)
        state = reduce(_given, (gate for gate in probe.given if gate not in option.gates), turn.state)
    if probe.trigger:
        return ThoughtMoment(state, Cue(probe.trigger, (probe.npc,) if probe.npc else ()))
    moment = follow_up_moment if probe.topic or probe.replying_to else opening_moment
    if probe.confronted:
        moment = confronted_moment
    now = moment(state, state.project.npcs[probe.npc or ""], (probe.topic,) if probe.topic else ())
    return now._replace(last=probe.replying_to, is_reply=True) if probe.replying_to else now


def _chances(now: Moment | ThoughtMoment, ids: Ids) -> dict[str, float]:
    odds = dialogue_odds(now) if isinstance(now, Moment) else monologue_odds(now.state, now.cue)
    total = odds.total
    return {ids.get(("item", line.id), line.id): weight / total for line, weight in odds.weighted}


def _aimed_at(analysis: Analysis, line: Line, npcs: Collection[str]) -> Iterator[Probe]:
    """Yield states made for the line: its gates just met, in each mood and topic that favours it."""
    project, when = analysis.project, line.when
    able = (
        name for name, reach in analysis.reach_in_use.items() if is_for(line, name, project) and reach.can_play(line)
    )
    if when.by_player or (character := next(able, None)) is None:
        return
    if when.trigger:
        yield Probe(character, when.npc, when.trigger, when.location, given=when.gates)
    speaking = analysis.speakers.of(line)
    for name in (each for each in speaking.relationships if each in npcs):
        npc = project.npcs[name]
        everyday = cells_of(speaking, npc, analysis.profile)
        cell = min(everyday, key=lambda each: (each[1] != Phase.AFTERNOON, CELLS.index(each)), default=None)
        added = None if cell or when.outcome else next((each for each in when.situations if each not in DERIVED), None)
        relationship, phase = cell or (speaking.relationships[name][0], Phase.AFTERNOON)
        probe = Probe(character, name, None, when.location or npc.home, relationship, phase, situation=added)
        probe = probe._replace(confronted=bool(when.outcome), known_at=_beyond_meeting(when.trust), given=when.gates)
        probes = _after_options(project, line, probe, speaking.relationships[name]) if when.is_reply else [probe]
        for each in probes:
            yield each
            yield from (each._replace(mood=mood) for mood in line.moods)
            yield from (each._replace(topic=topic) for topic in line.topics if not when.is_reply)


def _after_options(project: Project, reply: Line, probe: Probe, suiting: Iterable[Relationship]) -> Iterator[Probe]:
    """Yield the reply's state once for each option that it answers, changed to suit that option too."""
    for option in project.questions_of(reply):
        both = reply.when, option.when
        fitting = [each for each in suiting if each in open_relationships(option.when)]
        if not fitting or not option.when.is_for(project.npcs[probe.npc or ""]):
            continue
        phases = sorted(Phase, key=lambda phase: (-sum(_suits(phase, when) for when in both), phase != Phase.AFTERNOON))
        yield probe._replace(
            character=option.when.character or probe.character,
            location=reply.when.location or option.when.location or probe.location,
            relationship=fitting[0],
            phase=phases[0],
            known_at=max(_beyond_meeting(when.trust) for when in both),
            given=tuple(dict.fromkeys((*option.gates, *reply.gates))),
            replying_to=option.id,
        )


def _suits(phase: Phase, when: When) -> bool:
    return not {"routine", *PHASE_SITUATIONS[phase]}.isdisjoint(when.situations)


def _beyond_meeting(trust: str) -> Level:
    return TRUST_LEVEL[trust] if TRUST_LEVEL[trust] > Level.KNOWS_OF else Level.NONE


def _everyday(characters: Iterable[str], npc: Npc) -> Iterator[Probe]:
    """Yield each square of the grid, at each character's start."""
    cells = sorted(CELLS, key=lambda cell: cell[1] != Phase.AFTERNOON)
    return (Probe(character, npc.id, None, npc.home, *cell) for character in characters for cell in cells)


def _rules(side: Verdicts) -> tuple[object, ...]:
    """Return what the odds rest on, beside the lines and who has them."""
    return side.analysis.profile, side.project.config.assumed.base_weight, _starts(side.project)


def _starts(project: Project) -> tuple[object, ...]:
    """Return all that makes the states at the start."""
    return (
        {name: each._replace(origin=None) for name, each in project.characters.items()},
        {name: each.start for name, each in project.variables.items()},
        [
            (each.id, each.characters, each.location, each.gates, each.grants, each.effects)
            for each in project.automatic_events
        ],
    )


def _with_presence(probe: Probe, starts: list[State], ids: Ids) -> Probe:
    """Return the probe, given also what brings its NPC on, where they are away at the start."""
    if probe.trigger:
        return probe
    unmet = [gate for state in starts for gate in state.project.npcs[probe.npc or ""].gates if not gate.holds(state)]
    return probe._replace(given=tuple(dict.fromkeys((*with_ids(tuple(unmet), ids), *probe.given)))) if unmet else probe


class _Sides:
    """The two versions, and the choice of what to ask them."""

    def __init__(self, before: Verdicts, after: Verdicts, touched: Collection[str], renamed: Ids) -> None:
        self._before, self._after, self._touched = before, after, touched
        self._same_rules = _rules(before) == _rules(after)
        self._touched_by_pool = [
            {key: [line for line in lines if line.id in touched] for key, lines in side.project.pools.items()}
            for side in (before, after)
        ]
        self.asks_everyone = True
        self.new_ids = renamed
        self.old_ids = {(field, new): old for (field, old), new in self.new_ids.items()}

    def _speakers(self) -> Iterator[Npc]:
        """Yield the NPCs whose everyday odds may have moved, as far as SHARED_WORK goes."""
        old, new = self._before.project, self._after.project
        keys = {key for side in self._touched_by_pool for key, lines in side.items() if lines}
        asked, left = set[tuple[str, str]](), SHARED_WORK
        for npc in {pool.npc.id: pool.npc for pool in pools(new) if pool.npc.id in old.npcs}.values():
            changed = keys.intersection(new.pools_of(npc))
            if not self._same_rules or changed - asked or npc.role != old.npcs[npc.id].role:
                asked |= changed
                yield npc
            elif changed and (left := left - len(new.dialogue_of(npc))) >= 0:
                yield npc
            elif changed:
                self.asks_everyone = False

    def _aims(self, project: Project) -> set[str]:
        """Return the touched lines, and each reply whose option or rival is one. Under other rules, every reply."""
        found = set(self._touched)
        for option, answers in project.replies.items():
            replies = [line.id for line in answers if line.when.is_reply]
            if not self._same_rules or any(name in self._touched for name in (option, *replies)):
                found.update(replies)
        return found

    def probes(self) -> Iterator[Probe]:
        old, new = self._before.project, self._after.project
        speakers = {npc.id: npc for npc in self._speakers()}
        for npc in speakers.values():
            yield from _everyday(new.characters, npc)
        if _starts(old) != _starts(new):
            triggers = [name for kind, name in new.pools if kind == "trigger"]
            yield from (Probe(character, None, trigger) for trigger in triggers for character in new.characters)
        # A state that is about an NPC or an option that one side lacks cannot be compared.
        cast = old.npcs.keys() & new.npcs.keys()
        options = {None, *(old.lines_by_id.keys() & new.lines_by_id.keys()), *self.new_ids.values()}
        for side in (self._after, self._before):
            aims = self._aims(side.project)
            for line in (each for each in side.project.lines if each.id in aims and side.verdict(each) != Verdict.DEAD):
                if cast.issuperset(filter(None, [line.when.npc, *(npc for gate in line.gates for npc in gate.npcs)])):
                    aimed = (each.under(self.new_ids) for each in _aimed_at(side.analysis, line, speakers))
                    yield from (each for each in aimed if each.replying_to in options)

    def may_differ(self, was: Moment | ThoughtMoment, now: Moment | ThoughtMoment) -> bool:
        """Return False if both sides have the same lines to choose from, which is far cheaper than weighing them."""
        if not self._same_rules or not isinstance(was, Moment) or not isinstance(now, Moment):
            return True
        if now.is_reply or was[2:] != now[2:] or was.npc.role != now.npc.role:  # a reply's option may have new effects
            return True
        return any(
            is_eligible(line, moment)
            for moment, touched in zip((was, now), self._touched_by_pool, strict=True)
            for key in moment.state.project.pools_of(moment.npc)
            for line in touched.get(key, ())
        )


def odds_moved(before: Verdicts, after: Verdicts, touched: Collection[str], renamed: Ids) -> OddsChanges:
    """Return where the odds differ. `touched` names the lines whose conditions or verdict do, or that are gone."""
    new, sides = after.project, _Sides(before, after, touched, renamed)
    starts = {
        name: [start(side.project, name, side.analysis.profile) for side in (before, after)]
        for name in new.characters
        if name in before.project.characters
    }
    found: dict[str, list[OddsChange]] = defaultdict(list)
    left, asked = WORK, set()
    for probe in sides.probes():
        if probe in asked or probe.character not in starts:
            continue
        asked.add(probe)
        old_start, new_start = starts[probe.character]
        probe = _with_presence(probe, [old_start, new_start], sides.new_ids)
        was, now = _moment(old_start, probe.under(sides.old_ids)), _moment(new_start, probe)
        may_differ = sides.may_differ(was, now)
        pool = new.thoughts_on(probe.trigger) if probe.trigger else new.dialogue_of(new.npcs[probe.npc or ""])
        if (left := left - _SETTING_UP - (len(pool) if may_differ else 0)) < 0:
            break
        if may_differ and (moved := _moved(_chances(was, sides.new_ids), _chances(now, {}))):
            found[probe.trigger or probe.npc or ""].append(OddsChange(probe, moved))
    by_subject = sorted((_distinct(moves, touched) for moves in found.values()), key=lambda moves: -moves[0].size)
    return OddsChanges(list(chain.from_iterable(by_subject)), sides.asks_everyone and left >= 0, touched)


def _moved(was: dict[str, float], now: dict[str, float]) -> dict[str, tuple[float, float]]:
    moved = {name: (was.get(name, 0.0), now.get(name, 0.0)) for name in was | now if was.get(name) != now.get(name)}
    return dict(sorted(moved.items(), key=lambda pair: -round(abs(pair[1][1] - pair[1][0]), 9)))


def _distinct(moves: list[OddsChange], touched: Collection[str]) -> list[OddsChange]:
    """Return the greatest change, and then those that show another changed line. The rest say the same."""
    kept: list[OddsChange] = []
    shown: set[str] = set()
    for move in sorted(moves, key=lambda each: -each.size):
        causes = {name for name in move.lines if name in touched} or set(move.lines)
        if not causes <= shown:
            kept.append(move)
            shown.update(move.lines)
    return kept
