"""Slips of typing: each is one finding, on the spot, with its cure."""

import pytest
from helpers.yaml_snippets import CLEAN, REST, Linted, item, with_keys

GATE = "prerequisites:\n  relationship: {target: kael, state: %s}"
LEVEL = "prerequisites:\n  facts: {fact_id: world.key, min_confidence: %s}"


@pytest.mark.parametrize(
    ("typed", "mended", "place", "said"),
    [
        ("mood: warm, content", "mood: [warm, content]", (7, 11), "`mood: [warm, content]`"),
        ("mood: Warm,content  # both", "mood: [warm, content]  # both", (7, 11), "`mood: [warm, content]`"),
        ("mood: “warm”, “content”", "mood: [warm, content]", (7, 11), "`mood: [warm, content]`"),
        ("mood: [Warm]", "mood: [warm]", (7, 12), "The game reads `warm`"),
        ("mood: [“warm”]", "mood: [warm]", (7, 12), "curly quotes"),
        ("trust: ‘Real’", "trust: real", (7, 12), "curly quotes"),
        ('trust: "Real"', 'trust: "real"', (7, 12), "The game reads `real`"),
        ("trust: &t REAL", "trust: &t real", (7, 12), "The game reads `real`"),
        (GATE % "person-of-interest", GATE % "person_of_interest", (8, 43), "reads `person_of_interest`"),
        (LEVEL % "KnowsOf", LEVEL % "knows_of", (8, 51), "The game reads `knows_of`"),
        ("once: yes", "once: true", (7, 11), "Write `true`"),
    ],
)
def test_a_value_with_one_meaning_is_mended_safely(typed, mended, place, said):
    linted = Linted(with_keys(typed))
    assert linted.places == [("schema", *place)]
    assert said in linted.said
    assert (linted.only.fix.safe, linted.fixed_text, linted.fixed().found) == (True, with_keys(mended), [])


@pytest.mark.parametrize(
    ("typed", "mended", "safe"),
    [
        ("[Peer]", "[peer]", True),
        ("[“peer”]", "[peer]", True),
        ("[peeer]", "[peer]", False),
        ("peer/insider", "[peer, insider]", False),
    ],
)
def test_access(typed, mended, safe):
    linted = Linted(CLEAN.replace("[public]", typed, 1))
    assert linted.places == [("schema", 5, 13 + typed.startswith("["))]
    assert (linted.fixed_text, linted.only.fix.safe) == (CLEAN.replace("[public]", mended, 1), safe)


@pytest.mark.parametrize(
    ("typed", "place", "said"),
    [
        ("prerequisits: {facts: []}", ("unknown-key", 7, 5), "Did you mean `prerequisites`?"),
        ("voice_id: 12", ("unknown-key", 7, 5), "`extra_keys`"),
        ("goto: other", ("unknown-key", 7, 5), "`replies_to: ID`"),
        ("prerequisites:\nfacts: []", ("unknown-key", 8, 5), "belongs under `prerequisites:`"),
        ("prerequisites:\n  once: true", ("unknown-key", 8, 7), "belongs to the line itself"),
        ("grants: {fact_id:world.key}", ("unknown-key", 7, 14), "`fact_id: world.key`"),
        ("prerequisites: [world.key]", ("schema", 7, 20), "`{facts: [{fact_id: world.key}]}`"),
        ("mood:\n  - warm, content", ("schema", 8, 9), "an item of its own"),
        ("location: dock, bar", ("schema", 7, 15), "Keep one"),
        ("trust: [real]", ("schema", 7, 12), "without brackets"),
        ("mood:", ("schema", 7, 5), "has nothing in it"),
        ("mood: warm\nmood: content", ("duplicate-key", 8, 5), "already stands on line 7"),
        ("mood: [warm", ("yaml-syntax", 7, 11), "`[` is not closed"),
        ("tags: [#one]", ("yaml-syntax", 7, 11), "`[` is not closed"),
        ("grants: {fact_id: world.key", ("yaml-syntax", 7, 13), "`{` is not closed"),
        ('location: "dock\nnotes: "x"', ("yaml-syntax", 7, 15), "Add the closing quote"),
        ("mood:[warm]", ("yaml-syntax", 7, 5), "A space is missing after `mood:`"),
        ("mood = warm", ("yaml-syntax", 7, 5), "The colon is missing after `mood`"),
        (" mood: warm", ("yaml-syntax", 7, 6), "`mood` does not line up"),
        ("prerequisites: knows: world.key", ("yaml-syntax", 7, 20), "on a line of its own"),
        ("and some wrapped words", ("yaml-syntax", 7, 5), "indent it further than its key"),
        ("<<: *nowhere", ("yaml-syntax", 7, 9), "no `&` above"),
        ("mood: !hostile", ("yaml-syntax", 7, 11), "no negation"),
        ("location: >dock", ("yaml-syntax", 7, 15), "Quote the value"),
        ("tags: [>one]", ("yaml-syntax", 7, 12), "Quote the value"),
        ("mood: wa\x07rm", ("yaml-syntax", 7, 13), "(U+0007)"),
        ("mood: warm\xa0", ("schema", 7, 11), "no-break space"),
    ],
)
def test_a_slip_costs_only_its_own_line(typed, place, said):
    linted = Linted(with_keys(typed))
    assert linted.places == [place]
    assert said in linted.said
    assert linted.texts == {"b": "Bye."}
    assert {each.id for each in linted.project.unread} == {"a"}


