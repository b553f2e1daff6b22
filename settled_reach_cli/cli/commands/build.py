from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.output.terminal import working


class OnUnread(StrEnum):
    OMIT = "omit"
    STRIP = "strip"


@shows_result
def command(
    output: Annotated[Path, options.output("DIR", "The folder to build into.")],
    unread: Annotated[
        OnUnread | None,
        typer.Option(
            help="For features that the game does not read. omit: leave those lines out. strip: drop the keys."
        ),
    ] = None,
    cases: Annotated[bool, options.flag("--cases", "Also write cases.jsonl, to test the game's engine.")] = False,
    check: Annotated[bool, options.flag("--check", "Write nothing, and exit 1 if DIR is out of date.")] = False,
    draft: Annotated[
        bool, options.flag("--draft", "Build in spite of a dead end, a promise not kept, or an unwritten line.")
    ] = False,
    budget: options.BudgetOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """Write the content in the plain form that the game loads."""
    from settled_reach_cli.building.build import CASES, Unfinished, build, errors_in, plan, unfinished_in
    from settled_reach_cli.building.folder import Folder
    from settled_reach_cli.output.build import Outcome, outcome_json, print_outcome

    session = open_session(project, or_sample=False, linting=True, gate=True)
    folder = Folder(output, session.root, session.project)
    with working("Building"):
        errors, planned = errors_in(session.project), plan(session.project, omit=unread == OnUnread.OMIT)
        built, changes, unfinished = None, None, Unfinished([], [])
        if not errors.problems and (unread or not planned.uses):
            unfinished = unfinished_in(planned, budget)
            if draft or not unfinished:
                built = build(planned, cases or (check and CASES in folder.digests), draft)
                changes = folder.changes_for(built.files)
        kept = folder.apply(changes) if changes and not check else {}
    session.note(*errors.notes, *(built.notes if built else ()))
    for name, copy in kept.items():
        session.note(f"{output / name} was edited after it was built, so the edited file is kept as {output / copy}.")
    outcome = Outcome(output, check, draft, errors, planned.uses, unfinished, built, changes)
    return Result(
        session,
        json=lambda: outcome_json(outcome),
        text=lambda out: print_outcome(out, outcome, session.shown_path),
        passed=not outcome.failed,
        is_gate=True,
    )
