"""A playthrough at one moment. States are values: a step makes a new one and leaves the old as it was."""

from collections.abc import Mapping
from typing import NamedTuple

from rpds import HashTrieMap, HashTrieSet

from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line, LineOrEvent, Npc
from settled_reach_cli.model.features import switches_in_force, under
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import Value
from settled_reach_cli.model.vocabulary import PLAYER, Level, Phase, Relationship

TICKS_A_MINUTE = 600
DEFAULT_MOOD = "content"
REPEATED_VISIT = 3


class Source(NamedTuple):
    kind: str  # background, observation, evidence, inference or told
    teller: str | None = None  # an NPC's id, or "player"
    invented: bool = False  # a false rumour starts with this teller, whatever they hear later
    is_echo: bool = False  # the teller had it from the character, by some chain of others


BACKGROUND = Source("background")
OBSERVATION = Source("observation")
INFERENCE = Source("inference")


class Entry(NamedTuple):
    """Something known. `level` is as of `tick`; decay is worked out when asked, so waiting costs nothing."""

    level: Level
    tick: int
    sources: tuple[Source, ...]  # each way it was learned, the earliest first
    floor: Level = Level.SUSPECTS


# These maps share structure between states, and iterate in no fixed order: sort before showing or drawing.
class Mind(NamedTuple):
    facts: "HashTrieMap[str, Entry]" = HashTrieMap()
    entities: "HashTrieMap[str, Entry]" = HashTrieMap()


class Standing(NamedTuple):
    """How things are between the character and one NPC."""

    relationship: Relationship = Relationship.UNKNOWN
    interactions: int = 0
    mood: str = DEFAULT_MOOD
    attributes: Mapping[str, frozenset[str]] = {}
    known_to_know: Mapping[str, Level] = {}  # `suspects` where the character only saw a conversation
    seen: bool = False
    lies: frozenset[str] = frozenset()  # the told facts that they were caught out on
    notable: str | None = None  # the latest of "confrontation" and "walk_away"
    incomplete_interaction: bool = False
    set_by_story: bool = False  # an effect, a caught lie or a confrontation has set the relationship


class Said(NamedTuple):
    """The lines that have played since an NPC, or a trigger, last ran out of fresh ones."""

    lines: frozenset[str]
    last: str


class Encounter(NamedTuple):
    npc: str
    opening: bool
    confronting: bool = False
    outcome: str | None = None
    last: str | None = None  # the NPC's line, if that is the last thing said


_STRANGER = Standing()
_BLANK = Mind()


