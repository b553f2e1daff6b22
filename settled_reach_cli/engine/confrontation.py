"""The grounds on which an NPC can be confronted, and what comes of it. Play, lint and the proofs all read this."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.triangles import is_boiling
from settled_reach_cli.model.content import Npc, Triangle
from settled_reach_cli.model.gates import FactGate, Gate, needs_of
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Level, Relationship
from settled_reach_cli.model.wording import listing

EVIDENCE_LEVEL = Level.KNOWS_DETAILS  # a secret must be known this well to confront someone with it


class Ground(NamedTuple):
    """One way to be allowed to confront an NPC. What it takes is data, so that a proof can bring it about."""

    name: str
    occasion: str  # follows "can be confronted"
    reason: Callable[[State], str]  # for a transcript, once it holds
    hint: Callable[[State], str]  # follows "The character must"
    gates: tuple[Gate, ...] = ()
    takes_a_lie: bool = False  # the NPC must have been caught in one
    triangle: Triangle | None = None  # it must be at its threshold

    def holds(self, state: State, npc: Npc) -> bool:
        if self.takes_a_lie and not state.standing(npc.id).lies:
            return False
        if self.triangle and not is_boiling(state, self.triangle):
            return False
        return all(gate.holds(state) for gate in self.gates)

    @property
    def needs(self) -> tuple[FactGate, ...]:
        return needs_of(self.gates)


def possible_grounds(project: Project, npc: Npc) -> Iterator[Ground]:
    """Yield each ground that the NPC has, whether or not it holds yet."""
    yield from map(_secret, npc.secrets)
    yield _lie(npc)
    yield from map(_triangle, project.triangles_of(npc.id))


def _secret(fact: str) -> Ground:
    return Ground(
        "secret",
        "with a secret",
        lambda state: f"knows the secret {fact}",
        lambda state: f"know {fact} at {EVIDENCE_LEVEL} (now {state.fact_level(fact)})",
        gates=(FactGate(fact, EVIDENCE_LEVEL),),
    )


def _lie(npc: Npc) -> Ground:
    return Ground(
        "lie",
        "over a lie",
        lambda state: f"caught them lying about {min(state.standing(npc.id).lies)}",
        lambda state: "catch them in a lie",
        takes_a_lie=True,
    )


def _triangle(triangle: Triangle) -> Ground:
    return Ground(
        "triangle",
        "when their triangle boils over",
        lambda state: f"the triangle {triangle.id} is past its threshold",
        lambda state: f"bring {triangle.id} to {triangle.threshold} (now {state.pressure(triangle.id)})",
        triangle=triangle,
    )


def grounds(state: State, npc: Npc) -> str | None:
    """Return why the character may confront the NPC now, or None if they may not."""
    return next((each.reason(state) for each in possible_grounds(state.project, npc) if each.holds(state, npc)), None)


def no_grounds(state: State, npc: Npc) -> str:
    """Return a sentence that says what would give grounds."""
    hints = (each.hint(state) for each in possible_grounds(state.project, npc))
    return f"The character must {listing(hints, 'or')}."


def after_confrontation(before: Relationship) -> Relationship | None:
    """Return the relationship that being confronted sets, one step down, or None if it leaves it alone."""
    if before == Relationship.HOSTILE:
        return None
    return Relationship.KNOWN if before == Relationship.FRIENDLY else Relationship.PERSON_OF_INTEREST


def facts_in_grounds(project: Project) -> set[str]:
    """Return every fact that can help to give grounds against someone."""
    every = (ground for npc in project.npcs.values() for ground in possible_grounds(project, npc))
    return {*project.contradictions, *(fact for ground in every for gate in ground.gates for fact in gate.facts)}
