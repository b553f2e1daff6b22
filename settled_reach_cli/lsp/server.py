"""What the server does with each of the editor's messages."""

import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from settled_reach_cli.editing.renaming import rename_edits
from settled_reach_cli.loading.sources.disk import is_project
from settled_reach_cli.lsp import edits, navigation, symbols
from settled_reach_cli.lsp.completion import completions
from settled_reach_cli.lsp.cursor import Cursor, cursor_at
from settled_reach_cli.lsp.folders import Folder
from settled_reach_cli.lsp.hover import hover_text
from settled_reach_cli.lsp.ranges import Ranges
from settled_reach_cli.lsp.requests.register import register_requests
from settled_reach_cli.lsp.workspace import Workspace
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.source import Span


class CursorContext(NamedTuple):
    folder: Folder
    ranges: Ranges
    cursor: Cursor


def _file(ls: Workspace, uri: str) -> tuple[Folder, Ranges] | None:
    place = ls.place(uri)
    return (place[0], ls.ranges(*place)) if place and place[1] in place[0].project.files else None


def _context_at(ls: Workspace, uri: str, position: types.Position) -> CursorContext | None:
    if not (found := _file(ls, uri)):
        return None
    folder, ranges = found
    cursor = cursor_at(ranges.file, ranges.offset(position), folder.project.config)
    return CursorContext(folder, ranges, cursor) if cursor else None


def _locations(ls: Workspace, folder: Folder, spans: list[Span]) -> list[types.Location]:
    return [types.Location(folder.uri(path), ls.ranges(folder, path).range(start, end)) for path, start, end in spans]


def _refusal(message: str) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except SrError as error:
        raise _refusal(f"{error.message} {error.help}") from None


def initialized(ls: Workspace, params: types.InitializedParams) -> None:
    """Start checking the project that the editor was opened on, before any of its files is opened."""
    named = (to_fs_path(uri) for uri in (ls.workspace.root_uri, *ls.workspace.folders) if uri)
    for root in [ls.root] if ls.root else [Path(name) for name in named if name and is_project(Path(name))]:
        ls.folder(root)
    ls.start_checking()


def did_open(ls: Workspace, params: types.DidOpenTextDocumentParams) -> None:
    ls.text_changed(params.text_document.uri)


def did_change(ls: Workspace, params: types.DidChangeTextDocumentParams) -> None:
    ls.text_changed(params.text_document.uri)


def did_close(ls: Workspace, params: types.DidCloseTextDocumentParams) -> None:
    ls.closed(params.text_document.uri)


def did_save(ls: Workspace, params: types.DidSaveTextDocumentParams) -> None:
    ls.saved(params.text_document.uri)


def did_change_files(ls: Workspace, params: types.DidChangeWatchedFilesParams) -> None:
    ls.look_at_disk(force=True)


def completion(ls: Workspace, params: types.CompletionParams) -> types.CompletionList:
    here = _context_at(ls, params.text_document.uri, params.position)
    if not here:
        return types.CompletionList(False, [])
    return completions(here.folder.project, here.cursor, here.ranges, can_reopen=ls.is_vs_code)


def hover(ls: Workspace, params: types.HoverParams) -> types.Hover | None:
    here = _context_at(ls, params.text_document.uri, params.position)
    if not here or not (text := hover_text(here.folder.report.analysis, here.cursor)):
        return None
    content = types.MarkupContent(types.MarkupKind.Markdown, text)
    return types.Hover(content, here.ranges.range(here.cursor.start, here.cursor.end))


def definition(ls: Workspace, params: types.DefinitionParams) -> list[types.Location] | None:
    here = _context_at(ls, params.text_document.uri, params.position)
    if not here or not here.cursor.kind:
        return None
    spans = navigation.definitions(here.folder.project, here.cursor.kind, here.cursor.word)
    return _locations(ls, here.folder, spans) or None


def references(ls: Workspace, params: types.ReferenceParams) -> list[types.Location] | None:
    here = _context_at(ls, params.text_document.uri, params.position)
    if not here or not here.cursor.kind:
        return None
    project, cursor = here.folder.project, here.cursor
    spans = navigation.references(project, here.cursor.kind, cursor.word, params.context.include_declaration)
    return _locations(ls, here.folder, spans)


def _renameable(ls: Workspace, uri: str, position: types.Position) -> CursorContext | None:
    here = _context_at(ls, uri, position)
    return here if here and here.cursor.word and here.cursor.kind in navigation.RENAMEABLE else None


def prepare_rename(ls: Workspace, params: types.PrepareRenameParams) -> types.Range | None:
    here = _renameable(ls, params.text_document.uri, params.position)
    return here.ranges.range(here.cursor.start, here.cursor.end) if here else None


def rename(ls: Workspace, params: types.RenameParams) -> types.WorkspaceEdit:
    ls.look_at_disk(force=True)  # edits to a closed file must fit it as it is now
    here = _renameable(ls, params.text_document.uri, params.position)
    if not here:
        raise _refusal("Only a fact, NPC, line, event or character can be renamed. Put the cursor on its id.")
    folder = here.folder
    kind = navigation.kind_meant(folder.project, here.cursor.kind, here.cursor.word)
    with _refusing():
        return edits.workspace_edit(ls, folder, rename_edits(folder.project, here.cursor.word, params.new_name, kind))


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
    return symbols.outline(found[0].project, found[1]) if found else []


def workspace_symbols(ls: Workspace, params: types.WorkspaceSymbolParams) -> list[types.WorkspaceSymbol]:
    codec = ls.workspace.position_codec
    return [each for folder in ls.folders for each in symbols.search(folder, params.query, codec)]


def serve(root: Path | None, version: str) -> bool:
    """Serve on standard input and output, until the editor leaves. Return False if it sent `exit` before `shutdown`."""
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs a refused rename as a traceback
    server = Workspace(root, version)
    server.feature(types.INITIALIZED)(initialized)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(did_change)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(did_close)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(did_save)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(did_change_files)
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
    register_requests(server)
    farewells: list[str] = []
    server.feature(types.SHUTDOWN)(lambda *_: farewells.append(types.SHUTDOWN))
    server.feature(types.EXIT)(lambda *_: farewells.append(types.EXIT))
    gc.freeze()  # so that a collection does not rescan the libraries
    # pygls closes the stream that it is given, and sr still needs its own.
    with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as stream:
        server.start_io(stdout=stream)
    return farewells != [types.EXIT]
