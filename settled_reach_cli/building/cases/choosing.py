"""Which cases there are: for each line, one in which it plays, and one for each thing that can stop it alone."""

from collections.abc import Iterable, Iterator
from itertools import product

from settled_reach_cli.building.cases.gate_values import checks_of, meeting, variations, ways
from settled_reach_cli.building.cases.packing import Case, Packer
from settled_reach_cli.building.cases.rows import Row, row
from settled_reach_cli.building.cases.scenes import (
    COUNTS,
    DialogueScene,
    Scene,
    Terms,
    TermsFinder,
    ThoughtScene,
    blank_state,
)
from settled_reach_cli.engine.conditions import OUTCOMES, Cue
from settled_reach_cli.engine.state import DEFAULT_MOOD
from settled_reach_cli.model.content import Line, When
from settled_reach_cli.model.features import GAMES_TRIGGERS
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, GREETING, Level, Phase, Relationship
from settled_reach_cli.solver.arrange import GateValues


def cases(project: Project, lines: list[Line]) -> Iterator[Row]:
    """Yield the rows for these lines of a lowered project. Some may repeat."""
    chooser = _Chooser(project)
    for line in lines:
        if line.is_monologue:
            chooser.add_thought(line)
        else:
            chooser.add_dialogue(line)
    for case in chooser.packer:
        yield row(case.state, case.scene.asked, tuple(sorted(case.topics)))
    yield from chooser.sweeps


def _all_hold(line: Line) -> GateValues:
    return dict.fromkeys(checks_of(line), True)


def _one_fails(line: Line) -> list[GateValues]:
    return [{**_all_hold(line), check: False} for check in checks_of(line)]


def _inside_blocks(line: Line) -> Iterator[GateValues]:
    """Yield values under which each gate in an `unless` or an `any_of` decides whether the line plays."""
    for gate in line.gates:
        for holds in () if gate.is_simple else (True, False):
            yield from ({**_all_hold(line), **way, gate: holds} for way in ways(gate, holds))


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

    def _place(self, scenes: Iterable[Scene], values: GateValues) -> Case | None:
        return next(filter(None, (self.packer.place(scene, values) for scene in scenes)), None)

    def add_thought(self, line: Line) -> None:
        when = line.when
        assert when.character and when.trigger
        cue = Cue(when.trigger, (when.npc,) if when.npc else ())
        scene = ThoughtScene(when.character, when.location, cue, line.priority)
        # With no ceiling, thoughts of several priorities are eligible together.
        self.packer.place(scene._replace(ceiling=None), _all_hold(line))
        if not self.packer.place(scene, _all_hold(line)):
            return
        misses = [scene._replace(asked=cue._replace(trigger=_other(cue.trigger, GAMES_TRIGGERS) or ""))]
        if character := _other(when.character, self.project.characters):
            misses.append(scene._replace(character=character))
        if when.location:
            misses.append(scene._replace(location=None))
        if when.npc:
            someone = _other(when.npc, self.project.npcs)
            misses.append(scene._replace(asked=Cue(cue.trigger, (someone,) if someone else ())))
        stops = [(miss, _all_hold(line)) for miss in misses] + [(scene, each) for each in _one_fails(line)]
        stops += [(scene, each) for each in _inside_blocks(line)]
        for each, values in stops:
            self._place([each, each._replace(ceiling=None)], values)
        self._sweep_gates(line, scene)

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
        case = self._place((scene._replace(mood=mood) for scene in self._scenes(when, speakers)), _all_hold(line))
        if not case:
            return
        case.topics.update(line.topics)
        for values in (*_one_fails(line), *_inside_blocks(line)):
            self._place(self._scenes(when, speakers), values)
        for misses in self._misses(when, speakers):
            self._place(misses, _all_hold(line))
        assert isinstance(case.scene, DialogueScene)
        self._sweep_terms(line, case.scene)
        self._sweep_gates(line, case.scene)

    def _scenes(self, when: When, npcs: list[str], terms: list[Terms] | None = None) -> Iterator[DialogueScene]:
        terms = terms or self.terms.of(when).get(None, [])
        for npc in npcs:
            yield from (
                DialogueScene(when.character or self.blank.character, when.location, npc, each) for each in terms
            )

    def _misses(self, when: When, speakers: list[str]) -> Iterator[Iterable[DialogueScene]]:
        """Yield, for each condition, the scenes in which it alone fails."""
        for failure, terms in self.terms.of(when).items():
            if failure:
                yield self._scenes(when, speakers, terms)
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

    def _sweep_terms(self, line: Line, scene: DialogueScene) -> None:
        """Try the first line of each kind on all terms, so that any change to the engine's tables shows."""
        when, terms = line.when, scene.terms
        state = meeting(scene.set_in(self.blank), _all_hold(line), scene.kept)
        if state is None:
            return
        kind = when.by_player, any(scene.npc in gate.npcs for gate in line.gates)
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
            self.sweeps.append(row(moved.set_in(state), moved.asked))
        if self._is_first("weight", len(line.moods), len(line.topics), when.by_player):
            for mood, count in product((*line.moods, _other_mood(self.project, line)), range(len(line.topics) + 1)):
                self.sweeps.append(row(scene._replace(mood=mood).set_in(state), scene.asked, line.topics[:count]))

    def _sweep_gates(self, line: Line, scene: Scene) -> None:
        """Try the first gate of each kind at every level, so that "at least" is told from "exactly"."""
        for outer, gate in ((each.key, part) for each in line.gates for part, _ in each.parts):
            written = gate.as_written()
            entry = written if isinstance(written, dict) else {}
            kind = outer, gate.key, *entry, entry.get("min_confidence"), entry.get("state")
            if self._is_first(line.is_monologue, *kind):
                case = self.packer.place(scene, _all_hold(line))
                self.sweeps += [row(each, scene.asked) for each in variations(case.state, gate)] if case else []
