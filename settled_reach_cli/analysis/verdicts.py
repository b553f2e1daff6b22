"""Can this line ever play? A verdict, and its evidence."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.reasons import subject_of
from settled_reach_cli.analysis.sources import sources_behind, waits_for
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.model.blocks import decide_all
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.variables import Fault
from settled_reach_cli.model.wording import did_you_mean, listing, near_miss, plural
from settled_reach_cli.solver.task import Formula
from settled_reach_cli.solver.translation.indexes import MOST_VALUES, is_plain
from settled_reach_cli.solver.witness import Answer, Doubt, Witness

MEND_FIRST = "Mend what `sr lint` reports, and ask again."
_SEE_LINT = "`sr lint` shows where, and what to type."
_MOST_CHECKED = 12  # last steps of one of many long witnesses, that are tried without. Its route was shortened already
_MOST_NAMED = 4


class Verdict(StrEnum):
    REACHABLE = "reachable"
    DORMANT = "dormant"
    DEAD = "dead"
    UNDECIDED = "undecided"


class Proof(NamedTuple):
    line_id: str
    verdict: Verdict
    reason: str
    help: str = ""
    witness: Witness | None = None

    @property
    def length(self) -> int:
        """Return how many steps the witness has."""
        return self.witness.length + 1 if self.witness else 0

    def as_scenario(self) -> dict[str, Any] | None:
        """Return a scenario that ends with the line playing."""
        return self.witness.as_scenario(f"why-{self.line_id}", {"line": self.line_id}) if self.witness else None


def unreadable(line_id: str) -> Proof:
    return Proof(line_id, Verdict.DEAD, "It has an error, so it cannot be read.", _SEE_LINT)


def _past_a_limit(answer: Answer, asked: Iterable[Formula]) -> Fault | None:
    """Return the limit, if the question or what the search followed waits on something too long to follow."""
    followed = (operator.condition for each in answer.variables for operator in each.sources())
    atoms = (atom for formula in chain(asked, followed) for atom in formula.atoms())
    for kind, name, *_ in (atom.variable.key for atom in atoms if atom.variable.is_hidden):
        if kind == "clock":
            return (
                f"It turns on the time since {name}, and a search follows a clock for only {MOST_VALUES:,} minutes.",
                f"Keep each `since` and `cooldown` on {name} to {MOST_VALUES:,} minutes or fewer.",
            )
        if kind == "variable":
            return (
                f"It turns on {name}, and a search follows a counter of only {MOST_VALUES:,} values.",
                f"Narrow the `range` of {name}. If game code sets it, mark it `external: true`.",
            )
    return None


def conditions_behind(reach: Reach, items: Iterable[LineOrEvent]) -> Iterator[Formula]:
    """Yield what it takes for each to play, and for all that it waits on to."""
    return (x for item in items for each in sources_behind(reach.project, item) for x in reach.task.conditions(each))


def in_doubt(answer: Answer, asked: Iterable[Formula] = ()) -> Fault:
    """Return what was too large for the solver, and what would make it smaller."""
    if answer.doubt == Doubt.UNSURE and (limit := _past_a_limit(answer, asked)):
        return limit
    names = dict.fromkeys(str(each.key[1]) for each in answer.variables if each.key[0] in ("played", "fact"))
    among = f"{plural(len(names), 'line or fact', 'lines and facts')}"
    among += f", such as {listing(list(names)[:_MOST_NAMED])}" if names else ""
    smaller = "fewer of those that close each other, or that need a level which fades."
    if answer.doubt == Doubt.BUDGET:
        return f"The budget ran out in a search of {among}.", f"A larger `--budget` may settle it. So may {smaller}"
    if answer.doubt == Doubt.MEMORY:
        return f"There is not the memory to search {among}.", f"It would take {smaller}"
    return (
        "It turns on the exact course of gossip, or on which of many speakers says a line, and the search only "
        "bounds those.",
        "Give what it waits on a line or an event of its own.",
    )


class Decision(NamedTuple):
    verdict: Verdict
    reach: Reach  # whose answer it is
    answer: Answer


def decide(analysis: Analysis, reaches: Iterable[Reach], ask: Callable[[Reach], Answer]) -> Decision:
    """Return the first answer that is not a no, from a reach under each of `analysis.profiles`; or else the last."""
    for reach in reaches:
        answer = ask(reach)
        if answer.witness:
            return Decision(Verdict.REACHABLE if reach.profile == analysis.profile else Verdict.DORMANT, reach, answer)
        if answer.doubt:
            return Decision(Verdict.UNDECIDED, reach, answer)
    return Decision(Verdict.DEAD, reach, answer)


class Verdicts:
    """Under one profile, for one character or for anyone. A verdict alone costs far less than a proof."""

    def __init__(self, analysis: Analysis, character: str | None = None, budget: int | None = None) -> None:
        self.analysis, self.character, self.project = analysis.strict, character, analysis.project
        self._budget, self._profiles = budget, analysis.profiles
        self._found: dict[tuple[Origin, str], Decision] = {}
        self._ready: dict[tuple[Reach, tuple[Gate, ...]], Answer] = {}
        names = dict(self.project.unread_lines)
        self.unreadable = [unreadable(name) for name in names if name not in self.project.lines_by_id]

    def verdict(self, item: LineOrEvent) -> Verdict:
        return self.verdict_for(item, self.character)

    def verdict_for(self, item: LineOrEvent, character: str | None) -> Verdict:
        hearers = self.analysis.hearers(item, character)
        if not hearers or (isinstance(item, Line) and misnaming(self.project, item)):
            return Verdict.DEAD
        if item.needs and item.gates == item.needs and self._waits_only_for_gates(item):
            reach = self.analysis.reaches(budget=self._budget)[hearers[0]]
            if not reach.skips(item) and reach.solver.surely_reaches(reach.task.condition(item.gates)):
                return Verdict.REACHABLE
        return self._best(item, hearers, True).verdict

    def dead_among(self, lines: Sequence[Line]) -> set[Origin]:
        """Return where those stand that can never play for anyone."""
        return {line.origin for line in lines if self.verdict_for(line, None) == Verdict.DEAD}

    def prove(self, line: Line, character: str | None = None) -> Proof:
        """Return the proof for one line, whose witness has no step that could be left out."""
        return self._proof(line, character or self.character, False)

    def proof_for(self, line: Line, character: str | None) -> Proof:
        """Return the proof for one of many lines. In a large story its witness may be longer than it need be."""
        return self._proof(line, character, True)

    @cached_property
    def proofs(self) -> dict[Origin, Proof]:
        return {line.origin: self.proof_for(line, self.character) for line in self.project.lines}

    def _best(self, item: LineOrEvent, hearers: list[str], is_one_of_many: bool) -> Decision:
        """For a plain line, its witness may end just before the line."""
        analysis, found = self.analysis, []
        for name in hearers:
            if (item.origin, name) not in self._found or not is_one_of_many:
                reaches = (analysis.reaches(each, budget=self._budget)[name] for each in self._profiles)
                self._found[item.origin, name] = decide(analysis, reaches, partial(self._ask, item, is_one_of_many))
            found.append(self._found[item.origin, name])
            if found[-1].verdict == Verdict.REACHABLE:
                return found[-1]
        worst_last = (Verdict.UNDECIDED, Verdict.DORMANT, Verdict.DEAD)
        return min(found, key=lambda each: (worst_last.index(each.verdict), not each.answer.variables))

    def _ask(self, item: LineOrEvent, is_one_of_many: bool, reach: Reach) -> Answer:
        """Many lines wait for the same facts, or for none, and game code can see to the rest."""
        if reach.skips(item):
            return Answer()
        if is_one_of_many and self._waits_only_for_gates(item):
            key, gates = (reach, item.gates), reach.task.condition(item.gates)
            if key not in self._ready:
                self._ready[key] = reach.ask(gates, True)
            # A thought in the same step may have closed the gates again.
            if (near := self._ready[key].witness) and gates.holds(near.state):
                return self._ready[key]
        return reach.solver.reach(reach.task.playing(item), is_one_of_many)

    def _waits_only_for_gates(self, item: LineOrEvent) -> bool:
        """Return whether it is a plain line, which a step can name and someone can say."""
        if not isinstance(item, Line) or not is_plain(item, self.project):
            return False
        is_guessed = "npcs" in self.project.inferred and item.when.location
        is_named = self.project.lines_by_id[item.id] is item
        return is_named and not is_guessed and not self.analysis.speakers.conflict(item)

    def _proof(self, line: Line, character: str | None, is_one_of_many: bool) -> Proof:
        if misnamed := misnaming(self.project, line):
            return Proof(line.id, Verdict.DEAD, *misnamed)
        hearers = self.analysis.hearers(line, character)
        if not hearers:
            return Proof(line.id, Verdict.DEAD, f"It is only for the {line.when.character}.")
        verdict, reach, answer = best = self._best(line, hearers, is_one_of_many)
        goal = reach.task.playing(line)
        if answer.witness and not any(item.id == line.id for item, _ in answer.witness.played()):
            done = reach.solver.finish(goal, answer.witness)
            answer = Answer(done) if done else reach.solver.reach(goal, is_one_of_many)
        if witness := answer.witness:
            since = max(0, witness.length - _MOST_CHECKED) if is_one_of_many else 0
            witness = reach.solver.shortest(goal, witness, since if since > _MOST_CHECKED else 0)
            if verdict == Verdict.REACHABLE:
                reason = f"The {reach.character} can reach it in {plural(witness.length, 'step')}."
                return Proof(line.id, verdict, reason, "", witness)
            cause = self.analysis.cause_among(line, hearers)
            reason = cause.message if cause else "It can play only once the game plays greetings."
            return Proof(line.id, verdict, reason, cause.help if cause else "", witness)
        if answer.doubt:
            return Proof(line.id, Verdict.UNDECIDED, *why_undecided(self.analysis, reach, line, answer))
        if (cause := self.analysis.cause_among(line, hearers)) and not cause.is_dormant:
            return Proof(line.id, Verdict.DEAD, cause.message, cause.help)
        tried = (self._found[line.origin, name] for name in hearers)
        _, reach, answer = next((each for each in tried if each.reach.can_play(line)), best)
        return Proof(line.id, Verdict.DEAD, *self.analysis.reasons(reach).from_search(reach.task.playing(line), answer))


def why_undecided(analysis: Analysis, reach: Reach, item: LineOrEvent, answer: Answer) -> Fault:
    """Return the reason and the cure. A fault in the content comes before a limit of the solver's."""
    project = analysis.project
    for each in sources_behind(project, item) if answer.doubt == Doubt.UNSURE else ():
        every = waits_for(project, each)
        parts = [part for part, helps in every if helps]
        for part, _ in every:
            for name in part.variables:
                if name not in project.variables and _may_be_unread(project, name):
                    return f"It waits on {name}, which cannot be read.", MEND_FIRST
            if mistake := part.fault(project.variables):
                return f"{'' if each is item else f'It waits on {each.id}. '}{mistake[0]}", mistake[1]
        for name in (name for part in parts for name in part.items if not project.items_named(name)):
            fault = "cannot be read" if _may_be_unread(project, name) else "is no line or event"
            return f"It waits on {name}, which {fault}.", MEND_FIRST
        for need in (need for part in parts for need in part.needs if need.fact in analysis.doubted):
            return f"It waits on {need}, and something that cannot be read may grant it.", MEND_FIRST
        if not isinstance(each, Line):
            continue
        if project.lines_by_id[each.id] is not each:
            reason = f"Two lines have the id {each.id}, and a playthrough can name only the first."
            return reason, "Give one of them another id."
        if misnamed := misnaming(project, each):
            return f"It waits on {each.id}. {misnamed[0]}", misnamed[1]
        for npc in project.speakers_of(each) if each.when.outcome else ():
            for secret in (secret for secret in npc.secrets if secret not in project.facts):
                return f"It waits on {npc.name}'s secret {secret}, which is not in the catalog.", MEND_FIRST
        for npc in (npc for npc in project.speakers_of(each) if not npc.declared):
            what = subject_of(each, item)
            cure = "Give them an entry under `npcs:`; `sr init --adopt` starts one."
            if each.when.outcome:
                unknown = f"nothing says what {npc.name}'s tolerance and secrets are"
                return f"{what} answers a confrontation, and {unknown}.", cure
            if each.when.location and not npc.goes_to(each.when.location):
                return f"{what} plays at {each.when.location}, and nothing says that {npc.name} goes there.", cure
    if answer.doubt == Doubt.UNSURE and project.unread:
        return "Something that cannot be read may open it.", MEND_FIRST
    return in_doubt(answer, conditions_behind(reach, [item]))


