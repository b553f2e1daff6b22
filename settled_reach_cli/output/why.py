"""Verdicts, as text and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from settled_reach_cli.analysis.verdicts import Proof, Verdict
from settled_reach_cli.analysis.why import FactAnswer, Learning, Numbered, Play, Playthrough, Tally
from settled_reach_cli.engine.actions import Kind
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.content import Grant, Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import LEVELS, PLAYER, Level
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import Printer, ShownPath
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


def game_grants(witness: Witness | None) -> list[Grant]:
    """Return each fact of its `learn` steps, at the highest level that one asks for."""
    levels: dict[str, Level] = {}
    for step in witness.steps() if witness else ():
        if grant := step.get("learn"):
            fact = grant["fact_id"]
            levels[fact] = max(LEVELS[grant["confidence"]], levels.get(fact, Level.NONE))
    return [Grant(*pair) for pair in levels.items()]


def game_grants_json(witness: Witness | None) -> list[dict[str, str]]:
    return [{"fact_id": fact, "confidence": str(level)} for fact, level in game_grants(witness)]


def proof_json(proof: Proof, longest: int | None = None) -> dict[str, object]:
    whole = longest is None or proof.length <= longest
    return {
        "line_id": proof.line_id,
        "verdict": proof.verdict,
        "reason": proof.reason,
        "help": proof.help,
        "steps": proof.length,
        "witness": proof.as_scenario() if whole else None,
        "game_grants": game_grants_json(proof.witness) if whole else None,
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
        print_line(out, project, line, shown_path)
    print_verdict(out, proof.verdict, proof.reason, proof.help, proof.witness)
    print_witness(out, proof.witness, proof.line_id)


def print_line(out: Printer, project: Project, line: Line, shown_path: ShownPath) -> None:
    place = f"{shown_path(line.origin.path)}:{position_of(project, line.origin)[0]}"
    out.line((line.id, "bold cyan"), (f"  {place}", "dim"))
    out.line((f"{project.speaker_name(line)}{' thinks' if line.is_monologue else ''}: ", "bold"), line.text, indent=2)
    out.line()


def print_verdict(out: Printer, verdict: Verdict, reason: str, cure: str, witness: Witness | None) -> None:
    out.line((f"{verdict.capitalize()}.", VERDICT_STYLES[verdict]), " ", reason)
    if granted := game_grants(witness):
        facts = listing(f"{fact} at {level}" for fact, level in granted)
        out.line((f"This playthrough rests on game code granting {facts}.", "yellow"), indent=2)
    if cure:
        out.line(("help: ", "cyan"), cure, indent=2)


def print_verdicts(out: Printer, found: Tally) -> None:
    """Print the lines that do not play, the worst first and those with one reason together, and count the rest."""
    counts, proofs, granted = found
    for verdict in (each for each in (Verdict.DEAD, Verdict.UNDECIDED, Verdict.DORMANT) if counts[each]):
        out.line((verdict.capitalize(), VERDICT_STYLES[verdict]), f" ({counts[verdict]:,})")
        by_reason: dict[str, list[str]] = {}
        for proof in (each for each in proofs if each.verdict == verdict):
            by_reason.setdefault(proof.reason, []).append(proof.line_id)
        for reason, names in by_reason.items():
            out.line((listing(names, most=_DORMANT_NAMED if verdict == Verdict.DORMANT else None), "cyan"), indent=2)
            out.line(reason, indent=4)
        out.line()
    if granted:
        out.line(f"{plural(granted, 'verdict rests', 'verdicts rest')} on game code granting a fact.")
    parts = listing(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    out.line(f"{plural(counts.total(), 'line')}: {parts}. `sr why ID` shows one line's evidence.")


def print_witness(out: Printer, witness: Witness | None, line_id: str = "", lead: str = "As") -> None:
    if witness is None or not witness.length:
        return
    state = witness.state
    out.line()
    out.line((f"{lead} the {state.character}, on the {state.profile.name} engine", "bold"))
    for number, each in enumerate(list(witness.backwards())[-2::-1], 1):
        out.line((f"{number:>3}. ", "dim"), step_yaml(each.step or {}))
        for line, words in highlights(each):
            if line is None:
                out.line((words, "dim"), indent=7)
            else:
                out.line((f"{words}: {line.text}", "bold" if line.id == line_id else ""), indent=7)


def highlights(witness: Witness) -> Iterator[tuple[Line | None, str]]:
    """Yield what a reader needs of a witness's last step: each line with its speaker, and what was found out."""
    state = witness.state
    for each in witness.happened:
        if each.line:
            own = f"{state.character} thinks" if each.kind == Kind.THOUGHT else state.character
            yield each.line, state.project.name_of(each.who or "") if each.kind == Kind.SAID else own
        elif each.kind == Kind.LEARNED and each.who == PLAYER:
            yield None, f"learns {each.subject} at {each.value}"
        elif each.kind == Kind.EVENT and each.why == "automatic":
            yield None, f"{each.subject} happens by itself"
        elif each.kind == Kind.VARIABLE and "set" not in (witness.step or {}):
            yield None, f"{each.subject} becomes {each.value}"
        elif each.kind == Kind.GONE:
            yield None, f"{state.project.name_of(each.who or '')} has gone"
        elif each.kind == Kind.CAUGHT:
            yield None, f"catches {state.project.name_of(each.to or '')} in a lie"


_LISTED = 12
_SOURCE_WORDS = {"character": "known from the start", "npc": "would share it", "line": "line", "event": "event"}


def fact_scenario(answer: FactAnswer) -> dict[str, Any] | None:
    """Return a scenario that ends with the fact known, as well as anyone was found to know it."""
    best = answer.learnings[0]
    expect = {"knows": {answer.fact: str(best.level)}}
    return best.playthrough.scenario(answer.fact, best.witness, expect) if best.witness else None


def _level(level: Level) -> str | None:
    return str(level) if level else None


def _learning_json(learning: Learning) -> dict[str, object]:
    return {
        "character": learning.playthrough.state.character,
        "verdict": learning.verdict,
        "level": _level(learning.level),
        "at_most": _level(learning.at_most),
        "reason": learning.reason,
        "help": learning.help,
        "game_grants": game_grants_json(learning.witness),
    }


def fact_json(answer: FactAnswer) -> dict[str, object]:
    scenario = fact_scenario(answer)
    return {
        "fact_id": answer.fact,
        **_learning_json(answer.learnings[0]),
        "steps": len(scenario["steps"]) if scenario else 0,
        "witness": scenario,
        "game_may_grant": answer.game_may_grant,
        "sources": [{"kind": each.kind, "id": each.id, "level": str(each.level)} for each in answer.sources],
        "characters": [_learning_json(each) for each in answer.learnings],
    }


def print_fact(out: Printer, project: Project, answer: FactAnswer) -> None:
    out.line((answer.fact, "bold cyan"))
    out.line(project.description_of(answer.fact), indent=2)
    out.line()
    for each in answer.learnings:
        print_verdict(out, each.verdict, each.reason, each.help, each.witness)
    if answer.sources:
        out.line()
        out.line(("Sources", "bold"))
        out.table([str(each.level), (each.id, "cyan"), _SOURCE_WORDS[each.kind]] for each in answer.sources[:_LISTED])
        if len(answer.sources) > _LISTED:
            out.line((f"and {len(answer.sources) - _LISTED:,} more (--format json)", "dim"), indent=2)
    print_witness(out, answer.learnings[0].witness)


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
