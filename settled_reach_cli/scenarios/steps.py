"""A scenario's step as written: checking it, turning it into the engine's action, and writing it as YAML."""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from settled_reach_cli.engine import actions
from settled_reach_cli.engine.actions import Action, Occurrence
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import step
from settled_reach_cli.loading.mentions import names_in
from settled_reach_cli.loading.read.file import read_file
from settled_reach_cli.loading.schema import content_validator
from settled_reach_cli.loading.yaml.scalars import Verbatim
from settled_reach_cli.loading.yaml.writing import block_yaml, inline_yaml
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.variables import as_tuple, as_value
from settled_reach_cli.model.vocabulary import LEVELS, PLAYER, Phase, Relationship

Step = Mapping[str, Any]
T = TypeVar("T")
OPEN_KINDS = ("mood", "trigger", "attribute_key")  # a story may use values of these that nothing declares


def take(state: State, written: Step) -> tuple[State, list[Occurrence]]:
    """Return the new state and what happened. Raises SrError for an unknown name, or a step that cannot happen."""
    return step(state, action_for(state.project, written), *thoughts_in(state.project, written))


def thoughts_in(project: Project, written: Step) -> list[Line]:
    return [project.line(name) for name in as_tuple(written["thought"])] if "thought" in written else []


def action_for(project: Project, data: Step) -> Action:
    npc = project.npc
    say = project.line(data["say"]) if "say" in data else None
    about = npc(data["about"]) if "about" in data else None
    topics = as_tuple(data.get("topic"))
    match data:
        case {"talk": name}:
            return actions.Talk(project.speaker(name), _topics_of(project, name, topics), say)
        case {"ask": name}:
            volunteers = project.fact(data["volunteers"]).id if "volunteers" in data else None
            return actions.Ask(project.speaker(name), topics, about, say, volunteers)
        case {"set": values}:
            return _set(project, values)
        case {"choose": name}:
            return actions.Choose(project.line(name), say)
        case {"event": name}:
            return actions.Happen(pick("event", name, project.events))
        case {"observe": name}:
            return actions.Observe(npc(name))
        case {"trigger": name}:
            return actions.Trigger(_value(project, "trigger", name), npc(data["npc"]) if "npc" in data else None, say)
        case {"confront": name}:
            return actions.Confront(project.speaker(name), about, say)
        case {"walk_away": name}:
            return actions.WalkAway(npc(name))
        case {"leave": name}:
            return actions.Leave(npc(name))
        case {"enter": place}:
            return actions.Enter(pick("place", place, project.cached(places_named)))
        case {"idle": minutes}:
            return actions.Idle(int(minutes))
        case {"tell": told}:
            teller, listener = (PLAYER if told[end] == PLAYER else npc(told[end]).id for end in ("from", "to"))
            flags = (told.get(flag, False) for flag in ("lie", "overheard", "seen"))
            return actions.Tell(teller, listener, project.fact(told["fact_id"]).id, *flags)
        case {"converse": [first, second]}:
            shares = tuple(project.fact(each).id for each in as_tuple(data["shares"])) if "shares" in data else None
            overheard, seen = data.get("overheard", False), data.get("seen", False)
            return actions.Converse(npc(first), npc(second), overheard, seen, shares=shares)
        case {"pressure": push}:
            return actions.Press(pick("triangle", push["triangle"], project.triangles).id, push["cause"])
        case {"wait": minutes}:
            return actions.Wait(int(minutes))
        case {"learn": grant}:
            return actions.Learn(project.fact(grant["fact_id"]).id, LEVELS[grant.get("confidence", "knows_of")])
    raise SrError("This step does not say what happens.", "Start it with talk, ask, event or another kind of step.")


def places_named(project: Project) -> dict[str, str]:
    """Return each place where a line or an event is set or an NPC goes, by its name."""
    named = {line.when.location for line in project.lines}.union(*(npc.locations for npc in project.npcs.values()))
    named |= {event.location for event in project.events.values()}
    return {place: place for place in sorted(filter(None, named))}


