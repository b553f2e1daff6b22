"""Lint's findings, as text, JSON and GitHub annotations."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lint.rules import not_in_game
from settled_reach_cli.lint.runner import Finding, Report, without_repeats
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import SourceFile
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.width import width
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.terminal import Printer, ShownPath, visible

SEVERITY_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.INFO: "bold blue"}
_ROW = 100  # characters of source shown around the place
_MANY = 100  # findings of one rule and level: from here on, text shows only the first
_FIRST = 10


class Summary(NamedTuple):
    """All of one rule's findings, folded into one."""

    rule: str
    severity: Severity
    message: str
    help: str


def folded(report: Report, unfold: Collection[str] = ()) -> tuple[list[Finding], list[Summary]]:
    single, summaries = _summarised(report, unfold)
    return without_repeats(report.findings(single)), summaries


def _summarised(report: Report, unfold: Collection[str]) -> tuple[list[Problem], list[Summary]]:
    """Return the problems that no rule sums up, and the summaries of the others, worst first."""
    groups: dict[str, list[Problem]] = defaultdict(list)
    for problem in report.problems:
        groups[problem.rule].append(problem)
    single, summaries = [], []
    for name, problems in groups.items():
        fold = all_rules()[name].fold
        summary = fold(report.analysis, problems) if fold and len(problems) > 1 and name not in unfold else None
        if summary:
            summaries.append(Summary(name, problems[0].severity or all_rules()[name].severity, *summary))
        else:
            single += problems
    return single, sorted(summaries, key=_worst_first)


def _by_subject(
    report: Report, problems: list[Problem], unfold: Collection[str]
) -> tuple[list[Problem], list[Summary]]:
    """Return the problems that stand alone, and a row for each subject that several of a rule's problems share."""
    single, rows = [], []
    groups: dict[tuple[str, str], list[Problem]] = defaultdict(list)
    for problem in problems:
        groups[problem.rule, problem.subject].append(problem)
    for (name, _), group in groups.items():
        rule, first = all_rules()[name], group[0]
        if rule.fold_subject and len(group) > 1 and name not in unfold:
            message = rule.fold_subject(report.analysis, group)
            rows.append(Summary(name, first.severity or rule.severity, message, first.help))
        else:
            single += group
    return single, rows


def _worst_first(summary: Summary) -> int:
    return list(Severity).index(summary.severity)


def _first_of_many(
    report: Report, problems: list[Problem], unfold: Collection[str]
) -> tuple[list[Finding], list[Summary]]:
    """Return the findings to show, and a count of the rest for each rule and level that has them by the hundred."""
    groups: dict[tuple[str, Severity], list[Problem]] = defaultdict(list)
    for problem in problems:
        groups[problem.rule, problem.severity or all_rules()[problem.rule].severity].append(problem)
    findings, whole, counts = [], [], []
    for (name, severity), group in groups.items():
        if len(group) < _MANY or name in unfold:
            whole += group
            continue
        paths = sorted(each.place.path for each in group)
        findings += report.findings(each for each in group if each.place.path <= paths[_FIRST - 1])[:_FIRST]
        rest = paths[_FIRST:]
        message = f"{len(rest):,} more, in {plural(len(set(rest)), 'file')}, after the {_FIRST} above."
        counts.append(Summary(name, severity, message, f"`sr lint --select {name}` lists them all."))
    findings += report.findings(whole)
    findings.sort(key=lambda each: (each.path, each.line, each.column, each.rule))
    return without_repeats(findings), sorted(counts, key=_worst_first)


def totals(report: Report) -> dict[str, int]:
    project = report.project
    return {
        "files": len(project.files.keys() - {CONFIG_FILE}),
        "lines": len(project.lines) + len(project.unread_lines),
        **{f"{severity}s": report.count(severity) for severity in Severity},
    }


def finding_json(finding: Finding) -> dict[str, object]:
    return {**finding._asdict(), "fix": finding.fix and {"title": finding.fix.title, "safe": finding.fix.safe}}


def findings_json(report: Report) -> dict[str, object]:
    return {
        "findings": [finding_json(each) for each in report.findings()],
        "summary": totals(report),
        "suppressed": len(report.suppressed),
        "baselined": len(report.baselined),
    }


