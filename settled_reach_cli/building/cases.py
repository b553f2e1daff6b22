"""Conformance cases: one in which each line plays, and one for each thing that can stop it alone.

An automatic event's happening and an NPC's being there are tried in the same way. The `shipped` profile answers.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, product

from settled_reach_cli.building.gate_values import checks_of, gates_of, meeting, names_in, variations, ways
from settled_reach_cli.building.scenes import (
    COUNTS,
    DialogueScene,
    PlaceScene,
    Row,
    Scene,
    Terms,
    TermsFinder,
    blank_state,
    row,
    suits,
)
from settled_reach_cli.engine.conditions import OUTCOMES, Cue
from settled_reach_cli.engine.selection import by_priority
from settled_reach_cli.engine.state import DEFAULT_MOOD, State
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc, When
from settled_reach_cli.model.features import GAMES_TRIGGERS, User
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, GREETING, Level, Phase, Relationship
from settled_reach_cli.solver.questions import GateValues

_CASES_TRIED = 12  # of a scene's latest, before another is begun
_RETRIES = 200  # in the search for a way to stop every rival of a line or an event


@dataclass
class Case:
    scene: Scene
    state: State
    topics: set[str] = field(default_factory=set)
    values: dict[Gate, bool] = field(default_factory=dict)
    by_name: dict[str, list[Gate]] = field(default_factory=lambda: defaultdict(list))

    def kept(self, names: Iterable[str]) -> GateValues:
        """Return what the case shows already, that a change to these names could undo."""
        return {**self.scene.kept, **{gate: self.values[gate] for name in names for gate in self.by_name.get(name, ())}}

    def take(self, state: State, values: GateValues) -> None:
        self.state = state
        for check in values.keys() - self.values.keys():
            self.values[check] = values[check]
            for name in names_in(check):
                self.by_name[name].append(check)


class Packer:
    """Lets many lines share a case. A row names all that a pool plays, so a row for each gate would be quadratic."""

    def __init__(self, blank: State) -> None:
        self._blank = blank
        self._cases: dict[Scene, list[Case]] = defaultdict(list)
        self._rivals_at_first: dict[Scene, list[Line]] = {}
        self._naming_lines: dict[tuple[str | None, str], list[Line]] = defaultdict(list)  # by trigger, if any, and name
        has_priorities = bool(blank.project.cached(by_priority))
        for line in blank.project.lines:
            if line.is_monologue or (has_priorities and not line.when.by_player):
                for name in _names(checks_of(line)):
                    self._naming_lines[line.when.trigger, name].append(line)

    def __iter__(self) -> Iterator[Case]:
        return chain.from_iterable(self._cases.values())

    def place(self, scene: Scene, values: GateValues) -> Case | None:
        """Return a case of this scene that meets the values from now on, or None if none is found."""
        cases = self._cases[scene]
        for case in cases[-_CASES_TRIED:]:
            if self._add(case, values, []):
                return case
        case = Case(scene, scene.set_in(self._blank))
        if scene not in self._rivals_at_first:
            pool = scene.pool(case.state.project)
            rivals = (each for each in scene.rivals(case.state, pool) if isinstance(each, Line))
            # One that nothing can stop comes first, and ends the search at once.
            self._rivals_at_first[scene] = sorted(rivals, key=lambda line: len(checks_of(line)))
        if not self._add(case, values, self._rivals_at_first[scene]):
            return None
        cases.append(case)
        return case

    def _add(self, case: Case, values: GateValues, known_rivals: list[Line]) -> bool:
        if any(case.values.get(check, wanted) != wanted for check, wanted in values.items()):
            return False
        if case.values and values.keys() <= case.values.keys():
            return True
        waiting, retries = [(case.state, values, values)], _RETRIES
        while waiting and retries:
            before, latest, wanted = waiting.pop()
            earlier = {gate: value for gate, value in wanted.items() if gate not in latest}
            state = meeting(before, latest, {**case.kept(_names(latest)), **earlier})
            if state is None:
                retries -= 1
                continue
            lines = chain(known_rivals, self._naming(case.scene, wanted))
            rival: LineOrEvent | None = next(case.scene.rivals(state, lines), None)
            if rival is None:
                case.take(state, wanted)
                return True
            ways = [check for check in checks_of(rival) if check not in wanted and check not in case.values]
            waiting += [(state, {check: False}, {**wanted, check: False}) for check in reversed(ways)]
            retries -= not ways
        return False

    def _naming(self, scene: Scene, values: GateValues) -> Iterator[Line]:
        trigger = scene.cue.trigger if isinstance(scene, PlaceScene) and scene.cue else None
        for name in _names(values):
            yield from self._naming_lines.get((trigger, name), ())


def _names(checks: Iterable[Gate]) -> list[str]:
    return list(dict.fromkeys(name for check in checks for name in names_in(check)))


def cases(project: Project, lines: list[Line]) -> Iterator[Row]:
    """Yield the rows for these lines of a lowered project. Some may repeat."""
    chooser = _Chooser(project)
    for line in lines:
        if line.is_monologue:
            chooser.add_thought(line)
        else:
            chooser.add_dialogue(line)
    for event in project.automatic_events:
        chooser.add_event(event)
    for npc in project.npcs.values():
        if npc.gates:
            chooser.add_presence(npc)
    for case in chooser.packer:
        yield row(case.state, case.scene, tuple(sorted(case.topics)))
    yield from chooser.sweeps


def _all_hold(item: User) -> GateValues:
    return dict.fromkeys(checks_of(item), True)


def _one_decides(item: User) -> Iterator[GateValues]:
    """Yield values under which each check alone fails, and each gate in an `unless` or an `any_of` decides."""
    yield from ({**_all_hold(item), check: False} for check in checks_of(item))
    for gate in item.gates:
        for holds in () if gate.is_simple else (True, False):
            yield from ({**_all_hold(item), **way, gate: holds} for way in ways(gate, holds))


def _other(name: str | None, names: Iterable[str]) -> str | None:
    return next((each for each in names if each != name), None)


def _other_mood(project: Project, line: Line) -> str:
    return next((mood for mood in project.known["mood"] if mood not in line.moods), DEFAULT_MOOD)


class _Chooser:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.blank = blank_state(project)
        self.packer = Packer(self.blank)
        self.terms = TermsFinder(self.blank)
        self.places = sorted({line.when.location for line in project.lines if line.when.location})
        self.sweeps: list[Row] = []
        self._swept: set[tuple[object, ...]] = set()

    def _with_speaker(self, scene: Scene, values: GateValues) -> GateValues:
        """Return the values, with what it takes for the NPC to be there."""
        if not isinstance(scene, DialogueScene) or scene.is_reply:
            return values
        return {**_all_hold(self.project.npcs[scene.npc]), **values}

    def _place(self, scenes: Iterable[Scene], values: GateValues) -> Case | None:
        placed = (self.packer.place(scene, self._with_speaker(scene, values)) for scene in scenes)
        return next(filter(None, placed), None)

    def add_event(self, event: Event) -> None:
        character = next(filter(event.is_met_by, self.project.characters), self.blank.character)
        scene = PlaceScene(character, event.location, None, event.id)
        misses = [scene._replace(character=each) for each in self.project.characters if not event.is_met_by(each)][:1]
        if event.location:
            misses.append(scene._replace(location=_other(event.location, self.places)))
        self._add_stops(event, scene, misses)

    def add_presence(self, npc: Npc) -> None:
        terms = (Terms(*each) for each in product(Relationship, Level))
        scenes = [DialogueScene(self.blank.character, None, npc.id, each) for each in terms]
        for values in _one_decides(npc):
            self._place(scenes, values)
        if case := self._place(scenes, {}):
            self._sweep_gates(npc, case.scene)

    def _add_stops(self, item: LineOrEvent, scene: PlaceScene, misses: list[PlaceScene]) -> None:
        """Add a case in which a thought or an event plays. If there is one, add those in which it is stopped."""
        self.packer.place(scene._replace(ceiling=None), _all_hold(item))  # its rivals may be eligible too
        if not self.packer.place(scene, _all_hold(item)):
            return
        stops = [(miss, _all_hold(item)) for miss in misses] + [(scene, each) for each in _one_decides(item)]
        for each, values in stops:
            self._place([each, each._replace(ceiling=None)], values)
        self._sweep_gates(item, scene)

    def add_thought(self, line: Line) -> None:
        when = line.when
        assert when.character and when.trigger
        cue = Cue(when.trigger, (when.npc,) if when.npc else ())
        scene = PlaceScene(when.character, when.location, cue, line.priority)
        misses = [scene._replace(cue=cue._replace(trigger=_other(cue.trigger, GAMES_TRIGGERS) or ""))]
        if character := _other(when.character, self.project.characters):
            misses.append(scene._replace(character=character))
        if when.location:
            misses.append(scene._replace(location=None))
        if when.npc:
            someone = _other(when.npc, self.project.npcs)
            misses.append(scene._replace(cue=Cue(cue.trigger, (someone,) if someone else ())))
        self._add_stops(line, scene, misses)

    def add_dialogue(self, line: Line) -> None:
        when = line.when
        speakers = [npc.id for npc in self.project.speakers_of(line)]
        if not speakers:
            return
        if GREETING in when.situations:  # it never plays; these cases are where it would, but for that
            others = tuple(each for each in when.situations if each != GREETING)
            self._place(self._scenes(when._replace(situations=others or ("routine",)), speakers), _all_hold(line))
            return
        mood = line.moods[0] if line.moods else DEFAULT_MOOD
        ceiling = line.priority if self.project.cached(by_priority) and not when.by_player else None

        def place(scenes: Iterable[DialogueScene], values: GateValues) -> Case | None:
            return self._place((scene._replace(ceiling=ceiling) for scene in scenes), values)

        case = place((scene._replace(mood=mood) for scene in self._scenes(when, speakers)), _all_hold(line))
        if not case:  # if a higher line always beats it, this shows that
            self._place(self._scenes(when, speakers), _all_hold(line))
            return
        case.topics.update(line.topics)
        for values in _one_decides(line):
            place(self._scenes(when, speakers), values)
        for misses in self._misses(when, speakers):
            place(misses, _all_hold(line))
        scene = case.scene
        assert isinstance(scene, DialogueScene)
        for last in when.replies_to[1:]:
            place(self._scenes(when._replace(replies_to=(last,)), speakers), _all_hold(line))
        gates = self.project.npcs[scene.npc].gates
        if gates and self._is_first("away", scene.npc, when.by_player, when.is_reply):
            self._place([scene], {**_all_hold(line), gates[0]: False})
        if ceiling is not None:
            self._add_lower_line(line, scene._replace(ceiling=None))
        self._sweep_terms(line, scene, case.state if ceiling is not None else scene.set_in(self.blank))
        self._sweep_gates(line, scene)

    def _add_lower_line(self, line: Line, scene: DialogueScene) -> None:
        """Add a case in which it beats a line of a lower priority, unless the NPC has one for this priority."""
        kind = "priority", scene.npc, line.priority, scene.is_reply
        if kind in self._swept:
            return
        now = scene.moment(scene.set_in(self.blank))
        pool = self.project.replies_of(now.npc, now.last or "") if now.is_reply else self.project.dialogue_of(now.npc)
        for lower in pool:
            when = lower.when
            is_lower = lower.priority < line.priority and not when.by_player and when.is_reply == now.is_reply
            if is_lower and suits(when, now) and self._place([scene], {**_all_hold(lower), **_all_hold(line)}):
                self._swept.add(kind)
                return

    def _scenes(self, when: When, npcs: list[str], terms: list[Terms] | None = None) -> Iterator[DialogueScene]:
        terms = terms or self.terms.of(when).get(None, [])
        characters = [when.character or self.blank.character]
        if not when.character and self.project.cached(by_priority):  # a higher line may be one character's
            characters = list(self.project.characters)
        last = next(iter(when.replies_to), None)
        for character, npc in product(characters, npcs):
            for each in terms:
                yield DialogueScene(character, when.location, npc, each, last=last, is_reply=when.is_reply)

    def _misses(self, when: When, speakers: list[str]) -> Iterator[Iterable[DialogueScene]]:
        """Yield, for each condition, the scenes in which it alone fails."""
        for failure, terms in self.terms.of(when).items():
            if failure:
                yield self._scenes(when, speakers, terms)
        if when.replies_to:
            yield (scene._replace(last=None, is_reply=False) for scene in self._scenes(when, speakers))
            alike = (name for name, lines in self.project.replies.items() if lines[0].when.by_player == when.by_player)
            if other := next((name for name in alike if name not in when.replies_to), None):
                yield self._scenes(when._replace(replies_to=(other,)), speakers)
        if when.location:
            yield self._scenes(when._replace(location=_other(when.location, self.places)), speakers)
        if when.character and (character := _other(when.character, self.project.characters)):
            yield self._scenes(when._replace(character=character), speakers)
        for group in (self.project.roles.get(when.role or "", []), self.project.npcs.values()):
            if outsider := next((npc for npc in group if not when.is_for(npc)), None):
                yield self._scenes(when, [outsider.id])
                break

    def _is_first(self, *kind: object) -> bool:
        is_first = kind not in self._swept
        self._swept.add(kind)
        return is_first

    def _sweep_terms(self, line: Line, scene: DialogueScene, near: State) -> None:
        """Try the first line of each kind on all terms, so that any change to the engine's tables shows."""
        when, terms = line.when, scene.terms
        state = meeting(near, self._with_speaker(scene, _all_hold(line)), scene.kept)
        if state is None:
            return
        kind = when.by_player, scene.last is None, any(scene.npc in gate.npcs for gate in line.gates)
        varied: list[Terms] = []
        if self._is_first("access", when.access, when.trust, "investigation" in when.situations, *kind):
            varied += [terms._replace(relationship=one, level=two) for one, two in product(Relationship, Level)]
        if self._is_first("situation", when.situations, when.outcome, *kind):
            varied += [terms._replace(phase=phase, talks=talks) for phase, talks in product(Phase, COUNTS)]
            varied += [terms._replace(relationship=each, level=Level.KNOWS_DETAILS) for each in Relationship]
            outcomes = OUTCOMES.values() if "outcome" in self.project.config.game.reads else ()
            varied += [terms._replace(added=terms.added | {CONFRONTATION}, outcome=each) for each in (None, *outcomes)]
        for each in varied:
            moved = scene._replace(terms=each)
            self.sweeps.append(row(moved.set_in(state), moved))
        if self._is_first("weight", len(line.moods), len(line.topics), when.by_player, line.weight is None):
            for mood, count in product((*line.moods, _other_mood(self.project, line)), range(len(line.topics) + 1)):
                self.sweeps.append(row(scene._replace(mood=mood).set_in(state), scene, line.topics[:count]))

    def _sweep_gates(self, item: User, scene: Scene) -> None:
        """Try the first gate of each kind at every level, so that "at least" is told from "exactly"."""
        for outer, gate in ((each, part) for each in gates_of(item) for part, _ in each.parts):
            written = gate.as_written()
            entry = written if isinstance(written, dict) else {}
            kind = outer.key, gate.key, *entry, entry.get("min_confidence"), entry.get("state")
            named = outer in item.gates, len(gate.timers), *map(type, gate.compared_with[:2])
            if self._is_first(type(item), type(scene), *kind, *named):
                case = self._place([scene], _all_hold(item))
                self.sweeps += [row(each, scene) for each in variations(case.state, gate)] if case else []
