"""One slip in a reply, a variable or a time is one finding, at its place, with its cure."""

import pytest

from settled_reach_cli.loading.read.file import read_file
from settled_reach_cli.model.config import Config

PATH = "content/story.yaml"
STORY = """\
npc: ada
npcs:
  - {id: "npc:ada", name: Ada, role: pilot, prerequisites: {variables: {variable: mood_of_ada, at_most: 1}}}
  - {id: "npc:bram", name: Bram, role: cook}
characters: [{id: hero}]
variables:
  - {id: times_asked, range: [0, 3]}
  - {id: mood_of_ada, range: [0, 2]}
  - {id: sluice, states: [shut, open], start: shut}
events:
  - id: flush
    automatic: true
    prerequisites: {since: {played: hello, at_least: 20}}
    effects: {variables: {variable: sluice, set: open}}
  - {id: dive, location: tank, cooldown: 5}
promises:
  - {id: kept, never: tells, before: {variables: [{variable: times_asked, is: [2, 3]}]}}
lines:
  - {id: hello, text: Hello., access: [public], situation: [routine], weight: 2}
  - {id: soup, npc: bram, text: Soup., access: [public], situation: [routine]}
  - {id: idle, text: Hm., character: hero, trigger: time_idle}
  - id: ask
    speaker: player
    text: Where?
    access: [public]
    situation: [routine]
    effects: {variables: [{variable: times_asked, add: 1}]}
  - {id: shrugs, replies_to: ask, text: Somewhere.}
  - id: tells
    replies_to: [ask]
    priority: 6
    text: Down.
    prerequisites: {variables: [{variable: times_asked, at_least: 2}]}
  - {id: thanks, speaker: player, replies_to: tells, text: Thanks.}
  - {id: bye, replies_to: thanks, text: Bye., prerequisites: {any_of: [{variables: {variable: sluice, is: open}}]}}
scenario: a-day
steps:
  - set: {variables: {times_asked: 1}}
  - event: dive
    thought: [idle]
  - expect: {variables: {sluice: shut}}
"""
SLIPS = [
    ("times_asked, at_least", "times_askd, at_least", "unknown-id", "times_askd", "`times_asked`?"),
    ("times_asked, add", "times_askd, add", "unknown-id", "times_askd", "`times_asked`?"),
    ("times_asked, is", "times_askd, is", "unknown-id", "times_askd", "`times_asked`?"),
    ("{times_asked: 1", "{times_askd: 1", "unknown-id", "times_askd", "`times_asked`?"),
    ("mood_of_ada, at", "zzz, at", "unknown-id", "zzz", "Declare it"),
    ("at_least: 2}]", "at_least: 4}]", "schema", "4", "from 0 to 3"),
    ("at_least: 2}]", "at_least: 2, at_most: 1}]", "schema", "{variable", "No value"),
    (", at_least: 2}]", "}]", "schema", "{variable", "`at_most`"),
    ("at_least: 2}]", "max: 2}]", "unknown-key", "max", "at_most"),
    ("at_most: 1", "at_most: 7", "schema", "7", "from 0 to 2"),
    ("[2, 3]", "[2, 9]", "schema", "9", "from 0 to 3"),
    ("is: open", "is: opne", "schema", "opne", "`open`?"),
    ("is: open", "at_least: 1", "schema", "at_least", "`is:`"),
    ("variable: sluice, is: open", "sluice: open", "unknown-key", "sluice", "{variable: sluice, is: ...}"),
    ("set: open", "set: opne", "schema", "opne", "`open`?"),
    ("set: open", "add: 1", "schema", "add", "`set:`"),
    (", add: 1", "", "schema", "{variable", "`add` or `set`"),
    ("add: 1", "add: 1, set: 2", "schema", "{variable", "Keep one"),
    ("start: shut", "start: ajar", "schema", "ajar", "no state"),
    ("[0, 3]", "[3, 0]", "schema", "[3, 0]", "`[0, 3]`"),
    ("[0, 3]", "0..3", "schema", "0..3", "list"),
    ("variables:\n", "varaibles:\n", "unknown-key", "varaibles", "`variables"),
    ("variables:\n", "counters:\n", "unknown-key", "counters", "`variables"),
    ("range: [0, 3]}", "range: [0, 3}", "yaml-syntax", "", ""),
    ("{times_asked: 1", "{times_asked: 5", "schema", "5", "from 0 to 3"),
    ("{sluice: shut", "{sluice: shot", "schema", "shot", "`shut`?"),
    ("event: dive", "event: flush", "schema", "flush", "automatic"),
    (", at_least: 20", "", "schema", "{played", "`at_least` or `under`"),
    ("at_least: 20", "at_least: 20, under: 20", "schema", "{played", "greater"),
    ("at_least: 20", "at_least: -1", "schema", "-1", "at least 0"),
    ("played: hello", "played: helo", "unknown-id", "helo", "`hello`?"),
    ("cooldown: 5", "cooldown: -5", "schema", "-5", "at least 0"),
    ("weight: 2", "weight: 0", "schema", "0", "at least 1"),
    ("text: Thanks.", "text: Thanks., priority: 7", "schema", "priority", "does nothing"),
    ("text: Thanks.", "text: Thanks., weight: 7", "schema", "weight", "does nothing"),
    ("[ask]", "[aks]", "unknown-id", "aks", "`ask`?"),
    ("[ask]", "[dive]", "unknown-id", "dive", "an event"),
    ("[ask]", "[hello]", "schema", "hello", "`speaker: player`"),
    ("[ask]", "[idle]", "schema", "idle", "a thought"),
    ("replies_to: tells", "replies_to: ask", "schema", "ask", "is an option"),
    ("replies_to: tells", "replies_to: soup", "schema", "soup", "Bram"),
    ("replies_to: [ask]", "reply_to: [ask]", "unknown-key", "reply_to", "`replies_to"),
    ("replies_to: [ask]", "replies_too: [ask]", "unknown-key", "replies_too", "`replies_to"),
    ("priority: 6", "next: thanks", "unknown-key", "next", "`replies_to: ID`"),
    ("priority: 6", "goto: thanks", "unknown-key", "goto", "`replies_to: ID`"),
    ("priority: 6", "choices: [thanks]", "unknown-key", "choices", "`speaker: player`"),
    ("priority: 6", "counter: 1", "unknown-key", "counter", "add: 1"),
    ("priority: 6", "if: x", "unknown-key", "if", "`prerequisites`"),
    ("cooldown: 5", "timer: 5", "unknown-key", "timer", "`since:"),
    ("text: Where?", "text: What it is: where?", "text-misread", "", ""),
]


