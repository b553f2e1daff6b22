from pathlib import Path
from typing import Annotated

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import interrupted_folder
from settled_reach_cli.editing.journal import Recovered, Stage, recover
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.terminal import Printer


@shows_result
def command(
    undo: Annotated[bool, options.flag("--undo", "Put the files back as they were instead.")] = False,
    project: options.ProjectOption = None,
) -> Result:
    """Finish or undo a command that was killed while it was writing."""
    folder = interrupted_folder(project)
    done = recover(folder, undo) if folder else None
    return Result(
        None, json=lambda: _as_json(done), text=lambda out: _print(out, done), passed=not (done and done.left)
    )


def _as_json(done: Recovered | None) -> dict[str, object]:
    if done is None:
        return {"command": None, "outcome": "nothing", "files": [], "left": []}
    return {
        "command": done.command,
        "outcome": "finished" if done.finished else "undone",
        "files": list(map(_shown, done.files)),
        "left": [{"path": _shown(each.path), "copy": each.copy and _shown(each.copy)} for each in done.left],
    }


def _print(out: Printer, done: Recovered | None) -> None:
    if done is None:
        out.line("There is nothing to recover here.")
        return
    if done.stopped_at == Stage.PREPARING:
        out.line(f"`{done.command}` had changed nothing. Its hidden files are gone, and you can run it again.")
        return
    other = "What sr would have written" if done.finished else "What it held before"
    for path, copy in done.left:
        cure = f" {other} is in {_shown(copy)}: take what you need, and delete that." if copy else ""
        out.line(f"{_shown(path)} has been changed since, so it is left as it is.{cure}")
    rest = f", except in {plural(len(done.left), 'file')}. `sr lint` finds what no longer agrees" if done.left else ""
    out.line(f"{'Finished' if done.finished else 'Undid'} `{done.command}`{rest}.")


def _shown(path: Path) -> str:
    here = Path.cwd().resolve()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()
