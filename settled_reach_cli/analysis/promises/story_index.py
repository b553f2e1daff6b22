"""What the story writes, as opposed to what game code may set."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from settled_reach_cli.analysis.reachability.learnable import providers, sources_of
from settled_reach_cli.model.content import NO_EFFECTS, Line, LineOrEvent
from settled_reach_cli.model.gates import (
    AttributeGate,
    Block,
    FactGate,
    Gate,
    PlayedGate,
    RelationshipGate,
    SeenGate,
    UnlessGate,
)
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import FLAGGED, Level, Relationship


def results_of(item: LineOrEvent) -> list[Gate]:
    """Return the gates that its playing makes hold."""
    effects = item.effects
    return [
        PlayedGate(item.id),
        *(FactGate(*grant) for grant in item.grants),
        *(AttributeGate(*each) for each in effects.attributes),
        *(RelationshipGate(*each) for each in dict(effects.relationships).items()),
    ]


def relationship_set_by(item: LineOrEvent, npc: str) -> Relationship:
    return dict(item.effects.relationships)[npc]


def closers_of(item: LineOrEvent) -> list[Block]:
    """Return the blocks whose holding closes the item: each `unless`, and having played if it plays once."""
    blocks = [gate.block for gate in item.gates if isinstance(gate, UnlessGate)]
    return [*blocks, (PlayedGate(item.id),)] if isinstance(item, Line) and item.once else blocks


class StoryIndex:
    def __init__(self, project: Project) -> None:
        self.project = project
        everything: Iterable[LineOrEvent] = (*project.lines, *project.events.values())
        with_effects = [item for item in everything if item.effects != NO_EFFECTS]
        self.providers = list({item.origin: item for item in (*project.cached(providers), *with_effects)}.values())
        self.relaters: dict[str, list[LineOrEvent]] = defaultdict(list)  # by the NPC whose relationship they set
        self.writers: dict[Gate, list[LineOrEvent]] = defaultdict(list)  # by the attribute gate that they open
        self.keys = {FLAGGED} if project.contradictions else set()
        for item in with_effects:
            for npc in dict(item.effects.relationships):
                self.relaters[npc].append(item)
            for npc, key, value in item.effects.attributes:
                self.writers[AttributeGate(npc, key, value)].append(item)
                self.keys.add(key)

    def is_written(self, part: Gate) -> bool:
        """Return whether it reads an attribute that only the story may write."""
        return part.attribute_key in self.keys

    def is_permanent(self, gate: Gate) -> bool:
        """Return whether the gate holds for good once it has held."""
        return all(helps and self._is_permanent(part) for part, helps in gate.parts)

    def _is_permanent(self, part: Gate) -> bool:
        if isinstance(part, FactGate):
            return part.level == Level.SUSPECTS
        return isinstance(part, PlayedGate | SeenGate) or self.is_written(part)

    def sources(self, part: Gate) -> Sequence[LineOrEvent]:
        """Return the lines and events whose playing makes a simple gate hold."""
        if self.is_written(part):
            return self.writers.get(part, ())
        found = sources_of(self.project, part)
        if isinstance(part, FactGate):
            return [item for item in found if any(FactGate(*grant).implies(part) for grant in item.grants)]
        return found
