from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import Session, located, no_content, open_session, print_note, turn_to_edit
from settled_reach_cli.editing.fixing import Fixed, fix_all
from settled_reach_cli.editing.replacing import BASELINE, check_replaceable
from settled_reach_cli.editing.writing import commit, write_outputs
from settled_reach_cli.lint.baseline import baseline_bytes, read_baseline, without_known
from settled_reach_cli.lint.runner import Report, lint
from settled_reach_cli.loading.disk import files_under, read_folder
from settled_reach_cli.loading.git import TrackedFiles
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.lint import (
    diff_json,
    diff_rows,
    finding_json,
    findings_json,
    left_out_note,
    print_diff,
    print_report,
    report_document,
    untracked_notes,
    would_mend,
)
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    paths: Annotated[
        list[Path] | None, options.argument(None, "Report only on these. The whole project is read either way.")
    ] = None,
    fail_on: Annotated[Severity, typer.Option(help="Exit 1 at this level or worse.")] = Severity.ERROR,
    select: Annotated[
        list[str] | None, options.value("RULES", "Run only these rules, and list each finding.", options.rule_names)
    ] = None,
    ignore: Annotated[list[str] | None, options.value("RULES", "Leave these rules out.", options.rule_names)] = None,
    fix: Annotated[bool, options.flag("--fix", "Mend what has only one reading, and report the rest.")] = False,
    diff: Annotated[bool, options.flag("--diff", "Show what --fix would change, and write nothing.")] = False,
    unsafe_fixes: Annotated[bool, options.flag("--unsafe-fixes", "With --fix or --diff: guess, too.")] = False,
    baseline: Annotated[
        Path | None, options.value("FILE", "Report only the findings that this file does not list.")
    ] = None,
    write_baseline: Annotated[
        Path | None, options.value("FILE", "List today's findings in this file, for --baseline.")
    ] = None,
    force: options.ForceOption = False,
    tracked: Annotated[
        bool, options.flag("--tracked", "Leave out files that git does not track, as the pre-commit hook does.")
    ] = False,
    engine: options.EngineOption = None,
    output_format: options.FindingsFormatOption = options.FindingsFormat.TEXT,
    project: options.ProjectOption = None,
) -> Result:
    """Find what is broken, and lines that can never play."""
    if unsafe_fixes and not (fix or diff):
        raise SrError("--unsafe-fixes does nothing alone.", "Add --diff to see the guesses, or --fix to make them.")
    if diff and output_format not in (options.FindingsFormat.TEXT, options.FindingsFormat.JSON):
        raise SrError(f"A diff cannot be shown as {output_format}.", "Leave out --diff, or --format.")
    if write_baseline and (baseline or diff or fix):
        raise SrError("--write-baseline cannot go with --baseline, --fix or --diff.", "Run it on its own.")
    check_replaceable(write_baseline, BASELINE, force)
    given = [located(path, project) for path in paths or ()]
    near, in_git = given[0] if given else None, TrackedFiles()
    with turn_to_edit("sr lint --fix", project, near, writes=fix and not diff):
        try:
            read = in_git.read if tracked else read_folder
            session = open_session(
                project, near, or_sample=False, linting=True, note_links=False, read=read, engine=engine
            )
        except SrError:
            if in_git.left_out:
                print_note(left_out_note(in_git.left_out))
            raise
        covered = {name for path in given for name in files_under(session.root, session.project, path)} or None
        known = read_baseline(baseline, session.project.config.limits) if baseline else None

        def check(content: Project) -> Report:
            found = lint(content, session.profile, _names(select), _names(ignore))
            found = without_known(found, known) if known else found
            return found.only(covered) if covered else found

        with working("Checking"):
            report = check(session.project)
            fixed = fix_all(session.files, report, check, covered, unsafe_fixes) if fix or diff else None
            if fixed and fixed.changed and not diff:
                commit(session.root, in_git.on_disk if tracked else session.files, fixed.changed)
    if in_git.left_out:
        session.note(*untracked_notes(report, in_git, session.shown_path))
    content = session.project.config.content
    if not (given or report.fails() or any(content == "." or path.startswith(content + "/") for path in session.files)):
        raise no_content(session.root, session.project)
    session.note(*report.notes)
    if write_baseline:
        write_outputs({write_baseline: baseline_bytes(report)})
        written = plural(len(report.problems), "finding")
        session.note(f"Wrote {written} to {write_baseline}. `--baseline {write_baseline}` reports only new ones.")
        report = replace(report, problems=[], baselined=report.problems)
    elif known and not (given or select or ignore or engine) and (gone := known.total() - len(report.baselined)):
        session.note(f"Gone since the baseline: {plural(gone, 'finding')}. `--write-baseline` brings it up to date.")
    if fixed and diff:
        return _diff(session, report, fixed, passed=not (fixed.changed or report.fails(fail_on)))
    report = fixed.report if fixed else report
    mended = {"fixed": map(finding_json, fixed.findings)} if fixed else {}
    return Result(
        session,
        json=lambda: findings_json(report) | mended,
        text=lambda out: print_report(out, report, fixed, session.shown_path, _names(select), covered),
        document=lambda name: report_document(name, report, session.workspace_path),
        passed=not report.fails(fail_on),
        is_gate=True,
    )


def _diff(session: Session, report: Report, fixed: Fixed, passed: bool) -> Result:
    session.note(would_mend(fixed))
    return Result(
        session,
        json=lambda: diff_json(report, fixed),
        text=lambda out: print_diff(out, diff_rows(report.project, fixed, session.shown_path)),
        passed=passed,
    )


def _names(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]
