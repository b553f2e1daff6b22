"""Promises that a change breaks, or leaves in doubt."""

from typing import NamedTuple

from settled_reach_cli.analysis.promises import PromiseProof, PromiseVerdict, prove_promises
from settled_reach_cli.analysis.survey import Survey


class PromiseChange(NamedTuple):
    proof: PromiseProof  # as it is now
    before: PromiseVerdict | None  # None: it was not made for this character


def promise_changes(before: Survey, after: Survey) -> list[PromiseChange]:
    """Return each promise that is newly broken or undecided for a character. Only those are proved on the old side."""
    if not after.project.promises:
        return []
    unkept = [each for each in prove_promises(after) if each.verdict != PromiseVerdict.KEPT]
    old, again = before.project, []
    for proof in unkept:
        promise = old.promises.get(proof.promise.id)
        if promise and proof.character in old.characters and proof.character in (promise.characters or old.characters):
            again.append(promise._replace(characters=(proof.character,)))
    earlier = prove_promises(before, again) if again else ()
    was = {(each.promise.id, each.character): each.verdict for each in earlier}
    changes = (PromiseChange(each, was.get((each.promise.id, each.character))) for each in unkept)
    return [each for each in changes if each.before != each.proof.verdict]
