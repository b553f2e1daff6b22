"""What the server asks an editor to change: quick fixes, and any edit in the form that this editor takes."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import pairwise

from lsprotocol import types

from settled_reach_cli.editing.adding import key_addition, new_category, new_fact
from settled_reach_cli.editing.fixing import compatible, fixable
from settled_reach_cli.editing.writing import edited
from settled_reach_cli.lint.runner import Finding, Report
from settled_reach_cli.lint.suppressions import UNUSED, silencing
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.loading.positions import exact_node
from settled_reach_cli.loading.yaml.cached_file import decode
from settled_reach_cli.lsp.diagnostics import diagnostic
from settled_reach_cli.lsp.folders import Folder, Ranges
from settled_reach_cli.lsp.navigation import references
from settled_reach_cli.lsp.workspace import Workspace
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.problems import Edit, Problem, SrError
from settled_reach_cli.model.project import Project, is_reserved
from settled_reach_cli.model.source import Origin, SourceFile
from settled_reach_cli.model.vocabulary import FACT_TOPIC, Severity
from settled_reach_cli.model.wording import nearest

FIX_ALL = "source.fixAll.sr"


def _abilities(ls: Workspace) -> tuple[bool, bool]:
    """Return whether the editor takes `documentChanges`, and whether it can create a file by one."""
    workspace = ls.client_capabilities.workspace
    can = workspace and workspace.workspace_edit
    if not can or not can.document_changes:
        return False, False
    return True, types.ResourceOperationKind.Create in (can.resource_operations or ())


def _resolves_edits(ls: Workspace) -> bool:
    """Return whether the editor can ask for a quick fix's edit once the fix is chosen."""
    documents = ls.client_capabilities.text_document
    can = documents.code_action if documents else None
    return bool(can and can.resolve_support and "edit" in can.resolve_support.properties)


def workspace_edit(ls: Workspace, folder: Folder, edits: Mapping[str, Iterable[Edit]]) -> types.WorkspaceEdit:
    """Return the edits for the editor to make, creating any file that is new. Raises SrError if it cannot."""
    versioned, creates = _abilities(ls)
    project = folder.project
    created: list[types.CreateFile] = []
    changes: dict[str, list[types.TextEdit]] = {}
    for path, own in edits.items():
        file = project.files.get(path) or project.production.get(path)
        if not file:
            if not creates:
                raise SrError(f"This editor cannot create {path}.", "Use `sr new fact`.")
            file = SourceFile(path, "", None)
            created.append(types.CreateFile(folder.uri(path)))
        elif file.bom and path in folder.uris:  # an editor that sends the mark counts it as a character
            file = SourceFile(path, "\ufeff" + file.text, None)
            own = [each._replace(start=each.start + 1, end=each.end + 1) for each in own]
        changes[folder.uri(path)] = Ranges(file, folder.codec).edits(own)
    if not versioned:
        return types.WorkspaceEdit(changes)
    documents = (
        types.OptionalVersionedTextDocumentIdentifier(uri, ls.workspace.get_text_document(uri).version)
        for uri in changes
    )
    return types.WorkspaceEdit(
        document_changes=[*created, *(types.TextDocumentEdit(each, changes[each.uri]) for each in documents)]
    )


def _is_asked(params: types.CodeActionParams, kind: str) -> bool:
    wanted = params.context.only
    return not wanted or any(kind == each or kind.startswith(each + ".") for each in wanted)


def _problems_at(report: Report, path: str, params: types.CodeActionParams) -> list[tuple[Problem, Finding]]:
    """Return the problems on the request's rows, each with its finding; or none, unless it asks for quick fixes."""
    if not _is_asked(params, types.CodeActionKind.QuickFix.value):
        return []
    own = (each for each in report.problems if each.place.path == path)
    first, last = params.range.start.line + 1, params.range.end.line + 1
    placed = ((each, report.locate(each)) for each in own)
    here = [(each, finding) for each, finding in placed if finding.line <= last and first <= finding.end_line]
    return sorted(here, key=lambda pair: (pair[1].line, pair[1].column, pair[1].rule))


