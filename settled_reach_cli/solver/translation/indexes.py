"""What the translation reads off a project, whoever plays and from whatever state. Most go in `Project.cached`."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.engine.selection import by_priority, higher_lines
from settled_reach_cli.model.blocks import closers
from settled_reach_cli.model.content import NO_EFFECTS, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import AttributeGate, FactGate, Gate
from settled_reach_cli.model.project import Project, is_reserved
from settled_reach_cli.model.variables import Change, StoryVariable, Value
from settled_reach_cli.model.vocabulary import CONFRONTATION, FLAGGED, GREETING, Level
from settled_reach_cli.model.wording import nearest
from settled_reach_cli.solver.task import Table

MOST_VALUES = 1_500  # of a counter or a clock that a search follows. A day has 1,440 minutes
_MOST_SET = 128  # values of an `external` variable that are told apart whether or not a gate does
_MOST_IN_A_STEP = 4  # additions to an `external` variable that are followed, before game code may set it again


def _items(project: Project) -> list[LineOrEvent]:
    return [*project.lines, *project.events.values()]


class Numbering(NamedTuple):
    """Each number stands for one value; or in a long range, for the values from there to the next."""

    declared: StoryVariable
    values: Sequence[Value]

    def number(self, value: Value | None) -> int:
        if isinstance(value, int) and self.declared.numbers:
            return bisect_right(self.values, value) - 1
        return self.values.index(value)

    def table(self, changes: Sequence[Change]) -> Table:
        values = self.values
        for change in changes:
            values = [change.applied(self.declared, each) for each in values]
        return tuple(map(self.number, values))

    @property
    def is_followed(self) -> bool:
        """Return whether the numbers say all that matters. Game code can put an `external` one where it likes."""
        return self.declared.external or self.values is self.declared.values


def numbering(project: Project, name: str) -> Numbering:
    declared = project.variables[name]
    numbers = declared.numbers
    if not numbers or numbers[-1] - numbers[0] < (_MOST_SET if declared.external else MOST_VALUES):
        return Numbering(declared, declared.values)
    parts = (part for gate in project.varied_gates for part, _ in gate.parts if name in part.variables)
    cuts = {each + step for part in parts for each in part.compared_with if isinstance(each, int) for step in (0, 1)}
    added = {change.add for item in _items(project) for change in item.effects.variables if change.variable == name}
    for _ in range(_MOST_IN_A_STEP if declared.external else 0):
        if len(cuts) * len(added) <= MOST_VALUES:
            cuts |= {cut - each for cut in cuts for each in added}
    return Numbering(declared, sorted({numbers[0], *(each for each in cuts if each in numbers)}))


def doubted_variables(project: Project) -> set[str]:
    """Return the variables that a change with a mistake in it, or one that cannot be read, may be meant for."""
    found = {name for each in project.unread for name in each.gives}
    found.update(name for section, name, _, _ in project.repeats if section == "variables")
    for change in {change for item in _items(project) for change in item.effects.variables}:
        declared = project.variables.get(change.variable)
        if not declared or not (declared.numbers if change.to is None else declared.can_be(change.to)):
            found.update([change.variable] if declared else nearest(change.variable, project.variables))
    return found


def timers(project: Project) -> dict[str, frozenset[int]]:
    """Return, by a line or an event, each count of minutes since it at which something opens or closes."""
    found = defaultdict(set)
    cooldowns = [(item.id, item.cooldown) for item in _items(project) if item.cooldown]
    in_gates = [each for gate in project.varied_gates for part, _ in gate.parts for each in part.timers]
    for name, minutes in cooldowns + in_gates:
        found[name].add(minutes)
    return {name: frozenset(each) for name, each in found.items()}


def clock_values(lengths: frozenset[int]) -> Sequence[int]:
    """Return the minutes that a clock tells apart. It stops at the last, and stands there until its item plays."""
    return range(max(lengths) + 1) if max(lengths) <= MOST_VALUES else sorted({0, *lengths})


def is_for(item: LineOrEvent, character: str, project: Project) -> bool:
    """Return whether it is meant for the character. A misspelt one is reported elsewhere, and shuts nobody out."""
    if isinstance(item, Line):
        return item.when.is_heard_by(character) or item.when.character not in project.characters
    return item.is_met_by(character) or not set(item.characters) <= project.characters.keys()


def game_may_grant(project: Project, fact: str) -> bool:
    """Return whether game code may grant the fact: it is `external`, or the project has no grants at all."""
    return not project.givers or is_the_games(project, fact)


def is_the_games(project: Project, fact: str) -> bool:
    return fact not in project.facts or project.facts[fact].external or is_reserved(fact)


def changed_by_effects(project: Project) -> dict[tuple[str, ...], list[LineOrEvent]]:
    """Return the lines and events whose `effects` change each variable, by its key."""
    found = defaultdict(list)
    for item in [each for each in _items(project) if each.effects != NO_EFFECTS]:
        effects = item.effects
        keys: list[tuple[str, ...]] = [("attribute", *each) for each in effects.attributes]
        keys += [("fixed", npc) for npc, _ in effects.relationships]
        keys += [("seen", npc) for npc, level in effects.entities if level == Level.DIRECT]
        keys += [("slack", triangle) for triangle, _ in effects.pressure]
        keys += [("confidence", npc) for npc, _ in effects.entities]
        keys += [("variable", change.variable) for change in effects.variables]
        for key in dict.fromkeys(keys):
            found[key].append(item)
    return dict(found)


def tellers_by_fact(project: Project) -> dict[str, list[Npc]]:
    """Return the NPCs who know each fact from the start, and would pass it on."""
    found = defaultdict(list)
    for npc in project.npcs.values():
        for fact in would_share(npc):
            found[fact].append(npc)
    return dict(found)


def leaves_a_mark(project: Project, line: Line) -> bool:
    """Return whether anything later can turn on its having played."""
    has_effects = line.grants or line.effects != NO_EFFECTS
    return bool(line.once or line.cooldown or has_effects or line.id in project.named_as_played)


def written_keys(project: Project) -> set[str]:
    """Return the keys of the attributes that the story itself writes."""
    keys = {key for item in _items(project) for _, key, _ in item.effects.attributes}
    return keys | {FLAGGED} if project.contradictions else keys


def watched_names(project: Project) -> set[str]:
    """Return the facts and ids whose having come about may close something for good, or keep a promise."""
    parts = [part for promise in project.promises.values() for gate in promise.gates for part, _ in gate.parts]
    parts += [part for npc in project.npcs.values() for gate in npc.gates for part in closers([gate])]
    parts += [part for item in project.with_varied_gates for part in closers(item.gates)]
    for item in project.gated:
        if isinstance(item, Line) and (item.when.trigger or "greeting" in item.when.situations):  # it may be a rival
            parts += [part for gate in item.gates for part, _ in gate.parts if part.items or _is_suspicion(part)]
    names = {name for part in parts for name in (*part.facts, *part.items)}
    return names.union(line.id for line in project.givers if isinstance(line, Line) and line.lie and line.once)


def _is_suspicion(gate: Gate) -> bool:
    return isinstance(gate, FactGate) and gate.level == Level.SUSPECTS


def _contests(project: Project) -> dict[tuple[str | None, str | None], float] | None:
    """Return where `is_contested` keeps its findings; or None if no line has a priority and no NPC can be away."""
    return {} if project.cached(by_priority) or any(npc.gates for npc in project.npcs.values()) else None


def is_contested(line: Line, project: Project) -> bool:
    """Return whether a line of dialogue may lose to a higher priority, or find its speaker away."""
    if (highest := project.cached(_contests)) is None:
        return False
    if (key := (line.when.npc, line.when.role)) not in highest:
        npcs = project.speakers_of(line)
        rivals = (each for npc in npcs for each in higher_lines(project, npc, -inf) if not each.when.replies_to)
        highest[key] = inf if any(npc.gates for npc in npcs) else max((x.priority for x in rivals), default=-inf)
    return line.priority < highest[key]


def _may_suit_few(gate: Gate) -> bool:
    """Return whether the gate may clash with what a line's access or trust asks of its speaker."""
    return bool(gate.npcs) and not isinstance(gate, AttributeGate)


def is_plain(line: Line, project: Project) -> bool:
    """Return whether it plays, for a speaker who can say it at all, whenever its prerequisites hold."""
    when = line.when
    if when.trigger or when.outcome or when.by_player or when.replies_to or is_contested(line, project):
        return False
    # Setting the scene for it may set off an automatic event, which takes away no fact but may close another gate.
    is_anyones = when.gates == when.needs or not (project.automatic_events or any(map(_may_suit_few, when.gates)))
    # A stranger gets no closer greeting, and one that is not public is the closer.
    return is_anyones and (GREETING not in when.situations or when.trust == "surface" or "public" not in when.access)


def ranked_by_pool(project: Project) -> dict[tuple[str, str], list[Line]]:
    """Return the lines of each pool that may take precedence."""
    return {
        pool: [line for line in lines if CONFRONTATION in line.when.situations or GREETING in line.when.situations]
        for pool, lines in project.pools.items()
    }
