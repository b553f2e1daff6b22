"""Steps and conditions in plain words, with a link for each fact, line and event."""

from collections.abc import Iterator

from settled_reach_cli.analysis.graph import node_id
from settled_reach_cli.analysis.plain_words import Naming, capitalised, results
from settled_reach_cli.analysis.plain_words import conditions as conditions
from settled_reach_cli.engine import actions
from settled_reach_cli.engine.actions import Kind
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import EntityGate, FactGate, Gate, KnowsThatGate, NpcKnowsGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import LEVELS, PLAYER, RELATIONSHIP_WORDS
from settled_reach_cli.model.wording import Link as Link
from settled_reach_cli.model.wording import Words as Words
from settled_reach_cli.model.wording import listing, plural, spaced
from settled_reach_cli.output.why import highlights
from settled_reach_cli.scenarios.steps import Step, action_for
from settled_reach_cli.solver.witness import Witness


def _fact(project: Project, name: str) -> Link:
    return project.cached(Naming).fact(name)


def _item(project: Project, item: LineOrEvent) -> Link:
    return project.cached(Naming).item(item.id)._replace(node=node_id(item))


def _gate(project: Project, gate: Gate) -> Words:
    return capitalised(gate.in_words(project.cached(Naming)))


def leanings(line: Line) -> str:
    return f"Its weight among its rivals is {line.weight}." if line.weight else ""


def grants(project: Project, line: Line) -> list[Words]:
    return [words] if (words := results(project, line)) else []


def answers(project: Project, line: Line) -> list[Words]:
    """Return the lines that reply to it, the highest priority first."""
    replies = sorted(project.replies.get(line.id, ()), key=lambda each: -each.priority)
    return [[f"{project.speaker_name(each)}: ", _item(project, each)] for each in replies]


def outcome(witness: Witness) -> Iterator[tuple[Line | None, Words]]:
    """Yield what came of the last step, in order. A line comes with its speaker."""
    project = witness.state.project
    speakers = (speaker for line, speaker in highlights(witness) if line)
    for each in witness.happened:
        if each.line:
            yield each.line, [next(speakers)]
        elif each.kind == Kind.EVENT and (event := project.events[each.subject or ""]).automatic:
            yield None, ["This happens by itself: ", _item(project, event)]
        elif each.kind == Kind.VARIABLE:
            yield None, ["The ", project.cached(Naming).variable(each.subject or ""), f" is now {each.value}"]
        elif each.kind == Kind.GONE:
            yield None, [f"{project.name_of(each.who or '')} is no longer there"]
        elif each.kind == Kind.LEARNED and each.who == PLAYER:
            yield None, _gate(project, FactGate(each.subject or "", LEVELS[str(each.value)]))
        elif each.kind == Kind.CAUGHT:
            yield None, [f"The player catches {project.name_of(each.to or '')} in a lie"]


def _within_range(action: actions.Tell | actions.Converse) -> str:
    if action.overheard:
        return ", and the player overhears"
    return ", and the player sees them" if action.seen else ""


def step_words(project: Project, step: Step) -> Words:
    """Return what the player or the game does in the step."""
    action = action_for(project, step)
    match action:
        case actions.Talk(npc, topics):
            return [f"Talk to {npc.name}", f" about {listing(map(spaced, topics))}" if topics else ""]
        case actions.Ask(npc, topics, about):
            subjects = [*map(spaced, topics), *([about.name] if about else [])]
            return [f"Ask {npc.name} ", f"about {listing(subjects)}" if subjects else "what they know"]
        case actions.Choose(line):
            return ["Choose to say ", _item(project, line)]
        case actions.Happen(event):
            return [f"This happens{f' at {spaced(event.location)}' if event.location else ''}: ", _item(project, event)]
        case actions.Observe(npc):
            return [f"Watch {npc.name}"]
        case actions.Trigger(trigger, about):
            return [f"The game prompts a thought ({spaced(trigger)})", f" about {about.name}" if about else ""]
        case actions.Confront(npc, about):
            return [f"Confront {npc.name}", f" about {about.name}" if about else ""]
        case actions.WalkAway(npc):
            return [f"Walk away from {npc.name}"]
        case actions.Leave(npc):
            return [f"Take leave of {npc.name}"]
        case actions.Enter(location):
            return [f"Go to {spaced(location)}"]
        case actions.Idle(minutes):
            return [f"Stand idle for {plural(minutes, 'minute')}"]
        case actions.Wait(minutes):
            return [f"Wait {plural(minutes, 'minute')}"]
        case actions.Tell(teller, listener, fact, lie):
            one, other = ("the player" if each == PLAYER else project.name_of(each) for each in (teller, listener))
            opening = f"{one[:1].upper()}{one[1:]} tells {other}{' a lie' if lie else ''}: "
            return [opening, _fact(project, fact), _within_range(action)]
        case actions.Converse(first, second):
            shared = (each for fact in action.shares or () for each in (". Passed on: ", _fact(project, fact)))
            return [f"{first.name} and {second.name} talk", _within_range(action), *shared]
        case actions.Press(triangle, cause):
            return [f"Pressure grows in the triangle {spaced(triangle)} ({spaced(cause)})"]
        case actions.Learn(fact):
            return ["Game code must grant ", _fact(project, fact)]
        case actions.Set():
            changes = [each for change in _changes(project, action) for each in (". ", *change)]
            return ["The game sets the scene", *changes]


def _changes(project: Project, scene: actions.Set) -> Iterator[Words]:
    name = project.name_of
    if scene.phase:
        yield [f"It is {scene.phase}"]
    if scene.location:
        yield [f"Place: {spaced(scene.location)}"]
    if scene.situations is not None:
        yield [f"Situation: {listing(map(spaced, sorted(scene.situations))) or 'nothing special'}"]
    yield from ([f"{name(npc)} is {RELATIONSHIP_WORDS[state]}"] for npc, state in scene.relationships.items())
    yield from ([f"{name(npc)}'s mood is {spaced(mood)}"] for npc, mood in scene.moods.items())
    yield from ([f"{name(npc)} has been met {plural(count, 'time')}"] for npc, count in scene.counts.items())
    for npc, level in scene.confidence.items():
        yield _gate(project, EntityGate(npc, level)) if level else [f"The player has not heard of {name(npc)}"]
    for npc, attributes in scene.attributes.items():
        for key, values in attributes.items():
            yield [f"Noted of {name(npc)}: {listing(map(spaced, sorted(values))) or 'nothing'} ({spaced(key)})"]
    for npc, levels in scene.npc_knows.items():
        for fact, level in levels.items():
            unknown: Words = [f"{name(npc)} does not know: ", _fact(project, fact)]
            yield _gate(project, NpcKnowsGate(npc, fact, level)) if level else unknown
    for npc, facts in scene.knows_that.items():
        yield from (_gate(project, KnowsThatGate(npc, fact)) for fact in sorted(facts))
    for item, has_played in scene.played.items():
        yield ["Already played: " if has_played else "Not yet played: ", _item(project, project.item(item))]
