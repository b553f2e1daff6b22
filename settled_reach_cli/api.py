"""The public API: load a project, lint it, check and prove it, ask what would play, and take a step."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from settled_reach_cli.analysis.promises import PromiseProof
from settled_reach_cli.analysis.simulate import Simulation, named_npcs, question_from
from settled_reach_cli.engine.actions import StepError
from settled_reach_cli.lint.prove import PromiseCheck, check_promises, story_rules
from settled_reach_cli.lint.runner import Finding, lint
from settled_reach_cli.loading.disk import find_root, read_folder
from settled_reach_cli.loading.loader import has_content, load_project, with_npcs
from settled_reach_cli.loading.schema import bundled_root
from settled_reach_cli.model.config import PROFILES, Profile
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.output.play import Row, rows_of
from settled_reach_cli.output.prove import story_finding_json
from settled_reach_cli.scenarios.offers import options_on_offer
from settled_reach_cli.scenarios.playthrough import Playthrough
from settled_reach_cli.scenarios.steps import checked_step, scenario_yaml

__all__ = [
    "Answer",
    "Candidate",
    "CheckResult",
    "Finding",
    "Happening",
    "Play",
    "PromiseResult",
    "SrError",
    "StepError",
    "Story",
    "load",
]

Engine = Literal["current", "intended", "shipped"]
Names = str | Iterable[str]


class Candidate(NamedTuple):
    id: str
    text: str
    weight: int
    probability: float


class Answer(NamedTuple):
    selected: Candidate | None  # None is silence
    candidates: list[Candidate]  # the likeliest first
    rejected: dict[str, list[str]]  # by line id, every gate that stopped it


class Happening(NamedTuple):
    """A row of a step's transcript."""

    kind: str
    text: str
    line_id: str | None
    who: str | None
    to: str | None
    subject: str | None
    value: str | None


class PromiseResult(NamedTuple):
    """A promise's verdict for one character."""

    id: str
    character: str
    verdict: str  # "kept", "broken" or "undecided"
    reason: str
    help: str
    note: str
    rests_on: tuple[str, ...]  # acts of the game
    witness: dict[str, Any] | None  # a scenario, if the promise is broken


class CheckResult(NamedTuple):
    """A story check's finding for one character."""

    rule: str
    severity: str
    id: str  # of the line or event on which it stands
    character: str
    lost: tuple[str, ...]
    message: str
    help: str
    path: str
    line: int
    witness: dict[str, Any] | None  # a scenario. None: it is undecided


def _promise_result(proof: PromiseProof) -> PromiseResult:
    words = proof.reason, proof.help, proof.note
    verdict = proof.verdict.value
    return PromiseResult(proof.promise.id, proof.character, verdict, *words, proof.rests_on, proof.as_scenario())


def _happening(row: Row) -> Happening:
    what = row.what
    line_id = what.line.id if what.line else None
    return Happening(what.kind.value, row.text, line_id, what.who, what.to, what.subject, what.value)


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _profile(engine: Engine | None) -> Profile | None:
    return pick("engine", engine, PROFILES) if engine else None


