"""Every line's verdict."""

from functools import cached_property

from settled_reach_cli.analysis.proving.prover import Proof, Prover, Verdict
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.model.content import Line


class Verdicts:
    """Every line's verdict under one profile, for one character or for anyone."""

    def __init__(self, survey: Survey, character: str | None = None) -> None:
        self.survey, self.character, self.project = survey, character, survey.project
        self._prover = Prover(survey)
        proofs = self._prover.prove_all(character)
        self.proofs = {line.origin: proof for line, proof in zip(self.project.lines, proofs, strict=False)}
        self.unreadable = proofs[len(self.project.lines) :]

    def verdict(self, line: Line) -> Verdict:
        return self.proofs[line.origin].verdict

    def proof_for(self, line: Line, character: str | None) -> Proof:
        """Return the proof for this character, proving again only if the one in hand does not settle it."""
        proof = self.proofs[line.origin]
        if character == self.character or proof.verdict == Verdict.DEAD:
            return proof
        is_theirs = proof.witness and proof.witness.state.character == character
        return proof if is_theirs else self._prover.prove(line, character)

    @cached_property
    def by_id(self) -> dict[str, Proof]:
        """Return the proofs by line id. Of two lines with one id, the first counts."""
        return {proof.line_id: proof for proof in reversed([*self.proofs.values(), *self.unreadable])}
