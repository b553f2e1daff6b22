"""Which lines of a higher priority keep an NPC's line from playing, once the solver has ruled it out."""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.engine.selection import higher_lines
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.solver.task import FALSE, TRUE, Formula, all_of, regressed
from settled_reach_cli.solver.translation.dialogue import Mode
from settled_reach_cli.solver.witness import Goal


class _Chance(NamedTuple):
    """One kind of step in which one NPC might say the line."""

    is_eligible: Formula
    rivals: list[tuple[Line, Formula]]  # each with when it is eligible there


def _chances(reach: Reach, line: Line) -> Iterator[_Chance]:
    project = reach.project
    for npc in () if line.is_players else project.speakers_of(line):
        if line.when.is_reply:
            options = (each for each in reach.prompts(line) if each.when.is_for(npc))
            yield from (_chance(reach, line, npc, Mode.CHOOSE, option) for option in options)
        else:
            modes = [Mode.CONFRONT] if line.when.outcome else [Mode.TALK, Mode.ASK]
            yield from (_chance(reach, line, npc, mode, None) for mode in modes)


def _chance(reach: Reach, line: Line, npc: Npc, mode: Mode, option: Line | None) -> _Chance:
    """A reply is tested once its option has had its effects."""
    dialogue = reach.task.dialogue
    effects = dialogue.outcome(option, npc.id, mode).effects if option else []

    def eligible(each: Line) -> Formula:
        formula = dialogue.is_eligible(each, npc.id, mode)
        return regressed(formula, effects) if option else formula

    rivals = [
        (each, eligible(each))
        for each in higher_lines(reach.project, npc, line.priority)
        if each.when.is_heard_by(reach.character) and not each.when.lacks
        if not option or option.id in each.when.replies_to
    ]
    is_chosen = dialogue.is_eligible(option, npc.id, mode) if option else TRUE
    return _Chance(all_of(is_chosen, eligible(line)), [each for each in rivals if each[1] is not FALSE])


def covering_rivals(reach: Reach, line: Line) -> list[Line]:
    """Return few lines of which one is eligible whenever this is, if that is plain without a search."""
    relaxed = reach.relaxed

    def cover(own: Formula, rivals: list[tuple[Line, Formula]]) -> bool:
        unrivalled = all_of(own, *(~formula for _, formula in rivals))
        return not relaxed.can(unrivalled) or not relaxed.can_hold_after(unrivalled, own)

    found = []
    for own, rivals in _chances(reach, line):
        if not relaxed.is_possible(own):
            continue
        if not cover(own, rivals):
            return []
        if one := next((each for each in rivals if cover(own, [each])), None):
            rivals = [one]
        for rival in rivals[::-1]:
            if cover(own, others := [each for each in rivals if each is not rival]):
                rivals = others
        found += [rival for rival, _ in rivals]
    return list({each.origin: each for each in found}.values())


def winning_rivals(reach: Reach, line: Line) -> list[Line]:
    """Return the lines that beat it in a playthrough in which it is eligible, if it can never play. It searches."""
    contested = [each for each in _chances(reach, line) if each.rivals]
    if not contested or not reach.solver.reach(reach.task.playing(line)).is_ruled_out:
        return []
    for own, rivals in contested:
        if witness := reach.solver.reach(Goal(own)).witness:
            state = next(look.state for look in witness.looks if own.holds(look.state))
            if winners := [rival for rival, formula in rivals if formula.holds(state)]:
                return winners
    return []
