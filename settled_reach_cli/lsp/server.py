"""What the server does with each of the editor's messages."""

import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from settled_reach_cli.editing.renaming import rename_edits
from settled_reach_cli.loading.disk import is_project
from settled_reach_cli.lsp import edits, navigation
from settled_reach_cli.lsp.completion import completions
from settled_reach_cli.lsp.cursor import Cursor, cursor_at
from settled_reach_cli.lsp.folders import Folder, Ranges
from settled_reach_cli.lsp.hover import hover_text
from settled_reach_cli.lsp.requests import playthrough, tests, what_plays
from settled_reach_cli.lsp.workspace import Workspace, error_words
from settled_reach_cli.model.problems import SrError


class CursorContext(NamedTuple):
    folder: Folder
    ranges: Ranges
    cursor: Cursor

    @property
    def word_range(self) -> types.Range:
        return self.ranges.range(self.cursor.start, self.cursor.end)

    @property
    def is_renameable(self) -> bool:
        return bool(self.cursor.word) and self.cursor.kind in navigation.RENAMEABLE


def _file(ls: Workspace, uri: str) -> tuple[Folder, Ranges] | None:
    place = ls.place(uri)
    return (place[0], place[0].ranges(place[1])) if place and place[1] in place[0].project.files else None


def _cursor(ls: Workspace, params: Any) -> CursorContext | None:
    if not (found := _file(ls, params.text_document.uri)):
        return None
    folder, ranges = found
    cursor = cursor_at(ranges.file, ranges.offset(params.position), folder.project.config)
    return CursorContext(folder, ranges, cursor) if cursor else None


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except SrError as error:
        raise JsonRpcException(error_words(error), types.LSPErrorCodes.RequestFailed.value) from None


def initialized(ls: Workspace, params: types.InitializedParams) -> None:
    """Start checking the project that the editor was opened on, before any of its files is opened."""
    named = (to_fs_path(uri) for uri in (ls.workspace.root_uri, *ls.workspace.folders) if uri)
    for root in [ls.root] if ls.root else [Path(name) for name in named if name and is_project(Path(name))]:
        ls.folder(root)
    ls.start_checking()


def completion(ls: Workspace, params: types.CompletionParams) -> types.CompletionList:
    if not (here := _cursor(ls, params)):
        return types.CompletionList(False, [])
    return completions(here.folder.project, here.cursor, here.ranges, can_reopen=ls.is_vs_code)


def hover(ls: Workspace, params: types.HoverParams) -> types.Hover | None:
    here = _cursor(ls, params)
    if not here or not (text := hover_text(here.folder.report.analysis, here.cursor)):
        return None
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), here.word_range)


def definition(ls: Workspace, params: types.DefinitionParams) -> list[types.Location] | None:
    here = _cursor(ls, params)
    if not here or not here.cursor.kind:
        return None
    spans = navigation.definitions(here.folder.project, here.cursor.kind, here.cursor.word)
    return list(map(here.folder.location, spans)) or None


def references(ls: Workspace, params: types.ReferenceParams) -> list[types.Location] | None:
    here = _cursor(ls, params)
    if not here or not here.cursor.kind:
        return None
    project, with_definition = here.folder.project, params.context.include_declaration
    spans = navigation.references(project, here.cursor.kind, here.cursor.word, with_definition)
    return list(map(here.folder.location, spans))


def prepare_rename(ls: Workspace, params: types.PrepareRenameParams) -> types.Range | None:
    here = _cursor(ls, params)
    return here.word_range if here and here.is_renameable else None


def rename(ls: Workspace, params: types.RenameParams) -> types.WorkspaceEdit:
    ls.look_at_disk(force=True)  # edits to a closed file must fit it as it is now
    here = _cursor(ls, params)
    with _refusing():
        if not here or not here.is_renameable:
            raise SrError("Only a fact, NPC, line, event or character can be renamed.", "Put the cursor on its id.")
        project, old = here.folder.project, here.cursor.word
        kind = navigation.kind_meant(project, here.cursor.kind, old)
        return edits.workspace_edit(ls, here.folder, rename_edits(project, old, params.new_name, kind))


def code_action(ls: Workspace, params: types.CodeActionParams) -> list[types.CodeAction]:
    ls.look_at_disk()  # edits to a closed file must fit it as it is now
    found = _file(ls, params.text_document.uri)
    return list(edits.actions(ls, *found, params)) if found else []


def resolve_action(ls: Workspace, action: types.CodeAction) -> types.CodeAction:
    """Return the action with its edit. Only one that adds a fact comes without."""
    if not action.edit and action.data and (place := ls.place(action.data["uri"])):
        ls.look_at_disk()
        with _refusing():
            action.edit = edits.fact_addition(ls, place[0], action.data["written"], action.data["fact"])
    return action


def document_symbols(ls: Workspace, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    found = _file(ls, params.text_document.uri)
    return navigation.outline(found[0].project, found[1]) if found else []


def workspace_symbols(ls: Workspace, params: types.WorkspaceSymbolParams) -> list[types.WorkspaceSymbol]:
    return [each for folder in ls.folders for each in navigation.search(folder, params.query)]


def serve(root: Path | None, version: str) -> bool:
    """Serve on standard input and output, until the editor leaves. Return False if it sent `exit` before `shutdown`."""
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs a refused rename as a traceback
    server = Workspace(root, version)
    server.feature(types.INITIALIZED)(initialized)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda ls, params: ls.text_changed(params.text_document.uri))
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda ls, params: ls.text_changed(params.text_document.uri))
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda ls, params: ls.closed(params.text_document.uri))
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda ls, params: ls.saved(params.text_document.uri))
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda ls, _: ls.look_at_disk(force=True))
    server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([" ", "[", "{", "."]))(completion)
    server.feature(types.TEXT_DOCUMENT_HOVER)(hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(definition)
    server.feature(types.TEXT_DOCUMENT_REFERENCES)(references)
    server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)(prepare_rename)
    server.feature(types.TEXT_DOCUMENT_RENAME)(rename)
    kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix, edits.FIX_ALL], resolve_provider=True)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(code_action)
    server.feature(types.CODE_ACTION_RESOLVE)(resolve_action)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(document_symbols)
    server.feature(types.WORKSPACE_SYMBOL)(workspace_symbols)
    for request in (what_plays.WHAT_PLAYS, what_plays.MAKE_PLAY, playthrough.PLAYTHROUGH, tests.TESTS, tests.RUN_TEST):
        request.register(server)
    farewells: list[str] = []
    server.feature(types.SHUTDOWN)(lambda *_: farewells.append(types.SHUTDOWN))
    server.feature(types.EXIT)(lambda *_: farewells.append(types.EXIT))
    gc.freeze()  # so that a collection does not rescan the libraries
    # pygls closes the stream that it is given, and sr still needs its own.
    with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as stream:
        server.start_io(stdout=stream)
    return farewells != [types.EXIT]
