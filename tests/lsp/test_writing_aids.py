"""Fading, symbols, and the completions and quick fixes that add something. Through a real client."""

import asyncio

import pytest
from helpers.lsp_editor import CATALOG, PATH, TEXT, client, covered, editor
from helpers.project import line
from lsprotocol import types

__all__ = ["client", "editor"]  # fixtures
pytestmark = pytest.mark.asyncio(loop_scope="module")
GREETING = TEXT.replace("[routine]", "[greeting]", 1)
DEAD = TEXT.replace("access: [peer]", "access: [authority], trust: secret")


async def fades(editor, text, *words):
    """Waits until just these words are faded."""
    found = None
    for _ in range(2000):
        shown = editor.client.diagnostics.get(editor.uri())
        found = [each for each in shown or () if types.DiagnosticTag.Unnecessary in (each.tags or ())]
        if shown is not None and [covered(text, each.range) for each in found] == list(words):
            return found
        await asyncio.sleep(0.01)
    pytest.fail(f"Expected {words}, and got {found}.")


async def test_a_dormant_greeting_is_faded_in_place_of_its_warning_until_the_file_closes(editor):
    editor.desk.write(PATH, GREETING)
    editor.type(GREETING)
    (hint,) = await fades(editor, GREETING, '"Mind the step."')
    assert hint.severity == types.DiagnosticSeverity.Hint
    assert hint.message.startswith("Dormant. The game skips")
    assert "`" not in hint.message
    await editor.shows()
    editor.close()
    await fades(editor, GREETING)


@pytest.mark.parametrize(
    ("text", "settings", "rule", "words"),
    [
        (DEAD, "", "impossible-gate", '"🙂🙂"'),
        (GREETING.replace("[greeting]", "[greeting, routine]"), "", "dormant-greeting", '"Mind the step."'),
        (GREETING, "rules: {dormant-greeting: error}", "dormant-greeting", '"Mind the step."'),
        (DEAD.replace('"Mind', '&same "Mind').replace('"🙂🙂"', "*same"), "", "impossible-gate", "gated"),
    ],
    ids=["dead", "two situations", "an error", "borrowed text"],
)
async def test_a_faded_line_keeps_a_finding_that_asks_for_a_change(editor, text, settings, rule, words):
    editor.desk.write("sr.yaml", settings)
    editor.type(text)
    await fades(editor, text, words)
    assert rule in [each.code for each in editor.client.diagnostics[editor.uri()]]
    editor.type(TEXT)
    await fades(editor, TEXT)


async def test_an_edit_elsewhere_fades_and_restores_a_line_that_has_no_finding(editor):
    editor.type("engine: intended\nrules: {dormant-greeting: 'off'}", "sr.yaml")
    editor.type(GREETING)
    await fades(editor, GREETING)
    editor.type("rules: {dormant-greeting: 'off'}", "sr.yaml")
    await fades(editor, GREETING, '"Mind the step."')


async def test_nothing_is_said_of_the_game_that_holds_only_as_written(editor):
    editor.desk.write("sr.yaml", "game: {loads: build}")
    editor.type(DEAD)
    (hint,) = await fades(editor, DEAD, '"🙂🙂"')
    assert hint.message.startswith("Dead as written.")
    gated = await editor.hover(TEXT.replace("id: gated", "id: ga‸ted"))
    assert "It does not read `dialogue_prerequisites`. It would play without waiting" in gated
    assert "nothing that stops it" not in gated
    assert "nothing that stops it as written." in await editor.hover(TEXT.replace("id: hello", "id: he‸llo"))
    editor.type("game: {loads: build, reads: all}", "sr.yaml")
    assert "nothing that stops it." in await editor.hover(TEXT.replace("id: gated", "id: ga‸ted"))


async def items(editor, text):
    found = await editor.client.text_document_completion_async(types.CompletionParams(**editor.type(text)))
    return {each.label: each for each in found.items}


