"""Applying the fixes that lint offers, again and again until none is left."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from settled_reach_cli.editing.writing import edited
from settled_reach_cli.lint.runner import Finding, Report
from settled_reach_cli.loading.loader import Files, Loader
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import Edit, Problem, SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing

_PASSES = 200
_BY_HAND = "This is a fault in sr; please report it. Meanwhile, mend by hand what `sr lint` reports there."


class Fixed(NamedTuple):
    changed: dict[str, bytes]
    findings: list[Finding]  # those mended, each placed as it stood when its turn came
    report: Report  # what is left


def fixable(report: Report, paths: Collection[str] | None = None) -> list[Problem]:
    """Return the problems that have a fix, in files that can be written and, if `paths` is given, are among them."""
    return [
        each
        for each in report.problems
        if each.fix and report.project.files[each.place.path].encoding and (paths is None or each.place.path in paths)
    ]


def compatible(problems: Iterable[Problem]) -> tuple[list[Problem], list[Edit]]:
    """Return those of one file's problems whose fixes do not touch each other, and their edits."""
    taken: list[Problem] = []
    edits: list[Edit] = []
    last, reached = None, -1
    offered = ((each.fix.edits, each) for each in problems if each.fix)
    for own, problem in sorted(offered, key=lambda pair: min(pair[0])):
        if own == last:  # a value with an anchor is reported once for each use
            taken.append(problem)
        elif min(own).start > reached:
            taken.append(problem)
            edits += own
            last, reached = own, max(each.end for each in own)
    return taken, edits


def fix_all(
    files: Files, report: Report, check: Callable[[Project], Report], paths: Collection[str] | None, unsafe: bool
) -> Fixed:
    """Return the files with every fix made, in memory. `report` is what `check` said of `files`."""
    loader, first = Loader(), report.project
    changed: dict[str, bytes] = {}
    findings: list[Finding] = []
    for _ in range(_PASSES):
        offered = fixable(report, paths)
        # Guesses wait until all that is certain has been done, which may leave nothing to guess.
        due = [each for each in offered if each.fix and each.fix.safe] or (offered if unsafe else [])
        if not due:
            _check_nothing_lost(first, report.project)
            changed = {path: data for path, data in sorted(changed.items()) if data != files[path]}
            return Fixed(changed, findings, report)
        by_file = grouped(due, lambda each: each.place.path)
        for path, problems in by_file.items():
            taken, edits = compatible(problems)
            findings += report.findings(taken)
            file = report.project.files[path]
            if any(each.fix and each.fix.as_utf8 for each in taken):
                file = replace(file, encoding="utf-8", bom=b"")
            changed[path] = edited(file, edits)
        report = check(loader.load({**files, **changed}))
    raise SrError(f"The fixes to {listing(by_file, most=3)} never come to an end, so nothing was written.", _BY_HAND)


def _check_nothing_lost(before: Project, after: Project) -> None:
    lost = [line for line in before.lines if line.id not in after.lines_by_id]
    if lost and len(after.lines) < len(before.lines):
        raise SrError(
            f"A fix would leave {lost[0].id} in {lost[0].origin.path} unreadable, so nothing was written.", _BY_HAND
        )
