"""sr's own requests, through a real client. One server takes every test, each in a project of its own."""

import json
import os
import shutil
from dataclasses import dataclass
from typing import Any

import pytest
import pytest_lsp
from helpers import tank_story
from helpers.project import READS_ALL, REPOSITORY, SR, facts, grants, line, needs, npc, thought
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from settled_reach_cli.lint.rules.story_checks import DEAD_END

pytestmark = pytest.mark.asyncio(loop_scope="module")
PATH = "content/é a.yaml"
TEXT = """\
npc: ada
lines:
  - id: hello
    text: "Mind the <b>step</b>."
    access: [public]
    situation: [routine]

  - id: warmly
    text: "Good to see you."
    access: [public]
    situation: [routine]
    mood: [warm]
    topic: [cargo]
  - {text: "🙂🙂", id: gated, access: [peer], situation: [routine], prerequisites: {facts: [{fact_id: world.gate}]}}
"""
SCENARIO = "scenario: meet\nsteps:\n  - talk: ada\n    say: hello\n  - expect: {line: hello}\n"
IS_FULL_SWEEP = "SR_FULL_SWEEP" in os.environ  # as in benchmarks/panel_sweep.py
METHODS = ["whatPlays", "makePlay", "playthrough", "tests", "runTest"]


@dataclass
class PlainResponse:
    """Keeps the result as JSON, where pygls would make named tuples of it."""

    id: Any
    jsonrpc: str
    result: Any


@pytest_lsp.fixture(config=ClientServerConfig([*SR, "lsp"]), scope="module", loop_scope="module")
async def client(lsp_client: LanguageClient):
    usual = lsp_client.protocol.get_result_type
    lsp_client.protocol.get_result_type = lambda method: PlainResponse if method.startswith("sr/") else usual(method)
    await lsp_client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()


class Editor:
    def __init__(self, client, desk):
        self.client, self.desk = client, desk

    def uri(self, path=PATH):
        return (self.desk.root / path).as_uri()

    def type(self, text, path=PATH):
        document = types.TextDocumentItem(self.uri(path), "yaml", 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(document))

    async def ask(self, method, **params):
        return await self.client.protocol.send_request_async(f"sr/{method}", {"uri": self.uri(), **params})

    async def odds(self, line, **state):
        answer = await self.ask("whatPlays", line=line, state=state)
        assert answer["error"] is None
        return shares(answer)

    async def run(self, name):
        (test,) = [each for each in (await self.ask("tests"))["tests"] if each["name"] == name]
        return await self.ask("runTest", id=test["id"])


def shares(answer):
    return {row["id"]: row["share"] for row in answer["plays"]}


def row_of(place):
    return place["range"]["start"]["line"]


@pytest.fixture
def editor(client, desk):
    desk.write("sr.yaml", READS_ALL)
    desk.story(
        characters=[{"id": "hero"}, {"id": "rival"}],
        npcs=[npc("ada"), npc("bo", role="cook")],
        events=[{"id": "find_gate", "description": "A gate.", "grants": grants(gate="knows_of")}],
        lines=[
            thought("idle"),
            thought("theirs", character="rival"),
            thought("on_learning", trigger="fact_learned", prerequisites=needs(gate="knows_of")),
            line("option", speaker="player", prerequisites=needs(gate="knows_of")),
            line("greets", role="cook", situation=["greeting"]),
        ],
    )
    desk.write("fact-catalog/world.yaml", {"facts": facts("gate")})
    desk.write(PATH, TEXT)
    yield Editor(client, desk)
    assert client.messages == []


@pytest.fixture
def sample(client, desk):
    for folder in ("content", "fact-catalog"):
        shutil.copytree(REPOSITORY / folder, desk.root / folder)
    shutil.copy(REPOSITORY / "sr.yaml", desk.root)
    return Editor(client, desk)


@pytest.mark.parametrize(
    ("name", "state", "flags"),
    [
        ("hello", {}, "--npc ada"),
        ("hello", {"mood": "warm", "topics": ["cargo"]}, "--npc ada --mood warm --topic cargo"),
        (
            "gated",
            {"relationship": "friendly", "facts": {"world.gate": "knows_of"}, "phase": "night"},
            "--npc ada --relationship friendly --knows world.gate --phase night",
        ),
        ("greets", {"profile": "intended", "npc": "ada"}, "--npc bo --engine intended"),
        ("greets", {"profile": "intended", "exchange": "follow_up"}, "--npc bo --engine intended --follow-up"),
        ("idle", {"mood": "warm", "relationship": "known"}, "--trigger time_idle"),
        ("theirs", {}, "--trigger time_idle --character rival"),
        ("hello", {"profile": "shipped"}, "--npc ada --engine shipped"),
    ],
)
async def test_odds_and_reasons_are_those_of_simulate(editor, name, state, flags):
    answer = await editor.ask("whatPlays", line=name, state=state)
    simulated = editor.desk.json("simulate", *flags.split())
    assert shares(answer) == {each["id"]: each["probability"] for each in simulated["candidates"]}
    assert {row["id"]: row["reasons"] for row in answer["stopped"]} == {
        each["id"]: each["reasons"] for each in simulated["rejected"]
    }
    assert await editor.ask("whatPlays", line=name, state=answer["state"]) | {"warnings": []} == answer | {
        "warnings": []
    }


