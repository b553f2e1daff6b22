"""Lint's findings as an editor's diagnostics, and their fixes as its quick fixes."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from copy import copy

from lsprotocol import types

from settled_reach_cli.editing.fixing import compatible, fixable
from settled_reach_cli.editing.missing_keys import key_addition
from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lint.runner import Finding, Report
from settled_reach_cli.lint.suppressions import UNUSED, silencing
from settled_reach_cli.lsp.ranges import Ranges
from settled_reach_cli.model.problems import Edit, Problem
from settled_reach_cli.model.source import SourceFile
from settled_reach_cli.model.vocabulary import Severity

FIX_ALL = "source.fixAll.sr"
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


def _is_asked(params: types.CodeActionParams, kind: str) -> bool:
    wanted = params.context.only
    return not wanted or any(kind == each or kind.startswith(each + ".") for each in wanted)


def problems_at(report: Report, ranges: Ranges, params: types.CodeActionParams) -> list[tuple[Problem, Finding]]:
    """Return the problems on the request's rows, each with its finding; or none, unless it asks for quick fixes."""
    if not _is_asked(params, types.CodeActionKind.QuickFix.value):
        return []
    own = (each for each in report.problems if each.place.path == ranges.file.path)
    first, last = params.range.start.line + 1, params.range.end.line + 1
    placed = ((each, report.locate(each)) for each in own)
    here = [(each, finding) for each, finding in placed if finding.line <= last and first <= finding.end_line]
    return sorted(here, key=lambda pair: (pair[1].line, pair[1].column, pair[1].rule))


def actions(report: Report, ranges: Ranges, params: types.CodeActionParams) -> Iterator[types.CodeAction]:
    path, wanted = ranges.file.path, params.context.only

    def action(title: str, edits: Collection[Edit], finding: Finding | None, best: bool = False) -> types.CodeAction:
        return types.CodeAction(
            title,
            kind=types.CodeActionKind.QuickFix if finding else FIX_ALL,
            diagnostics=[diagnostic(finding, ranges)] if finding else None,
            is_preferred=best,
            edit=types.WorkspaceEdit(changes={params.text_document.uri: ranges.edits(edits)}),
        )

    here = problems_at(report, ranges, params)
    for problem, finding in here:
        if (fix := finding.fix) and not fix.as_utf8:  # the editor decides how a file is saved
            yield action(fix.title if fix.safe else f"{fix.title} (a guess)", fix.edits, finding, fix.safe)
        elif added := key_addition(report.project, problem):
            yield action(added.title, added.edits, finding)
    # An error is for mending, so only the milder findings are offered a comment.
    for finding in {
        each.rule: each for _, each in here if each.severity != Severity.ERROR and each.rule != UNUSED
    }.values():
        if edit := silencing(report.project, path, finding.line, finding.rule):
            yield action(f"Ignore {finding.rule} here", [edit], finding)
    safe, edits = compatible(each for each in fixable(report, [path]) if each.fix and each.fix.safe)
    if safe and _is_asked(params, FIX_ALL) and (wanted or len(safe) > 1):
        yield action("Make every safe fix in this file", edits, None)
