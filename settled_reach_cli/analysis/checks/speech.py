"""Faults in what is said: options that get no answer, NPCs who run dry, and lines that name a stranger."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from settled_reach_cli.analysis.checks.found import Found, has_ended, short_way, undecided
from settled_reach_cli.analysis.checks.losses import losses_of
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.actions import Kind
from settled_reach_cli.engine.encounters import reply_moment, say_option
from settled_reach_cli.engine.selection import why_not_said
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Level, Relationship
from settled_reach_cli.model.wording import listing
from settled_reach_cli.model.words import named_in
from settled_reach_cli.solver.task import FALSE, Formula, all_of, any_of, for_good
from settled_reach_cli.solver.translation.indexes import is_for, leaves_a_mark
from settled_reach_cli.solver.witness import Answer, Doubt, Goal, Witness

_MOST_NAMED = 3
_MOST_TRIED = 6  # losses, for one NPC


def unanswered_options(analysis: Analysis, reach: Reach) -> Iterator[Found]:
    project = reach.project
    asked = filter(None, map(project.lines_by_id.get, project.replies))
    for option in (each for each in asked if each.when.by_player and is_for(each, reach.character, project)):
        found = (_unanswered(reach, option, npc) for npc in project.speakers_of(option))
        yield from sorted(filter(None, found), key=lambda each: not each.witness)[:1]


def _unanswered(reach: Reach, option: Line, npc: Npc) -> Found | None:
    answer = short_way(reach, Goal(reach.task.unanswered(option, npc.id)))
    if answer.is_ruled_out:
        return None
    witness = answer.witness and answer.witness.then({"choose": option.id})
    if not witness or not witness.before or not any(each.kind == Kind.SILENCE for each in witness.happened):
        doubt = answer if answer.doubt else Answer(doubt=Doubt.UNSURE)
        return undecided(option, reach, f"{option.id} always gets an answer", doubt)
    say_option(turn := Turn(witness.before.state), option)
    now, replies = reply_moment(turn.state, option), reach.project.replies_of(npc, option.id)
    reasons = [f"{each.id} {why_not_said(each, now)[0]}" for each in replies[:_MOST_NAMED] if now]
    message = f"{option.id} can be chosen when {npc.name} has no reply to it: {'; '.join(reasons) or 'none is theirs'}."
    cure = f"Add a reply with `replies_to: {option.id}`, no conditions and a lower `priority`; or gate the option."
    return Found(option, reach.character, message, cure, witness)


def dry_npcs(analysis: Analysis, reach: Reach) -> Iterator[Found]:
    variables = reach.task.variables
    for npc in reach.project.npcs.values():
        lines, is_dry = _lines_closed(reach, npc)
        if not lines or is_dry is FALSE:
            continue
        is_civil = ~variables.related(npc.id, [Relationship.HOSTILE])
        is_standing = all_of(is_civil, variables.is_present(npc.id), ~has_ended(reach))
        answer = _after_a_loss(analysis, reach, npc, lines, is_standing) or short_way(
            reach, Goal(all_of(is_dry, is_standing))
        )
        # One who goes in that same step, or whose last line ends the story, is not left standing there.
        if (witness := answer.witness) and witness.state.is_present(npc) and not has_ended(reach).holds(witness.state):
            last = _last_said(witness, npc) or lines[0]
            closed = listing((each.id for each in lines), most=_MOST_NAMED)
            message = f"{npc.name} has nothing to say, ever again, once the story has used up or closed {closed}."
            cure = f"Give {npc.name} a line with no `once` and no `unless`, or `prerequisites` that take them away."
            yield Found(last, reach.character, message, cure, witness)
        elif answer.doubt:
            yield undecided(lines[0], reach, f"{npc.name} always has something to say", answer)


def _after_a_loss(analysis: Analysis, reach: Reach, npc: Npc, lines: list[Line], is_standing: Formula) -> Answer | None:
    """Return an early loss in a talk with the NPC that takes all their lines with it. That spares a long search."""
    theirs = (
        x
        for x in losses_of(analysis, reach).found
        if x.witness.state.encounter and x.witness.state.encounter.npc == npc.id
    )
    for witness in sorted((each.witness for each in theirs), key=lambda each: each.length)[:_MOST_TRIED]:
        after = reach.solver.at(witness)
        goals = (reach.task.playing(line, npc.id) for line in lines)
        if is_standing.holds(witness.state) and _last_said(witness, npc) and not any(map(after.may_reach, goals)):
            return Answer(witness)
    return None


def _lines_closed(reach: Reach, npc: Npc) -> tuple[list[Line], Formula]:
    """Return the NPC's lines that can play, and that all of them are closed for good."""
    lines, closed, relaxed = [], [], reach.solver.relaxed
    spoken = (each for each in reach.project.dialogue_of(npc) if not each.when.by_player)
    for line in sorted(spoken, key=lambda each: bool(each.gates or each.once or each.when.replies_to)):
        sources = reach.task.playing(line, npc.id).sources
        if ways := [each.condition for each in sources if each.steps and relaxed.is_possible(each.condition)]:
            lines.append(line)
            closed.append(all_of(*[for_good(~each) for each in ways]))
            if not relaxed.can(closed[-1]):  # most NPCs have such a line
                return lines, FALSE
    return lines, all_of(*closed)


def _last_said(witness: Witness, npc: Npc) -> Line | None:
    said = (each for part in witness.backwards() for each in reversed(part.happened))
    return next((each.line for each in said if each.kind == Kind.SAID and each.who == npc.id), None)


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
