"""Thoughts and options that name someone of whom the character has not heard."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from settled_reach_cli.analysis.checks.found import Found, short_way, undecided
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Level, Relationship
from settled_reach_cli.model.words import named_in
from settled_reach_cli.solver.task import Formula, any_of
from settled_reach_cli.solver.translation.story import is_for
from settled_reach_cli.solver.translation.variables import leaves_a_mark


class _Mentions:
    """What may name each NPC, and so tell of them; and the player's lines that surely name one."""

    def __init__(self, project: Project) -> None:
        self.facts: dict[str, list[str]] = defaultdict(list)
        self.items: dict[str, list[str]] = defaultdict(list)
        self.by_player: list[tuple[Line, list[Npc]]] = []
        for found, described in ((self.facts, project.facts.values()), (self.items, project.events.values())):
            for each in described:
                for npc in named_in(project, each.description):
                    found[npc].append(each.id)
        for line in project.lines:
            named = named_in(project, line.text)
            for npc in named:
                self.items[npc].append(line.id)
            if named and line.is_players:
                npcs = [npc for npc, is_sure in named.items() if is_sure and not self._is_meant(line, npc)]
                self.by_player.append((line, [project.npcs[npc] for npc in npcs]))

    def _is_meant(self, line: Line, npc: str) -> bool:
        """Return whether the line is about them, asks something of them, or is itself their introduction."""
        return (
            line.when.npc == npc
            or any(npc in part.npcs for gate in line.gates for part, helps in gate.parts if helps)
            or any(each[0] == npc for each in (*line.effects.entities, *line.effects.relationships))
            or any(grant.fact in self.facts[npc] for grant in line.grants)
        )

    def has_heard_of(self, state: State, npc: str) -> bool:
        is_told = any(map(state.fact_level, self.facts[npc])) or any(map(state.has_played, self.items[npc]))
        return is_told or state.has_heard_of(npc) or state.has_seen(npc)


def named_strangers(analysis: Analysis, reach: Reach) -> Iterator[Found]:
    mentions, heard_of = reach.project.cached(_Mentions), cache(partial(_heard_of, reach))
    is_known = cache(partial(mentions.has_heard_of, reach.state))
    for line, npcs in mentions.by_player:
        if is_for(line, reach.character, reach.project):
            found = (_too_early(reach, line, npc, heard_of(npc.id)) for npc in npcs if not is_known(npc.id))
            yield from sorted(filter(None, found), key=lambda each: not each.witness)[:1]


def _heard_of(reach: Reach, npc: str) -> Formula:
    """Return as much of `has_heard_of` as the solver follows."""
    project, variables, mentions = reach.project, reach.task.variables, reach.project.cached(_Mentions)
    lines = project.lines_by_id
    items = [
        x for x in mentions.items[npc] if x not in lines or x in project.replies or leaves_a_mark(project, lines[x])
    ]
    theirs = (x for x in project.dialogue_of(project.npcs[npc]) if len(project.speakers_of(x)) == 1)
    items += [each.id for each in theirs if leaves_a_mark(project, each)]
    return any_of(
        variables.confidence(npc).at_least(Level.SUSPECTS),
        ~variables.related(npc, [Relationship.UNKNOWN]),
        *map(reach.task.knows, mentions.facts[npc]),
        *(variables.played(each).equals(1) for each in items),
    )


def _too_early(reach: Reach, line: Line, npc: Npc, heard_of: Formula) -> Found | None:
    if not reach.solver.may_come_before(heard_of, reach.task.conditions(line)):  # this saves most searches
        return None
    answer = short_way(reach, reach.task.playing(line)._replace(before=heard_of))
    if answer.doubt:
        return undecided(line, reach, f"{line.id} can name {npc.name} too early", answer)
    witness = answer.witness
    if not witness or reach.project.cached(_Mentions).has_heard_of(witness.state_before(line), npc.id):
        return None
    message = f"{line.id} names {npc.name}, and can play before the character has met, seen or heard of them."
    cure = (
        f"Add `entities: [{{entity: {npc.short}, min_confidence: suspects}}]` to its `prerequisites`, or a fact "
        f"that tells of {npc.name}. If they are known from the start, put them in the character's `relationships`."
    )
    return Found(line, reach.character, message, cure, witness)
