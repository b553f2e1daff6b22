"""Playthroughs that come to where no ending has played, and none can."""

from collections.abc import Iterator

from settled_reach_cli.analysis.blame import closing_cause, step_in_words
from settled_reach_cli.analysis.checks.found import Found, endings_of, has_ended, last_played, undecided
from settled_reach_cli.analysis.checks.losses import Loss, losses_of
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.model.gates import AnyOfGate, PlayedGate
from settled_reach_cli.model.source import Origin
from settled_reach_cli.solver.questions import Answer
from settled_reach_cli.solver.witness import Goal, Witness


def can_end(reach: Reach) -> bool:
    """Return False if no ending can play for the character at all. They are then not checked."""
    return bool(endings_of(reach)) and not reach.solver.reach(Goal(has_ended(reach)), True).is_ruled_out


class _Answers(dict[Reach, Answer]):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__()

    def __missing__(self, reach: Reach) -> Answer:
        return self.setdefault(reach, reach.solver.lose(has_ended(reach)) if can_end(reach) else Answer())


def is_dead_end(analysis: Analysis, reach: Reach, loss: Loss) -> bool:
    """Return whether the step of this loss plainly loses the last of the endings."""
    if analysis.cached(_Answers)[reach].is_ruled_out or not loss.witness.before:
        return False
    goal, solver = Goal(has_ended(reach)), reach.solver
    return not solver.at(loss.witness).may_reach(goal) and solver.at(loss.witness.before).may_reach(goal)


def dead_ends(analysis: Analysis, reach: Reach) -> Iterator[Found]:
    """The search finds one if there is any. Others are named if they lose something that is waited on."""
    answer, endings = analysis.cached(_Answers)[reach], endings_of(reach)
    if answer.is_ruled_out:
        return
    found: dict[Origin, Found] = {}
    losses = [(x.witness, x.closer) for x in losses_of(analysis, reach).found if is_dead_end(analysis, reach, x)]
    for witness, closer in [*([(answer.witness, last_played(answer.witness))] if answer.witness else []), *losses]:
        item = closer or endings[0]
        if item.origin not in found:
            names = tuple(each.id for each in endings)
            found[item.origin] = Found(item, reach.character, *_cause(analysis, reach, witness), witness, names)
    yield from found.values() or [undecided(endings[0], reach, "an ending can always be reached", answer)]


def _cause(analysis: Analysis, reach: Reach, witness: Witness) -> tuple[str, str]:
    branches = tuple((PlayedGate(each.id),) for each in endings_of(reach))
    block = branches[0] if len(branches) == 1 else (AnyOfGate(branches),)
    reason, cure = closing_cause(analysis, reach, block, witness, "the story")
    return f"After {step_in_words(witness)}, no ending can play. {reason}", cure