@pytest.mark.parametrize(
    ("text", "label", "result", "absent"),
    [
        ("lines:\n  - id: x\n  ‸", "mood", "x\n    mood: ", "id"),
        ("lines:\n  - id: x\n    text: A\n\n  # b\n  mo‸", "mood", "b\n    mood: ", "text"),
        ("lines:\r\n  -   id: x\r\n  mo‸", "mood", "x\r\n      mood: ", "id"),
        ("- id: x\n‸", "mood", "x\n  mood: ", "events"),
        ("lines:\n- id: x\n‸", "mood", "x\n  mood: ", "id"),
        ("lines:\n- id: x\n‸", "events", "x\nevents: ", "id"),
        ("lines:\n  - id: x\n‸", "events", "x\nevents: ", "mood"),
        ("lines:\n  - id: x\n    ‸", "mood", "x\n    mood: ", "id"),
        ("lines:\n  - id: x\n    grants:\n      - fact_id: a\n      ‸", "confidence", "\n        confidence: ", "mood"),
    ],
)
async def test_a_key_typed_under_a_dash_joins_the_item(editor, text, label, result, absent):
    offers = await editor.offers(text)
    assert offers[label].endswith(result)
    assert absent not in offers


async def test_values_open_next_only_for_a_key_that_has_some(editor):
    offers = await items(editor, "lines:\n  - id: x\n  ‸")
    assert offers["mood"].command.command == "editor.action.triggerSuggest"
    assert [offers[key].command for key in ("text", "notes", "prerequisites")] == [None] * 3


@pytest.mark.parametrize("words", ["Well, ‸", '"Well, wa‸"', "|\n      - a: b\n      ‸", '"Well,\n      wa‸"', "Oh {‸"])
async def test_nothing_is_offered_inside_a_text(editor, words):
    assert await editor.offers(f"lines:\n  - id: x\n    text: {words}") == {}


async def test_a_long_description_leaves_the_row_to_the_id(editor):
    long = "The gate on the east side has been shut since the flood, and *nobody* says why."
    editor.desk.write("fact-catalog/world.yaml", f"{CATALOG}  - {{id: world.why, description: '{long}'}}\n")
    offers = await items(editor, TEXT.replace("world.gate", "‸"))
    assert (offers["world.why"].detail, offers["world.why"].documentation) == (None, long)
    assert offers["world.gate"].detail == "The gate is shut."


async def test_hover_on_a_greeting_shows_what_to_type_as_code(editor):
    found = await editor.hover(GREETING.replace("hello", "hel‸lo"))
    assert " `--engine intended` " in found
    assert "\\`" not in found


STORY = TEXT + (
    "  - {id: broken, text: B.}\n"
    "facts: [{id: world.bell, description: It rang.}]\n"
    "npcs: [{id: 'npc:bo', name: Bo, role: cook}]\n"
    "promises:\n  - {id: polite, never: hello, after: {played: gated}}\n"
)


async def test_the_outline_lists_a_files_items_in_order(editor):
    document = editor.type(STORY)["text_document"]
    found = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    names = ["hello", "gated", "broken", "world.bell", "npc:bo", "polite"]
    assert [each.name for each in found] == names
    assert [covered(STORY, each.selection_range).strip("'") for each in found] == names
    assert found[0].detail == "Mind the step."
    assert covered(STORY, found[0].range).endswith("[routine]")


async def test_symbol_search_finds_ids_in_closed_files_too(editor):
    editor.desk.write("content/many.yaml", {"lines": [line(f"great_estate_{each}") for each in range(150)]})
    editor.type(TEXT)
    found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("Gate"))
    own = [each for each in found if each.location.uri.startswith(editor.desk.root.as_uri() + "/")]
    assert len(own) == 100
    assert editor.words([each.location for each in own[:2]]) == [
        (PATH, "gated"),
        ("fact-catalog/world.yaml", "world.gate"),
    ]
    assert not await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("zzq"))


@pytest.mark.parametrize(
    ("gone", "title", "added"),
    [
        ("    access: [public]\n", "Add access: [public]", "\n    access: [public]\n"),
        ('    text: "Mind the step."\n', 'Add text: "TODO"', '\n    text: "TODO"\n'),
        ("access: [peer], ", "Add access: [public]", '"🙂🙂", access: [public], id'),
    ],
)
async def test_a_missing_key_is_added(editor, gone, title, added):
    name = "gated" if "peer" in gone else "hello"
    text = TEXT.replace(gone, "").replace(name, "‸" + name)
    editor.type(text)
    await editor.shows("schema")
    fixed = (await editor.actions(text))[title]
    assert added in fixed
    editor.type(fixed)
    await editor.shows(*["unwritten"] * ("TODO" in title))


async def test_a_key_is_not_added_where_it_would_be_left_blank(editor):
    text = TEXT.replace("{fact_id: world.gate}", "{‸min_confidence: suspects}")
    editor.type(text)
    await editor.shows("schema")
    assert await editor.actions(text) == {}
