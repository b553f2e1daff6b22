"""What `sr diff` says of promises."""

import pytest
from helpers.project import Desk, facts, grants, line, needs, npc

from settled_reach_cli.analysis.promises import PromiseVerdict, prove_promises

NOT_EARLY = {"id": "not_early", "never": "ending", "before": needs(clue="suspects"), "description": "Clue *first*."}
FINISH = {"id": "finish", "can_always": {"played": "ending"}}


def mystery(gated=True, promises=(NOT_EARLY, FINISH), rival_knows=False, chat="Hello."):
    ending = line("ending", **({"prerequisites": needs(clue="suspects")} if gated else {}))
    return {
        "facts": facts("clue"),
        "npcs": [npc("ada")],
        "characters": [{"id": "hero"}, {"id": "rival", "knows": {"world.clue": "suspects"} if rival_knows else {}}],
        "lines": [line("clue", grants=grants(clue="knows_of")), ending, line("chat", text=chat)],
        **({"promises": list(promises)} if promises else {}),
    }


@pytest.fixture
def diff(desk):
    def run(old, new, form="json"):
        Desk(desk.root / "old").story(**old)
        desk.story(**new)
        return desk.sr("diff", "old", "--format", form)

    return run


def verdicts(result):
    return [(each["character"], each["before"], each["after"]) for each in result.json["promises"]]


def test_a_broken_promise_fails_the_change_and_has_a_witness(desk, diff):
    result = diff(mystery(), mystery(gated=False))
    assert (result.code, result.json["passed"], result.json["broken_promises"]) == (1, False, ["not_early"])
    assert verdicts(result) == [("hero", "kept", "broken"), ("rival", "kept", "broken")]
    assert desk.sr("play", desk.write("witness.yaml", result.json["promises"][0]["witness"])).code == 0


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_it_leads_with_the_broken_promise(diff, form):
    said = diff(mystery(), mystery(gated=False), form).out
    assert said.index("Broken promises (1)") < said.index("Shortcuts (1)") < said.index("Otherwise edited (1)")
    assert "1 promise is newly broken" in said
    assert ("Clue \\*first\\*." if form == "markdown" else "Clue *first*.") in said


def test_one_that_was_broken_already_does_not_fail_the_change(diff):
    result = diff(mystery(gated=False), mystery(gated=False, promises=[NOT_EARLY]))
    assert (result.code, result.json["broken_promises"]) == (0, [])
    assert result.json["other_changes"] == [{"kind": "promise", "id": "finish", "keys": [], "change": "removed"}]


def test_one_that_breaks_for_a_second_character_does(diff):
    result = diff(mystery(gated=False, rival_knows=True), mystery(gated=False))
    assert (result.code, verdicts(result)) == (1, [("rival", "kept", "broken")])


def test_a_new_promise_fails_the_change_only_if_it_is_broken(diff):
    result = diff(mystery(gated=False, promises=()), mystery(gated=False))
    assert (result.code, result.json["broken_promises"], verdicts(result)[0]) == (
        1,
        ["not_early"],
        ("hero", None, "broken"),
    )
    assert diff(mystery(promises=()), mystery()).code == 0


def test_an_edited_promise_is_held_to_its_old_words_on_the_old_side(diff):
    stricter = NOT_EARLY | {"before": {"played": "chat"}}
    result = diff(mystery(), mystery(promises=[stricter, FINISH]))
    assert result.json["other_changes"] == [{"kind": "promise", "id": "not_early", "keys": ["before"]}]
    assert verdicts(result)[0] == ("hero", "kept", "broken")


def test_a_promise_that_became_undecided_is_said_but_does_not_fail(diff, monkeypatch):
    def out_of_budget_once_ungated(analysis, promises=None):
        is_hard = not analysis.project.line("ending").gates
        for proof in prove_promises(analysis, promises):
            yield proof._replace(verdict=PromiseVerdict.UNDECIDED, witness=None) if is_hard else proof

    monkeypatch.setattr("settled_reach_cli.analysis.diff.compare.prove_promises", out_of_budget_once_ungated)
    result = diff(mystery(), mystery(gated=False))
    assert (result.code, result.json["undecided_promises"]) == (0, ["not_early", "finish"])
    assert "2 promises are newly undecided" in diff(mystery(), mystery(gated=False), "text").out
    assert diff(mystery(gated=False), mystery(gated=False, rival_knows=True)).json["undecided_promises"] == []


def test_rewording_proves_no_promise(diff, monkeypatch):
    monkeypatch.delattr("settled_reach_cli.analysis.diff.compare.prove_promises")
    assert diff(mystery(), mystery(chat="Good day.")).json["reworded"] == ["chat"]
