"""Checking a scenario's `expect` against the state."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from settled_reach_cli.engine import encounters
from settled_reach_cli.engine.conditions import Cue, Moment, why_away
from settled_reach_cli.engine.encounters import grounds, no_grounds
from settled_reach_cli.engine.selection import why_not_offered, why_not_said, why_not_thought
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import pick
from settled_reach_cli.model.source import Pointer
from settled_reach_cli.model.variables import as_tuple, as_value
from settled_reach_cli.model.wording import listing
from settled_reach_cli.scenarios.steps import Step


class Heard(NamedTuple):
    """What an `expect` can ask about earlier steps."""

    lines: tuple[str, ...] = ()  # of the latest step that played any
    reply: str | None = None  # to the latest step that called for one: a line's id, or "" for silence


def unmet(expect: Step, state: State, heard: Heard) -> Iterator[tuple[Pointer, str]]:
    """Yield each expectation that fails: where it stands under `expect`, and what was found instead."""
    for pointer, wanted in leaves(expect):
        key, *names = (step for step in pointer if isinstance(step, str))
        try:
            if key in ("line", "silence"):
                message = _of_playing(key, wanted, state, heard)
            elif key in ("contradicted", "knows", "pressure", "variables", "can_think"):
                message = _of_world(key, names, wanted, state)
            else:
                message = _of_npc(key, state.project.npc(names[0]), names[-1], wanted, state)
        except SrError as error:
            message = f"{error.message} {error.help}"
        if message:
            yield pointer, message


def leaves(value: Any, pointer: Pointer = ()) -> Iterator[tuple[Pointer, Any]]:
    """Yield each value in nested mappings and lists, with the way to it."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, (*pointer, key))
    else:
        yield from (((*pointer, index), each) for index, each in enumerate(as_tuple(value)))


def _of_playing(key: str, wanted: Any, state: State, heard: Heard) -> str | None:
    if key == "line":
        if state.project.line(wanted).id in heard.lines:
            return None
        return f"Expected {wanted} to play, but {listing(heard.lines) or 'no line has'} played."
    if heard.reply is not None and (heard.reply == "") == wanted:
        return None
    found = "nobody has been spoken to" if heard.reply is None else f"got {heard.reply or 'silence'}"
    return f"Expected {'silence' if wanted else 'a reply'}, but {found}."


def _of_world(key: str, names: list[str], wanted: Any, state: State) -> str | None:
    project = state.project
    if key == "contradicted":
        if project.fact(wanted).id in state.contradicted:
            return None
        return f"Expected {wanted} to be contradicted; flagged: {listing(sorted(state.contradicted)) or 'nothing'}."
    name = names[0]
    if key == "knows":
        return _differs(f"the character to know {name} at", wanted, state.fact_level(project.fact(name).id))
    if key == "pressure":
        found = state.pressure(pick("triangle", name, project.triangles).id)
        return _differs(f"the pressure of {name} to be", int(wanted), found)
    if key == "variables":
        if fault := project.variable(name).fault_in(as_value(wanted)):
            raise SrError(*fault)
        return _differs(f"{name} to be", as_value(wanted), state.variable(name))
    line = project.line(name)
    if not line.when.trigger:
        raise SrError(f"`{name}` is dialogue, not a thought.", "Put it under `can_say`.")
    cue = Cue(line.when.trigger, (line.when.npc,) if line.when.npc else ())
    return _playable(line, wanted, why_not_thought(line, state, cue))


def _of_npc(key: str, npc: Npc, name: str, wanted: Any, state: State) -> str | None:
    project, standing = state.project, state.standing(npc.id)
    if key == "npc_knows":
        return _differs(f"{npc.name} to know {name} at", wanted, state.npc_level(npc.id, project.fact(name).id))
    if key == "knows_that":
        if state.knows_that(npc.id, project.fact(wanted).id):
            return None
        known = listing(sorted(standing.known_to_know)) or "nothing"
        return f"Expected the character to know that {npc.name} knows {wanted}; found {known}."
    if key == "attributes":
        held = state.attribute(npc.id, name)
        found = listing(sorted(held)) or "nothing"
        return None if wanted in held else f"Expected {npc.name}'s {name} to hold {wanted}, but found {found}."
    if key == "can_say":
        line = project.line(name)
        return _playable(line, wanted, _why_unsayable(line, npc, state))
    if key == "can_confront" and not state.is_present(npc):
        away = f"Expected to be able to confront {npc.name}, who is away: their gate {why_away(state, npc)}."
        return away if wanted else None
    if key == "can_confront":
        why = grounds(state, npc)
        if bool(why) == wanted:
            return None
        if why:
            return f"Expected no grounds to confront {npc.name}, but found some: {why}."
        return f"Expected grounds to confront {npc.name}, but found none. {no_grounds(state, npc)}"
    values = {
        "relationship": standing.relationship,
        "mood": standing.mood,
        "history": state.history(npc.id),
        "confidence": state.entity_level(npc.id),
    }
    return _differs(f"{npc.name}'s {key} to be", wanted, values[key])


def _why_unsayable(line: Line, npc: Npc, state: State) -> list[str]:
    # Under the wrong NPC, `false` would hold whatever the state: a check that cannot fail.
    if line.is_monologue:
        raise SrError(f"`{line.id}` is a thought, not dialogue.", "Put it under `can_think`.")
    if not line.when.is_for(npc):
        raise SrError(f"`{line.id}` is not among {npc.name}'s lines.", "Put it under the NPC who says it.")
    return why_not_next(line, npc, state)


def why_not_next(line: Line, npc: Npc, state: State) -> list[str]:
    """Return what stops dialogue with this NPC in any one step taken now; empty if nothing."""
    if not state.is_present(npc):
        return [f"needs {npc.name}, who is away: their gate {why_away(state, npc)}"]
    if line.when.by_player or line.when.is_reply:
        now = encounters.options_moment(state)
        if now is None or now.npc.id != npc.id:
            return [f"needs an encounter with {npc.name}"]
        if line.when.by_player:
            return why_not_offered(line, now)
        stops = (_why_no_reply(line, option, now) for option in state.project.questions_of(line))
        return min(stops, key=len, default=[f"replies only to {listing(line.when.replies_to, 'or')}"])
    there = encounters.approached(state, npc)
    confronted = why_not_said(line, encounters.confronted_moment(there, npc))
    if not grounds(there, npc):
        confronted.append(f"needs grounds to confront {npc.name}")
    if line.when.outcome or not confronted:
        return confronted
    moments = encounters.opening_moment(there, npc), encounters.follow_up_moment(there, npc)
    return min((why_not_said(line, each) for each in moments), key=len)


def _why_no_reply(line: Line, option: Line, now: Moment) -> list[str]:
    """Return what would stop the line as the reply, if the option were chosen now."""
    if reasons := why_not_offered(option, now):
        return [f"replies to {option.id}, which {reason}" for reason in reasons]
    turn = Turn(now.state)
    encounters.say_option(turn, option)
    return why_not_said(line, encounters.reply_moment(turn.state, option) or now)


def _playable(line: Line, wanted: bool, reasons: list[str]) -> str | None:
    if bool(reasons) != wanted:
        return None
    if reasons:
        return f"Expected that {line.id} could play, but it {', and it '.join(reasons)}."
    return f"Expected that {line.id} could not play, but nothing stops it."


def _differs(what: str, wanted: object, found: object) -> str | None:
    return None if str(wanted) == str(found) else f"Expected {what} {wanted}, but found {found}."
