"""The panel's State: from its JSON to a simulation, and back."""

from contextlib import suppress
from dataclasses import replace

from settled_reach_cli.analysis.simulate import Simulation, question_from
from settled_reach_cli.engine.state import State, before_start
from settled_reach_cli.engine.step import act, begin, finish
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.lsp.requests.renames import Renames
from settled_reach_cli.lsp.requests.request import Json, optional, profile_in, required, texts
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.vocabulary import ANY_ROLE, NOWHERE
from settled_reach_cli.scenarios.playthrough import Playthrough
from settled_reach_cli.scenarios.steps import action_for, checked_step, thoughts_in

# Each kind of exchange, by the step that makes one.
EXCHANGES = {"talk": "opening", "ask": "follow_up", "confront": "confront"}
_SPOILT_BY_EDITS = {
    "the mood is": ("mood",),
    "the variables are": ("variables",),
    "the steps are": ("steps", "prompt"),
    "the profile is": ("profile",),
}


def followed(renames: Renames, given: Json) -> tuple[Json, Json, list[str]]:
    """Return the state in today's names, the same without what is gone, and a note on each such thing."""
    held, usable, notes = dict(given), dict(given), []

    def follow(kind: str, name: str) -> str | None:
        if (new := renames.name(kind, name)) is None:
            notes.append(renames.note(name))
        return new

    for key, kind in (("character", "character"), ("npc", "npc"), ("option", "line")):
        if name := optional(given, key, str):
            usable[key] = follow(kind, name)
            held[key] = usable[key] or name
    for key, kind in (("facts", "fact"), ("variables", "variable")):
        if values := optional(given, key, dict):
            names = {name: follow(kind, name) for name in values}
            held[key] = {new or name: values[name] for name, new in names.items()}
            usable[key] = {new: values[name] for name, new in names.items() if new}
    if steps := [renames.step(each) for each in optional(given, "steps", list) or []]:
        held["steps"] = [each.held for each in steps]
        usable["steps"] = [each.playable for each in steps if each.playable]
        notes += [note for each in steps for note in each.notes]
    if prompt := optional(given, "prompt", dict):
        held["prompt"], usable["prompt"], more = renames.step(prompt)
        notes += more
    return held, usable, list(dict.fromkeys(notes))


def simulation(project: Project, line: Line, given: Json) -> Simulation:
    """Return what `sr simulate` gives for the line's pool, in this state."""
    state = _starting_state(project, line, given)
    return _simulated(state, state.project.lines_by_origin[line.origin], given)


def nearest_simulation(project: Project, line: Line, given: Json) -> tuple[Simulation, Json, list[str]]:
    """Return the simulation, the state that it is of, and a note if an edit has made some of `given` impossible."""
    try:
        return simulation(project, line, given), given, []
    except SrError as error:
        for words, keys in {**_SPOILT_BY_EDITS, "all that you set is": tuple(given)}.items():
            rest = {key: value for key, value in given.items() if key not in keys}
            with suppress(SrError):
                return simulation(project, line, rest), rest, [f"{error.message} So {words} left out."]
        raise


def _starting_state(project: Project, line: Line, given: Json) -> State:
    """Return the state after `steps`, and after the action of `prompt`, whose thought is still to come."""
    own = line.when.character if line.when.character in project.characters else None
    player = optional(given, "character", str) or own, profile_in(project, given), optional(given, "seed", int) or 0
    now = Playthrough.start(project, *player)
    steps, prompt = optional(given, "steps", list) or [], optional(given, "prompt", dict)
    try:
        for step in steps:
            now = now.then(checked_step(project, step))
        if prompt:
            step, played_as = checked_step(project, prompt), now.state.project
            action = action_for(played_as, step)
            with suppress(SrError):  # after an edit, the thoughts that it names may no longer play
                if found := _before_thought(line, finish(act(now.state, action, *thoughts_in(played_as, step)))):
                    return found
            return act(now.state, action).state
    except SrError as error:
        number = len(now.played) + 1
        raise SrError(f"Step {number} of the way to this state fails. {error.message}", error.help) from None
    if steps or not line.is_monologue:
        return now.state
    return _before_thought(line, begin(before_start(project, *player))) or now.state


