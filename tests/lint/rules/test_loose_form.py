"""Each form is put to the real loader: it refuses or misreads the form, and reads the mended file as sr does."""

import random
import textwrap

import pytest
import yaml
from helpers.project import HERO, as_bytes, facts, line, npc
from helpers.rust import as_the_game_should_read, rust  # noqa: F401

from settled_reach_cli.editing.fixing import fix_all
from settled_reach_cli.lint.runner import lint
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project

SOURCE = "game: {loads: source}\n"
PATH = "content/x.yaml"
HEAD = "- id: x\n  character: hero\n  trigger: time_idle\n"
THOUGHT = HEAD + "  text: Hi.\n"
SPEECH = "- id: x\n  text: Hi.\n  access: [public]\n  situation: [routine]\n"
GATE = "{fact_id: world.a, min_confidence: knows_of}"
FACT = "facts:\n- id: world.c\n  description: C.\n"


def thought(rest):
    return THOUGHT + textwrap.indent(rest, "  ") + "\n"


def gated(rest):
    return thought("prerequisites:\n" + textwrap.indent(rest, "  "))


def other(text):
    return text.replace("id: x", "id: y").replace("Hi.", "Ho.")


# Name: the file, words of the message, and any `defaults` in sr.yaml.
FIXED = {
    "merge": (f"g: &g\n  prerequisites:\n    facts: [{GATE}]\nlines:\n{thought('<<: *g  # keep')}", "ungated"),
    "merge of two": (
        f"a: &a {{priority: 7, tags: [No, 'a: b']}}\nb: &b {{priority: 2, location: bar}}\n"
        f"lines:\n{thought('<<: [*a, *b]')}",
        "drops `<<`",
    ),
    "merge of a line": (
        "- &x {id: x, character: hero, trigger: time_idle, text: Hi.}\n- <<: *x\n  id: y\n  text: Ho.\n",
        "never get this",
    ),
    "merge in gates": (f"g: &g {{facts: [{GATE}]}}\nlines:\n{thought('prerequisites: {<<: *g}')}", "ungated"),
    "merge in place": (thought("<<:\n  priority: 9\n# keep\ntags: [a]"), "`priority`"),
    "merge beside lines": (f"d: &d {{location: bar}}\n<<: *d\nlines:\n{THOUGHT}", "wrong place"),
    "merge in a fact": (f"d: &d {{characters: [hero]}}\n{FACT}  <<: *d\n", "`characters`"),
    "one access": (SPEECH.replace("[public]", "public  # keep") + "  role: pilot\n", "list for `access`"),
    "one situation": (SPEECH.replace("[routine]", "routine") + "  role: pilot\n", "list for `situation`"),
    "one mood": (SPEECH + "  role: pilot\n  mood: 'warm'\n", "list for `mood`"),
    "one topic": (SPEECH + "  role: pilot\n  topic: cargo\n", "list for `topic`"),
    "one tag": (thought("tags: arc"), "list for `tags`"),
    "one fact gate": (gated(f"facts: {GATE}"), "list for `facts`"),
    "one fact gate in rows": (gated("facts:\n  fact_id: world.a  # keep\n  min_confidence: knows_of"), "a list"),
    "one attribute": (gated("entity_attributes: {entity: npc:ada, key: role, value: cook}"), "a list"),
    "one character of a fact": (FACT + "  characters: hero\n", "list for `characters`"),
    "one level of a fact": (FACT + "  typical_confidence: suspects\n", "list for `typical_confidence`"),
    "relationship in brackets": (gated("relationship: [{target: npc:ada, state: known}]"), "not a list"),
    "relationship in rows": (gated("relationship:\n- target: npc:ada  # keep\n  state: known"), "not a list"),
    "no level": (gated("facts: [{fact_id: world.a}]"), "no default `min_confidence`"),
    "no level in rows": (gated("facts:\n  - fact_id: world.a  # keep"), "no default `min_confidence`"),
    "5.0": (thought("priority: 5.0"), "`5.0`"),
    "07": (thought("priority: 07"), "`07`"),
    "alias": (gated("relationship: {target: boss, state: known}"), "`boss` for a stranger"),
    "short name": (gated("entity_attributes: [{entity: 'ada', key: role, value: cook}]"), "`ada` for a stranger"),
    "role of the file's NPC": (f"npc: ada\nlines:\n{SPEECH}{other(SPEECH)}", "nobody would say this line and 1 more"),
    "role of the line's NPC": (SPEECH + "  npc: ada\n", "Ada's role"),
    "role of sr.yaml's NPC": (f"lines:\n{SPEECH}", "Ada's role", "{npc: ada}"),
    "role from sr.yaml": (SPEECH, "nobody would say", "{role: pilot}"),
    "location from sr.yaml": (f"lines:\n{THOUGHT}", "anywhere, not only at `bar`", "{location: bar}"),
    "character from sr.yaml": (THOUGHT.replace("  character: hero\n", ""), "nobody would think", "{character: hero}"),
    "second document": (f"{THOUGHT}--- # keep\n{other(THOUGHT)}", "one document"),
    "empty last document": (f"lines:\n{THOUGHT}---\n", "one document"),
    "empty section": ("lines:\n", "list for `lines`"),
    "emoji as JSON writes it": (HEAD + '  text: "\\ud83d\\ude00"\n', "escape"),
    "escaped slash": (HEAD + '  text: "either\\/or"\n', "escape `\\/`"),
    "tab on an empty row": (THOUGHT + "\t\n", "tab"),
    "tab before a comment": (thought("tags: [a]") + "\t# keep\n", "tab"),
    "tab on an empty row of a block": (HEAD + "  text: >-\n    a\n\t\n    b\n", "tab"),
    "wrapped list": (thought("tags: [a,\nb]"), "right under its key"),
    "old Mac line ends": (THOUGHT.replace("\n", "\r"), "carriage return"),
    "bom": (THOUGHT.encode("utf-8-sig"), "byte-order mark"),
    "bom before a key": (f"location: bar\nlines:\n{THOUGHT}".encode("utf-8-sig"), "first key"),
    "utf-16": (THOUGHT.encode("utf-16"), "not UTF-16"),
}
BY_HAND = {
    "010": (thought("priority: 010"), "`010`"),
    "1e1": (thought("priority: 1e1"), "`1e1`"),
    "tagged hexadecimal": (thought("priority: !!int 0x5"), "whole number"),
    "null": (thought("location: null"), "no `location`"),
    "documents with their own defaults": (f"location: bar\nlines:\n{THOUGHT}---\n{other(THOUGHT)}", "one document"),
    "no relationship": (gated("relationship: []"), "not a list"),
    "one item that another key shares": (thought("location: &here bar\ntags: *here"), "list for `tags`"),
    "a role that is not the NPC's": (f"role: cook\nlines:\n{SPEECH}  npc: ada\n", "the role `cook` would say"),
}
# 0.8 reads these, and 0.9 does not. Name: the file, words of the message, and the mended text, if there is a fix.
ONLY_LATER = {
    "Null": (thought("location: Null"), "no `location`", None),
    "reused anchor": (thought("priority: &a 5\nlocation: &a bar\ntags: [*a, &b y]"), "`&a` is set more", None),
}
UNPARSED_BY_LIBYAML = {
    "question mark first": (thought("tags: [?a]"), "`?a` for syntax", '["?a"]'),
    "colon first": (thought("tags: [a, :b]"), "`:b` for syntax", '[a, ":b"]'),
    "colon and question mark": (thought("tags: [a:?]"), "`a:?` for syntax", '["a:?"]'),
    "separator in plain text": (HEAD + "  text: a\u2028b\n", "line separator", None),
    "separator in a comment": ("# a\u2029b\n" + THOUGHT, "line separator", None),
    "separator before a space": (HEAD + '  text: "a\u2028 b"\n', "line separator", r'"a\u2028 b"'),
    "next line in quotes": (HEAD + '  text: "a\x85b"\n', "line separator", r'"a\u0085b"'),
}
READ = {
    "separator between words in quotes": HEAD + '  text: "a\u2028b"  # c\u2028\n',
    "signs inside words and outside brackets": HEAD + "  text: ?Que :b\n  tags: [a?, npc:ada, '?b']\n",
    "reused anchor that is the last": thought("priority: &a 5\nlocation: &a bar\ntags: [*a]"),
    "reused anchor with no alias": thought("priority: &a 5\nlocation: &a bar\ntags: [&b y, *b]"),
    "Null in quotes": thought("location: 'Null'"),
    "tagged number": thought("priority: !!int 7"),
    **{f"text {word}": HEAD + f"  text: {word}\n" for word in ("No", "22:30", "1.10", "010", "null", "9" * 30)},
    **{f"id {word}": THOUGHT.replace("id: x", f"id: {word}") for word in ("No", "1.10", "010")},
    "YAML alias": f"g: &g {{facts: [{GATE}]}}\nlines:\n{thought('prerequisites: *g')}",
    "keys beside lines": f"role: pilot\nlocation: bar\ncharacter: hero\nlines:\n{THOUGHT}".replace(
        "  character: hero\n", ""
    ),
    "npc with their role": f"npc: ada\nrole: pilot\nlines:\n{SPEECH}",
    "signs in text": HEAD + "  text: 'a <<: b \\/ priority: 5.0, location: null'\n",
    "escaped backslash": HEAD + '  text: "a\\\\/b\tc"\n',
    "merge of notes": f"n: &n {{notes: Softly.}}\nlines:\n{thought('<<: *n')}",
    "loose notes": thought("grants: {fact_id: world.a}\neffects: {mood: {target: boss, mood: warm}}"),
    "one document with markers": f"# Title\n---\n{THOUGHT}...\n",
    "tabs in text and brackets": HEAD + "  tags: [a,\n    \tb]\n  text: |\n    a\n    \tb\n",
    "CRLF": THOUGHT.replace("\n", "\r\n"),
    "hexadecimal": thought("priority: 0x7"),
    "wrapped and indented": thought("tags: [a,\n  b,\n]"),
    "JSON": '[\n{"id": "x", "character": "hero", "trigger": "time_idle", "text": "a\tb", "tags": [\n"a"]}\n]',
}