@pytest.mark.parametrize(
    ("typed", "place", "said"),
    [
        ("    id: b", ("duplicate-key", 7, 5), "the `-` before its `id:` is missing"),
        ("  id: b", ("yaml-syntax", 7, 3), "The `-` is missing"),
        ("  -id: b", ("yaml-syntax", 7, 3), "A space is missing after `-`"),
        ("  – id: b", ("yaml-syntax", 7, 3), "a hyphen, not with `–`"),
        ("  - id:b", ("yaml-syntax", 7, 5), "A space is missing after `id:`"),
        (" - id: b", ("yaml-syntax", 7, 2), "Line its `-` up"),
        ("    - id: b", ("yaml-syntax", 7, 5), "Line its `-` up"),
        ("  - id: b\u200b", ("schema", 7, 9), "`b<U+200B>` holds an invisible zero width space"),
    ],
)
def test_a_slip_that_opens_a_line_spares_the_line_above(typed, place, said):
    linted = Linted(CLEAN.replace("  - id: b", typed))
    assert (linted.places, linted.texts) == ([place], {"a": "Hi."})
    assert said in linted.said


@pytest.mark.parametrize(
    ("old", "new", "place", "said"),
    [
        ("lines:", "line:", ("unknown-key", 2, 1), "Did you mean `lines`?"),
        ("lines:", "dialogue:", ("unknown-key", 2, 1), "These stand under `lines:`"),
        ("lines:", "lines", ("yaml-syntax", 2, 1), "The colon is missing"),
        ("lines:\n", "", ("yaml-syntax", 2, 3), "such as `lines:`"),
        ("  - id: a", "    id: a", ("yaml-syntax", 3, 5), "The `-` is missing"),
        ("  - id: b", "lines:\n  - id: b", ("duplicate-key", 7, 1), "the two lists become one"),
        ("    situation", "situation", ("yaml-syntax", 6, 1), "`situation` does not line up"),
    ],
)
def test_a_slip_in_the_frame_of_a_file_accounts_for_every_line(old, new, place, said):
    linted = Linted(CLEAN.replace(old, new, 1))
    assert linted.places == [place]
    assert said in linted.said
    assert {*linted.texts, *(each.id for each in linted.project.unread if each.id)} == {"a", "b"}


def test_a_misspelt_trigger_does_not_make_a_thought_into_bad_dialogue():
    linted = Linted("- {id: t, text: Hm., character: smuggler, triggre: time_idle, priority: 2}\n")
    assert (linted.places, linted.only.help) == ([("unknown-key", 1, 43)], "Did you mean `trigger`?")


