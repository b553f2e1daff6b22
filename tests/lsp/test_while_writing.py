"""The panel's requests, while the text is half-typed and things in it are renamed."""

import random

import pytest
from lsp.test_requests import IS_FULL_SWEEP, METHODS, PATH, Editor, client, shares  # noqa: F401

pytestmark = pytest.mark.asyncio(loop_scope="module")
TEXT = """\
characters: [{id: hero}, {id: rival}]
npcs: [{id: "npc:ada-roe", name: Ada, role: cook, aliases: [ada]}]
facts: [{id: world.gate, description: It is shut.}]
variables: [{id: asked, range: [0, 3]}]
events: [{id: bell, description: It rings., source: observation}]
npc: ada
lines:
  - {id: hello, text: Hello., access: [public], situation: [routine], mood: [giddy]}
  - {id: query, text: Well?, speaker: player, access: [public], situation: [routine]}
  - id: reply
    text: "Shut."
    replies_to: query
    prerequisites: {facts: [{fact_id: world.gate}], variables: {variable: asked, at_least: 2}}
"""
STATE = {
    "character": "rival",
    "npc": "npc:ada-roe",
    "option": "query",
    "facts": {"world.gate": "knows_of"},
    "variables": {"asked": 2},
    "steps": [{"event": "bell"}, {"talk": "ada", "say": "hello"}],
}


@pytest.fixture
def editor(client, desk):  # noqa: F811
    desk.write(PATH, TEXT)
    return Editor(client, desk)


async def odds(editor, state=STATE, line="reply"):
    answer = await editor.ask("whatPlays", line=line, state=state, lenient=True)
    assert answer["error"] is None
    return answer


@pytest.mark.parametrize("old", ["rival", "ada", "world.gate", "asked", "bell", "hello", "query", "reply"])
async def test_the_state_follows_a_rename_on_disk_and_its_undoing(editor, old):
    await odds(editor)
    editor.desk.write(PATH, "# moved\n" + TEXT.replace(old, old + "x"))
    answer = await odds(editor)
    assert str(answer["held"]) == str(STATE).replace(old, old + "x")
    assert (list(shares(answer).values()), answer["notes"]) == ([1], [])
    editor.desk.write(PATH, TEXT)
    assert (await odds(editor, answer["held"], answer["line"]["id"]))["held"] == STATE


async def test_a_renamed_file_keeps_its_odds_and_the_line_has_its_new_place(editor):
    before, moved = await odds(editor), "content/moved/b.yaml"
    editor.desk.write(moved, TEXT)
    (editor.desk.root / PATH).unlink()
    for uri in (editor.uri(), editor.uri(moved)):  # the panel may not have heard of it yet
        answer = await editor.ask("whatPlays", uri=uri, line="reply", state=STATE, lenient=True)
        assert (answer["error"], answer["notes"], answer["held"]) == (None, [], STATE)
        assert shares(answer) == shares(before)
        assert answer["line"]["place"] == before["line"]["place"] | {"uri": editor.uri(moved)}


async def test_a_deleted_files_line_is_said_to_be_gone_and_the_state_comes_back_with_it(editor):
    start, _, lines = TEXT.partition("npc: ada\n")
    editor.desk.write("content/cast.yaml", start)
    path = editor.desk.write(PATH, "npc: ada\n" + lines)
    before, saved = await odds(editor), path.read_bytes()
    path.unlink()
    answer = await editor.ask("whatPlays", line="reply", state=STATE, lenient=True)
    assert "There is no line `reply`" in answer["error"]
    assert (answer["plays"], answer["held"]) == ([], None)  # so the panel keeps the state that it has
    bell, talk = (await editor.ask("playthrough", steps=STATE["steps"]))["steps"]
    assert (bell["notes"], talk["step"]) == ([], STATE["steps"][1])
    assert "`hello` is gone" in " ".join(talk["notes"])
    path.write_bytes(saved)
    assert await odds(editor) == before


async def test_a_name_retyped_key_by_key_is_followed_past_no_name_and_another_lines_name(editor):
    state = STATE
    for name in ("hello", "hell", "h", "", "q", "query", "query_2"):
        editor.type(TEXT.replace("id: hello", f"id: {name}"))
        state = (await editor.ask("whatPlays", line="reply", state=state, lenient=True))["held"]
    assert state["steps"][1] == {"talk": "ada", "say": "query_2"}


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("id: bell, description: It rings.", "id: gong, description: A gong.", "`bell` is gone"),
        ("Hello., access: [public],", "Hello.,", "`hello` is unfinished"),
        ("range: [0, 3]", "range: [0, 1]", "the variables are left out"),
        ("Hello., access: [public]", "Hello., access: [authority]", "the steps are left out"),
    ],
)
async def test_what_an_edit_spoils_is_left_out_with_a_note_and_comes_back(editor, old, new, note):
    before = await odds(editor)
    editor.type(TEXT.replace(old, new))
    answer = await odds(editor)
    assert note in " ".join(answer["notes"])
    assert answer["held"] == STATE
    editor.type(TEXT)
    assert await odds(editor) == before


async def test_an_unfinished_line_is_named_and_the_rest_has_its_odds(editor):
    editor.type(TEXT + "  - id: more\n    text: More.\n")
    answer = await odds(editor)
    assert shares(answer) == {"reply": 1}
    assert [(each["name"], each["place"]["range"]["start"]["line"]) for each in answer["unfinished"]] == [("more", 13)]


async def test_requests_are_answered_while_it_is_typed(editor):
    before, draw = await odds(editor), random.Random(23).random
    state = STATE
    for end in range(len(TEXT), TEXT.index("npc: ada") - 1, -1 if IS_FULL_SWEEP else -4)[::-1]:
        slip = '"[{:\t&*'[int(draw() * 7)] if draw() < 0.1 and end < len(TEXT) else ""
        editor.type(TEXT[:end] + slip)
        at = {"line": TEXT[:end].count("\n"), "character": 4}
        answer = await editor.ask("whatPlays", position=at, state=state, lenient=True)
        assert answer["plays"] or answer["stopped"] or answer["error"] or not answer["line"]
        state = answer["held"]
        for method in METHODS if draw() < 0.02 else ["playthrough", "tests"]:  # proofs are too slow for every key
            await editor.ask(method, line="reply", steps=STATE["steps"], id="promise:none")  # a crash raises
    assert await odds(editor, state) == before
