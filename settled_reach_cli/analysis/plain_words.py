"""When a line plays, what comes of it, and what a step does, for someone who does not know the format."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from settled_reach_cli.analysis.sources import kind_of
from settled_reach_cli.engine import actions
from settled_reach_cli.engine.conditions import TIERS, TRUST_LEVEL, open_relationships
from settled_reach_cli.engine.selection import Rank, greeting_rank
from settled_reach_cli.model.blocks import allowed_relationships
from settled_reach_cli.model.content import DEFAULT_PRIORITY, Effects, Grant, Line, LineOrEvent, When
from settled_reach_cli.model.gates import (
    AttributeGate,
    EntityGate,
    FactGate,
    Gate,
    KnowsThatGate,
    NpcKnowsGate,
    RelationshipGate,
)
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import (
    ANY_ROLE,
    CONFRONTATION,
    GREETING,
    PLAYER,
    RELATIONSHIP_WORDS,
    Relationship,
)
from settled_reach_cli.model.wording import Link, Words, as_text, joined, listing, plural, quoted, spaced, term
from settled_reach_cli.scenarios.steps import Step, action_for

_SITUATIONS = {
    "routine": "at any time",
    "greeting": "as a greeting",
    "shift_start": "in the morning",
    "social": "in the afternoon or evening",
    "bar_evening": "in the evening",
    "night_shift": "at night",
    "investigation": "while under suspicion",
    "confrontation": "in a confrontation",
    "arrival": "on arrival",
    "shift_end": "as a shift ends",
    "shift_transition": "between shifts",
    "alone": "with nobody else around",
    "emergency": "in an emergency",
    "observation": "while being watched",
    "first_meeting": "at a first meeting",
    "repeated_visit": "after several visits",
}
_TRIGGERS = {
    "enter_location": "on arriving",
    "time_idle": "in an idle moment",
    "observe_npc": "on seeing someone",
    "observe_anomaly": "on noticing something odd",
    "post_conversation": "after a conversation",
    "new_entity": "on first hearing of someone",
    "fact_learned": "on learning something",
    "level_upgrade": "on growing surer of something",
    "knowledge_contradiction": "when two stories do not agree",
    "overhear": "on overhearing something",
    "observe_conversation": "on seeing two people talk",
    "post_confrontation": "after a confrontation",
}
_LISTENERS = RELATIONSHIP_WORDS | {Relationship.PERSON_OF_INTEREST: "someone investigating them"}
_OUTCOMES = {"confess": "confessing", "deflect": "deflecting", "deny": "denying it"}
_TRUST = {"real": "Speaking frankly", "secret": "In confidence"}


class Naming:
    """The words for a project's things. Where two would read alike, each has its id too."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _npcs(self) -> Counter[str]:
        return Counter(_as_read(npc.name) for npc in self._project.npcs.values())

    @cached_property
    def _facts(self) -> Counter[str]:
        return Counter(map(self._project.description_of, self._project.facts))

    @cached_property
    def _items(self) -> Counter[str]:
        return Counter(map(self._project.words_of, {*self._project.lines_by_id, *self._project.events}))

    def npc(self, name: str) -> str:
        words = self._project.name_of(name)
        return f"{words} ({name})" if self._npcs[_as_read(words)] > 1 else words

    def fact(self, name: str) -> Link:
        return _quotation("fact", name, self._project.description_of(name), self._facts)

    def item(self, name: str) -> Link:
        is_event = name in self._project.events and name not in self._project.lines_by_id
        return _quotation("event" if is_event else "line", name, self._project.words_of(name), self._items)

    def link(self, item: LineOrEvent) -> Link:
        """Return the same as `item`, but right even for an event that has a line's id."""
        return self.item(item.id)._replace(node=f"{kind_of(item)}:{item.id}")

    def variable(self, name: str) -> Link:
        return Link(f"value of {term(name)}", f"variable:{name}")


def _as_read(name: str) -> str:
    return " ".join(name.casefold().split())


def _quotation(kind: str, name: str, words: str, uses: Counter[str]) -> Link:
    return Link(quoted(words) + (f" ({name})" if uses[words] > 1 else ""), f"{kind}:{name}")


def when_it_plays(project: Project, line: Line) -> str:
    """Return the line's conditions and then its results, on one row. They say what it asks for, not if it can play."""
    return as_text(joined(" ", filter(None, (conditions(project, line), results(project, line)))))


def conditions(project: Project, line: Line) -> Words:
    return sentences(_conditions(project, line))


