"""Reading nested blocks and promises, and what is said of mistakes in them."""

import pytest
from helpers.project import HERO, READS_ALL, facts, line, needs, npc

from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project

PATH = "content/more.yaml"
GATED = "lines:\n  - id: x\n    text: X.\n    role: pilot\n    access: [public]\n    situation: [routine]\n"


@pytest.fixture
def desk(desk):
    desk.write("sr.yaml", READS_ALL)
    desk.story(
        facts=facts("a", "b", external=True),
        npcs=[npc("ada")],
        characters=[*HERO, {"id": "rival"}],
        events=[{"id": "bell"}],
        lines=[line("hello")],
    )
    return desk


def project_of(desk):
    return load_project(read_folder(desk.root))


def the_finding(desk, marked):
    """The one finding of a file, which must start at the `‸`."""
    desk.write(PATH, marked.replace("‸", ""))
    [found] = desk.findings()
    before = marked.partition("‸")[0]
    assert (found["line"], found["column"]) == (before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1)
    return found


def test_promises_load(desk):
    desk.write(
        PATH,
        """
        promises:
          - {id: one, characters: rival, can_always: {played: bell}, description: It rings.}
          - {id: two, never: [hello, bell], before: {relationship: {target: ada, state: known}}}
          - {id: three, never: hello, after: {unless: {played: bell}}}
        """,
    )
    assert desk.findings() == []
    one, two, three = project_of(desk).promises.values()
    assert (one.characters, one.description, one.can_always[0].items) == (("rival",), "It rings.", ("bell",))
    assert (two.never, two.before[0].npcs, two.after) == (("hello", "bell"), ("npc:ada",), None)
    assert three.after[0].key == "unless"


@pytest.mark.parametrize(
    ("block", "rule", "words"),
    [
        ("{played: ‸helo}", "unknown-id", "Did you mean `hello`?"),
        ("{unless: [{played: bell}, {played: [hello, ‸bel]}]}", "unknown-id", "Did you mean `bell`?"),
        ("{played: ‸world.a}", "unknown-id", "facts: [{fact_id: world.a}]"),
        ("{any_of: [{played: bell}, {unless: {facts: {fact_id: ‸world.aa}}}]}", "unknown-fact", "world.a"),
        ("{unless: {relationship: {target: ‸adda, state: known}}}", "unknown-npc", "ada"),
        ("{unless: {entity_attributes: {entity: ada, key: ‸factin, value: v}}}", "unknown-attribute", "faction"),
        ("{unless: {any_of: [{facts: {fact_id: world.a, min_confidence: ‸knows_off}}]}}", "schema", "knows_of"),
        ("{unless: ‸{}}", "schema", "Give it a value"),
        ("{unless: ‸[]}", "schema", "Give it a value"),
        ("{unless: {facts: ‸[]}}", "schema", "Give it a value"),
        ("{any_of: ‸[]}", "schema", "Give it a value"),
        ("{any_of: [{played: bell}, ‸{}]}", "schema", "Give it a value"),
        ("{any_of: ‸{played: bell, facts: {fact_id: world.a}}}", "schema", "Start each item with"),
        ("{unless: ‸hello}", "schema", "{played: hello}"),
        ("{unless: ‸world.a}", "schema", "{facts: [{fact_id: world.a}]}"),
        ("{unless: {‸knows: world.a}}", "unknown-key", "facts: [{fact_id: world.a, min_confidence: knows_of}]"),
        ("{‸anyOf: [{played: bell}]}", "unknown-key", "Did you mean `any_of`?"),
        ("{unless: {‸fact: {fact_id: world.a}}}", "unknown-key", "Did you mean `facts`?"),
    ],
)
@pytest.mark.parametrize(
    "holder",
    [GATED + "    prerequisites: ", "events:\n- id: e\n  prerequisites: ", "promises:\n- id: p\n  can_always: "],
)
def test_a_mistake_in_a_block_is_one_finding_at_its_place(desk, holder, block, rule, words):
    found = the_finding(desk, holder + block + "\n")
    assert found["rule"] == rule
    assert words in found["help"]