def findings(desk, text):
    desk.write(PATH, text)
    return desk.findings()


def test_the_story_is_clean(desk):
    assert findings(desk, STORY) == []


@pytest.mark.parametrize(("old", "new", "rule", "marked", "says"), SLIPS, ids=[f"{x[0]}>{x[1]}" for x in SLIPS])
def test_one_slip_is_one_error(desk, old, new, rule, marked, says):
    text = STORY.replace(old, new, 1)
    found = findings(desk, text)
    assert [(each["rule"], each["severity"]) for each in found] == [(rule, "error")], found
    assert text.splitlines()[found[0]["line"] - 1][found[0]["column"] - 1 :].startswith(marked)
    assert says in f"{found[0]['message']} {found[0]['help']}"


def test_a_variable_that_is_given_twice_is_reported_only_as_that(desk):
    found = findings(desk, STORY.replace("variables:\n", "variables:\n  - {id: times_asked, range: [0, 1]}\n", 1))
    assert [each["rule"] for each in found] == ["duplicate-id"] * 2


def test_a_line_that_replies_to_nothing_still_needs_access_and_a_situation(desk):
    found = findings(desk, STORY.replace("replies_to: ask, ", ""))
    assert sorted(each["message"] for each in found) == ["This line has no `access`.", "This line has no `situation`."]


def test_a_reply_that_always_loses_is_shadowed(desk):
    found = findings(
        desk, STORY.replace("Somewhere.}", "Somewhere.}\n  - {id: x, replies_to: ask, priority: 1, text: No.}")
    )
    assert [(each["rule"], each["line_id"]) for each in found] == [("shadowed-line", "x")]


def test_a_line_that_always_loses_is_shadowed_unless_the_other_has_a_cooldown(desk):
    text = STORY.replace("weight: 2}", "priority: 6}\n  - {id: x, text: No., access: [public], situation: [routine]}")
    assert [(each["rule"], each["line_id"]) for each in findings(desk, text)] == [("shadowed-line", "x")]
    assert findings(desk, text.replace("priority: 6}", "priority: 6, cooldown: 5}")) == []


