from enum import StrEnum
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session, turn_to_edit
from settled_reach_cli.output.terminal import working


class Kind(StrEnum):
    FACT = "fact"
    NPC = "npc"
    LINE = "line"
    EVENT = "event"
    CHARACTER = "character"
    VARIABLE = "variable"


@shows_result
def command(
    old: Annotated[str, options.argument("OLD", "Its id, or an NPC's alias.", options.NAMES)],
    new: Annotated[str, options.argument("NEW", "Its new name.")],
    kind: Annotated[Kind | None, typer.Option(help="Which is meant, if two things share the name.")] = None,
    dry_run: options.DryRunOption = False,
    project: options.ProjectOption = None,
) -> Result:
    """Rename a fact, NPC, line, event, character or variable everywhere but in prose."""
    from settled_reach_cli.cli.fact_names import full_name
    from settled_reach_cli.editing.renaming import Rename, names_of
    from settled_reach_cli.editing.writing import commit
    from settled_reach_cli.output.edits import print_rename, rename_json, rename_notes

    with turn_to_edit(f"sr rename {old} {new}", project, writes=not dry_run):
        session = open_session(project, or_sample=False, quiet=True)
        if kind == Kind.FACT:
            old = full_name(session.project, old)
        elif kind is None:
            known = session.project
            taken = (names_of(known, each) for each in Kind)
            old = full_name(known, old, *taken, known.triangles, known.unread_words())
        with working("Renaming"):
            rename = Rename(session.project, old, new, kind and kind.value)
            changed = rename.changed(session.files)
            if not dry_run:
                commit(session.root, session.files, changed)
    session.note(*rename_notes(session.project, rename))
    return Result(
        session,
        json=lambda: rename_json(session.project, rename, dry_run),
        text=lambda out: print_rename(out, session.project, rename, dry_run, session.shown_path),
    )