def _may_be_unread(project: Project, name: str) -> bool:
    return project.has_unopened_file or any(name == each.id or name in each.words for each in project.unread)


def misnaming(project: Project, line: Line) -> Fault | None:
    """Return the fault and the cure, if a name that stands for nothing keeps the line from playing."""
    when = line.when
    # A slip in an `unless`, or in one block of an `any_of`, need not stop the line.
    faults = {part: fault for gate in when.gates for part, _ in gate.parts if (fault := _unknown_in(project, part))}
    if faults and decide_all(when.gates, lambda part: False if part in faults else None) is False:
        return next(iter(faults.values()))
    misplaced = [_misplaced_reply(project, line, name) for name in when.replies_to]
    if misplaced and all(misplaced):
        return misplaced[0]
    fault = _unknown("NPC", [when.npc], project.npcs) or _unknown("character", [when.character], project.characters)
    if fault:
        return fault
    triggers = project.known["trigger"]
    if when.trigger and when.trigger not in triggers and (meant := near_miss(when.trigger, triggers)):
        return f"The game never raises `{when.trigger}`.", f"Did you mean `{meant}`?"
    if not when.trigger and not when.lacks and not when.npc and not project.speakers_of(line):
        return f"No NPC has the role {when.role}, so nobody says it.", "Correct the role, or give it to an NPC."
    return None


