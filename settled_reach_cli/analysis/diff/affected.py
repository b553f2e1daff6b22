"""The lines whose verdict a change can reach. Every other line is sure to keep its verdict, and is not proved."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from settled_reach_cli.analysis.coverage.pools import pool_key, pool_keys
from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.engine.step import RAISED
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, GREETING
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.witness import Witness

# What one item can change and another can depend on: a fact, its having played, an opening line, a thought.
Subject = tuple[object, ...]


def affected_lines(before: Survey, after: Survey, changed: Collection[str]) -> set[str]:
    """Return the ids of the lines whose verdict may differ. `changed` names those that are not as they were."""
    sides = before.project, after.project
    if _setting(before) != _setting(after):
        return {line.id for side in sides for line in side.lines}
    items: list[LineOrEvent] = [line for side in sides for line in side.lines]
    items += [event for side in sides for event in side.events.values()]
    events = _differing(*(_events(side) for side in sides))
    facts = _differing(*(_catalog(side) for side in sides)) | (before.doubted ^ after.doubted)
    first = [item for item in items if item.id in events] if events else []
    first += [line for side in sides for line in side.lines if line.id in changed]
    if not first and not facts:
        return set()
    if any(map(_has_unchosen_steps, sides)):
        # What such a step does can hang on any line, but it can only stand in the way of an item that is contested.
        first += filter(_is_contested, items)
    return _following(after.project, items, first, [("fact", fact) for fact in facts])


class UntouchedWitnesses:
    """Tells which witnesses of one side would play the same on the other, and so prove their line there too."""

    def __init__(self, before: Survey, after: Survey, changed: Collection[str]) -> None:
        sides = before.project, after.project
        self._changed = {*changed, *_differing(*map(_events, sides))}
        lines = [line for side in sides for line in side.lines if line.id in changed]
        # A witness names each line that it has said, so only one that can push in could disturb it unnamed.
        self._can_tell = (
            _setting(before) == _setting(after)
            and _catalog(sides[0]) == _catalog(sides[1])
            and before.content_only == after.content_only
            and not any(line.is_monologue or _opens_talk(line) for line in lines)
        )
        self._known: dict[Witness, bool] = {}

    def __contains__(self, witness: Witness) -> bool:
        if not self._can_tell:
            return False
        new = list(takewhile(lambda each: each not in self._known, witness.backwards()))
        for each in reversed(new):
            self._known[each] = each.before is None or (
                self._known[each.before] and self._is_untouched(each.step or {})
            )
        return self._known[witness]

    def _is_untouched(self, step: Step) -> bool:
        named = [step[key] for key in ("say", "choose", "event") if key in step]
        is_drawn = not named and not step.keys().isdisjoint(("talk", "ask", "confront"))
        return not is_drawn and self._changed.isdisjoint(named)


def _setting(survey: Survey) -> tuple[object, ...]:
    """Return what any line's verdict may depend on, beside the lines, events and facts."""
    project = survey.project
    return (
        survey.profile,
        replace(project.config, rules={}),
        {name: npc._replace(name="", origin=None, tier=0) for name, npc in project.npcs.items()},
        {name: each._replace(origin=None) for name, each in project.characters.items()},
        {name: (each.members, each.facts, each.threshold) for name, each in project.triangles.items()},
        {key: each.values for key, each in project.attributes.items()},
        project.known,
        project.inferred,
        [(each.section, each.id, each.words, each.gives) for each in project.unread],
    )


def _events(project: Project) -> dict[str, object]:
    return {name: each._asdict() | {"origin": None, "description": ""} for name, each in project.events.items()}


def _catalog(project: Project) -> dict[str, object]:
    contradictions = project.contradictions
    return {name: (each.characters, each.external, contradictions.get(name)) for name, each in project.facts.items()}


def _differing(old: dict[str, object], new: dict[str, object]) -> set[str]:
    return {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}


def _has_unchosen_steps(project: Project) -> bool:
    """Return whether a playthrough may have to take something along with what it is after.

    The engine raises some triggers itself. An option, a confrontation and gossip each make an NPC say some line.
    """
    triggers = [*RAISED, *(event.trigger for event in project.events.values() if event.trigger)]
    return bool(
        any(map(project.thoughts_on, triggers))
        or project.contradictions
        or project.triangles
        or any(npc.secrets or would_share(npc) for npc in project.npcs.values())
        or any(line.when.by_player or line.when.outcome for line in project.lines)
        or not all(map(_has_plain_gates, project.gated))
    )


def _has_plain_gates(item: LineOrEvent) -> bool:
    """Return whether each gate only asks the character to know or have played more, or is for game code to set."""
    gates = item.gates
    return gates == item.needs or all(map(_is_plain, gates))


def _is_plain(gate: Gate) -> bool:
    return gate.is_simple and bool(gate.needs or gate.items or (gate.is_settable and not gate.facts))


def _opens_talk(line: Line) -> bool:
    return GREETING in line.when.situations or CONFRONTATION in line.when.situations


def _is_contested(item: LineOrEvent) -> bool:
    """Return whether it takes more than knowing enough: a rival may beat it, or knowing too much may close it."""
    if isinstance(item, Line) and (item.is_monologue or item.when.outcome or _opens_talk(item)):
        return True
    return not _has_plain_gates(item)


def _following(
    project: Project, items: list[LineOrEvent], first: list[LineOrEvent], subjects: Iterable[Subject]
) -> set[str]:
    """Return the ids of the lines among `first`, and among all that depends on those items or on the subjects."""
    priorities = {item.priority for item in items if isinstance(item, Line)}
    readers: dict[Subject, list[LineOrEvent]] = defaultdict(list)
    for item in items:
        for subject in _depends_on(item):
            readers[subject].append(item)
    waiting = first + [item for subject in subjects for item in readers.pop(subject, ())]
    reached: dict[int, LineOrEvent] = {}
    pools: set[Subject] = set()
    while waiting:
        item = waiting.pop()
        if id(item) in reached:
            continue
        reached[id(item)] = item
        for subject in _acts_on(item, priorities):
            waiting += readers.pop(subject, ())
        if isinstance(item, Line) and _opens_talk(item) and (pool := pool_key(item)) not in pools:
            pools.add(pool)
            for npc in project.speakers_of(item):
                for key in pool_keys(npc):
                    waiting += readers.pop(key, ())
    return {item.id for item in reached.values() if isinstance(item, Line)}


def _depends_on(item: LineOrEvent) -> Iterator[Subject]:
    for gate in item.gates:
        for fact in gate.facts:
            yield "fact", fact
        for name in gate.items:
            yield "played", name
    if isinstance(item, Line):
        if item.is_monologue:
            yield "thought", item.when.trigger, item.priority
        elif _opens_talk(item):
            yield pool_key(item)


def _acts_on(item: LineOrEvent, priorities: set[int]) -> Iterator[Subject]:
    yield "played", item.id
    for grant in item.grants:
        yield "fact", grant.fact
    if not _has_plain_gates(item):  # an NPC who is made to know a fact for the gate's sake may pass it on
        yield from (("fact", fact) for gate in item.gates if gate not in item.needs for fact in gate.facts)
    if isinstance(item, Line) and item.is_monologue:
        yield from (("thought", item.when.trigger, lower) for lower in priorities if lower < item.priority)
