import json
from collections import Counter

import pytest
from helpers.project import HERO, facts, line, npc

from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project

KEYS = "id: a\ntext: Hi.\naccess: [public, hostile]\nsituation: routine"
FLOW = "{" + KEYS.replace("\n", ", ") + ", npc: ada}"


def item(dash="  - ", more="\nnpc: ada"):
    return dash + (KEYS + more).replace("\n", "\n" + " " * len(dash)) + "\n"


SHAPES = {
    "plain": "lines:\n" + item(),
    "bare list": item("- "),
    "no indentation": "lines:\n" + item("- "),
    "wide indentation": "lines:\n" + item("    -   "),
    "dash alone": "lines:\n  -\n" + item("    "),
    "lines not last": "lines:\n" + item(more="") + "\n# Who speaks.\nnpc: ada\n",
    "comments": "lines:  # all\n  # - first\n" + item(more="\nnpc: ada # last\n# mood: warm") + "# End.\n",
    "block last": "lines:\n" + item(more="\nnpc: ada\nnotes: |\n  Slowly.\n  # Still notes.") + "\n\nevents: []\n",
    "block and no last newline": "lines:\n" + item(more="\nnpc: ada\nnotes: >\n  Slowly.").rstrip(),
    "alias last": "held: &who ada\nlines: &all\n" + item(more="\nnpc: *who"),
    "CRLF and no last newline": ("lines:\n" + item()).rstrip().replace("\n", "\r\n"),
    "flow items": f"lines:\n  - {FLOW}\n",
    "flow list": f"lines: [{FLOW}]  # all\n",
    "flow list with a last comma": f"lines: [\n  {FLOW},  # first\n]\n",
    "JSON": json.dumps({"lines": [line("a", npc="ada", access=["public", "hostile"])]}, indent=2),
    "documents": "events: []\n---\nlines:\n" + item() + "...\n---\nevents: []\n",
}


@pytest.fixture
def cast(desk):
    people = [npc("ada", tier=1, locations=["dock"])]
    desk.story(npcs=people, characters=HERO, facts=facts("gate"))
    desk.write("sr.yaml", "engine: intended")
    return desk


def rules(desk):
    return Counter(each["rule"] for each in desk.findings())


def only_added_to(old, new):
    at = next((index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), len(old))
    return new.endswith(old[at:])


@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_greetings_join_the_npcs_file_whatever_its_shape(cast, text):
    cast.write("content/ada.yaml", text.encode())
    assert rules(cast) == {"missing-greeting": 1}
    assert cast.json("new", "greetings", "--npc", "ada")["files"] == ["content/ada.yaml"]
    after = cast.read("content/ada.yaml")
    assert only_added_to(text, after)
    assert after.count("\r\n") in (0, after.count("\n"))
    assert rules(cast) == {"unwritten": 4}


def test_only_missing_greetings_are_added_and_only_once(cast):
    cast.write("content/ada.yaml", {"lines": [line("ada_greet_authority", situation=["greeting"])]})
    added = cast.json("new", "greetings", "--npc", "ada")["added"]
    names = ["ada_greet_established", "ada_greet_authority_2", "ada_greet_post_confrontation"]
    assert [each["id"] for each in added] == names
    rows = cast.read("content/ada.yaml").splitlines()
    assert all(each["id"] in rows[each["line"] - 1] for each in added)
    assert json.loads(cast.read("content/ada.yaml"))
    before = read_folder(cast.root)
    assert "already has all four" in cast.sr("new", "greetings", "--npc", "ada").out
    assert read_folder(cast.root) == before


@pytest.mark.parametrize(
    "text",
    [
        "",
        "character: hero\nlines:\n" + item(),
        f"held: &all [{FLOW}]\nlines: *all\n",
        "lines:\n" + item(more="\nnpc: ada\nnotes: |+\n  Kept.") + "\n\n\n",
    ],
    ids=["no lines", "for one character", "an alias", "blank rows that count"],
)
def test_a_file_that_does_not_suit_is_left_for_a_new_one(cast, text):
    cast.write("content/ada.yaml", text.encode())
    assert cast.json("new", "greetings", "--npc", "ada")["files"] == ["content/ada-greetings.yaml"]
    assert cast.read("content/ada.yaml") == text
    assert rules(cast)["unwritten"] == 4


def test_greetings_are_not_given_to_others_of_the_role(desk):
    desk.story(npcs=[npc("ada"), npc("bo")])
    desk.write("content/pilots.yaml", "role: pilot\nlines:\n" + item(more=""))
    desk.json("new", "greetings", "--npc", "ada")
    assert [each.when.npc for each in load_project(read_folder(desk.root)).lines] == [None, *["npc:ada"] * 4]


def test_with_no_registry_they_use_only_the_games_keys(desk):
    desk.write("content/ada.yaml", item("- ", "\nrole: pilot\nlocation: dock"))
    assert len(desk.json("new", "greetings", "--npc", "ada")["added"]) == 4
    lines = load_project(read_folder(desk.root)).lines
    assert {(each.when.npc, each.when.role, each.when.location) for each in lines} == {(None, "pilot", "dock")}


def test_a_line_that_cannot_be_read_may_be_the_greeting(cast):
    cast.write("content/ada.yaml", {"lines": [line("a", npc="ada", situation=["greting"])]})
    result = cast.sr("new", "greetings", "--npc", "ada")
    assert (result.code, "cannot be read" in result.err) == (2, True)


@pytest.mark.parametrize("text", ["facts:\n", "facts: []", "facts:\n- {id: social.a, description: A.}\n"])
def test_a_fact_joins_its_category_and_warns_until_it_is_described(cast, text):
    cast.write("fact-catalog/social.yaml", text)
    before = rules(cast)
    assert cast.json("new", "fact", "social.fog")["files"] == ["fact-catalog/social.yaml"]
    assert rules(cast) - before == {"unwritten": 1}
    cast.edit("fact-catalog/social.yaml", "TODO: ", "")
    assert rules(cast) == before


def test_a_new_category_gets_its_own_file(cast):
    cast.json("new", "fact", "social.fog", "--description", 'Bay #4: "fog".')
    fact = load_project(read_folder(cast.root)).fact("social.fog")
    assert (fact.origin.path, fact.description) == ("fact-catalog/social.yaml", 'Bay #4: "fog".')


def test_the_bundled_catalog_is_copied_in_first(desk):
    desk.story(lines=[line("a")])
    assert "Copied the bundled catalog" in desk.sr("new", "fact", "world.fog").out
    assert set(load_project(read_folder(desk.root)).facts) == {*load_project({}).facts, "world.fog"}


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("contraband.ring_exists", "already exists"),
        ("fog", "snake_case"),
        ("progress.a", "game's own"),
        ("x.a", "category"),
    ],
)
def test_a_bad_id_writes_nothing(desk, name, why):
    desk.story(lines=[line("a")])
    result = desk.sr("new", "fact", name)
    assert (result.code, why in result.err) == (2, True)
    assert not (desk.root / "fact-catalog").exists()


def test_only_a_placeholder_is_unwritten(desk):
    texts = ["TODO", "TODO: later", "TODO EL MUNDO: fuera.", "My TODO: list.", "Todo: bien."]
    desk.story(lines=[line(f"l{number}", text=text) for number, text in enumerate(texts)])
    assert [each["line_id"] for each in desk.findings(rule="unwritten")] == ["l0", "l1"]
