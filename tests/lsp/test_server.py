"""Through a real client. One server takes every test, each in a project of its own."""

import asyncio
import random

import pytest
from helpers.lsp_editor import CATALOG, PATH, TEXT, Editor, applied, changes, client, covered, editor
from helpers.project import HERO, READS_ALL, SR, facts, line, needs, npc
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, client_capabilities

from settled_reach_cli.cli.commands import lsp as lsp_command
from settled_reach_cli.lsp.diagnostics import LARGE

__all__ = ["client", "editor"]  # fixtures
pytestmark = pytest.mark.asyncio(loop_scope="module")
LOADS_A_BUILD = "game: {reads: all, loads: build}"  # so that the loose forms in TEXT raise no info


@pytest.mark.parametrize("form", [str, lambda text: text.replace("\n", "\r\n"), lambda text: "# \u2028\n" + text])
async def test_findings_follow_unsaved_text_and_count_past_an_emoji(editor, form):
    text = form(TEXT.replace("world.gate", "world.gaet"))
    editor.type(text)
    (found,) = await editor.shows("unknown-fact")
    assert covered(text, found.range) == "world.gaet"
    assert "Did you mean `world.gate`?" in found.message
    editor.type(form(TEXT))
    await editor.shows()
    assert editor.desk.read(PATH) == TEXT


async def test_an_edit_reaches_a_closed_file_and_closing_unsaved_takes_it_back(editor):
    editor.type(CATALOG.replace("gate", "door"), "fact-catalog/world.yaml")
    await editor.shows("unknown-fact")
    editor.close("fact-catalog/world.yaml")
    await editor.shows()


async def test_files_changed_added_and_deleted_on_disk_are_noticed_unprompted(editor):
    editor.type(TEXT)
    await editor.shows()
    editor.desk.write("fact-catalog/world.yaml", CATALOG.replace("gate", "door"))
    await editor.shows("unknown-fact")
    added = editor.desk.write("content/new/b.yaml", {"facts": facts("gate"), "lines": [line("b", access=["Peer"])]})
    await editor.shows()
    await editor.shows("schema", path="content/new/b.yaml")
    added.unlink()
    await editor.shows("unknown-fact")
    await editor.shows(path="content/new/b.yaml")


async def test_settings_and_comments_count_and_a_file_need_not_be_saved(editor):
    greeting = "- {id: hi, npc: ada, text: Hi., access: public, situation: [greeting, routine]}"
    for text, rules in ((greeting, ["dormant-greeting"]), (greeting + "  # sr: ignore[dormant-greeting]", [])):
        editor.type(text, "content/unsaved.yaml")
        await editor.shows(*rules, path="content/unsaved.yaml")
    editor.type(greeting, "content/unsaved.yaml")
    await editor.shows("dormant-greeting", path="content/unsaved.yaml")
    editor.type(READS_ALL + "engine: intended", "sr.yaml")
    await editor.shows(path="content/unsaved.yaml")


async def test_a_file_saved_in_the_wrong_encoding_is_reported_though_the_editor_reads_it(editor):
    text = TEXT.replace("🙂🙂", "Café.")
    editor.desk.write(PATH, text.encode("cp1252"))
    editor.type(text)
    (found,) = await editor.shows("yaml-syntax")
    assert "not UTF-8" in found.message


async def test_a_file_opened_through_a_link_is_not_its_own_duplicate(editor):
    (editor.desk.root / "content/link.yaml").symlink_to(editor.desk.root / PATH)
    editor.type(TEXT.replace("peer", "Peer"), "content/link.yaml")
    await editor.shows("schema", path="content/link.yaml")


async def test_a_large_project_shows_a_slip_at_once_and_the_rest_after(editor):
    editor.desk.write("sr.yaml", LOADS_A_BUILD)
    editor.desk.write("content/many.yaml", {"lines": [line(f"line_{each}") for each in range(LARGE)]})
    text = TEXT.replace("[routine],", "[greeting, routine],")
    editor.type(text)
    await editor.shows("dormant-greeting")
    slip = "  - {id: b, text: B., access: Peer, situation: routine}\n"
    slip += "  - {id: c, text: C., access: public, situation: routine, grants: {fact_id: world.nope}}\n"
    text = text.replace("  - id: hello", slip + "  - id: hello")
    editor.client.published.clear()
    editor.type(text)
    await editor.shows("schema", "unknown-fact", "dormant-greeting")
    first = next(each.diagnostics for each in editor.client.published if each.uri == editor.uri())
    assert [covered(text, each.range) for each in first] == ["Peer", "[greeting, routine]", '"🙂🙂"']


