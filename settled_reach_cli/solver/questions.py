"""The four questions that the rest of `sr` may ask, from the start or from any state.

Can this come about, and how? `reach`. If not, what is the smallest reason? `reason`. Can it be lost for good, and by
which step? `lose`. What does every way to it pass through? `landmarks`.

`arranged` asks for no playthrough: it changes a state directly, until some gates hold and others do not.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import chain, takewhile
from math import inf

from settled_reach_cli.engine.state import Mind, State
from settled_reach_cli.engine.step import start
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import PLAYER
from settled_reach_cli.solver.exact import Budget, OutOfBudgetError, TooLargeError, ask
from settled_reach_cli.solver.planner import Planner, Walk, choosing
from settled_reach_cli.solver.relaxed import Landmarks, Relaxed
from settled_reach_cli.solver.slicing import Encoding, Move, Plan, Slice
from settled_reach_cli.solver.task import (
    FALSE,
    TRUE,
    AllOf,
    Atom,
    Formula,
    GaveUpError,
    Operator,
    Variable,
    Way,
    all_of,
    any_of,
    image,
    satisfy,
    values_in,
)
from settled_reach_cli.solver.translation.variables import FOR_LINES, Variables
from settled_reach_cli.solver.witness import Answer, Doubt, Goal, Witness, shortened

GateValues = Mapping[Gate, bool]  # whether each must hold
_FIRST_SIZE = 24  # variables in the first slice. Each one after has twice as many
_SIZES_ON_TRUST = 3  # slices that stop at what can always be brought about
_LEMMA_TRIES = 4_000
_MOST_EARLY = 3  # landmarks that are tried for an earlier loss
_MOST_BLAMED = 8  # branches of one disjunction
_MOST_SEEDS = 32
_MOST_KEPT = 4  # solvers for later states, since questions about one come in a row
_MOST_QUESTIONS = 60  # to find a smallest reason


class Solver:
    """For the playthroughs that go on from one state. Its questions share their work."""

    def __init__(self, state: State, budget: int | None = None, keeps_to_story: bool = False) -> None:
        self.root, self.relaxed, self.budget = Witness(state, keeps_to_story), Relaxed(state), budget
        self._dead: dict[Formula, Answer] = {}  # the atoms that took a search to rule out
        self._ways_round: dict[frozenset[Atom], Planner] = {}  # by the atoms that they avoid
        self._settable: dict[Formula, bool] = {}  # whether game code can always make it hold
        self._is_secure: dict[Formula, bool] = {}  # whether it can be brought about from every state
        self._later = lru_cache(_MOST_KEPT)(lambda witness: Solver(witness.state, budget, witness.keeps_to_story))

    def at(self, witness: Witness) -> "Solver":
        """Return the solver for where the witness ends."""
        return self if witness.state is self.relaxed.state else self._later(witness)

    def afresh(self, share: int = 1) -> "Solver":
        """Return a solver for the same state that has learned nothing, with one such share of the budget."""
        return Solver(self.relaxed.state, Budget(self.budget).left // share, self.root.keeps_to_story)

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self.relaxed, self.root, self._search_for_route)

    def _planner_round(self, before: Formula) -> Planner:
        """Return a planner whose routes take no way that is sure to make the formula hold."""
        avoided = frozenset(each for each in before.branches if isinstance(each, Atom))
        masks = {each.variable: each.mask for each in avoided}

        def ways(atom: Atom) -> Iterator[Way]:
            for way in atom.ways:
                after = [(each, image(table, each.everything)) for each, table in way.operator.results.items()]
                if all(values & ~masks.get(each, 0) for each, values in [(atom.variable, atom.mask), *after]):
                    yield way

        if avoided not in self._ways_round:
            self._ways_round[avoided] = Planner(Relaxed(self.root.state, ways=ways), self.root, lambda atom: None)
        return self._ways_round[avoided]

    def may_come_before(self, formula: Formula, needs: Iterable[Formula]) -> bool:
        """Return False if every way to each need makes a part of the formula hold. That needs no search."""
        return any(map(self._planner_round(formula).relaxed.is_possible, needs))

    def landmarks(self, wanted: Callable[[Variable], Iterable[int]], only_needs: bool = False) -> Landmarks:
        return Landmarks(self.relaxed, wanted, only_needs)

    def may_reach(self, goal: Goal) -> bool:
        """Return False if the relaxed pass rules it out. That is quick, and needs no search."""
        relaxed = self.relaxed
        needs = [need for need in goal.needs if relaxed.is_possible(need)]
        if goal.before is not FALSE:
            is_held = goal.before.holds(relaxed.state)
            needs = [need for need in needs if not is_held and not self._comes_first(goal.before, need)]
        if goal.after is not TRUE and needs:
            return any(later.is_possible(need) for later in self._passes_after(goal.after) for need in needs)
        return bool(needs)

    def _comes_first(self, formula: Formula, need: Formula) -> bool:
        """Return whether the formula is sure to have held by the time that the need does."""
        if isinstance(formula, Atom) and self.relaxed.landmarks.precedes(formula, need):
            return True
        return not self.relaxed.can_hold_after(all_of(need, ~formula), need)

    def _passes_after(self, formula: Formula) -> Iterator[Relaxed]:
        """Yield relaxed passes that between them start from every state in which the formula first holds."""
        relaxed = self.relaxed
        if formula.holds(relaxed.state):
            yield relaxed
        elif isinstance(formula, Atom) and not formula.variable.setter:
            yield from (relaxed.after(need, operator) for operator, need in formula.ways if relaxed.can(need))
        elif not isinstance(formula, AllOf | Atom):
            yield from (later for part in formula.parts for later in self._passes_after(part))
        elif relaxed.is_possible(formula):
            yield relaxed.after(formula)

    def reach(self, goal: Goal, is_one_of_many: bool = False) -> Answer:
        """The witness may have steps that it does not need, and among many may be long. See `shortest`."""
        if not self.may_reach(goal):
            return Answer()
        if witness := self._planner.reach(goal, is_one_of_many):
            return Answer(witness)
        if goal.before is not FALSE:
            if not self.may_come_before(goal.before, goal.needs):
                return Answer()
            if witness := self._planner_round(goal.before).reach(goal, is_one_of_many):
                return Answer(witness)
        return self._search(goal) if self.may_reach(goal) else Answer()

    def surely_reaches(self, formula: Formula) -> bool:
        """Return True only if it can come to hold. Many such questions cost far less than a witness for each."""
        return self._planner.goes_on_to(formula)

    def finish(self, goal: Goal, near: Witness) -> Witness | None:
        """Return the witness gone on to the goal, if a short walk gets there."""
        return next(filter(None, (self._planner.finish(near, goal, each) for each in goal.sources)), None)

    @staticmethod
    def shortest(goal: Goal, witness: Witness, since: int = 0) -> Witness:
        """Return the witness with no step, after the first `since`, that could be left out."""
        return shortened(witness, partial(goal.first_met, since=max(0, since - 1)), since)

    def _search_for_route(self, atom: Atom) -> Witness | None:
        answer = self._search(Goal(atom)) if self.relaxed.can(atom) else Answer(doubt=Doubt.UNSURE)
        if answer.is_ruled_out:
            self._dead[atom] = answer
            self.relaxed.rule_out(atom)
        return answer.witness and self.shortest(Goal(atom), answer.witness)

    def _slice(self, goal: Goal, size: float, first: Collection[Variable], is_all: bool = False) -> Slice:
        """Return the slice for the goal. If `first` `is_all`, it has no other variable."""
        finals = [each for each in goal.writers() if each.item is goal.item]
        seeds = [goal.condition, goal.before, goal.after]
        return Slice(self.relaxed, seeds, finals, size=size, first=first, only=first if is_all else None)

    def _search(self, goal: Goal) -> Answer:
        """Search ever larger slices, until one rules the goal out or has a plan that the engine can follow."""
        budget, blamed, size = Budget(self.budget), dict[Variable, None](), _FIRST_SIZE
        while True:
            part = self._slice(goal, size + len(blamed), blamed)
            try:
                plan = self._plan_to(goal, part, budget)
            except OutOfBudgetError as error:
                return _undecided(error, part)
            if plan is None:
                return Answer(variables=list(part.variables))
            count = len(blamed)
            for witness in self._replays(plan, part, goal, blamed):
                if done := goal.first_met(witness):
                    return Answer(done)
            if part.is_whole:
                return Answer(doubt=Doubt.UNSURE, variables=list(part.variables))
            size += size if len(blamed) == count else size // 4

    def _plan_to(self, goal: Goal, part: Slice, budget: Budget) -> Plan | None:
        if goal.item and not part.finals:
            return None
        encoding = Encoding(part)
        plan = ask("reach", encoding.problem(goal.before, goal.after, goal.condition), budget).plan
        return None if plan is None else encoding.decoded(plan)

    def _replays(self, plan: Plan, part: Slice, goal: Goal, blamed: dict[Variable, None]) -> Iterator[Witness]:
        """Yield the plan as the engine plays it, and add to `blamed` the hidden variables that stand in its way."""
        formulas = [*(operator.condition for operator, _, _ in plan), goal.after, goal.condition]
        needs = [atom for formula in formulas for atom in self.relaxed.needs(formula)]
        hidden = [each for each in needs if each.variable not in part.variables and not each.variable.is_fleeting]
        hidden = [each for each in hidden if not each.variable.is_local]
        far = self._planner.reach(Goal(all_of(*hidden), before=goal.before)) if hidden else None
        if hidden and not far:
            blamed.update(dict.fromkeys(each.variable for each in hidden))
        for at in filter(None, [far, self._root_for(plan)]):
            walk = Walk(self.relaxed, goal, tries=150 + 20 * len(plan))
            with suppress(OutOfBudgetError):
                joins = False
                for move, forced in _in_steps(plan):
                    if not (after := self._follow(walk, at, move, forced, joins)):
                        blamed.update(dict.fromkeys(_unmet(move[0].condition, at.state)))
                        break
                    at, joins = after, bool(move[1]) and not forced and (joins or after is not at)
                    # What was to happen by itself, and did not, was kept from it by something that the search hid.
                    for each in (x for x in forced if x.item and not at.state.has_played(x.item.id)):
                        blamed.update(dict.fromkeys(_unmet(each.condition, at.state)))
                else:
                    blamed.update(dict.fromkeys(_unmet(goal.condition, at.state)))
                    yield walk.achieve(at, goal.condition) or at
            if walk.arrived:
                yield walk.arrived

    def _root_for(self, plan: Plan) -> Witness:
        """Return the start, with a seed that draws what the plan has happen before its first step."""
        wanted = [each.item.id for each, _, _ in takewhile(lambda move: move[0].is_forced, plan) if each.item]
        first, keeps_to_story = self.root.first_state, self.root.keeps_to_story
        roots = chain([self.root], (Witness(first._replace(seed=x), keeps_to_story) for x in range(_MOST_SEEDS)))
        return next((each for each in roots if all(map(each.state.has_played, wanted))), self.root)

    @staticmethod
    def _follow(walk: Walk, at: Witness, move: Move, forced: list[Operator], joins: bool) -> Witness | None:
        operator, variable, value = move
        if operator.is_forced:  # at the start
            return at
        ready = walk.achieve(at, operator.condition)
        if ready and variable and variable.read(ready.state) != value:
            done = walk.set(ready, {variable: value}, joins)
            return done and choosing(done, forced)
        return ready and walk.take(ready, operator, forced)

    def reason(self, goal: Goal, ruled_out: Answer) -> list[Variable]:
        """Return few variables that are enough for a search to rule out the goal, or what it waits on."""
        if not ruled_out.variables and (atom := self._dead_need(goal)):
            return self.afresh().reason(Goal(atom), self._dead[atom])
        kept = [each for each in ruled_out.variables if not each.is_local]
        budget, width, asked = Budget(self.budget), max(1, len(kept) // 4), 0
        with suppress(OutOfBudgetError):
            while width:
                for end in range(len(kept), 0, -width):
                    rest = kept[: max(0, end - width)] + kept[end:]
                    asked += 1
                    if asked > _MOST_QUESTIONS:
                        return kept
                    if self._plan_to(goal, self._slice(goal, inf, rest, is_all=True), budget) is None:
                        kept = rest
                width //= 2
        return kept

    def _dead_need(self, goal: Goal) -> Formula | None:
        found = dict.fromkeys([*(each.condition for each in goal.sources), goal.condition])
        waiting = list(found)
        for formula in waiting:
            if formula in self._dead:
                return formula
            parts = [way.need for way in formula.ways] if isinstance(formula, Atom) else formula.parts
            new = [each for each in parts if each not in found and not self.relaxed.can(each)]
            found.update(dict.fromkeys(new))
            waiting += new
        return None

    def _is_lost(self, goal: Formula, witness: Witness, until: Formula = FALSE) -> bool:
        """Return True only if neither formula has held in the witness, and the goal never can after it."""
        return not witness.has_held(any_of(goal, until)) and self.at(witness).reach(Goal(goal)).is_ruled_out

    def lose(self, goal: Formula, until: Formula = FALSE) -> Answer:
        """The witness ends on the step that loses the goal, has none that it could do without, and is an early one.

        A loss does not count if `until` has held by the end of that step.
        """
        if self.root.has_held(any_of(goal, until)):
            return Answer()
        if not self.relaxed.is_possible(goal):
            return Answer(self.root)
        self._find_secure(goal)
        if any(self._is_secure.get(part) for part in goal.branches):
            return Answer()
        answer = self._search_for_loss(goal, goal)
        if answer.is_ruled_out and isinstance(goal, Atom) and goal.is_permanent:
            self._is_secure[goal] = True
        if not answer.is_ruled_out:
            early = (self._search_for_loss(each, goal, _SIZES_ON_TRUST) for each in self._weak_landmarks(goal))
            answer = next((each for each in early if each.witness), answer)
            if until is not FALSE and (not answer.witness or answer.witness.has_held(until)):
                answer = self._search_for_loss(goal, goal, until=until)
        return Answer(self._shortest_loss(goal, answer.witness, until)) if answer.witness else answer

    def _find_secure(self, goal: Formula) -> None:
        """Try each rising atom on the way to the goal, so that a search for it can stop at those that are secure.

        One that is not plainly so waits until the lines and events near it have been tried.
        """
        secure, put_off = self._is_secure, set()

        def latest_first(formula: Formula) -> list[Atom]:
            links = self.relaxed.chain(formula, lambda atom: atom in secure or atom in put_off)
            return [atom for atom in reversed(links) if atom.is_rising]

        waiting = latest_first(goal)
        while waiting:
            atom = waiting.pop()
            if atom in secure:
                continue
            if all(self._needs_the_insecure(way.need) for way in atom.ways):
                secure[atom] = False
            elif self._is_plainly_secure(atom):
                secure[atom] = True
            elif atom in put_off or not atom.is_permanent:
                secure[atom] = atom.is_permanent and self._keeps(atom)
            else:
                put_off.add(atom)
                waiting.append(atom)
                near = Slice(self.relaxed, [atom], size=_FIRST_SIZE, is_assumed=self._is_assumed).atoms
                for each in near:
                    if each.is_rising and each.variable.is_milestone:
                        waiting += latest_first(each)

    def _needs_the_insecure(self, formula: Formula) -> bool:
        if isinstance(formula, Atom):
            return self._is_secure.get(formula) is False and formula.is_permanent
        return (any if isinstance(formula, AllOf) else all)(map(self._needs_the_insecure, formula.parts))

    def _shortest_loss(self, goal: Formula, lost: Witness, until: Formula = FALSE) -> Witness:
        """Return a witness that ends on the step that loses the goal, and has none that it could do without."""

        def up_to_the_loss(witness: Witness) -> Witness | None:
            if not self._is_lost(goal, witness, until):
                return None
            while witness.before and self._is_lost(goal, witness.before):
                witness = witness.before
            return witness

        return shortened(up_to_the_loss(lost) or lost, up_to_the_loss)

    def _weak_landmarks(self, goal: Formula) -> list[Atom]:
        """Return the earliest atoms that every way to the goal needs, and that may be lost."""
        weak = [atom for atom in self.relaxed.chain(goal, self._is_assumed) if atom.is_rising and atom is not goal]
        masks = {atom.variable: [atom.mask] for atom in reversed(weak)}
        landmarks = self.landmarks(lambda variable: masks.get(variable, ()))
        return [atom for atom in weak if landmarks.precedes(atom, goal)][:_MOST_EARLY]

    def _is_assumed(self, atom: Atom, may_wait: bool = False) -> bool:
        return bool(self._is_secure.get(atom)) and (not may_wait or atom.is_permanent)

    def _search_for_loss(
        self, needed: Formula, goal: Formula, most_sizes: float = inf, until: Formula = FALSE
    ) -> Answer:
        """Search for a way to lose what is needed, such that the goal is then lost."""

        def is_assumed(atom: Atom, may_wait: bool = False) -> bool:
            # `until` may come to hold on the way to a secure atom, and so hide a loss that came before.
            return until is FALSE and self._is_assumed(atom, may_wait)

        budget, blamed, size, round_ = Budget(self.budget), dict[Variable, None](), _FIRST_SIZE, 0
        while round_ < most_sizes:
            round_, is_trusting, count = round_ + 1, round_ < _SIZES_ON_TRUST and until is FALSE, len(blamed)
            stops_at = is_assumed if is_trusting else lambda atom: False
            part = Slice(self.relaxed, [needed, until], size=size + len(blamed), first=blamed, is_assumed=stops_at)
            try:
                for may_wait in (False, True):
                    encoding = Encoding(part, partial(is_assumed, may_wait=may_wait))
                    result = ask("lose", encoding.problem(until, TRUE, needed, may_wait), budget)
                    if result.is_ruled_out:
                        return Answer()
                    if result.plan is not None:
                        break
            except OutOfBudgetError as error:
                return _undecided(error, part)
            if result.plan is not None:
                avoiding = Goal(before=any_of(goal, until))
                for witness in self._replays(encoding.decoded(result.plan), part, avoiding, blamed):
                    if self._is_lost(goal, witness, until):
                        return Answer(witness)
            if part.is_whole and not is_trusting:
                break
            round_ = max(round_, _SIZES_ON_TRUST) if part.is_whole and most_sizes == inf else round_
            size += size if len(blamed) == count else size // 4
        return Answer(doubt=Doubt.UNSURE, variables=list(part.variables))

    def _keeps(self, atom: Atom) -> bool:
        """Return True only if a small slice shows that the lasting atom can always be brought about."""
        for size, may_wait in ((_FIRST_SIZE, False), (2 * _FIRST_SIZE, True)):
            is_assumed = partial(self._is_assumed, may_wait=may_wait)
            part = Slice(self.relaxed, [atom], size=size, is_assumed=is_assumed)
            problem = Encoding(part, is_assumed).problem(FALSE, TRUE, atom, may_wait)
            with suppress(OutOfBudgetError):
                if ask("keep", problem, Budget(min(_LEMMA_TRIES, Budget(self.budget).left))).is_ruled_out:
                    return True
            if part.is_whole and not any(each.reactions and not each.is_fleeting for each in part.variables):
                break
        return False

    def _is_plainly_secure(self, goal: Atom) -> bool:
        """Return True only if some way to it needs nothing but secure atoms, and what the game can always set.

        No time passes on such a way, so any number of secure atoms can be had together, even those that fade.
        """
        relaxed, operators = self.relaxed, {way.operator for way in goal.ways}

        def is_given(atom: Atom) -> bool:
            if self._is_assumed(atom) or not relaxed.can(~atom):
                return True
            # Such as that a `once` line has not played: it holds for as long as the goal does not.
            ways = (way for opposite in (~atom).atoms() for way in opposite.ways)
            is_undone_with_it = all(each in operators and goal.variable in each.results for each, _ in ways)
            return goal.is_permanent and atom.holds(relaxed.state) and is_undone_with_it

        def rest(formula: Formula) -> Formula:
            if isinstance(formula, Atom):
                return formula if formula.variable.setter else TRUE if is_given(formula) else FALSE
            parts = formula.parts if isinstance(formula, AllOf) else formula.parts[:_MOST_BLAMED]
            return formula.with_parts(map(rest, parts))

        for operator, need in goal.ways:
            if operator.is_sure and not operator.is_forced and goal.variable in operator.results and relaxed.can(need):
                with suppress(GaveUpError):
                    chosen = satisfy(rest(need), lambda variable: None, lambda atom: 1)
                    if chosen is not None and all(self._can_always_set(*each) for each in chosen.items()):
                        return True
        return False

    def _can_always_set(self, variable: Variable, mask: int) -> bool:
        """Return True only if game code can give it such a value until the story sets it, and it sets no other."""
        setter, key = variable.setter, variable.within(mask)
        if key not in self._settable:
            others = [each for each in variable.sources() if each is not setter and self.relaxed.can(each.condition)]
            tables = (table for each in others for _, table in each.changes(variable) if table)
            is_open = variable.can_be_set(self.root.state) or key.holds(self.root.state)
            self._settable[key] = is_open and not any(image(table, variable.everything) & ~mask for table in tables)
        return self._settable[key]


def _undecided(error: Exception, part: Slice) -> Answer:
    return Answer(None, Doubt.MEMORY if isinstance(error, TooLargeError) else Doubt.BUDGET, list(part.variables))


def _in_steps(plan: Plan) -> list[tuple[Move, list[Operator]]]:
    """Return the moves that are not forced, each with the forced ones that follow it."""
    steps: list[tuple[Move, list[Operator]]] = []
    for move in plan:
        if move[0].is_forced and steps:
            steps[-1][1].append(move[0])
        else:
            steps.append((move, []))
    return steps


def _unmet(formula: Formula, state: State) -> Iterator[Variable]:
    """Yield the variables that keep the formula from holding."""
    if not formula.holds(state):
        if isinstance(formula, Atom) and not formula.variable.is_local:
            yield formula.variable
        for part in formula.parts if isinstance(formula, AllOf) else formula.parts[:_MOST_BLAMED]:
            yield from _unmet(part, state)


def arranged(state: State, wanted: GateValues, kept: GateValues | None = None) -> State | None:
    """Return a near state in which both are met, if one is found. Only what the `wanted` gates read is changed."""
    kept = kept or {}
    goal = _formula(state.project, wanted)
    free = {atom.variable for atom in goal.atoms()}

    def domain(variable: Variable) -> int:
        return variable.everything if variable in free else 1 << variable.read(state)

    try:
        both = all_of(goal, _formula(state.project, kept))
        choice = satisfy(both, lambda variable: variable.read(state), lambda atom: not atom.holds(state), domain)
    except GaveUpError:
        return None
    for variable, mask in (choice or {}).items():
        now = variable.read(state)
        if not mask >> now & 1:
            assert variable.put, f"The solver cannot put {variable} into a state."
            state = variable.put(state, min((abs(value - now), value) for value in values_in(mask))[1])
    # One change can bring another, as knowing someone directly means having seen them.
    is_met = all(gate.holds(state) == value for each in (wanted, kept) for gate, value in each.items())
    return state if is_met else None


def satisfied(state: State, gate: Gate) -> State:
    """Return a near state in which the gate holds; or this one, if none is found."""
    return state if gate.holds(state) else arranged(state, {gate: True}) or state


def _formula(project: Project, values: GateValues) -> Formula:
    translate = project.cached(_variables).gate
    return all_of(*[translate(gate) if value else ~translate(gate) for gate, value in values.items()])


def _variables(project: Project) -> Variables:
    """The character starts with nothing, so that no gate is taken to hold for good."""
    return Variables(start(project)._replace(project=project).with_mind(PLAYER, Mind()), FOR_LINES, lambda *_: ())
