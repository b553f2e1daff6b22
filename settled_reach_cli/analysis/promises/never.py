"""Deciding a `never` without a search: an argument that it is kept, or a direct route that breaks it."""

from collections.abc import Iterator

from settled_reach_cli.analysis.promises.question import Question
from settled_reach_cli.analysis.promises.story_index import closers_of
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.engine.state import fading_minutes
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gate import ANY_RELATIONSHIP
from settled_reach_cli.model.gates import Block, allowed_relationships, follows


def is_never_early(question: Question, item: LineOrEvent) -> bool:
    """Return True only if the block has held whenever the item is chosen."""
    start, block = question.start, question.block
    if question.watch(start).has_held or not question.reach(start, [block]).can_choose(item):
        return True
    given = question.reach(start).given_by(item)
    return all(
        follows(gate, given)
        or (question.index.is_permanent(gate) and not question.reach(start, [(gate,)]).can_choose(item))
        for gate in block
    )


def is_never_late(question: Question, item: LineOrEvent) -> bool:
    """Return True only if the block cannot hold until something has closed the item for good."""
    reach = question.reach(question.start, _lasting_closers(question, item), _shut_out_by(question, item))
    return not reach.can_meet(question.block)


def _lasting_closers(question: Question, item: LineOrEvent) -> list[Block]:
    return [block for block in closers_of(item) if all(map(question.index.is_permanent, block))]


def _shut_out_by(question: Question, item: LineOrEvent) -> list[str]:
    """Return the ids that set a relationship which the item needs, if the story never sets one that suits it."""
    reach, allowed = question.reach(question.start), allowed_relationships(item.gates)
    speakers = reach.speakers.of(item).relationships if isinstance(item, Line) else {}
    if len(speakers) == 1:
        allowed |= {npc: frozenset(states) for npc, states in speakers.items()}
    shutting = (npc for npc, states in allowed.items() if states != ANY_RELATIONSHIP and not states & reach.locks(npc))
    relaters = (each for npc in shutting for each in question.index.relaters.get(npc, ()))
    return [each.id for each in relaters if len(question.project.items_named(each.id)) == 1]


def early_routes(question: Question, item: LineOrEvent) -> Iterator[Witness | None]:
    start, block = question.start, question.block
    for avoided in dict.fromkeys([block, *((gate,) for gate in block)]):
        planner = question.planner(start, [avoided])
        if planner.story.can_choose(item):
            yield planner.play(start, item)


def late_routes(question: Question, item: LineOrEvent) -> Iterator[Witness | None]:
    start, block, closers = question.start, question.block, closers_of(item)
    for avoid in (closers, _lasting_closers(question, item)):
        planner = question.planner(start, avoid)
        for first in (start, planner.prepare(start, item)):
            held = planner.meet(first, block)
            yield held
            for at in (held, held and held.then({"wait": fading_minutes(question.project)})):
                yield at and question.planner(at, avoid if at is held else ()).play(at, item)
