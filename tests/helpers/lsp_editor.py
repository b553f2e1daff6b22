"""An editor on a real client, and a small project for it. A test module imports both fixtures."""

import asyncio

import pytest
import pytest_lsp
from helpers.project import HERO, SR, npc
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

PATH = "content/é a.yaml"
TEXT = """\
npc: ada
lines:
  - id: hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
  - {text: "🙂🙂", id: gated, access: [peer], situation: [routine], prerequisites: {facts: [{fact_id: world.gate}]}}
"""
CATALOG = "facts:\n  - id: world.gate\n    description: The gate is shut.\n"


def recording_client():
    client = pytest_lsp.make_test_lsp_client()
    client.published = []
    features, method = client.protocol.fm.features, types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS
    keep_latest = features[method]
    features[method] = lambda params: client.published.append(params) or keep_latest(params)
    return client


@pytest_lsp.fixture(
    config=ClientServerConfig([*SR, "lsp", "--stdio"], recording_client), scope="module", loop_scope="module"
)
async def client(lsp_client: LanguageClient):
    await lsp_client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()


def units(text):
    return len(text.encode("utf-16-le")) // 2


def offset(text, position):
    rows = text.split("\n")
    before = rows[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
    return sum(len(row) + 1 for row in rows[: position.line]) + len(before)


def covered(text, where):
    return text[offset(text, where.start) : offset(text, where.end)]


def applied(text, edits):
    for edit in sorted(edits, key=lambda each: each.range.start, reverse=True):
        text = text[: offset(text, edit.range.start)] + edit.new_text + text[offset(text, edit.range.end) :]
    return text


def changes(edit):
    """Returns the text edits by URI, in whichever form they came."""
    documents = [each for each in edit.document_changes or () if isinstance(each, types.TextDocumentEdit)]
    return edit.changes or {each.text_document.uri: each.edits for each in documents}


class Editor:
    def __init__(self, client, desk):
        self.client, self.desk, self.versions = client, desk, {}

    def uri(self, path=PATH):
        return (self.desk.root / path).as_uri()

    def type(self, text, path=PATH):
        """Returns where the `‸` in it stands, if one does."""
        uri, before = self.uri(path), text.partition("‸")[0]
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        text = text.replace("‸", "")
        if version == 1:
            document = types.TextDocumentItem(uri, "yaml", version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(document))
        else:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version, uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        position = types.Position(before.count("\n"), units(before.rpartition("\n")[2]))
        return {"text_document": types.TextDocumentIdentifier(uri), "position": position}

    def close(self, path=PATH):
        document = types.TextDocumentIdentifier(self.uri(path))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    async def shows(self, *rules, path=PATH):
        """Waits until the file's errors and warnings are just these."""
        found = None
        for _ in range(2000):
            if self.uri(path) in self.client.diagnostics:
                found = [each for each in self.client.diagnostics[self.uri(path)] if each.severity <= 2]
                if [each.code for each in found] == list(rules):
                    return found
            await asyncio.sleep(0.01)
        pytest.fail(f"Expected {rules}, and got {found}. Messages: {self.client.messages}")

    async def offers(self, text, path=PATH):
        found = await self.client.text_document_completion_async(types.CompletionParams(**self.type(text, path)))
        return {each.label: applied(text.replace("‸", ""), [each.text_edit]) for each in found.items}

    async def hover(self, text):
        found = await self.client.text_document_hover_async(types.HoverParams(**self.type(text)))
        return found and found.contents.value

    async def actions(self, text, only=None):
        at = self.type(text)
        where, context = types.Range(at["position"], at["position"]), types.CodeActionContext([], only)
        found = await self.client.text_document_code_action_async(
            types.CodeActionParams(at["text_document"], where, context)
        )
        return {each.title: applied(text.replace("‸", ""), changes(each.edit)[self.uri()]) for each in found}

    def words(self, locations):
        paths = {self.uri(path): path for path in (PATH, "content/story.yaml", "fact-catalog/world.yaml")}
        return [(paths[each.uri], covered(self.desk.read(paths[each.uri]), each.range)) for each in locations]


@pytest.fixture
def editor(client, desk):
    desk.story(characters=HERO, npcs=[npc("ada-roe", aliases=["ada"]) | {"name": "Ada Roe"}])
    desk.write("fact-catalog/world.yaml", CATALOG)
    desk.write(PATH, TEXT)
    yield Editor(client, desk)
    assert client.messages == []