async def test_other_yaml_is_left_alone(editor):
    assert await editor.offers("a: [b\n‸", ".github/workflows/ci.yaml") == {}
    editor.type(TEXT)
    await editor.shows()
    assert editor.uri(".github/workflows/ci.yaml") not in editor.client.diagnostics


ITEM = "lines:\n  - id: a\n    text: Listen: [run\n"


@pytest.mark.parametrize(
    ("text", "label", "result", "absent"),
    [
        (ITEM + "    acc‸", "access", "    access: ", "text"),
        (ITEM + "    ‸\n    trust: real\n", "mood", "    mood: \n    trust: real\n", "trust"),
        (ITEM + "  - ‸", "id", "  - id: ", "lines"),
        (ITEM + "    access: [peer, ‸", "insider", "[peer, insider", "routine"),
        (ITEM + "    situation:\n    - routine\n    - ‸", "social", "- social", "id"),
        (ITEM + "    mood: 'w‸'\n", "warm", "'warm'\n", "public"),
        (ITEM + "    once: ‸", "true", "once: true", "id"),
        (ITEM + "    npc: npc:a‸", "npc:ada-roe", " npc:ada-roe", "hero"),
        (ITEM + "    prerequisites:\n      ‸", "facts", "      facts: ", "id"),
        (
            ITEM + "    prerequisites:\n      facts:\n        - fact_id: wo‸rld.x\n",
            "world.gate",
            " world.gate\n",
            "ada",
        ),
        (ITEM + "    grants:\n    - fact_id: x\n      confidence: ‸", "knows_of", "knows_of", "world.gate"),
        (ITEM + "    grants: [\n      {fact_id: x},\n      {fact_id: ‸", "world.gate", "world.gate", "fact_id"),
        (ITEM + "    # sr: ignore[schema, dorm‸]", "dormant-chain", "[schema, dormant-chain]", "id"),
        ('- {text: "🙂, npc: x", grants: [{fact_id: x, ‸', "confidence", "x, confidence: ", "fact_id"),
        ('- {text: "🙂", effects: {relationship: {target: a‸}}}', "ada", "{target: ada}}}", "friendly"),
        ("npcs:\n  - id: x\n    knows: {‸", "world.gate", "{world.gate: ", "knows_of"),
        ("steps:\n  - tell: {from: ‸", "player", "from: player", "world.gate"),
        ("ro‸", "role", "role: ", "text"),
    ],
)
async def test_completion_in_half_typed_files(editor, text, label, result, absent):
    offers = await editor.offers(text)
    assert offers[label].endswith(result)
    assert absent not in offers


@pytest.mark.parametrize("rest", ["notes: Say it, ‸", "notes: |\n      access: ‸", "access: [peer]  # or ‸", "id: ‸"])
async def test_nothing_is_offered_in_prose_comments_or_new_names(editor, rest):
    assert await editor.offers(f"{ITEM}    {rest}") == {}


async def test_completion_in_the_settings(editor):
    assert "unused-fact" in await editor.offers("rules:\n  ‸", "sr.yaml")


async def test_hover_on_a_line_says_when_it_plays_and_what_stops_it(editor):
    text = TEXT.replace("id: gated", "id: gat‸ed")
    playing = await editor.hover(text)
    assert all(words in playing for words in ("Ada Roe", "but a stranger", "The gate is shut.", "nothing that stops"))
    assert "Dormant" in await editor.hover(text.replace("[routine],", "[greeting],"))
    assert "Dead" in await editor.hover(text.replace("access: [peer]", "access: [authority], trust: secret"))


async def test_hover_keeps_a_writers_words_as_words(editor):
    text = TEXT.replace("Mind the step.", "*sighs* ![a](b) <img> `x` _y_").replace("id: hello", "id: ‸hello")
    assert r"\*sighs\* !\[a\](b) \<img\> \`x\` \_y\_" in await editor.hover(text)


async def test_hover_on_facts_npcs_and_keys(editor):
    assert "**Needed by** gated" in await editor.hover(TEXT.replace("world.gate", "world.‸gate"))
    assert "Ada Roe" in await editor.hover(TEXT.replace("ada", "ada‸"))
    assert "insider" in await editor.hover(TEXT.replace("access", "acc‸ess", 1))
    assert await editor.hover(TEXT.replace("Mind", "Mi‸nd")) is None


NESTED = (
    TEXT
    + """\
  - id: late
    text: "Still here?"
    access: [public]
    situation: [routine]
    prerequisites:
      unless:
        - any_of:
            - played: [hello, bell]
            - facts: [{fact_id: world.gate}]
events: [{id: bell, description: A bell rings.}]
promises:
  - {id: polite, never: hello, after: {played: late}}
"""
)


