"""Dialogue steps 1 to 7, and the choice of a thought, through `sr simulate`."""

from fractions import Fraction

import pytest
from helpers.project import HERO, Desk, facts, line, needs, npc, thought
from hypothesis import given, settings
from hypothesis import strategies as st

FIVE_GREETINGS = [
    line("first", access=["public"], situation=["greeting"], mood=["content"]),
    line("familiar", access=["peer", "insider"], situation=["greeting"], mood=["warm", "content"]),
    line("official", access=["authority"], situation=["greeting"], mood=["focused"]),
    line("strained", access=["peer", "insider"], situation=["greeting"], mood=["suspicious", "frustrated"]),
    line("walked_off", access=["peer", "insider"], situation=["greeting"], mood=["suspicious"]),
]


@pytest.fixture
def odds(desk):
    def ask(lines, *flags, who=("--npc", "ada")):
        desk.story(
            npcs=[npc("ada", locations=["dock", "bar"]), npc("bo")],
            characters=[*HERO, {"id": "rival"}],
            facts=facts("gate"),
            lines=lines,
        )
        answer = desk.json("simulate", *who, *flags)
        total = sum(each["weight"] for each in answer["candidates"])
        assert all(each["probability"] == each["weight"] / total for each in answer["candidates"])
        assert all(each["reasons"] for each in answer["rejected"])
        assert (answer["selected"] is None) == (not answer["candidates"])
        return {each["id"]: Fraction(each["weight"], total) for each in answer["candidates"]}

    return ask


@pytest.mark.parametrize(
    ("engine", "expected"),
    [
        ("current", [0, 0, 0, 0, 0]),
        ("{greeting: true}", ["1/7", "4/7", 0, "1/7", "1/7"]),
        ("intended", [0, "4/6", 0, "1/6", "1/6"]),
    ],
)
def test_the_five_greetings_for_a_warm_friend(desk, odds, engine, expected):
    desk.write("sr.yaml", f"engine: {engine}")
    found = odds(FIVE_GREETINGS, "--relationship", "friendly", "--mood", "warm")
    assert [found.get(each["id"], 0) for each in FIVE_GREETINGS] == list(map(Fraction, expected))


def test_a_greeting_is_skipped_whole_and_is_no_follow_up(odds):
    lines = [line("both", situation=["greeting", "routine"]), line("only", situation="greeting"), line("plain")]
    assert odds(lines).keys() == {"plain"}
    assert odds(lines, "--engine", "intended").keys() == {"both", "only"}
    assert odds(lines, "--engine", "intended", "--follow-up").keys() == {"both", "plain"}


def test_the_pool(odds):
    lines = [
        line("role"),
        line("anyone", role="any"),
        line("own", npc="ada", role="cook"),
        line("here", location="dock"),
        line("mine", character="hero"),
        line("colleague", npc="bo"),
        line("other_role", role="cook"),
        line("elsewhere", location="bar"),
        line("theirs", character="rival"),
        line("option", speaker="player"),
        line("reply", outcome="deflect", situation=["routine", "confrontation"]),
    ]
    assert odds(lines).keys() == {"role", "anyone", "own", "here", "mine"}
    assert odds(lines, "--location", "bar", "--character", "rival").keys() == {
        "role",
        "anyone",
        "own",
        "elsewhere",
        "theirs",
    }
    assert odds(lines, who=("--role", "cook")).keys() == {"anyone", "other_role"}


@pytest.mark.parametrize(
    ("flags", "active"),
    [
        (["--phase", "morning"], {"shift_start"}),
        ([], {"social"}),
        (["--phase", "evening"], {"bar_evening", "social"}),
        (["--phase", "night", "--situation", "alone"], {"night_shift", "alone"}),
        (["--relationship", "person_of_interest"], {"social", "investigation"}),
    ],
)
def test_situations(odds, flags, active):
    names = ["routine", "shift_start", "social", "bar_evening", "night_shift", "investigation", "alone", "arrival"]
    assert odds([line(name, situation=name) for name in names], *flags).keys() == active | {"routine"}


@pytest.mark.parametrize(
    ("count", "playing"), [(0, {"first_meeting"}), (1, set()), (2, set()), (3, {"repeated_visit"})]
)
def test_the_count_pushes_situations_that_a_vocabulary_may_use(desk, odds, count, playing):
    desk.write("sr.yaml", "vocabulary: {situations: [first_meeting, repeated_visit]}")
    assert (
        odds([line(name, situation=name) for name in ("first_meeting", "repeated_visit")], "--count", count).keys()
        == playing
    )


@pytest.mark.parametrize(
    ("relationship", "tiers"),
    [
        ("unknown", {"public"}),
        ("known", {"public", "peer"}),
        ("friendly", {"public", "peer", "insider"}),
        ("person_of_interest", {"public", "peer", "authority"}),
        ("hostile", {"hostile"}),
    ],
)
def test_access(odds, relationship, tiers):
    lines = [line(tier, access=tier) for tier in ("public", "peer", "insider", "authority", "hostile")]
    assert odds(lines, "--relationship", relationship).keys() == tiers