def write(desk, content, defaults=None, settings=SOURCE):
    desk.bare().story(facts=facts("a"), npcs=[npc("ada", aliases=["boss"])], characters=HERO)
    desk.write("sr.yaml", settings + (f"defaults: {{x.yaml: {defaults}}}" if defaults else ""))
    desk.write(PATH, content.encode() if isinstance(content, str) else content)


def meant(desk):
    project = load_project(read_folder(desk.root))
    assert project.problems == ()
    return as_the_game_should_read(project, PATH)


def conditions(desk):
    return [each._replace(origin=None, when=tuple(each.when)) for each in load_project(read_folder(desk.root)).lines]


@pytest.mark.parametrize("name", [*FIXED, *BY_HAND])
def test_a_form_is_an_error_that_says_what_would_happen_and_is_silent_under_build(desk, name):
    content, words, *defaults = (FIXED | BY_HAND)[name]
    write(desk, content, *defaults)
    (found,) = desk.findings(rule="loose-form")
    assert (found["severity"], found["path"]) == ("error", PATH)
    assert words in found["message"]
    write(desk, content, *defaults, settings="game: {loads: build}\n")
    assert desk.findings(rule="loose-form") == []


@pytest.mark.parametrize("name", FIXED)
def test_the_real_loader_fails_on_a_form_and_reads_the_fixed_file(desk, rust, name):  # noqa: F811
    content, _, *defaults = FIXED[name]
    write(desk, content, *defaults)
    right, before = meant(desk), conditions(desk)
    assert rust.read(PATH) != [right]
    desk.sr("lint", "--fix", "--select", "loose-form")
    assert desk.findings(rule="loose-form") == []
    assert rust.read(PATH) == [right] == [meant(desk)]
    assert [each.when[0] for each in conditions(desk)] == [each.when[0] for each in before]  # still the NPC's own
    assert desk.read(PATH).count("# keep") == str(content).count("# keep")


