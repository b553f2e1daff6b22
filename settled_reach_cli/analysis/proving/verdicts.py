"""Lines' verdicts, each worked out when it is first asked for."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from settled_reach_cli.analysis.proving.prover import LARGE, Proof, Prover, Verdict, unreadable
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.source import Origin


class Verdicts:
    """Under one profile, for one character or for anyone. A verdict alone costs far less than a proof."""

    def __init__(self, survey: Survey, character: str | None = None) -> None:
        self.survey, self.character, self.project = survey, character, survey.project
        self._prover = Prover(survey)
        self._found: dict[tuple[Origin, str | None], Proof] = {}
        names = dict(self.project.unread_lines)
        self.unreadable = [unreadable(name) for name in names if name not in self.project.lines_by_id]

    def verdict(self, line: Line) -> Verdict:
        return self.verdict_for(line, self.character)

    def verdict_for(self, line: Line, character: str | None) -> Verdict:
        if (line.origin, character) not in self._found:
            self.settle([line], character)
        return self._found[line.origin, character].verdict

    def dead_among(self, lines: Sequence[Line]) -> set[Origin]:
        """Return where those stand that can never play for anyone. That costs less than each one's verdict."""
        unsettled = self._prover.in_need_of_proof([line for line in lines if (line.origin, None) not in self._found])
        self.settle(unsettled, None)
        proofs = ((line.origin, self._found.get((line.origin, None))) for line in lines)
        return {origin for origin, proof in proofs if proof and proof.verdict == Verdict.DEAD}

    def settle(self, lines: Iterable[Line], character: str | None) -> None:
        """Work out many verdicts at once, so that the hard lines share one budget fairly."""
        new = [line for line in lines if not self._is_settled(line, character)]
        for line, proof in zip(new, self._prover.prove_many(new, character, any_witness=True), strict=True):
            self._found[line.origin, character] = proof

    def _is_settled(self, line: Line, character: str | None) -> bool:
        """A witness for anyone is one for its own character, and what is dead for anyone is dead for each."""
        if (line.origin, character) in self._found:
            return True
        general = self._found.get((line.origin, None))
        if general is None or character is None:
            return False
        if general.verdict == Verdict.DEAD or (general.witness and general.witness.first_state.character == character):
            self._found[line.origin, character] = general
            return True
        return False

    def proof_for(self, line: Line, character: str | None) -> Proof:
        """Return the verdict with its reason. In a large story its witness may be far longer than it need be."""
        self.verdict_for(line, character)
        return self._found[line.origin, character]

    @cached_property
    def proofs(self) -> dict[Origin, Proof]:
        """Return every line's proof, with a witness that is as short as is cheap to find."""
        lines, character = self.project.lines, self.character
        known = {line.origin: self._found.get((line.origin, character)) for line in lines}
        is_large = len(lines) > LARGE
        new = [line for line in lines if (proof := known[line.origin]) is None or (is_large and proof.witness)]
        for line, proof in zip(new, self._prover.prove_many(new, character), strict=True):
            if proof.witness or not known[line.origin]:
                self._found[line.origin, character] = proof
        return {line.origin: self._found[line.origin, character] for line in lines}

    @cached_property
    def by_id(self) -> dict[str, Proof]:
        """Return every proof by its line's id. Of two lines with one id, the first counts."""
        return {proof.line_id: proof for proof in reversed([*self.proofs.values(), *self.unreadable])}
