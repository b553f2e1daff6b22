"""What lasts from one step to the next: the part of a state that `set` cannot choose freely."""

from typing import NamedTuple

from rpds import HashTrieMap

from settled_reach_cli.engine.state import Standing, State
from settled_reach_cli.engine.turn import PROOF
from settled_reach_cli.model.gates import SeenGate
from settled_reach_cli.model.vocabulary import PLAYER, Phase

CONSTANT = {"project", "profile", "seed", "character"}
LASTING = {"minds", "standings", "tick", "location", "encounter", "spent", "played", "pressures"}
# These are settable, or read by no gate. Only `fresh_first` reads `said`, and only promises read `set_by_story`.
DROPPED = {"variables", "phase", "situations", "draws", "contradicted", "visited", "arriving", "said", "view"}
assert set(State._fields) == CONSTANT | LASTING | DROPPED, "Say whether each new field of State lasts."


class Position(NamedTuple):
    levels: tuple  # of the character's facts
    lies: tuple  # those that each NPC was caught in
    rest: tuple
    gossip: tuple  # what each NPC rightfully knows, and how far it can fade, and whether they could be blamed for it


class Positions:
    def __init__(self, project, lines, settings):
        assert project.config.assumed.decay_minutes == 1, "A position keeps no clocks."
        self.project = project
        self.watched = sorted({each.npc for each in settings.of(SeenGate)})
        self.encounter_matters = any(each.when.by_player for each in lines)

    def of(self, state):
        project, known = self.project, state.mind().facts
        encounter, location = self._scene(state)
        gossip = []
        for npc in project.npcs:
            theirs = state.mind(npc).facts
            for fact in project.facts:
                entry = theirs.get(fact)
                is_echo = entry and fact in project.contradictions and entry.sources[0].is_echo
                gossip += (state.level_of(entry), entry.floor, not is_echo) if entry else (0, 0, True)
        return Position(
            tuple([state.level_of(known.get(fact)) for fact in project.facts]),
            tuple([state.standing(npc).lies for npc in project.npcs]),
            (
                tuple([_witnesses(known.get(fact)) for fact in project.contradictions]),
                frozenset(state.spent),
                frozenset(filter(state.has_played, project.named_as_played)),
                tuple([min(each.threshold, state.pressure(each.id)) for each in project.triangles.values()]),
                tuple([state.has_seen(npc) for npc in self.watched]),
                (encounter, location),
            ),
            tuple(gossip),
        )

    def _scene(self, state):
        encounter = state.encounter if self.encounter_matters else None
        return encounter, state.location if encounter else None

    def at_rest(self, state):
        """Return the state with every setting put back: all are strangers, whom the character has talked to once."""
        encounter, location = self._scene(state)
        standings = {
            npc: Standing(interactions=1, seen=state.has_seen(npc), lies=state.standing(npc).lies)
            for npc in self.project.npcs
        }
        return state.with_mind(PLAYER, state.mind()._replace(entities=HashTrieMap()))._replace(
            standings=HashTrieMap(standings),
            phase=Phase.AFTERNOON,
            situations=frozenset(),
            arriving=False,
            encounter=encounter,
            view=frozenset(),
            location=location,
        )


def _witnesses(entry):
    """Return who could be blamed for the fact, and whether the character has proof of it."""
    sources = entry.sources if entry else ()
    return frozenset([each.teller or each.kind in PROOF for each in sources if not each.is_echo]) - {False}
