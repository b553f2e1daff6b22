"""Verdicts, as text and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence

from settled_reach_cli.analysis.proving.prover import Proof, Verdict
from settled_reach_cli.analysis.proving.witness import Witness
from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import PLAYER
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import Printer, ShownPath
from settled_reach_cli.scenarios.to_yaml import step_yaml

VERDICT_STYLES = {
    Verdict.REACHABLE: "bold green",
    Verdict.DORMANT: "bold yellow",
    Verdict.DEAD: "bold red",
    Verdict.UNDECIDED: "bold magenta",
}
# In a long chain each witness repeats the one before, so listing them all would grow with the square.
LISTED_STEPS = 200


def proof_json(proof: Proof, longest: int | None = None) -> dict[str, object]:
    whole = longest is None or proof.length <= longest
    return {
        "line_id": proof.line_id,
        "verdict": proof.verdict,
        "reason": proof.reason,
        "help": proof.help,
        "steps": proof.length,
        "witness": proof.as_scenario() if whole else None,
    }


def proofs_json(proofs: Sequence[Proof]) -> dict[str, object]:
    return {"lines": [proof_json(proof, LISTED_STEPS) for proof in proofs]}


def witnesses_left_out(proofs: Sequence[Proof]) -> str | None:
    """Return a note of how many witnesses are too long for `proofs_json`, if any is."""
    count = sum(proof.length > LISTED_STEPS for proof in proofs)
    if not count:
        return None
    return (
        f"{plural(count, 'witness', 'witnesses')} of over {LISTED_STEPS} steps left out. `sr why ID` gives each whole."
    )


def print_proof(out: Printer, project: Project, proof: Proof, shown_path: ShownPath) -> None:
    if line := project.lines_by_id.get(proof.line_id):
        place = f"{shown_path(line.origin.path)}:{position_of(project, line.origin)[0]}"
        out.line((line.id, "bold cyan"), (f"  {place}", "dim"))
        out.line(
            (f"{project.speaker_name(line)}{' thinks' if line.is_monologue else ''}: ", "bold"), line.text, indent=2
        )
        out.line()
    out.line((f"{proof.verdict.capitalize()}.", VERDICT_STYLES[proof.verdict]), " ", proof.reason)
    if proof.help:
        out.line(("help: ", "cyan"), proof.help, indent=2)
    _print_witness(out, proof)


def print_verdicts(out: Printer, proofs: Sequence[Proof]) -> None:
    """Print every verdict. The lines that need attention come last, where they stay on the screen."""
    for verdict in Verdict:
        group = [proof for proof in proofs if proof.verdict == verdict]
        if group:
            out.line((verdict.capitalize(), VERDICT_STYLES[verdict]), f" ({len(group):,})")
            out.table([(proof.line_id, "cyan"), proof.reason] for proof in group)
            out.line()
    counts = Counter(proof.verdict for proof in proofs)
    tally = listing(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    out.line(f"{plural(len(proofs), 'line')}{': ' + tally if tally else ''}. `sr why ID` shows one line's evidence.")


def _print_witness(out: Printer, proof: Proof) -> None:
    if proof.witness is None:
        return
    state = proof.witness.state
    out.line()
    out.line((f"As the {state.character}, on the {state.profile.name} engine", "bold"))
    for number, witness in enumerate(list(proof.witness.backwards())[-2::-1], 1):
        out.line((f"{number:>3}. ", "dim"), step_yaml(witness.step or {}))
        for line, words in highlights(witness):
            if line is None:
                out.line((words, "dim"), indent=7)
            else:
                out.line((f"{words}: {line.text}", "bold" if line.id == proof.line_id else ""), indent=7)


def highlights(witness: Witness) -> Iterator[tuple[Line | None, str]]:
    """Yield what a reader needs of a witness's last step: each line with its speaker, and what was found out."""
    state = witness.state
    for each in witness.happened:
        if each.line:
            own = f"{state.character} thinks" if each.kind == Kind.THOUGHT else state.character
            yield each.line, state.project.name_of(each.who or "") if each.kind == Kind.SAID else own
        elif each.kind == Kind.LEARNED and each.who == PLAYER:
            yield None, f"learns {each.subject} at {each.value}"
        elif each.kind == Kind.CAUGHT:
            yield None, f"catches {state.project.name_of(each.to or '')} in a lie"
