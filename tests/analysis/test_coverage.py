import pytest
from helpers.project import HERO, facts, line, needs, npc, thought


def squares(desk, *arguments):
    cells = desk.json("coverage", *arguments)["grids"][0]["cells"]
    return {(each["relationship"], each["phase"]): (each["count"], each["mark"]) for each in cells}


def test_the_grid_marks_silence_and_repetition(desk):
    desk.story(
        facts=facts("tip"),
        npcs=[npc("ada")],
        characters=HERO,
        lines=[
            line("morning", situation=["shift_start"]),
            line("friend", access=["insider"]),
            line("night", situation=["night_shift"], once=True),
            *(
                line(name, access=["authority"], situation=["social"], prerequisites=needs(tip="knows_of"))
                for name in "ab"
            ),
            line("option", speaker="player"),
        ],
    )
    found = squares(desk)
    assert found["friendly", "morning"] == (2, None)
    assert found["unknown", "morning"] == (1, "lone")
    assert found["friendly", "night"] == (2, "lone")
    assert found["unknown", "night"] == (1, "runs_out")
    assert found["person_of_interest", "evening"] == (2, "gated")
    assert found["unknown", "evening"] == (0, "silent")
    assert found["hostile", "evening"] == (0, "not_owed")
    row = next(each for each in desk.sr("coverage").out.splitlines() if "unknown" in each)
    assert row.split() == ["unknown", "1*", "0!", "0!", "1x"]


def test_the_grid_agrees_with_simulate(desk):
    kinds = [("public", "social"), ("peer", "night_shift"), ("insider", "routine"), ("public", "investigation")]
    kinds += [("hostile", "bar_evening"), ("authority", "shift_start"), ("public", "greeting"), ("public", "alone")]
    desk.story(npcs=[npc("ada")], lines=[line(f"{a}_{b}", access=[a], situation=[b]) for a, b in kinds])
    for cell in desk.json("coverage")["grids"][0]["cells"]:
        heard = desk.json("simulate", "--npc", "ada", "--relationship", cell["relationship"], "--phase", cell["phase"])
        assert set(cell["lines"]) == {each["id"] for each in heard["candidates"]}


def test_only_lines_that_can_play_are_counted(desk, story):
    story["lines"] += [
        line("never", prerequisites=needs(lead="knows_details")),
        line("hello", situation=["greeting"]),
        line("theirs", character="rival"),
    ]
    desk.story(**story)
    assert squares(desk)["known", "night"] == (4, None)
    assert squares(desk, "--character", "hero")["known", "night"] == (3, None)
    assert squares(desk, "--engine", "intended")["known", "night"] == (5, None)


def test_the_checklist_says_which_greetings_are_owed(desk):
    hello = line("hello", situation=["greeting"])
    broken = line("officer", situation=["greeting"], access=["authority"], trust="secret")
    desk.story(npcs=[npc("ada", tier=1), npc("bo", role="cook")], lines=[hello, broken])

    def statuses(*arguments):
        return [[each["status"] for each in grid["greetings"]] for grid in desk.json("coverage", *arguments)["grids"]]

    assert statuses() == [["dormant", "missing", "dead", "missing"], ["not_owed"] * 4]
    assert "[~] first meeting" in desk.sr("coverage").out
    assert statuses("--engine", "intended", "--npc", "ada") == [["plays", "missing", "dead", "missing"]]


def test_there_is_a_share_for_each_character_and_profile(desk, story):
    story["lines"][2]["situation"] = ["greeting"]  # the tip, which the rival does not need
    desk.story(**story)
    shares = {(each["engine"], each["character"]): each for each in desk.json("coverage")["shares"]}
    assert {key: (each["reachable"], each["lines"]) for key, each in shares.items()} == {
        ("current", None): (2, 4),
        ("current", "hero"): (1, 4),
        ("current", "rival"): (2, 3),
        ("intended", None): (4, 4),
        ("intended", "hero"): (4, 4),
        ("intended", "rival"): (3, 3),
        ("shipped", None): (2, 4),
        ("shipped", "hero"): (1, 4),
        ("shipped", "rival"): (2, 3),
    }