@pytest.mark.parametrize(
    ("relationship", "confidence", "trusts"),
    [
        ("unknown", "knows_details", {"surface"}),
        ("known", "suspects", {"surface"}),
        ("known", "knows_of", {"surface", "real"}),
        ("person_of_interest", "knows_details", {"surface", "real"}),
        ("friendly", "knows_of", {"surface", "real"}),
        ("friendly", "knows_details", {"surface", "real", "secret"}),
    ],
)
def test_trust(odds, relationship, confidence, trusts):
    lines = [line(trust, trust=trust) for trust in ("surface", "real", "secret")]
    assert odds(lines, "--relationship", relationship, "--confidence", confidence).keys() == trusts


@pytest.mark.parametrize(
    ("gates", "opens", "falls_short"),
    [
        (needs(gate="knows_of"), ["--knows", "world.gate=direct"], ["--knows", "world.gate=suspects"]),
        ({"facts": {"fact_id": "world.gate"}}, ["--knows", "world.gate=suspects"], []),
        (
            {"relationship": {"target": "npc:bo", "state": "known"}},
            ["--relationship", "bo=known"],
            ["--relationship", "known"],
        ),
        (
            {"entity_attributes": {"entity": "bo", "key": "behavior_flags", "value": "x"}},
            ["--attribute", "bo/behavior_flags=y", "--attribute", "bo/behavior_flags=x"],
            ["--attribute", "behavior_flags=x"],
        ),
        ({"entities": {"entity": "ada", "min_confidence": "knows_of"}}, ["--count", "3"], ["--count", "1"]),
    ],
)
def test_prerequisites(odds, gates, opens, falls_short):
    lines = [line("gated", prerequisites=gates)]
    assert odds(lines, *opens) == {"gated": 1}
    assert odds(lines, *falls_short) == {}


def test_confrontation_comes_before_greetings_and_all_else(odds):
    lines = [line("plain"), line("hello", situation="greeting"), line("row", situation="confrontation")]
    assert odds(lines, "--situation", "confrontation", "--engine", "intended").keys() == {"row"}
    assert odds(lines[:1], "--situation", "confrontation").keys() == {"plain"}


def test_weights(desk, odds):
    lines = [line("bare"), line("moody", mood=["warm", "content"]), line("topical", topic=["a", "b", "c"])]
    assert odds(lines, "--topic", "a", "--topic", "b") == {
        "bare": Fraction(1, 10),
        "moody": Fraction(4, 10),
        "topical": Fraction(5, 10),
    }
    desk.write("sr.yaml", "assumed: {base_weight: 2}")
    assert odds(lines)["moody"] == Fraction(5, 9)


def test_the_highest_eligible_thoughts_tie(odds):
    lines = [
        thought("low", priority=4),
        thought("one"),
        thought("two"),
        thought("gated", priority=9, prerequisites=needs(gate="suspects")),
        thought("about", priority=8, npc="ada"),
        thought("theirs", priority=9, character="rival"),
        thought("other", priority=9, trigger="overhear"),
    ]
    idle = ("--trigger", "time_idle")
    assert odds(lines, who=idle) == {"one": Fraction(1, 2), "two": Fraction(1, 2)}
    assert odds(lines, "--npc", "ada", who=idle) == {"about": 1}
    assert odds(lines, "--knows", "world.gate", who=idle) == {"gated": 1}


def some(*values):
    return st.lists(st.sampled_from(values), min_size=1, max_size=2, unique=True)


POOLS = st.lists(
    st.fixed_dictionaries(
        {
            "access": some("public", "peer", "insider", "hostile"),
            "situation": some("routine", "social", "greeting", "night_shift"),
        },
        optional={"mood": some("warm", "content"), "topic": some("a", "b")},
    ),
    max_size=8,
)


@settings(max_examples=40)
@given(
    POOLS,
    st.sampled_from(["unknown", "known", "friendly", "hostile"]),
    st.sampled_from(["current", "intended"]),
    st.integers(0, 99),
)
def test_odds_sum_to_one_or_silence_and_draws_follow_them(tmp_path_factory, pool, relationship, engine, seed):
    desk = Desk(tmp_path_factory.mktemp("pool"))
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line(f"l{index}", **each) for index, each in enumerate(pool)])
    draws = 1500
    flags = ["--relationship", relationship, "--engine", engine, "--topic", "a", "--seed", seed, "--samples", draws]
    answer = desk.json("simulate", "--npc", "ada", "--project", desk.root, *flags)
    candidates = answer["candidates"]
    assert sum(each["probability"] for each in candidates) == pytest.approx(1 if answer["selected"] else 0)
    assert len(candidates) + len(answer["rejected"]) == len(pool)
    for each in candidates:
        chance = each["probability"]
        assert abs(each["drawn"] - draws * chance) <= 4.5 * (draws * chance * (1 - chance)) ** 0.5


def test_a_new_line_changes_a_draw_only_by_winning_it(desk):
    lines = [line(name) for name in "abcd"]

    def drawn(pool):
        desk.story(npcs=[npc("ada")], characters=HERO, lines=pool)
        return [desk.json("simulate", "--npc", "ada", "--seed", seed)["selected"] for seed in range(20)]

    before, after = drawn(lines), drawn([line("new"), *reversed(lines)])
    assert len(set(before)) > 2
    assert all(later in (earlier, "new") for earlier, later in zip(before, after, strict=True))
