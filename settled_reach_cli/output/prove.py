"""Promises' verdicts and the story checks' findings, in each format of `sr prove`."""

from collections import Counter
from collections.abc import Iterable, Sequence

from settled_reach_cli.analysis.promises import PromiseProof, PromiseVerdict
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.prove import HOW_TO_WRITE, CheckFinding, PromiseCheck, StoryChecks
from settled_reach_cli.lint.runner import Finding
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.content import Promise
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.documents import Case, fields, junit_document
from settled_reach_cli.output.lint import SEVERITY_STYLES, annotations, print_heading, sarif_document
from settled_reach_cli.output.play import print_witness
from settled_reach_cli.output.terminal import Part, Printer, ShownPath, place, printed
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
_SCREENFUL = 3  # broken promises, with the warnings after them
_NO_CHECKS = StoryChecks([], [], [], [])
_DEAD_END = "dead-end"


def check_json(project: Project, check: PromiseCheck) -> dict[str, object]:
    checks = check.checks or _NO_CHECKS
    return {
        "promises": [_proof_json(project, proof) for proof in check.proofs],
        "errors": [fields(error, "rule message help path line column") for error in check.errors],
        "checks": [story_finding_json(check.analysis, each) for each in checks.findings],
        "checks_run": checks.rules,
        "cannot_end": checks.cannot_end,
    }


def _proof_json(project: Project, proof: PromiseProof) -> dict[str, object]:
    return {
        "id": proof.promise.id,
        **fields(proof, "character verdict reason help note rests_on"),
        "path": proof.promise.origin.path,
        "line": _line_number(project, proof.promise),
        "witness": proof.as_scenario(),
    }


def story_finding_json(analysis: Analysis, finding: CheckFinding) -> dict[str, object]:
    found, located = finding.found, finding.located(analysis)
    head = fields(located, "rule severity", id=found.item.id, character=found.character, lost=found.lost)
    return head | fields(located, "message help path line", witness=finding.as_scenario())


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
        return sarif_document(findings, [*notes, *filter(None, [_unchecked(project, checks)])], shown_path)
    return annotations(findings, shown_path)


def _line_number(project: Project, promise: Promise) -> int | None:
    return position_of(project, promise.origin)[0] if promise.id in project.promises else None


def print_check(out: Printer, project: Project, check: PromiseCheck, shown_path: ShownPath, in_full: bool) -> None:
    """Print the worst first. Unless `in_full`, a broken one gets a short block, and those that are kept share a row."""
    for error in check.errors[:SHOWN_ERRORS]:
        print_heading(out, error, shown_path)
        out.help(error.help)
        out.line()
    if len(check.errors) > SHOWN_ERRORS:
        out.line(f"And {plural(len(check.errors) - SHOWN_ERRORS, 'more error')}. `sr lint` lists them all.")
        out.line()
    checks = check.checks or _NO_CHECKS
    findings = checks.folded()
    decided = [each for each in findings if each[0].found.witness]
    print_story_findings(out, check.analysis, [each for each in decided if each[0].fails()], shown_path, in_full)
    proofs = [each for each in _folded(check.proofs) if in_full or each[0].verdict == PromiseVerdict.BROKEN]
    shown = proofs[:_SCREENFUL] if out.is_terminal and not in_full else proofs
    for proof, characters in shown:
        _print_proof(out, project, proof, characters, shown_path, in_full)
        out.line()
    if rest := listing(dict.fromkeys(proof.promise.id for proof, _ in proofs[len(shown) :])):
        out.line(("Also broken: ", VERDICT_STYLES[PromiseVerdict.BROKEN]), (rest, "cyan"))
    room = _SCREENFUL - len(shown) if out.is_terminal else SHOWN_FINDINGS
    print_story_findings(out, check.analysis, [x for x in decided if not x[0].fails()], shown_path, in_full, room)
    print_story_findings(out, check.analysis, findings[len(decided) :], shown_path, in_full, most=1)
    if not in_full:
        _print_undecided(out, [proof for proof in check.proofs if proof.verdict == PromiseVerdict.UNDECIDED])
        _print_kept(out, check.proofs)
    out.note(_unchecked(project, checks), indent=0)
    if not in_full and decided:
        out.dim(f"`sr prove {decided[0][0].found.item.id}` shows that finding's playthrough.")
    if not in_full and check.proofs:
        out.dim("`sr prove ID` shows one in full, with its playthrough and what it rests on.")
    elif not in_full and not check.is_in_doubt and not findings:
        out.dim(f"There are no promises yet. {HOW_TO_WRITE.format(content=project.config.content)}")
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
    shown = findings if in_full else findings[:most]
    for finding, characters in shown:
        found, located = finding.found, finding.located(analysis)
        out.line(
            ("" if found.witness else "Undecided: ", VERDICT_STYLES[PromiseVerdict.UNDECIDED]),
            (f"{located.severity}[{located.rule}]: ", SEVERITY_STYLES[located.severity]),
            *_subject(found.item.id, characters, place(shown_path, located.path, located.line)),
        )
        out.line(located.message, indent=2)
        out.help(located.help)
        if in_full and found.witness:
            _print_witness(out, found.witness, found.item.id)
        out.line()
    rest = grouped((finding for finding, _ in findings[len(shown) :]), lambda each: each.problem.rule)
    for rule, group in rest.items():
        named = listing(dict.fromkeys(each.found.item.id for each in group), most=3)
        out.line(
            f"And {len(group):,}{' more' if shown else ''} of {rule}, on {named}. `sr prove {rule}` shows them all."
        )
    if rest:
        out.line()


