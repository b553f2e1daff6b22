"""Gives each promise its verdicts: by an argument or a direct route where it can, and otherwise by a search."""

from collections.abc import Iterable, Iterator

from settled_reach_cli.analysis.promises.assured import Assurance
from settled_reach_cli.analysis.promises.causes import as_moment, lost_cause, never_cause
from settled_reach_cli.analysis.promises.dead_ends import dead_end_routes
from settled_reach_cli.analysis.promises.game_acts import game_acts
from settled_reach_cli.analysis.promises.never import early_routes, is_never_early, is_never_late, late_routes
from settled_reach_cli.analysis.promises.proof import PromiseProof, PromiseVerdict
from settled_reach_cli.analysis.promises.question import Question
from settled_reach_cli.analysis.promises.search import Finding, earliest_loss, search
from settled_reach_cli.analysis.promises.shorten import shortened
from settled_reach_cli.analysis.proving.budget import Budget, OutOfBudgetError
from settled_reach_cli.analysis.proving.prover import LARGE, Prover
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.model.content import Promise
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing

BUDGET = 20_000  # tries for one promise and one character
_KEPT = Finding(None, is_complete=True)


def prove_promises(
    survey: Survey, promises: Iterable[Promise] | None = None, budget: int | None = None
) -> Iterator[PromiseProof]:
    """Yield a proof for each character of each promise: by default, of all the project's."""
    strict = Prover(survey).survey
    project = strict.project
    for promise in project.promises.values() if promises is None else promises:
        for character in promise.characters or project.characters:
            if unknown := _unknown_names(project, promise, character):
                reason = f"It names {listing(unknown)}, and the project has no such thing."
                yield PromiseProof(
                    promise, character, PromiseVerdict.UNDECIDED, reason, "`sr lint` shows what to type."
                )
            else:
                question = Question(promise, strict.reach_in_use[character], Budget(budget or BUDGET))
                yield _with_unread_gates(_prove(question), project)


def _with_unread_gates(proof: PromiseProof, project: Project) -> PromiseProof:
    """Return the proof, with a note if its cure may be there already, in a form that the game passes over."""
    line = project.lines_by_id.get(proof.forbidden or "")
    written = line and project.as_written.lines_by_id.get(line.id)
    if not line or not written or (line.gates, line.once) == (written.gates, written.once):
        return proof
    return proof._replace(
        note=f"The game does not read all that holds {line.id} back, so the cure may be written already. "
        "`sr lint --select not-in-game` shows what the game has yet to implement."
    )


def _unknown_names(project: Project, promise: Promise, character: str) -> list[str]:
    gates = promise.gates
    items = (*promise.never, *(name for gate in gates for name in gate.items))
    return [
        *([] if character in project.characters else [character]),
        *(name for name in items if not project.items_named(name)),
        *(fact for gate in gates for fact in gate.facts if fact not in project.facts),
        *(npc for gate in gates for npc in gate.npcs if npc not in project.npcs),
    ]


def _prove(question: Question) -> PromiseProof:
    promise, character = question.promise, question.base.character
    found = Finding(None)
    reason = "The search ended, but could not try every order in which things can happen."
    try:
        found = _decide_never(question) if promise.never else _decide_goal(question)
    except OutOfBudgetError:
        reason = "The budget ran out before a way to break it was found, or every one was ruled out."
    question.budget.tries = float("inf")  # what is left is wording
    if found.witness:
        return _broken(question, found.witness)
    if found.is_complete:
        return _kept(question)
    cure = "A larger `--budget` may settle it. So may gating each step on `played`, rather than on a level that fades."
    return PromiseProof(promise, character, PromiseVerdict.UNDECIDED, reason, cure)


def _decide_never(question: Question) -> Finding:
    is_before = question.promise.before is not None
    is_safe, routes = (is_never_early, early_routes) if is_before else (is_never_late, late_routes)
    reach = question.reach(question.start)
    doubtful = [item for item in question.forbidden if reach.can_play(item) and not is_safe(question, item)]
    if not doubtful:
        return _KEPT
    return _first_broken(question, (each for item in doubtful for each in routes(question, item))) or search(question)


def _decide_goal(question: Question) -> Finding:
    if question.watch(question.start).has_held or Assurance(question).holds():
        return _KEPT
    return _first_broken(question, dead_end_routes(question)) or search(question)


def _first_broken(question: Question, routes: Iterable[Witness | None]) -> Finding | None:
    return next((Finding(each) for each in routes if each and question.is_broken(each)), None)


def _broken(question: Question, witness: Witness) -> PromiseProof:
    if question.is_broken(witness):  # otherwise only the search knows that the goal is lost, and its witness stands
        witness = shortened(question.start, witness, question.is_broken)
    name = question.watch(witness).broken_by
    if name:
        reason, cure = never_cause(question, witness, name)
    else:
        plainly_lost = witness
        if len(question.project.lines) <= LARGE:
            witness = earliest_loss(question, witness)
        reason, cure = lost_cause(question, witness, plainly_lost)
    character, acts = question.base.character, game_acts(witness)
    return PromiseProof(question.promise, character, PromiseVerdict.BROKEN, reason, cure, witness, name, "", acts)


def _kept(question: Question) -> PromiseProof:
    promise, character, start = question.promise, question.base.character, question.start
    reach, note, acts = question.reach(start), "", game_acts(None)
    if not promise.never:
        reason = f"Whatever the player has done, the story can still come to where {as_moment(question.block)}."
        acts = game_acts(question.planner(start).meet(start, question.block))
    else:
        when = "before" if promise.before is not None else "once"
        block = as_moment(question.block)
        reason = f"No playthrough plays {listing(promise.never, 'or')} {when} {block}."
        if dead := [item.id for item in question.forbidden if not reach.can_play(item)]:
            note = f"{listing(dead)} can never play for the {character} at all."
        elif promise.after is not None and not reach.can_meet(question.block):
            note = f"Its `after` can never hold for the {character}."
    if promise.before is not None or not promise.never:
        note = note or ("Its block holds from the start." if question.watch(start).has_held else "")
    return PromiseProof(promise, character, PromiseVerdict.KEPT, reason, note=note, rests_on=acts)
