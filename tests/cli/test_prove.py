"""`sr prove`: its output, its files and its exit codes."""

import re
from xml.etree import ElementTree

import pytest
from helpers.project import HERO, REPOSITORY, facts, grants, line, needs, npc
from ruamel.yaml import YAML

import settled_reach_cli as sr
from settled_reach_cli.analysis.promises import PromiseProof, PromiseVerdict

KEPT = {"id": "in_order", "never": "farewell", "before": {"played": ["owns_up"]}}
LOST = {"id": "can_end", "can_always": {"played": ["farewell"]}, "description": "There is [bold]always[/bold] an end."}
STALE = {"id": "excuse_retires", "never": "excuse", "after": {"played": ["owns_up"]}, "characters": ["hero"]}
FADING = needs(culprit="knows_details")


def write(desk, *promises, ending=FADING, more=()):
    """Ada owns up once, and the ending needs what she said, in detail. So a minute's wait loses it."""
    desk.story(
        facts=facts("culprit"),
        npcs=[npc("ada")],
        characters=[{"id": "hero"}, {"id": "rival"}],
        lines=[
            line("excuse", text="I was [red]asleep[/red] & <away>."),
            line("owns_up", once=True, grants=grants(culprit="knows_details")),
            line("farewell", access=["insider"], prerequisites=ending),
            *more,
        ],
    )
    if promises:
        desk.write("content/promises.yaml", {"promises": list(promises)})


def verdicts(desk, *arguments):
    return [(each["id"], each["character"], each["verdict"]) for each in desk.json("prove", *arguments)["promises"]]


def junit(desk):
    """Return what became of each case in report.xml."""
    cases = ElementTree.parse(desk.root / "report.xml").iter("testcase")
    return {case.get("name"): [each.tag for each in case if each.tag != "system-out"] for case in cases}


@pytest.fixture
def out_of_budget(monkeypatch):
    """A prover that settles nothing, and the budgets that it was given."""
    budgets = []

    def prove(analysis, promises, budget):
        budgets.append(budget)
        return [PromiseProof(each, "hero", PromiseVerdict.UNDECIDED, "The budget ran out.") for each in promises]

    monkeypatch.setattr("settled_reach_cli.lint.prove.prove_promises", prove)
    return budgets


def test_an_ending_that_a_minutes_wait_loses_is_found_and_the_cure_keeps_it(desk):
    write(desk, LOST)
    result = desk.sr("prove", "--character", "hero", "--witness", "found", "--format", "json")
    (proof,) = result.json["promises"]
    assert (result.code, proof["verdict"], proof["path"], proof["line"]) == (1, "broken", "content/promises.yaml", 3)
    assert proof["witness"]["steps"] == [{"talk": "ada", "say": "owns_up"}, {"wait": 1}]
    assert "world.culprit" in proof["reason"]
    assert "played" in proof["help"]
    assert desk.sr("play", "found").code == 0
    assert "farewell" not in [
        each["id"]
        for each in desk.json(
            "simulate", "--npc", "ada", "--relationship", "friendly", "--after", "found/broken-can_end-hero.yaml"
        )["candidates"]
    ]

    write(desk, LOST, ending={"played": ["owns_up"]})
    result = desk.sr("prove", "--witness", "none", "--format", "json")
    assert (result.code, [each["verdict"] for each in result.json["promises"]]) == (0, ["kept", "kept"])
    assert all("friendly" in each["rests_on"][0] for each in result.json["promises"])
    assert not (desk.root / "none").exists()


def test_the_worst_comes_first_and_the_kept_share_one_row(desk):
    write(desk, KEPT, STALE, LOST)
    assert [verdict for *_, verdict in verdicts(desk)] == ["broken"] * 3 + ["kept"] * 2
    result = desk.sr("prove")
    rows = result.out.splitlines()
    assert (result.code, rows[-1]) == (1, "3 promises: 2 broken and 1 kept.")
    assert rows[0].startswith("Broken: excuse_retires, for the hero  content/promises.yaml:")
    assert [row.split() for row in rows if "in_order" in row] == [["Kept:", "in_order"]]
    assert "At step 2: talk: ada, say: excuse" in result.out
    assert "asleep" not in result.out
    result = desk.sr("prove", "excuse_retires", "can_end")
    assert "2. talk: ada, say: excuse\n         Ada: I was [red]asleep[/red] & <away>." in result.out
    assert LOST["description"] in result.out