@pytest.mark.parametrize(
    ("block", "words"),
    [
        *((f"{{‸{key}: x}}", "`unless: {facts:") for key in ("not", "not_facts", "no_facts", "until", "notFacts")),
        *((f"{{‸{key}: x}}", "`any_of: [") for key in ("or", "either", "one_of", "any_facts")),
        ("{‸not_played: x}", "`unless: {played:"),
        ("{‸not_relationship: x}", "`unless: {relationship:"),
        ("{‸after: x}", "`played: ["),
        ("{‸all_of: x}", "side by side"),
        ("{any_of: [{‸not: x}]}", "`unless: {"),
        ("{facts: [{fact_id: world.a, ‸max_confidence: suspects}]}", "`unless: {"),
        ("{}\n    ‸until: x", "Under `prerequisites`, write `unless"),
    ],
)
def test_other_words_for_not_and_or_are_met_with_the_right_form(desk, block, words):
    found = the_finding(desk, f"{GATED}    prerequisites: {block}\n")
    assert words in found["help"]
    assert "Did you mean" not in found["help"]
    before = desk.read(PATH)
    desk.sr("lint", "--fix", "--unsafe-fixes")
    assert desk.read(PATH) == before


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("{id: p, ‸never: hello}", "no `before` or `after`"),
        ("{id: p, never: hello, after: {played: bell}, ‸before: {played: bell}}", "both `before` and `after`"),
        ("{id: p, never: hello, ‸can_always: {played: bell}}", "both `never` and `can_always`"),
        ("{id: p, can_always: {played: bell}, ‸after: {played: bell}}", "goes with `never`"),
        ("{id: ‸p, before: {played: bell}}", "promises nothing"),
        ("{id: p, can_always: ‸{}}", "nothing in it"),
        ("{id: p, never: ‸[], after: {played: bell}}", "nothing in it"),
        ("‸{can_always: {played: bell}}", "no `id`"),
        ("{id: p, never: hello, ‸until: {played: bell}}", "`until` goes with `can_always`"),
        ("{id: p, never: {played: bell}, ‸by: ada}", "Nobody says a block"),
        ("{id: p, can_always: {played: bell}, ‸by: ada}", "Nobody says a block"),
        ("{id: p, never: ‸{}}", "nothing in it"),
        ("{id: p, never: {‸playd: bell}}", "`playd` is not a key"),
        ("{id: p, can_always: {played: bell}, until: ‸{}}", "nothing in it"),
    ],
)
@pytest.mark.parametrize("is_first", [True, False])
def test_a_broken_promise_is_reported_and_stays_unread(desk, entry, words, is_first):
    entries = [entry, "{id: sound, can_always: {played: hello}}"][:: 1 if is_first else -1]
    found = the_finding(desk, "promises:\n" + "".join(f"  - {each}\n" for each in entries))
    assert words in found["message"]
    project = project_of(desk)
    assert list(project.promises) == ["sound"]
    assert [(each.section, each.gives) for each in project.unread] == [("promises", frozenset())]


def test_a_promise_that_does_not_parse_stays_unread(desk):
    desk.write(PATH, "promises:\n  - id: p\n    never: [hello\n    after: {played: bell}\n")
    assert [each["rule"] for each in desk.findings()] == ["yaml-syntax"]
    assert "promises" in [each.section for each in project_of(desk).unread]


def test_a_promise_names_only_what_exists(desk):
    assert the_finding(desk, "promises: [{id: p, never: [bell, ‸helo], after: {played: bell}}]")["rule"] == "unknown-id"
    assert "rival" in the_finding(desk, "promises: [{id: p, characters: ‸rivl, can_always: {played: bell}}]")["help"]


def test_two_promises_of_one_id(desk):
    desk.write(PATH, "promises:\n" + "  - {id: p, can_always: {played: bell}}\n" * 2)
    assert [(each["rule"], each["line"]) for each in desk.findings()] == [("duplicate-id", 2), ("duplicate-id", 3)]
    assert [(each.section, each.id) for each in project_of(desk).unread] == [("promises", "p")]


@pytest.mark.parametrize(
    "text",
    [
        "promises:\n  - {id: oath, description: An oath.}\n",
        "promises:\n  - {id: oath, giver: ada, reward: 5}\n",
        "promises: [oath, vow]\n",
        "premises:\n  - {id: shop, description: A shop.}\n",
        "promises:\n  - {id: oath, giver: [ada\n",
    ],
)
def test_another_tools_promises_are_not_ours(desk, text):
    desk.write(PATH, text)
    assert [each["rule"] for each in desk.findings()] == ["unrecognised-file"]
    assert project_of(desk).unread == ()


def test_promises_beside_lines_are_ours(desk):
    assert "promises nothing" in the_finding(desk, GATED + "promises:\n  - {id: ‸oath}\n")["message"]


