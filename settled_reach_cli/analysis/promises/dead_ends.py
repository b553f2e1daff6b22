"""Likely ways to lose a goal for good: use up a source and wait, close a line, or fall out with someone."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from settled_reach_cli.analysis.promises.question import Question
from settled_reach_cli.analysis.promises.story_moves import StoryPlanner
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.analysis.reachability.learnable import tellers_by_fact
from settled_reach_cli.engine.confrontation import possible_grounds
from settled_reach_cli.engine.state import fading_minutes
from settled_reach_cli.model.content import Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import Block, Gate, UnlessGate

Risk = Callable[[StoryPlanner, Witness], Iterator[Witness | None]]


def dead_end_routes(question: Question) -> Iterator[Witness]:
    """Yield witnesses after each risk alone, then after all in turn, and then after each pair."""
    start, avoid = question.start, [question.block]
    yield start
    planner = question.planner(start, avoid)
    risks = list(_risks(question))
    firsts = []
    for risk in risks:
        for taken in filter(None, risk(planner, start)):
            firsts.append(taken)
            yield _faded(question, taken)
    for order in (risks, risks[::-1]):
        witness = start
        for risk in order:
            ways = (each for each in risk(planner, witness) if each and not question.watch(each).has_held)
            if further := next(ways, None):
                witness = further
                yield _faded(question, witness)
    most = question.budget.spent + question.budget.tries / 4  # the rest is for the search
    for first, risk in product(firsts, risks):
        if question.budget.spent < most and not question.watch(first).has_held:
            yield from (_faded(question, each) for each in risk(planner, first) if each)


def _faded(question: Question, witness: Witness) -> Witness:
    return witness.then({"wait": fading_minutes(question.project)}) or witness


def _risks(question: Question) -> Iterator[Risk]:
    """Yield the risks to whatever the goal rests on, the nearest to the goal first."""
    project, base = question.project, question.base
    blocks: list[Block] = [question.block]
    seen: set[object] = set()
    npcs: dict[str, None] = {}
    for block in blocks:
        for gate in block:
            yield from (partial(_close, each) for each in _closing(gate))
            for part in (part for part, helps in gate.parts if part not in seen):
                seen.add(part)
                npcs.update(dict.fromkeys(part.relationships))
                tellers = (npc for need in part.needs for npc in project.cached(tellers_by_fact).get(need.fact, ()))
                npcs.update((npc.id, None) for npc in tellers)
                for item in question.index.sources(part):
                    if item.origin not in seen and base.can_play(item):
                        seen.add(item.origin)
                        blocks.append(item.gates)
                        if isinstance(item, Line):
                            if item.once:
                                yield partial(_play, item)
                            speakers = [project.npcs[name] for name in base.speakers.of(item).relationships]
                            npcs.update((npc.id, None) for npc in speakers)
                            for npc in speakers if item.when.outcome else ():
                                blocks += [ground.gates for ground in possible_grounds(project, npc)]
    for npc in (project.npcs[name] for name in npcs if name in project.npcs):
        yield from (partial(_play, item) for item in question.index.relaters.get(npc.id, ()))
        yield partial(_confront, npc)
        yield partial(_catch, npc)


def _closing(gate: Gate) -> Iterator[Block]:
    if isinstance(gate, UnlessGate):
        yield gate.block
    else:
        yield from (each for block in gate.blocks for inner in block for each in _closing(inner))


def _close(block: Block, planner: StoryPlanner, witness: Witness) -> Iterator[Witness | None]:
    if planner.story.can_meet(block):
        yield planner.meet(witness, block)


def _play(item: LineOrEvent, planner: StoryPlanner, witness: Witness) -> Iterator[Witness | None]:
    if planner.reach.can_play(item):
        yield planner.play(witness, item)


def _confront(npc: Npc, planner: StoryPlanner, witness: Witness) -> Iterator[Witness | None]:
    for ready in planner.with_grounds(witness, npc)[:1] if planner.reach.grounds(npc) else ():
        ways = planner.story_player.confrontations(ready, npc)
        yield from {each.state.relationship(npc.id): each for each in reversed(list(ways))}.values()


def _catch(npc: Npc, planner: StoryPlanner, witness: Witness) -> Iterator[Witness | None]:
    if any(planner.reach.exposures(npc)):
        yield next(planner.catching(witness, npc), None)
