"""The promises, as the report shows them."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from settled_reach_cli.analysis.promises import PromiseProof
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.output.report.words import Words, outcome, step_words
from settled_reach_cli.promise_check import check_promises
from settled_reach_cli.scenarios.to_yaml import step_yaml
from settled_reach_cli.solver.witness import Witness

_LARGE = 1000  # lines
_SHORT_BUDGET = 2000


class PromiseVerdicts(NamedTuple):
    proofs: list[PromiseProof]  # the worst first
    note: str = ""

    @property
    def counts(self) -> Counter[str]:
        """Return a count of the promises, each under its worst verdict."""
        return Counter({each.promise.id: each.verdict for each in reversed(self.proofs)}.values())


def promise_verdicts(project: Project, profile: Profile | None, progress: Callable[[str], None]) -> PromiseVerdicts:
    """Return what `sr prove` finds. In a large story, each search is cut short."""
    if not project.promises and not any(each.section == "promises" for each in project.unread):
        return PromiseVerdicts([], "There are no promises yet. `sr prove` shows how to write one.")
    budget = _SHORT_BUDGET if len(project.lines) > _LARGE else None
    try:
        verdicts = PromiseVerdicts(check_promises(project, profile=profile, budget=budget, progress=progress).proofs)
    except SrError as error:
        return PromiseVerdicts([], f"{error.message} {error.help}")
    if budget and verdicts.counts["undecided"]:
        return verdicts._replace(
            note="In a story this large the report cuts each search short. `sr prove` goes further."
        )
    return verdicts


def witness_steps(last: Witness) -> Iterator[tuple[str, Words, list[tuple[Line | None, Words]]]]:
    """Yield each step as written and in words, with what came of it."""
    for witness in reversed(list(last.backwards())):
        if witness.step:
            yield step_yaml(witness.step), step_words(witness.state.project, witness.step), list(outcome(witness))
