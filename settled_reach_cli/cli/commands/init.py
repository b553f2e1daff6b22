import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session, print_note, turn_to_edit
from settled_reach_cli.model.config import Config
from settled_reach_cli.model.features import FEATURES
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import Printer


@shows_result
def command(
    folder: Annotated[Path | None, options.argument("[DIR]", "Where to put it. The default is here.")] = None,
    sample: Annotated[bool, options.flag("--sample", "Copy the whole sample story.")] = False,
    adopt: Annotated[
        bool, options.flag("--adopt", "For existing content: write out what sr has inferred, for you to correct.")
    ] = False,
    project: options.ProjectOption = None,
) -> Result:
    """Start a project, or list the NPCs and facts of content that you already have."""
    from settled_reach_cli.editing.scaffolding import new_project
    from settled_reach_cli.editing.writing import create_all, editing

    if sample and adopt:
        raise SrError("--sample starts a new project, and --adopt works on one that exists.", "Leave one of them out.")
    features: dict[str, int] = {}
    notes: list[str] = []
    if adopt:
        with turn_to_edit("sr init --adopt", project, folder):
            root, files, features, notes = _adoption(project, folder)
            create_all(root, files)
    else:
        root, files = folder or project or Path(), new_project(sample)
        with editing(root, "sr init --sample" if sample else "sr init", say=print_note):
            _refuse_to_mix(root)
            create_all(root, files)

    def show(out: Printer) -> None:
        _print_written(out, root, sorted(files), sample, adopt)
        if adopt:
            _print_features(out, features)
        for note in notes:
            out.line(note)

    adopted = {"features": features, "notes": notes} if adopt else {}
    return Result(None, json=lambda: {"written": sorted(files), **adopted}, text=show)


def _refuse_to_mix(root: Path) -> None:
    from settled_reach_cli.loading.config import is_production_file
    from settled_reach_cli.loading.disk import read_folder

    found = read_folder(root) if root.is_dir() else {}
    if existing := sorted(path for path in found if not is_production_file(path, Config())):
        raise SrError(
            f"Nothing was written, because {root / existing[0]} already exists.",
            "To add registries to this content, run `sr init --adopt`. For a new project, choose an empty folder.",
        )


def _adoption(project: Path | None, folder: Path | None) -> tuple[Path, dict[str, bytes], dict[str, int], list[str]]:
    from settled_reach_cli.editing.scaffolding import adoption, schema_files

    if folder and not folder.is_dir():
        raise SrError(f"There is no folder {folder}.", "Give the folder that holds content/.")
    session = open_session(project, folder, or_sample=False, quiet=True)
    files, features, new_errors = adoption(session.project, session.files)
    if not files:
        raise SrError(
            "There is nothing to adopt: the catalog, characters and NPCs all exist already.",
            "`sr schema` refreshes the editor's schemas.",
        )
    schemas = schema_files(session.project.config)
    files |= {path: data for path, data in schemas.items() if not os.path.lexists(session.root / path)}
    notes = [f"With the new files, lint finds errors that it could not see before: {listing(new_errors)}."]
    return session.root, files, features, notes if new_errors else []


def _print_written(out: Printer, root: Path, paths: Sequence[str], is_sample: bool, adopted: bool) -> None:
    """The sample's files are too many to list."""
    try:
        folder = os.path.relpath(root)
    except ValueError:  # another drive
        folder = str(root.absolute())
    here = folder == "."
    out.line(f"Wrote {plural(len(paths), 'file')} in {'this folder' if here else folder}{'.' if is_sample else ':'}")
    for path in () if is_sample else paths:
        out.line(path, indent=2)
    lead = "The NPCs are a guess: read and correct them, then" if adopted else "Next,"
    out.line(f"{lead} {'' if here else 'go to that folder and '}run `sr lint`.")


def _print_features(out: Printer, features: Mapping[str, int]) -> None:
    """`features` has the number of lines, events or NPCs that use each."""
    if not features:
        out.line("The content uses no feature that the game would have to add.")
        return
    out.line("The content uses these features, which work only if the game implements them:")
    for name, count in features.items():
        out.line(f"{name} ({plural(count, FEATURES[name].noun)}): {FEATURES[name].meaning}", indent=2)
    out.line("Lint fails on each until the game's engineer has listed it under `game: reads` in sr.yaml.")
