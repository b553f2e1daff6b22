"""Promises' verdicts, as text, as JSON and as JUnit XML."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from settled_reach_cli.analysis.promises import PromiseProof, PromiseVerdict
from settled_reach_cli.lint.runner import Finding
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.content import Promise
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.junit import Case, junit_document
from settled_reach_cli.output.terminal import Printer, ShownPath
from settled_reach_cli.output.why import highlights
from settled_reach_cli.promise_check import PromiseCheck
from settled_reach_cli.scenarios.to_yaml import step_yaml
from settled_reach_cli.solver.witness import Witness

VERDICT_STYLES = {
    PromiseVerdict.BROKEN: "bold red",
    PromiseVerdict.UNDECIDED: "bold magenta",
    PromiseVerdict.KEPT: "bold green",
}
SHOWN_ERRORS = 5
SHOWN_ACTS = 6


def check_json(project: Project, check: PromiseCheck) -> dict[str, object]:
    error_keys = ("rule", "message", "help", "path", "line", "column")
    return {
        "promises": [_proof_json(project, proof) for proof in check.proofs],
        "errors": [{key: getattr(error, key) for key in error_keys} for error in check.errors],
    }


def _proof_json(project: Project, proof: PromiseProof) -> dict[str, object]:
    return {
        "id": proof.promise.id,
        "character": proof.character,
        "verdict": proof.verdict,
        "reason": proof.reason,
        "help": proof.help,
        "note": proof.note,
        "rests_on": proof.rests_on,
        "path": proof.promise.origin.path,
        "line": _line_number(project, proof.promise),
        "witness": proof.as_scenario(),
    }


def _line_number(project: Project, promise: Promise) -> int | None:
    return position_of(project, promise.origin)[0] if promise.id in project.promises else None


def print_check(out: Printer, project: Project, check: PromiseCheck, shown_path: ShownPath, in_full: bool) -> None:
    """Print the worst first. Unless `in_full`, a broken one gets a short block, and those that are kept share a row."""
    for error in check.errors[:SHOWN_ERRORS]:
        _print_error(out, error, shown_path)
    if len(check.errors) > SHOWN_ERRORS:
        out.line(f"And {plural(len(check.errors) - SHOWN_ERRORS, 'more error')}. `sr lint` lists them all.")
        out.line()
    for proof, characters in _folded(check.proofs):
        if in_full:
            _print_proof(out, project, proof, characters, shown_path)
            out.line()
        elif proof.verdict == PromiseVerdict.BROKEN:
            _print_heading(out, project, proof, characters, shown_path)
            _print_cause(out, proof)
            _print_last_step(out, proof)
            out.line()
    if not in_full:
        _print_undecided(out, [proof for proof in check.proofs if proof.verdict == PromiseVerdict.UNDECIDED])
        _print_kept(out, check.proofs)
        out.line(("`sr prove ID` shows one in full, with its playthrough and what it rests on.", "dim"))
    out.line(_summary(check))


def _folded(proofs: Iterable[PromiseProof]) -> list[tuple[PromiseProof, list[str]]]:
    """Return one proof for the characters of whom a promise's verdict says the same, with those characters."""
    groups: dict[object, list[PromiseProof]] = {}
    for each in proofs:
        steps = repr(each.witness.steps()) if each.witness else None
        said = (each.promise.id, each.verdict, each.reason, each.help, each.note, each.rests_on, steps)
        groups.setdefault(said, []).append(each)
    return [(group[0], [each.character for each in group]) for group in groups.values()]


def _print_error(out: Printer, error: Finding, shown_path: ShownPath) -> None:
    place = f"{shown_path(error.path)}:{error.line}:{error.column}: "
    out.line((place, "bold"), (f"error[{error.rule}]", "bold red"), f": {error.message}")
    _print_help(out, error.help)
    out.line()


def _print_help(out: Printer, cure: str) -> None:
    if cure:
        out.line(("help: ", "cyan"), cure, indent=2)


def _print_heading(
    out: Printer, project: Project, proof: PromiseProof, characters: Sequence[str], shown_path: ShownPath
) -> None:
    promise = proof.promise
    place, number = shown_path(promise.origin.path), _line_number(project, promise)
    out.line(
        (f"{proof.verdict.capitalize()}: ", VERDICT_STYLES[proof.verdict]),
        (promise.id, "bold cyan"),
        f", for the {listing(characters)}",
        (f"  {place}:{number}" if number else f"  {place}", "dim"),
    )


def _print_cause(out: Printer, proof: PromiseProof) -> None:
    out.line(proof.reason, indent=2)
    if proof.note:
        out.line(("note: ", "yellow"), proof.note, indent=2)
    _print_help(out, proof.help)


def _print_last_step(out: Printer, proof: PromiseProof) -> None:
    if proof.witness and proof.witness.step:
        out.line((f"At step {proof.witness.length:,}: ", "dim"), step_yaml(proof.witness.step), indent=2)


