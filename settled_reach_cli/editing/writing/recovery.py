"""Noticing a write that was killed, and finishing or undoing it."""

import os
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.editing.writing.journal import FREE_IT, Left, Stage, has_journal, read_journal
from settled_reach_cli.editing.writing.lock import locked
from settled_reach_cli.model.problems import SrError


class Recovered(NamedTuple):
    command: str
    stopped_at: Stage
    finished: bool  # or else undone
    files: list[Path]
    left: list[Left]


def interruption(folder: Path) -> SrError | None:
    """Return what to say of a write that was killed in the folder, if one was. Waits for one that is under way."""
    if not has_journal(folder):
        return None
    try:
        with locked(folder):
            journal = read_journal(folder)
    except FileNotFoundError:
        return None
    except OSError as error:
        return _cannot(error)
    except SrError as error:
        return error
    is_here = Path(os.path.realpath(Path.cwd())).is_relative_to(os.path.realpath(folder))
    recover = "sr recover" if is_here else f'sr recover --project "{folder}"'
    stopped = f"`{journal.command}` was stopped"
    if journal.stage == Stage.SWAPPING:
        return SrError(
            f"{stopped} partway, so some files may be changed and others not.",
            f"`{recover}` finishes it, and `{recover} --undo` takes it back.",
        )
    if journal.stage == Stage.UNDOING:
        return SrError(f"{stopped} while it was being taken back.", f"`{recover}` puts the rest back.")
    when = "after it had changed every file" if journal.stage == Stage.FINISHED else "with no file changed"
    return SrError(f"{stopped} {when}.", f"`{recover}` clears away its hidden files.")


def recover(folder: Path, undo: bool) -> Recovered | None:
    """Finish or undo the folder's interrupted write, if it has one. This too can be killed, and run again."""
    with locked(folder):
        if not has_journal(folder):
            return None
        try:
            journal = read_journal(folder)
            stage, left = journal.stage, []
            if stage == Stage.FINISHED and undo:
                raise SrError(
                    f"`{journal.command}` had changed every file before it was stopped, so it cannot be undone.",
                    "`sr recover` clears away its hidden files.",
                )
            if stage == Stage.UNDOING or (stage == Stage.SWAPPING and undo):
                left = journal.undo()
            elif stage == Stage.SWAPPING:
                left = journal.finish()
        except OSError as error:
            raise _cannot(error) from error
        if not journal.close():
            raise SrError(
                f"The hidden files that {journal.path} lists cannot all be deleted.",
                f"{FREE_IT}, and run `sr recover` again.",
            )
    files = [each.target for each in journal.swaps]
    return Recovered(journal.command, stage, journal.stage == Stage.FINISHED, files, left)


def _cannot(error: OSError) -> SrError:
    return SrError(
        f"An interrupted write cannot be recovered: {error.filename2 or error.filename}: {error.strerror or error}.",
        f"{FREE_IT}, and run `sr recover` again.",
    )