def _before_thought(line: Line, turn: Turn) -> State | None:
    """Return the state in which the thought was drawn, if it was. It may follow an automatic event."""
    for index, each in enumerate(turn.happened):
        if line.is_monologue and each.line and each.line.id == line.id:
            return [look.state for look in turn.looks if look.reported <= index][-1]
    return None


def options_before(project: Project, line: Line) -> list[str]:
    """Return the options that the line replies to."""
    named = (project.lines_by_id.get(name) for name in line.when.replies_to if line.when.is_reply)
    return [each.id for each in named if each and each.when.by_player]


def _option_for(project: Project, line: Line, npc: str | None, named: str | None) -> str | None:
    """Return the option after which a reply is heard. A name is passed over if the line does not reply to it."""
    if not line.when.is_reply:
        return None
    options = options_before(project, line)
    theirs = [name for name in options if not npc or project.line(name).when.is_for(project.npc(npc))]
    if not theirs:
        raise SrError(f"`{line.id}` replies to no option that its speaker is asked.", "Mend its `replies_to`.")
    return named if named in theirs else theirs[0]


def _npc_for(project: Project, line: Line, named: str | None) -> str | None:
    """Return who says the line, or whom the thought is about. A name is passed over if the line is not theirs."""
    wanted = project.npc(named).id if named else None
    if line.when.npc or line.is_monologue:
        return line.when.npc or wanted
    options = [project.line(name) for name in options_before(project, line)]
    asked = [npc for npc in project.speakers_of(line) if not options or any(x.when.is_for(npc) for x in options)]
    speakers = [npc.id for npc in asked]
    return next((each for each in (wanted, project.owners.get(line.id), *speakers) if each in speakers), None)


def _simulated(state: State, line: Line, given: Json) -> Simulation:
    npc = _npc_for(state.project, line, optional(given, "npc", str))
    role = None if npc or line.is_monologue else line.when.role or ANY_ROLE
    exchange = optional(given, "exchange", str) or "opening"
    pick("exchange", exchange, dict.fromkeys(EXCHANGES.values()))
    relationship, mood = optional(given, "relationship", str), optional(given, "mood", str)
    facts = optional(given, "facts", dict) or {}
    variables = optional(given, "variables", dict) or {}
    option = _option_for(state.project, line, npc, optional(given, "option", str))
    asked = question_from(
        state.project,
        npc=npc,
        role=role,
        trigger=line.when.trigger,
        choose=option,
        variable=[f"{name}={value}" for name, value in variables.items()],
        relationship=[relationship] if relationship and (npc or role) else [],
        mood=mood if npc or role else None,
        knows=[f"{fact}={required(facts, fact, str)}" for fact in facts],
        phase=optional(given, "phase", str),
        location=optional(given, "location", str) or None,
        topic=[] if option else texts(given, "topics"),
        follow_up=exchange == "follow_up" and not line.is_monologue,
        confront=exchange == "confront" and not line.is_monologue,
    )
    return Simulation(state, replace(asked, resumed=bool(given.get("steps") or given.get("prompt"))))


def resolved(result: Simulation, given: Json) -> Json:
    """Return every control's value. Sent back, it gives the same answer."""
    state, npc = result.state, result.question.npc
    known = (fact for fact in sorted(state.mind().facts) if fact in state.project.facts)
    forgotten = dict.fromkeys(result.question.knows, "none")
    return {
        "character": state.character,
        "profile": state.profile.name,
        "seed": state.seed,
        "npc": npc.id if npc and npc.id in state.project.npcs else None,
        "relationship": str(state.relationship(npc.id)) if npc else None,
        "mood": state.standing(npc.id).mood if npc else None,
        "phase": str(state.phase),
        "location": state.location or NOWHERE,
        "topics": list(result.question.topics),
        "facts": forgotten | {fact: str(state.fact_level(fact)) for fact in known},
        "variables": {name: state.variable(name) for name in state.project.variables},
        "option": result.question.option and result.question.option.id,
        "exchange": given.get("exchange") or "opening",
        "steps": given.get("steps") or [],
        "prompt": given.get("prompt"),
    }
