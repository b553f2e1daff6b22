"""What `sr why` found about a line, a fact or every line, as text and as JSON."""

from collections.abc import Sequence
from typing import Any

from settled_reach_cli.analysis.verdicts import Proof, Verdict
from settled_reach_cli.analysis.why import FactAnswer, Learning, LineAfter, Tally
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import LEVELS, Level
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.documents import fields
from settled_reach_cli.output.play import print_witness
from settled_reach_cli.output.terminal import Printer, ShownPath, place
from settled_reach_cli.scenarios.steps import step_yaml
from settled_reach_cli.solver.witness import Witness

VERDICT_STYLES = {
    Verdict.REACHABLE: "bold green",
    Verdict.DORMANT: "bold yellow",
    Verdict.DEAD: "bold red",
    Verdict.UNDECIDED: "bold magenta",
}
# In a long chain each witness repeats the one before, so listing them all would grow with the square.
LISTED_STEPS = 200
_DORMANT_NAMED = 6
_LISTED_SOURCES = 12
_SOURCE_WORDS = {"character": "known from the start", "npc": "would share it", "line": "line", "event": "event"}


def _game_grants(witness: Witness | None) -> dict[str, Level]:
    """Return each fact of its `learn` steps, at the highest level that one asks for."""
    levels: dict[str, Level] = {}
    for step in witness.steps() if witness else ():
        if grant := step.get("learn"):
            fact = grant["fact_id"]
            levels[fact] = max(LEVELS[grant["confidence"]], levels.get(fact, Level.NONE))
    return levels


def _grants_json(witness: Witness | None) -> list[dict[str, object]]:
    return [{"fact_id": fact, "confidence": level} for fact, level in _game_grants(witness).items()]


def _witness_json(scenario: dict[str, Any] | None) -> dict[str, object]:
    return {"steps": len(scenario["steps"]) if scenario else 0, "witness": scenario}


def proof_json(proof: Proof, longest: int | None = None) -> dict[str, object]:
    is_whole = longest is None or proof.length <= longest
    witness, grants = (proof.as_scenario(), _grants_json(proof.witness)) if is_whole else (None, None)
    return fields(proof, "line_id verdict reason help", steps=proof.length, witness=witness, game_grants=grants)


def proofs_json(proofs: Sequence[Proof]) -> dict[str, object]:
    return {"lines": [proof_json(proof, LISTED_STEPS) for proof in proofs]}


def witnesses_left_out(proofs: Sequence[Proof]) -> str | None:
    """Return a note of how many witnesses are too long for `proofs_json`, if any is."""
    count = sum(proof.length > LISTED_STEPS for proof in proofs)
    left_out = f"{plural(count, 'witness', 'witnesses')} of over {LISTED_STEPS} steps left out"
    return f"{left_out}. `sr why ID` gives each whole." if count else None


def print_proof(out: Printer, project: Project, proof: Proof, shown_path: ShownPath) -> None:
    _print_line(out, project, proof.line_id, shown_path)
    _print_verdict(out, proof)
    _print_witness(out, proof.witness, proof.line_id)


def _print_line(out: Printer, project: Project, name: str, shown_path: ShownPath) -> None:
    if not (line := project.lines_by_id.get(name)):
        return
    where = place(shown_path, line.origin.path, position_of(project, line.origin)[0])
    out.line((line.id, "bold cyan"), (f"  {where}", "dim"))
    out.line((f"{project.speaker_name(line)}{' thinks' if line.is_monologue else ''}: ", "bold"), line.text, indent=2)
    out.line()


def _print_verdict(out: Printer, found: Proof | Learning) -> None:
    out.line((f"{found.verdict.capitalize()}.", VERDICT_STYLES[found.verdict]), " ", found.reason)
    if facts := listing(f"{fact} at {level}" for fact, level in _game_grants(found.witness).items()):
        out.line((f"This playthrough rests on game code granting {facts}.", "yellow"), indent=2)
    out.help(found.help)


