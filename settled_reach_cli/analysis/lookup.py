"""Looking up facts and lines, and the order in which lines open."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from settled_reach_cli.analysis.graph import concerns
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.sources import FactLink, givers_of, kind_of
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.why import UNAIDED, highest_level, way_through_content, why_never_learned
from settled_reach_cli.engine.conditions import TRUST_LEVEL
from settled_reach_cli.model.blocks import needs_of
from settled_reach_cli.model.content import Fact, Line, Npc
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.vocabulary import Level, Relationship
from settled_reach_cli.solver.task import Atom, Formula, all_of, any_of
from settled_reach_cli.solver.translation.indexes import game_may_grant, is_for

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


class FactEntry(NamedTuple):
    """After the fact itself, its fields are the keys of `sr facts --format json`."""

    fact: Fact
    from_game: bool  # game code may grant it, at any level
    granted_by: list[FactLink]
    needed_by: list[FactLink]
    may_open: list[FactLink]  # through an `any_of`
    may_close: list[FactLink]  # through an `unless`
    promises: Sequence[str]
    contradicts: Sequence[str]
    secret_of: list[Npc]
    reaches: dict[str, Level]  # the most that the content lets each character learn
    undecided: list[str]  # the characters for whom that level is neither reached nor ruled out
    why_never: str | None  # if nobody can learn it


def find_facts(analysis: Analysis, words: Iterable[str] = (), character: str | None = None) -> list[FactEntry]:
    analysis, project, query = analysis.strict, analysis.project, Query(words)
    names = [name for name in project.characters if character in (None, name)]
    uses, keepers = _uses(project, character), [npc for npc in project.npcs.values() if npc.secrets]

    def entry(fact: Fact) -> FactEntry:
        bounds = {name: _bounds(analysis, name, fact.id) for name in names}
        levels = {name: at_most for name, (_, at_most) in bounds.items()}
        return FactEntry(
            fact,
            from_game=game_may_grant(project, fact.id),
            granted_by=sorted(givers_of(project, fact.id, character), key=attrgetter("kind")),
            needed_by=sorted(uses[fact.id, "needs"], key=attrgetter("kind")),
            may_open=uses[fact.id, "may_open"],
            may_close=uses[fact.id, "may_close"],
            promises=[each.id for each in project.promises_on.get(fact.id, ())],
            contradicts=project.contradictions.get(fact.id, ()),
            secret_of=[npc for npc in keepers if fact.id in npc.secrets],
            reaches=levels,
            undecided=[name for name, (reached, at_most) in bounds.items() if reached < at_most],
            why_never=_why_never(analysis, levels, fact.id),
        )

    return [
        entry(fact)
        for fact in project.facts.values()
        if query.finds(fact.id, fact.description)
        and (character is None or not fact.characters or character in fact.characters)
    ]


def _uses(project: Project, character: str | None) -> dict[tuple[str, str], list[FactLink]]:
    """Return the lines, events and NPCs that ask about a fact, by it and `needs`, `may_open` or `may_close`."""
    items = (each for each in project.gated if character is None or is_for(each, character, project))
    gated = [(kind_of(item), item.id, item.gates, item.needs) for item in items]
    gated += [
        ("presence", npc.id, npc.gates, tuple(dict.fromkeys(needs_of(npc.gates)))) for npc in project.npcs.values()
    ]
    found = defaultdict(list)
    for kind, name, gates, needs in gated:
        for need in needs:
            found[need.fact, "needs"].append(FactLink(kind, name, need.level))
        for part, helps in dict.fromkeys(each for gate in gates for each in gate.parts) if gates != needs else ():
            for need in part.needs if not (helps and part in needs) else ():
                found[need.fact, "may_open" if helps else "may_close"].append(FactLink(kind, name, need.level))
    return found


def _bounds(analysis: Analysis, character: str, fact: str) -> tuple[Level, Level]:
    """Return the most that the content is shown to let the character learn, and the most that is not ruled out."""
    reach = analysis.reaches()[character]
    if not game_may_grant(analysis.project, fact):
        highest = highest_level(reach, fact, is_one_of_many=True)
        return highest.level, highest.at_most
    witness = way_through_content(reach, analysis.reaches(rules=UNAIDED)[character], fact, is_one_of_many=True)
    level = witness.state.fact_level(fact) if witness else Level.NONE
    return level, level


def _why_never(analysis: Analysis, levels: dict[str, Level], fact: str) -> str | None:
    if any(levels.values()) or game_may_grant(analysis.project, fact):
        return None
    reaches = (analysis.reaches()[name] for name in levels)
    return " ".join(dict.fromkeys(why_never_learned(analysis, reach, fact)[0] for reach in reaches))


class _Stages:
    """How many discoveries follow one another on the relaxed pass's earliest way to a line."""

    def __init__(self, reach: Reach) -> None:
        self._reach, self._relaxed = reach, reach.relaxed
        self._stages: dict[Atom, int] = {}

    def of(self, line: Line) -> int | None:
        """Return None if it never opens. It waits for its speaker too, and for grounds or a line to reply to."""
        reach, task = self._reach, self._reach.task
        if not reach.hears(line):
            return None
        npcs = reach.project.speakers_of(line)
        ways = [task.condition(line.gates)]
        if npcs and all(npc.gates for npc in npcs):
            ways = [all_of(*ways, any_of(*(task.condition(npc.gates) for npc in npcs)))]
        if line.when.replies_to or (line.when.outcome and all(npc.declared for npc in npcs)):
            ways = [each.condition for each in task.operators(line)]
        return min((self._of_formula(each) for each in ways if self._relaxed.can(each)), default=None)

    def _of_formula(self, formula: Formula) -> int:
        for atom in self._relaxed.chain(formula, self._stages.__contains__):
            if way := self._relaxed.best_way(atom):
                self._stages[atom] = self._after(way.need) + bool(way.operator.item or atom.variable.is_rising)
        return self._after(formula)

    def _after(self, formula: Formula) -> int:
        return max((self._stages.get(atom, 0) for atom in self._relaxed.needs(formula)), default=0)