def test_the_same_words_may_answer_two_questions_but_not_one_twice(desk):
    again = "Somewhere.}\n  - {id: x, replies_to: %s, text: Somewhere.}"
    assert findings(desk, STORY.replace("Somewhere.}", again % "thanks")) == []
    assert [each["rule"] for each in findings(desk, STORY.replace("Somewhere.}", again % "ask"))] == ["duplicate-text"]


def test_a_fact_that_only_an_npcs_prerequisites_name_is_used_and_checked(desk):
    text = STORY.replace("role: cook", "role: cook, prerequisites: {facts: {fact_id: world.a, min_confidence: direct}}")
    found = findings(desk, text + "facts: [{id: world.a, description: A., external: true}]\n")
    assert [each["rule"] for each in found] == ["direct-gate"]
    assert desk.findings(rule="unused-fact") == []


@pytest.mark.parametrize(("shut", "opened"), [("false", "true"), ("1", "2"), ("no", "yes"), ("0.5", "1.5")])
def test_a_state_may_look_like_a_number_or_a_boolean(desk, shut, opened):
    assert findings(desk, STORY.replace("shut", shut).replace("open", opened)) == []


@pytest.mark.parametrize(
    "text",
    [
        "variables: {speed: 3}\n",
        "variables: []\n",
        "variables: [{id: speed, description: How fast}]\n",
        "variables: [{id: speed, description: How fast, default: 3}]\n",
        "variables: {speed: 3}\nnpcs: [{id: rat}]\n",
        "variables: {speed: [3}\n",
        "weapons: [{id: bow, range: [1, 9]}]\n",
        "events: [{id: rain, location: dock, weight: 2}]\n",
        "items: [{id: key, location: dock, grants: [{fact_id: world.a}]}]\n",
    ],
)
def test_another_tools_file_is_still_passed_over(text):
    assert read_file(PATH, text.encode(), Config()).is_foreign


@pytest.mark.parametrize("text", [STORY, "variables: [{id: a, states: [x]}]\n", "variables: []\n" + "lines: []\n"])
def test_both_readers_agree(text):
    fast, slow = (read_file(PATH, text.encode(), Config(), only_slow) for only_slow in (False, True))
    assert (fast.documents, fast.is_foreign, fast.file.names) == (
        slow.documents,
        slow.is_foreign,
        slow.file.names,
    )


@pytest.mark.parametrize("anchors", ["{usual: &usual [public]}", "[&usual [public]]"])
def test_anchors_may_be_kept_under_variables(desk, anchors):
    text = f"variables: {anchors}\nlines: [{{id: a, role: pilot, text: Hi., access: *usual, situation: [routine]}}]\n"
    assert findings(desk, text) == []


@pytest.mark.parametrize("key", ["replies_to", "variables", "since", "cooldown", "automatic", "weight"])
def test_one_of_these_keys_cannot_be_the_games_own(desk, key):
    desk.write("sr.yaml", f"extra_keys: [{key}]\n")
    (found,) = findings(desk, STORY)
    assert (found["path"], found["severity"]) == ("sr.yaml", "error")
    assert "Take it out of `extra_keys`" in found["help"]


@pytest.mark.parametrize("old", ["times_asked", "mood_of_ada", "sluice", "hello", "tells", "idle", "thanks"])
def test_rename_follows_every_use(desk, old):
    desk.write(PATH, STORY)
    assert desk.sr("rename", old, "other").code == 0
    assert desk.read(PATH) == STORY.replace(f" {old}", " other").replace(f"{{{old}", "{other").replace(
        f"[{old}", "[other"
    )


def test_a_variable_cannot_take_another_variables_name(desk):
    desk.write(PATH, STORY)
    assert desk.sr("rename", "sluice", "times_asked").code == 2
    assert desk.read(PATH) == STORY


def test_nothing_is_said_to_be_heard_from_someone_who_is_away(desk):
    desk.write("sr.yaml", "engine: current\n")
    text = STORY.replace(
        "Hello., access: [public], situation: [routine]", "Hello., access: [public], situation: [greeting]"
    )
    for gate, is_there in (("at_most: 1", True), ("at_least: 1", False)):
        desk.write(PATH, text.replace("at_most: 1", gate).replace("[0, 2]", "[0, 2], external: true"))
        (found,) = desk.findings(rule="dormant-greeting")
        assert ("the player hears" in found["message"]) == is_there
