"""Renames and quick fixes fit the buffers as they stand, and the editor that asks. Through a real client."""

import json
import random
from pathlib import Path

import pytest
from helpers.lsp_editor import CATALOG, PATH, TEXT, Editor, applied, changes, client, editor
from helpers.project import SR, line, needs
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path
from pytest_lsp import ClientServerConfig, client_capabilities

__all__ = ["client", "editor"]  # fixtures
pytestmark = pytest.mark.asyncio(loop_scope="module")
PO, WORLD = "translations/de.po", "fact-catalog/world.yaml"
TAKE = {"id": "hello", "voice": "npc:ada-roe", "name": "take", "words": "Mind the step.", "sha256": "0" * 64}
FILES = {
    PATH: TEXT.replace("[public]", "[Public]"),
    WORLD: CATALOG,
    PO: 'msgctxt "hello"\nmsgid "Mind the step."\nmsgstr "Stüfe."\n',
    "voice.lock": json.dumps({"sr_voice": 2, "takes": [TAKE]}, indent=1),
    "content/promises.yaml": "promises: [{id: polite, never: hello, after: {played: gated}}]\n",
    "content/deep/scenario.yaml": "scenario: walk\nsteps:\n  - talk: ada\n  - expect: {line: hello}\n",
}


async def rename(editor, at, new):
    return await editor.client.text_document_rename_async(types.RenameParams(**at, new_name=new))


async def actions(editor, at, only=None):
    where, context = types.Range(at["position"], at["position"]), types.CodeActionContext([], only)
    return await editor.client.text_document_code_action_async(
        types.CodeActionParams(at["text_document"], where, context)
    )


def retyped(rolls, path, text):
    """Returns the text as a writer may have left it: with more rows, other line ends, a mark, or half-typed."""
    rows = text.split("\n")
    for _ in range(rolls.randrange(4)):
        rows.insert(rolls.choice([0, 0, len(rows)]), "" if path == "voice.lock" else rolls.choice(["", "# é 🙂"]))
    if rolls.random() < 0.1:
        rows[rolls.randrange(len(rows))] += rolls.choice([' "', " [", "\n  - id", "\nmsg"])
    return rolls.choice(["", "", "\ufeff"]) + rolls.choice(["\n", "\r\n"]).join(rows)


async def test_edits_to_unsaved_buffers_give_what_the_commands_give_once_they_are_saved(editor):
    rolls, desk, outcomes = random.Random(23), editor.desk, set()
    for _ in range(30):
        texts = {}
        for path, text in FILES.items():
            desk.write(path, text.encode(rolls.choice(["utf-8", "utf-8-sig", "utf-16"])))
            if path == PATH or rolls.random() < 0.7:
                editor.type(texts.setdefault(path, retyped(rolls, path, text)), path)
                if rolls.random() < 0.2:
                    (desk.root / path).unlink()
            elif editor.versions.pop(editor.uri(path), None):
                editor.close(path)
        old, new = rolls.choice([("hello", "hi"), ("hello", "hi"), ("world.gate", "world.door"), ("Public", None)])
        at = editor.type(texts[PATH].replace(old, f"{old[0]}‸{old[1:]}"))
        try:
            edits = [await rename(editor, at, new)] if new else [a.edit for a in await actions(editor, at, ["source"])]
        except JsonRpcException as error:
            edits, refusal = None, error.message
        for path, text in (FILES | texts).items():
            desk.write(path, text.encode())
        done = desk.sr("rename", old, new) if new else desk.sr("lint", "--fix", desk.root / PATH)
        outcomes.add((old, bool(edits)))
        if edits is None:
            assert done.code == 2 and refusal.split()[0] in done.err
            continue
        for path, text in (FILES | texts).items():
            for edit in edits:
                text = applied(text, changes(edit).get(editor.uri(path), []))
            assert text == (desk.root / path).read_bytes().decode()
            assert not new or old not in text
        for each in (each.text_document for edit in edits for each in edit.document_changes):
            assert each.version == editor.versions.get(each.uri)
    assert outcomes >= {("hello", True), ("hello", False), ("world.gate", True), ("Public", True)}


async def test_unsaved_settings_say_which_files_a_rename_reaches(editor):
    editor.desk.write("sr.yaml", "exclude: [content/old/**]\n")
    editor.desk.write("content/old/b.yaml", {"lines": [line("b", prerequisites=needs(gate="knows_of"))]})
    at = editor.type(TEXT.replace("world.gate", "‸world.gate"))
    editor.type("", "sr.yaml")
    assert editor.uri("content/old/b.yaml") in changes(await rename(editor, at, "world.door"))
    editor.close("sr.yaml")
    assert editor.uri("content/old/b.yaml") not in changes(await rename(editor, at, "world.door"))


async def test_a_rename_reaches_a_file_that_was_never_saved(editor):
    uri, text = f"untitled:{editor.desk.root}/content/new.yaml", FILES["content/promises.yaml"]
    document = types.TextDocumentItem(uri, "plaintext", 1, text)
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(document))
    edit = await rename(editor, editor.type(TEXT.replace("hello", "‸hello")), "hi")
    assert applied(text, changes(edit)[uri]) == text.replace("hello", "hi")


