"""Who can say a line and in which relationships, or which of its conditions exclude each other."""

from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

from settled_reach_cli.engine.conditions import ACCESS, OUTCOMES, SITUATION, TRUST, can_be_reply, open_relationships
from settled_reach_cli.model.blocks import allowed_relationships, as_moment, truth_given
from settled_reach_cli.model.content import Line, LineOrEvent, Npc, When
from settled_reach_cli.model.features import FEATURES
from settled_reach_cli.model.gates import FactGate, Gate, PlayedGate, VariableGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Pointer
from settled_reach_cli.model.vocabulary import Relationship
from settled_reach_cli.model.wording import listing, states_in_words


class Reason(Enum):
    CONFLICT = auto()  # its conditions exclude each other
    OUT_OF_REACH = auto()  # it needs a fact, a value, a line or a speaker that never comes
    OUTRANKED = auto()  # another line always beats it
    NOT_IN_GAME = auto()  # it needs a feature that the game does not read
    GREETING_SKIPPED = auto()  # the profile skips greetings
    WAITS_ON_GREETING = auto()  # it needs what only a skipped greeting leads to


class Cause(NamedTuple):
    reason: Reason
    message: str
    help: str
    at: Pointer = ("id",)  # the key at fault
    certain: bool = True  # False: it rests on something assumed or inferred
    need: FactGate | PlayedGate | VariableGate | None = None  # what it lacks, whose own cause is yet to be told

    @property
    def is_dormant(self) -> bool:
        """Return whether it will play once greetings do."""
        return self.reason in (Reason.GREETING_SKIPPED, Reason.WAITS_ON_GREETING)


class Speakers(NamedTuple):
    """Who could say a line. A thought has no speakers and needs none."""

    when: When
    relationships: dict[str, tuple[Relationship, ...]]  # by NPC, those in which they can say it
    conflict: Cause | None


class _Constraint(NamedTuple):
    typed: str  # the key and its value
    at: Pointer
    allowed: frozenset[Relationship]


def _constraints(when: When, npc: Npc) -> list[_Constraint]:
    found = [
        _Constraint(each.describe(when), (key,), frozenset(state for state in Relationship if each.admits(when, state)))
        for key, each in (("access", ACCESS), ("situation", SITUATION), ("trust", TRUST))
    ]
    for gate in when.gates:
        if (allowed := gate.relationships.get(npc.id)) is not None:
            typed = f"state: {states_in_words(allowed)}" if gate.is_simple else gate.key
            found.append(_Constraint(typed, ("prerequisites", gate.key), allowed))
    return found


def _relationships_for(when: When, npc: Npc, open_to: tuple[Relationship, ...]) -> tuple[Relationship, ...]:
    allowed = None if when.has_only_fact_gates else allowed_relationships(when.gates).get(npc.id)
    return open_to if allowed is None else tuple(state for state in open_to if state in allowed)


def gates_conflict(gates: tuple[Gate, ...]) -> Cause | None:
    """Return why the gates can never all hold, if some of them exclude each other."""
    for index in reversed(range(len(gates))):
        if not gates[index].is_simple and (cause := _ruled_out(gates[index], gates[:index] + gates[index + 1 :])):
            return cause
    for index, later in enumerate(gates):
        if later.is_simple and later.excludes(later):
            message = f"It needs {later}, which is never so."
            return Cause(Reason.CONFLICT, message, "Leave some room between the two.", ("prerequisites", later.key))
        for earlier in gates[:index]:
            if earlier.excludes(later):
                cure = "All prerequisites must hold at once. Keep one, or write a line for each."
                return Cause(Reason.CONFLICT, f"It needs {_both(earlier, later)}.", cure, ("prerequisites", later.key))
    return None


