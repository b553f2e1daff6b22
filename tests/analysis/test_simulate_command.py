import pytest
from helpers.project import HERO, line, npc, thought


def test_outside_a_project_the_sample_answers(desk):
    result = desk.sr("simulate", "--npc", "kael", "--count", "3", "--format", "json")
    answer = result.json
    assert "bundled sample" in result.err
    assert "bundled sample" in answer["notes"][0]
    assert answer["format"] == 1
    assert answer["engine"] == "shipped"
    assert (
        answer["state"].items()
        >= {
            "character": "smuggler",
            "npc": "npc:kael-davan",
            "location": "dock",
            "relationship": "friendly",
            "count": 3,
            "phase": "afternoon",
            "mood": "content",
            "situations": ["routine", "social", "repeated_visit"],
            "access": ["public", "peer", "insider"],
            "trust": ["surface", "real"],
        }.items()
    )
    assert answer["selected"] in [each["id"] for each in answer["candidates"]]


@pytest.mark.parametrize(
    ("flags", "relationship"),
    [
        (["--npc", "kael"], "friendly"),
        (["--npc", "kael", "--count", "0"], "unknown"),
        (["--npc", "kael", "--count", "1"], "friendly"),
        (["--npc", "sera", "--count", "2"], "unknown"),
        (["--npc", "sera", "--count", "3"], "known"),
        (["--npc", "npc:kael-davan", "--count", "0", "--relationship", "hostile"], "hostile"),
    ],
)
def test_the_relationship_that_a_count_implies(sample, flags, relationship):
    assert sample.json("simulate", *flags)["state"]["relationship"] == relationship


def test_text_shows_the_other_relationships_only_when_it_chose_one(sample):
    chosen = sample.sr("simulate", "--npc", "kael").out
    assert "In the other relationships" in chosen
    assert "kael_greet_friend" in chosen.partition("With --engine intended")[2]
    given = sample.sr("simulate", "--npc", "kael", "--relationship", "known", "--engine", "intended").out
    assert "In the other relationships" not in given
    assert "With --engine intended" not in given


def test_a_rejected_line_has_every_gate_that_stopped_it(desk):
    desk.story(
        npcs=[npc("ada")],
        characters=HERO,
        lines=[line("far", access="insider", situation="night_shift", trust="real", location="bar")],
    )
    result = desk.sr("simulate", "--npc", "ada")
    assert result.code == 0
    assert "Silence" in result.out
    reasons = " ".join(desk.json("simulate", "--npc", "ada")["rejected"][0]["reasons"])
    assert all(word in reasons for word in ("bar", "night_shift", "insider", "real"))


def test_forgetting_a_starting_fact(sample):
    def playing(*flags):
        return {each["id"] for each in sample.json("simulate", "--npc", "kael", *flags)["candidates"]}

    assert playing() - playing("--knows", "knowledge.ring_routing_knowledge=none") == {"kael_route"}


def test_a_trigger_is_heard_at_its_commonest_location(desk):
    desk.story(
        characters=HERO,
        lines=[thought("a", location="bar"), thought("b", location="dock"), thought("c", location="dock")],
    )
    answer = desk.json("simulate", "--trigger", "time_idle")
    assert (answer["state"]["location"], answer["other_locations"]) == ("dock", ["bar"])


def test_it_says_when_the_answer_rests_on_an_added_key(desk):
    for more, keys in (({}, []), ({"npc": "ada"}, ["npc"])):
        desk.story(npcs=[npc("ada"), npc("bo")], characters=HERO, lines=[line("a", **more)])
        assert desk.json("simulate", "--npc", "ada")["rests_on"]["added_keys"] == keys


@pytest.mark.parametrize(
    ("flags", "cure"),
    [
        (["--npc", "keal"], "`kael`"),
        (["--npc", "kael", "--mood", "worm"], "`warm`"),
        (["--npc", "kael", "--knows", "awareness.detective_presense"], "`awareness.detective_presence`"),
        (["--npc", "kael", "--knows", "awareness.detective_presence=knows"], "`knows_of`"),
        (["--npc", "kael", "--relationship", "freindly"], "`friendly`"),
        (["--npc", "kael", "--character", "smugler"], "`smuggler`"),
        (["--npc", "kael", "--attribute", "behavior_flags"], "KEY=VALUE"),
        (["--npc", "kael", "--situation", "social"], "phase"),
        (["--trigger", "time_idel"], "`time_idle`"),
        (["--role", "dockworker"], "`dock_worker`"),
        ([], "--npc"),
    ],
)
def test_a_bad_flag_is_exit_2_with_a_cure(sample, flags, cure):
    result = sample.sr("simulate", *flags)
    assert (result.code, result.out) == (2, "")
    assert cure in result.err


def test_writers_text_prints_as_typed(desk):
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("a", text="[pause] [/bold] :smile: \x1b[31mred")])
    printed = desk.sr("simulate", "--npc", "ada").out
    assert r"[pause] [/bold] :smile: \x1b[31mred" in printed
    assert "\x1b" not in printed
