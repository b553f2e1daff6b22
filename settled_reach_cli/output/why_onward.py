"""A line after a playthrough: what opened it, what stops it now, and whether it can still play."""

from collections.abc import Sequence
from typing import Any

from settled_reach_cli.analysis.verdicts import Proof, Verdict
from settled_reach_cli.analysis.why.playthrough import Numbered, Play, Playthrough
from settled_reach_cli.model.wording import listing
from settled_reach_cli.output.terminal import Printer
from settled_reach_cli.output.why import print_verdict, print_witness, proof_json
from settled_reach_cli.scenarios.steps import step_yaml


def onward_scenario(proof: Proof, playthrough: Playthrough) -> dict[str, Any] | None:
    """Return a scenario that plays all that came before, and ends with the line playing."""
    return playthrough.scenario(proof.line_id, proof.witness, {"line": proof.line_id}) if proof.witness else None


def onward_json(
    proof: Proof, playthrough: Playthrough, plays: Sequence[Play], stops: Sequence[str]
) -> dict[str, object]:
    scenario = onward_scenario(proof, playthrough)
    return proof_json(proof) | {
        "steps": len(scenario["steps"]) if scenario else 0,
        "witness": scenario,
        "stopped_now": list(stops),
        "played": [
            {
                "step": play.at.number,
                "gates": [{"gate": gate, "opened_by": by.number if by else None} for gate, by in play.openings],
            }
            for play in plays
        ],
    }


def print_onward(out: Printer, proof: Proof, plays: Sequence[Play], stops: Sequence[str]) -> None:
    alike: dict[object, list[Play]] = {}
    for play in plays:
        alike.setdefault(tuple(by and by.number for _, by in play.openings), []).append(play)
    for first, *rest in alike.values():
        again = f", and again at {listing((each.at.number for each in rest), most=8)}" if rest else ""
        out.line((f"It played at step {first.at.number}{again}: ", "bold"), step_yaml(first.at.taken.step))
        out.table([(gate, "cyan"), _opened(by, proof.line_id)] for gate, by in first.openings)
        if not first.openings:
            out.line("It has no gate.", indent=2)
        out.line()
    if proof.verdict != Verdict.DEAD:
        out.line(("Right now: ", "bold"), f"it {', and it '.join(stops)}." if stops else "nothing stops it.")
    print_verdict(out, proof.verdict, proof.reason, proof.help, proof.witness)
    print_witness(out, proof.witness, proof.line_id, lead="Going on as")


def _opened(by: Numbered | None, line_id: str) -> str:
    if by is None:
        return "open from the start"
    step = step_yaml(by.taken.step)
    named = (line_id, *by.taken.step.values())
    unnamed = [each.line.id for each in by.taken.happened if each.line and each.line.id not in named]
    return f"opened by step {by.number}: {step}" + (f", which played {listing(unnamed)}" if unnamed else "")
