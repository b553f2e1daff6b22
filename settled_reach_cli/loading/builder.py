"""One file's checked data to the model."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from settled_reach_cli.loading.read.file import ReadFile
from settled_reach_cli.loading.read.placeholders import unread_item
from settled_reach_cli.loading.schema import DEFAULT_KEYS, SECTIONS, Validator
from settled_reach_cli.model.blocks import needs_of, read_block
from settled_reach_cli.model.config import profile_from
from settled_reach_cli.model.content import (
    DEFAULT_PRIORITY,
    NO_EFFECTS,
    Attribute,
    Character,
    Effects,
    Event,
    Fact,
    Grant,
    Line,
    Npc,
    Promise,
    Scenario,
    Triangle,
    When,
)
from settled_reach_cli.model.gates import Data, FactGate, Gate, NpcId
from settled_reach_cli.model.problems import Problem, Unread
from settled_reach_cli.model.source import Origin, Pointer
from settled_reach_cli.model.variables import Change, StoryVariable, Value, as_tuple, as_value
from settled_reach_cli.model.vocabulary import LEVELS, Relationship

_MOMENTS = ("before", "after")
T = TypeVar("T")
# With `access` and `situation`, the keys that `_when` reads. Ungated lines that agree on them share one `When`.
CONDITION_KEYS = ("npc", "role", "character", "location", "trigger", "trust", "outcome", "speaker")


class Built(NamedTuple):
    """All that one file holds, but for its NPCs, which are built first."""

    lines: list[Line]
    facts: list[Fact]
    characters: list[Character]
    events: list[Event]
    triangles: list[Triangle]
    attributes: list[Attribute]
    promises: list[Promise]
    variables: list[StoryVariable]
    scenarios: list[Scenario]
    problems: list[Problem]
    unread: list[Unread]


class Builder:
    def __init__(self, reading: ReadFile, validator: Validator, npc_ids: Mapping[str, str]) -> None:
        self.reading, self.validator, self.npc_ids = reading, validator, npc_ids
        self.path = reading.file.path
        self.built = Built(*([] for _ in Built._fields))
        self._broken_documents = {pointer[0] for pointer in reading.broken}
        self._lost_keys = {each.section for each in reading.unread if not isinstance(each.place, Origin)}

    def build(self, defaults: Mapping[str, str]) -> Built:
        built, broken = self.built, self.reading.broken
        for number, document in enumerate(self.reading.documents):
            if isinstance(document, list):
                self._lines(document, (number,), defaults)
            elif document:
                own = {key: document[key] for key in DEFAULT_KEYS if key in document and (number, key) not in broken}
                inherited = {key: value for key, value in defaults.items() if key != "npc" or "role" not in own}
                if isinstance(document.get("lines"), list):
                    self._lines(document["lines"], (number, "lines"), inherited | own)
                if "scenario" in document or "steps" in document:
                    self._scenario(number, document)
        built.facts.extend(self._fact(*each) for each in self._entries("facts"))
        built.characters.extend(self._character(*each) for each in self._entries("characters"))
        built.events.extend(self._event(*each) for each in self._entries("events"))
        built.triangles.extend(self._triangle(*each) for each in self._entries("triangles"))
        for data, origin in self._entries("attributes"):
            built.attributes.append(Attribute(data["key"], origin, as_tuple(data.get("values"))))
        for data, origin in self._entries("promises"):
            if origin.pointer not in broken:  # a part of one would promise something else
                self._keep(_promise(data, origin, self._npc), built.promises, "promises", data, origin)
        for data, origin in self._entries("variables"):
            if origin.pointer not in broken:
                self._keep(_variable(data, origin), built.variables, "variables", data, origin)
        return built

    def npcs(self) -> Iterator[Npc]:
        for data, origin in self._entries("npcs"):
            yield Npc(
                id=data["id"],
                name=data.get("name", data["id"]),
                role=data.get("role", ""),
                origin=origin,
                aliases=as_tuple(data.get("aliases")),
                locations=as_tuple(data.get("locations")),
                tier=int(data.get("tier", 2)),
                tolerance=data.get("tolerance", "medium"),
                gossip=data.get("gossip", "medium"),
                secrets=as_tuple(data.get("secrets")),
                knows={fact: LEVELS[level] for fact, level in data.get("knows", {}).items()},
                relationships=self._relationships(data),
                declared=origin.pointer not in self.reading.broken,
                gates=read_block(data.get("prerequisites", {}), self._npc),
            )

    def _lines(self, items: list[Any], base: Pointer, defaults: Mapping[str, str]) -> None:
        """Build the lines, but for any that relies on a default which cannot be read. This is the hot loop."""
        built, path, broken, npc = self.built, self.path, self.reading.broken, self._npc
        lost = self._lost_keys.intersection(DEFAULT_KEYS)
        shared: dict[tuple[Any, ...], When | None] = {}
        for index, data in enumerate(items):
            origin = Origin(path, (*base, index))
            if broken and origin.pointer in broken:
                continue
            get = data.get
            access, situations = as_tuple(get("access")), as_tuple(get("situation"))
            if "prerequisites" in data or "replies_to" in data:
                when = _when(data, defaults, access, situations, npc)
            else:
                key = (access, situations, *map(get, CONDITION_KEYS))
                when = shared.get(key) or shared.setdefault(key, _when(data, defaults, access, situations, npc))
            if when is None or (lost and _relies_on(data, lost)):
                _leave_out(built, data, origin, quiet=bool(lost))
                continue
            built.lines.append(
                Line(
                    data["id"],
                    data["text"],
                    origin,
                    when,
                    as_tuple(data["mood"]) if "mood" in data else (),
                    as_tuple(data["topic"]) if "topic" in data else (),
                    as_tuple(data["tags"]) if "tags" in data else (),
                    int(data["priority"]) if "priority" in data else DEFAULT_PRIORITY,
                    _grants_from(data["grants"]) if "grants" in data else (),
                    _effects_from(data["effects"], npc) if "effects" in data else NO_EFFECTS,
                    get("once", False),
                    get("lie", False),
                    get("notes"),
                    int(data["weight"]) if "weight" in data else None,
                    int(data["cooldown"]) if "cooldown" in data else 0,
                    get("ending", False),
                )
            )

    def _npc(self, name: str) -> str:
        return self.npc_ids.get(name, name)

    def _entries(self, section: str) -> Iterator[tuple[Data, Origin]]:
        """Yield a section's entries. A broken one keeps its valid keys, so that what refers to it still finds it."""
        for number, document in enumerate(self.reading.documents):
            entries = document.get(section) if isinstance(document, dict) else None
            for index, data in enumerate(entries if isinstance(entries, list) else ()):
                origin = Origin(self.path, (number, section, index))
                if origin.pointer in self.reading.broken:
                    data = self._valid_keys(section, data)
                if ("key" if section == "attributes" else "id") in data:
                    yield data, origin

    def _valid_keys(self, section: str, data: Any) -> Data:
        if not isinstance(data, dict):
            return {}
        return {key: value for key, value in data.items() if self.validator.fits_entry(section, key, value)}

    def _relationships(self, data: Data) -> dict[str, Relationship]:
        return {self._npc(name): Relationship(state) for name, state in data.get("relationships", {}).items()}

    def _fact(self, data: Data, origin: Origin) -> Fact:
        return Fact(
            data["id"],
            data.get("description", ""),
            origin,
            as_tuple(data.get("characters")),
            tuple(LEVELS[level] for level in as_tuple(data.get("typical_confidence"))),
            as_tuple(data.get("contradicts")),
            data.get("external", False),
        )

    def _character(self, data: Data, origin: Origin) -> Character:
        knows = {fact: LEVELS[level] for fact, level in data.get("knows", {}).items()}
        counts = {self._npc(name): int(count) for name, count in data.get("interactions", {}).items()}
        return Character(data["id"], origin, knows, self._relationships(data), counts)

    def _event(self, data: Data, origin: Origin) -> Event:
        gates, needs = _gates_from(data.get("prerequisites", {}), self._npc)
        return Event(
            id=data["id"],
            origin=origin,
            description=data.get("description", ""),
            source=data.get("source", "observation"),
            characters=as_tuple(data.get("characters")),
            trigger=data.get("trigger"),
            gates=gates,
            needs=needs,
            grants=_grants_from(data.get("grants")),
            effects=_effects_from(data.get("effects", {}), self._npc),
            location=data.get("location"),
            automatic=data.get("automatic", False),
            cooldown=int(data.get("cooldown", 0)),
            ending=data.get("ending", False),
        )

    def _triangle(self, data: Data, origin: Origin) -> Triangle:
        members = tuple(self._npc(name) for name in as_tuple(data.get("members")))
        return Triangle(data["id"], origin, members, as_tuple(data.get("facts")), int(data.get("threshold", 75)))

    def _keep(self, item: T | Problem, items: list[T], section: str, data: Data, origin: Origin) -> None:
        if isinstance(item, Problem):
            self.built.problems.append(item)
            self.built.unread.extend(unread_item(origin, section, data, "", False))
        else:
            items.append(item)

    def _scenario(self, number: int, data: Data) -> None:
        if number in self._broken_documents or self._lost_keys - {*SECTIONS} or "steps" in self._lost_keys:
            return
        origin, name, steps = Origin(self.path, (number,)), data.get("scenario"), data.get("steps")
        if not name:
            message, cure = "This scenario has no `scenario`.", "Add `scenario: a-name` above."
            self.built.problems.append(Problem("schema", origin.key("steps"), message, cure))
        elif not steps:
            message, cure = "This scenario has no `steps`.", "Add `steps:`, with a list of what happens."
            self.built.problems.append(Problem("schema", origin.key("scenario"), message, cure))
        else:
            engine = profile_from(data["engine"]) if "engine" in data else None
            character, seed, about = data.get("character"), int(data.get("seed", 0)), data.get("description", "")
            self.built.scenarios.append(Scenario(name, origin, character, engine, seed, tuple(steps), about))


