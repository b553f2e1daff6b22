import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.config import YAML_ENDINGS
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    ids: Annotated[
        list[str] | None,
        options.argument(
            "[ID]...",
            "Show in full a promise, a story check, or the findings on a line or event. With none, all in brief.",
            options.PROMISES,
        ),
    ] = None,
    fail_on: Annotated[Severity, typer.Option(help="Exit 1 for a finding at this level or worse.")] = Severity.ERROR,
    allow_undecided: Annotated[
        bool, options.flag("--allow-undecided", "Do not fail for what the search cannot settle.")
    ] = False,
    witness: Annotated[
        Path | None, options.value("DIR", "Write each fault's playthrough there, for `sr play`.")
    ] = None,
    junit: options.JunitOption = None,
    force: options.ForceOption = False,
    budget: options.BudgetOption = None,
    tracked: Annotated[
        bool, options.flag("--tracked", "Leave out the files that git does not track, as a fresh clone would.")
    ] = False,
    character: options.CharacterOption = None,
    engine: options.EngineOption = None,
    output_format: options.FindingsFormatOption = options.FindingsFormat.TEXT,
    project: options.ProjectOption = None,
) -> Result:
    """Search every playthrough for dead ends, lost lines and broken promises."""
    from settled_reach_cli.editing.replacing import JUNIT, check_folder, check_replaceable
    from settled_reach_cli.editing.scenario_files import witness_files
    from settled_reach_cli.editing.writing import write_outputs
    from settled_reach_cli.lint.prove import check_promises
    from settled_reach_cli.loading.disk import read_folder
    from settled_reach_cli.loading.git import TrackedFiles
    from settled_reach_cli.output.prove import check_json, findings_document, junit_xml, print_check

    check_replaceable(junit, JUNIT, force)
    if witness and (witness.is_file() or (witness.suffix.lower() in YAML_ENDINGS and not witness.is_dir())):
        raise SrError(
            f"--witness takes a folder, and {witness} names a file.",
            "Each playthrough gets a file of its own: `--witness witnesses`.",
        )
    if witness:
        check_folder(witness)
    in_git = TrackedFiles()
    session = open_session(
        project, engine=engine, or_sample=False, gate=True, read=in_git.read if tracked else read_folder
    )
    if paths := [session.shown_path(path) for path in in_git.left_out]:
        session.note(f"Not proved, as git does not track it: {listing(paths, most=10)}. `git add` puts it in.")
    with working("Checking the content") as progress:
        check = check_promises(
            session.project, ids or (), character, session.profile, budget, progress.update, with_checks=True
        )
    session.note_stripping(check.analysis.profile)
    faults = [*check.proofs, *(check.checks.findings if check.checks else ())]
    found = witness_files(_witnesses(witness, (each.as_scenario() for each in faults)), force) if witness else {}
    report = {junit: junit_xml(session.project, check, session.shown_path, allow_undecided, fail_on)} if junit else {}
    write_outputs(found | report)
    if found:
        session.note(f"Wrote {plural(len(found), 'witness', 'witnesses')} to {witness}, for `sr play {witness}`.")
    elif witness:
        session.note("No promise is broken and no check found a fault, so there is no witness to write.")
    return Result(
        session,
        json=lambda: check_json(session.project, check),
        text=lambda out: print_check(out, session.project, check, session.shown_path, in_full=bool(ids)),
        document=lambda name: findings_document(name, check, session.notes, session.workspace_path, allow_undecided),
        passed=check.passes(allow_undecided, fail_on),
        is_gate=True,
    )


def _witnesses(folder: Path, scenarios: Iterable[dict[str, Any] | None]) -> dict[Path, dict[str, Any]]:
    taken: set[str] = set()
    found = {}
    for scenario in filter(None, scenarios):
        name = re.sub(r"[^\w-]", "_", scenario["scenario"])  # an id may hold what a file's name cannot
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        found[folder / f"{name}.yaml"] = scenario
    return found