def _topics_of(project: Project, name: str, topics: tuple[str, ...]) -> tuple[str, ...]:
    """Return the topics, checked. In a `talk` a topic only adds weight, so a misspelt one would pass unseen."""
    if topics:
        theirs = {topic: topic for line in project.dialogue_of(project.npc(name)) for topic in line.topics}
        for topic in topics:
            pick(f"line of {project.npc(name).name}'s with the topic", topic, theirs)
    return topics


def _value(project: Project, kind: str, name: str) -> str:
    """Return the name if it is declared, or the story uses it. A scenario's own misspelling does not count."""
    return name if name in project.known[kind] else pick(kind.replace("_", " "), name, values_in_use(project, kind))


def values_in_use(project: Project, kind: str) -> dict[str, str]:
    """Return the declared values of this kind, then those that lines and events use, each mapped to itself."""
    return project.cached(_values_by_kind)[kind]


def _values_by_kind(project: Project) -> dict[str, dict[str, str]]:
    paths = {item.origin.path for group in (project.lines, project.events.values()) for item in group}
    values = {}
    for kind in OPEN_KINDS:
        used = sorted({name for path in paths for name in project.files[path].names.get(kind, ())})
        values[kind] = {name: name for name in (*project.known[kind], *used)}
    return values


def _set(project: Project, data: Step) -> actions.Set:
    def by_npc(key: str, read: Callable[[Any], T]) -> dict[str, T]:
        return {project.npc(name).id: read(value) for name, value in data[key].items()} if key in data else {}

    situations = frozenset(project.value("situation", each) for each in as_tuple(data.get("situations")))
    return actions.Set(
        phase=Phase(data["phase"]) if "phase" in data else None,
        location=data.get("location"),
        situations=situations if "situations" in data else None,
        relationships=by_npc("relationship", Relationship),
        moods=by_npc("mood", lambda mood: _value(project, "mood", mood)),
        confidence=by_npc("confidence", LEVELS.__getitem__),
        attributes=by_npc(
            "attributes",
            lambda keys: {
                _value(project, "attribute_key", key): frozenset(as_tuple(values)) for key, values in keys.items()
            },
        ),
        counts=by_npc("count", int),
        npc_knows=by_npc(
            "npc_knows", lambda facts: {project.fact(fact).id: LEVELS[level] for fact, level in facts.items()}
        ),
        knows_that=by_npc("knows_that", lambda facts: frozenset(project.fact(fact).id for fact in as_tuple(facts))),
        played={project.item(name).id: has_played for name, has_played in data.get("played", {}).items()},
        variables={name: as_value(value) for name, value in data.get("variables", {}).items()},
    )


def checked_step(project: Project, step: object) -> Step:
    """Return a copy of the step, as a file would give it. Raises SrError if it does not fit the schema."""
    try:
        text = json.dumps(step, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise SrError(f"This is not a step: {error}.", "A step holds only dicts, lists, text and numbers.") from error
    copy: Step = json.loads(text)
    return copy if content_validator(project.config).fits({"steps": [copy]}) else step_from_yaml(project, text)


def step_from_yaml(project: Project, text: str) -> Step:
    """Return the step in one row of YAML, read as it would be under `steps:`, with the same errors."""
    reading = read_file("step.yaml", f"steps:\n  - {text}\n".encode(errors="replace"), project.config)
    for problem in reading.problems:
        raise SrError(problem.message, problem.help)
    step: Step = reading.documents[0]["steps"][0]
    return step


def npcs_named(project: Project, step: Step) -> list[str]:
    return sorted(names_in([{"steps": [step]}], content_validator(project.config).root).get("npc", ()))


def short_name(project: Project, npc: str) -> str:
    """Return what a writer types for the NPC, who may be one that the project lacks."""
    return project.npcs[npc].short if npc in project.npcs else npc


def step_yaml(step: Mapping[str, Any]) -> str:
    """Return one step on one row, for showing."""
    return inline_yaml(step)[1:-1]


def scenario_yaml(data: Mapping[str, Any]) -> str:
    head = {key: Verbatim(inline_yaml(value)) for key, value in data.items() if key != "steps"}
    steps = [{key: Verbatim(inline_yaml(value)) for key, value in step.items()} for step in data["steps"]]
    return block_yaml({**head, "steps": steps})
