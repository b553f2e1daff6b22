"""Opening the project that a command works on, and answering."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from settled_reach_cli.cli.options import ENGINES, Engine
from settled_reach_cli.editing.journal import has_journal, interruption
from settled_reach_cli.loading.disk import LINKS_OUT, find_root, read_folder
from settled_reach_cli.loading.loader import Files, has_content, load_project, with_npcs
from settled_reach_cli.loading.schema import bundled_root
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.features import FRESH_FIRST, switches_in_force, unread_features
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import Printer, working

if TYPE_CHECKING:
    from settled_reach_cli.analysis.static import Analysis


@dataclass
class Session:
    root: Path
    files: Files  # the bytes that `project` was loaded from
    project: Project
    is_sample: bool = False
    profile: Profile | None = None  # the one that --engine asks for
    notes: list[str] = field(default_factory=list)

    def note(self, *texts: str | None) -> None:
        """Notices: on standard error now, and in the JSON later. An empty one is passed over."""
        for text in filter(None, texts):
            self.notes.append(text)
            print_note(text)

    def note_stripping(self, profile: Profile | None, among: Iterable[Line] | None = None) -> None:
        """Say so if the profile plays the story otherwise than it is written. The answer rests on the lines `among`."""
        project = self.project
        profile = project.config.engine if profile is None else profile
        if not profile.shipped:
            return
        lines = project.lines if among is None else [project.lines_by_origin[line.origin] for line in among]
        unread = [each.name for each in unread_features(project) if each.all_users(project, lines)]
        unread += [FRESH_FIRST] if switches_in_force(project, profile) != profile else []
        if unread:
            self.note(
                f"This is what the game plays, without {listing((f'`{name}`' for name in unread), most=4)}, "
                "which it does not read. `--engine current` answers for the story as written."
            )

    def character(self, typed: str | None) -> str | None:
        """Return the id of the character that --character names, if it was given."""
        return typed and self.project.character(typed).id

    def analysis(self) -> "Analysis":
        """Return the analysis under the profile asked for, with a note on what that profile strips."""
        from settled_reach_cli.analysis.static import Analysis

        analysis = Analysis(self.project, self.profile)
        self.note_stripping(analysis.profile)
        return analysis

    def production_profile(self) -> Profile:
        """Return the profile for translating and recording, where no line is dropped because the game is behind."""
        profile = self.project.config.engine.as_written if self.profile is None else self.profile
        self.note_stripping(profile._replace(fresh_first=False))
        return profile

    def show_in(self, language: str | None) -> None:
        """From here on, give each line its text in this language. Not for a command that edits or checks text."""
        if language:
            from settled_reach_cli.loading.translations import translation
            from settled_reach_cli.translation import in_language

            self.project = in_language(self.project, translation(self.project, language))

    def workspace_path(self, path: str) -> str:
        """Return the path from the top of the repository, by which GitHub places an annotation."""
        workspace = os.environ.get("GITHUB_WORKSPACE")
        if workspace and self.root.is_relative_to(workspace):
            return (self.root / path).relative_to(workspace).as_posix()
        return self.shown_path(path)

    def shown_path(self, path: str) -> str:
        """Return the path from the working folder, so that a terminal or an editor can follow it."""
        try:
            return path if self.is_sample else Path(os.path.relpath(self.root / path)).as_posix()
        except ValueError:  # another drive
            return str(self.root / path)


def print_note(text: str) -> None:
    Printer(sys.stderr).line(("note: ", "dim"), (text, "dim"))


def project_root(folder: Path | None, near: Path | None = None) -> Path | None:
    """Return the project's folder, for a command that opens no session. Says so if a write there was interrupted."""
    _say_if_interrupted(folder, near)
    return _root(folder, near)


def interrupted_folder(folder: Path | None, near: Path | None = None) -> Path | None:
    """Return the folder that holds a journal. A killed `sr init` leaves one in what is not yet a project."""
    root = _root(folder, near)
    start = Path(os.path.abspath(folder or near or Path()))  # noqa: PTH100 - as in find_root
    for each in (start,) if folder else (start, *start.parents):
        if has_journal(each):
            return each
        if each == root:
            break
    return None


def _say_if_interrupted(folder: Path | None, near: Path | None) -> list[str]:
    """Return the note that was printed, if any."""
    found = interrupted_folder(folder, near)
    error = interruption(found) if found else None
    if error is None:
        return []
    note = f"{error.message} {error.help}"
    Printer(sys.stderr).line(("warning: ", "bold yellow"), note)
    return [note]


@contextmanager
def turn_to_edit(command: str, folder: Path | None, near: Path | None = None, *, writes: bool = True) -> Iterator[None]:
    """Hold the project's lock. Open the session inside, so that it reads what the command before it wrote."""
    from settled_reach_cli.editing.writing import editing

    with ExitStack() as stack:
        if writes and (root := _root(folder, near)):
            stack.enter_context(editing(root, command, say=print_note))
        yield


