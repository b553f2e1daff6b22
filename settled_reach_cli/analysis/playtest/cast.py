"""Who and what a run can come across, indexed once for a project."""

from collections import defaultdict
from contextlib import suppress

from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Grant, Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import Value
from settled_reach_cli.scenarios.steps import places_named
from settled_reach_cli.solver.translation.story import game_may_grant


class Cast:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.npcs = list(project.npcs.values())
        self.places = list(project.cached(places_named))
        # An alias may be another NPC's too, and a step must name the right one.
        self.names = {npc.id: npc.short if project.npc_ids[npc.short] == npc.id else npc.id for npc in self.npcs}
        self.speakers: dict[str, Npc] = {}
        for npc in self.npcs:
            with suppress(SrError):
                self.speakers[npc.id] = project.speaker(npc.id)
        self.events = {
            character: [
                event for event in project.events.values() if event.is_met_by(character) and not event.automatic
            ]
            for character in project.characters
        }
        self.game_grants = _game_grants(project)
        self.game_values = _game_values(project)
        self._at: dict[str | None, list[Npc]] = {}
        self._may_leave = any(npc.gates for npc in self.npcs)

    def at(self, place: str | None, state: State) -> list[Npc]:
        """Return the NPCs who can be found there now."""
        if place not in self._at:
            self._at[place] = [npc for npc in self.npcs if npc.goes_to(place)]
        return list(filter(state.is_present, self._at[place])) if self._may_leave else self._at[place]

    def can_be_named(self, line: Line) -> bool:
        """Return False for a line whose id an earlier one has taken."""
        return self._project.lines_by_id[line.id] is line


def _game_values(project: Project) -> list[tuple[str, Value]]:
    """Return what game code may set each `external` variable to: any state, or a number at or beside a gate's."""
    found: list[tuple[str, Value]] = []
    for variable in (each for each in project.variables.values() if each.external):
        parts = (part for gate in project.varied_gates for part, _ in gate.parts if variable.id in part.variables)
        named = (each for part in parts for each in part.compared_with if isinstance(each, int))
        values = sorted({each + by for each in named for by in (-1, 0, 1)}) if variable.numbers else variable.values
        found += [(variable.id, each) for each in values if variable.can_be(each)]
    return found


def _game_grants(project: Project) -> dict[str, list[Grant]]:
    """Return what game code may grant each character: the facts that gates ask for, and the content leaves to it."""
    blocks = (
        each.gates for group in (project.gated, project.npcs.values(), project.promises.values()) for each in group
    )
    gates = dict.fromkeys(gate for block in blocks for gate in block)
    asked = {Grant(need.fact, need.level) for gate in gates for part, _ in gate.parts for need in part.needs}
    found = defaultdict(list)
    for grant in sorted(asked):
        if grant.fact in project.facts and game_may_grant(project, grant.fact):
            for character in project.facts[grant.fact].characters or project.characters:
                found[character].append(grant)
    return dict(found)
