"""A lie, deflection or denial can still play after its teller has confessed.

A confession is a line of the teller's that grants a fact that contradicts the lie, or one of their own `secrets` at
`knows_details`. `outcome: confess` counts by itself only where the teller has no such line. A `deflect` or `deny` line
of an NPC who has a lie is covered too, unless it waits on the confession. It fires only if the solver finds a
playthrough that has the confession and then the line. As for promises, game code does not undo what the story has set.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.sources import sources_of
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.encounters import EVIDENCE_LEVEL
from settled_reach_cli.lint.examples import CONTRADICTS, GATE_OPEN, GATE_SHUT, PILOT, granting, prerequisite, says
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.loading.yaml.writing import inline_yaml
from settled_reach_cli.model.blocks import AnyOfGate, UnlessGate, as_prerequisites, closers
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.gates import PlayedGate
from settled_reach_cli.model.vocabulary import Level, Severity
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.translation.variables import FOR_PROMISES
from settled_reach_cli.solver.witness import Answer, Doubt, Goal

_TRUTH = says("pilot_owns_up", "It was open all night. I wanted the quay to myself.", "peer")
_LIE = says("pilot_excuse", "Gate's shut. Go home.") + "    lie: true\n" + granting("knows_of")
BAD = GATE_SHUT + GATE_OPEN + CONTRADICTS + PILOT + _TRUTH + granting("knows_of", "world.gate_open") + _LIE
GOOD = BAD + prerequisite("unless: {played: pilot_owns_up}")
_MOST_NAMED = 12  # confessions in one finding; once those are seen to, it names the next
_FOLDING = ""  # stands for a fact, for the lines that have `outcome: confess`
Tellers = frozenset[str]


class _Confessions:
    """The lines in which NPCs own up. They are kept by who can say them, since a role's lines share one such set."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, project = analysis, analysis.project
        self._sets: dict[int, Tellers] = {}
        self._lines: dict[tuple[Tellers, str | None], list[Line]] = defaultdict(list)  # None: about any lie of theirs
        self._sets_of: dict[str, dict[Tellers, None]] = defaultdict(dict)
        self._overlaps: dict[Tellers, dict[Tellers, list[str]]] = {}
        for line in [line for line in project.lines if line.when.outcome == "confess"]:
            self._add(line, self._tellers(line), _FOLDING)
        for npc in project.npcs.values():
            for secret in npc.secrets:
                for line in self._granting(secret):
                    if dict(line.grants)[secret] >= EVIDENCE_LEVEL and npc.id in self._tellers(line):
                        self._add(line, frozenset([npc.id]), None)
        for truth, falsehoods in project.contradictions.items():
            for line, falsehood in product(self._granting(truth), falsehoods):
                self._add(line, self._tellers(line), falsehood)
        for tellers in dict.fromkeys(tellers for tellers, _ in self._lines):
            for name in tellers:
                self._sets_of[name][tellers] = None

    def _granting(self, fact: str) -> list[Line]:
        return [item for item in self._analysis.project.granted_by.get(fact, ()) if isinstance(item, Line)]

    def _add(self, line: Line, tellers: Tellers, about: str | None) -> None:
        if not line.lie:
            self._lines[tellers, about].append(line)

    def _tellers(self, line: Line) -> Tellers:
        """Return the NPCs who can say the line. With no registry, that is whose it seems to be."""
        if line.when.by_player:
            return frozenset()
        speakers, owner = self._analysis.speakers.of(line).relationships, self._analysis.project.owners.get(line.id)
        if owner and owner in speakers:
            return frozenset([owner])
        if id(speakers) not in self._sets:
            self._sets[id(speakers)] = frozenset(speakers)
        return self._sets[id(speakers)]

    def to(self, lie: Line) -> Iterator[tuple[Line, list[str]]]:
        """Yield each confession to the lie, with NPCs who can say both."""
        liars = self._tellers(lie)
        if liars not in self._overlaps:
            sets = dict.fromkeys(each for name in sorted(liars) for each in self._sets_of.get(name, ()))
            self._overlaps[liars] = {each: sorted(each & liars) for each in sets}
        truthful: set[str] = set()
        for tellers, both in self._overlaps[liars].items():
            for about in (None, *(grant.fact for grant in lie.grants)):
                if lines := self._lines.get((tellers, about)):
                    truthful.update(both)
                    yield from ((line, both) for line in lines)
        for tellers, both in self._overlaps[liars].items():
            if (lines := self._lines.get((tellers, _FOLDING))) and (rest := [x for x in both if x not in truthful]):
                yield from ((line, rest) for line in lines)

    def for_denials(self, lies: list[Line], denials: list[Line]) -> Iterator[tuple[Line, list[tuple[Line, list[str]]]]]:
        """Yield each denial with the confessions to any lie of those who can say it."""
        made: dict[str, dict[str, Line]] = defaultdict(dict)  # by NPC
        for line, npcs in (each for lie in lies if denials for each in self.to(lie)):
            for npc in npcs:
                made[npc][line.id] = line
        for denial in denials:
            found: dict[str, tuple[Line, list[str]]] = {}
            for npc in sorted(self._tellers(denial)):
                for line in made[npc].values():
                    found.setdefault(line.id, (line, []))[1].append(npc)
            if denial.id not in found:
                yield denial, list(found.values())


