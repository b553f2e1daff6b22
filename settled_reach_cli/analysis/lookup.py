"""Looking up facts and lines, and the order in which lines open."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from settled_reach_cli.analysis.graph import concerns
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.engine.conditions import TRUST_LEVEL
from settled_reach_cli.engine.confrontation import Ground
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.engine.knowledge import PROOF
from settled_reach_cli.model.content import Event, Fact, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import AnyOfGate, FactGate, Gate, PlayedGate
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.vocabulary import Level, Relationship
from settled_reach_cli.solver.translation.story import is_for

_KEYBOARD = str.maketrans("‘’“”–—_", "''\"\"-- ")
_CLOSENESS = {relationship: rank for rank, relationship in enumerate(Relationship)}


def _searchable(text: str) -> str:
    """Return the text without case, accents or typographer's punctuation, which nobody types in a search."""
    if not text.isascii():
        text = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return text.translate(_KEYBOARD).casefold()


class Query:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = [_searchable(word) for each in words for word in each.split()]

    def finds(self, *texts: str | None) -> bool:
        """Return whether every word stands in one of the texts."""
        if not self._words:
            return True
        whole = _searchable("\n".join(filter(None, texts)))
        return all(word in whole for word in self._words)


class Link(NamedTuple):
    """Something that gives or needs a fact."""

    kind: str  # line, event, character or npc
    id: str
    level: Level


class FactEntry(NamedTuple):
    fact: Fact
    granted_by: list[Link]
    needed_by: list[Link]
    contradicts: tuple[str, ...]
    secret_of: list[str]
    from_game: bool  # game code may grant it, at any level
    reaches: dict[str, Level]  # the most that the content lets each character learn
    may_open: list[Link]  # through an `any_of`
    may_close: list[Link]  # through an `unless`
    promises: list[str]


def _link(item: LineOrEvent, level: Level) -> Link:
    return Link("line" if isinstance(item, Line) else "event", item.id, level)


def find_facts(survey: Survey, words: Iterable[str] = (), character: str | None = None) -> list[FactEntry]:
    project, query = survey.project, Query(words)
    names = [name for name in project.characters if character in (None, name)]
    givers, needers, keepers = defaultdict(list), defaultdict(list), defaultdict(list)
    for name in names:
        for fact, level in project.characters[name].knows.items():
            givers[fact].append(Link("character", name, level))
    items: list[LineOrEvent] = [*project.events.values(), *project.lines]
    for item in items:
        if character is None or is_for(item, character, project):
            for fact, level in item.grants:
                givers[fact].append(_link(item, level))
            for need in item.needs:
                needers[need.fact].append(_link(item, need.level))
    for npc in project.npcs.values():
        for fact, level in would_share(npc).items():
            givers[fact].append(Link("npc", npc.id, level))
        for fact in npc.secrets:
            keepers[fact].append(npc.id)

    def nested(fact: str, helps: bool) -> list[Link]:
        return [
            _link(item, gate.level)
            for item, gate, does_help in project.nested_facts.get(fact, ())
            if does_help == helps and (character is None or is_for(item, character, project))
        ]

    return [
        FactEntry(
            fact,
            givers[fact.id],
            needers[fact.id],
            project.contradictions.get(fact.id, ()),
            keepers[fact.id],
            fact.external or fact.id not in project.granted_by,
            {name: survey.reach_in_use[name].levels.get(fact.id, Level.NONE) for name in names},
            nested(fact.id, True),
            nested(fact.id, False),
            [each.id for each in project.promises_on.get(fact.id, ())],
        )
        for fact in project.facts.values()
        if query.finds(fact.id, fact.description)
        and (character is None or not fact.characters or character in fact.characters)
    ]


