"""The worlds that `set` can make. A step is tried in each one that differs in something which the step reads.

A setting is one thing that the game may set, named by a field of `Set` and what it is about: `("confidence", npc)`.
"""

from collections import defaultdict
from dataclasses import fields
from itertools import chain, combinations

from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.conditions import COUNT_SITUATIONS, DERIVED, PHASE_SITUATIONS
from settled_reach_cli.engine.state import REPEATED_VISIT, State
from settled_reach_cli.model import gates
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.vocabulary import NOWHERE, Level, Phase, Relationship

# A gate made only of other gates needs no entry. Any other new kind needs its values in `Settings`, or in `positions`.
KNOWN_GATES = (
    *(gates.FactGate, gates.SeenGate, gates.RelationshipGate, gates.AttributeGate),
    *(gates.EntityGate, gates.NpcKnowsGate, gates.KnowsThatGate, gates.PlayedGate),
    *(gates.VariableGate, gates.SinceGate),  # only `whole_states` follows these
)
LEARNING = {"fact_learned", "level_upgrade", "new_entity", "knowledge_contradiction"}
reads = {}  # the settings that the step in hand has read, in order


class WatchedState(State):
    """A state that notes each setting which the engine reads from it."""

    __slots__ = ()

    def _noted(name):
        index = State._fields.index(name)

        def read(self):
            reads[name,] = None
            return self[index]

        return property(read)

    phase, location, situations = _noted("phase"), _noted("location"), _noted("situations")

    def relationship(self, npc):
        reads["relationships", npc] = None
        return State.relationship(self, npc)

    def entity_level(self, npc):
        reads["confidence", npc] = None
        return State.entity_level(self, npc)

    def attribute(self, npc, key):
        reads["attributes", npc, key] = None
        return State.attribute(self, npc, key)

    def npc_level(self, npc, fact):
        reads["npc_knows", npc, fact] = None
        return State.npc_level(self, npc, fact)

    def knows_that(self, npc, fact):
        reads["knows_that", npc] = None
        return State.knows_that(self, npc, fact)


def simple_gates(value):
    """Yield the gates in a gate or a tuple of them, looking inside those that are made of others."""
    if isinstance(value, tuple):
        yield from chain.from_iterable(map(simple_gates, value))
    elif isinstance(value, KNOWN_GATES):
        yield value
    elif isinstance(value, Gate):
        inner = list(simple_gates(tuple(getattr(value, each.name) for each in fields(value))))
        assert inner, f"The search does not know what {type(value).__name__} reads."
        yield from inner


def leaves_a_mark(project, line):
    """Return whether playing the line may change a position."""
    is_named = line.id in project.named_as_played
    return bool(is_named or line.grants or line.once or line.effects.pressure or line.effects.entities)


def _subsets(values):
    return [frozenset(each) for size in range(len(values)) for each in combinations(sorted(values), size + 1)]


class Settings:
    """The values worth giving each setting in one story, other than the one that it has between steps."""

    def __init__(self, project, lines):
        self.gates = list(simple_gates(tuple(each.gates for each in (*lines, *project.events.values()))))
        self.triggers = {each.when.trigger for each in lines} - {None}
        # Any thought can be had by raising its trigger. Which one a step brings matters only if some leave a mark.
        self.marking = {each.when.trigger for each in lines if leaves_a_mark(project, each)}
        self.learning_matters = bool(self.marking & LEARNING)
        self.meeting_matters = self.learning_matters and bool(self.triggers & {"new_entity", "level_upgrade"})
        self.places = sorted({each.when.location for each in lines} - {None})
        self.planted = defaultdict(set)
        for gate in self.of(gates.NpcKnowsGate):
            self.planted[gate.npc, gate.fact] |= {gate.level, Level(gate.level - 1)}
        situations = {name for each in lines for name in each.when.situations}
        phases = {frozenset(situations.intersection(names)): phase for phase, names in PHASE_SITUATIONS.items()}
        del phases[frozenset(situations.intersection(PHASE_SITUATIONS[Phase.AFTERNOON]))]
        self.values = {("phase",): list(phases.values()), ("situations",): _subsets(situations - DERIVED.keys())}
        for npc in project.npcs.values():
            self._add(npc.id, [each.when for each in lines if not each.is_monologue and each.when.is_for(npc)])

    def of(self, kind, npc=None):
        return [each for each in self.gates if isinstance(each, kind) and (npc is None or each.npc == npc)]

    def _add(self, npc, pool):
        situations = {name for when in pool for name in when.situations}
        trusts = any(when.trust != "surface" for when in pool)
        tiers = any(when.access != ("public",) for when in pool)
        varied = tiers or trusts or "investigation" in situations or self.of(gates.RelationshipGate, npc)
        others = [each for each in Relationship if each != Relationship.UNKNOWN]
        self.values["relationships", npc] = others if varied else [Relationship.HOSTILE]
        levels = {Level.KNOWS_OF, Level.KNOWS_DETAILS} if trusts else set()
        if self.meeting_matters:
            levels |= {Level.SUSPECTS, Level.KNOWS_DETAILS} if "level_upgrade" in self.triggers else {Level.SUSPECTS}
        self.values["confidence", npc] = sorted(levels | {each.level for each in self.of(gates.EntityGate, npc)})
        self.values["counts", npc] = [0, REPEATED_VISIT] if situations & COUNT_SITUATIONS.keys() else []
        self.values["knows_that", npc] = _subsets({each.fact for each in self.of(gates.KnowsThatGate, npc)})
        noted = self.of(gates.AttributeGate, npc)
        for key in {each.attribute for each in noted}:
            self.values["attributes", npc, key] = _subsets({each.value for each in noted if each.attribute == key})

    def other_values(self, state, setting):
        if setting[0] == "location":
            here = state.location or NOWHERE
            return [place for place in (NOWHERE, *self.places) if place != here]
        if setting[0] == "npc_knows":
            if setting[1] not in state.project.npcs:
                return []
            now = state.npc_level(*setting[1:])
            lower = {level for level in (Level.NONE, Level.SUSPECTS) if level < now}
            return sorted(lower.union(self.planted.get(setting[1:], ())) - {now})
        return self.values.get(setting, ())


def as_set(world):
    """Return the step that gives each setting its value."""
    written = {}
    for setting, value in world.items():
        inner = written
        for part in setting[:-1]:
            inner = inner.setdefault(part, {})
        inner[setting[-1]] = value
    return Set(**written)