def _subject(name: str, characters: Sequence[str], at: str) -> list[Part]:
    return [(name, "bold cyan"), f", for the {listing(characters)}", (f"  {at}", "dim")]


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

    def said(proof: PromiseProof) -> tuple[object, ...]:
        steps = repr(proof.witness.steps()) if proof.witness else None
        return proof.promise.id, proof.verdict, proof.reason, proof.help, proof.note, proof.rests_on, steps

    return [(group[0], [each.character for each in group]) for group in grouped(proofs, said).values()]


def _print_proof(
    out: Printer, project: Project, proof: PromiseProof, characters: list[str], shown_path: ShownPath, in_full: bool
) -> None:
    promise = proof.promise
    at = place(shown_path, promise.origin.path, _line_number(project, promise))
    out.line((f"{proof.verdict.capitalize()}: ", VERDICT_STYLES[proof.verdict]), *_subject(promise.id, characters, at))
    if in_full and promise.description:
        out.line((promise.description, "italic"), indent=2)
    out.line(proof.reason, indent=2)
    out.note(proof.note)
    out.help(proof.help)
    if not in_full:
        if proof.witness and proof.witness.step:
            out.line((f"At step {proof.witness.length:,}: ", "dim"), step_yaml(proof.witness.step), indent=2)
        return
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
    print_witness(out, last, forbidden, indent=2)


def _by_promise(proofs: Iterable[PromiseProof]) -> dict[str, list[PromiseProof]]:
    return grouped(proofs, lambda each: each.promise.id)


def _print_undecided(out: Printer, proofs: Sequence[PromiseProof]) -> None:
    """Print each reason once, under all the promises that it is given for."""
    for (reason, cure), group in grouped(proofs, lambda each: (each.reason, each.help)).items():
        names = (f"{name} ({', '.join(each.character for each in own)})" for name, own in _by_promise(group).items())
        out.line(("Undecided: ", VERDICT_STYLES[PromiseVerdict.UNDECIDED]), (listing(names), "cyan"))
        out.line(reason, indent=2)
        out.help(cure)
        out.line()


def _print_kept(out: Printer, proofs: Sequence[PromiseProof]) -> None:
    """A promise that is kept for only some of its characters names them."""
    names = []
    for name, own in _by_promise(proofs).items():
        kept = [each.character for each in own if each.verdict == PromiseVerdict.KEPT]
        if kept:
            names.append(name if len(kept) == len(own) else f"{name} ({', '.join(kept)})")
    if not names:
        return
    out.line(("Kept: ", VERDICT_STYLES[PromiseVerdict.KEPT]), (listing(names), "cyan"))
    notes = ((each.promise.id, each.note) for each in proofs if each.note and each.verdict == PromiseVerdict.KEPT)
    for name, note in dict.fromkeys(notes):
        out.note(f"{name}: {note}")
    out.line()


def _summary(check: PromiseCheck) -> str:
    """Return a count of the promises, each under its worst verdict."""
    counts = Counter(own[0].verdict for own in _by_promise(check.proofs).values())
    tally = listing(f"{counts[verdict]:,} {verdict}" for verdict in PromiseVerdict if counts[verdict])
    doubt = " None can be kept until the content's errors are mended." if check.is_in_doubt else ""
    return f"{plural(counts.total(), 'promise')}: {tally}.{doubt}"


def junit_xml(
    project: Project, check: PromiseCheck, shown_path: ShownPath, allow_undecided: bool, fail_on: Severity
) -> bytes:
    """Return a test case for each verdict, finding and error. What fails here is what fails the command."""
    excused = allow_undecided and not check.is_in_doubt
    outcomes = {PromiseVerdict.BROKEN: "failure", PromiseVerdict.UNDECIDED: "skipped" if excused else "failure"}
    checks, cases = check.checks or _NO_CHECKS, []
    for error in check.errors:
        name = f"{error.rule} at {error.line}:{error.column}"
        cases.append(Case(name, shown_path(error.path), error.line, "error", error.message, error.help))
    cases += [_proof_case(project, proof, shown_path, outcomes.get(proof.verdict)) for proof in check.proofs]
    for each in checks.findings:
        outcome = "failure" if each.fails(fail_on, allow_undecided) else None if each.found.witness else "skipped"
        cases.append(_finding_case(check.analysis, each, shown_path, outcome))
    if checks.rules and not checks.findings and not check.proofs:  # CI servers refuse an empty report
        cases.append(Case("story checks", project.config.content, output=_unchecked(project, checks)))
    return junit_document("sr prove", cases)


def _proof_case(project: Project, proof: PromiseProof, shown_path: ShownPath, outcome: str | None) -> Case:
    promise, message = proof.promise, f"{proof.verdict.capitalize()}. {proof.reason}"
    text = printed(lambda out: _print_proof(out, project, proof, [proof.character], shown_path, in_full=True))
    name, path = f"{promise.id} ({proof.character})", shown_path(promise.origin.path)
    return Case(name, path, _line_number(project, promise), outcome, message, proof.help, text)


def _finding_case(analysis: Analysis, finding: CheckFinding, shown_path: ShownPath, outcome: str | None) -> Case:
    found, located = finding.found, finding.located(analysis)
    text = printed(lambda out: print_story_findings(out, analysis, [(finding, [found.character])], shown_path, True))
    name = f"{located.rule} on {found.item.id} ({found.character})"
    return Case(name, shown_path(located.path), located.line, outcome, located.message, located.help, text)
