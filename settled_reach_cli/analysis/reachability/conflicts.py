"""Conditions that exclude each other, whatever the character knows."""

from itertools import combinations
from typing import NamedTuple

from settled_reach_cli.engine.conditions import ACCESS, OUTCOMES, SITUATION, TRUST
from settled_reach_cli.model.content import Line, Npc, When
from settled_reach_cli.model.gates import Gate, RelationshipGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Pointer
from settled_reach_cli.model.vocabulary import CONFRONTATION, Relationship
from settled_reach_cli.model.wording import listing


class Cause(NamedTuple):
    """Why a line or event does not play: the lint rule that says so, and the key at fault."""

    rule: str
    message: str
    help: str
    at: Pointer = ("id",)
    certain: bool = True  # False: it rests on something assumed or inferred


class Speakers(NamedTuple):
    """Who could say a line, and in which relationships. A thought has no speakers and needs none."""

    when: When
    speakers: dict[str, tuple[Relationship, ...]]
    clash: Cause | None


def _constraints(when: When, npc: Npc) -> list[tuple[str, Pointer, set[Relationship]]]:
    found: list[tuple[str, Pointer, set[Relationship]]] = [
        (each.describe(when), (key,), {state for state in Relationship if each.admits(when, state)})
        for key, each in (("access", ACCESS), ("situation", SITUATION), ("trust", TRUST))
    ]
    return found + [
        (f"state: {gate.state}", ("prerequisites", "relationship"), {gate.state})
        for gate in when.gates
        if isinstance(gate, RelationshipGate) and gate.npc == npc.id
    ]


_admitted: dict[tuple[object, ...], tuple[Relationship, ...]] = {}


def _open_to(when: When) -> tuple[Relationship, ...]:
    key = when.access, when.situations, when.trust
    if key not in _admitted:
        conditions = ACCESS, SITUATION, TRUST
        _admitted[key] = tuple(state for state in Relationship if all(each.admits(when, state) for each in conditions))
    return _admitted[key]


def relationships_for(when: When, npc: Npc) -> tuple[Relationship, ...]:
    """Those in which the NPC can say the line."""
    states = _open_to(when)
    for gate in when.gates:
        if isinstance(gate, RelationshipGate) and gate.npc == npc.id:
            states = (gate.state,) if gate.state in states else ()
    return states


def gates_clash(gates: tuple[Gate, ...]) -> Cause | None:
    wanted: dict[str, Relationship] = {}
    for gate in gates:
        if isinstance(gate, RelationshipGate) and wanted.setdefault(gate.npc, gate.state) != gate.state:
            return Cause(
                "impossible-gate",
                f"It needs {gate.npc} to be both {wanted[gate.npc]} and {gate.state}.",
                "All prerequisites must hold at once. Keep one, or write a line for each.",
                ("prerequisites", "relationship"),
            )
    return None


def clash_with(when: When, npc: Npc) -> Cause | None:
    """Why this NPC can never say the line."""
    if npc.declared and when.location and not npc.goes_to(when.location):
        return Cause(
            "impossible-gate",
            f"It plays only at `location: {when.location}`, and {npc.name} only goes to {listing(npc.locations)}.",
            f"Change the location, or add {when.location} to {npc.short}'s `locations`.",
            ("location",),
        )
    if npc.declared and when.outcome not in (None, OUTCOMES[npc.tolerance]):
        return Cause(
            "impossible-gate",
            f"It has `outcome: {when.outcome}`, and {npc.name}'s `tolerance: {npc.tolerance}` always gives "
            f"{OUTCOMES[npc.tolerance]}.",
            f"Write `outcome: {OUTCOMES[npc.tolerance]}`, or change {npc.short}'s tolerance.",
            ("outcome",),
        )
    if relationships_for(when, npc):
        return None
    constraints = _constraints(when, npc)
    # A clash that holds without `trust: real`, whose rule is assumed, is the surer one to report.
    sure = [each for each in constraints if each[1] != ("trust",) or when.trust != "real"]
    for pool in (sure, constraints):
        for size in range(2, len(pool) + 1):
            for group in combinations(pool, size):
                if not set.intersection(*(allowed for _, _, allowed in group)):
                    return _exclusion(group, npc, certain=pool is sure)
    return None


def _exclusion(group: tuple[tuple[str, Pointer, set[Relationship]], ...], npc: Npc, certain: bool) -> Cause:
    def states(allowed: set[Relationship]) -> str:
        return listing((state for state in Relationship if state in allowed), "or")

    needs = [
        f"`{what}` needs {npc.name if key[0] == 'prerequisites' else 'the speaker'} to be {states(allowed)}"
        for what, key, allowed in group
    ]
    cure = "Change one of them, so that some relationship satisfies all."
    if not certain:
        cure += " (That `trust: real` needs the peer tier is assumed.)"
    return Cause("impossible-gate", f"No relationship lets it play: {listing(needs)}.", cure, group[-1][1], certain)


class SpeakerIndex:
    """Lines differ mostly in their words and facts, so few distinct cases need working out."""

    def __init__(self, project: Project, earlier: "SpeakerIndex | None" = None) -> None:
        self._project = project
        self._cases: dict[tuple[object, ...], Speakers] = {}
        self._by_when: dict[When, Speakers] = {}
        # A fit depends only on the NPCs. Starting afresh now and then sheds those of lines long since edited.
        if earlier and earlier._project.npcs == project.npcs and len(earlier._by_when) < 2 * len(project.lines):
            self._cases, self._by_when = earlier._cases, earlier._by_when

    def clash(self, line: Line) -> Cause | None:
        """The same as `of(line).clash`, but most lines have nothing in them that depends on who speaks."""
        when = line.when
        if when.gates is when.needs and (when.trigger or (not when.location and not when.outcome and _open_to(when))):
            return None
        return self.of(line).clash

    def of(self, line: Line) -> Speakers:
        when = line.when
        fit = self._by_when.get(when)
        if fit is None:
            standings = (
                () if when.gates is when.needs else tuple([g for g in when.gates if isinstance(g, RelationshipGate)])
            )
            key = (
                when.npc,
                when.role,
                when.location,
                when.access,
                when.situations,
                when.trust,
                when.outcome,
                when.by_player,
                standings,
            )
            fit = self._cases.get(key) or self._cases.setdefault(key, self._work_out(line))
            self._by_when[when] = fit
        return fit

    def _work_out(self, line: Line) -> Speakers:
        when = line.when
        if (clash := gates_clash(when.gates)) or line.is_monologue:
            return Speakers(when, {}, clash)
        if when.outcome and not when.by_player and CONFRONTATION not in when.situations:
            message = (
                f"It has `outcome: {when.outcome}`, but a reply to being confronted needs `situation: [confrontation]`."
            )
            return Speakers(
                when,
                {},
                Cause(
                    "impossible-gate",
                    message,
                    "Add confrontation to its situations, or remove the outcome.",
                    ("outcome",),
                ),
            )
        candidates = self._project.speakers_of(line) or [Npc("", "the speaker", "")]
        clashes = {npc.id: clash_with(when, npc) for npc in candidates}
        speakers = {npc.id: relationships_for(when, npc) for npc in candidates if npc.id and not clashes[npc.id]}
        if not all(clashes.values()):
            return Speakers(when, speakers, None)
        return Speakers(when, {}, min((each for each in clashes.values() if each), key=lambda each: each.certain))
