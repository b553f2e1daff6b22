"""`never` with a block, `by` and `until`, through the commands."""

import pytest
from helpers.project import facts, grants, line, needs, npc

LEFT, BOTH = {"played": "left"}, {"played": ["left", "right"]}
STORY = {
    "characters": [{"id": "hero"}],
    "facts": facts("clue"),
    "npcs": [npc("ada"), npc("bo")],
    "lines": [line("shared"), line("hers", npc="ada", prerequisites=LEFT)],
    "events": [
        {"id": "left", "prerequisites": {"unless": {"played": "right"}}},
        {"id": "right", "prerequisites": {"unless": LEFT}},
        {"id": "find", "prerequisites": LEFT, "grants": grants(clue="suspects")},
        {"id": "late", "prerequisites": {"played": "right"}},
    ],
}
CLUE = needs(clue="suspects")
CASES = [
    ({"never": BOTH}, "kept", "No playthrough comes to where"),
    ({"never": CLUE}, "broken", "It takes only left and find."),
    ({"never": CLUE, "before": LEFT}, "kept", "before left has played"),
    ({"never": CLUE, "before": {"played": "find"}}, "kept", "before find has played"),
    ({"never": CLUE, "before": {"played": "shared"}}, "broken", "before shared has played"),
    ({"never": CLUE, "after": {"played": "find"}}, "broken", "once find has played"),
    ({"never": CLUE, "after": {"played": "right"}}, "kept", "once right has played"),
    ({"never": {"unless": LEFT}}, "broken", "From the very start"),
    ({"never": "hers", "by": "bo"}, "kept", "has Bo say hers"),
    ({"never": "shared", "by": "bo"}, "broken", "Bo can say shared."),
    ({"never": "hers", "by": "ada", "before": LEFT}, "kept", "has Ada say hers before"),
    ({"never": "hers", "by": "ada", "after": LEFT}, "broken", "Ada can still say hers"),
    ({"can_always": CLUE, "until": {"played": "right"}}, "kept", "until right has played"),
    ({"can_always": CLUE, "until": {"played": "late"}}, "broken", "After right"),
]


def write(desk, promise):
    desk.write("sr.yaml", {})
    desk.write("content/story.yaml", STORY)
    desk.write("content/promises.yaml", {"promises": [{"id": "p", **promise}]})


@pytest.mark.parametrize(("promise", "verdict", "words"), CASES)
def test_the_proof_and_the_playtest_agree(desk, promise, verdict, words):
    write(desk, promise)
    (proof,) = desk.sr("prove", "p", "--format", "json").json["promises"]
    assert (proof["verdict"], words in proof["reason"]) == (verdict, True), proof["reason"]
    assert desk.sr("prove", "p").code == (verdict == "broken")
    played = desk.sr("playtest", "--runs", "20", "--save", "runs")
    assert played.code == (verdict == "broken" and "never" in promise)
    assert "None" not in played.out
    assert desk.sr("play", "runs").code == 0


@pytest.mark.parametrize(
    ("promise", "rule"),
    [
        ({"never": "left", "by": "ada"}, "schema"),
        ({"never": "shared", "by": "nobody"}, "unknown-npc"),
        ({"never": {"played": "lfet"}}, "unknown-id"),
        ({"never": "lfet", "before": LEFT}, "unknown-id"),
        ({"can_always": CLUE, "until": {"played": "lfet"}}, "unknown-id"),
    ],
)
def test_a_wrong_name_is_an_error_and_is_never_kept(desk, promise, rule):
    write(desk, promise)
    assert [each["severity"] for each in desk.findings(rule=rule)] == ["error"]
    assert [each["verdict"] for each in desk.sr("prove", "p", "--format", "json").json["promises"]] == ["undecided"]


@pytest.mark.parametrize("promise", [{"never": BOTH}, {"can_always": CLUE, "until": LEFT}])
def test_rename_reaches_each_block(desk, promise):
    write(desk, promise)
    assert desk.sr("rename", "left", "port").code == 0
    assert '"port"' in desk.read("content/promises.yaml")
