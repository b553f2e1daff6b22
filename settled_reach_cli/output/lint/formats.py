"""A whole lint report, in the format that was asked for. Each format is imported only when it is used."""

from collections.abc import Collection, Sequence

from settled_reach_cli import __version__
from settled_reach_cli.editing.fixing import Fixed, fixable
from settled_reach_cli.lint.runner import Report
from settled_reach_cli.output.json_document import json_document
from settled_reach_cli.output.lint.findings import annotations, finding_json, findings_json, folded, print_findings
from settled_reach_cli.output.terminal import Printer, ShownPath


def print_report(
    out: Printer,
    report: Report,
    fixed: Fixed | None,
    shown_path: ShownPath,
    unfold: Collection[str],
    covered: set[str] | None,
) -> None:
    if fixed:
        from settled_reach_cli.output.lint.fixes import print_fixed

        print_fixed(out, fixed, shown_path)
    print_findings(out, report, shown_path, unfold, fixable(report, covered))


def report_document(
    format_name: str, report: Report, fixed: Fixed | None, notes: Sequence[str], shown_path: ShownPath
) -> str:
    """Return the report as `json`, `sarif` or `github`."""
    if format_name == "json":
        mended = {"fixed": [finding_json(each) for each in fixed.findings]} if fixed else {}
        return json_document(findings_json(report) | mended, notes)
    if format_name == "sarif":
        from settled_reach_cli.output.lint.sarif import sarif

        return sarif(report.findings(), report.notes, __version__, shown_path)
    findings, summaries = folded(report)  # GitHub shows few of each level
    return "".join(annotations([*summaries, *findings], shown_path))