def results(project: Project, item: LineOrEvent) -> Words:
    """Return what comes of a line or an event. It is empty if nothing does."""
    clauses = [*changes_in_words(project, item.grants, item.effects), *([["the story ends"]] if item.ending else [])]
    return sentences([["Then ", *joined("; ", clauses)]] if clauses else [])


def changes_in_words(project: Project, grants: Iterable[Grant], effects: Effects) -> Iterator[Words]:
    """Yield a clause for each thing that is so afterwards."""
    names = project.cached(Naming)
    gates: list[Gate] = [
        *(FactGate(*each) for each in grants),
        *(EntityGate(*each) for each in effects.entities),
        *(RelationshipGate(*each) for each in effects.relationships),
        *(AttributeGate(*each) for each in effects.attributes),
    ]
    yield from (gate.in_words(names) for gate in gates)
    yield from ([f"{names.npc(npc)}'s mood is {term(mood)}"] for npc, mood in effects.moods)
    for name, add, to in effects.variables:
        value = term(to) if isinstance(to, str) else to
        how = f" goes {'down' if add < 0 else 'up'} by {abs(add)}" if to is None else f" becomes {value}"
        yield ["the ", names.variable(name), how]
    yield from ([f"pressure grows in the triangle {term(name)} ({term(cause)})"] for name, cause in effects.pressure)


def capitalised(clause: Words) -> Words:
    first, *rest = clause or [""]
    return [first[:1].upper() + first[1:], *rest] if isinstance(first, str) else clause


def sentences(clauses: Iterable[Words]) -> Words:
    return joined(" ", ([*capitalised(x), *([] if as_text(x).endswith(".”") else ["."])] for x in clauses))


def _conditions(project: Project, line: Line) -> Iterator[Words]:
    when, names = line.when, project.cached(Naming)
    npcs = project.speakers_of(line)
    speaker = None if when.trigger else when.npc or (npcs[0].id if len(npcs) == 1 else None)
    own = [gate for gate in when.gates if speaker and gate.is_only_relationships and gate.npcs == (speaker,)]
    if when.trigger:
        about = f" about {names.npc(when.npc)}" if when.npc else ""
        occasion = _TRIGGERS.get(when.trigger) or f"on {quoted(term(when.trigger))}"
        yield [f"The {term(when.character or 'player')}'s thought{about}, {occasion}"]
    else:
        anyone = "anyone" if when.role in (ANY_ROLE, None) else f"any {term(when.role or '')}"
        who = names.npc(speaker) if speaker and (when.npc or npcs[0].origin) else anyone
        yield from _exchange(names, when, who, own)
    if when.location:
        yield [f"Place: {term(when.location)}"]
    if when.character and not when.trigger:
        yield [f"The player is the {term(when.character)}"]
    if when.trust in _TRUST:
        yield [f"{_TRUST[when.trust]}, once ", *EntityGate("them", TRUST_LEVEL[when.trust]).in_words(names)]
    yield from (gate.in_words(names) for gate in when.gates if gate not in own)
    if not when.is_reply and any(npc.gates for npc in npcs):  # an NPC still answers the option that sends them away
        yield [f"Only while {names.npc(speaker)} is there" if speaker else "Only while they are there"]
        yield from (gate.in_words(names) for gate in npcs[0].gates if speaker and gate not in when.gates)
    yield from ([each] for each in _manner(line))


def _exchange(names: Naming, when: When, who: str, own: list[Gate]) -> Iterator[Words]:
    """Yield who says it to whom, and on what occasion."""
    allowed = allowed_relationships(own).values()
    fitting = [state for state in open_relationships(when) if all(state in states for states in allowed)]
    questions = joined(" or ", ([names.item(name)] for name in when.replies_to))
    parts: list[Words] = [["in reply to ", *questions] if questions else [], *([each] for each in _situation(when))]
    if not fitting:
        parts.append(["but its conditions fit nobody"])
    elif len(fitting) < len(Relationship) or not (when.replies_to or when.by_player):
        parts.append([f"{'as' if when.by_player else 'to'} {_listeners(fitting)}"])
    opening = f"The player may say this to {who} " if when.by_player else f"Said by {who} "
    if when.is_reply and who == "anyone":  # whoever was asked
        opening = "Said "
    yield [opening, *joined(", ", filter(None, parts))]
    if GREETING in when.situations and not (when.by_player or when.replies_to):
        closer = [state for state in fitting if greeting_rank(when, TIERS[state]) == Rank.CLOSER_GREETING]
        if closer:
            yield ["A personal greeting" + ("" if closer == fitting else f" for {_listeners(closer)}")]