@pytest.mark.parametrize(("space", "name"), [("\t", "tab"), ("\xa0", "no-break space"), ("\u2003", "em space")])
@pytest.mark.parametrize("row", range(7, 11))
def test_false_indentation_is_named_and_never_drops_a_gate(space, name, row):
    clean = with_keys("prerequisites:\n  facts:\n    - fact_id: world.key\n    - fact_id: world.gate")
    rows = clean.split("\n")
    rows[row - 1] = space + rows[row - 1][1:]
    linted = Linted("\n".join(rows))
    assert (linted.places, linted.texts) == ([("yaml-syntax", row, 1)], {"b": "Bye."})
    assert f"a {name} (U+" in linted.only.message
    assert linted.only.fix is None if space == "\t" else linted.fixed_text == clean


def test_a_file_pasted_from_a_web_page_is_one_finding_with_one_fix():
    linted = Linted(CLEAN.replace("  ", "\xa0\xa0"))
    assert (linted.places, linted.fixed_text, linted.only.fix.safe) == ([("yaml-syntax", 3, 1)], CLEAN, True)
    assert "first of 8" in linted.said


def test_tabs_that_yaml_allows():
    source = CLEAN.replace("text: ", "text:\t").replace("  - id: b", "\t\n\t# next\n  - id: b")
    assert (Linted(source).found, Linted(source).texts) == ([], {"a": "Hi.", "b": "Bye."})


@pytest.mark.parametrize(
    "conflict",
    [
        "<<<<<<< HEAD\nOURS=======\nTHEIRS>>>>>>> other\n",
        "<<<<<<< ours\nOURS||||||| base\nOURS=======\nTHEIRS>>>>>>> theirs\n",
    ],
)
def test_an_unfinished_merge_costs_only_the_lines_in_it(conflict):
    both = conflict.replace("OURS", item("c", f"text: One.\n{REST}")).replace(
        "THEIRS", item("c", f"text: Two.\n{REST}")
    )
    linted = Linted(CLEAN.replace("  - id: b", both + "  - id: b"))
    assert (linted.places, list(linted.texts)) == ([("yaml-syntax", 7, 1)], ["a", "b"])
    assert "merge is unfinished" in linted.said


def test_every_fault_in_a_file_is_found_in_one_run():
    kinds = [f"text: Listen: run\n{REST}", f"text: Hi.\n{REST}\nmood: [warm", f"text: Hi.\n {REST}", f"text: N\n{REST}"]
    bodies = [kinds[number % 4].replace("N\n", f"Number {number}.\n") for number in range(200)]
    linted = Linted("role: pilot\nlines:\n" + "".join(item(f"l{number}", body) for number, body in enumerate(bodies)))
    assert [each.rule for each in linted.found] == ["text-misread", "yaml-syntax", "yaml-syntax"] * 50
    assert list(linted.texts) == [f"l{number}" for number in range(3, 200, 4)]


def test_a_tag_builds_no_object(tmp_path):
    made = tmp_path / "made"
    linted = Linted(with_keys(f"mood: !!python/object/apply:os.mkdir ['{made}']"))
    assert (linted.places, made.exists()) == ([("yaml-syntax", 7, 11)], False)


def test_a_markdown_fence_is_one_finding_and_costs_no_line():
    linted = Linted(f"```yaml\n{CLEAN}```\n")
    assert (linted.places, list(linted.texts)) == ([("yaml-syntax", 1, 1)], ["a", "b"])
    assert (linted.fixed_text, linted.only.fix.safe) == (CLEAN, True)


def test_a_part_of_a_step_that_is_not_indented():
    linted = Linted("scenario: s\nsteps:\n  - expect:\n    pressure: {calm: 25}\n")
    assert linted.places == [("schema", 4, 5)]
    assert "a part of `expect`, indent it" in linted.only.help


def test_a_line_with_no_id_is_still_known_to_be_left_out():
    assert [each.section for each in Linted("- text: [").project.unread] == ["lines"]


def test_two_unclosed_quotes_round_names_do_not_swallow_the_keys_between():
    linted = Linted(with_keys('location: "dock\ntrust: secret\nnpc: ada"'))
    assert (linted.only.line, linted.texts) == (7, {"b": "Bye."})
