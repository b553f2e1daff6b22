"""What a story check finds."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import in_doubt
from settled_reach_cli.engine.actions import Kind
from settled_reach_cli.model.content import LineOrEvent
from settled_reach_cli.solver.task import Formula, any_of
from settled_reach_cli.solver.translation.indexes import is_for
from settled_reach_cli.solver.witness import Answer, Goal, Witness

_MOST_SHORTENED = 40  # steps. A longer witness follows routes that were shortened already


class Found(NamedTuple):
    item: LineOrEvent  # on which it stands
    character: str
    message: str
    help: str
    witness: Witness | None  # None: it is undecided
    lost: tuple[str, ...] = ()

    def as_scenario(self, rule: str) -> dict[str, Any] | None:
        return self.witness.as_scenario(f"{rule}-{self.item.id}-{self.character}") if self.witness else None


StoryCheck = Callable[[Analysis, Reach], Iterable[Found]]


def undecided(item: LineOrEvent, reach: Reach, question: str, answer: Answer) -> Found:
    """`question` follows "whether"."""
    reason, cure = in_doubt(answer)
    return Found(item, reach.character, f"It could not be decided whether {question}. {reason}", cure, None)


def endings_of(reach: Reach) -> list[LineOrEvent]:
    return [each for each in reach.project.endings if is_for(each, reach.character, reach.project)]


def has_ended(reach: Reach) -> Formula:
    return any_of(*[reach.task.variables.played(each.id).equals(1) for each in endings_of(reach)])


def short_way(reach: Reach, goal: Goal) -> Answer:
    """Ask one of many questions, and cut its witness if that is cheap."""
    answer = reach.solver.reach(goal)
    if answer.witness and answer.witness.length <= _MOST_SHORTENED:
        return Answer(reach.solver.shortest(goal, answer.witness))
    return answer


def last_played(witness: Witness) -> LineOrEvent | None:
    """Return what the latest step that played anything is named for: its option, line or event before its thought."""
    for part in witness.backwards():
        played = sorted(part.played(), key=lambda each: each[1].kind == Kind.THOUGHT)
        if played:
            return played[0][0]
    return None