class Listed(NamedTuple):
    line: Line
    stage: int | None  # None: the facts, lines or grounds that it needs are out of reach


def find_lines(
    analysis: Analysis,
    words: Iterable[str] = (),
    tags: Sequence[str] = (),
    npc: Npc | None = None,
    character: str | None = None,
) -> list[Listed]:
    """Return the lines that match everything given, in the order that their gates open."""
    project, query = analysis.project, Query(words)
    used = dict.fromkeys(sorted({tag for line in project.lines for tag in line.tags}))
    for tag in tags:
        pick("tag", tag, used)
    # A dormant line has its place in the story too.
    reaches = analysis.strict.reaches(analysis.intended)
    stages = [_Stages(reach) for name, reach in reaches.items() if character in (None, name)]
    found = [
        Listed(line, min((stage for each in stages if (stage := each.of(line)) is not None), default=None))
        for line in project.lines
        if all(tag in line.tags for tag in tags)
        and (character is None or is_for(line, character, project))
        and (npc is None or concerns(line, npc, project))
        and query.finds(line.id, line.text, line.notes, *line.tags, *line.topics)
    ]
    return sorted(found, key=lambda each: (each.stage is None, each.stage, _tightness(analysis, each.line)))


def _tightness(analysis: Analysis, line: Line) -> tuple[int, ...]:
    """Return a key that puts a line after any whose gates it tightens. With no `grants`, this is all the order."""
    kinds = set(analysis.speakers.of(line).relationships.values())
    closeness = min((_CLOSENESS[each] for states in kinds for each in states), default=0)
    return sum(need.level for need in line.needs), len(line.gates), closeness, TRUST_LEVEL[line.when.trust]
