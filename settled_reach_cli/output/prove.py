"""Promises' verdicts and the story checks' findings, in each format of `sr prove`."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from settled_reach_cli import __version__
from settled_reach_cli.analysis.promises import PromiseProof, PromiseVerdict
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.prove import HOW_TO_WRITE, CheckFinding, PromiseCheck, StoryChecks
from settled_reach_cli.lint.runner import Finding
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.content import Promise
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.junit import Case, junit_document
from settled_reach_cli.output.lint import SEVERITY_STYLES, annotations, sarif
from settled_reach_cli.output.terminal import Printer, ShownPath
from settled_reach_cli.output.why import highlights
from settled_reach_cli.scenarios.steps import step_yaml
from settled_reach_cli.solver.witness import Witness

VERDICT_STYLES = {
    PromiseVerdict.BROKEN: "bold red",
    PromiseVerdict.UNDECIDED: "bold magenta",
    PromiseVerdict.KEPT: "bold green",
}
SHOWN_ERRORS = 5
SHOWN_ACTS = 6
SHOWN_FINDINGS = 4
_NO_CHECKS = StoryChecks([], [], [], [])
_DEAD_END = "dead-end"


def check_json(project: Project, check: PromiseCheck) -> dict[str, object]:
    error_keys = ("rule", "message", "help", "path", "line", "column")
    checks = check.checks or _NO_CHECKS
    return {
        "promises": [_proof_json(project, proof) for proof in check.proofs],
        "errors": [{key: getattr(error, key) for key in error_keys} for error in check.errors],
        "checks": [story_finding_json(check.analysis, each) for each in checks.findings],
        "checks_run": checks.rules,
        "cannot_end": checks.cannot_end,
    }


def story_finding_json(analysis: Analysis, finding: CheckFinding) -> dict[str, object]:
    found, place = finding.found, finding.located(analysis)
    return {
        "rule": place.rule,
        "severity": place.severity,
        "id": found.item.id,
        "character": found.character,
        "lost": found.lost,
        "message": place.message,
        "help": place.help,
        "path": place.path,
        "line": place.line,
        "witness": finding.as_scenario(),
    }


def findings_document(
    format_name: str, check: PromiseCheck, notes: Sequence[str], shown_path: ShownPath, allow_undecided: bool
) -> str:
    """Return all that is wrong as `sarif` or `github`. What is undecided, and allowed to be, is only a notice."""
    findings, checks, project = list(check.errors), check.checks or _NO_CHECKS, check.analysis.project
    for proof, characters in _folded(each for each in check.proofs if each.verdict != PromiseVerdict.KEPT):
        promise, is_allowed = proof.promise, allow_undecided and proof.verdict == PromiseVerdict.UNDECIDED
        message = f"{promise.id} is {proof.verdict} for the {listing(characters)}. {proof.reason}"
        row, level = _line_number(project, promise) or 1, Severity.INFO if is_allowed else Severity.ERROR
        findings.append(Finding("promise", level, message, proof.help, promise.origin.path, row, 1, row, 1, None, None))
    for each, characters in checks.folded():
        finding = each.located(check.analysis)
        level = Severity.INFO if allow_undecided and not each.found.witness else finding.severity
        findings.append(finding._replace(severity=level, message=f"For the {listing(characters)}: {finding.message}"))
    if format_name == "sarif":
        return sarif(findings, [*notes, *filter(None, [_unchecked(project, checks)])], __version__, shown_path)
    return "".join(annotations(findings, shown_path))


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
    checks = check.checks or _NO_CHECKS
    findings = checks.folded()
    decided = [each for each in findings if each[0].found.witness]
    print_story_findings(out, check.analysis, [each for each in decided if each[0].fails()], shown_path, in_full)
    for proof, characters in _folded(check.proofs):
        if in_full:
            _print_proof(out, project, proof, characters, shown_path)
            out.line()
        elif proof.verdict == PromiseVerdict.BROKEN:
            _print_heading(out, project, proof, characters, shown_path)
            _print_cause(out, proof)
            _print_last_step(out, proof)
            out.line()
    print_story_findings(out, check.analysis, [each for each in decided if not each[0].fails()], shown_path, in_full)
    print_story_findings(out, check.analysis, findings[len(decided) :], shown_path, in_full, most=1)
    if not in_full:
        _print_undecided(out, [proof for proof in check.proofs if proof.verdict == PromiseVerdict.UNDECIDED])
        _print_kept(out, check.proofs)
    if unchecked := _unchecked(project, checks):
        out.line(("note: ", "yellow"), unchecked)
    if not in_full and decided:
        out.line((f"`sr prove {decided[0][0].found.item.id}` shows that finding's playthrough.", "dim"))
    if not in_full and check.proofs:
        out.line(("`sr prove ID` shows one in full, with its playthrough and what it rests on.", "dim"))
    elif not in_full and not check.is_in_doubt and not findings:
        out.line((f"There are no promises yet. {HOW_TO_WRITE.format(content=project.config.content)}", "dim"))
    if check.checks:
        out.line(f"Story checks{', for what was named' * in_full}: {_checks_summary(check.checks, check.is_in_doubt)}")
    if check.proofs:
        out.line(_summary(check))


def print_story_findings(
    out: Printer,
    analysis: Analysis,
    findings: Sequence[tuple[CheckFinding, list[str]]],
    shown_path: ShownPath,
    in_full: bool = False,
    most: int = SHOWN_FINDINGS,
) -> None:
    """Print each with its playthrough; or else the first few without, and a row for each rule's others."""
    for finding, characters in findings if in_full else findings[:most]:
        found, place = finding.found, finding.located(analysis)
        out.line(
            ("" if found.witness else "Undecided: ", VERDICT_STYLES[PromiseVerdict.UNDECIDED]),
            (f"{place.severity}[{place.rule}]: ", SEVERITY_STYLES[place.severity]),
            (found.item.id, "bold cyan"),
            f", for the {listing(characters)}",
            (f"  {shown_path(place.path)}:{place.line}", "dim"),
        )
        out.line(place.message, indent=2)
        _print_help(out, place.help)
        if in_full and found.witness:
            _print_witness(out, found.witness, found.item.id)
        out.line()
    rest: dict[str, list[str]] = {}
    for finding, _ in () if in_full else findings[most:]:
        rest.setdefault(finding.problem.rule, []).append(finding.found.item.id)
    for rule, ids in rest.items():
        named = listing(dict.fromkeys(ids), most=3)
        out.line(f"And {len(ids):,} more of {rule}, on {named}. `sr prove {rule}` shows them all.")
    if rest:
        out.line()


