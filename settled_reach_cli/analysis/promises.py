"""A promise's verdict for each of its characters: the solver is asked, and its answer is put into words."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain
from typing import Any, NamedTuple

from settled_reach_cli.analysis.blame import closing_cause, step_in_words
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.sources import sources_of
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import conditions_behind, in_doubt
from settled_reach_cli.engine import actions
from settled_reach_cli.engine.step import RAISED
from settled_reach_cli.loading.yaml.writing import inline_yaml
from settled_reach_cli.model.blocks import as_moment, as_prerequisites, follows
from settled_reach_cli.model.content import Promise
from settled_reach_cli.model.gates import PlayedGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import Fault, as_tuple
from settled_reach_cli.model.wording import listing
from settled_reach_cli.scenarios.steps import action_for
from settled_reach_cli.solver.task import FALSE
from settled_reach_cli.solver.translation.variables import FOR_PROMISES
from settled_reach_cli.solver.witness import Answer, Goal, Witness

_OTHER_SOURCES = {"tell": " Gossip does the rest.", "learn": " Game code grants a fact on the way."}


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
        """Return a scenario that ends on what is forbidden, or on the step after which the goal is lost."""
        if self.witness is None:
            return None
        is_line = self.forbidden in self.witness.first_state.project.lines_by_id
        name = f"broken-{self.promise.id}-{self.character}"
        return self.witness.as_scenario(name, {"line": self.forbidden} if is_line else None)


def prove_promises(
    analysis: Analysis, promises: Iterable[Promise] | None = None, budget: int | None = None
) -> Iterator[PromiseProof]:
    """Yield a proof for each character of each promise: by default, of all the project's."""
    analysis, project = analysis.strict, analysis.project
    for promise in project.promises.values() if promises is None else promises:
        for character in promise.characters or project.characters:
            yield _prove(analysis, promise, character, budget)


def _prove(analysis: Analysis, promise: Promise, character: str, budget: int | None) -> PromiseProof:
    if fault := _mistake_in(analysis.project, promise, character):
        return PromiseProof(promise, character, PromiseVerdict.UNDECIDED, *fault)
    reach = analysis.reaches(None, FOR_PROMISES, budget)[character]
    if promise.can_always is None:
        return _prove_never(promise, reach)
    proof = _prove_goal(analysis, promise, reach)
    # With no grants at all the game may grant any fact, but a goal must not rest on its doing so.
    if proof.verdict == PromiseVerdict.KEPT and not analysis.project.givers:
        reach = analysis.reaches(None, FOR_PROMISES._replace(grants_unsourced=False), budget)[character]
        return _prove_goal(analysis, promise, reach)
    return proof


def _mistake_in(project: Project, promise: Promise, character: str) -> Fault | None:
    gates = promise.gates
    items = (*promise.never, *(name for gate in gates for name in gate.items))
    unknown = [
        *([] if character in project.characters else [character]),
        *(name for name in items if not project.items_named(name)),
        *(fact for gate in gates for fact in gate.facts if fact not in project.facts),
        *([promise.by] if promise.by and promise.by not in project.npcs else []),
        *(npc for gate in gates for npc in gate.npcs if npc not in project.npcs),
        *(name for gate in gates for name in gate.variables if name not in project.variables),
    ]
    if unknown:
        return f"It names {listing(unknown)}, and the project has no such thing.", "`sr lint` shows what to type."
    unspoken = project.unspoken(promise)
    return (f"No NPC says {listing(unspoken, 'or')}.", "Delete its `by`.") if unspoken else None


def _undecided(promise: Promise, reach: Reach, answer: Answer) -> PromiseProof:
    project = reach.project
    items = [item for name in promise.never for item in project.items_named(name)]
    items += [item for gate in promise.gates for part, _ in gate.parts for item in sources_of(project, part)]
    asked = chain(map(reach.task.condition, promise.blocks.values()), conditions_behind(reach, items))
    return PromiseProof(promise, reach.character, PromiseVerdict.UNDECIDED, *in_doubt(answer, asked))


def _prove_never(promise: Promise, reach: Reach) -> PromiseProof:
    project, character, moment = reach.project, reach.character, reach.task.condition(promise.moment)
    goals = [reach.task.playing(item, promise.by) for name in promise.never for item in project.items_named(name)]
    goals += [Goal(reach.task.condition(promise.never_holds))] if promise.never_holds is not None else []
    doubts = []
    for each in goals:
        goal = each._replace(before=moment) if promise.before is not None else each._replace(after=moment)
        answer = reach.solver.reach(goal)
        if answer.witness:
            witness, name = reach.solver.shortest(goal, answer.witness), goal.item.id if goal.item else None
            reason, cure = _never_cause(promise, reach, witness, name) if name else _held_cause(promise, witness)
            note = _note_on_unread_gates(project, name) if name else ""
            return PromiseProof(promise, character, PromiseVerdict.BROKEN, reason, cure, witness, name, note)
        doubts += [answer] if answer.doubt else []
    if doubts:
        return _undecided(promise, reach, doubts[0])
    note = ""
    if dead := [each.item.id for each in goals if each.item and not reach.can_play(each.item)]:
        note = f"{listing(dead)} can never play for the {character} at all."
    elif promise.moment and not any(map(reach.solver.may_reach, goals)):
        note = f"That can never happen for the {character} at all."
    elif promise.after is not None and not reach.relaxed.is_possible(moment):
        note = f"Its `after` can never hold for the {character}."
    elif promise.before is not None and moment.holds(reach.state):
        note = "Its block holds from the start."
    verb = f"has {project.name_of(promise.by)} say" if promise.by else "plays"
    block = promise.never_holds
    what = f"comes to where {as_moment(block)}" if block else f"{verb} {listing(promise.never, 'or')}"
    return PromiseProof(
        promise, character, PromiseVerdict.KEPT, f"No playthrough {what}{_as_when(promise)}.", note=note
    )


