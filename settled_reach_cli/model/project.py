"""A whole project, and its indexes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, TypeVarTuple

from settled_reach_cli.model.config import Config
from settled_reach_cli.model.content import (
    Attribute,
    Character,
    Event,
    Fact,
    Line,
    LineOrEvent,
    Npc,
    Promise,
    Scenario,
    Triangle,
)
from settled_reach_cli.model.gates import FactGate, Gate
from settled_reach_cli.model.grouping import grouped, indexed
from settled_reach_cli.model.problems import Problem, SrError, Unread
from settled_reach_cli.model.source import Origin, SourceFile, Span
from settled_reach_cli.model.variables import StoryVariable
from settled_reach_cli.model.vocabulary import ANY_ROLE, NPC_PREFIX, PLAYER, RESERVED_CATEGORY
from settled_reach_cli.model.wording import did_you_mean, listing, shortened, shown

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


def npc_names(npcs: Iterable[Npc]) -> dict[str, str]:
    """Every way to name an NPC, with their id. An id wins over another NPC's alias."""
    everyone = list(npcs)[::-1]
    names = {alias: npc.id for npc in everyone for alias in npc.aliases}
    for npc in everyone:
        bare = npc.id.removeprefix(NPC_PREFIX)
        names[bare] = names[NPC_PREFIX + bare] = npc.id
    return names


def is_reserved(fact: str) -> bool:
    """Return whether the fact is a progress flag."""
    return fact.startswith(RESERVED_CATEGORY + ".")