def _unchecked(project: Project, checks: StoryChecks) -> str:
    """Return for whom no dead end could be looked for, and why; or nothing."""
    if _DEAD_END not in checks.rules or not checks.cannot_end:
        return ""
    if not project.endings:
        return "Dead ends were not looked for. Put `ending: true` on each line or event at which the story may end."
    return f"The {listing(checks.cannot_end)} can reach no ending, so dead ends were not looked for as them."


def _checks_summary(checks: StoryChecks, is_in_doubt: bool) -> str:
    if not checks.rules:
        why = "the content's errors must be mended first" if is_in_doubt else "sr.yaml turns them off"
        return f"not run, as {why}."
    counts = Counter(each.problem.severity if each.found.witness else None for each, _ in checks.folded())
    tally = [plural(count, level) if level else f"{count:,} undecided" for level, count in counts.items()]
    silenced = len({(each.problem.rule, each.found.item.origin) for each in checks.suppressed})
    aside = f" (not counting {silenced:,} silenced by comments)" if silenced else ""
    return f"{listing(tally) if tally else 'nothing found'}{aside}."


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


def junit_xml(
    project: Project, check: PromiseCheck, shown_path: ShownPath, allow_undecided: bool, fail_on: Severity
) -> bytes:
    """Return a test case for each verdict, finding and error. What fails here is what fails the command."""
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
        for each in (check.checks or _NO_CHECKS).findings:
            found, place, text = each.found, each.located(check.analysis), io.StringIO()
            print_story_findings(Printer(text), check.analysis, [(each, [found.character])], shown_path, in_full=True)
            outcome = "failure" if each.fails(fail_on, allow_undecided) else None if found.witness else "skipped"
            name = f"{place.rule} on {found.item.id} ({found.character})"
            yield Case(name, shown_path(place.path), place.line, outcome, place.message, place.help, text.getvalue())
        if (
            check.checks and check.checks.rules and not check.checks.findings and not check.proofs
        ):  # CI servers refuse an empty report
            yield Case("story checks", project.config.content, output=_unchecked(project, check.checks))

    return junit_document("sr prove", list(cases()))