def print_findings(
    out: Printer,
    report: Report,
    shown_path: ShownPath,
    unfold: Collection[str] = (),
    fixable: Collection[Problem] = (),
) -> None:
    single, summaries = _summarised(report, unfold)
    single, rows = _by_subject(report, single, unfold)
    findings, counts = _first_of_many(report, single, unfold)
    # Summaries come first, so that what needs mending is what is left on the screen.
    for summary in summaries[::-1]:
        _print_summary(out, summary)
    for finding in findings:
        style = SEVERITY_STYLES[finding.severity]
        place = f"{shown_path(finding.path)}:{finding.line}:{finding.column}"
        out.line((place, "bold"), ": ", (f"{finding.severity}[{finding.rule}]", style), ": ", finding.message)
        _print_source(out, report.project.file(finding.path), finding, style)
        out.line(("help: ", "cyan"), finding.help, indent=2)
        out.line()
    for count in (*counts, *rows):
        _print_summary(out, count)
    for name in dict.fromkeys(row.rule for row in rows):
        out.line(f"`sr lint --select {name}` shows each of those in its place.")
    if any(problem.rule == not_in_game.NAME for problem in report.problems):
        out.line("If the game's engineer agrees that it reads them all, make this the `reads` of `game:` in sr.yaml:")
        out.line(f"  reads: [{', '.join(not_in_game.reads_needed(report.analysis))}]", wrap=False)
    _print_fixable(out, fixable)
    _print_totals(out, report)


def _print_summary(out: Printer, summary: Summary) -> None:
    out.line((f"{summary.severity}[{summary.rule}]", SEVERITY_STYLES[summary.severity]), ": ", summary.message)
    out.line(("help: ", "cyan"), summary.help, indent=2)
    out.line()


def _print_fixable(out: Printer, fixable: Collection[Problem]) -> None:
    safe = sum(each.fix.safe for each in fixable if each.fix)
    guesses = len(fixable) - safe
    if safe:
        out.line(f"{plural(safe, 'finding')} can be fixed with `--fix`. `--diff` shows how.")
    if guesses:
        count = f"{guesses:,} more" if safe else plural(guesses, "finding")
        out.line(f"{count} can be fixed by a guess, with `--fix --unsafe-fixes`.")


def _print_totals(out: Printer, report: Report) -> None:
    counts = totals(report)
    found = [
        plural(counts[f"{severity}s"], noun)
        for severity, noun in zip(Severity, ("error", "warning", "info"), strict=True)
        if counts[f"{severity}s"]
    ]
    if found and not counts["errors"]:
        found.insert(0, "no errors")
    verdict = ", ".join(found) or "nothing to report"
    hidden = {"in the baseline": len(report.baselined), "silenced by comments": len(report.suppressed)}
    aside = ", ".join(f"{count:,} {why}" for why, count in hidden.items() if count)
    out.line(
        f"Checked {plural(counts['lines'], 'line')} in {plural(counts['files'], 'file')}: ",
        (verdict, "bold red" if counts["errors"] else "bold green"),
        f" (not counting {aside})." if aside else ".",
    )


def _print_source(out: Printer, file: SourceFile, finding: Finding, style: str) -> None:
    row = file.line_text(finding.line)
    if not row.strip():
        return
    start = finding.column - 1
    end = finding.end_column - 1 if finding.end_line == finding.line else len(row)
    left = max(0, start - _ROW // 2) if len(row) > _ROW else 0
    before = ("..." if left else "") + visible(row[left:start])
    marked = visible(row[start : min(end, left + _ROW)])
    after = visible(row[end : left + _ROW]) + ("..." if len(row) > left + _ROW else "")
    margin = f"{finding.line:>5} | "
    out.line((margin, "dim"), before + marked + after, wrap=False)
    out.line(
        (" " * (len(margin) - 2) + "| ", "dim"), " " * width(before), ("^" * max(1, width(marked)), style), wrap=False
    )


def _escaped(text: str, also: str = "") -> str:
    for char in "%\r\n" + also:
        text = text.replace(char, f"%{ord(char):02X}")
    return visible(text)


def annotations(everything: Iterable[Finding | Summary], shown_path: ShownPath) -> Iterator[str]:
    """Yield GitHub's workflow commands."""
    for each in everything:
        fields: dict[str, object] = {"title": each.rule}
        place = ""
        if isinstance(each, Finding):
            place = f"{shown_path(each.path)}:{each.line}:{each.column}: "  # the log shows only the message
            fields = {"file": shown_path(each.path), "line": each.line, "endLine": each.end_line, **fields}
            if each.line == each.end_line:  # GitHub refuses columns on a range of several lines
                fields |= {"col": each.column, "endColumn": each.end_column}
        level = "notice" if each.severity == Severity.INFO else each.severity
        properties = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in fields.items())
        body = _escaped(f"{place}{each.message}\n{each.help}")
        yield f"::{level} {properties}::{body}\n"