def _variable(data: Data, origin: Origin) -> StoryVariable | Problem:
    """Return the variable, or what is wrong with its keys."""
    if "range" in data and "states" in data:
        message = "This variable has both `range` and `states`."
        return Problem("schema", origin.key("states"), message, "Keep `range` to count, or `states` for named values.")
    if "range" not in data and "states" not in data:
        message = "This variable has no `range` or `states`, so it has no values."
        return Problem("schema", origin.at("id"), message, "Add `range: [0, 3]`, or `states: [shut, open]`.")
    values: Sequence[Value] = tuple(dict.fromkeys(map(as_value, data.get("states", ()))))
    if "range" in data:
        low, high = map(int, data["range"])
        if not (values := range(low, high + 1)):
            return Problem("schema", origin.at("range"), "This range runs backwards.", f"Write `[{high}, {low}]`.")
    start = as_value(data["start"]) if "start" in data else values[0]
    variable = StoryVariable(
        data["id"], origin, values, start, data.get("external", False), data.get("description", "")
    )
    return Problem("schema", origin.at("start"), *fault) if (fault := variable.fault_in(start)) else variable


def _promise(data: Data, origin: Origin, npc: NpcId) -> Promise | Problem:
    """Return the promise, or what is wrong with its keys."""
    if problem := _mismatch(data, origin):
        return problem
    keys = (*_MOMENTS, "can_always", "until", "never")
    blocks = {key: read_block(data[key], npc) for key in keys if isinstance(data.get(key), dict)}
    never_holds = blocks.pop("never", None)
    return Promise(
        data["id"],
        origin,
        data.get("description", ""),
        tuple(dict.fromkeys(as_tuple(data.get("characters")))),
        tuple(dict.fromkeys(as_tuple(data.get("never")))) if never_holds is None else (),
        blocks.get("before"),
        blocks.get("after"),
        blocks.get("can_always"),
        never_holds,
        npc(data["by"]) if "by" in data else None,
        blocks.get("until"),
    )


