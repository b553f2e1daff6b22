from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from settled_reach_cli.cli.options import Format, FormatOption, ProjectOption, completing
from settled_reach_cli.model.wording import listing, plural

if TYPE_CHECKING:
    from settled_reach_cli.cli.session import Session
    from settled_reach_cli.editing.renaming import Rename

_NAMES = completing(lambda project: [*project.facts, *project.npc_ids, *project.lines_by_id])


class Kind(StrEnum):
    FACT = "fact"
    NPC = "npc"
    LINE = "line"


def command(
    old: Annotated[
        str, typer.Argument(metavar="OLD", help="A fact, a line, or an NPC's id or alias.", autocompletion=_NAMES)
    ],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its new name.")],
    kind: Annotated[Kind | None, typer.Option(help="Which is meant, if two things share the name.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and write nothing.")] = False,
    output_format: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Rename a fact, an NPC or a line everywhere, but never in prose."""
    from settled_reach_cli.cli.session import open_session
    from settled_reach_cli.editing.commit import commit, preview
    from settled_reach_cli.editing.renaming import Rename
    from settled_reach_cli.output.terminal import working

    session = open_session(project, or_sample=False, quiet=True)
    with working("Renaming"):
        rename = Rename(session.project, old, new, kind and kind.value)
        if dry_run:
            preview(session.files, rename.changed(), rename.check)
        else:
            commit(session.root, session.files, rename.changed(), rename.check)
    target, files = rename.target, session.project.files
    if target.note:
        session.note(target.note)
    if rename.flags:
        flag = rename.flags[0]
        session.note(f"A caught lie about it is now flagged `{flag.new}`, not `{flag.old}`, so that value changes too.")
    if left := [f"{span.path}:{files[span.path].position(span.start)[0]}" for span in rename.left()]:
        places = listing(dict.fromkeys(left), most=5)
        session.note(f"Left as it is where it is not a reference, as in prose, comments and topics: {places}.")
    spellings = target.spellings if target.kind == "npc" else {}
    if topics := sorted({topic for line in session.project.lines for topic in line.topics} & spellings.keys()):
        session.note(
            f"Asking about an NPC favours lines with their name as a topic. Change `topic: {topics[0]}` by "
            f"hand to keep that."
        )
    if output_format == Format.TEXT:
        _print(session, rename, dry_run)
        return
    edits = [
        dict(zip(("line", "column"), files[path].position(edit.start), strict=True))
        | {"path": path, "old": files[path].text[edit.start : edit.end], "new": edit.text}
        for path, in_file in rename.edits.items()
        for edit in in_file
    ]
    names = {"kind": target.kind, "old": target.old, "new": target.new}
    session.print_json({**names, "written": not dry_run, "files": list(rename.edits), "edits": edits})


def _print(session: "Session", rename: "Rename", dry_run: bool) -> None:
    out, target = session.out, rename.target
    if dry_run:
        for path, edits in rename.edits.items():
            file = session.project.files[path]
            for edit in edits:
                number, column = file.position(edit.start)
                row = file.line_text(number)
                before, after = row[: column - 1].lstrip(), row[column - 1 + edit.end - edit.start :]
                place = f"{session.shown_path(path)}:{number}: "
                out.line((place, "dim"), before[-80:], (edit.text, "bold green"), after[:80], wrap=False)
    else:
        out.table([[session.shown_path(path), str(len(edits))] for path, edits in rename.edits.items()], right=[1])
    places = f"{plural(sum(map(len, rename.edits.values())), 'place')} in {plural(len(rename.edits), 'file')}"
    what = f"the {'NPC' if target.kind == 'npc' else target.kind} {target.old} to {target.new}: {places}."
    out.line(f"Would rename {what} Nothing was written." if dry_run else f"Renamed {what}")
