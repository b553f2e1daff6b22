"""Lint's findings as an editor's diagnostics."""

from collections import defaultdict
from collections.abc import Collection
from copy import copy

from lsprotocol import types

from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lint.runner import Finding, Report
from settled_reach_cli.lsp.ranges import Ranges
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import SourceFile
from settled_reach_cli.model.vocabulary import Severity

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
}


def by_file(report: Report, open_paths: Collection[str]) -> dict[str, list[Problem]]:
    """Return the problems to show, by file. Those that lint folds show only in open files, as placing them is slow."""
    floods = {name for name, rule in all_rules().items() if rule.fold}
    found = defaultdict(list)
    for each in report.problems:
        if each.rule not in floods or each.severity == Severity.ERROR or each.place.path in open_paths:
            found[each.place.path].append(each)
    return found


def diagnostic(finding: Finding, ranges: Ranges) -> types.Diagnostic:
    return types.Diagnostic(
        types.Range(
            ranges.position(finding.line, finding.column), ranges.position(finding.end_line, finding.end_column)
        ),
        f"{finding.message}\n{finding.help}",
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source="sr",
    )


def _shared(old: list[str], new: list[str]) -> int:
    """Return how many rows the two start with in common."""
    return next((row for row, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def carried_over(before: SourceFile, shown: list[types.Diagnostic], now: SourceFile) -> list[types.Diagnostic]:
    """Return the diagnostics above an edit as they were, and those below it moved with their rows."""
    old, new = ([file.line_text(row + 1) for row in range(len(file.line_starts))] for file in (before, now))
    above, below = _shared(old, new), _shared(old[::-1], new[::-1])

    def moved(position: types.Position) -> types.Position:
        return types.Position(position.line + len(new) - len(old), position.character)

    kept = [each for each in shown if each.range.end.line < above]
    for each in shown:
        if each.range.start.line >= max(len(old) - below, above, above + len(old) - len(new)):
            kept.append(copy(each))
            kept[-1].range = types.Range(moved(each.range.start), moved(each.range.end))
    return kept
