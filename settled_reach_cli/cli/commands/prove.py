import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.options import Format, completing, profile_of
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.config import YAML_ENDINGS
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import working

if TYPE_CHECKING:
    from settled_reach_cli.analysis.promises import PromiseProof


def command(
    ids: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID]...",
            help="The promises to prove, each shown in full. With none, all of them.",
            autocompletion=completing(lambda project: project.promises),
        ),
    ] = None,
    allow_undecided: Annotated[
        bool, typer.Option("--allow-undecided", help="Do not fail for a promise that the search cannot settle.")
    ] = False,
    witness: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each broken promise's playthrough there, for `sr play`.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the results as JUnit XML.")] = None,
    force: options.ForceOption = False,
    budget: options.BudgetOption = None,
    tracked: Annotated[
        bool, typer.Option("--tracked", help="Leave out the files that git does not track, as a fresh clone would.")
    ] = False,
    character: options.CharacterOption = None,
    engine: options.EngineOption = None,
    output_format: options.FormatOption = Format.TEXT,
    project: options.ProjectOption = None,
) -> None:
    """Prove that every playthrough keeps the story's promises, or show one that breaks them."""
    from settled_reach_cli.editing.atomic_write import write_outputs
    from settled_reach_cli.editing.replacing import JUNIT, check_folder, check_replaceable
    from settled_reach_cli.editing.scenario_files import witness_files
    from settled_reach_cli.loading.sources.disk import read_folder
    from settled_reach_cli.loading.sources.tracked import TrackedFiles
    from settled_reach_cli.output.prove import check_json, junit_xml, print_check
    from settled_reach_cli.promise_check import check_promises

    check_replaceable(junit, JUNIT, force)
    if witness and (witness.is_file() or (witness.suffix.lower() in YAML_ENDINGS and not witness.is_dir())):
        raise SrError(
            f"--witness takes a folder, and {witness} names a file.",
            "Each broken promise gets a file of its own: `--witness witnesses`.",
        )
    if witness:
        check_folder(witness)
    in_git = TrackedFiles()
    session = open_session(project, or_sample=False, gate=True, read=in_git.read if tracked else read_folder)
    if paths := [session.shown_path(path) for path in in_git.left_out]:
        session.note(f"Not proved, as git does not track it: {listing(paths, most=10)}. `git add` puts it in.")
    with working("Checking the content") as progress:
        check = check_promises(session.project, ids or (), character, profile_of(engine), budget, progress.update)
    session.note_stripping(check.profile)
    found = witness_files(_witnesses(witness, check.proofs), force) if witness else {}
    report = {junit: junit_xml(session.project, check, session.shown_path, allow_undecided)} if junit else {}
    write_outputs(found | report)
    if found:
        session.note(f"Wrote {plural(len(found), 'witness', 'witnesses')} to {witness}, for `sr play {witness}`.")
    elif witness:
        session.note("No promise is broken, so there is no witness to write.")
    with session.ending_on_assumed_reads(output_format == Format.TEXT):
        if output_format == Format.JSON:
            session.print_json(check_json(session.project, check))
        else:
            print_check(session.out, session.project, check, session.shown_path, in_full=bool(ids))
    raise typer.Exit(0 if check.passes(allow_undecided) else 1)


def _witnesses(folder: Path, proofs: Iterable["PromiseProof"]) -> dict[Path, dict[str, Any]]:
    taken: set[str] = set()
    found = {}
    for scenario in filter(None, (proof.as_scenario() for proof in proofs)):
        name = re.sub(r"[^\w-]", "_", scenario["scenario"])  # an id may hold what a file's name cannot
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        found[folder / f"{name}.yaml"] = scenario
    return found
