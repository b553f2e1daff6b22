"""Lines' verdicts, each worked out when it is first asked for."""

from collections.abc import Iterable
from functools import cached_property

from settled_reach_cli.analysis.proving.prover import Proof, Prover, Verdict, unreadable
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.source import Origin


class Verdicts:
    """Under one profile, for one character or for anyone. A verdict alone costs far less than a proof."""

    def __init__(self, survey: Survey, character: str | None = None) -> None:
        self.survey, self.character, self.project = survey, character, survey.project
        self._prover = Prover(survey)
        self._proofs: dict[tuple[Origin, str | None], Proof] = {}
        names = dict(self.project.unread_lines)
        self.unreadable = [unreadable(name) for name in names if name not in self.project.lines_by_id]

    def verdict(self, line: Line) -> Verdict:
        return self.verdict_for(line, self.character)

    def verdict_for(self, line: Line, character: str | None) -> Verdict:
        return self.proof_for(line, character).verdict

    def settle(self, lines: Iterable[Line], character: str | None) -> None:
        """Work out many verdicts at once, so that the hard lines share one budget fairly."""
        for line in lines:
            self.verdict_for(line, character)

    def proof_for(self, line: Line, character: str | None) -> Proof:
        """Return the verdict with its reason, and with a witness that is as short as is cheap to find."""
        key = line.origin, character
        if key not in self._proofs:
            self._proofs[key] = self._prover.prove(line, character)
        return self._proofs[key]

    @cached_property
    def proofs(self) -> dict[Origin, Proof]:
        """Return every line's proof."""
        return {line.origin: self.proof_for(line, self.character) for line in self.project.lines}

    @cached_property
    def by_id(self) -> dict[str, Proof]:
        """Return every proof by its line's id. Of two lines with one id, the first counts."""
        return {proof.line_id: proof for proof in reversed([*self.proofs.values(), *self.unreadable])}
