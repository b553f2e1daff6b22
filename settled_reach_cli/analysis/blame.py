"""Which step lost a goal for good, what it closed, and what to change."""

from settled_reach_cli.analysis.reach import Reach, beaten_by, covering_rivals, plays_once, winning_rivals
from settled_reach_cli.analysis.sources import changed_by, sources_of, tellers_of, why_absent
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.actions import Kind
from settled_reach_cli.engine.selection import is_spent
from settled_reach_cli.model.blocks import (
    AnyOfGate,
    UnlessGate,
    allowed_relationships,
    as_moment,
)
from settled_reach_cli.model.content import Event, Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import Block, FactGate, Gate
from settled_reach_cli.model.variables import Fault
from settled_reach_cli.model.vocabulary import Relationship
from settled_reach_cli.model.wording import listing, plural, states_in_words
from settled_reach_cli.solver.task import Formula
from settled_reach_cli.solver.witness import Goal, Witness

_MOST_LINKS = 3  # of a chain, that are all named


def closing_cause(analysis: Analysis, reach: Reach, goal: Block, witness: Witness, owner: str) -> Fault:
    """Return what the witness's last step closes, and why the goal needed that."""
    for is_exact in (False, True):
        if found := _Blame(analysis, reach, witness, is_exact).of_block(goal, owner):
            return found
    if witness.before:
        return (
            "Its sources are still there, but no order of them works any more.",
            "Ask `sr why LINE --after` the witness about each line on the way, and loosen the one that is stopped.",
        )
    return analysis.reasons(reach).from_search(Goal(reach.task.condition(goal)))


def step_in_words(witness: Witness) -> str:
    """Return the lines and events of its last step, or else what kind of step that is; and what it sets off."""
    step = witness.step or {}
    played = [item for item, each in witness.played() if each.kind != Kind.THOUGHT or "trigger" in step]
    automatic = [each for each in played if isinstance(each, Event) and each.automatic]
    words = listing(each.id for each in played if each not in automatic)
    words = words or ("the wait" if "wait" in step else f"the `{next(iter(step), 'first')}` step")
    set_off = listing(f"{each.id}, waiting at {each.location}" if each.location else each.id for each in automatic)
    return f"{words} (which sets off {set_off})" if set_off else words