@pytest.mark.parametrize("key", ["unless", "any_of", "played", "promises", "prerequisites", "once", "min_confidence"])
def test_one_of_our_keys_in_extra_keys_is_an_error_and_changes_nothing(desk, key):
    gates = "{unless: {played: bell}, any_of: [{played: hello}], played: [hello]}"
    desk.write(
        PATH, f"{GATED}    cue: 1\n    prerequisites: {gates}\npromises: [{{id: p, can_always: {{played: x}}}}]\n"
    )
    desk.write("sr.yaml", READS_ALL + "extra_keys: [cue]")
    before = project_of(desk)
    desk.write("sr.yaml", READS_ALL + f"extra_keys: [cue, {key}]")
    after = project_of(desk)
    assert (after.config, after.line("x").gates, [*after.promises]) == (before.config, before.line("x").gates, ["p"])
    [found] = (each for each in desk.findings() if each["severity"] == "error")
    assert (found["path"], found["line"], found["column"]) == ("sr.yaml", 2, 19)
    assert "Take it out of `extra_keys`" in found["help"]
    assert desk.sr("prove").code == 1


@pytest.mark.parametrize(("key", "is_offered"), [("audio", True), ("threshold", False)])
def test_extra_keys_is_offered_only_where_it_would_be_accepted(desk, key, is_offered):
    assert ("extra_keys" in the_finding(desk, f"{GATED}    ‸{key}: 1\n")["help"]) == is_offered


def test_a_block_of_only_the_games_keys_asks_for_nothing(desk):
    desk.write("sr.yaml", READS_ALL + "extra_keys: [cue]")
    assert "only the game's" in the_finding(desk, GATED + "    prerequisites: {unless: ‸{cue: intro}}\n")["message"]


@pytest.mark.parametrize(("levels", "rules"), [(40, []), (70, ["over-limit"])])
def test_blocks_nest_up_to_the_limit(desk, levels, rules):
    desk.write(PATH, f"{GATED}    prerequisites: {'{unless: ' * levels}{{played: bell}}{'}' * levels}\n")
    assert [each["rule"] for each in desk.findings()] == rules


def test_a_fact_in_an_unless_or_a_promise_is_used(desk):
    def unused():
        return [each["message"] for each in desk.findings("--select", "unused-fact", rule="unused-fact")]

    desk.write(PATH, {"lines": [line("x", prerequisites={"unless": needs(a="suspects")})]})
    assert unused() == ["Nothing needs world.b."]
    desk.write(PATH, {"promises": [{"id": "p", "can_always": needs(b="suspects")}]})
    assert unused() == ["Nothing needs world.a."]


def test_rules_about_a_gates_fact_point_into_nested_blocks(desk):
    block = "    prerequisites: {any_of: [{played: bell}, {facts: [{fact_id: world.a, min_confidence: ‸direct}]}]}\n"
    assert the_finding(desk, GATED + block)["rule"] == "direct-gate"
    desk.write(PATH, {"lines": [line("x", prerequisites={"unless": needs(a="direct")})]})
    assert desk.findings() == []
    desk.write("content/c.yaml", {"facts": facts("c", external=True, characters=["rival"])})
    block = "    character: hero\n    prerequisites: {unless: [{played: bell}, {facts: {fact_id: ‸world.c}}]}\n"
    assert the_finding(desk, GATED + block)["rule"] == "fact-wrong-character"


def test_a_feature_is_pointed_at_inside_a_block(desk):
    desk.write("sr.yaml", "game: {reads: [dialogue_prerequisites, unless], loads: build}")
    found = the_finding(desk, GATED + "    prerequisites: {unless: {‸played: bell}}\n")
    assert found["rule"] == "not-in-game"
    assert "go on playing after bell has played" in found["message"]


def test_loose_forms_inside_blocks_are_mended(desk):
    desk.write("sr.yaml", "game: {reads: all, loads: source}")
    loose = (
        "{played: bell, any_of: [{facts: [{fact_id: world.a}]}, {unless: {relationship: {target: ada, state: known}}}]}"
    )
    desk.write(PATH, f"{GATED}    prerequisites: {loose}\n")
    gates = project_of(desk).line("x").gates
    assert [each["rule"] for each in desk.findings()] == ["loose-form"] * 3
    desk.sr("lint", "--fix")
    assert desk.findings() == []
    assert project_of(desk).line("x").gates == gates