async def test_odds_follow_unsaved_text(editor):
    assert await editor.odds("hello", mood="warm") == {"warmly": 0.8, "hello": 0.2}
    editor.type(TEXT.replace("[warm]", "[content]"))
    assert await editor.odds("hello", mood="warm") == {"warmly": 0.5, "hello": 0.5}
    assert editor.desk.read(PATH) == TEXT


@pytest.mark.parametrize("form", [str, lambda text: text.replace("\n", "\r\n"), lambda text: text + "---\nlines: []\n"])
async def test_the_line_is_the_one_under_the_cursor(editor, form):
    editor.type(form(TEXT))
    expected = {0: None, 2: "hello", 5: "hello", 7: "warmly", 12: "warmly", 13: "gated", 99: None}
    for column in (0, 8, 500):
        for row, name in expected.items():
            answer = await editor.ask("whatPlays", position={"line": row, "character": column}, state={})
            assert (answer["line"] and answer["line"]["id"], answer["error"]) == (name, None), (row, column)
    answer = await editor.ask("whatPlays", line="hello")
    assert (answer["title"], answer["line"]["text"]) == ("Ada", "Mind the <b>step</b>.")
    assert [(each["place"]["uri"], row_of(each["place"])) for each in answer["plays"]] == [
        (editor.uri(), 2),
        (editor.uri(), 7),
    ]


async def test_a_long_list_is_cut_but_keeps_the_cursors_line(editor):
    editor.desk.write("content/many.yaml", {"lines": [line(f"many_{number}") for number in range(70)]})
    answer = await editor.ask("whatPlays", line="many_69")
    assert (len(answer["plays"]), answer["more"], shares(answer)["many_69"]) == (51, 21, 1 / 72)


@pytest.mark.parametrize("typed", ["mood: [wa", 'mood: "', "access: [pub]"])
async def test_a_half_typed_file_marks_every_answer_until_it_is_mended(editor, typed):
    editor.type(TEXT.replace("access: [public]", typed, 1))
    for method in METHODS:
        assert (await editor.ask(method, line="warmly", id="none"))["outOfDate"], method
    editor.type(TEXT)
    assert not (await editor.ask("whatPlays", line="warmly"))["outOfDate"]


async def test_a_file_cut_off_anywhere_is_answered(editor):
    for end in range(0, len(TEXT), 7):
        editor.type(TEXT[:end])
        answer = await editor.ask("whatPlays", position={"line": TEXT[:end].count("\n"), "character": 4})
        assert answer["line"] is None or answer["line"]["id"] in TEXT


@pytest.mark.parametrize("name", ["hello", "gated", "idle", "theirs", "on_learning", "option", "greets"])
async def test_the_state_from_make_play_plays_the_line(editor, name):
    made = await editor.ask("makePlay", line=name, state={"character": "hero"})
    assert made["verdict"] == ("dormant" if name == "greets" else "reachable")
    answer = await editor.ask("whatPlays", line=name, state=made["state"])
    assert name in shares(answer)
    assert await editor.odds(name, **answer["state"]) == shares(answer)


@pytest.mark.parametrize("profile", ["current", "shipped"])
async def test_lines_of_the_sample_that_have_a_witness_are_made_to_play(sample, profile):
    made = 0
    for name in [each["id"] for each in sample.desk.json("lines")["lines"][:: 1 if IS_FULL_SWEEP else 12]]:
        if state := (await sample.ask("makePlay", line=name, state={"profile": profile}))["state"]:
            assert name in await sample.odds(name, **state), state
            made += 1
    assert made > (80 if IS_FULL_SWEEP else 6)


async def test_a_dead_line_has_a_reason_and_no_state(editor):
    editor.desk.write("content/dead.yaml", {"lines": [line("dead", access=["authority"], trust="secret")]})
    made = await editor.ask("makePlay", line="dead", state={})
    assert (made["verdict"], made["state"], made["error"]) == ("dead", None, None)
    assert "secret" in made["reason"]


