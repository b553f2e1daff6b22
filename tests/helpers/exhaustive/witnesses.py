"""Whether a witness replays, and keeps to "What a playthrough may do" in docs/why.md."""

from helpers.exhaustive.steps import free_facts

from settled_reach_cli.engine import actions
from settled_reach_cli.engine.actions import Kind
from settled_reach_cli.engine.gossip import heard_at
from settled_reach_cli.engine.state import before_start
from settled_reach_cli.engine.step import begin, with_fact
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.vocabulary import PLAYER
from settled_reach_cli.scenarios.expectations import Heard, unmet
from settled_reach_cli.scenarios.playthrough import heard_after
from settled_reach_cli.scenarios.steps import action_for, take


def fault_in(project, witness, line_id, profile):
    """Return what is wrong with the witness as evidence that the line plays under the profile, or None."""
    if witness["engine"] != profile.as_setting():
        return f"is for the engine {witness['engine']}"
    first = begin(before_start(project, witness["character"], profile, witness.get("seed", 0)))
    rightful = state = first.state  # `rightful` holds what NPCs know, less what `set` planted
    heard, played = heard_after(Heard(), first.happened), {each.line.id for each in first.happened if each.line}
    for written in witness["steps"]:
        if "expect" in written:
            if failures := list(unmet(written["expect"], state, heard)):
                return f"does not replay: {failures[0][1]}"
            continue
        try:
            action = action_for(project, written)
            after, happened = take(state, written)
        except SrError as error:
            return f"does not replay: {error.message}"
        if isinstance(action, actions.Learn) and action.fact not in free_facts(project):
            return f"learns {action.fact}, which the game cannot grant"
        if isinstance(action, actions.Tell) and action.lie:
            return "spreads a false rumour"
        rightful = rightful._replace(tick=after.tick)
        for npc, facts in action.npc_knows.items() if isinstance(action, actions.Set) else ():
            for fact, level in facts.items():
                own = max(rightful.npc_level(npc, fact), project.npcs[npc].knows.get(fact, 0))
                rightful = with_fact(rightful, npc, fact, min(level, own))
        for told in (each for each in happened if each.kind == Kind.TOLD):
            teller, listener, fact = told.who, told.to, told.subject
            level = state.npc_level(teller, fact)
            if teller != PLAYER:
                if fact in project.npcs[teller].secrets:
                    return f"has {teller} tell their secret {fact}"
                own = rightful.npc_level(teller, fact)
                for hearer in (listener, PLAYER) if getattr(action, "overheard", False) else (listener,):
                    if heard_at(state, teller, hearer, level) > own:
                        return f"has {teller} pass on {fact}, which they were only set to know"
            if listener != PLAYER:
                level = max(rightful.npc_level(listener, fact), heard_at(state, teller, listener, level))
                rightful = with_fact(rightful, listener, fact, level)
        state, heard = after, heard_after(heard, happened)
        played.update(each.line.id for each in happened if each.line)
    return None if line_id in played else "does not play the line"


def with_a_step_left_out(witness):
    steps = witness["steps"]
    for index, step in enumerate(steps):
        if "expect" not in step:
            yield {**witness, "steps": steps[:index] + steps[index + 1 :]}
