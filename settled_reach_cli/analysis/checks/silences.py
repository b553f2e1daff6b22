"""Options that get no answer, and NPCs who run out of things to say."""

from collections.abc import Iterator

from settled_reach_cli.analysis.checks.found import Found, has_ended, short_way, undecided
from settled_reach_cli.analysis.checks.losses import losses_of
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.encounters import reply_moment, say_option
from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.selection import why_not_said
from settled_reach_cli.engine.turn import Turn
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.vocabulary import Relationship
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.questions import Answer, Doubt
from settled_reach_cli.solver.task import FALSE, Formula, all_of, for_good
from settled_reach_cli.solver.translation.story import is_for
from settled_reach_cli.solver.witness import Goal, Witness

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