def actions(
    ls: Workspace, folder: Folder, ranges: Ranges, params: types.CodeActionParams
) -> Iterator[types.CodeAction]:
    report, path = folder.report, ranges.file.path

    def action(title: str, edits: Collection[Edit], finding: Finding | None, best: bool = False) -> types.CodeAction:
        return types.CodeAction(
            title,
            kind=types.CodeActionKind.QuickFix if finding else FIX_ALL,
            diagnostics=[diagnostic(finding, ranges)] if finding else None,
            is_preferred=best,
            edit=workspace_edit(ls, folder, {path: edits}) if edits else None,
        )

    here = _problems_at(report, path, params)
    for problem, finding in here:
        if (fix := finding.fix) and not fix.as_utf8:  # the editor decides how a file is saved
            yield action(fix.title if fix.safe else f"{fix.title} (a guess)", fix.edits, finding, fix.safe)
        elif added := key_addition(report.project, problem):
            yield action(added.title, added.edits, finding)
    # An error is for mending, so only the milder findings are offered a comment.
    mild = {each.rule: each for _, each in here if each.severity != Severity.ERROR and each.rule != UNUSED}
    for finding in mild.values():
        if edit := silencing(report.project, path, finding.line, finding.rule):
            yield action(f"Ignore {finding.rule} here", [edit], finding)
    safe, edits = compatible(each for each in fixable(report, [path]) if each.fix and each.fix.safe)
    if edits and _is_asked(params, FIX_ALL) and (params.context.only or len(safe) > 1):
        yield action("Make every safe fix in this file", edits, None)
    # Adding a fact loads the project again, so it waits until it is chosen, if the editor can make whatever comes.
    can_wait = _resolves_edits(ls) and all(_abilities(ls))
    for written, finding in _unknown_facts(report.project.as_written, here).items():
        for title, fact in _ways_to_add(folder.project, written):
            offer = action(title, (), finding)
            offer.data = {"uri": params.text_document.uri, "written": written, "fact": fact}
            with suppress(SrError):  # a fix that cannot be made is not offered
                offer.edit = None if can_wait else fact_addition(ls, folder, written, fact)
                yield offer


def _unknown_facts(project: Project, problems: list[tuple[Problem, Finding]]) -> dict[str, Finding]:
    return {
        node.text: finding
        for problem, finding in problems
        if problem.rule == "unknown-fact" and isinstance(problem.place, Origin)
        if (node := exact_node(project, problem.place)) and node.text
    }


def _ways_to_add(project: Project, written: str) -> Iterator[tuple[str, str]]:
    """Yield each fix's title, and the id that the fact would have."""
    category, _, topic = written.partition(".")
    if is_reserved(written) or not FACT_TOPIC.fullmatch(topic):
        return
    if category in project.known["category"]:
        yield f"Add {written} to the fact catalog", written
        return
    for near in nearest(category, project.known["category"]):
        fact = f"{near}.{topic}"
        yield f"Change to {fact}" + ("" if fact in project.facts else ", and add it to the fact catalog"), fact
    if FACT_TOPIC.fullmatch(category):
        yield f"Declare the category {category} in {CONFIG_FILE}, and add {written} to the fact catalog", written


def fact_addition(ls: Workspace, folder: Folder, written: str, fact: str) -> types.WorkspaceEdit:
    """Return the edit that makes `written` the known fact `fact`. Raises SrError where `sr new fact` would."""
    before, changed = folder.project, {}
    category = fact.partition(".")[0]
    if written != fact:
        uses = references(before, "fact", written, with_definition=True)
        for path in {each.path for each in uses}:
            own = [Edit(each.start, each.end, fact) for each in uses if each.path == path]
            changed[path] = edited(before.files[path], own)
    elif category not in before.known["category"]:
        changed = new_category(before, folder.files, category)
    if written == fact or fact not in before.facts:
        project = load_project({**folder.files, **changed}) if changed else before
        changed |= new_fact(project, {**folder.files, **changed}, fact).changed
    edits = {
        path: _changed_rows(before.files.get(path) or SourceFile(path, "", None), decode(path, data)[0])
        for path, data in changed.items()
    }
    return workspace_edit(ls, folder, edits)


def _changed_rows(old: SourceFile, new: SourceFile) -> list[Edit]:
    was, now = ([*file.line_starts, len(file.text)] for file in (old, new))
    old_rows = [old.text[start:end] for start, end in pairwise(was)]
    new_rows = [new.text[start:end] for start, end in pairwise(now)]
    return [
        Edit(was[first], was[last], new.text[now[start] : now[end]])
        for change, first, last, start, end in SequenceMatcher(None, old_rows, new_rows).get_opcodes()
        if change != "equal"
    ]
