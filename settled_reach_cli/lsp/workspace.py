"""The server's state: the projects that the editor has files of, and keeping their findings up to date."""

import asyncio
import gc
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from settled_reach_cli.loading.disk import find_root
from settled_reach_cli.lsp.diagnostics import Publisher
from settled_reach_cli.lsp.folders import Folder
from settled_reach_cli.lsp.story_findings import story_findings
from settled_reach_cli.lsp.workers import Job, Result, Workers
from settled_reach_cli.model.problems import SrError

_PAUSE = 0.002  # seconds: long enough to take in the keystrokes that queued up during the last check
_QUICK = 0.5  # a proof that is over by then shows no progress
_POLL = 1.0  # not every editor reports changes on disk, so the server looks for itself


def error_words(error: SrError) -> str:
    """Return what is wrong and its cure, as one text for the editor to show."""
    return f"{error.message} {error.help}".strip()


class Workspace(LanguageServer):
    def __init__(self, root: Path | None, version: str) -> None:
        # Whole texts, since pygls misplaces a partial change after a character such as U+2028.
        super().__init__("sr", version, types.TextDocumentSyncKind.Full)
        self.root = root
        self._publishers: dict[Path, Publisher] = {}
        self._due = asyncio.Event()
        self._last_failure = ""
        self._workers = Workers()
        self._showing: set[asyncio.Task[None]] = set()  # asyncio holds a task only weakly
        self._story_checks: dict[Folder, asyncio.Task[None]] = {}

    def place(self, uri: str) -> tuple[Folder, str] | None:
        """Return the project that a file is in, and its path there."""
        name = to_fs_path(re.sub(r"^untitled:(//[^/]*)?(?=/)", "file://", uri))  # VS Code's, until a first save
        root = name and (self.root or find_root(Path(name).parent))
        if not name or not root:
            return None
        real = Path(os.path.realpath(root))
        for base, file in ((root, Path(name)), (real, Path(os.path.realpath(name)))):
            if file.is_relative_to(base):
                folder = self.folder(root)
                return folder, folder.own_name(file.relative_to(base).as_posix())
        return None

    def folder(self, root: Path) -> Folder:
        return self._publisher(root).folder

    def _publisher(self, root: Path) -> Publisher:
        real = Path(os.path.realpath(root))
        if real not in self._publishers:
            self._publishers[real] = Publisher(Folder(root, self.workspace.position_codec), self.is_vs_code)
        return self._publishers[real]

    @property
    def folders(self) -> list[Folder]:
        return [each.folder for each in self._publishers.values()]

    @property
    def is_vs_code(self) -> bool:
        """Return whether the editor is VS Code or one built on it. Their names vary, but not their Markdown parser."""
        general = self.client_capabilities.general
        return bool(general and general.markdown and general.markdown.parser == "marked")

    def text_changed(self, uri: str) -> None:
        if place := self.place(uri):
            folder, path = place
            folder.put(path, uri, self.workspace.get_text_document(uri).source)
            self._publisher(folder.root).edited(path)
            self._due.set()

    def saved(self, uri: str) -> None:
        """Start the story checks, in place of those of an earlier save."""
        self.look_at_disk(force=True)
        if (place := self.place(uri)) and place[1] in place[0].project.files:
            folder, path = place
            if earlier := self._story_checks.get(folder):
                earlier.cancel()
            self._story_checks[folder] = asyncio.create_task(self._check_story(folder, path))

    async def _check_story(self, folder: Folder, path: str) -> None:
        try:
            found = await self.prove(folder, "Story checks", story_findings)
            why = "The content had errors. Mend them, and save."
        except SrError as error:
            found, why = None, error_words(error)
        note = found.note if found else f"The story checks have not looked at the last save. {why}"
        self._publisher(folder.root).story_checked(found.findings if found else None, path, note)
        self._due.set()

    async def prove(self, folder: Folder, title: str, job: Job[Result]) -> Result:
        """Return the job's result from another process. Raises SrError if that dies, or its progress is cancelled."""
        work = asyncio.create_task(self._workers.run(folder.files, folder.project.problems, job))
        self._showing.add(progress := asyncio.create_task(self._show_progress(title, work)))
        progress.add_done_callback(self._showing.discard)
        try:
            await asyncio.wait([work])
        finally:
            work.cancel()
        if work.cancelled():
            raise SrError("The proof was cancelled.", "")
        return work.result()

    async def _show_progress(self, title: str, work: asyncio.Task[Any]) -> None:
        window, progress, token = self.client_capabilities.window, self.work_done_progress, str(uuid4())
        await asyncio.wait([work], timeout=_QUICK)
        if work.done() or not (window and window.work_done_progress):
            return
        with suppress(JsonRpcException):  # the editor may refuse to show it
            await progress.create_async(token)
            progress.tokens[token].add_done_callback(lambda _: work.cancel())
            progress.begin(token, types.WorkDoneProgressBegin(f"sr: {title}", cancellable=True))
            await asyncio.wait([work])
            progress.end(token, types.WorkDoneProgressEnd())

    def closed(self, uri: str) -> None:
        for folder in self.folders:
            for path in [path for path, each in folder.uris.items() if each == uri]:
                folder.close(path)
        self._due.set()

    def look_at_disk(self, force: bool = False) -> None:
        for folder in self.folders:
            if folder.look_at_disk(force):
                self._due.set()

    def start_checking(self) -> None:
        self._due.set()
        self._task = asyncio.create_task(self._keep_checking())

    async def _keep_checking(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL):  # `wait_for` can swallow a cancellation
                    await self._due.wait()
            try:
                await asyncio.sleep(_PAUSE)
                self.look_at_disk()
                if self._due.is_set():
                    await self._check()
                else:
                    gc.collect(0)  # sr collects seldom. The model has no cycles, so a full scan would only stall typing
            except Exception as error:
                self._report_failure(error)

    async def _check(self) -> None:
        self._due.clear()
        for publisher in list(self._publishers.values()):
            for uri, diagnostics in publisher.updates():
                version = self.workspace.get_text_document(uri).version
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))
                await asyncio.sleep(_PAUSE)
                if self._due.is_set():
                    return  # a newer edit comes first
        self._last_failure = ""

    def _report_failure(self, error: Exception) -> None:
        """Show the error once, not at every keystroke. In silence, stale findings would look like a pass."""
        self._due.clear()
        detail = error_words(error) if isinstance(error, SrError) else f"{type(error).__name__}: {error}"
        if detail != self._last_failure:
            self._last_failure = detail
            message = f"sr could not check the project, so its findings are out of date. {detail}"
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
