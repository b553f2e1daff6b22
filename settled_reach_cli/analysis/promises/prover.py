"""Gives each promise its verdicts."""

from collections.abc import Iterable, Iterator

from settled_reach_cli.analysis.promises.proof import PromiseProof, PromiseVerdict
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.model.content import Promise


def prove_promises(
    survey: Survey, promises: Iterable[Promise] | None = None, budget: int | None = None
) -> Iterator[PromiseProof]:
    """Yield a proof for each character of each promise: by default, of all the project's."""
    for promise in survey.project.promises.values() if promises is None else promises:
        for character in promise.characters or survey.project.characters:
            yield PromiseProof(promise, character, PromiseVerdict.UNDECIDED, "It has not been searched.")
