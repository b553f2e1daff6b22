"""Proofs beside the server: the story checks after a save, and how their processes end."""

import asyncio
import json
import os
import time
from functools import partial
from urllib.parse import unquote

import pytest
from helpers.lsp_editor import PATH, Editor, client  # noqa: F401
from helpers.machine import needs_posix
from helpers.project import REPOSITORY
from lsprotocol import types

from settled_reach_cli.lint.rules.story_checks import DEAD_END
from settled_reach_cli.lsp.folders import Folder
from settled_reach_cli.lsp.workers import Workers
from settled_reach_cli.model.problems import SrError

pytestmark = pytest.mark.asyncio(loop_scope="module")
ITEM = "  - id: spend_the_fare"


async def marks(editor, text, code, count=1, saves=False):
    """Type the text, and wait until it has so many marks of that code."""
    document = editor.type(text)["text_document"]
    if saves:
        editor.desk.write(PATH, text)
        editor.client.text_document_did_save(types.DidSaveTextDocumentParams(document))
    latest = document.uri, editor.versions[document.uri]
    async with asyncio.timeout(60):
        while True:
            await asyncio.sleep(0.02)
            sent = [x for x in editor.client.published if (x.uri, x.version) == latest]
            if sent and len(found := [x for x in sent[-1].diagnostics if x.code == code]) == count:
                return found


async def test_a_save_brings_findings_that_follow_their_item(client, desk):  # noqa: F811
    desk.write(PATH, DEAD_END.bad)
    editor = Editor(client, desk)
    await marks(editor, DEAD_END.bad, "dead-end", 0)
    (found,) = await marks(editor, DEAD_END.bad, "dead-end", saves=True)
    uri, witness = json.loads(unquote(found.code_description.href.partition("?")[2]))
    assert (uri, witness["steps"][-1]) == (editor.uri(), {"event": "spend_the_fare"})

    for text in ("# one\n# two\n" + DEAD_END.bad, DEAD_END.bad.replace(ITEM, ITEM + "\n    grants: [")):
        (found,) = await marks(editor, text, "dead-end")
        assert found.range.start.line == text[: text.index(ITEM)].count("\n")
    await marks(editor, DEAD_END.bad.replace(ITEM, ITEM + "  # sr: ignore[dead-end]"), "dead-end", 0)
    await marks(editor, DEAD_END.bad.replace(ITEM, "  - id: another"), "dead-end", 0)

    (note,) = await marks(editor, DEAD_END.bad + "  - [", "story-checks", saves=True)
    assert "had errors" in note.message
    await marks(editor, DEAD_END.good, "story-checks", 0, saves=True)
    await marks(editor, DEAD_END.good, "dead-end", 0)


async def test_an_unfinished_line_is_named_and_no_promise_is_kept(client, desk):  # noqa: F811
    text = "promises: [{id: waits, never: spend_the_fare, before: {played: [buy_a_ticket]}}]\n"
    desk.write("content/promises.yaml", text)
    desk.write("content/story.yaml", DEAD_END.good)
    desk.write("content/buy.yaml", "scenario: buy\nsteps: [{wait: 1}]\n")
    editor = Editor(client, desk)

    async def run(test):
        return await client.protocol.send_request_async("sr/runTest", {"uri": editor.uri(), "id": test})

    kept = await run("promise:waits")
    editor.type(text, "content/promises.yaml")
    assert kept.passed and (await run("promise:waits")).revision == kept.revision
    editor.type("npc: ada\nlines:\n  - id: fresh\n    text: Hello.\n")
    promise, scenario = await run("promise:waits"), await run("scenario:content/buy.yaml#1")
    assert (promise.passed, promise.waits, scenario.passed) == (False, True, True)
    assert promise.revision != kept.revision
    assert "fresh" in scenario.unfinished[0].name


def whereabouts(project):
    return os.getpid(), id(project)


def dies(project):
    os._exit(9)


def hangs(pipe, project):
    with pipe.open("w"):
        time.sleep(600)


@needs_posix
async def test_a_worker_is_kept_until_it_is_cancelled_or_dies(desk, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, [REPOSITORY / "tests", REPOSITORY / "tests/lsp"])))
    desk.write(PATH, DEAD_END.good)
    run = partial(Workers().run, Folder(desk.root).files, ())
    assert await run(whereabouts) == await run(whereabouts)

    os.mkfifo(pipe := desk.root / "pipe")
    proof = asyncio.create_task(run(partial(hangs, pipe)))
    with await asyncio.to_thread(pipe.open) as held:
        proof.cancel()
        assert await asyncio.wait_for(asyncio.to_thread(held.read), 60) == ""  # it ends when the process does
    with pytest.raises(SrError, match="process ended"):
        await run(dies)
