"""A file's lines, with its defaults applied, and the parts that events share. This is the hot loop of loading."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from settled_reach_cli.model.blocks import needs_of, read_block
from settled_reach_cli.model.content import (
    DEFAULT_PRIORITY,
    NO_EFFECTS,
    Effects,
    Grant,
    Line,
    When,
)
from settled_reach_cli.model.gates import Data, FactGate, Gate, NpcId
from settled_reach_cli.model.problems import Problem, Unread
from settled_reach_cli.model.source import Origin, Pointer
from settled_reach_cli.model.variables import Change, as_tuple, as_value
from settled_reach_cli.model.vocabulary import LEVELS, Relationship

# With `access` and `situation`, the keys that `_when` reads. Ungated lines that agree on them share one `When`.
CONDITION_KEYS = ("npc", "role", "character", "location", "trigger", "trust", "outcome", "speaker")


class Lines(NamedTuple):
    lines: list[Line]
    problems: list[Problem]
    unread: list[Unread]


def build_lines(
    items: list[Any],
    holder: Origin,
    defaults: Mapping[str, str],
    broken: Collection[Pointer],
    lost: set[str],
    npc: Callable[[str], str],
) -> Lines:
    """Return the lines that can be built. One that relies on a default in `lost`, which cannot be read, is left out."""
    built = Lines([], [], [])
    path, base = holder.path, holder.pointer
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
                grants_from(data["grants"]) if "grants" in data else (),
                effects_from(data["effects"], npc) if "effects" in data else NO_EFFECTS,
                get("once", False),
                get("lie", False),
                get("notes"),
                int(data["weight"]) if "weight" in data else None,
                int(data["cooldown"]) if "cooldown" in data else 0,
                get("ending", False),
            )
        )
    return built


def _when(
    data: Data,
    defaults: Mapping[str, str],
    access: tuple[str, ...],
    situations: tuple[str, ...],
    npc: Callable[[str], str],
) -> When | None:
    """Return the line's conditions, or None if there is nobody to say or think it."""
    get = data.get
    trigger = get("trigger")
    name = get("npc") or (None if "role" in data else defaults.get("npc"))
    role = None if trigger else get("role") or defaults.get("role")
    character = get("character") or defaults.get("character")
    if not (character if trigger else name or role):
        return None
    gates, needs = gates_from(data["prerequisites"], npc) if "prerequisites" in data else ((), ())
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


def _leave_out(built: Lines, data: Data, origin: Origin, quiet: bool) -> None:
    gives = frozenset(grant.fact for grant in grants_from(data.get("grants")))
    needs = frozenset(fact for gate in gates_from(data.get("prerequisites", {}), str)[0] for fact in gate.facts)
    built.unread.append(Unread(origin, "lines", data["id"], gives | needs, gives))
    if quiet:
        return
    if "trigger" in data:
        message, cure = "This thought has no `character` to think it.", "Add `character:`"
    else:
        message, cure = "This line has no `role` or `npc` to say it.", "Add `role:` or `npc:`"
    cure += " to the line, beside `lines:` for the whole file, or under `defaults` in sr.yaml."
    built.problems.append(Problem("schema", origin.at("id"), message, cure, data["id"], subject="defaults"))


def grants_from(value: Any) -> tuple[Grant, ...]:
    return tuple([Grant(each["fact_id"], LEVELS[each.get("confidence", "knows_of")]) for each in as_tuple(value)])


def gates_from(data: Data, npc: NpcId) -> tuple[tuple[Gate, ...], tuple[FactGate, ...]]:
    """Return a block's gates, and what the character must know for them to hold."""
    if len(data) == 1 and FactGate.key in data:  # most blocks, so worth a short way
        needs = tuple([FactGate.read(entry, npc) for entry in as_tuple(data[FactGate.key])])
        return needs, needs
    gates = read_block(data, npc)
    return gates, needs_of(gates)


def effects_from(data: Data, npc: NpcId) -> Effects:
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