def _mismatch(data: Data, origin: Origin) -> Problem | None:
    moments = [key for key in data if key in _MOMENTS]
    if "never" in data and "can_always" in data:
        place = origin.key([key for key in data if key in ("never", "can_always")][-1])
        message = "This promise has both `never` and `can_always`."
        cure = "Make it two promises, each with an id of its own."
    elif "can_always" in data and moments:
        place = origin.key(moments[0])
        message = f"`{moments[0]}` goes with `never`, not with `can_always`."
        cure = "Delete it. `can_always` is held to from the start, and `until` can end it."
    elif "by" in data and ("can_always" in data or isinstance(data.get("never"), dict)):
        place = origin.key("by")
        message = "`by` goes with a `never` that names lines. Nobody says a block."
        cure = "Delete it, or write `never:` with the id of the line."
    elif "can_always" in data:
        return None
    elif "never" not in data:
        place = origin.at("id")
        message = "This promise has no `never` or `can_always`, so it promises nothing."
        cure = "Add `never:`, with the id of a line or an event." if moments else "Add `can_always: {played: ...}`."
    elif "until" in data:
        place = origin.key("until")
        message = "`until` goes with `can_always`, not with `never`."
        cure = "Write `before:`, with the block that must have held first."
    elif not moments and "by" not in data and not isinstance(data["never"], dict):
        place = origin.key("never")
        message = "This `never` has no `before` or `after` to say when."
        cure = "Add one, with a block: `before: {facts: [{fact_id: ...}]}`, or `after: {played: ...}`."
    elif len(moments) > 1:
        place = origin.key(moments[1])
        message = "This promise has both `before` and `after`."
        cure = "Make it two promises, one with each."
    else:
        return None
    return Problem("schema", place, message, cure)