def print_verdicts(out: Printer, found: Tally) -> None:
    """Print the lines that do not play, the worst first and those with one reason together, and count the rest."""
    counts, proofs, granted = found
    for verdict in (each for each in (Verdict.DEAD, Verdict.UNDECIDED, Verdict.DORMANT) if counts[each]):
        out.line((verdict.capitalize(), VERDICT_STYLES[verdict]), f" ({counts[verdict]:,})")
        for reason, alike in grouped((each for each in proofs if each.verdict == verdict), lambda x: x.reason).items():
            names = (each.line_id for each in alike)
            out.line((listing(names, most=_DORMANT_NAMED if verdict == Verdict.DORMANT else None), "cyan"), indent=2)
            out.line(reason, indent=4)
        out.line()
    if granted:
        out.line(f"{plural(granted, 'verdict rests', 'verdicts rest')} on game code granting a fact.")
    parts = listing(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    out.line(f"{plural(counts.total(), 'line')}: {parts}. `sr why ID` shows one line's evidence.")


def _print_witness(out: Printer, witness: Witness | None, line_id: str = "", lead: str = "As") -> None:
    if witness is None or not witness.length:
        return
    state = witness.state
    out.heading(f"{lead} the {state.character}, on the {state.profile.name} engine")
    print_witness(out, witness, line_id)


def _learning_json(learning: Learning) -> dict[str, object]:
    return {
        "character": learning.playthrough.state.character,
        **fields(learning, "verdict", level=learning.level or None, at_most=learning.at_most or None),
        **fields(learning, "reason help", game_grants=_grants_json(learning.witness)),
    }


def fact_json(answer: FactAnswer) -> dict[str, object]:
    learnings = list(map(_learning_json, answer.learnings))
    best = {"fact_id": answer.fact, **learnings[0], **_witness_json(answer.as_scenario())}
    return best | fields(answer, "game_may_grant sources", characters=learnings)


def print_fact(out: Printer, project: Project, answer: FactAnswer) -> None:
    out.line((answer.fact, "bold cyan"))
    out.line(project.description_of(answer.fact), indent=2)
    out.line()
    for each in answer.learnings:
        _print_verdict(out, each)
    sources = answer.sources[:_LISTED_SOURCES]
    out.section("Sources", ([str(level), (name, "cyan"), _SOURCE_WORDS[kind]] for kind, name, level in sources))
    out.more(len(answer.sources), _LISTED_SOURCES, " (--format json)")
    _print_witness(out, answer.learnings[0].witness)


def line_after_json(found: LineAfter) -> dict[str, object]:
    return proof_json(found.proof) | _witness_json(found.as_scenario()) | fields(found, "stopped_now played")


def print_line_after(out: Printer, found: LineAfter, shown_path: ShownPath) -> None:
    """Print what opened it in the playthrough, what stops it now, and whether it can still play."""
    proof, stops, steps = found.proof, found.stopped_now, found.playthrough.played
    _print_line(out, found.playthrough.state.project, proof.line_id, shown_path)

    def opened(number: int | None) -> str:
        if number is None:
            return "open from the start"
        taken = steps[number - 1]
        named = (proof.line_id, *taken.step.values())
        unnamed = listing(each.line.id for each in taken.happened if each.line and each.line.id not in named)
        return f"opened by step {number}: {step_yaml(taken.step)}" + (f", which played {unnamed}" if unnamed else "")

    for first, *rest in grouped(found.played, lambda play: tuple(each.opened_by for each in play.gates)).values():
        again = f", and again at {listing((each.step for each in rest), most=8)}" if rest else ""
        out.line((f"It played at step {first.step}{again}: ", "bold"), step_yaml(steps[first.step - 1].step))
        out.table([(gate, "cyan"), opened(number)] for gate, number in first.gates)
        if not first.gates:
            out.line("It has no gate.", indent=2)
        out.line()
    if proof.verdict != Verdict.DEAD:
        out.line(("Right now: ", "bold"), f"it {', and it '.join(stops)}." if stops else "nothing stops it.")
    _print_verdict(out, proof)
    _print_witness(out, proof.witness, proof.line_id, lead="Going on as")