async def test_names_in_nested_blocks_and_promises(editor):
    assert "Mind the step." in await editor.hover(NESTED.replace("never: hello", "never: hel‸lo"))
    assert "A bell rings." in await editor.hover(NESTED.replace("bell]", "be‸ll]"))
    assert "**May close** late" in await editor.hover(NESTED.replace("world.gate", "world.‸gate", 1))
    assert {"hello", "bell"} <= (await editor.offers(NESTED.replace("never: hello", "never: ‸"))).keys()
    assert "played" in await editor.offers(NESTED.replace("never: hello", "never: {‸}"))
    listed = NESTED + "  - id: p\n    after: {played: late}\n    never:\n      - hello\n      - ‸\n"
    assert "bell" in await editor.offers(listed)
    assert {"played", "unless"} <= (await editor.offers(NESTED.replace("- played: [hello, bell]", "- ‸"))).keys()
    editor.desk.write(PATH, NESTED)
    at = editor.type(NESTED.replace("bell]", "be‸ll]"))
    [found] = await editor.client.text_document_definition_async(types.DefinitionParams(**at))
    assert NESTED.split("\n")[found.range.start.line].startswith("events:")
    at = editor.type(NESTED.replace("never: hello", "never: hel‸lo"))
    uses = await editor.client.text_document_references_async(types.ReferenceParams(types.ReferenceContext(True), **at))
    assert editor.words(uses) == [(PATH, "hello")] * 3
    edit = await editor.client.text_document_rename_async(types.RenameParams(new_name="hi", **at))
    assert applied(NESTED, changes(edit)[editor.uri()]) == NESTED.replace("hello", "hi")


async def test_definition_and_references(editor):
    client = editor.client
    editor.desk.story(characters=HERO, npcs=[npc("ada-roe", aliases=["ada"])], lines=[line("b", npc="ada-roe")])
    fact = editor.type(TEXT.replace("world.gate", "wor‸ld.gate"))
    found = await client.text_document_definition_async(types.DefinitionParams(**fact))
    assert editor.words(found) == [("fact-catalog/world.yaml", "world.gate")]
    found = await client.text_document_references_async(types.ReferenceParams(types.ReferenceContext(False), **fact))
    assert editor.words(found) == [(PATH, "world.gate")]
    alias = editor.type(TEXT.replace("ada", "‸ada"))
    found = await client.text_document_definition_async(types.DefinitionParams(**alias))
    assert editor.words(found) == [("content/story.yaml", "npc:ada-roe")]
    found = await client.text_document_references_async(types.ReferenceParams(types.ReferenceContext(True), **alias))
    assert [word for _, word in editor.words(found)] == ["npc:ada-roe", "ada", "ada-roe", "ada"]


async def test_rename_edits_unsaved_and_closed_files_and_writes_none(editor):
    text = "# world.gate\n" + TEXT
    at = editor.type(text.replace("world.gate}", "world.gate‸}"))
    where = await editor.client.text_document_prepare_rename_async(types.PrepareRenameParams(**at))
    assert covered(text, where) == "world.gate"
    edit = await editor.client.text_document_rename_async(types.RenameParams(**at, new_name="world.door"))
    assert applied(text, changes(edit)[editor.uri()]) == text.replace("world.gate}", "world.door}")
    catalog = changes(edit)[editor.uri("fact-catalog/world.yaml")]
    assert applied(CATALOG, catalog) == CATALOG.replace("world.gate", "world.door")
    assert editor.desk.read("fact-catalog/world.yaml") == CATALOG


async def test_a_translation_follows_a_rename_and_shows_its_findings(editor):
    po = 'msgctxt "hello"\nmsgid "Mind the step."\nmsgstr "Stufe, {Spieler}."\n'
    editor.desk.write("translations/de.po", po)
    at = editor.type(TEXT.replace("hello", "‸hello"))
    edit = await editor.client.text_document_rename_async(types.RenameParams(**at, new_name="hi"))
    assert applied(po, changes(edit)[editor.uri("translations/de.po")]) == po.replace("hello", "hi")
    await editor.shows("broken-placeholder", path="translations/de.po")


async def test_a_names_translation_follows_its_npcs_rename(editor):
    po = 'msgctxt "npc:eve"\nmsgid "Eve"\nmsgstr "Eva"\n'
    editor.desk.write("translations/de.po", po)
    at = editor.type("npcs:\n  - {id: 'npc:‸eve', name: Eve, role: pilot}\n")
    edit = await editor.client.text_document_rename_async(types.RenameParams(**at, new_name="npc:eda"))
    assert applied(po, changes(edit)[editor.uri("translations/de.po")]) == po.replace("npc:eve", "npc:eda")