def pick(kind: str, name: str, known: Mapping[str, T]) -> T:
    """The item of that name, or an error that offers the nearest."""
    if name in known:
        return known[name]
    choices = f"Choose from {listing(known, 'or', 12)}." if known else "The project has none."
    raise SrError(f"There is no {kind} {shown(name)}.", did_you_mean(name, known, choices))


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    config: Config
    files: Mapping[str, SourceFile]
    lines: tuple[Line, ...]
    facts: Mapping[str, Fact]
    npcs: Mapping[str, Npc]
    characters: Mapping[str, Character]
    events: Mapping[str, Event]
    triangles: Mapping[str, Triangle]
    attributes: Mapping[str, Attribute]
    scenarios: tuple[Scenario, ...]
    known: Mapping[str, tuple[str, ...]]  # "mood", "trigger" and so on: the built-in and declared values
    problems: tuple[Problem, ...] = ()
    unread: tuple[Unread, ...] = ()
    repeats: tuple[tuple[str, str, Origin, Origin], ...] = ()  # section, id, its first place, a later one
    inferred: frozenset[str] = frozenset()  # of "facts", "characters" and "npcs": those not declared
    owners: Mapping[str, str] = field(default_factory=dict)  # with no registry: whose each line seems to be
    profiles: Mapping[str, Npc] = field(default_factory=dict)  # with no registry: whom other people's files describe
    foreign: frozenset[str] = frozenset()  # the files that are wholly other people's
    borrowed_facts: tuple[str, ...] = ()  # with no catalog: those of the sample's own facts that it uses
    promises: Mapping[str, Promise] = field(default_factory=dict)
    variables: Mapping[str, StoryVariable] = field(default_factory=dict)
    lowered_from: "Project | None" = None  # set where this is the project as the game reads it
    production: Mapping[str, SourceFile] = field(default_factory=dict)  # .po files and voice.lock, not yet parsed

    def __post_init__(self) -> None:
        clashing = (npc for npc in self.npcs.values() if npc.aliases and self.npc_ids[npc.aliases[0]] != npc.id)
        if marked := {npc.id: npc._replace(is_alias_taken=True) for npc in clashing}:
            object.__setattr__(self, "npcs", {**self.npcs, **marked})

    def file(self, path: str) -> SourceFile:
        """Return any file that a finding or an edit may stand in."""
        return self.files.get(path) or self.production[path]

    def check_was_read(self, path: str) -> None:
        """Raise SrError, with the cause, if this translation or voice.lock is there but was not read."""
        if problem := next((each for each in self.problems if each.place.path == path), None):
            raise SrError(f"{path} cannot be read. {problem.message}", problem.help)

    @property
    def as_written(self) -> "Project":
        return self.lowered_from or self

    @cached_property
    def _cache(self) -> dict[object, Any]:
        return {}

    def cached(self, build: Callable[["Project", *Arguments], T], *arguments: *Arguments) -> T:
        """Return `build(self, *arguments)`, worked out once. For the indexes that later layers keep of a project."""
        key = (build, arguments) if arguments else build
        if key not in self._cache:
            self._cache[key] = build(self, *arguments)
        result: T = self._cache[key]
        return result

    @cached_property
    def lines_by_id(self) -> dict[str, Line]:
        return {line.id: line for line in reversed(self.lines)}

    @cached_property
    def repeated_ids(self) -> frozenset[str]:
        """Return the ids that several lines have."""
        return frozenset(line.id for line in self.lines if self.lines_by_id[line.id] is not line)

    def is_in_doubt(self, line_id: str) -> bool:
        """Return whether the id is that of several lines, or may be that of one which could not be read."""
        if line_id in self.lines_by_id:
            return line_id in self.repeated_ids
        return self.has_unopened_file or line_id in self._unread_names

    @cached_property
    def _unread_names(self) -> frozenset[str]:
        return self.unread_words("lines").union(name for name, _ in self.unread_lines)

    @cached_property
    def lines_by_origin(self) -> dict[Origin, Line]:
        return {line.origin: line for line in self.lines}

    @cached_property
    def npc_ids(self) -> dict[str, str]:
        return npc_names(self.npcs.values())

    @cached_property
    def roles(self) -> dict[str, list[Npc]]:
        return grouped(self.npcs.values(), lambda npc: npc.role)

    @cached_property
    def pools(self) -> dict[tuple[str, str], list[Line]]:
        """Lines by ("npc", id), ("role", role) or ("trigger", trigger)."""
        found = defaultdict(list)
        for line in self.lines:
            when = line.when
            if when.trigger:
                found["trigger", when.trigger].append(line)
            elif when.npc:
                found["npc", when.npc].append(line)
            else:
                found["role", when.role or ANY_ROLE].append(line)
        for (kind, _), pool in found.items():
            if kind == "trigger":
                pool.sort(key=lambda line: -line.priority)
        return dict(found)

    @cached_property
    def _dialogue(self) -> dict[tuple[str, str], list[Line]]:
        return {}

    def pools_of(self, npc: Npc) -> list[tuple[str, str]]:
        return list(dict.fromkeys([("npc", npc.id), ("role", npc.role), ("role", ANY_ROLE)]))

    def dialogue_of(self, npc: Npc) -> list[Line]:
        """The NPC's own lines, their role's and everyone's, with the player's options among them."""
        key = npc.id, npc.role
        if key not in self._dialogue:
            self._dialogue[key] = [line for pool in self.pools_of(npc) for line in self.pools.get(pool, ())]
        return self._dialogue[key]

    @cached_property
    def replies(self) -> dict[str, list[Line]]:
        """By a line's id: the NPCs' lines and the options that reply to it."""
        return indexed([line for line in self.lines if line.when.replies_to], lambda line: line.when.replies_to)

    def questions_of(self, line: Line) -> list[Line]:
        """The lines that it replies to."""
        return [self.lines_by_id[name] for name in line.when.replies_to if name in self.lines_by_id]

    def can_be_asked(self, npc: Npc, line: Line) -> bool:
        """Return False for a reply to options of which none is said to this NPC."""
        options = self.questions_of(line) if line.when.is_reply else []
        return not options or any(each.when.is_for(npc) for each in options)

    def replies_of(self, npc: Npc, option: str) -> list[Line]:
        """The lines with which the NPC may answer the option."""
        return [line for line in self.replies.get(option, ()) if line.when.is_reply and line.when.is_for(npc)]

    def can_reply(self, line: Line, name: str) -> bool:
        """Return whether the name is that of a line of the other kind, in a talk with the same NPC."""
        other = self.lines_by_id.get(name)
        if not other or not line.can_follow(other):
            return False
        ours = self.speakers_of(line)
        return not (ours and self.speakers_of(other)) or any(map(other.when.is_for, ours))

    @cached_property
    def automatic_events(self) -> list[Event]:
        """In the order in which they are looked for."""
        return [self.events[name] for name in sorted(self.events) if self.events[name].automatic]

    def thoughts_on(self, trigger: str) -> list[Line]:
        """The highest priority first."""
        return self.pools.get(("trigger", trigger), [])

    def speakers_of(self, line: Line) -> list[Npc]:
        """The NPCs in whose pool the line stands."""
        when = line.when
        if when.trigger:
            return []
        if when.npc:
            return [self.npcs[when.npc]] if when.npc in self.npcs else []
        return list(self.npcs.values()) if when.role == ANY_ROLE else self.roles.get(when.role or "", [])

    @cached_property
    def givers(self) -> list[LineOrEvent]:
        """The lines and events that grant something."""
        return [item for group in (self.lines, self.events.values()) for item in group if item.grants]

    @cached_property
    def granted_by(self) -> dict[str, list[LineOrEvent]]:
        return indexed(self.givers, lambda item: [grant.fact for grant in item.grants])

    @cached_property
    def gated(self) -> list[LineOrEvent]:
        """The lines and events that have prerequisites."""
        events = [event for event in self.events.values() if event.gates]
        return [line for line in self.lines if line.when.gates] + events

    @cached_property
    def with_varied_gates(self) -> list[LineOrEvent]:
        """The lines and events whose prerequisites ask for more than facts."""
        return [item for item in self.gated if item.gates != item.needs]

    @cached_property
    def needs(self) -> list[FactGate]:
        """Every gate on a fact, of a line or an event."""
        of_lines = [need for line in self.lines for need in line.when.needs]
        return of_lines + [need for event in self.events.values() for need in event.needs]

    @cached_property
    def needed_by(self) -> dict[str, list[LineOrEvent]]:
        return indexed(self.gated, lambda item: [need.fact for need in item.needs])

    @cached_property
    def nested_facts(self) -> dict[str, list[tuple[LineOrEvent, FactGate, bool]]]:
        """By fact: the gates on it in an `unless` or `any_of` that their item does not need, and whether each helps."""
        found = defaultdict(list)
        for item in self.with_varied_gates:
            nested = (gate for gate in item.gates if not gate.is_simple)
            for part, helps in dict.fromkeys(each for gate in nested for each in gate.parts):
                if isinstance(part, FactGate) and not (helps and part in item.needs):
                    found[part.fact].append((item, part, helps))
        return dict(found)

    def unspoken(self, promise: Promise) -> list[str]:
        """Return the events, thoughts and options that a promise with `by` forbids."""
        items = (item for name in promise.never if promise.by for item in self.items_named(name))
        return [each.id for each in items if not isinstance(each, Line) or each.when.trigger or each.when.by_player]

    @cached_property
    def promises_on(self) -> dict[str, list[Promise]]:
        """The promises whose blocks mention each fact."""
        return indexed(self.promises.values(), lambda promise: [fact for gate in promise.gates for fact in gate.facts])

    @cached_property
    def contradictions(self) -> dict[str, tuple[str, ...]]:
        """What contradicts each fact, whichever of the two says so."""
        found = defaultdict(set)
        for fact in self.facts.values():
            for other in fact.contradicts:
                if other != fact.id:
                    found[fact.id].add(other)
                    found[other].add(fact.id)
        return {fact: tuple(sorted(others)) for fact, others in found.items()}

    @cached_property
    def _triangles(self) -> dict[str, list[Triangle]]:
        return indexed(self.triangles.values(), lambda triangle: (*triangle.members, *triangle.facts))

    def triangles_of(self, npc_or_fact: str) -> list[Triangle]:
        return self._triangles.get(npc_or_fact, [])

    def name_of(self, who: str) -> str:
        return self.npcs[who].name if who in self.npcs else who

    def description_of(self, fact: str) -> str:
        """Return the fact's description on one row, or its id if it has none."""
        description = self.facts[fact].description if fact in self.facts else ""
        return " ".join(description.split()) or fact

    def items_named(self, name: str) -> list[LineOrEvent]:
        """Return the line and the event that have this id, as `played` and `never` name them."""
        return [each for each in (self.lines_by_id.get(name), self.events.get(name)) if each]

    def words_of(self, item: str) -> str:
        """Return a line's text or an event's description, shortened to one row; or failing that, the id."""
        texts = (each.text if isinstance(each, Line) else each.description for each in self.items_named(item))
        return shortened(" ".join(next(texts, "").split()), 80) or item

    @cached_property
    def varied_gates(self) -> list[Gate]:
        """Every gate of a line, an event, an NPC or a promise. Blocks that ask only for facts may be left out."""
        groups = self.with_varied_gates, self.npcs.values(), self.promises.values()
        return [gate for group in groups for each in group for gate in each.gates]

    @cached_property
    def named_as_played(self) -> frozenset[str]:
        """Return the ids that some gate asks about, that some line replies to, or that end the story."""
        named = frozenset(name for gate in self.varied_gates for name in gate.items)
        return named.union(self.replies, (each.id for each in self.endings))

    @cached_property
    def endings(self) -> list[LineOrEvent]:
        return [*[each for each in self.lines if each.ending], *[each for each in self.events.values() if each.ending]]

    def speaker_name(self, line: Line) -> str:
        """Who says or thinks the line, as a script would put it."""
        when = line.when
        if line.is_players:
            return when.character or PLAYER
        npcs = self.speakers_of(line) if when.role != ANY_ROLE or when.npc else []
        only = npcs[0].id if len(npcs) == 1 and npcs[0].origin else None
        return self.name_of(when.npc or self.owners.get(line.id) or only or "") or when.role or ""

    def voice_name(self, line: Line) -> str:
        """Return `speaker_name`, for someone who does not know the format."""
        name = self.speaker_name(line)
        return "anyone" if name == ANY_ROLE else name

    @property
    def has_unopened_file(self) -> bool:
        """Such a file may hold anything, so checks that rest on something being absent stay quiet."""
        return any(not each.section and not each.words for each in self.unread)

    @cached_property
    def unread_lines(self) -> list[tuple[str, Origin | Span]]:
        """The id and place of each line that could not be read."""
        return list(dict.fromkeys((each.id, each.place) for each in self.unread if each.id and each.is_line))

    def used_names(self, kind: str) -> set[str]:
        """Every fact, NPC, mood or other name of this kind that stands in some file."""
        return set().union(*(file.names.get(kind, ()) for file in self.files.values()))

    def paths_naming(self, kind: str, names: Collection[str]) -> list[str]:
        return [path for path, file in self.files.items() if not file.names.get(kind, frozenset()).isdisjoint(names)]

    def unread_words(self, *sections: str) -> frozenset[str]:
        """Names in what could not be read of these sections, or of any."""
        parts = (each for each in self.unread if not sections or each.section in (*sections, ""))
        return frozenset().union(*(each.words for each in parts))

    def npc(self, name: str) -> Npc:
        if known := self.npc_ids.get(name) or self.npc_ids.get(name.casefold()):
            return self.npcs[known]
        if "npcs" in self.inferred:
            raise self._no_dialogue(name)
        if any(each.section == "npcs" or (not each.section and "npcs" in each.words) for each in self.unread):
            raise SrError(
                f"{shown(name)} is not among the NPCs that could be read, but a part of the registry could not.",
                f"{did_you_mean(name, self.npc_ids)} Run `sr lint` to see why.".strip(),
            )
        everyone = f"Choose from {listing((npc.short for npc in self.npcs.values()), 'or', 12)}."
        raise SrError(f"There is no NPC {shown(name)}.", did_you_mean(name, self.npc_ids, everyone))

    def speaker(self, name: str) -> Npc:
        """An NPC to talk to. One who is only inferred from a mention has no pool, which is not the same as silence."""
        npc = self.npc(name)
        if "npcs" in self.inferred and not npc.role and ("npc", npc.id) not in self.pools:
            raise self._no_dialogue(name)
        return npc

    def _no_dialogue(self, name: str) -> SrError:
        roles = listing((role for role in self.roles if role), "or") or "there are none yet"
        hint = did_you_mean(name, (npc.short for npc in self.npcs.values() if npc.role))
        if paths := sorted({each.place.path for each in self.unread if each.section in ("lines", "")}):
            return SrError(
                f"The dialogue of {shown(name)} may be in what could not be read of {listing(paths, most=3)}.",
                f"{hint} Run `sr lint` to see why.".strip(),
            )
        return SrError(
            f"No dialogue has {shown(name)} in its id, file name, folder name or tags.",
            f"{hint} A role can stand for an NPC: {roles}.".strip(),
        )

    def line(self, name: str) -> Line:
        if name not in self.lines_by_id and any(each.id == name for each in self.unread):
            raise SrError(f"The line {shown(name)} cannot be read.", "Run `sr lint` to see why.")
        if name not in self.lines_by_id and (name in self.facts or name in self.events):
            kind = "a fact" if name in self.facts else "an event"
            raise SrError(f"{shown(name)} is {kind}, not a line.", f"`sr graph --to {name}` shows what leads to it.")
        return pick("line", name, self.lines_by_id)

    def item(self, name: str) -> LineOrEvent:
        """The line of that name, or the event."""
        if found := self.items_named(name):
            return found[0]
        if any(each.id == name for each in self.unread):
            raise SrError(f"{shown(name)} cannot be read.", "Run `sr lint` to see why.")
        known: dict[str, LineOrEvent] = {**self.lines_by_id, **self.events}
        return pick("line or event", name, known)

    def variable(self, name: str) -> StoryVariable:
        return pick("variable", name, self.variables)

    def fact(self, name: str) -> Fact:
        return pick("fact", name, self.facts)

    def character(self, name: str | None = None) -> Character:
        """The character of that name, or the first."""
        return pick("character", name or next(iter(self.characters), ""), self.characters)

    def value(self, kind: str, name: str) -> str:
        """A mood, trigger, situation or attribute key that is known, or that some line uses."""
        if name in self.known[kind] or self.paths_naming(kind, [name]):
            return name
        return pick(kind.replace("_", " "), name, {each: each for each in self.known[kind]})


Item = Line | Event | Fact | Npc | Character | StoryVariable | Triangle
# What each kind of name may stand for, by id.
ITEMS: dict[str, Callable[[Project], Mapping[str, Item]]] = {
    "line": lambda project: project.lines_by_id,
    "event": lambda project: project.events,
    "item": lambda project: {**project.events, **project.lines_by_id},
    "fact": lambda project: project.facts,
    "npc": lambda project: project.npcs,
    "character": lambda project: project.characters,
    "variable": lambda project: project.variables,
    "triangle": lambda project: project.triangles,
}
