"""Why a promise is broken, in a writer's words, and what to change."""

import json
from collections.abc import Iterator
from typing import Any

from settled_reach_cli.analysis.promises.question import Question
from settled_reach_cli.analysis.promises.story_index import relationship_set_by
from settled_reach_cli.analysis.promises.story_reach import StoryReach
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.selection import is_spent
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import (
    AnyOfGate,
    Block,
    FactGate,
    Gate,
    PlayedGate,
    RelationshipGate,
    SeenGate,
    UnlessGate,
    as_prerequisites,
    in_brief,
)
from settled_reach_cli.model.vocabulary import RELATIONSHIP_WORDS, Relationship
from settled_reach_cli.model.wording import listing

_OTHER_SOURCES = {"tell": " Gossip does the rest.", "learn": " Game code grants a fact on the way."}
Cause = tuple[str, str]  # the reason, and the cure


def _typed(value: Any) -> str:
    """Return the value as a writer would type it on one row."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_typed(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_typed, value)) + "]"
    is_plain = isinstance(value, str) and all(each.isalnum() or each in "_.:-" for each in value)
    return str(value) if is_plain else json.dumps(value)


def as_moment(block: Block) -> str:
    """Return that the block holds, in words that follow "before" or "once"."""
    return listing(map(_as_clause, block))


def _as_clause(gate: Gate) -> str:
    if isinstance(gate, FactGate):
        return f"the player has {gate}"
    if isinstance(gate, AnyOfGate):
        return "either " + " or ".join(map(as_moment, gate.branches))
    if isinstance(gate, UnlessGate):
        return f"it is not so that {as_moment(gate.block)}"
    return f"{gate.npc} has been seen" if isinstance(gate, SeenGate) else in_brief([gate], as_facts=True)


def _played_along(witness: Witness) -> list[str]:
    """Return the lines and events that its steps ask for, and the thoughts that teach something."""
    names = []
    for step in reversed(list(witness.backwards())):
        for each in step.happened:
            if each.kind == Kind.EVENT and each.subject:
                names.append(each.subject)
            elif each.line and (each.line.grants or (step.step and each.line.id in step.step.values())):
                names.append(each.line.id)
    return list(dict.fromkeys(names))


def never_cause(question: Question, witness: Witness, name: str) -> Cause:
    block, typed = question.block, _typed(as_prerequisites(question.block))
    if question.promise.before is not None:
        earlier = [each for each in _played_along(witness) if each != name]
        way = f"It takes only {listing(earlier, 'and', 6)}." if earlier else "No other line or event has to play first."
        way += "".join(words for key, words in _OTHER_SOURCES.items() if any(key in each for each in witness.steps()))
        where = f"{name}, or of a line or event on the way to it" if earlier else name
        return (
            f"{name} can play before {as_moment(block)}. {way}",
            f"Add `{typed[1:-1]}` to the prerequisites of {where}.",
        )
    reason = f"{name} can still play once {as_moment(block)}."
    if block == (PlayedGate(name),) and name in question.project.lines_by_id:
        return f"{name} can play a second time.", f"Give {name} `once: true`."
    if all(map(question.index.is_permanent, block)):
        return f"{reason} Nothing retires it for good.", f"Add `unless: {typed}` to the prerequisites of {name}."
    return (
        f"{reason} That can stop holding, and nothing retires it for good.",
        f"Give {name} an `unless` on something that lasts: a line that has `played`, or a fact at `suspects`.",
    )


def lost_cause(question: Question, witness: Witness, plainly_lost: Witness) -> Cause:
    """`plainly_lost` is the witness, or goes on from it to where the loss shows."""
    goal = as_moment(question.block)
    lead = f"After these steps the story can never come to where {goal}."
    if not witness.length:
        lead = f"From the very start, the story can never come to where {goal}."
    found = _Blame(question, plainly_lost).of_block(question.block, "the promise")
    if found and plainly_lost is not witness:
        lead += " One way of going on shows why."
    if found is None:
        last = listing(_played_along(witness)[-3:]) or "the start"
        return (
            f"{lead} Its sources are still there, but no order of them works after {last}.",
            "Ask `sr why LINE --after` the witness about each line on the way, and loosen the one that is stopped.",
        )
    return f"{lead} {found[0]}", found[1]


class _Blame:
    """Follows what the goal needs back to the first thing that has gone for good."""

    def __init__(self, question: Question, witness: Witness) -> None:
        self._question, self._state = question, witness.state
        self._reach: StoryReach = question.reach(witness)
        self._seen: set[object] = set()

    def of_block(self, block: Block, owner: str) -> Cause | None:
        blocked = (gate for gate in block if not self._reach.can_hold(gate))
        return next(filter(None, (self._of_gate(gate, owner) for gate in blocked)), None)

    def _of_gate(self, gate: Gate, owner: str) -> Cause | None:
        if isinstance(gate, UnlessGate):
            return (
                f"{_opening(owner)} is closed by its `unless`, since {as_moment(gate.block)}.",
                f"Loosen the `unless` of {owner}, or make what closes it wait until {owner} has done its work.",
            )
        if gate.blocks:
            return next(filter(None, (self.of_block(each, owner) for each in gate.blocks)), None)
        if isinstance(gate, RelationshipGate):
            return self._fallen_out(gate.npc, [gate.state], owner)
        if gate in self._seen or len(self._seen) > 200:
            return None
        self._seen.add(gate)
        sources = list(self._sources(gate))
        for item in sources:
            if cause := self._of_source(item, gate, owner, len(sources)):
                return cause
        return (
            f"{_opening(owner)} needs {gate}, which nothing that can still play brings about.",
            "Add a line or an event that does, and that can always play.",
        )

    def _sources(self, gate: Gate) -> Iterator[LineOrEvent]:
        """Yield those that could once play; failing that, any."""
        sources = self._question.index.sources(gate)
        yield from [each for each in sources if self._question.base.can_play(each)] or sources

    def _of_source(self, item: LineOrEvent, gate: Gate, owner: str, count: int) -> Cause | None:
        reach = self._reach
        is_closed = any(isinstance(each, UnlessGate) and not reach.can_hold(each) for each in item.gates)
        is_used_up = isinstance(item, Line) and is_spent(item, self._state)
        if isinstance(gate, FactGate) and self._state.has_played(item.id) and (is_used_up or is_closed):
            source = f"{item.id}, its only source," if count == 1 else f"its source {item.id}, like the rest,"
            return (
                f"{_opening(owner)} needs {gate}, which has faded to {self._state.fact_level(gate.fact)}, "
                f"and {source} cannot play again.",
                f"Have {owner} ask for `played: {item.id}` in place of that level, or let {item.id} play again.",
            )
        if isinstance(item, Line) and not reach.has_speaker(item):
            npc, states = next(iter(reach.speakers.of(item).relationships.items()))
            return self._fallen_out(npc, list(states), item.id)
        if cause := self.of_block(item.gates, item.id):
            return cause
        if not self._question.base.can_play(item):
            return (
                f"{item.id} never plays for the {reach.character}.",
                f"`sr why {item.id} --character {reach.character}` says why. Or give the promise `characters:`.",
            )
        if not reach.can_answer(item):
            return (
                f"{item.id} answers a confrontation, and the grounds for one are gone.",
                "Give the speaker's secret a source that can play again, or a lie in which they can be caught.",
            )
        return None

    def _fallen_out(self, npc: str, states: list[Relationship], owner: str) -> Cause:
        name, now = self._question.project.name_of(npc), self._state.relationship(npc)
        wanted = listing(states, "or")
        lead = f"{_opening(owner)} needs {name} to be {wanted}. The story has left them {RELATIONSHIP_WORDS[now]}"
        for item in self._question.index.relaters.get(npc, ()):
            mends = relationship_set_by(item, npc) in states and self._question.base.can_play(item)
            if mends and item.origin not in self._seen:
                self._seen.add(item.origin)
                if isinstance(item, Line) and is_spent(item, self._state):
                    return f"{lead}. {item.id} would mend that, but plays once, and has.", f"Let {item.id} play again."
                if cause := self.of_block(item.gates, item.id):
                    return f"{lead}. {item.id} would mend that, but can no longer play. {cause[0]}", cause[1]
        return (
            f"{lead}, and nothing that can still play mends that.",
            f"Add a line or an event that can always set {name} to {wanted} in its `effects`, "
            f"or let {owner} play when they are {now}.",
        )


def _opening(owner: str) -> str:
    return "The promise" if owner == "the promise" else owner
