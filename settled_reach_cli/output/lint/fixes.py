"""What `sr lint --fix` did, or would do."""

import difflib
import re
from collections.abc import Iterator

from settled_reach_cli.editing.fixing import Fixed
from settled_reach_cli.lint.runner import Report
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.lint.findings import findings_json
from settled_reach_cli.output.terminal import Printer, ShownPath, visible

_ROWS = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def _tally(fixed: Fixed) -> str:
    return f"{plural(len(fixed.findings), 'finding')} in {plural(len(fixed.changed), 'file')}"


def would_mend(fixed: Fixed) -> str:
    """Return a note of what `--fix` would mend, and how many errors it would leave."""
    left = fixed.report.count(Severity.ERROR)
    rest = f" {plural(left, 'error')} would be left; `sr lint` shows {'it' if left == 1 else 'them'}." if left else ""
    return f"Fixing would mend {_tally(fixed) if fixed.changed else 'nothing'}.{rest}"


def print_fixed(out: Printer, fixed: Fixed, shown_path: ShownPath) -> None:
    for each in sorted(fixed.findings, key=lambda each: (each.path, each.line)):
        if each.fix:
            place = f"{shown_path(each.path)}:{each.line}"
            guess = "" if each.fix.safe else " (a guess: check it)"
            out.line((place, "bold"), ": ", (f"fixed[{each.rule}]", "bold green"), f": {each.fix.title}{guess}")
    out.line(f"Fixed {_tally(fixed)}." if fixed.findings else "Nothing was changed.")
    out.line()


def _rows(file: SourceFile) -> list[str]:
    return _ROWS.findall(("\ufeff" if file.bom and file.encoding == "utf-8" else "") + file.text)


def diff_rows(before: Project, fixed: Fixed, shown_path: ShownPath) -> Iterator[str]:
    """Yield a unified diff, with each row's own line end, so that `git apply` takes it."""
    for path in fixed.changed:
        old, new = (_rows(each.files[path]) for each in (before, fixed.report.project))
        for row in difflib.unified_diff(old, new, f"a/{shown_path(path)}", f"b/{shown_path(path)}"):
            yield from [row] if row.endswith(("\n", "\r")) else [row + "\n", "\\ No newline at end of file\n"]


def diff_json(report: Report, fixed: Fixed) -> dict[str, object]:
    return findings_json(report) | {"diff": "".join(diff_rows(report.project, fixed, str))}


def print_diff(out: Printer, rows: Iterator[str]) -> None:
    for row in rows:
        words = row.rstrip("\r\n")
        if out.is_terminal:
            out.line((words, _STYLES.get(row[0], "")), wrap=False)
        else:
            out.write("\t".join(map(visible, words.split("\t"))) + ("\r\n" if row.endswith("\r\n") else "\n"))
