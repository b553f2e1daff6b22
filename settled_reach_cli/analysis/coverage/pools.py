"""What an NPC owes, and what their pool covers: relationships, times of day and greetings. It takes no search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from settled_reach_cli.analysis.speakers import Speakers
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.conditions import derived_situations, skipped_as_greeting
from settled_reach_cli.engine.state import REPEATED_VISIT
from settled_reach_cli.model.blocks import allowed_relationships
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import ANY_ROLE, GREETING, Phase, Relationship
from settled_reach_cli.model.wording import listing, nearest

Cell = tuple[Relationship, Phase]
CELLS = [(relationship, phase) for relationship in Relationship for phase in Phase]


class Pool(NamedTuple):
    """An NPC's lines or, with no registry, a role's lines at one location."""

    npc: Npc
    label: str
    lines: list[Line]  # with the player's options among them
    location: str | None = None

    def is_at(self, location: str | None) -> bool:
        """Return whether a line with this `location` belongs here."""
        return self.location is None or location in (None, self.location)

    @property
    def origin(self) -> Origin:
        return (self.npc.origin or self.lines[0].origin).at("id")

    @property
    def paths(self) -> frozenset[str]:
        """Return the files that hold lines of theirs. Lines that everyone shares do not count."""
        return frozenset(line.origin.path for line in self.lines if line.when.npc or line.when.role != ANY_ROLE)


def pools(project: Project) -> Iterator[Pool]:
    for npc in project.npcs.values():
        lines = project.dialogue_of(npc)
        if "npcs" not in project.inferred or ("npc", npc.id) in project.pools:
            yield Pool(npc, npc.name, lines)
        elif npc.id == npc.role:
            own = project.pools.get(("role", npc.role), ())
            for location in dict.fromkeys(line.when.location for line in own if line.when.location) or [None]:
                here = [line for line in lines if line.when.location in (None, location)]
                here.sort(key=lambda line: line.when.location != location)
                yield Pool(npc, f"{npc.role} at {location}" if location else npc.role, here, location)


def may_have_unread_lines(project: Project, npc: Npc) -> bool:
    """Return whether what the pool seems to lack may only be unreadable, or stand under a misspelt name."""
    theirs = {npc.id, npc.role, npc.short, *npc.aliases, ANY_ROLE}
    known = {"npc": project.npc_ids.keys(), "role": project.roles.keys()}
    for kind, name in project.pools:
        is_stray = kind in known and name != ANY_ROLE and name not in known[kind]
        if is_stray and not theirs.isdisjoint(nearest(name, known[kind], cutoff=75)):
            return True
    for each in project.unread:
        if each.section in ("lines", ""):
            names = project.files[each.place.path].names
            named = names.get("npc", frozenset()) | names.get("role", frozenset())
            others = not each.words.isdisjoint(project.npc_ids) or not each.words.isdisjoint(project.roles)
            if not theirs.isdisjoint(each.words | named) or not (named or others):
                return True
    return False


@lru_cache(maxsize=4096)
def _cells(situations: tuple[str, ...], relationships: tuple[Relationship, ...]) -> frozenset[Cell]:
    return frozenset(
        (relationship, phase)
        for relationship in relationships
        for phase in Phase
        for count in (0, REPEATED_VISIT)
        if not {GREETING, *derived_situations(phase, relationship, count)}.isdisjoint(situations)
    )


def cells_of(speaking: Speakers, npc: Npc, profile: Profile) -> frozenset[Cell]:
    """Return the relationships and phases in which the NPC can say it, with no situation added by the world."""
    when = speaking.when
    if when.by_player or when.replies_to or when.outcome or skipped_as_greeting(when, profile):
        return frozenset()
    return _cells(when.situations, _while_there(npc, speaking.relationships.get(npc.id, ())))


def _while_there(npc: Npc, relationships: tuple[Relationship, ...]) -> tuple[Relationship, ...]:
    allowed = allowed_relationships(npc.gates).get(npc.id) if npc.gates else None
    return relationships if allowed is None else tuple(each for each in relationships if each in allowed)


def owed_relationships(analysis: Analysis, npc: Npc, character: str | None = None) -> list[Relationship]:
    """Return the relationships in which the NPC must have a line. They owe none while they are away."""
    if npc.gates:
        reaches = (each for name, each in analysis.reach_in_use.items() if character in (None, name))
        if not any(each.can_meet(npc.gates) for each in reaches):
            return []
    return [each for each in _while_there(npc, tuple(Relationship)) if each != Relationship.HOSTILE or npc.tier == 1]


def silent_cells(analysis: Analysis, pool: Pool) -> list[Cell]:
    """Return where the NPC has no line, whatever is known and wherever they are."""
    silent = {(relationship, phase) for relationship in owed_relationships(analysis, pool.npc) for phase in Phase}
    for line in pool.lines:
        silent -= cells_of(analysis.speakers.of(line), pool.npc, analysis.profile)
        if not silent:
            break
    return sorted(silent, key=CELLS.index)


def cells_in_words(cells: Iterable[Cell]) -> str:
    states = defaultdict(list)
    for relationship, theirs in grouped(cells, lambda cell: cell[0]).items():
        times = [phase for _, phase in theirs]
        states["at any time" if len(times) == len(Phase) else "in the " + listing(times, "or")].append(relationship)
    return "; ".join(f"when {listing(names, 'or')}, {times}" for times, names in states.items())


class Greeting(NamedTuple):
    """One of the four that a tier 1 NPC owes."""

    name: str
    purpose: str
    access: tuple[str, ...]
    moods: tuple[str, ...]  # to write on a new one
    accepts: tuple[str | None, ...] = ()  # the moods that count, with None for no mood; none: any

    def met_by(self, line: Line) -> bool:
        when = line.when
        if GREETING not in when.situations or when.by_player or when.replies_to:
            return False
        if set(self.access).isdisjoint(when.access):
            return False
        return not self.accepts or any(mood in self.accepts for mood in line.moods or (None,))


GREETINGS = (
    Greeting("first_meeting", "a first meeting", ("public",), ()),
    Greeting("established", "a familiar face", ("peer", "insider"), ("warm", "content"), ("warm", "content", None)),
    Greeting("authority", "someone investigating them", ("authority",), ("focused",)),
    Greeting(
        "post_confrontation",
        "after a confrontation",
        ("peer", "insider"),
        ("suspicious", "frustrated"),
        ("frustrated",),
    ),
)


def missing_greetings(lines: list[Line]) -> list[Greeting]:
    return [greeting for greeting in GREETINGS if not any(greeting.met_by(line) for line in lines)]