@pytest.mark.parametrize(
    ("arguments", "code"),
    [("50", 0), ("50.1", 1), ("50 --character hero", 1), ("66 --character rival", 0), ("100 --engine intended", 0)],
)
def test_the_gate_reads_the_share_of_the_character_and_profile_in_use(desk, story, arguments, code):
    story["lines"][2]["situation"] = ["greeting"]
    desk.story(**story)
    result = desk.sr("coverage", "--fail-under", *arguments.split())
    assert (result.code, "Failed:" in result.out) == (code, bool(code))
    assert desk.json("coverage", "--fail-under", *arguments.split())["passed"] == (not code)


def test_a_share_is_never_rounded_up(desk):
    desk.story(lines=[line("a"), line("b"), line("c", situation=["greeting"])])
    assert "66.6% of lines are reachable, which is under 66.7%" in desk.sr("coverage", "--fail-under", "66.7").out


@pytest.mark.parametrize(
    "broken",
    [
        b"- {id: bad, text: Hi., role: pilot, access: [pubic], situation: [routine]}\n",
        b"- {text: No id., role: pilot, access: [public], situation: [routine]}\n",
        b"\x00\x01\x02",
    ],
)
def test_what_cannot_be_read_does_not_pass_the_gate(desk, story, broken):
    desk.story(**story)
    assert desk.sr("coverage", "--fail-under", "100").code == 0
    desk.write("content/more.yaml", broken)
    assert desk.sr("coverage", "--fail-under", "100").code == 1


@pytest.mark.parametrize("least", ["101", "-1", "nan", "most"])
def test_the_gate_takes_only_a_percentage(desk, story, least):
    desk.story(**story)
    assert desk.sr("coverage", f"--fail-under={least}").code == 2


def test_the_gate_does_not_pass_on_nothing(desk):
    assert "no project" in desk.sr("coverage", "--fail-under", "0").err
    desk.story(facts=facts("tip"), npcs=[npc("ada")])
    result = desk.sr("coverage", "--fail-under", "0")
    assert (result.code, "no lines to measure" in result.err) == (2, True)


def test_with_no_registry_each_role_has_a_grid_for_each_location(day_one):
    for arguments in ((), ("--npc", "ada")):
        grids = day_one.json("coverage", *arguments)["grids"]
        silent = {grid["name"]: sum(cell["mark"] == "silent" for cell in grid["cells"]) for grid in grids}
        assert silent == {"pilot at dock": 0, "pilot at bar": 13}


def test_it_says_who_has_an_opening_thought_on_starting_knowledge(desk):
    gated = {"trigger": "enter_location", "location": "dock", "prerequisites": needs(tip="knows_of")}
    desk.story(
        facts=facts("tip"),
        characters=[{"id": "hero"}, {"id": "rival", "knows": {"world.tip": "knows_of"}}],
        lines=[
            thought("too_soon", **gated),
            thought("not_an_opening", trigger="observe_anomaly"),
            thought("opens", character="rival", **gated),
            thought("beaten", character="rival", priority=4, **gated),
        ],
    )
    assert desk.json("coverage")["openings"] == [
        {"character": "hero", "lines": []},
        {"character": "rival", "lines": ["opens"]},
    ]
    assert "hero none: write one on enter_location" in " ".join(desk.sr("coverage").out.split())


def test_the_lines_out_of_a_characters_reach_are_named(desk, story):
    story["characters"] = [{"id": "hero"}, {"id": "rival"}]
    story["lines"][2]["character"] = "rival"
    desk.story(**story)
    shares = {each["character"]: each["out_of_reach"] for each in desk.json("coverage")["shares"]}
    assert shares == {None: ["idea"], "hero": ["idea", "lead"], "rival": []}
    text = desk.sr("coverage").out
    assert "Dead: idea." in text
    assert "Out of the hero's reach: idea and lead." in text
    assert "rival's reach" not in text


def test_npcs_who_share_a_pool_each_count_what_they_can_say(desk):
    friend = {"relationship": {"target": "ada", "state": "friendly"}}
    desk.story(
        npcs=[npc("ada", locations=["dock"]), npc("bo", locations=["bar"])],
        characters=HERO,
        lines=[line("both"), line("dock", location="dock"), line("adas_friend", role="any", prerequisites=friend)],
    )
    cells = [each["cells"][0] for each in desk.json("coverage")["grids"]]
    assert [(each["count"], each["lines"]) for each in cells] == [(2, ["both", "dock"]), (2, ["both", "adas_friend"])]