async def test_an_open_translation_that_is_not_utf8_on_disk_is_renamed_in_and_keeps_its_finding(editor):
    editor.desk.write(PO, FILES[PO].encode("latin-1"))
    editor.type(FILES[PO], PO)
    edit = await rename(editor, editor.type(TEXT.replace("hello", "‸hello")), "hi")
    assert applied(FILES[PO], changes(edit)[editor.uri(PO)]) == FILES[PO].replace("hello", "hi")
    await editor.shows("yaml-syntax", path=PO)


async def fact_fixes(editor, name):
    text = TEXT.replace("world.gate", "‸" + name)
    editor.desk.write(PATH, text.replace("‸", ""))
    return [each for each in await actions(editor, editor.type(text)) if each.data]


async def make(editor, fix):
    """Saves the fix, which must mend its own finding and lead to no other error."""

    def errors():
        return {each["rule"] for each in editor.desk.findings() if each["severity"] == "error"}

    before, edit = errors(), (await editor.client.code_action_resolve_async(fix)).edit
    for each in edit.document_changes:
        if isinstance(each, types.CreateFile):
            Path(to_fs_path(each.uri)).touch(exist_ok=False)
    for uri, edits in changes(edit).items():
        file = Path(to_fs_path(uri))
        file.write_bytes(applied(file.read_bytes().decode(), edits).encode())
    assert "unknown-fact" in before and errors() <= before - {"unknown-fact"}


@pytest.mark.parametrize(
    ("name", "title", "fact"),
    [
        ("world.bell", "Add world.bell to", "world.bell"),
        ("location.bell", "Add location.bell to", "location.bell"),
        ("wrold.bell", "Change to world.bell, and add it", "world.bell"),
        ("wrld.gate", "Change to world.gate", "world.gate"),
    ],
)
async def test_a_new_fact_goes_in_its_own_category_or_the_nearest(editor, name, title, fact):
    before = CATALOG.replace("\n", "\r\n").encode()
    editor.desk.write(WORLD, before)
    fix = (await fact_fixes(editor, name))[0]
    assert fix.title.startswith(title)
    await make(editor, fix)
    after = (editor.desk.root / WORLD).read_bytes()
    assert after.startswith(before) and after.count(b"\n") == after.count(b"\r\n")
    assert editor.desk.read(f"fact-catalog/{fact.partition('.')[0]}.yaml").count(f"id: {fact}") == 1


@pytest.mark.parametrize(
    "settings",
    [
        None,
        "# Ours.",
        "{game: {loads: source}}",
        "vocabulary:\ngame: {loads: source}\n",
        "vocabulary:\r\n  # Ours.\r\n  triggers:\r\n    - peek\r\n",
        "vocabulary: {categories: [lore]}",
        "vocabulary: {categories: []}",
        "vocabulary:\n  categories: lore\n",
        "vocabulary:\n  categories:\n  - lore # Ours.\n",
    ],
)
async def test_a_category_is_declared_however_the_settings_are_written(editor, settings):
    (editor.desk.root / "sr.yaml").unlink(missing_ok=True)
    if settings:
        editor.desk.write("sr.yaml", settings.encode())
    await make(editor, (await fact_fixes(editor, "magic.bell"))[-1])
    assert "id: magic.bell" in editor.desk.read("fact-catalog/magic.yaml")
    assert all(word in editor.desk.read("sr.yaml") for word in ("Ours", "lore", "peek") if word in (settings or ""))


@pytest.mark.parametrize("name", ["world.gate", "wrold.Bell", "bell"])
async def test_a_known_or_malformed_fact_is_not_offered_to_the_catalog(editor, name):
    assert await fact_fixes(editor, name) == []


@pytest.mark.parametrize("versioned", [False, True])
async def test_a_plainer_editor_gets_only_what_it_says_that_it_takes(editor, versioned):
    capabilities = client_capabilities("neovim@v0.11.0")
    capabilities.workspace.workspace_edit = types.WorkspaceEditClientCapabilities(document_changes=versioned)
    other = await ClientServerConfig([*SR, "lsp"]).start()
    try:
        await other.initialize_session(types.InitializeParams(capabilities))
        plain = Editor(other, editor.desk)
        keys = await other.text_document_completion_async(types.CompletionParams(**plain.type("lines:\n- id: x\n  ‸")))
        assert {each.command for each in keys.items} == {None}
        (fix,) = await fact_fixes(plain, "world.bell")
        assert "id: world.bell" in applied(CATALOG, changes(fix.edit)[plain.uri(WORLD)])
        for edit in (fix.edit, await rename(plain, plain.type(TEXT.replace("hello", "‸hello")), "hi")):
            assert (bool(edit.document_changes), bool(edit.changes)) == (versioned, not versioned)
        assert await fact_fixes(plain, "location.bell") == []  # it would need a new file
    finally:
        await other.shutdown_session()
        await other.stop()