@pytest.mark.parametrize(("word", "why"), [("hello", "gated"), ("public", "Only a fact")])
async def test_a_rename_onto_a_name_in_use_or_of_no_name_is_refused(editor, word, why):
    at = editor.type(TEXT.replace(word, "‸" + word))
    with pytest.raises(JsonRpcException, match=why):
        await editor.client.text_document_rename_async(types.RenameParams(**at, new_name="gated"))


async def test_quick_fixes(editor):
    editor.desk.write("sr.yaml", LOADS_A_BUILD)
    text = TEXT.replace("[peer]", "[Pe‸er]").replace('"Mind the step."', "Bay #4")
    assert list((await editor.actions(text)).values()) == [
        text.replace("Pe‸er", "peer"),
        TEXT.replace("Mind the step.", "Bay #4"),
    ]
    assert len(await editor.actions(text, only=["source.fixAll"])) == 1
    dormant = TEXT.replace("[routine],", "[gree‸ting],").replace("\n", "\r\n")
    (silenced,) = (await editor.actions(dormant)).values()
    assert silenced == dormant.replace("‸", "").replace("  - {", "  # sr: ignore[dormant-greeting]\r\n  - {")


async def test_the_server_survives_any_half_typed_file(editor):
    rolls = random.Random(6)
    editor.desk.write("content/b.yaml", {"lines": [line("b", prerequisites=needs(gate="knows_of"))]})
    odd = ["", "", *"\t\r\x00\ud83d\ufeff\"'[{:*&#", "\n<<<<<<< HEAD\n", "[" * 300, "\n---\n", "# sr: ignore["]
    for cut in range(0, len(TEXT), 4):
        text = TEXT[:cut] + "‸" + rolls.choice(odd) + TEXT[rolls.choice([cut, cut + 9, len(TEXT)]) :]
        await editor.client.text_document_completion_async(types.CompletionParams(**editor.type(text)))
        at = editor.type(text)
        await editor.client.text_document_hover_async(types.HoverParams(**at))
        await editor.client.text_document_references_async(types.ReferenceParams(types.ReferenceContext(True), **at))
        everything = types.Range(types.Position(0, 0), types.Position(99, 99))
        await editor.client.text_document_code_action_async(
            types.CodeActionParams(at["text_document"], everything, types.CodeActionContext([]))
        )
    editor.type(TEXT.replace("world.gate", "world.unheard_of"))
    await editor.shows("unknown-fact")


async def test_a_missing_extra_is_explained(desk, monkeypatch):
    monkeypatch.setattr(lsp_command, "find_spec", lambda name: None)
    result = desk.sr("lsp")
    assert result.code == 2
    assert "`lsp` extra" in result.err


async def test_day_one_content_has_hover_and_completion_but_nowhere_to_jump(client, desk):
    editor = Editor(client, desk)
    text = (
        "- {id: ada_hi, text: Hi., role: pilot, access: public, situation: routine,\n   prerequisites: {facts: "
        "{fact_id: ‸"
    )
    desk.write(PATH, "")
    bundled = next(iter(await editor.offers(text)))
    text = f"{text}{bundled}}}}}}}\n"
    assert "**Needed by** ada_hi" in await editor.hover(text)
    assert await client.text_document_definition_async(types.DefinitionParams(**editor.type(text))) is None
    await editor.shows()


CRASHING = """
from settled_reach_cli.cli.main import main
from settled_reach_cli.lint.rule import all_rules
rules = all_rules()
rules["duplicate-text"] = rules["duplicate-text"]._replace(check=lambda found: [] if found.project.lines else 1 / 0)
main()
"""


async def test_a_crashed_rule_is_announced_and_the_server_goes_on(desk):
    client = await ClientServerConfig([SR[0], "-c", CRASHING, "lsp"]).start()
    await client.initialize_session(types.InitializeParams(client_capabilities("neovim@v0.11.0")))
    editor = Editor(client, desk)
    desk.write(PATH, "")
    editor.type("")
    await asyncio.wait_for(client.wait_for_notification(types.WINDOW_SHOW_MESSAGE), 20)
    assert "duplicate-text crashed" in client.messages[0].message
    editor.type(TEXT.replace("world.gate", "world.unheard_of"))
    await editor.shows("unknown-fact")
    await client.shutdown_session()
    await client.stop()