def _when(
    data: Data, defaults: Mapping[str, str], access: tuple[str, ...], situations: tuple[str, ...], npc: NpcId
) -> When | None:
    """Return the line's conditions, or None if there is nobody to say or think it."""
    get = data.get
    trigger = get("trigger")
    name = get("npc") or (None if "role" in data else defaults.get("npc"))
    role = None if trigger else get("role") or defaults.get("role")
    character = get("character") or defaults.get("character")
    if not (character if trigger else name or role):
        return None
    gates, needs = _gates_from(data["prerequisites"], npc) if "prerequisites" in data else ((), ())
    return When(
        name and npc(name),
        role,
        character,
        get("location") or defaults.get("location"),
        trigger,
        access,
        situations,
        get("trust", "surface"),
        get("outcome"),
        get("speaker") == "player",
        tuple(dict.fromkeys(as_tuple(data["replies_to"]))) if "replies_to" in data else (),
        gates,
        needs,
    )


def _relies_on(line: Data, defaults: set[str]) -> bool:
    own = {*line, *(["npc"] if "role" in line else ()), *(["role"] if "trigger" in line else ())}
    return not defaults <= own


def _leave_out(built: Built, data: Data, origin: Origin, quiet: bool) -> None:
    gives = frozenset(grant.fact for grant in _grants_from(data.get("grants")))
    needs = frozenset(fact for gate in _gates_from(data.get("prerequisites", {}), str)[0] for fact in gate.facts)
    built.unread.append(Unread(origin, "lines", data["id"], gives | needs, gives))
    if quiet:
        return
    if "trigger" in data:
        message, cure = "This thought has no `character` to think it.", "Add `character:`"
    else:
        message, cure = "This line has no `role` or `npc` to say it.", "Add `role:` or `npc:`"
    cure += " to the line, beside `lines:` for the whole file, or under `defaults` in sr.yaml."
    built.problems.append(Problem("schema", origin.at("id"), message, cure, data["id"], subject="defaults"))


def _grants_from(value: Any) -> tuple[Grant, ...]:
    return tuple([Grant(each["fact_id"], LEVELS[each.get("confidence", "knows_of")]) for each in as_tuple(value)])


def _gates_from(data: Data, npc: NpcId) -> tuple[tuple[Gate, ...], tuple[FactGate, ...]]:
    """Return a block's gates, and what the character must know for them to hold."""
    if len(data) == 1 and FactGate.key in data:  # most blocks, so worth a short way
        needs = tuple([FactGate.read(entry, npc) for entry in as_tuple(data[FactGate.key])])
        return needs, needs
    gates = read_block(data, npc)
    return gates, needs_of(gates)


def _effects_from(data: Data, npc: NpcId) -> Effects:
    return Effects(
        tuple((npc(each["target"]), Relationship(each["state"])) for each in as_tuple(data.get("relationship"))),
        tuple((npc(each["target"]), each["mood"]) for each in as_tuple(data.get("mood"))),
        tuple((npc(each["entity"]), each["key"], each["value"]) for each in as_tuple(data.get("entity_attributes"))),
        tuple(
            (npc(each["entity"]), LEVELS[each.get("confidence", "knows_of")]) for each in as_tuple(data.get("entities"))
        ),
        tuple((each["triangle"], each["cause"]) for each in as_tuple(data.get("pressure"))),
        tuple(
            Change(each["variable"], int(each.get("add", 0)), as_value(each["set"]) if "set" in each else None)
            for each in as_tuple(data.get("variables"))
        ),
    )
