"""Holding a goal to the sources that the story declares.

The prover lets game code grant any fact that the content does not. That is the safe side for a `never`, but it would
keep a `can_always` whose clue nobody has written.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from settled_reach_cli.analysis.promises.proof import PromiseProof, PromiseVerdict
from settled_reach_cli.analysis.promises.prover import prove_promises
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.model.content import Event, Grant, Promise
from settled_reach_cli.model.gates import PlayedGate
from settled_reach_cli.model.project import Project, is_reserved
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.model.wording import listing

_NOBODY = "(no source)"


def prove_on_declared_sources(
    survey: Survey, promises: Iterable[Promise] | None = None, budget: int | None = None
) -> Iterator[PromiseProof]:
    """Yield what `prove_promises` does, but keep a goal only if the game need grant none but `external` facts."""
    facts = _ungranted(survey.project)
    for proof in prove_promises(survey, promises, budget):
        if facts and proof.verdict == PromiseVerdict.KEPT and not proof.promise.never:
            promise = proof.promise._replace(characters=(proof.character,))
            (again,) = prove_promises(survey.cached(_without_game_grants), [promise], budget)
            yield _weighed(proof, again, facts)
        else:
            yield proof


def _ungranted(project: Project) -> list[str]:
    """Return the facts that something turns on, that no line or event grants, and that are not `external`."""
    asked = {*project.needed_by, *project.nested_facts, *project.promises_on, *project.contradictions}
    asked.update(*(npc.secrets for npc in project.npcs.values()), *(each.facts for each in project.triangles.values()))
    return [
        name
        for name, fact in project.facts.items()
        if name in asked and name not in project.granted_by and not fact.external and not is_reserved(name)
    ]


def _without_game_grants(survey: Survey) -> Survey:
    """A fact that has a source is never left to the game, so give these one that waits on itself."""
    written = survey.project.as_written
    grants = tuple(Grant(fact, Level.SUSPECTS) for fact in _ungranted(survey.project))
    never = Event(_NOBODY, Origin("", ()), gates=(PlayedGate(_NOBODY),), grants=grants)
    return Survey(replace(written, events={**written.events, _NOBODY: never}), survey.profile)


def _weighed(kept: PromiseProof, without: PromiseProof, facts: list[str]) -> PromiseProof:
    if without.verdict == PromiseVerdict.KEPT:
        return kept._replace(rests_on=without.rests_on)
    words = {word for act in kept.rests_on for word in act.split()}
    used = [fact for fact in facts if fact in words]
    names = listing(used, most=5) if used else listing(facts, "or", 5)
    return without._replace(
        reason=f"It rests on {names}, which no line or event grants, and which the catalog does not call `external`.",
        help="Grant it from a line or event, or mark it `external: true` if game code does.",
    )
