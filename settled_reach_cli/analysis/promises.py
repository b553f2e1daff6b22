"""A promise's verdict for each of its characters, and its evidence."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain
from typing import Any, NamedTuple

from settled_reach_cli.analysis.blame import as_moment, lost_cause, never_cause
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.reasons import sources_of
from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.analysis.verdicts import conditions_behind, in_doubt
from settled_reach_cli.engine import actions
from settled_reach_cli.engine.step import RAISED
from settled_reach_cli.model.content import Promise
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing
from settled_reach_cli.scenarios.steps import action_for
from settled_reach_cli.solver.questions import Answer
from settled_reach_cli.solver.translation.variables import FOR_PROMISES
from settled_reach_cli.solver.witness import Goal, Witness


class PromiseVerdict(StrEnum):
    BROKEN = "broken"
    UNDECIDED = "undecided"
    KEPT = "kept"


class PromiseProof(NamedTuple):
    promise: Promise
    character: str
    verdict: PromiseVerdict
    reason: str
    help: str = ""
    witness: Witness | None = None  # of a broken one
    forbidden: str | None = None  # the line or event that the witness ends on, for a `never`
    note: str = ""
    way: Witness | None = None  # to the goal of a kept `can_always`

    @property
    def rests_on(self) -> tuple[str, ...]:
        """Return the acts of the game that the verdict rests on, each in words that follow "the game"."""
        witness = self.witness or self.way
        if witness is None:
            return ()
        project = witness.first_state.project
        return tuple(
            dict.fromkeys(act for step in witness.steps() for act in _acts(action_for(project, step), project))
        )

    def as_scenario(self) -> dict[str, Any] | None:
        """Return a scenario that ends on the forbidden line, or on the step after which the goal is lost."""
        if self.witness is None:
            return None
        is_line = self.forbidden in self.witness.first_state.project.lines_by_id
        name = f"broken-{self.promise.id}-{self.character}"
        return self.witness.as_scenario(name, {"line": self.forbidden} if is_line else None)


def prove_promises(
    survey: Survey, promises: Iterable[Promise] | None = None, budget: int | None = None
) -> Iterator[PromiseProof]:
    """Yield a proof for each character of each promise: by default, of all the project's."""
    survey, project = survey.strict, survey.project
    for promise in project.promises.values() if promises is None else promises:
        for character in promise.characters or project.characters:
            if unknown := _unknown_names(project, promise, character):
                reason = f"It names {listing(unknown)}, and the project has no such thing."
                cure = "`sr lint` shows what to type."
                yield PromiseProof(promise, character, PromiseVerdict.UNDECIDED, reason, cure)
                continue
            reach = survey.reaches(None, FOR_PROMISES, budget)[character]
            if promise.never:
                yield _prove_never(promise, reach)
                continue
            proof = _prove_goal(survey, promise, reach)
            # With no grants at all the game may grant any fact, but a goal must not rest on its doing so.
            if proof.verdict == PromiseVerdict.KEPT and not project.givers:
                reach = survey.reaches(None, FOR_PROMISES._replace(grants_unsourced=False), budget)[character]
                proof = _prove_goal(survey, promise, reach)
            yield proof


def _unknown_names(project: Project, promise: Promise, character: str) -> list[str]:
    gates = promise.gates
    items = (*promise.never, *(name for gate in gates for name in gate.items))
    return [
        *([] if character in project.characters else [character]),
        *(name for name in items if not project.items_named(name)),
        *(fact for gate in gates for fact in gate.facts if fact not in project.facts),
        *(npc for gate in gates for npc in gate.npcs if npc not in project.npcs),
        *(name for gate in gates for name in gate.variables if name not in project.variables),
    ]


def _undecided(promise: Promise, reach: Reach, answer: Answer) -> PromiseProof:
    project = reach.project
    items = [item for name in promise.never for item in project.items_named(name)]
    items += [item for gate in promise.gates for part, _ in gate.parts for item in sources_of(project, part)]
    asked = chain([reach.task.condition(promise.gates)], conditions_behind(reach, items))
    return PromiseProof(promise, reach.character, PromiseVerdict.UNDECIDED, *in_doubt(answer, asked))