def test_a_promise_asked_for_by_name_is_shown_in_full_with_the_acts_of_the_game(desk):
    write(desk, KEPT, LOST, ending={"played": ["owns_up"]})
    result = desk.sr("prove", "can_end", "can_end")
    assert (result.code, result.out.splitlines()[-1]) == (0, "1 promise: 1 kept.")
    assert "Kept: can_end, for the hero and rival" in result.out
    assert "- it makes Ada friendly" in result.out
    assert "Kept: in_order and can_end\n" in desk.sr("prove").out


def test_many_acts_of_the_game_are_counted_where_the_witness_shows_them(desk):
    names = "abcdefgh"
    lines = [line(name, npc=name, access=["insider"]) for name in names]
    desk.story(npcs=[npc(name) for name in names], characters=HERO, lines=lines)
    desk.write("content/promises.yaml", {"promises": [{"id": "p", "never": "a", "after": {"played": [*names]}}]})
    assert len(desk.json("prove")["promises"][0]["rests_on"]) == 8
    text = desk.sr("prove", "p").out
    assert (text.count("- it makes"), "- and 2 more" in text) == (6, True)


def test_a_promise_kept_only_because_its_line_is_dead_says_so_even_when_folded(desk):
    write(desk, KEPT | {"never": "hello"}, more=[line("hello", situation=["greeting"])])
    result = desk.sr("prove")
    assert (result.code, "note: in_order: hello can never play" in result.out) == (0, True)
    assert {verdict for *_, verdict in verdicts(desk, "--engine", "intended")} == {"broken"}


def test_a_promise_that_only_the_shipped_game_breaks_blames_the_unread_gate(desk):
    write(desk, KEPT, STALE, ending={"played": ["owns_up"]})
    desk.write("sr.yaml", "game: {reads: [once, dialogue_prerequisites], loads: build}")
    assert desk.sr("prove", "in_order", "--engine", "current").code == 0
    proofs = desk.json("prove", "--character", "hero")["promises"]
    assert [(each["id"], each["verdict"], "not-in-game" in each["note"]) for each in proofs] == [
        ("in_order", "broken", True),
        ("excuse_retires", "broken", False),
    ]


def test_character_leaves_out_the_promises_of_others(desk):
    write(desk, KEPT, STALE)
    assert verdicts(desk, "--character", "rival") == [("in_order", "rival", "kept")]
    result = desk.sr("prove", "excuse_retires", "--character", "rival")
    assert (result.code, "only for the hero" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["in_ordre"], "Did you mean `in_order`?"),
        (["--character", "heor"], "Did you mean `hero`?"),
        (["--budget", "0"], "budget"),
        (["--junit", "content/story.yaml"], "left alone"),
        (["--witness", "content/story.yaml"], "takes a folder"),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(desk, arguments, said):
    write(desk, KEPT, STALE)
    before = desk.read("content/story.yaml")
    result = desk.sr("prove", *arguments)
    assert (result.code, said in result.err, desk.read("content/story.yaml")) == (2, True, before)


def test_with_no_promises_it_shows_one_that_works(desk):
    assert desk.sr("prove").code == 2  # and not the bundled sample's verdict
    write(desk)
    result = desk.sr("prove", "--allow-undecided")
    assert result.code == 0
    example = re.search("`(promises: .*?)`", result.out)[1]
    desk.write("content/promises.yaml", example.replace("the_confession", "owns_up").replace("the_lie,", "excuse,"))
    assert {verdict for *_, verdict in verdicts(desk)} == {"broken"}


def test_undecided_fails_unless_it_is_allowed(desk, out_of_budget):
    write(desk, KEPT)
    result = desk.sr("prove", "--budget", "7", "--junit", "report.xml")
    assert (result.code, out_of_budget, junit(desk)) == (1, [7], {"in_order (hero)": ["failure"]})
    assert "Undecided: in_order (hero)\n  The budget ran out." in result.out
    assert desk.sr("prove", "--allow-undecided", "--junit", "report.xml").code == 0
    assert junit(desk) == {"in_order (hero)": ["skipped"]}


def test_running_out_of_budget_is_never_kept(desk):
    write(desk, LOST)
    assert {verdict for *_, verdict in verdicts(desk, "--budget", "1")} == {"undecided"}


def test_junit_has_a_case_for_each_verdict_and_a_broken_one_is_never_allowed(desk):
    write(desk, KEPT, STALE)
    assert desk.sr("prove", "--allow-undecided", "--junit", "report.xml").code == 1
    assert junit(desk) == {"excuse_retires (hero)": ["failure"], "in_order (hero)": [], "in_order (rival)": []}
    assert "& <away>" in ElementTree.parse(desk.root / "report.xml").findtext(".//system-out")