def _ruled_out(gate: Gate, others: tuple[Gate, ...]) -> Cause | None:
    """Return why a nested gate never holds together with the others, if it never does."""
    at = "prerequisites", gate.key
    if gate.alternatives:
        # Each further `any_of` would multiply the branches to try.
        rest = tuple(each for each in others if not each.alternatives)
        clashes = [gates_conflict((*rest, *branch)) for branch in gate.alternatives]
        if not all(clashes):
            return None
        first = f" With the first block: {clashes[0].message}" if clashes[0] else ""
        message = f"No block of its `any_of` can hold together with the rest of its prerequisites.{first}"
        return Cause(Reason.CONFLICT, message, "Change one of the blocks, or what it clashes with.", at)
    if gate.decide(lambda part: truth_given(part, others)) is not False:
        return None
    asked = [each for each in others if any(truth_given(part, [each]) is not None for part, _ in gate.parts)]
    closing = listing(gate.blocks[0]) or "an empty block"
    if not asked:
        return Cause(Reason.CONFLICT, f"Its `unless` always holds: {closing}.", "Remove the `unless`.", at)
    return Cause(
        Reason.CONFLICT,
        f"It needs {listing(asked)}, and then its `unless` closes it: {as_moment(gate.blocks[0])}.",
        "Have the `unless` name what comes later, such as a higher `min_confidence`, or remove one of the two.",
        at,
    )


def waits_on_itself(item: LineOrEvent) -> Cause | None:
    """Return the cause, if one of the item's gates cannot hold until the item has played."""
    itself = PlayedGate(item.id)
    for gate in item.gates:
        if gate.decide(lambda part: False if part.implies(itself) else None) is False:
            return Cause(
                Reason.CONFLICT,
                "It needs itself to have played, so it can never play a first time.",
                f"Name the line or event that comes before it. To play it only once: `unless: {{played: {item.id}}}`.",
                ("prerequisites", gate.key),
            )
    return None


def _both(one: Gate, other: Gate) -> str:
    for npc, allowed in one.relationships.items():
        if allowed.isdisjoint(other.relationships.get(npc, allowed)):
            return f"{npc} to be both {states_in_words(allowed)} and {states_in_words(other.relationships[npc])}"
    return f"both {one} and {other}"


def conflict_with(when: When, npc: Npc, open_to: tuple[Relationship, ...] | None = None) -> Cause | None:
    """Return why this NPC can never say the line, or None if they can. `open_to` saves working that out again."""
    if npc.declared and when.location and not npc.goes_to(when.location):
        return Cause(
            Reason.CONFLICT,
            f"It plays only at `location: {when.location}`, and {npc.name} only goes to {listing(npc.locations)}.",
            f"Change the location, or add {when.location} to {npc.short}'s `locations`.",
            ("location",),
        )
    if npc.declared and when.outcome not in (None, OUTCOMES[npc.tolerance]):
        return Cause(
            Reason.CONFLICT,
            f"It has `outcome: {when.outcome}`, and {npc.name}'s `tolerance: {npc.tolerance}` always gives "
            f"{OUTCOMES[npc.tolerance]}.",
            f"Write `outcome: {OUTCOMES[npc.tolerance]}`, or change {npc.short}'s tolerance.",
            ("outcome",),
        )
    if _relationships_for(when, npc, open_relationships(when) if open_to is None else open_to):
        return None
    constraints = _constraints(when, npc)
    # A conflict that holds without `trust: real`, whose rule is assumed, is the surer one to report.
    sure = [each for each in constraints if each.at != ("trust",) or when.trust != "real"]
    for pool in (sure, constraints):
        for size in range(2, len(pool) + 1):
            for group in combinations(pool, size):
                if not frozenset.intersection(*(each.allowed for each in group)):
                    return _no_relationship(group, npc, certain=pool is sure)
    return None