async def test_controls_override_what_the_steps_left(editor):
    state = (await editor.ask("makePlay", line="gated"))["state"]
    assert "gated" not in await editor.odds("gated", **state | {"facts": {"world.gate": "none"}})


async def test_a_playthrough_by_its_moves_saves_as_a_scenario_that_passes(editor):
    answer, steps = await editor.ask("playthrough", steps=[]), []
    assert (answer["scenario"], answer["folder"]) == ("", editor.uri("content/scenarios"))
    for label in ("A gate.", "Talk to Ada", "Words of option.", "Ask Ada about cargo", "Wait 1 minute"):
        steps += [move["step"] for move in answer["moves"] if move["label"] == label]
        answer = await editor.ask("playthrough", steps=steps)
        assert (answer["steps"][-1]["label"], answer["steps"][-1]["error"]) == (label, None)
    assert "HERO: Words of option." in answer["steps"][2]["happened"]
    assert "  world.gate at suspects" in answer["journal"]  # it faded in the wait
    saved = editor.desk.write("content/scenarios/mine.yaml", answer["scenario"])
    assert editor.desk.sr("play", saved).code == 0


async def test_every_move_on_offer_in_the_sample_can_be_taken(sample):
    steps = []
    for group in ("talk", "event", "ask"):
        moves = (await sample.ask("playthrough", steps=steps))["moves"]
        for move in moves:
            assert (await sample.ask("playthrough", steps=[*steps, move["step"]]))["steps"][-1]["error"] is None
        steps.append(next(move["step"] for move in moves if move["group"] == group))


async def test_each_line_has_its_odds_and_a_pick_is_what_the_saved_scenario_plays(client, desk):
    def pair(name, make=line, **more):
        return [make(name, weight=99, **more), make(f"rare_{name}", weight=1, **more)]

    desk.write("sr.yaml", READS_ALL)
    desk.story(
        characters=[{"id": "hero"}],
        npcs=[npc("ada")],
        events=[{"id": "bell", "automatic": True, "trigger": "time_idle", "prerequisites": {"played": ["option"]}}],
        lines=[
            *pair("hello"),
            line("option", speaker="player", grants=grants(gate="knows_of")),
            *pair("reply", replies_to=["option"]),
            *pair("learned", thought, trigger="fact_learned"),
            *pair("idle", thought, trigger="time_idle"),
        ],
    )
    desk.write("fact-catalog/world.yaml", {"facts": facts("gate")})
    editor, steps = Editor(client, desk), [{"talk": "ada"}, {"choose": "option"}, {"ask": "ada"}]
    steps.append({"trigger": "time_idle", "say": "idle"})
    for at, names in enumerate([["hello"], ["reply", "learned", "idle"], ["hello"], ["idle"]]):
        for nth, name in enumerate(names):
            usual, rare = (await editor.ask("playthrough", steps=steps, at=at))["draws"][nth]["lines"]
            assert (usual["id"], usual["share"], rare["share"], rare["played"]) == (name, 0.99, 0.01, False)
            steps[at] = rare["step"]
        answer = await editor.ask("playthrough", steps=steps, at=at)
        assert [draw["lines"][1]["played"] for draw in answer["draws"]] == [True] * len(names)
    played = desk.sr("play", desk.write("mine.yaml", answer["scenario"]))
    assert (played.code, played.out.count(" of rare_")) == (0, 6)


async def test_picking_the_reply_to_an_open_question_keeps_its_news(editor):
    editor.type(TEXT + f"  - {json.dumps(line('tells', grants=grants(gate='knows_of')))}\n")
    knows = {"set": {"npc_knows": {"ada": {"world.gate": "knows_of"}}}}
    asks = {"ask": "ada", "say": "hello", "volunteers": "world.gate"}
    picks = {}
    for each in (await editor.ask("playthrough", steps=[knows, asks]))["draws"][0]["lines"]:
        last = (await editor.ask("playthrough", steps=[knows, each["step"]]))["steps"][-1]
        picks[each["id"]] = last["error"] or "lets slip" in str(last["happened"])
    assert picks == {"hello": True, "warmly": True, "tells": False}


async def test_the_detective_can_be_chosen_and_pick_a_line_in_a_confrontation(sample):
    assert "detective" in (await sample.ask("playthrough"))["choices"]["character"]
    steps = [{"learn": {"fact_id": "investigation.kael_corridor_meeting", "confidence": "knows_details"}}]
    answer = await sample.ask("playthrough", steps=[*steps, {"confront": "kael"}], character="detective")
    line = answer["draws"][0]["lines"][-1]
    picked = await sample.ask("playthrough", steps=[*steps, line["step"]], character="detective")
    assert f"say: {line['id']}" in picked["scenario"] and "character: detective" in picked["scenario"]


