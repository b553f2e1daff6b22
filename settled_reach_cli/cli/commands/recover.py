from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.options import Format
from settled_reach_cli.cli.session import interrupted_folder
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.json_document import json_document
from settled_reach_cli.output.terminal import Printer

if TYPE_CHECKING:
    from settled_reach_cli.editing.journal import Recovered


def command(
    undo: Annotated[bool, typer.Option("--undo", help="Put the files back as they were instead.")] = False,
    output_format: options.FormatOption = Format.TEXT,
    project: options.ProjectOption = None,
) -> None:
    """Finish or undo a command that was killed while it was writing."""
    from settled_reach_cli.editing.journal import recover

    folder = interrupted_folder(project)
    done = recover(folder, undo) if folder else None
    out = Printer()
    if output_format == Format.JSON:
        out.write(json_document(_as_json(done), []))
    else:
        for row in _as_text(done) if done else ["There is nothing to recover here."]:
            out.line(row)
    raise typer.Exit(1 if done and done.left else 0)


def _as_json(done: "Recovered | None") -> dict[str, object]:
    if done is None:
        return {"command": None, "outcome": "nothing", "files": [], "left": []}
    return {
        "command": done.command,
        "outcome": "finished" if done.finished else "undone",
        "files": list(map(_shown, done.files)),
        "left": [{"path": _shown(each.path), "copy": each.copy and _shown(each.copy)} for each in done.left],
    }


def _as_text(done: "Recovered") -> list[str]:
    from settled_reach_cli.editing.journal import Stage

    if done.stopped_at == Stage.PREPARING:
        return [f"`{done.command}` had changed nothing. Its hidden files are gone, and you can run it again."]
    rows = []
    for path, copy in done.left:
        other = "What sr would have written" if done.finished else "What it held before"
        rows.append(
            f"{_shown(path)} has been changed since, so it is left as it is."
            + (f" {other} is in {_shown(copy)}: take what you need, and delete that." if copy else "")
        )
    summary = f"{'Finished' if done.finished else 'Undid'} `{done.command}`"
    if done.left:
        return [*rows, f"{summary}, except in {plural(len(done.left), 'file')}. `sr lint` finds what no longer agrees."]
    return [f"{summary}."]


def _shown(path: Path) -> str:
    here = Path.cwd().resolve()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()