@pytest.mark.parametrize("name", BY_HAND)
def test_the_real_loader_fails_on_a_form_that_has_no_fix(desk, rust, name):  # noqa: F811
    write(desk, BY_HAND[name][0])
    before = (desk.root / PATH).read_bytes()
    assert rust.read(PATH) != [meant(desk)]
    desk.sr("lint", "--fix", "--select", "loose-form")
    assert (desk.root / PATH).read_bytes() == before


@pytest.mark.parametrize("name", READ)
def test_what_the_real_loader_reads_rightly_is_not_loose(desk, rust, name):  # noqa: F811
    write(desk, READ[name])
    assert rust.read(PATH) == [meant(desk)]
    assert desk.findings(rule="loose-form") == []


@pytest.mark.parametrize("name", [*ONLY_LATER, *UNPARSED_BY_LIBYAML])
def test_what_only_the_later_loader_gets_wrong_is_loose(desk, name):
    content, words, mended = (ONLY_LATER | UNPARSED_BY_LIBYAML)[name]
    write(desk, content)
    before = meant(desk)
    (found,) = desk.findings(rule="loose-form")
    assert words in found["message"]
    desk.sr("lint", "--fix", "--select", "loose-form")
    assert (mended or content) in desk.read(PATH)
    assert (meant(desk), len(desk.findings(rule="loose-form"))) == (before, 0 if mended else 1)