def _root(folder: Path | None, near: Path | None) -> Path | None:
    if folder is None:
        return find_root(near or Path())
    if not folder.is_dir():
        raise SrError(f"There is no folder {folder}.", "Give --project the folder that holds content/.")
    return folder.absolute()


def located(path: Path, project: Path | None) -> Path:
    """Return the path as given, or from the --project folder. Raises SrError if there is nothing at either."""
    if project is None:
        candidates = [path]
    elif Path(os.path.realpath(path)).is_relative_to(os.path.realpath(project)):
        candidates = [path, project / path]
    else:
        candidates = [project / path, path]
    for candidate in candidates:
        if os.path.lexists(candidate):
            return candidate
    raise SrError(f"There is nothing at {path}.", "Check the path, or start a project with `sr init`.")


def open_session(
    folder: Path | None,
    near: Path | None = None,
    *,
    engine: Engine | None = None,
    npcs: Iterable[str | None] = (),
    or_sample: bool = True,
    linting: bool = False,
    gate: bool = False,
    quiet: bool = False,
    note_links: bool = True,
    read: Callable[[Path], Files] = read_folder,
) -> Session:
    """Return a session on the project. `npcs` are names from the command line, to infer if there is no registry.

    A command that writes, or that gates a commit, sets `or_sample=False`. A `gate` names the files that it skips.
    """
    root, notes = _root(folder, near), _say_if_interrupted(folder, near)
    if root is None and not or_sample:
        where = f"at or above {near}" if near else "here, or in any folder above"
        raise SrError(
            f"There is no project {where}: no content/ folder, and no sr.yaml.",
            "Go to your project, give --project DIR, or start one with `sr init`.",
        )
    with working("Reading the project") as progress:
        files = read(root or bundled_root())
        project = load_project(files, progress=lambda path: progress.update(f"Reading {path}"))
        project = with_npcs(project, [name for name in npcs if name])
    if not has_content(project) and not project.problems:
        raise no_content(root or Path(), project)
    session = Session(root or bundled_root(), files, project, root is None, ENGINES[engine] if engine else None, notes)
    if root is None:
        session.note(
            "There is no project here, so this is the bundled sample. `sr init DIR --sample` gives you a copy."
        )
    if not quiet:
        session.note(*_inferred(project), *(() if linting else _left_out(project)))
    links = sorted(path for path, data in files.items() if data == LINKS_OUT)
    if gate and (skipped := [session.shown_path(path) for path in _skipped(project) if path not in links]):
        session.note(
            f"Skipped what is not in sr's format in {listing(skipped, most=10)}. "
            "A file that is not for sr can go under `exclude` in sr.yaml."
        )
    if note_links and links:
        session.note(
            f"A link that leads out of the project is neither read nor changed: {listing(links, most=5)}. "
            f"{LINKS_OUT.help}"
        )
    return session


def no_content(root: Path, project: Project) -> SrError:
    return SrError(
        f"There is no content in {root / project.config.content}.",
        "Put .yaml files there, check `paths` and `exclude` in sr.yaml, or start with `sr init`.",
    )


def _inferred(project: Project) -> Iterator[str]:
    words = {
        "facts": "there is no fact catalog, so the bundled one is used",
        "characters": "there are no `characters`, so the bundled ones are used",
        "npcs": "there is no NPC registry, so NPCs are inferred from how the lines are named",
    }
    if missing := [text for section, text in words.items() if section in project.inferred]:
        sentence = "; ".join(missing)
        yield (
            f"{sentence[0].upper()}{sentence[1:]}. `sr init --adopt` writes "
            f"{'them' if len(missing) > 1 else 'it'} out for you to correct."
        )
    if borrowed := project.borrowed_facts:
        yield (
            f"The default catalog does not have {listing(borrowed)}, so the sample story's "
            f"{'are' if len(borrowed) > 1 else 'is'} used. The game may not know such a fact: "
            "`sr init --adopt` puts it in a catalog of your own."
        )


def _skipped(project: Project) -> list[str]:
    rule = "unrecognised-file"
    problems = project.problems if project.config.rules.get(rule) != "off" else ()
    return sorted({each.place.path for each in problems if each.rule == rule})


def _left_out(project: Project) -> Iterator[str]:
    lines = project.unread_lines
    others = {each.place.path for each in project.unread if not each.is_line}
    if lines:
        yield (
            f"{plural(len(lines), 'line')} could not be read, and {'is' if len(lines) == 1 else 'are'} left out. "
            f"`sr lint` says why."
        )
    if others:
        yield f"Something in {listing(sorted(others), most=3)} could not be read. `sr lint` says why."