def _no_relationship(group: tuple[_Constraint, ...], npc: Npc, certain: bool) -> Cause:
    needs = [
        f"`{typed}` needs {npc.name if at[0] == 'prerequisites' else 'the speaker'} to be {states_in_words(allowed)}"
        for typed, at, allowed in group
    ]
    cure = "Change one of them, so that some relationship satisfies all."
    if not certain:
        cure += " (That `trust: real` needs the peer tier is assumed.)"
    return Cause(Reason.CONFLICT, f"No relationship lets it play: {listing(needs)}.", cure, group[-1].at, certain)


class SpeakerIndex:
    """Lines differ mostly in their words and facts, so few distinct cases need working out."""

    def __init__(self, project: Project, earlier: "SpeakerIndex | None" = None) -> None:
        self._project = project
        self._cases: dict[tuple[object, ...], Speakers] = {}
        self._by_when: dict[When, Speakers] = {}
        self._open: dict[tuple[object, ...], tuple[Relationship, ...]] = {}
        # An answer depends only on the NPCs. Starting afresh now and then sheds those of lines long since edited.
        if earlier and earlier._project.npcs == project.npcs and len(earlier._by_when) < 2 * len(project.lines):
            self._cases, self._by_when, self._open = earlier._cases, earlier._by_when, earlier._open

    def able(self, line: Line) -> list[Npc]:
        """Return the NPCs who can say it."""
        return [self._project.npcs[npc] for npc in self.of(line).relationships]

    def conflict(self, line: LineOrEvent) -> Cause | None:
        """Return `of(line).conflict`, but sooner: most lines have nothing in them that depends on who speaks."""
        if not isinstance(line, Line):
            return gates_conflict(line.gates)
        when = line.when
        if when.has_only_fact_gates and not when.lacks:
            if when.trigger:
                return None
            if not when.location and not when.outcome and self._open_to(when):
                return None
        return self.of(line).conflict

    def of(self, line: Line) -> Speakers:
        when = line.when
        found = self._by_when.get(when)
        if found is None:
            if when.has_only_fact_gates:
                found = self._case(line, ())
            elif conflict := gates_conflict(when.gates):
                found = Speakers(when, {}, conflict)
            else:
                found = self._case(line, tuple([gate for gate in when.gates if gate.relationships]))
            self._by_when[when] = found
        return found

    def _open_to(self, when: When) -> tuple[Relationship, ...]:
        key = when.access, when.situations, when.trust, bool(when.replies_to)
        if key not in self._open:
            self._open[key] = open_relationships(when)
        return self._open[key]

    def _case(self, line: Line, relationship_gates: tuple[Gate, ...]) -> Speakers:
        key = line.when.without_gates, relationship_gates
        return self._cases.get(key) or self._cases.setdefault(key, self._work_out(line))

    def _work_out(self, line: Line) -> Speakers:
        when = line.when
        if when.lacks:
            feature = FEATURES[when.lacks]
            message = f"The game does not read the feature `{feature.name}`. {feature.effect(self._project, line)}"
            return Speakers(when, {}, Cause(Reason.NOT_IN_GAME, message, feature.cure, feature.at))
        if line.is_monologue:
            return Speakers(when, {}, None)
        if when.outcome and not can_be_reply(when):
            message = (
                f"It has `outcome: {when.outcome}`, but a reply to being confronted needs `situation: [confrontation]`."
            )
            cure = "Add confrontation to its situations, or remove the outcome."
            return Speakers(when, {}, Cause(Reason.CONFLICT, message, cure, ("outcome",)))
        candidates, open_to = self._project.speakers_of(line) or [Npc("", "the speaker", "")], self._open_to(when)
        conflicts = {npc.id: conflict_with(when, npc, open_to) for npc in candidates}
        if all(conflicts.values()):
            return Speakers(when, {}, min(filter(None, conflicts.values()), key=lambda each: each.certain))
        able = (npc for npc in candidates if npc.id and not conflicts[npc.id])
        return Speakers(when, {npc.id: _relationships_for(when, npc, open_to) for npc in able}, None)
