"""With no settings, sr answers for a game that reads no feature; and the engine has one set of rules."""

import pytest
from helpers.project import HERO, facts, grants, line, needs, npc

import settled_reach_cli
from settled_reach_cli.model.config import PROFILES

every_profile = pytest.mark.parametrize("engine", [None, *PROFILES])


@pytest.fixture
def secret(desk):
    """A secret behind a dialogue prerequisite, a promise that it stays there, and no sr.yaml."""
    desk.bare().story(
        facts=facts("tip"),
        npcs=[npc("ada")],
        characters=HERO,
        lines=[line("tip", grants=grants(tip="knows_of")), line("secret", prerequisites=needs(tip="knows_of"))],
        promises=[{"id": "tip_first", "never": "secret", "before": {"played": "tip"}}],
    )
    return desk


def candidates(desk, *flags):
    return {each["id"] for each in desk.json("simulate", "--npc", "ada", *flags)["candidates"]}


def test_a_gate_that_the_game_does_not_read_fails_lint(secret):
    assert secret.sr("lint").code == 1
    [finding] = secret.findings(rule="not-in-game")
    assert (finding["line_id"], finding["severity"]) == ("secret", "error")


def test_it_fails_the_build_and_nothing_is_written(secret):
    result = secret.sr("build", "-o", "out")
    assert result.code == 1
    assert "dialogue_prerequisites" in result.out + result.err
    assert not (secret.root / "out").exists()


def test_a_promise_that_rests_on_it_is_broken(secret):
    assert secret.sr("prove").code == 1
    assert [each["verdict"] for each in secret.json("prove")["promises"]] == ["broken"]
    assert [each["verdict"] for each in secret.json("prove", "--engine", "current")["promises"]] == ["kept"]


def test_the_secret_plays_ungated(secret):
    assert candidates(secret) == {"tip", "secret"}
    assert "--engine current" in " ".join(secret.sr("simulate", "--npc", "ada").err.split())
    assert candidates(secret, "--engine", "current") == {"tip"}


def test_all_is_well_once_the_game_reads_it(secret):
    secret.write("sr.yaml", {"game": {"reads": ["dialogue_prerequisites"], "loads": "build"}})
    assert [secret.sr(*command.split()).code for command in ("lint", "prove", "build -o out")] == [0, 0, 0]
    assert candidates(secret) == {"tip"}


@every_profile
@pytest.mark.parametrize(
    ("before", "after"),
    [("friendly", "known"), ("known", "person_of_interest"), ("unknown", "person_of_interest"), ("hostile", "hostile")],
)
def test_even_a_denial_moves_the_relationship_one_step(desk, engine, before, after):
    desk.story(facts=facts("a"), npcs=[npc("ada", tolerance="high", secrets=["world.a"])], lines=[line("x")])
    play = settled_reach_cli.load(desk.root).start(engine=engine).step({"set": {"relationship": {"ada": before}}})
    play = play.step({"learn": {"fact_id": "world.a", "confidence": "knows_details"}}).step({"confront": "ada"})
    assert play.relationship("ada") == after


@every_profile
def test_observing_a_friend_opens_their_secrets_until_it_fades(desk, engine):
    friend = [{"id": "hero", "relationships": {"ada": "friendly"}}]
    desk.story(npcs=[npc("ada")], characters=friend, lines=[line("x", trust="secret")])
    play = settled_reach_cli.load(desk.root).start(engine=engine)
    assert play.would_play("ada").selected is None
    play = play.step({"observe": "ada"})
    is_open = [bool(play.step({"wait": minutes}).would_play("ada").selected) for minutes in (0, 1, 2)]
    assert is_open == [True, True, False]


@every_profile
def test_a_stranger_is_no_topic(desk, engine):
    desk.story(npcs=[npc("ada"), npc("bo")], lines=[line("x", topic=["bo"])])
    play, ask = settled_reach_cli.load(desk.root).start(engine=engine), {"ask": "ada", "topic": "bo"}
    with pytest.raises(settled_reach_cli.StepError, match="not met or heard of"):
        play.step(ask)
    assert "x" in [each.line_id for each in play.step({"observe": "bo"}).step(ask).happened]