class State(NamedTuple):
    project: Project
    profile: Profile
    seed: int
    character: str
    minds: "HashTrieMap[str, Mind]"  # by NPC id, and "player"
    standings: "HashTrieMap[str, Standing]"
    tick: int = 0
    phase: Phase = Phase.AFTERNOON
    location: str | None = None
    situations: frozenset[str] = frozenset()  # those that the world adds
    view: frozenset[str] = frozenset()
    encounter: Encounter | None = None
    spent: "HashTrieSet[str]" = HashTrieSet()
    played: "HashTrieMap[str, int]" = HashTrieMap()  # every line and event that has, with the tick when it last did
    variables: "HashTrieMap[str, Value]" = HashTrieMap()  # those that have been changed
    said: "HashTrieMap[str, Said]" = HashTrieMap()  # under `fresh_first`, by what is drawn
    contradicted: "HashTrieSet[str]" = HashTrieSet()
    pressures: "HashTrieMap[str, int]" = HashTrieMap()
    draws: "HashTrieMap[str, int]" = HashTrieMap()  # how often each thing has been drawn
    visited: frozenset[str] = frozenset()  # the places that the character has been to
    arriving: bool = False  # they entered this one for the first time, and no time has passed

    def mind(self, who: str = PLAYER) -> Mind:
        return self.minds.get(who) or _BLANK

    def standing(self, npc: str) -> Standing:
        return self.standings.get(npc) or _STRANGER

    def level_of(self, entry: Entry | None) -> Level:
        if entry is None:
            return Level.NONE
        if entry.tick == self.tick:
            return entry.level
        faded = (self.tick - entry.tick) // (TICKS_A_MINUTE * self.project.config.assumed.decay_minutes)
        return Level(max(entry.floor, entry.level - faded))

    def fact_level(self, fact: str) -> Level:
        entry = self.minds[PLAYER].facts.get(fact)
        return Level.NONE if entry is None else self.level_of(entry)

    def entity_level(self, npc: str) -> Level:
        return self.level_of(self.minds[PLAYER].entities.get(npc))

    def npc_level(self, npc: str, fact: str) -> Level:
        return self.level_of(self.mind(npc).facts.get(fact))

    def has_heard_of(self, npc: str) -> bool:
        standing = self.standing(npc)
        return bool(self.entity_level(npc) or standing.interactions) or standing.relationship != Relationship.UNKNOWN

    def in_view(self, npc: str) -> bool:
        return npc in self.view

    def has_seen(self, npc: str) -> bool:
        return self.standing(npc).seen

    def relationship(self, npc: str) -> Relationship:
        return self.standing(npc).relationship

    def attribute(self, npc: str, key: str) -> frozenset[str]:
        return self.standing(npc).attributes.get(key, frozenset())

    def knows_that(self, npc: str, fact: str) -> bool:
        return fact in self.standing(npc).known_to_know

    def has_played(self, item: str) -> bool:
        return item in self.played

    def minutes_since(self, item: str) -> int | None:
        tick = self.played.get(item)
        return None if tick is None else (self.tick - tick) // TICKS_A_MINUTE

    def variable(self, name: str) -> Value | None:
        """Return its value, or None if no such variable is declared."""
        value = self.variables.get(name)
        return self.project.variables[name].start if value is None and name in self.project.variables else value

    def is_present(self, npc: Npc) -> bool:
        return not npc.gates or all(gate.holds(self) for gate in npc.gates)

    def pressure(self, triangle: str) -> int:
        return self.pressures.get(triangle) or 0

    def history(self, npc: str) -> str:
        """The game's five history states, and `acquainted` for the one or two talks between the first two."""
        standing = self.standing(npc)
        if standing.notable == "walk_away":
            return "post_walkaway"
        if standing.notable == "confrontation":
            civil = standing.relationship in (Relationship.KNOWN, Relationship.FRIENDLY)
            return "tense" if civil else "post_confrontation"
        if standing.interactions >= REPEATED_VISIT:
            return "established"
        return "acquainted" if standing.interactions else "first_meeting"

    def with_standing(self, npc: str, standing: Standing) -> "State":
        return self._replace(standings=self.standings.insert(npc, standing))

    def with_mind(self, who: str, mind: Mind) -> "State":
        return self._replace(minds=self.minds.insert(who, mind))

    def with_played(self, item: LineOrEvent) -> "State":
        spent = self.spent.insert(item.id) if isinstance(item, Line) and item.once else self.spent
        return self._replace(spent=spent, played=self.played.insert(item.id, self.tick))

    def moved_to(self, location: str | None) -> "State":
        if location == self.location:
            return self
        visited = self.visited | {location} if location else self.visited
        return self._replace(location=location, view=frozenset(), encounter=None, visited=visited, arriving=False)


def fading_minutes(project: Project) -> int:
    """Return how long it takes for everything to fade as far as it will."""
    return (Level.DIRECT - Level.SUSPECTS) * project.config.assumed.decay_minutes


def _background(facts: Mapping[str, Level], relationships: Mapping[str, Relationship]) -> Mind:
    known = Entry(Level.KNOWS_OF, 0, (BACKGROUND,), Level.KNOWS_OF)
    return Mind(
        HashTrieMap({fact: Entry(level, 0, (BACKGROUND,), level) for fact, level in facts.items()}),
        HashTrieMap({npc: known for npc, state in relationships.items() if state != Relationship.UNKNOWN}),
    )


def before_start(
    project: Project, character: str | None = None, profile: Profile | None = None, seed: int = 0
) -> State:
    """Return the state before anything happens: afternoon, nowhere, in the project as the profile reads it."""
    profile = switches_in_force(project, project.config.engine if profile is None else profile)
    project = under(project, profile)
    who = project.character(character)
    minds = {npc.id: _background(npc.knows, npc.relationships) for npc in project.npcs.values()}
    mind = _background(who.knows, who.relationships)
    met = {npc: Entry(Level.SUSPECTS, 0, (BACKGROUND,)) for npc, count in who.interactions.items() if count}
    minds[PLAYER] = mind._replace(entities=HashTrieMap(met).update(mind.entities))
    standings = {
        npc: Standing(who.relationships.get(npc, Relationship.UNKNOWN), who.interactions.get(npc, 0))
        for npc in (*who.relationships, *who.interactions)
    }
    return State(project, profile, seed, who.id, HashTrieMap(minds), HashTrieMap(standings))
