import os
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from settled_reach_cli import __version__
from settled_reach_cli.cli.options import RULES, EngineOption, ProjectOption, profile_of
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import plural

if TYPE_CHECKING:
    from settled_reach_cli.cli.session import Session
    from settled_reach_cli.editing.fixing import Fixed
    from settled_reach_cli.lint.runner import Report
    from settled_reach_cli.model.project import Project


class LintFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Report only on these. The whole project is read either way.", show_default=False),
    ] = None,
    fail_on: Annotated[Severity, typer.Option(help="Exit 1 at this level or worse.")] = Severity.ERROR,
    select: Annotated[
        list[str] | None,
        typer.Option(metavar="RULES", help="Run only these rules, and list each finding.", autocompletion=RULES),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="RULES", help="Leave these rules out.", autocompletion=RULES)
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Mend what has only one reading, and report the rest.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Show what --fix would change, and write nothing.")] = False,
    unsafe_fixes: Annotated[bool, typer.Option("--unsafe-fixes", help="With --fix or --diff: guess, too.")] = False,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Report only the findings that this file does not list.")
    ] = None,
    write_baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="List today's findings in this file, for --baseline.")
    ] = None,
    engine: EngineOption = None,
    output_format: Annotated[
        LintFormat,
        typer.Option("--format", help="github writes annotations for a workflow; sarif is for code scanning."),
    ] = LintFormat.TEXT,
    project: ProjectOption = None,
) -> None:
    """Find what is broken, and lines that can never play."""
    from settled_reach_cli.cli.session import no_content, open_session
    from settled_reach_cli.editing.commit import commit
    from settled_reach_cli.editing.fixing import fix_all
    from settled_reach_cli.lint.baseline import read_baseline, without_known
    from settled_reach_cli.lint.runner import lint
    from settled_reach_cli.output.terminal import working

    if unsafe_fixes and not (fix or diff):
        raise SrError("--unsafe-fixes does nothing alone.", "Add --diff to see the guesses, or --fix to make them.")
    if diff and output_format not in (LintFormat.TEXT, LintFormat.JSON):
        raise SrError(f"A diff cannot be shown as {output_format}.", "Leave out --diff, or --format.")
    if write_baseline and (baseline or diff or fix):
        raise SrError("--write-baseline cannot go with --baseline, --fix or --diff.", "Run it on its own.")
    given = [_located(path, project) for path in paths or ()]
    session = open_session(project, given[0] if given else None, or_sample=False, linting=True)
    covered = {name for path in given for name in _files_under(session, path)} or None
    known = read_baseline(baseline) if baseline else None

    def check(content: "Project") -> "Report":
        found = lint(content, profile_of(engine), _names(select), _names(ignore))
        found = without_known(found, known) if known else found
        return found.only(covered) if covered else found

    with working("Checking"):
        report = check(session.project)
        fixed = fix_all(session.files, report, check, covered, unsafe_fixes) if fix or diff else None
        if fixed and fixed.changed and not diff:
            commit(session.root, session.files, fixed.changed)
    content = session.project.config.content
    if not (given or report.fails() or any(content == "." or path.startswith(content + "/") for path in session.files)):
        raise no_content(session.root, session.project)
    for note in report.notes:
        session.note(note)
    if write_baseline:
        _write_baseline(session, report, write_baseline)
        report = replace(report, problems=[], baselined=report.problems)
    elif known and not (given or select or ignore or engine) and (gone := known.total() - len(report.baselined)):
        session.note(f"Gone since the baseline: {plural(gone, 'finding')}. `--write-baseline` brings it up to date.")
    if fixed and diff:
        _show_diff(session, report, fixed, output_format)
        raise typer.Exit(1 if fixed.changed or report.fails(fail_on) else 0)
    report = fixed.report if fixed else report
    _show(session, report, fixed, output_format, _names(select), covered)
    raise typer.Exit(1 if report.fails(fail_on) else 0)


def _write_baseline(session: "Session", report: "Report", path: Path) -> None:
    from settled_reach_cli.editing.atomic_write import write_whole
    from settled_reach_cli.lint.baseline import baseline_bytes, check_replaceable

    check_replaceable(path)
    write_whole(path, baseline_bytes(report))
    session.note(
        f"Wrote {plural(len(report.problems), 'finding')} to {path}. `--baseline {path}` reports only new ones."
    )


def _show(
    session: "Session",
    report: "Report",
    fixed: "Fixed | None",
    output_format: LintFormat,
    unfold: list[str],
    covered: set[str] | None,
) -> None:
    from settled_reach_cli.editing.fixing import fixable
    from settled_reach_cli.output.lint import findings
    from settled_reach_cli.output.terminal import working

    if output_format == LintFormat.TEXT:
        if fixed:
            from settled_reach_cli.output.lint.fixes import print_fixed

            print_fixed(session.out, fixed, session.shown_path)
        findings.print_findings(session.out, report, session.shown_path, unfold, fixable(report, covered))
        return
    with working("Finding positions"):
        if output_format == LintFormat.JSON:
            from settled_reach_cli.output.json_document import json_document

            mended = {"fixed": [findings.finding_json(each) for each in fixed.findings]} if fixed else {}
            text = json_document(findings.findings_json(report) | mended, session.notes)
        elif output_format == LintFormat.SARIF:
            from settled_reach_cli.output.lint.sarif import sarif

            text = sarif(report, __version__, lambda path: _in_workspace(session, path))
        else:
            text = "".join(findings.annotations(report, lambda path: _in_workspace(session, path)))
    session.out.write(text)


def _show_diff(session: "Session", report: "Report", fixed: "Fixed", output_format: LintFormat) -> None:
    from settled_reach_cli.output.lint import findings, fixes

    left = fixed.report.count(Severity.ERROR)
    rest = f" {plural(left, 'error')} would be left; `sr lint` shows {'it' if left == 1 else 'them'}." if left else ""
    session.note(f"Fixing would mend {fixes.tally(fixed) if fixed.changed else 'nothing'}.{rest}")
    if output_format == LintFormat.JSON:
        session.print_json(
            findings.findings_json(report) | {"diff": "".join(fixes.diff_rows(report.project, fixed, str))}
        )
    else:
        fixes.print_diff(session.out, fixes.diff_rows(report.project, fixed, session.shown_path))


def _names(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]


def _located(path: Path, project: Path | None) -> Path:
    """With --project, a path may be given from there too."""
    inside = project and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(project))
    for candidate in (path,) if project is None else (path, project / path) if inside else (project / path, path):
        if os.path.lexists(candidate):
            return candidate
    raise SrError(f"There is nothing at {path}.", "Check the path, or start a project with `sr init`.")


def _files_under(session: "Session", path: Path) -> list[str]:
    for form in (os.path.abspath, os.path.realpath):
        base, target = Path(form(session.root)), Path(form(path))
        if target.is_relative_to(base):
            inside = target.relative_to(base).as_posix()
            found = [name for name in session.project.files if inside in (".", name) or name.startswith(inside + "/")]
            if found:
                return found
    config = session.project.config
    raise SrError(
        f"There is no content at {path}, so nothing there was checked.",
        f"sr reads the .yaml files in {config.content}/ and {config.fact_catalog}/ of {session.root}, less "
        f"any that sr.yaml excludes.",
    )


def _in_workspace(session: "Session", path: str) -> str:
    """GitHub places an annotation by its path from the top of the repository."""
    workspace = os.environ.get("GITHUB_WORKSPACE")
    if workspace and session.root.is_relative_to(workspace):
        return (session.root / path).relative_to(workspace).as_posix()
    return session.shown_path(path)