@pytest.mark.parametrize("name", UNPARSED_BY_LIBYAML)
def test_libyaml_of_which_the_later_loader_has_a_port_fails_on_a_form(desk, name):
    def is_read_rightly():
        (right,) = meant(desk)["lines"]
        try:
            (read,) = yaml.load(desk.read(PATH), yaml.CBaseLoader)
        except yaml.YAMLError:
            return False
        return (read["text"], read.get("tags", [])) == (right["text"], right["tags"])

    content, _, mended = UNPARSED_BY_LIBYAML[name]
    write(desk, content)
    assert not is_read_rightly()
    desk.sr("lint", "--fix", "--select", "loose-form")
    assert is_read_rightly() == bool(mended)


def test_the_sample_is_read_rightly_once_fixed(sample, rust):  # noqa: F811
    sample.write("sr.yaml", SOURCE)
    before = [(each.id, each.text, each.gates, each.when[0]) for each in load_project(read_folder(sample.root)).lines]
    assert sample.findings(rule="loose-form")
    sample.sr("lint", "--fix", "--select", "loose-form")
    assert sample.findings(rule="loose-form") == []
    project = load_project(read_folder(sample.root))
    assert [(each.id, each.text, each.gates, each.when[0]) for each in project.lines] == before
    for path in {each.origin.path for each in project.lines if not each.is_monologue}:
        assert rust.read(path) == [as_the_game_should_read(project, path)]


def test_a_merge_is_found_in_a_file_with_a_tab(desk):
    write(desk, f"d: &d {{priority: 9}}\n\t\nlines:\n{thought('<<: *d')}")
    assert [each["line"] for each in desk.findings(rule="loose-form")] == [2, 8]


def test_two_fixes_to_one_gate_take_turns(desk):
    write(desk, gated("facts:\n  fact_id: world.a"))
    desk.sr("lint", "--fix", "--select", "loose-form")
    assert desk.read(PATH) == gated("facts:\n  - fact_id: world.a\n    min_confidence: suspects")


def test_fires_on_one_item_for_a_list(desk, rule):
    desk.bare()
    rule.fires(lines=[line("x", access="public")], says=["`access`", "the player would get nothing"])


