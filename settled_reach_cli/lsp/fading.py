"""Fading the text of lines that do not play, with the reason for the editor to show on hover."""

from collections.abc import Iterator

from lsprotocol import types

from settled_reach_cli.analysis.speakers import Cause
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.editing.mappings import is_written_out
from settled_reach_cli.lint.runner import Finding
from settled_reach_cli.loading.positions import has_aliases, node_at, span_of
from settled_reach_cli.lsp.ranges import Ranges
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.features import unread_features
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Span
from settled_reach_cli.model.vocabulary import Severity


def as_written(project: Project) -> str:
    """Return the words that a claim needs if the game plays something other than the content which lint judges."""
    return " as written" if project.cached(_uses_unread) else ""


def _uses_unread(project: Project) -> bool:
    return any(feature.all_users(project) for feature in unread_features(project))


def verdict(project: Project, cause: Cause) -> str:
    if cause.is_dormant:
        return "Dormant."
    return f"{'Dead' if cause.certain else 'Probably dead'}{as_written(project)}."


def faded(analysis: Analysis, ranges: Ranges) -> Iterator[types.Diagnostic]:
    """Yield a hint for each of the file's lines that the analysis is sure does not play. Nothing is searched."""
    for stopped in analysis.stopped.values():
        for line, cause in stopped:
            if line.origin.path == ranges.file.path and isinstance(line, Line) and cause.certain:
                _, start, end = _text_span(analysis.project, line)
                yield types.Diagnostic(
                    ranges.range(start, end),
                    f"{verdict(analysis.project, cause)} {cause.message}\n{cause.help}".replace(
                        "`", ""
                    ),  # shown as plain text
                    severity=types.DiagnosticSeverity.Hint,
                    code="dormant" if cause.is_dormant else "dead",
                    source="sr",
                    tags=[types.DiagnosticTag.Unnecessary],
                )


def fading_says_it(project: Project, finding: Finding) -> bool:
    """Return whether the finding is of a dormant greeting with nothing to change, and fails no check."""
    if finding.rule != "dormant-greeting" or finding.severity == Severity.ERROR:
        return False
    line = project.lines_by_id.get(finding.line_id or "")
    return line is not None and len(line.when.situations) == 1


def _text_span(project: Project, line: Line) -> Span:
    """Return where the line's text stands; or its id, if it borrows the text from a line that may well play."""
    path = line.origin.path
    if has_aliases(project, path) and not is_written_out(
        project.files[path].text, node_at(project, line.origin), "text"
    ):
        return span_of(project, line.origin.at("id"))
    return span_of(project, line.origin.at("text"))