class Play:
    """A playthrough at one moment. It never changes: `step` returns a new one."""

    def __init__(self, playthrough: Playthrough) -> None:
        self._now, self._state = playthrough, playthrough.state

    def step(self, step: Mapping[str, object]) -> "Play":
        """Return the playthrough after this step, which is any that a scenario can hold.

        Raises StepError if it cannot happen or an `expect` fails, and SrError if it is malformed or names nothing.
        """
        checked = checked_step(self._state.project, dict(step) if isinstance(step, Mapping) else step)
        return Play(self._now.then(checked))

    @property
    def happened(self) -> list[Happening]:
        """Return what the latest step did; before the first, the automatic events of the start."""
        return [_happening(row) for row in rows_of(self._now.latest or self._now.opening)]

    @property
    def options(self) -> dict[str, str]:
        """Return the text of each option on offer, by line id."""
        return {line.id: line.text for line in options_on_offer(self._state)}

    def knows(self, fact: str) -> str:
        """Return the level at which the character knows the fact, or "none"."""
        return str(self._state.fact_level(self._state.project.fact(fact).id))

    def variable(self, name: str) -> int | str:
        value = self._state.variable(self._state.project.variable(name).id)
        assert value is not None
        return value

    def relationship(self, npc: str) -> str:
        state = self._now.on(with_npcs(self._state.project, [npc])).state
        return str(state.relationship(state.project.npc(npc).id))

    def would_play(
        self,
        npc: str | None = None,
        *,
        role: str | None = None,
        trigger: str | None = None,
        choose: str | None = None,
        count: int | None = None,
        relationship: Names = (),
        confidence: str | None = None,
        knows: Names = (),
        played: Names = (),
        variable: Names = (),
        attribute: Names = (),
        phase: str | None = None,
        mood: str | None = None,
        location: str | None = None,
        topic: Names = (),
        situation: Names = (),
        follow_up: bool = False,
        confront: bool = False,
    ) -> Answer:
        """Return what would play from here. Each argument is the `sr simulate` flag of that name."""
        if count is not None and count < 0:
            raise SrError(f"A count of earlier talks cannot be {count}.", "Give 0 or more.")
        relationship, attribute = _names(relationship), _names(attribute)
        named = [name for name in (npc, *named_npcs(relationship, attribute)) if name]
        state = self._now.on(with_npcs(self._state.project, named)).state
        asked = question_from(
            state.project,
            npc=npc,
            role=role,
            trigger=trigger,
            choose=choose,
            count=count,
            relationship=relationship,
            confidence=confidence,
            knows=_names(knows),
            played=_names(played),
            variable=_names(variable),
            attribute=attribute,
            phase=phase,
            mood=mood,
            location=location,
            topic=_names(topic),
            situation=_names(situation),
            follow_up=follow_up,
            confront=confront,
        )
        result = Simulation(state, replace(asked, resumed=self._now.latest is not None))
        total, drawn = result.odds.total, result.selected
        ranked = result.odds.likeliest_first
        candidates = [Candidate(line.id, line.text, weight, weight / total) for line, weight in ranked]
        selected = next((each for each, (line, _) in zip(candidates, ranked, strict=True) if line is drawn), None)
        return Answer(selected, candidates, {line.id: reasons for line, reasons in result.rejected})

    def as_scenario(self, name: str) -> str:
        """Return the YAML that `sr play --record` would write for these steps."""
        if self._now.latest is None:
            raise SrError("No step has been taken, and a scenario needs one.", "Call `step` first.")
        return scenario_yaml(self._now.as_scenario(name))


class Story:
    """A project as it was when `load` read it."""

    def __init__(self, root: Path, project: Project) -> None:
        self.root, self._project = root, project

    def lint(self, *, engine: Engine | None = None, select: Names = (), ignore: Names = ()) -> list[Finding]:
        """Return the findings of `sr lint`, in file order."""
        return lint(self._project, _profile(engine), _names(select), _names(ignore)).findings()

    def prove(
        self, ids: Names = (), *, character: str | None = None, engine: Engine | None = None, budget: int | None = None
    ) -> list[PromiseResult]:
        """Return the verdicts of `sr prove`, the worst first. Raises SrError if there is no promise to prove."""
        return [_promise_result(proof) for proof in self._proved(_names(ids), character, engine, budget).proofs]

    def check(
        self, *, character: str | None = None, engine: Engine | None = None, budget: int | None = None
    ) -> list[CheckResult]:
        """Return the story checks' findings, the worst first. Raises SrError while the content has errors."""
        check = self._proved(story_rules(), character, engine, budget, with_checks=True)
        if check.is_in_doubt or not check.checks:
            raise SrError("The story cannot be checked while the content has errors.", "`lint` lists them.")
        rows: list[dict[str, Any]] = [story_finding_json(check.analysis, each) for each in check.checks.findings]
        return [CheckResult(**row) for row in rows]

    def _proved(
        self,
        ids: list[str],
        character: str | None,
        engine: Engine | None,
        budget: int | None,
        with_checks: bool = False,
    ) -> PromiseCheck:
        if budget is not None and budget < 1:
            raise SrError(f"A budget cannot be {budget}.", "Give 1 or more.")
        return check_promises(self._project, ids, character, _profile(engine), budget, with_checks=with_checks)

    def start(self, character: str | None = None, *, engine: Engine | None = None, seed: int = 0) -> Play:
        return Play(Playthrough.start(self._project, character, _profile(engine), seed))


def load(path: str | os.PathLike[str] | None = None) -> Story:
    """Return the project at or above `path`; with no path, the sample. Broken content loads; `lint` reports it."""
    root: Path | None = bundled_root()
    if path is not None:
        root = find_root(Path(path)) if os.path.lexists(path) else None
    if root is None:
        raise SrError(f"There is no project at or above {path}.", "Give the folder that holds content/.")
    project = load_project(read_folder(root))
    if not has_content(project) and not project.problems:
        raise SrError(f"There is no content in {root / project.config.content}.", "Put .yaml files there.")
    return Story(root, project)