async def test_a_playthrough_follows_a_rename_and_leaves_out_what_is_gone_until_it_is_back(editor):
    steps = [{"talk": "ada", "say": "hello"}, {"event": "never_was"}, {"wait": 1}]
    await editor.ask("playthrough", steps=steps)
    renamed = TEXT.replace("id: hello", "id: hi")
    for text, notes in ((renamed, 0), (renamed.replace("    access: [public]\n", "", 1), 1), (renamed, 0)):
        editor.type(text)
        first, second, last = (await editor.ask("playthrough", steps=steps))["steps"]
        assert (first["step"]["say"], len(first["notes"]), first["error"]) == ("hi", notes, None)
        assert ("Mind the" in str(first["happened"])) == (not notes)
        assert "never_was" in second["notes"][0] and last["happened"]
        steps[0] = first["step"]


async def test_a_scenarios_name_must_not_collide_on_any_system(editor):
    editor.desk.write("content/scenarios/Arc.yaml", SCENARIO)
    editor.desk.write("content/scenarios/cafe\u0301.yaml", SCENARIO.replace("meet", "other"))
    for name in ("arc", "caf\u00e9", "meet", "MEET", "nul", "a/b", "x" * 300):
        assert (await editor.ask("playthrough", name=name))["nameError"], name
    assert (await editor.ask("playthrough", name="arcs"))["nameError"] is None


async def test_a_replay_after_an_edit_stops_at_the_step_that_fails(editor):
    tell = {"tell": {"from": "player", "to": "bo", "fact_id": "world.gate"}}
    steps = [{"event": "find_gate"}, tell, {"talk": "ada", "say": "hello"}, {"wait": 1}]
    assert [each["error"] for each in (await editor.ask("playthrough", steps=steps))["steps"]] == [None] * 4
    editor.type(TEXT.replace("[public]", "[peer]", 1))
    answer = await editor.ask("playthrough", steps=steps)
    *good, bad = answer["steps"]
    assert (len(good), answer["kept"]) == (2, [{"step": {"wait": 1}, "label": "Wait 1 minute"}])
    assert answer["draws"][0]["lines"][0]["step"] == {"talk": "ada", "say": "warmly"}
    assert "`hello` cannot play here" in bad["error"]
    assert "Step 3 " in (await editor.ask("whatPlays", line="hello", state={"steps": steps}))["error"]


async def test_a_scenario_fails_on_its_step_and_when_it_is_half_typed(editor):
    path = "content/scenarios/meet.yaml"
    editor.desk.write(path, SCENARIO)
    test, _checks = (await editor.ask("tests"))["tests"]
    assert (test["kind"], test["name"], test["place"]["uri"]) == ("scenario", "meet", editor.uri(path))
    assert (await editor.run("meet"))["passed"]
    editor.type(SCENARIO.replace("line: hello", "line: warmly"), path)
    result = await editor.run("meet")
    assert (result["passed"], row_of(result["place"])) == (False, 4)
    assert "warmly" in result["message"]
    editor.type(SCENARIO.replace("hello}", "hello"), path)
    result = await editor.ask("runTest", id=test["id"])
    assert (result["passed"], result["error"], result["place"]["uri"]) == (False, None, editor.uri(path))


async def test_a_scenario_that_was_never_saved_is_a_test(editor):
    editor.type(SCENARIO, "content/new.yaml")
    assert (await editor.run("meet"))["passed"]


async def test_promises_are_kept_or_broken_as_prove_says(editor):
    rows = [f"  - {{id: {name}_waits, never: {name}, before: {{played: [find_gate]}}}}" for name in ("gated", "hello")]
    editor.desk.write("content/promises.yaml", "\n".join(["promises:", *rows, ""]))
    kept, broken = await editor.run("gated_waits"), await editor.run("hello_waits")
    assert (kept["passed"], broken["passed"], row_of(broken["place"])) == (True, False, 2)
    assert broken["message"].startswith("Broken: hello_waits")
    assert [editor.desk.sr("prove", name).code for name in ("gated_waits", "hello_waits")] == [0, 1]


