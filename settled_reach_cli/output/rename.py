"""What `sr rename` changed, as text and as JSON."""

from collections.abc import Iterator

from settled_reach_cli.editing.renaming import Rename
from settled_reach_cli.model.config import VOICE_LOCK
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import Printer, ShownPath


def rename_notes(project: Project, rename: Rename) -> Iterator[str]:
    target, files = rename.target, project.files
    if target.note:
        yield target.note
    if VOICE_LOCK in rename.edits:
        yield "Its takes keep their status, but their files are not renamed. `sr voice` says what to call them."
    if rename.flags:
        flag = rename.flags[0]
        yield f"A caught lie about it is now flagged `{flag.new}`, not `{flag.old}`, so that value changes too."
    if left := [f"{span.path}:{files[span.path].position(span.start)[0]}" for span in rename.left()]:
        places = listing(dict.fromkeys(left), most=5)
        yield f"Left as it is where it is not a reference, as in prose, comments and topics: {places}."
    spellings = target.spellings if target.kind == "npc" else {}
    if topics := sorted({topic for line in project.lines for topic in line.topics} & spellings.keys()):
        yield (
            f"Asking about an NPC favours lines with their name as a topic. Change `topic: {topics[0]}` by "
            f"hand to keep that."
        )


def rename_json(project: Project, rename: Rename, dry_run: bool) -> dict[str, object]:
    target = rename.target
    edits = [
        dict(zip(("line", "column"), project.file(path).position(edit.start), strict=True))
        | {"path": path, "old": project.file(path).text[edit.start : edit.end], "new": edit.text}
        for path, in_file in rename.edits.items()
        for edit in in_file
    ]
    names = {"kind": target.kind, "old": target.old, "new": target.new}
    return {**names, "written": not dry_run, "files": list(rename.edits), "edits": edits}


def print_rename(out: Printer, project: Project, rename: Rename, dry_run: bool, shown_path: ShownPath) -> None:
    target = rename.target
    if dry_run:
        for path, edits in rename.edits.items():
            file = project.file(path)
            for edit in edits:
                number, column = file.position(edit.start)
                row = file.line_text(number)
                before, after = row[: column - 1].lstrip(), row[column - 1 + edit.end - edit.start :]
                place = f"{shown_path(path)}:{number}: "
                out.line((place, "dim"), before[-80:], (edit.text, "bold green"), after[:80], wrap=False)
    else:
        out.table([[shown_path(path), str(len(edits))] for path, edits in rename.edits.items()], right=[1])
    places = f"{plural(sum(map(len, rename.edits.values())), 'place')} in {plural(len(rename.edits), 'file')}"
    what = f"the {'NPC' if target.kind == 'npc' else target.kind} {target.old} to {target.new}: {places}."
    out.line(f"Would rename {what} Nothing was written." if dry_run else f"Renamed {what}")