def _listeners(states: list[Relationship]) -> str:
    others = [_LISTENERS[state] for state in Relationship if state not in states]
    if len(others) < len(states):
        return f"anyone but {listing(others, 'or')}" if others else "anyone"
    return listing((_LISTENERS[state] for state in states), "or")


def _situation(when: When) -> Iterator[str]:
    situations = list(when.situations)
    if "routine" in situations:  # it covers the rest, but for those that change which line goes first
        situations = [each for each in situations if each in ("routine", GREETING, CONFRONTATION)]
    if "social" in situations:
        situations = [each for each in situations if each != "bar_evening"]
    if when.outcome:
        yield f"when confronted, {_OUTCOMES[when.outcome]}"
    is_implied = [CONFRONTATION] if when.outcome else ["routine"] if when.replies_to else []
    if situations and situations != is_implied:
        yield listing((_SITUATIONS.get(each) or f"during {term(each)}" for each in situations), "or")


def _manner(line: Line) -> Iterator[str]:
    when = line.when
    if line.moods:
        yield f"Best when the mood is {listing(map(term, line.moods), 'or')}"
    if line.topics:
        yield f"Topic: {listing(map(term, line.topics), 'or')}"
    if line.priority != DEFAULT_PRIORITY and not when.by_player:
        order = "goes before" if line.priority > DEFAULT_PRIORITY else "gives way to"
        rivals = "thoughts" if when.trigger else "replies" if when.is_reply else "lines"
        yield f"It {order} ordinary {rivals} (priority {line.priority})"
    if line.lie:
        yield "It is a lie"
    if line.once:
        yield "Heard only once"
    elif line.cooldown:
        yield f"Not heard again within {plural(line.cooldown, 'minute')}"
    if when.lacks:
        yield "The game cannot play it yet"


def _within_range(action: actions.Tell | actions.Converse) -> str:
    if action.overheard:
        return ", and the player overhears"
    return ", and the player sees them" if action.seen else ""


def step_words(project: Project, step: Step) -> Words:
    """Return what the player or the game does in the step."""
    action, names = action_for(project, step), project.cached(Naming)
    match action:
        case actions.Talk(npc, topics):
            return [f"Talk to {npc.name}", f" about {listing(map(spaced, topics))}" if topics else ""]
        case actions.Ask(npc, topics, about):
            subjects = [*map(spaced, topics), *([about.name] if about else [])]
            return [f"Ask {npc.name} ", f"about {listing(subjects)}" if subjects else "what is new"]
        case actions.Choose(line):
            return ["Choose to say ", names.link(line)]
        case actions.Happen(event):
            return [f"This happens{f' at {spaced(event.location)}' if event.location else ''}: ", names.link(event)]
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
            return [opening, names.fact(fact), _within_range(action)]
        case actions.Converse(first, second):
            shared = (each for fact in action.shares or () for each in (". Passed on: ", names.fact(fact)))
            return [f"{first.name} and {second.name} talk", _within_range(action), *shared]
        case actions.Press(triangle, cause):
            return [f"Pressure grows in the triangle {spaced(triangle)} ({spaced(cause)})"]
        case actions.Learn(fact):
            return ["Game code must grant ", names.fact(fact)]
        case actions.Set():
            changes = [each for change in _scene(project, action) for each in (". ", *capitalised(change))]
            return ["The game sets the scene", *changes]


def _scene(project: Project, scene: actions.Set) -> Iterator[Words]:
    name, names = project.name_of, project.cached(Naming)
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
        yield EntityGate(npc, level).in_words(names) if level else [f"The player has not heard of {name(npc)}"]
    for npc, attributes in scene.attributes.items():
        for key, values in attributes.items():
            yield [f"Noted of {name(npc)}: {listing(map(spaced, sorted(values))) or 'nothing'} ({spaced(key)})"]
    for npc, levels in scene.npc_knows.items():
        for fact, level in levels.items():
            unknown: Words = [f"{name(npc)} does not know: ", names.fact(fact)]
            yield NpcKnowsGate(npc, fact, level).in_words(names) if level else unknown
    for npc, facts in scene.knows_that.items():
        yield from (KnowsThatGate(npc, fact).in_words(names) for fact in sorted(facts))
    for item, has_played in scene.played.items():
        yield ["Already played: " if has_played else "Not yet played: ", names.item(item)]
