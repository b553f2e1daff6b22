"""What the server does with each of the editor's messages."""

import gc
import logging
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from settled_reach_cli.editing.renaming import rename_edits
from settled_reach_cli.loading.sources.disk import is_project
from settled_reach_cli.lsp import findings, navigation
from settled_reach_cli.lsp.completion import completions
from settled_reach_cli.lsp.cursor import Cursor, cursor_at
from settled_reach_cli.lsp.folders import Folder
from settled_reach_cli.lsp.hover import hover_text
from settled_reach_cli.lsp.ranges import Ranges
from settled_reach_cli.lsp.workspace import Desk
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.source import Span


class Spot(NamedTuple):
    folder: Folder
    ranges: Ranges
    cursor: Cursor


def _file(ls: Desk, uri: str) -> tuple[Folder, Ranges] | None:
    place = ls.place(uri)
    return (place[0], ls.ranges(*place)) if place and place[1] in place[0].project.files else None


def _spot(ls: Desk, uri: str, position: types.Position) -> Spot | None:
    if not (found := _file(ls, uri)):
        return None
    folder, ranges = found
    cursor = cursor_at(ranges.file, ranges.offset(position), folder.project.config)
    return Spot(folder, ranges, cursor) if cursor else None


def _locations(ls: Desk, folder: Folder, spans: list[Span]) -> list[types.Location]:
    return [types.Location(folder.uri(path), ls.ranges(folder, path).range(start, end)) for path, start, end in spans]


def _refusal(message: str) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value)


def initialized(ls: Desk, params: types.InitializedParams) -> None:
    """The project that the editor was opened on is checked before any of its files is."""
    named = (to_fs_path(uri) for uri in (ls.workspace.root_uri, *ls.workspace.folders) if uri)
    for root in [ls.root] if ls.root else [Path(name) for name in named if name and is_project(Path(name))]:
        ls.folder(root)
    ls.start_checking()


def did_open(ls: Desk, params: types.DidOpenTextDocumentParams) -> None:
    ls.typed(params.text_document.uri)


def did_change(ls: Desk, params: types.DidChangeTextDocumentParams) -> None:
    ls.typed(params.text_document.uri)


def did_close(ls: Desk, params: types.DidCloseTextDocumentParams) -> None:
    ls.closed(params.text_document.uri)


def did_save(ls: Desk, params: types.DidSaveTextDocumentParams) -> None:
    ls.look_at_disk(force=True)


def did_change_files(ls: Desk, params: types.DidChangeWatchedFilesParams) -> None:
    ls.look_at_disk(force=True)


def completion(ls: Desk, params: types.CompletionParams) -> types.CompletionList:
    spot = _spot(ls, params.text_document.uri, params.position)
    return completions(spot.folder.project, spot.cursor, spot.ranges) if spot else types.CompletionList(False, [])


def hover(ls: Desk, params: types.HoverParams) -> types.Hover | None:
    spot = _spot(ls, params.text_document.uri, params.position)
    if not spot or not (text := hover_text(spot.folder.report.survey, spot.cursor)):
        return None
    content = types.MarkupContent(types.MarkupKind.Markdown, text)
    return types.Hover(content, spot.ranges.range(spot.cursor.start, spot.cursor.end))


def definition(ls: Desk, params: types.DefinitionParams) -> list[types.Location] | None:
    spot = _spot(ls, params.text_document.uri, params.position)
    if not spot or not spot.cursor.kind:
        return None
    spans = navigation.definitions(spot.folder.project, spot.cursor.kind, spot.cursor.word)
    return _locations(ls, spot.folder, spans) or None


def references(ls: Desk, params: types.ReferenceParams) -> list[types.Location] | None:
    spot = _spot(ls, params.text_document.uri, params.position)
    if not spot or not spot.cursor.kind:
        return None
    project, cursor = spot.folder.project, spot.cursor
    spans = navigation.references(project, spot.cursor.kind, cursor.word, params.context.include_declaration)
    return _locations(ls, spot.folder, spans)


def _renameable(ls: Desk, uri: str, position: types.Position) -> Spot | None:
    spot = _spot(ls, uri, position)
    return spot if spot and spot.cursor.word and spot.cursor.kind in navigation.RENAMEABLE else None


def prepare_rename(ls: Desk, params: types.PrepareRenameParams) -> types.Range | None:
    spot = _renameable(ls, params.text_document.uri, params.position)
    return spot.ranges.range(spot.cursor.start, spot.cursor.end) if spot else None


def rename(ls: Desk, params: types.RenameParams) -> types.WorkspaceEdit:
    ls.look_at_disk(force=True)  # edits to a closed file must fit it as it is now
    spot = _renameable(ls, params.text_document.uri, params.position)
    if not spot:
        raise _refusal("Only a fact, an NPC or a line can be renamed. Put the cursor on its id.")
    folder = spot.folder
    try:
        edits = rename_edits(folder.project, spot.cursor.word, params.new_name, spot.cursor.kind)
    except SrError as error:
        raise _refusal(f"{error.message} {error.help}") from None
    return types.WorkspaceEdit({folder.uri(path): ls.ranges(folder, path).edits(each) for path, each in edits.items()})


def code_action(ls: Desk, params: types.CodeActionParams) -> list[types.CodeAction]:
    found = _file(ls, params.text_document.uri)
    return list(findings.actions(found[0].report, found[1], params)) if found else []


def serve(root: Path | None, version: str) -> None:
    """On standard input and output, until the editor leaves."""
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs a refused rename as a traceback
    server = Desk(root, version)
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
    kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix, findings.FIX_ALL])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(code_action)
    gc.freeze()  # so that a collection does not rescan the libraries
    server.start_io()
