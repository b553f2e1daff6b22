"""Can a line still play, from where a playthrough has come to?"""

from contextlib import suppress

from settled_reach_cli.analysis.proving.direct_route import Planner
from settled_reach_cli.analysis.proving.moves import rivals_of
from settled_reach_cli.analysis.proving.search.line_search import search
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.reasons import sources_of
from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.analysis.verdicts import BUDGET, Proof, Prover, Verdict
from settled_reach_cli.analysis.why.so_far import SoFar
from settled_reach_cli.engine.conditions import Cue
from settled_reach_cli.engine.confrontation import grounds
from settled_reach_cli.engine.encounters import (
    approached,
    confronted_moment,
    follow_up_moment,
    opening_moment,
    options_moment,
)
from settled_reach_cli.engine.selection import is_spent, why_not_offered, why_not_said, why_not_thought
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.gates import Gate, follows
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.solver.budget import Budget, OutOfBudgetError
from settled_reach_cli.solver.translation.story import is_for
from settled_reach_cli.solver.witness import Witness


def prove_onward(survey: Survey, line: Line, so_far: SoFar, budget: int | None = None) -> Proof:
    """Return the verdict from there. Its witness has only the further steps.

    The search serves only to find a witness: what it rules out is argued from the start of the story.
    """
    prover, state = Prover(survey, budget), so_far.state
    content_only, tries = prover.survey.content_only, budget or BUDGET
    reach = so_far.reach(survey, survey.profile, content_only)
    closed = _closed(line, reach, state)
    if not closed and (witness := witness_to(line, so_far.planner(reach), tries)):
        reason = f"From there, the {state.character} can reach it in {plural(witness.length, 'step')}."
        return Proof(line.id, Verdict.REACHABLE, reason, "", witness)
    intended = survey.profile.with_greetings
    if closed and intended != survey.profile:
        reach = so_far.reach(survey, intended, content_only)
        closed = _closed(line, reach, state)
        if not closed and (witness := witness_to(line, so_far.planner(reach), tries)):
            reason = "From there, it can play only once the game plays greetings."
            return Proof(line.id, Verdict.DORMANT, reason, "", witness)
    is_doubted = closed and survey.project.unread
    if is_doubted and not _closed(line, so_far.reach(survey, intended, survey.content_only), state):
        reason = f"{closed} But something that cannot be read may open it."
        return Proof(line.id, Verdict.UNDECIDED, reason, "Mend what `sr lint` reports, and ask again.")
    if closed:
        return Proof(line.id, Verdict.DEAD, closed, f"`sr why {line.id}` says whether another playthrough reaches it.")
    if so_far.keeps_to_the_rules(content_only):
        anywhere = prover.prove(line, state.character)
        if anywhere.verdict == Verdict.DEAD:
            return anywhere
    reason = "No way on from there was found, and not every one has been ruled out."
    return Proof(line.id, Verdict.UNDECIDED, reason, "A larger `--budget` may find one.")


def witness_to(line: Line, planner: Planner | None, tries: int) -> Witness | None:
    """Return a witness that goes on from the planner's start: directly, after letting knowledge fade, or by search."""
    if planner is None:
        return None
    with suppress(OutOfBudgetError):
        near = planner.approach(line)
        if done := near and planner.finish(near, line):
            return done
        for levels in range(1, Level.DIRECT):
            later = planner.start.then({"wait": levels * planner.reach.project.config.assumed.decay_minutes})
            ready = planner.prepare(later, line)
            if done := ready and planner.finish(ready, line):
                return done
        return search(planner, line, near, Budget(tries)).witness
    return None


def _closed(line: Line, reach: Reach, state: State) -> str | None:
    """Return why the line can never play from here, if that is plain without a search."""
    if not is_for(line, state.character, reach.project):
        return f"It is only for the {line.when.character}."
    if is_spent(line, state):
        return "It is `once`, and it has played."
    if conflict := reach.speakers.conflict(line):
        return conflict.message
    if gate := reach.blocked(line):
        return f"It {gate.explain(state)}. Nothing that can still happen changes that.{_used_up(gate, state)}"
    if not reach.can_answer(line):
        return "It answers a confrontation, and nothing that can still happen gives grounds for one."
    if not reach.can_play(line):
        return "The game skips every line tagged greeting, for now."
    for rival in rivals_of(reach.project, line) if line.is_monologue else ():
        if not rival.once and all(gate.decide(reach.truth) or follows(gate, line.gates) for gate in rival.gates):
            return f"From there on, {rival.id} is eligible whenever it is, and has the higher priority."
    return None


def _used_up(gate: Gate, state: State) -> str:
    sources = (item for part, helps in gate.parts if helps for item in sources_of(state.project, part))
    names = dict.fromkeys(item.id for item in sources if isinstance(item, Line) and is_spent(item, state))
    return f" Of its sources, `once` has used up {listing(names, most=4)}." if names else ""


def stops_now(line: Line, state: State) -> list[str]:
    """Return what keeps the line from playing in the very next step, for the speaker who comes closest."""
    when = line.when
    if when.trigger:
        return why_not_thought(line, state, Cue(when.trigger, (when.npc,) if when.npc else ()))
    if when.by_player:
        now = options_moment(state)
        return why_not_offered(line, now) if now else ["is an option, and no encounter is open"]
    each = (_stops_for(line, npc, approached(state, npc)) for npc in state.project.speakers_of(line))
    return min(each, key=len, default=["has nobody to say it"])


def _stops_for(line: Line, npc: Npc, state: State) -> list[str]:
    as_reply = why_not_said(line, confronted_moment(state, npc))
    if not grounds(state, npc):
        as_reply.append(f"needs grounds to confront {npc.name}")
    if line.when.outcome or not as_reply:
        return as_reply
    return min((why_not_said(line, each(state, npc)) for each in (opening_moment, follow_up_moment)), key=len)
