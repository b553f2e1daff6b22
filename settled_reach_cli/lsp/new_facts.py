"""The quick fix that adds an unknown fact to the catalog."""

from collections.abc import Iterator
from os.path import commonprefix

from lsprotocol import types
from pygls.workspace import PositionCodec

from settled_reach_cli.editing.adding import new_fact
from settled_reach_cli.editing.rename_target import check_fact_id
from settled_reach_cli.lint.runner import Report
from settled_reach_cli.loading.positions import exact_node
from settled_reach_cli.lsp.findings import diagnostic, problems_at
from settled_reach_cli.lsp.folders import Folder
from settled_reach_cli.lsp.ranges import Ranges
from settled_reach_cli.model.problems import Edit, SrError
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.text import row_start


def offers(report: Report, ranges: Ranges, params: types.CodeActionParams) -> Iterator[types.CodeAction]:
    """Yield an action for each new fact in the range. It has no edit yet, as making one loads the project again."""
    project, found = report.project.as_written, {}
    for problem, finding in problems_at(report, ranges, params):
        if problem.rule == "unknown-fact" and isinstance(problem.place, Origin):
            node = exact_node(project, problem.place)
            if node and node.text:
                found[node.text] = finding
    for name, finding in found.items():
        try:
            check_fact_id(project, name)
        except SrError:
            continue
        yield types.CodeAction(
            f"Add {name} to the fact catalog",
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[diagnostic(finding, ranges)],
            data={"uri": params.text_document.uri, "fact": name},
        )


def addition(folder: Folder, name: str, codec: PositionCodec) -> types.WorkspaceEdit:
    """Return what `sr new fact` would write, as an edit for the editor to make. Raises SrError where that would."""
    project = folder.project
    changes: list[types.TextDocumentEdit | types.CreateFile] = []
    for path, data in new_fact(project, folder.files, name).changed.items():
        if file := project.files.get(path):
            text = data.removeprefix(file.bom).decode(file.encoding or "utf-8")
            start = row_start(file.text, len(commonprefix([file.text, text])))  # noqa: RUF071 (not paths)
            edits = Ranges(file, codec).edits([Edit(start, len(file.text), text[start:])])
        else:
            changes.append(types.CreateFile(folder.uri(path)))
            edits = [types.TextEdit(types.Range(types.Position(0, 0), types.Position(0, 0)), data.decode())]
        changes.append(types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(folder.uri(path)), edits))
    return types.WorkspaceEdit(document_changes=changes)