def test_quiet_on_registries_and_features(desk, rule):
    desk.bare().write("content/other.yaml", "events: [{id: e, characters: hero}]".encode("utf-16"))
    gates = {"entities": {"entity": "ada"}, "relationship": [{"target": "npc:ada", "state": "known"}] * 2}
    rule.is_quiet(npcs=[npc("ada", aliases="boss")], lines=[line("x", prerequisites=gates)])


@pytest.mark.parametrize(
    ("feature", "content", "mended"),
    [
        ("npc", f"npc: ada\nrole: pilot\nlines:\n{SPEECH}", "  npc: npc:ada\n"),
        ("npc", thought("npc: boss"), "  npc: npc:ada\n"),
        ("once", thought("once: True  # keep"), "once: true  # keep"),
        ("once", thought("once:\n  FALSE"), "  false\n"),
        ("entities", gated("entities: [{entity: npc:ada, seen: TRUE}]"), "seen: true}"),
        ("entities", gated("entities: {entity: boss}"), "[{entity: npc:ada, min_confidence: suspects}]"),
        ("knows_that", gated("knows_that: {npc: ada, fact_id: world.a}"), "[{npc: npc:ada, fact_id: world.a}]"),
    ],
)
def test_a_feature_is_held_to_the_same_forms_once_the_game_reads_it(desk, feature, content, mended):
    write(desk, content)
    assert desk.findings(rule="loose-form") == []
    write(desk, content, settings=f"game: {{reads: [{feature}]}}")
    before = conditions(desk)
    assert {each["severity"] for each in desk.findings(rule="loose-form")} == {"error"}
    desk.sr("lint", "--fix")
    assert mended in desk.read(PATH).replace('"npc:ada"', "npc:ada")
    assert (desk.findings(rule="loose-form"), conditions(desk)) == ([], before)


def test_a_boolean_that_the_game_never_reads_is_not_loose(desk):
    content = thought("once: true\nlie: False\nnotes: 'once: True'") + FACT + "  external: True\n"
    write(desk, f"lines:\n{content}", settings="game: {reads: all}")
    assert desk.findings(rule="loose-form") == []


def test_with_no_game_each_form_is_an_error_and_is_fixed(desk):
    write(desk, thought("tags: a\npriority: 5.0") + other(thought("tags: b")), settings="")
    (desk.root / "sr.yaml").unlink()
    assert [each["severity"] for each in desk.findings(rule="loose-form")] == ["error"] * 3
    assert (desk.sr("lint").code, desk.sr("lint", "--fix").code) == (1, 0)


def test_a_mistake_in_game_is_the_only_error(desk):
    write(desk, thought("tags: a"), settings="game: {loads: biuld}")
    assert [each["path"] for each in desk.findings() if each["severity"] == "error"] == ["sr.yaml"]


def test_the_games_own_forms_are_not_loose(day_one):
    assert day_one.findings(rule="loose-form") == []


def test_no_slip_in_a_loose_file_crashes_the_rule_or_lets_a_fix_change_a_line():
    rolls = random.Random(1)
    slips = ["", "\t", "\u00a0", "\ufeff", "\r", ": ", '"', "[", "&z ", "*g", " # c", "\n", "\n\t", "\n---\n", "!!str "]
    people = {"facts": facts("a"), "npcs": [npc("ada", aliases=["boss"])], "characters": HERO}
    files = {"sr.yaml": SOURCE.encode(), "content/story.yaml": as_bytes(people)}

    def check(project):
        return lint(project, select=["loose-form"])

    def lines(project):
        return [
            (each.id, each.text, each.gates, each.tags, each.priority, each.when.location) for each in project.lines
        ]

    for content, *_ in list(FIXED.values()) * 8:
        if isinstance(content, bytes):
            continue
        at = int(rolls.random() * len(content))
        typed = content[:at] + slips[int(rolls.random() * len(slips))] + content[at + (rolls.random() < 0.3) :]
        files[PATH] = typed.encode()
        report = check(load_project(files))
        fixed = fix_all(files, report, check, None, unsafe=False)
        assert lines(fixed.report.project) == lines(report.project), typed