def _played_along(witness: Witness) -> list[str]:
    """Return the lines and events that its steps ask for, and the thoughts that teach something."""
    names = []
    for step in reversed([*witness.backwards()]):
        named = [name for value in (step.step or {}).values() for name in as_tuple(value)]
        for each in step.happened:
            if each.kind == actions.Kind.EVENT and each.subject:
                names.append(each.subject)
            elif each.line and (each.line.grants or each.line.id in named):
                names.append(each.line.id)
    return list(dict.fromkeys(names))


def _as_when(promise: Promise) -> str:
    """Return its `before` or `after` as the end of a sentence, with the space that leads it."""
    return f" {'before' if promise.before else 'once'} {as_moment(promise.moment)}" if promise.moment else ""


def _way_along(witness: Witness, earlier: list[str]) -> str:
    way = f"It takes only {listing(earlier, 'and', 6)}." if earlier else "No other line or event has to play first."
    return way + "".join(words for key, words in _OTHER_SOURCES.items() if any(key in x for x in witness.steps()))


def _held_cause(promise: Promise, witness: Witness) -> Fault:
    """Return how the block of a `never` comes to hold."""
    what = f"{as_moment(promise.never_holds or ())}{_as_when(promise)}"
    if not witness.before:
        return f"From the very start, {what}.", "Change how the story starts, or what the promise forbids."
    played, last = _played_along(witness), step_in_words(witness)
    reason = f"The story can come to where {what}." + (f" {_way_along(witness, played)}" if played else "")
    if not any(witness.played()):
        return f"{reason} It does so with {last}.", "Close the way to that step, or narrow the promise."
    if promise.before:
        return reason, f"Add `{inline_yaml(as_prerequisites(promise.before))[1:-1]}` to the prerequisites of {last}."
    return reason, f"Close {last} with an `unless` on what came before it, or change what it brings about."


def _never_cause(promise: Promise, reach: Reach, witness: Witness, name: str) -> Fault:
    block, typed = promise.moment, inline_yaml(as_prerequisites(promise.moment))
    who = reach.project.name_of(promise.by) if promise.by else None
    subject, verb = (who, f"say {name}") if who else (name, "play")
    if not block:
        return f"{who} can {verb}.", f"Give {name} an `npc`, or move it to a role that {who} does not have."
    if promise.before is not None:
        earlier = [each for each in _played_along(witness) if each != name]
        where = f"{name}, or of a line or event on the way to it" if earlier else name
        return (
            f"{subject} can {verb}{_as_when(promise)}. {_way_along(witness, earlier)}",
            f"Add `{typed[1:-1]}` to the prerequisites of {where}.",
        )
    reason = f"{subject} can still {verb}{_as_when(promise)}."
    if block == (PlayedGate(name),) and name in reach.project.lines_by_id:
        return f"{name} can play a second time.", f"Give {name} `once: true`."
    asked = reach.project.lines_by_id[name].when.replies_to if name in reach.project.lines_by_id else ()
    if asked and all(follows(gate, [PlayedGate(each)]) for gate in block for each in asked):
        return (
            f"{name} replies to {listing(asked, 'or')}, so it plays only once {as_moment(block)}.",
            "Name something in `after` that comes later than the reply.",
        )
    if all(atom.is_permanent for atom in reach.task.condition(block).atoms()):
        return f"{reason} Nothing retires it for good.", f"Add `unless: {typed}` to the prerequisites of {name}."
    return (
        f"{reason} That can stop holding, and nothing retires it for good.",
        f"Give {name} an `unless` on something that lasts: a line that has `played`, or a fact at `suspects`.",
    )


def _note_on_unread_gates(project: Project, name: str) -> str:
    """Return a note if the cure may be there already, in a form that the game passes over."""
    line, written = project.lines_by_id.get(name), project.as_written.lines_by_id.get(name)
    if not line or not written or (line.gates, line.once) == (written.gates, written.once):
        return ""
    return (
        f"The game does not read all that holds {name} back, so the cure may be written already. "
        "`sr lint --select not-in-game` shows what the game has yet to implement."
    )


def _prove_goal(analysis: Analysis, promise: Promise, reach: Reach) -> PromiseProof:
    block = promise.can_always or ()
    goal, until = reach.task.condition(block), reach.task.condition(promise.until) if promise.until else FALSE
    answer = reach.solver.lose(goal, until)
    if answer.witness:
        since = f"After {step_in_words(answer.witness)}" if answer.witness.before else "From the very start"
        why, cure = closing_cause(analysis, reach, block, answer.witness, "the promise")
        reason = f"{since}, the story can never come to where {as_moment(block)}. {why}"
        reason += f" The promise stands until {as_moment(promise.until)}." if promise.until else ""
        return PromiseProof(promise, reach.character, PromiseVerdict.BROKEN, reason, cure, answer.witness)
    if answer.doubt:
        return _undecided(promise, reach, answer)
    lapse = f", until {as_moment(promise.until)}" if promise.until else ""
    reason = f"Whatever the player has done, the story can still come to where {as_moment(block)}{lapse}."
    note = "Its block holds from the start." if goal.holds(reach.state) else ""
    note = "Its `until` holds from the start." if reach.solver.root.has_held(until) else note
    way = reach.ask(goal, is_one_of_many=True).witness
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