def _print_proof(
    out: Printer, project: Project, proof: PromiseProof, characters: Sequence[str], shown_path: ShownPath
) -> None:
    _print_heading(out, project, proof, characters, shown_path)
    if proof.promise.description:
        out.line((proof.promise.description, "italic"), indent=2)
    _print_cause(out, proof)
    if proof.rests_on:
        out.line("This rests on what the game does:", indent=2)
        shown = proof.rests_on[:SHOWN_ACTS] if proof.witness else proof.rests_on
        for act in shown:
            out.line(f"- it {act}", indent=4)
        if len(shown) < len(proof.rests_on):
            out.line(f"- and {len(proof.rests_on) - len(shown):,} more, which the steps below show", indent=4)
    if proof.witness:
        _print_witness(out, proof.witness, proof.forbidden)


def _print_witness(out: Printer, last: Witness, forbidden: str | None) -> None:
    state = last.state
    out.line()
    out.line((f"As the {state.character}, on the {state.profile.name} engine", "bold"), indent=2)
    if not last.length:
        out.line("It is so from the start, before any step.", indent=4)
    for number, witness in enumerate(list(last.backwards())[-2::-1], 1):
        out.line((f"{number:>3}. ", "dim"), step_yaml(witness.step or {}), indent=2)
        for line, words in highlights(witness):
            if line is None:
                out.line((words, "dim"), indent=9)
            else:
                out.line(
                    (f"{words}: {line.text}", "bold" if witness is last and line.id == forbidden else ""), indent=9
                )


def _rows(proofs: Iterable[PromiseProof]) -> dict[str, list[PromiseProof]]:
    by_promise: dict[str, list[PromiseProof]] = {}
    for proof in proofs:
        by_promise.setdefault(proof.promise.id, []).append(proof)
    return by_promise


def _print_undecided(out: Printer, proofs: Sequence[PromiseProof]) -> None:
    """Print each reason once, under all the promises that it is given for."""
    by_reason: dict[tuple[str, str], list[PromiseProof]] = {}
    for proof in proofs:
        by_reason.setdefault((proof.reason, proof.help), []).append(proof)
    for (reason, cure), group in by_reason.items():
        names = (f"{name} ({', '.join(each.character for each in own)})" for name, own in _rows(group).items())
        out.line(("Undecided: ", VERDICT_STYLES[PromiseVerdict.UNDECIDED]), (listing(names), "cyan"))
        out.line(reason, indent=2)
        _print_help(out, cure)
        out.line()


def _print_kept(out: Printer, proofs: Sequence[PromiseProof]) -> None:
    """A promise that is kept for only some of its characters names them."""
    names = []
    for name, own in _rows(proofs).items():
        kept = [each.character for each in own if each.verdict == PromiseVerdict.KEPT]
        if kept:
            names.append(name if len(kept) == len(own) else f"{name} ({', '.join(kept)})")
    if not names:
        return
    out.line(("Kept: ", VERDICT_STYLES[PromiseVerdict.KEPT]), (listing(names), "cyan"))
    notes = ((each.promise.id, each.note) for each in proofs if each.note and each.verdict == PromiseVerdict.KEPT)
    for name, note in dict.fromkeys(notes):
        out.line(("note: ", "yellow"), f"{name}: {note}", indent=2)
    out.line()


def _summary(check: PromiseCheck) -> str:
    """Return a count of the promises, each under its worst verdict."""
    counts = Counter(own[0].verdict for own in _rows(check.proofs).values())
    tally = listing(f"{counts[verdict]:,} {verdict}" for verdict in PromiseVerdict if counts[verdict])
    doubt = " None can be kept until the content's errors are mended." if check.is_in_doubt else ""
    return f"{plural(counts.total(), 'promise')}: {tally}.{doubt}"


def junit_xml(project: Project, check: PromiseCheck, shown_path: ShownPath, allow_undecided: bool) -> bytes:
    """Return a test case for each verdict, and one for each error. What fails here is what fails the command."""
    excused = allow_undecided and not check.is_in_doubt
    outcomes = {PromiseVerdict.BROKEN: "failure", PromiseVerdict.UNDECIDED: "skipped" if excused else "failure"}

    def cases() -> Iterator[Case]:
        for error in check.errors:
            name = f"{error.rule} at {error.line}:{error.column}"
            yield Case(name, shown_path(error.path), error.line, "error", error.message, error.help)
        for proof in check.proofs:
            text = io.StringIO()
            _print_proof(Printer(text), project, proof, [proof.character], shown_path)
            yield Case(
                f"{proof.promise.id} ({proof.character})",
                shown_path(proof.promise.origin.path),
                _line_number(project, proof.promise),
                outcomes.get(proof.verdict),
                f"{proof.verdict.capitalize()}. {proof.reason}",
                proof.help,
                text.getvalue(),
            )

    return junit_document("sr prove", list(cases()))