@pytest.mark.parametrize(
    "slip",
    [
        {"never": "farewel"},
        {"before": {"played": ["owns_upp"]}},
        {"before": {"plyed": ["owns_up"]}},
        {"before": needs(culprti="knows_of")},
        {"before": {}},
        {"after": {"played": ["owns_up"]}},
        {"characters": ["heor"]},
        {"charcters": ["hero"]},
    ],
    ids=str,
)
@pytest.mark.parametrize("arguments", [[], ["slipped"], ["--character", "hero"]], ids=str)
def test_a_promise_with_an_error_never_passes(desk, slip, arguments):
    write(desk, KEPT, KEPT | {"id": "slipped"} | slip)
    result = desk.sr("prove", "--allow-undecided", "--junit", "report.xml", "--format", "json", *arguments)
    assert result.code == 1
    assert {each["verdict"] for each in result.json["promises"] if each["id"] == "slipped"} == {"undecided"}
    assert [(each["path"], bool(each["help"])) for each in result.json["errors"]] == [("content/promises.yaml", True)]
    assert ["error"] in junit(desk).values()


@pytest.mark.parametrize(
    "text",
    [
        "lines:\n  - {id: more, text: 'Unclosed",
        "lines: [{id: more, text: Hello., role: pilot, access: [pubic], situation: [routine]}]",
        "lines: [{id: owns_up, text: Twice., role: pilot, access: [public], situation: [routine]}]",
        "promises: [{id: in_order, never: excuse, after: {played: [owns_up]}}]",
        "promises: [{never: excuse, after: {played: [owns_up]}}]",
    ],
)
def test_nothing_is_kept_while_the_content_has_an_error(desk, text):
    write(desk, KEPT)
    desk.write("content/zmore.yaml", text)
    result = desk.sr("prove", "in_order", "--allow-undecided")
    assert (result.code, "Kept" in result.out) == (1, False)
    assert re.match(r"content/\w+.yaml:\d+:\d+: error", result.out)
    assert "kept" not in {each.verdict for each in sr.load(desk.root).prove()}


def test_promises_that_were_taken_for_the_games_own_are_named(desk):
    write(desk, KEPT)
    assert desk.json("prove")["notes"] == []
    desk.write("content/more.yaml", "promises: [{id: typo, nevr: excuse, after: {played: [owns_up]}}]")
    (note,) = desk.json("prove")["notes"]
    assert "content/more.yaml" in note


def test_a_line_that_cannot_be_read_is_not_taken_for_a_lost_goal(desk):
    write(desk, LOST, STALE, more=[line("repeats", access=["pubic"], grants=grants(culprit="knows_details"))])
    found = {name: verdict for name, _, verdict in verdicts(desk)}
    assert found == {"excuse_retires": "broken", "can_end": "undecided"}


def test_an_error_that_cannot_change_the_story_does_not_stop_a_proof(desk):
    write(desk, KEPT)
    desk.write("sr.yaml", "game: {reads: []}")
    assert (desk.sr("lint").code, desk.sr("prove", "--engine", "current").code) == (1, 0)


def test_a_witness_never_replaces_other_work_nor_leaves_its_folder(desk):
    write(desk, *(STALE | {"id": name} for name in ("a/../../b", "a_b", "a.b")))
    for _ in range(2):
        assert desk.sr("prove", "--witness", "found").code == 1
        assert len(list((desk.root / "found").iterdir())) == 2
    mine = next((desk.root / "found").iterdir())
    mine.write_text("# Mine\n")
    assert (desk.sr("prove", "--witness", "found").code, mine.read_text()) == (2, "# Mine\n")


def test_the_hook_judges_only_what_git_tracks(desk):
    hooks = {each["id"]: each for each in YAML().load(REPOSITORY / ".pre-commit-hooks.yaml")}
    arguments = hooks["sr-prove"]["entry"].split()[1:]
    write(desk, KEPT)
    desk.git("init")
    desk.git("add", ".")
    desk.write("content/draft.yaml", {"promises": [STALE]})
    result = desk.sr(*arguments)
    assert (result.code, "content/draft.yaml" in result.err) == (0, True)
    desk.git("add", ".")
    assert desk.sr(*arguments).code == 1


def test_the_api_answers_as_the_command_does(desk):
    write(desk, KEPT, STALE, LOST)
    story = sr.load(desk.root)
    printed = desk.json("prove")["promises"]
    assert [each._asdict() | {"rests_on": list(each.rests_on)} for each in story.prove()] == [
        {key: each[key] for key in sr.PromiseResult._fields} for each in printed
    ]
    assert [each.verdict for each in story.prove("in_order", character="rival")] == ["kept"]
    for refused in ({"ids": "nothing"}, {"budget": 0}, {"character": "nobody"}, {"engine": "other"}):
        with pytest.raises(sr.SrError):
            story.prove(**refused)