class _Blame:
    """Follows what the goal needs back to the thing that was there before the last step, and has gone for good."""

    def __init__(self, analysis: Analysis, reach: Reach, witness: Witness, is_exact: bool) -> None:
        self._first, self._witness, self._state, self._is_exact = reach, witness, witness.state, is_exact
        self._reasons, self._speakers = analysis.reasons(reach), analysis.speakers
        self._after = reach.later(witness.state)
        self._before = reach.later(witness.before.state) if witness.before else None
        self._seen: set[object] = set()

    def _can(self, reach: Reach, goal: Goal) -> bool:
        return not reach.solver.reach(goal).is_ruled_out if self._is_exact else reach.solver.may_reach(goal)

    def _is_gone(self, goal: Goal) -> bool:
        """Return whether it is out of reach now, and was not before the last step."""
        return not self._can(self._after, goal) and (not self._before or self._can(self._before, goal))

    def _is_lost(self, formula: Formula) -> bool:
        return self._is_gone(Goal(formula))

    def of_block(self, block: Block, owner: str) -> Fault | None:
        """It goes from source to source in a loop, since a chain may be longer than the stack is deep."""
        owners, task, forks = [owner], self._first.task, ""
        while True:
            gate = next((each for each in block if self._is_lost(task.gate(each))), None)
            if gate is None:
                return None
            if isinstance(gate, AnyOfGate):
                block = next((each for each in gate.branches if self._is_lost(task.condition(each))), ())
                if self._before and any(not self._can(self._before, Goal(task.condition(x))) for x in gate.branches):
                    forks = forks or f" Another way for {owners[-1]} was closed already."
                continue
            found = self._of_gate(gate, owners[-1])
            if not isinstance(found, Line | Event):
                return found[0] + _as_chain(owners) + forks, found[1]
            block = found.gates
            owners.append(found.id)

    def _of_gate(self, gate: Gate, owner: str) -> Fault | LineOrEvent:
        """Return the cause; or the source that the gate has lost, if that has lost a gate in its turn."""
        task, project = self._first.task, self._first.project
        if gate.is_only_relationships or (gate.relationships and not gate.facts and not gate.items):
            npc, states = next(iter(allowed_relationships([gate]).items()))
            return self._fallen_out(npc, states, owner)
        if isinstance(gate, UnlessGate):
            closer = _capitalised(step_in_words(self._witness) if self._before else "the start")
            return (
                f"{closer} closes {owner}, whose `unless` holds once {as_moment(gate.block)}.",
                f"Loosen the `unless` of {owner}, or make what closes it wait until {owner} has done its work.",
            )
        if not self._before and (need := self._reasons.needs.lacking(gate)):
            why, cure = self._reasons.needs.explain(need)
            return f"{_capitalised(owner)} needs {need}. {why}", cure
        if cause := self._moved_on(gate, owner):
            return cause
        ways = [way.operator.item for atom in task.gate(gate).atoms() for way in atom.ways]
        sources = list({each.origin: each for each in ways if each and self._first.can_play(each)}.values())
        for item in sorted(sources, key=lambda each: not self._is_gone(task.playing(each))):
            if cause := self._of_source(item, gate, owner, len(sources)):
                return cause
            if self._has_lost_a_gate(item):
                return item
            if found := self._of_exchange(item):
                return found
        tellers = [npc for need in gate.needs for npc in tellers_of(project, need.fact)]
        if cause := self._gone(tellers, f"{owner} needs {gate}, and that"):
            return cause
        for item in sources if gate.items and not self._before else ():
            if (answer := self._first.solver.reach(task.playing(item))).is_ruled_out:
                why, cure = self._reasons.from_search(task.playing(item), answer)
                return f"{_capitalised(owner)} needs {item.id}, which can never play. {why}", cure
        names = listing((each.id for each in sources or sources_of(project, gate)), "or", 4)
        return (
            f"{_capitalised(owner)} needs {gate}, and {f'{names} can no longer bring' if names else 'nothing brings'} "
            "that about.",
            "Add a line or an event that does, and that can always play.",
        )

    def _has_lost_a_gate(self, item: LineOrEvent) -> bool:
        """Return True only the first time, so that a cycle is followed once."""
        if item.origin in self._seen or not any(self._is_lost(self._first.task.gate(each)) for each in item.gates):
            return False
        self._seen.add(item.origin)
        return True

    def _moved_on(self, gate: Gate, owner: str) -> Fault | None:
        """Return the cause, if the last step took a variable away from what the gate asks, or closed its window."""
        state, before, lead = self._state, self._witness.before, f"{_capitalised(owner)} needs {gate}"
        for name in gate.variables:
            if before and before.state.variable(name) != state.variable(name):
                return (
                    f"{lead}. That step makes it {state.variable(name)}, and nothing that can still play mends that. "
                    f"{changed_by(state.project, name)}",
                    f"Add a line or an event that can always change {name} back, or hold that step back until "
                    f"{owner} has done its work.",
                )
        for name, _ in gate.timers:
            if (minutes := state.minutes_since(name)) is not None:
                return (
                    f"{lead}. That window has closed: it played {plural(minutes, 'minute')} ago, and cannot again.",
                    f"Let {name} play again, or give {owner} a way in that has no `under`, with `any_of`.",
                )
        return None

    def _of_exchange(self, item: LineOrEvent) -> Fault | LineOrEvent | None:
        """Return what stops the item or, back along the exchange, the lines that it replies to."""
        task, waiting = self._first.task, [item]
        for each in waiting:
            if rivals := (winning_rivals if self._is_exact else covering_rivals)(self._after, each):
                names, cure = beaten_by(each, rivals, each.id)
                return f"From then on {each.id} always loses to a higher priority, such as {names}.", cure
            prompts = self._first.prompts(each)
            if any(self._can(self._after, task.playing(prompt)) for prompt in prompts):
                continue
            for prompt in (x for x in prompts if x not in waiting and self._first.can_play(x)):
                if is_spent(prompt, self._state):
                    reason = f"{each.id} comes only just after {prompt.id}, which plays once, and has."
                    return reason, f"Let {prompt.id} play again, or give {each.id} another line to reply to."
                if self._has_lost_a_gate(prompt):
                    return prompt
                if cause := self._out_of_touch(prompt):
                    return f"{each.id} comes only just after {prompt.id}. {cause[0]}", cause[1]
                waiting.append(prompt)
        return None

    def _gone(self, npcs: list[Npc], owner: str) -> Fault | None:
        """Return the cause, if none of them can be there again."""
        condition = self._first.task.condition
        if not npcs or any(not npc.gates or self._can(self._after, Goal(condition(npc.gates))) for npc in npcs):
            return None
        npc = next((each for each in npcs if self._first.can_meet(each.gates)), npcs[0])
        failing = tuple(gate for gate in npc.gates if not gate.holds(self._state))
        return (
            f"{_capitalised(owner)} needs {npc.name}, who has gone for good: {why_absent(failing or npc.gates)}.",
            f"Have {npc.name} leave only once that is done, or add a way to it that does not need them.",
        )

    def _of_source(self, item: LineOrEvent, gate: Gate, owner: str, count: int) -> Fault | None:
        after = self._after
        is_closed = any(isinstance(each, UnlessGate) and not after.can_hold(each) for each in item.gates)
        is_used_up = plays_once(item)
        if isinstance(gate, FactGate) and self._state.has_played(item.id) and (is_used_up or is_closed):
            source = f"{item.id}, its only source," if count == 1 else f"its source {item.id}, like the rest,"
            return (
                f"{_capitalised(owner)} needs {gate}, which has faded to {self._state.fact_level(gate.fact)}, "
                f"and {source} cannot play again.",
                f"Have {owner} ask for `played: {item.id}` in place of that level, or let {item.id} play again.",
            )
        if gate.variables and is_used_up and self._state.has_played(item.id):
            return (
                f"{_capitalised(owner)} {gate.explain(self._state)}, and {item.id} plays once, and has. "
                f"{changed_by(after.project, gate.variables[0])}",
                f"Let {item.id} play again, or ask for another value.",
            )
        return self._out_of_touch(item)

    def _out_of_touch(self, item: LineOrEvent) -> Fault | None:
        """Return the cause, if its speakers have gone, have fallen out with the player or cannot be confronted."""
        after = self._after
        if cause := self._gone(after.speakers(item), item.id):
            return cause
        speakers = self._speakers.of(item).relationships if isinstance(item, Line) else {}
        related = after.task.variables.related
        if speakers and not any(self._can(after, Goal(related(*each))) for each in speakers.items()):
            npc, states = next(iter(speakers.items()))
            return self._fallen_out(npc, frozenset(states), item.id)
        if not after.can_answer(item):
            return (
                f"{item.id} answers a confrontation, and the grounds for one are gone.",
                "Give the speaker's secret a source that can play again, or a lie in which they can be caught.",
            )
        return None

    def _fallen_out(self, npc: str, states: frozenset[Relationship], owner: str) -> Fault:
        reach, now, wanted = self._first, self._state.relationship(npc), states_in_words(states)
        name, before = reach.project.name_of(npc), self._witness.before
        since = "That step makes them" if before and before.state.relationship(npc) != now else "They are"
        lead = f"{_capitalised(owner)} needs {name} to be {wanted}. {since} {now}"
        ways = (way for atom in reach.task.variables.related(npc, states).atoms() for way in atom.ways)
        for item in (way.operator.item for way in ways):
            mends = item and dict(item.effects.relationships).get(npc) in states and reach.can_play(item)
            if item and mends and item.origin not in self._seen:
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


def _as_chain(owners: list[str]) -> str:
    """Return why the first of them needed the last, each having waited for the next."""
    first, *rest = owners
    if len(rest) > _MOST_LINKS:
        return f" {_capitalised(first)} needs {rest[0]}, which in the end needs {rest[-1]}."
    return f" {_capitalised(first)} needs {', which needs '.join(rest)}." if rest else ""


def _capitalised(words: str) -> str:
    """Return them fit to start a sentence. An id keeps its case."""
    return f"T{words[1:]}" if words.startswith("the ") else words