def _prove_never(promise: Promise, reach: Reach) -> PromiseProof:
    project, character, block = reach.project, reach.character, reach.task.condition(promise.gates)
    items = [item for name in promise.never for item in project.items_named(name)]
    doubts = []
    for item in items:
        goal = reach.task.playing(item)
        goal = goal._replace(before=block) if promise.before is not None else goal._replace(after=block)
        answer = reach.solver.reach(goal)
        if answer.witness:
            witness = reach.solver.shortest(goal, answer.witness)
            reason, cure = never_cause(promise, reach, witness, item.id)
            note = _note_on_unread_gates(project, item.id)
            return PromiseProof(promise, character, PromiseVerdict.BROKEN, reason, cure, witness, item.id, note)
        doubts += [answer] if answer.doubt else []
    if doubts:
        return _undecided(promise, reach, doubts[0])
    note = ""
    if dead := [item.id for item in items if not reach.can_play(item)]:
        note = f"{listing(dead)} can never play for the {character} at all."
    elif promise.after is not None and not reach.relaxed.is_possible(block):
        note = f"Its `after` can never hold for the {character}."
    elif promise.before is not None and block.holds(reach.state):
        note = "Its block holds from the start."
    when = "before" if promise.before is not None else "once"
    reason = f"No playthrough plays {listing(promise.never, 'or')} {when} {as_moment(promise.gates)}."
    return PromiseProof(promise, character, PromiseVerdict.KEPT, reason, note=note)


def _note_on_unread_gates(project: Project, name: str) -> str:
    """Return a note if the cure may be there already, in a form that the game passes over."""
    line, written = project.lines_by_id.get(name), project.as_written.lines_by_id.get(name)
    if not line or not written or (line.gates, line.once) == (written.gates, written.once):
        return ""
    return (
        f"The game does not read all that holds {name} back, so the cure may be written already. "
        "`sr lint --select not-in-game` shows what the game has yet to implement."
    )


def _prove_goal(survey: Survey, promise: Promise, reach: Reach) -> PromiseProof:
    goal = reach.task.condition(promise.gates)
    answer = reach.solver.lose(goal)
    if answer.witness:
        reason, cure = lost_cause(survey, reach, promise.gates, answer.witness)
        return PromiseProof(promise, reach.character, PromiseVerdict.BROKEN, reason, cure, answer.witness)
    if answer.doubt:
        return _undecided(promise, reach, answer)
    reason = f"Whatever the player has done, the story can still come to where {as_moment(promise.gates)}."
    note = "Its block holds from the start." if goal.holds(reach.state) else ""
    way = reach.solver.reach(Goal(goal), is_one_of_many=True).witness
    return PromiseProof(promise, reach.character, PromiseVerdict.KEPT, reason, note=note, way=way)


def _acts(action: actions.Action, project: Project) -> Iterator[str]:
    """Time and place are left out."""
    name = project.name_of
    if isinstance(action, actions.Learn):
        yield f"grants {action.fact} at {action.level}"
    elif isinstance(action, actions.Trigger) and action.trigger not in RAISED:
        yield f"raises {action.trigger}"
    elif isinstance(action, actions.Set):
        yield from (f"makes {name(npc)} {state}" for npc, state in action.relationships.items())
        yield from (f"has {name(npc)} known at {level}" for npc, level in action.confidence.items())
        yield from (f"sets {variable} to {value}" for variable, value in action.variables.items())
        yield from (f"adds the situation {each}" for each in sorted(action.situations or ()))
        for npc, keys in action.attributes.items():
            yield from (f"sets {name(npc)}'s {key} to {listing(sorted(keys[key])) or 'nothing'}" for key in keys)
        for npc, facts in action.npc_knows.items():
            yield from (f"has {name(npc)} know {fact} at {level}" for fact, level in facts.items())
        yield from (f"sets what {name(npc)} is known to know" for npc in action.knows_that)