@pytest.mark.parametrize(
    ("method", "params", "words"),
    [
        *[(method, {"uri": 3}, "`uri` must be text") for method in METHODS],
        ("tests", {"uri": "untitled:1"}, "not in a project"),
        ("whatPlays", {"line": "helo"}, "Did you mean `hello`?"),
        ("whatPlays", {"position": {"line": -1, "character": 0}}, "out of range"),
        ("whatPlays", {"position": {"line": 1}}, "`character` is missing"),
        ("whatPlays", {"line": "hello", "state": []}, "`state` must be an object"),
        *[
            ("whatPlays", {"line": "hello", "state": {key: "zzz"}}, "zzz")
            for key in ("character", "relationship", "phase", "mood", "profile", "npc", "exchange")
        ],
        ("whatPlays", {"line": "hello", "state": {"topics": [1]}}, "list of text"),
        ("whatPlays", {"line": "hello", "state": {"facts": {"world.gaet": "suspects"}}}, "`world.gate`"),
        ("whatPlays", {"line": "hello", "state": {"facts": {"world.gate": 2}}}, "must be text"),
        ("whatPlays", {"line": "hello", "state": {"steps": [None]}}, "Step 1 "),
        ("whatPlays", {"line": "idle", "state": {"prompt": {"expect": {"line": "idle"}}}}, "Step 1 "),
        ("makePlay", {}, "`line` is missing"),
        ("makePlay", {"line": "hello", "state": {"character": "zzz"}}, "zzz"),
        ("playthrough", {"steps": "talk"}, "must be a list"),
        ("runTest", {"id": "zzz"}, "There is no test"),
        ("runTest", {"id": "promise:zzz"}, "There is no promise"),
    ],
)
async def test_a_bad_parameter_is_an_error_in_the_answer(editor, method, params, words):
    assert words in (await editor.ask(method, **params))["error"]


@pytest.mark.parametrize("step", [None, 3, "talk", [], {}, {"tlak": "ada"}, {"talk": 3}, {"leave": "bo"}, {"wait": -1}])
async def test_a_bad_step_fails_alone(editor, step):
    answer = await editor.ask("playthrough", steps=[{"talk": "ada"}, step, {"wait": 1}])
    assert [bool(each["error"]) for each in answer["steps"]] == [False, True]
    assert answer["moves"]


@pytest.mark.parametrize("params", [None, []])
async def test_a_request_with_no_parameters_is_answered(client, params):
    assert "`uri` is missing" in (await client.protocol.send_request_async("sr/tests", params))["error"]


async def test_a_reply_has_its_odds_after_its_option_and_variables_can_be_set(client, desk):
    desk.write(PATH, tank_story.TEXT)
    editor = Editor(client, desk)
    editor.type(tank_story.TEXT)
    assert await editor.odds("tells") == {"shrugs": 0.75, "sighs": 0.25}
    assert await editor.odds("tells", variables={"asked": "2"}) == {"tells": 1}
    assert (await editor.odds("charge"))["charge"] == 1
    answer = await editor.ask("whatPlays", line="tells", state={"variables": {"asked": 9}})
    assert "from 0 to 3" in answer["error"]
    assert answer["choices"]["variables"][0] == {"id": "asked", "description": "", "range": [0, 3]}
    for name in ("tells", "charge", "goodbye", "dawn_thought", "flush_thought", "soaked"):
        state = (await editor.ask("makePlay", line=name))["state"]
        answer = await editor.ask("whatPlays", line=name, state=state)
        assert name in shares(answer)
        assert await editor.odds(name, **answer["state"]) == shares(answer)
    played = await editor.ask("playthrough", steps=[{"set": {"played": {"charge": True}}}])
    assert "Dawn breaks." in played["opening"][0]
    assert [move for move in played["moves"] if "odile" in str(move["step"]) or move["group"] == "event"] == []


async def test_the_story_checks_run_on_unsaved_text_and_give_places_and_playthroughs(client, desk):
    desk.write(PATH, DEAD_END.good)
    editor = Editor(client, desk)
    editor.type(DEAD_END.good)
    assert (await editor.run("Story checks"))["passed"]
    editor.type(DEAD_END.bad)
    result = await editor.run("Story checks")
    (found,) = result["findings"]
    assert (result["passed"], found["rule"]) == (False, "dead-end")
    assert DEAD_END.bad.splitlines()[found["place"]["range"]["start"]["line"]] == "  - id: spend_the_fare"
    desk.write(PATH, DEAD_END.bad)
    assert desk.sr("play", desk.write("witness.yaml", found["scenario"])).code == 0
    for fault in ("  - [", "  - {id: wave, prerequisites: {played: [nothing]}}"):
        editor.type(DEAD_END.good + fault)
        result = await editor.run("Story checks")
        assert not result["passed"] and "has errors" in result["message"]