def check(analysis: Analysis) -> Problems:
    lies = [line for line in analysis.lines if line.lie]
    if not lies:
        return
    confessions = _Confessions(analysis)
    for lie in lies:
        yield from _stale(analysis, lie, confessions.to(lie))
    denials = [line for line in analysis.lines if line.when.outcome in ("deflect", "deny") and not line.lie]
    for denial, made in confessions.for_denials(lies, denials):
        if not any(_waits_on(analysis, denial, line) for line, _ in made):
            yield from _stale(analysis, denial, made)


def _waits_on(analysis: Analysis, denial: Line, confession: Line) -> bool:
    """Return whether it asks for the confession, for what that gives, or for what comes only after it."""
    parts = [part for gate in denial.gates for part, helps in gate.parts if helps]
    if any(confession in sources_of(analysis.project, part) for part in parts):
        return True
    asked = tuple((PlayedGate(name),) for name in denial.when.replies_to)
    block = (*denial.gates, AnyOfGate(asked)) if asked else denial.gates
    return not any(
        reach.may_reach(Goal(reach.task.condition(block), before=reach.task.gate(PlayedGate(confession.id))))
        for reach in analysis.reach_in_use.values()
        if reach.can_play(denial)
    )


def _stale(analysis: Analysis, lie: Line, confessions: Iterable[tuple[Line, list[str]]]) -> Problems:
    """Yield the finding for a lie or a denial, if it can follow one of these."""
    hearers = [each for each in analysis.reach_in_use.values() if each.can_play(lie)]
    outlived: dict[str, tuple[str, Line]] = {}
    doubts = []
    for (line, npcs), reach in product(confessions, hearers):
        if line.id in outlived or len(outlived) == _MOST_NAMED:
            continue
        # What cannot happen even if game code undoes the story is soonest ruled out.
        if reach.may_reach(reach.task.playing(lie)._replace(after=reach.task.gate(PlayedGate(line.id)))):
            npc, answer = _outlives(lie, line, npcs, analysis.reaches(rules=FOR_PROMISES)[reach.character])
            outlived |= {line.id: (npc, line)} if npc else {}
            doubts += [(line, answer)] if _is_the_solvers(analysis, answer.doubt) else []
    place = lie.origin.at("lie" if lie.lie else "outcome")
    if outlived:
        tellers = listing(dict.fromkeys(analysis.project.name_of(npc) for npc, _ in outlived.values()), "or", 3)
        act = "tell this lie" if lie.lie else f"{lie.when.outcome} with this line"
        message = f"{tellers} can still {act} after confessing in {listing(outlived, 'or', 4)}."
        paths = frozenset(line.origin.path for _, line in outlived.values())
        yield RULE.problem(place, message, _cure(lie, list(outlived)), lie.id, also_in=paths)
    elif doubts:
        from settled_reach_cli.analysis.verdicts import in_doubt

        line, answer = doubts[0]
        kind = "lie" if lie.lie else "line"
        message = f"It could not be decided whether this {kind} can follow {line.id}. {in_doubt(answer)[0]}"
        yield RULE.problem(place, message, _cure(lie, [line.id]), lie.id, Severity.INFO)


def _is_the_solvers(analysis: Analysis, doubt: Doubt | None) -> bool:
    """Return whether there is a doubt that no other finding, or note, accounts for."""
    project = analysis.project
    has_faults = analysis.doubted or project.unread or project.repeated_ids or "npcs" in project.inferred
    return doubt is not None and not (doubt == Doubt.UNSURE and has_faults)


def _outlives(lie: Line, confession: Line, npcs: list[str], reach: Reach) -> tuple[str | None, Answer]:
    """Return an NPC who can say the confession and then the lie, if there is one, and the solver's answer."""
    task, solver = reach.task, reach.solver
    goal = task.playing(lie, npcs[0] if len(npcs) == 1 else None)
    answer = solver.reach(goal._replace(after=task.gate(PlayedGate(confession.id))))
    if not answer.witness:
        return None, answer
    said = [(item.id, each.who) for part in answer.witness.since() for item, each in part.played()]
    if npc := next((npc for npc in npcs if (confession.id, npc) in said and (lie.id, npc) in said), None):
        return npc, answer
    for npc in npcs:  # two who share a role took a line each
        confessed = solver.reach(task.playing(confession, npc)).witness
        if confessed and solver.at(confessed).reach(task.playing(lie, npc)).witness:
            return npc, answer
    return None, Answer()


def _cure(lie: Line, confessions: list[str]) -> str:
    """Return how to word the `unless`. It keeps what the lie has already, since a key can stand only once."""
    kept = as_prerequisites(lie.gates).get(UnlessGate.key, [])
    blocks = [*kept, *({PlayedGate.key: name} for name in confessions)]
    unless = f"`unless: {inline_yaml(blocks if len(blocks) > 1 else blocks[0])}`"
    cure = f"Change its `unless` to {unless}." if kept else f"Under its `prerequisites`, add {unless}."
    fading = [need for part in closers(lie.gates) for need in part.needs if need.level > Level.SUSPECTS]
    return f"{cure} Closing it on {fading[0]} does not last, since knowledge fades." if fading else cure


RULE = Rule("stale-lie", Severity.WARNING, __doc__, BAD, GOOD, check)
