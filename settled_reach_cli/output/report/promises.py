"""The promises, as the report shows them."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from settled_reach_cli.analysis.promises import PromiseProof
from settled_reach_cli.lint.prove import check_promises
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project

_LARGE = 1000  # lines
_SHORT_BUDGET = 2000
CUT_SHORT = "In a story this large the report cuts each search short. `sr prove` goes further."


class PromiseVerdicts(NamedTuple):
    proofs: list[PromiseProof]  # the worst first
    note: str = ""

    @property
    def counts(self) -> Counter[str]:
        """Return a count of the promises, each under its worst verdict."""
        return Counter({each.promise.id: each.verdict for each in reversed(self.proofs)}.values())

    @property
    def unkept(self) -> list[tuple[int, PromiseProof, list[str]]]:
        """Return the worst proof of each promise not kept, with its index and the characters of that verdict."""
        found: dict[str, tuple[int, PromiseProof, list[str]]] = {}
        for index, proof in enumerate(self.proofs):
            _, worst, characters = found.setdefault(proof.promise.id, (index, proof, []))
            if proof.verdict == worst.verdict:
                characters.append(proof.character)
        return [each for each in found.values() if each[1].verdict != "kept"]


def named_in(proof: PromiseProof) -> list[str]:
    """Return the lines and events that the promise is about."""
    return [*proof.promise.never, *(name for gate in proof.promise.gates for name in gate.items)]


def budget_for(project: Project) -> int | None:
    return _SHORT_BUDGET if len(project.lines) > _LARGE else None


def promise_verdicts(project: Project, profile: Profile | None, progress: Callable[[str], None]) -> PromiseVerdicts:
    """Return what `sr prove` finds. In a large story, each search is cut short."""
    if not project.promises and not any(each.section == "promises" for each in project.unread):
        return PromiseVerdicts([], "There are no promises yet. `sr prove` shows how to write one.")
    budget = budget_for(project)
    try:
        verdicts = PromiseVerdicts(check_promises(project, profile=profile, budget=budget, progress=progress).proofs)
    except SrError as error:
        return PromiseVerdicts([], f"{error.message} {error.help}")
    if budget and verdicts.counts["undecided"]:
        return verdicts._replace(note=CUT_SHORT)
    return verdicts
