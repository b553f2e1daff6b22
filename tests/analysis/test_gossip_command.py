import pytest
from helpers.project import HERO, facts, line, npc


def spread(desk, npcs, *arguments, triangles=(), assumed=None):
    desk.story(npcs=npcs, characters=HERO, facts=facts("a", "b"), lines=[line("hello")], triangles=list(triangles))
    desk.write("sr.yaml", {"assumed": assumed or {}})
    answer = desk.json("gossip", "world.a", *arguments)
    return answer, {each["name"]: each for each in answer["npcs"]}


def test_the_figures_match_the_arithmetic(desk):
    triangle = {"id": "t", "members": ["ada", "bo"], "facts": "world.a", "threshold": 20}
    answer, people = spread(desk, [npc("ada"), npc("bo")], "--from", "ada", "--minutes", 4, triangles=[triangle])
    assert people["Bo"]["chance"] == pytest.approx(1 - 0.85**4, abs=0.06)
    assert (people["Bo"]["median_minute"], people["Bo"]["chain"]) == (2, ["npc:ada", "npc:bo"])
    assert (people["Ada"]["knew"], answer["assumed"]["gossip_medium"]) == (True, 0.15)
    assert answer["triangles"] == [{"id": "t", "chance": people["Bo"]["chance"], "median_minute": 2}]


@pytest.mark.parametrize(("secrets", "chain"), [([], ["npc:ada", "npc:bo", "npc:cy"]), (["world.a"], [])])
def test_a_rumour_needs_a_shared_place_and_stops_at_someone_whose_secret_it_is(desk, secrets, chain):
    npcs = [
        npc("ada", locations="dock", knows={"world.a": "knows_of"}),
        npc("bo", locations=["dock", "bar"], secrets=secrets),
        npc("cy", locations="bar"),
        npc("di", locations="moon"),
    ]
    _, people = spread(desk, npcs, "--runs", 50, assumed={"gossip_medium": 1})
    assert [people[name]["chance"] for name in ("Bo", "Cy", "Di")] == [1, bool(chain), 0]
    assert (people["Cy"]["chain"], people["Di"]["median_minute"]) == (chain, None)


def test_a_triangles_own_facts_spread_meanwhile(desk):
    triangles = [
        {"id": name, "members": ["ada", "bo"], "facts": "world.b", "threshold": at}
        for name, at in (("t", 20), ("u", 21))
    ]
    npcs = [npc("ada", knows={"world.b": "knows_of"}), npc("bo")]
    answer, _ = spread(desk, npcs, "--from", "bo", "--runs", 20, triangles=triangles, assumed={"gossip_medium": 1})
    assert [each["chance"] for each in answer["triangles"]] == [1, 0]


def test_a_seed_repeats_and_another_differs(sample):
    ask = ["gossip", "investigation.kael_corridor_meeting", "--from", "lera", "--runs", 40]
    first = sample.sr(*ask).out
    assert first == sample.sr(*ask, "--seed", 0).out != sample.sr(*ask, "--seed", 1).out
    assert "Lera -> Torek Lintar" in first
    assert "0.05, 0.15 or 0.35" in first


def test_it_goes_on_from_a_scenario(sample):
    answer = sample.json("gossip", "investigation.kael_corridor_meeting", "--after", "rumour", "--runs", 20)
    assert {each["chain"][0] for each in answer["npcs"] if not each["knew"]} == {"player"}
    assert answer["triangles"][0]["median_minute"] == 0


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["investigation.kael_corridor_meeting", "--from", "kael"], 0, "It cannot spread"),
        (["investigation.kael_dock_alibi"], 2, "--from NPC"),
        (["investigation.kael_coridor_meeting"], 2, "Did you mean"),
        (["contraband.ring_exists", "--from", "lear"], 2, "Did you mean `lera`"),
        (["contraband.ring_exists", "--runs", 0], 2, "runs"),
    ],
)
def test_it_says_why_there_is_nothing_to_follow(sample, arguments, code, words):
    result = sample.sr("gossip", *arguments)
    assert (result.code, words in result.err) == (code, True)


def test_on_day_one_a_role_stands_in_only_for_the_nameless(desk):
    desk.write("content/zora.yaml", [line("zora_1")])
    desk.write("content/misc.yaml", [line("x1", role="cook")])
    answer = desk.json("gossip", "contraband.ring_exists", "--from", "zora", "--runs", 10)
    assert [each["id"] for each in answer["npcs"]] == ["npc:zora", "cook"]
