"""The prover's verdicts on a story's promises, and its witnesses, held to a search of the engine."""

from typing import NamedTuple

from helpers.exhaustive.judge import loaded
from helpers.exhaustive.promises import Passage, PromiseSearch, TooLargeError, held_in, played_in, written_keys
from helpers.exhaustive.witnesses import fault_in, with_a_step_left_out

from settled_reach_cli.analysis.promises import prove_promises
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine import actions
from settled_reach_cli.engine.step import act, start
from settled_reach_cli.scenarios.steps import action_for, take


class Judged(NamedTuple):
    promise: str
    kind: str
    character: str
    verdict: str  # the prover's
    truth: str | None  # the search's. None: it met its cap
    fault: str | None

    def __str__(self):
        return f"{self.promise} ({self.kind}) for the {self.character}: {self.fault}"


def kind_of(promise):
    return next(kind for kind in ("can_always", "before", "after") if getattr(promise, kind) is not None)


def judge(story, cap=float("inf"), prove=prove_promises):
    """Return a judgement of each promise for each of its characters."""
    project = loaded(story)
    proofs = {(each.promise.id, each.character): each for each in prove(Analysis(project))}
    found = []
    for character in dict.fromkeys(character for _, character in proofs):
        usual = _searched(project, character, cap)
        unaided = usual if project.givers else _searched(project, character, cap, unaided=True)
        for promise in (each for each in project.promises.values() if character in (each.characters or [character])):
            # A goal must not rest on the game's granting a fact that nothing says it grants.
            search = unaided if promise.can_always and usual and usual.verdict(promise) == "kept" else usual
            proof, truth = proofs[promise.id, character], search and search.verdict(promise)
            if proof.verdict != "undecided" and truth and truth != proof.verdict:
                fault = f"called {proof.verdict}, but the search says {truth}"
            else:
                fault = _fault_in_witness(project, search, proof) if proof.verdict == "broken" else None
            found.append(Judged(promise.id, kind_of(promise), character, str(proof.verdict), truth, fault))
    return found


def _searched(project, character, cap, unaided=False):
    try:
        search = PromiseSearch(project, character, cap, unaided=unaided)
    except TooLargeError:
        return None
    search.cap = float("inf")
    return search


def _fault_in_witness(project, search, proof):
    scenario = proof.as_scenario()
    if scenario is None:
        return "it has no witness"
    if fault := _false_claim(project, search, proof, scenario):
        return fault
    if proof.witness.length and (search or proof.promise.never):
        for shorter in with_a_step_left_out(scenario):
            if not _false_claim(project, search, proof, shorter):
                return "its witness has a step that could be left out"
    return None


def _false_claim(project, search, proof, scenario):
    promise = proof.promise
    # That check also wants some line to have played, which is asked more closely below.
    if (fault := fault_in(project, scenario, None, project.config.engine)) != "does not play the line":
        return f"its witness {fault}"
    states, forbidden = [start(project, proof.character)], []
    had_held = promise.id in held_in(states[0])
    for written in (each for each in scenario["steps"] if "expect" not in each):
        state, action = states[-1], action_for(project, written)
        if fault := overstepping(state, action):
            return f"its witness {fault}"
        turn, (after, happened) = act(state, action), take(state, written)
        acted, thought = played_in(turn.happened), played_in(happened[len(turn.happened) :])
        passage = Passage(held_in(state), acted, held_in(turn.state), thought, held_in(after))
        forbidden = passage.forbidden(project, promise, had_held)
        had_held = had_held or passage.holds(promise)
        states.append(after)
    if promise.never:
        return (
            None if proof.forbidden in forbidden else f"its witness does not end on {proof.forbidden}, played wrongly"
        )
    if had_held:
        return "its witness has reached the goal"
    if search and not search.is_lost(promise, states[-1]):
        return "its witness ends where the goal can still be reached"
    is_lost_from_start = scenario["steps"] == [{"wait": 0}]  # a scenario must have some step
    if search and not is_lost_from_start and len(states) > 1 and search.is_lost(promise, states[-2]):
        return "its witness goes on after the goal is lost"
    return None


def overstepping(state, action):
    """Return how the step undoes or hurries the story, if it does."""
    if isinstance(action, actions.Press):
        return "presses a triangle"
    if not isinstance(action, actions.Set):
        return None
    if action.played:
        return "sets what has played"
    if any(state.standing(npc).set_by_story for npc in action.relationships):
        return "sets a relationship that the story has set"
    if any(written_keys(state.project).intersection(keys) for keys in action.attributes.values()):
        return "sets an attribute that the story writes"
    return None