class _Depths:
    """How many discoveries, one after another, it takes a character to open an item. Hearing a line is one."""

    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self._learned: dict[tuple[str, int], float] = {}
        self._proved: dict[str, float] = {}  # by the character's own eyes, which alone catches a liar
        self._played: dict[str, float] = {}
        project = reach.project
        named = (item for name in sorted(project.named_as_played) for item in project.items_named(name))
        self._awaited = [item for item in named if is_for(item, reach.character, project)]
        while self._shorten():  # a reply may come before a shorter way to its grounds
            pass

    def _shorten(self) -> bool:
        """Go through the givers once, and return whether anything turned out to come sooner."""
        before = dict(self._learned), dict(self._proved), dict(self._played)
        for item in self._awaited:
            self._played[item.id] = min(self.of(item) + 1, self._played.get(item.id, math.inf))
        for item in self.reach.played:
            after = self.of(item) + 1
            for fact, level in item.grants:
                for step in range(1, level + 1):
                    self._learned[fact, step] = min(after, self._learned.get((fact, step), after))
                if isinstance(item, Event) and item.source in PROOF:
                    self._proved[fact] = min(after, self._proved.get(fact, after))
        return before != (self._learned, self._proved, self._played)

    def _of_fact(self, fact: str, level: Level) -> float:
        if self.reach.start.get(fact, Level.NONE) >= level:
            return 0
        at_once = fact not in self.reach.content_only or isinstance(self.reach.supporter.get((fact, level)), Npc)
        return 1 if at_once else self._learned.get((fact, level), math.inf)

    def _of_needs(self, item: LineOrEvent | Ground) -> float:
        return max(map(self._of_gate, item.gates), default=0)

    def _of_gate(self, gate: Gate) -> float:
        match gate:
            case FactGate(fact, level):
                return self._of_fact(fact, level)
            case PlayedGate(name):
                return self._played.get(name, math.inf)
            case AnyOfGate(branches):
                return min(max(map(self._of_gate, branch)) for branch in branches)
        return 0

    def _of_catching(self, npc: Npc) -> float:
        """Return the depth by which the character has both the NPC's lie and the evidence against it."""
        depths = (
            max(
                self._of_fact(told, Level.SUSPECTS),
                self._proved.get(proof, math.inf) if proof in self.reach.content_only else 1,
            )
            for told, proof in self.reach.exposures(npc)
        )
        return min(depths, default=math.inf)

    def _of_confronting(self, npc: Npc) -> float:
        if not npc.declared:  # nothing says what it takes
            return 0
        grounds = self.reach.grounds(npc)
        depths = (max(self._of_needs(each), self._of_catching(npc) if each.takes_a_lie else 0) for each in grounds)
        return min(depths, default=math.inf)

    def of(self, item: LineOrEvent) -> float:
        """Return the depth, or infinity if it never opens. A reply waits for grounds to confront its speaker, too."""
        depth = self._of_needs(item)
        if isinstance(item, Line) and item.when.outcome:
            npcs = (self.reach.project.npcs[name] for name in self.reach.speakers.of(item).relationships)
            return max(depth, min(map(self._of_confronting, npcs), default=0))
        return depth


class Listed(NamedTuple):
    line: Line
    stage: int | None  # None: the facts, lines or grounds that it needs are out of reach


def find_lines(
    survey: Survey,
    words: Iterable[str] = (),
    tags: Sequence[str] = (),
    npc: Npc | None = None,
    character: str | None = None,
) -> list[Listed]:
    """Return the lines that match everything given, in the order that their gates open."""
    project, query = survey.project, Query(words)
    used = dict.fromkeys(sorted({tag for line in project.lines for tag in line.tags}))
    for tag in tags:
        pick("tag", tag, used)
    # A dormant line has its place in the story too.
    stages = [_Depths(reach) for name, reach in survey.reach_intended.items() if character in (None, name)]
    found = [
        Listed(line, _stage(line, stages, project))
        for line in project.lines
        if all(tag in line.tags for tag in tags)
        and (character is None or is_for(line, character, project))
        and (npc is None or concerns(line, npc, project))
        and query.finds(line.id, line.text, line.notes, *line.tags, *line.topics)
    ]
    return sorted(found, key=lambda each: (each.stage is None, each.stage, _tightness(survey, each.line)))


def _stage(line: Line, stages: list[_Depths], project: Project) -> int | None:
    theirs = (each for each in stages if is_for(line, each.reach.character, project) and not each.reach.blocked(line))
    depth = min((each.of(line) for each in theirs), default=math.inf)
    return None if depth == math.inf else int(depth)


def _tightness(survey: Survey, line: Line) -> tuple[int, ...]:
    """Return a key that puts a line after any whose gates it tightens. With no `grants`, this is all the order."""
    kinds = set(survey.speakers.of(line).relationships.values())
    open_to = (_CLOSENESS[each] for states in kinds for each in states)
    return (
        sum(need.level for need in line.needs),
        len(line.gates),
        min(open_to, default=0),
        TRUST_LEVEL[line.when.trust],
    )