def _misplaced_reply(project: Project, line: Line, name: str) -> Fault | None:
    prompt = project.lines_by_id.get(name)
    if project.is_in_doubt(name) or project.can_reply(line, name):
        return None
    if prompt is None:
        return _unknown("line", [name], project.lines_by_id)
    if line.can_follow(prompt):
        others = listing((npc.name for npc in project.speakers_of(line)), "or", 3)
        return f"It replies to {name}, which is never said in an encounter with {others}.", "Give both the same NPC."
    if line.when.by_player:
        return f"It replies to {name}, but an option replies only to an NPC's line.", "Name the line that it answers."
    return (
        f"It replies to {name}, but an NPC's line replies only to an option.",
        f"Name a line that has `speaker: player`. To come some time after it, ask for `played: {name}`.",
    )


def _unknown_in(project: Project, part: Gate) -> Fault | None:
    is_unread = any(name not in project.variables and _may_be_unread(project, name) for name in part.variables)
    if not is_unread and (fault := part.fault(project.variables)) and part.never_holds(project.variables):
        return fault
    for name in part.items:
        if not project.items_named(name) and not _may_be_unread(project, name):
            return _unknown("line or event", [name], {*project.lines_by_id, *project.events})
    return _unknown("fact", part.facts, project.facts) or _unknown("NPC", part.npcs, project.npcs)


def _unknown(kind: str, names: Iterable[str | None], known: Collection[str]) -> Fault | None:
    for name in names:
        if name and name not in known:
            return f"It names the {kind} {name}, and there is none.", did_you_mean(name, known, _SEE_LINT)
    return None
