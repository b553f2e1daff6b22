"""Prose that YAML misreads, in each place and form that it can be typed in."""

import pytest
from helpers.yaml_snippets import REST, Linted, item, with_keys, with_text

ONE_READING = [
    "Meet me at bay #4 tonight",
    "#4 is yours",
    "[sighs]",
    "{name}",
    "[sighs] Fine.",
    "{name}, come here.",
    "*sighs* Fine.",
    "*sighs",
    '"Fine," he said.',
    "Listen: run",
    "Listen:",
    "!Hola amigo",
    '!Hola "amigo"',
    "&then he left",
    "- or not.",
    "? What",
    "> Connection lost.",
    "@dock, now",
    "% of what?",
    "`Fine`",
    "“Bay #4” — é 日本語 😀 ’ …",
    "Slash\\back: here",
    "Attention\xa0: non\xa0",
]


@pytest.mark.parametrize("typed", ONE_READING)
def test_words_with_one_reading_are_quoted_by_a_safe_fix(typed):
    linted = Linted(with_text(typed))
    assert linted.places == [("text-misread", 4, 11)]
    assert (linted.only.severity, linted.only.line_id, linted.only.fix.safe) == ("error", "a", True)
    assert 'Quote the whole text: text: "' in linted.only.help
    assert linted.texts == {"b": "Bye."}
    assert linted.fixed_text == with_text('"' + typed.replace("\\", "\\\\").replace('"', '\\"') + '"')
    assert (linted.fixed().found, linted.fixed().texts["a"]) == ([], typed)


@pytest.mark.parametrize(
    ("typed", "words", "safe"),
    [
        ("'It's late'", "It's late", True),
        ("Meet me at\n  bay #4 tonight", "Meet me at bay #4 tonight", True),
        ("Bay #4 is\n  yours.\n\n  Go.", "Bay #4 is yours.\nGo.", True),
        ("I said it\n  twice, Kael: run", "I said it twice, Kael: run", True),
        ("Meet me at bay\n  #4 tonight", "Meet me at bay #4 tonight", False),
        ("Listen\n  here: run", "Listen here: run", False),
        ("Hi. #note", "Hi. #note", False),
        ("[sighs] Fine. #note", "[sighs] Fine. #note", False),
        ("[sighs] Fine.  # note", "[sighs] Fine.", False),
        ("Bay #4.  # note", "Bay #4.", False),
        ('"Never closed', "Never closed", False),
        ('"Closed by a word processor.”', "Closed by a word processor.", False),
        ("'Tis late", "'Tis late", False),
        ('"He said "go" to me."', 'He said "go" to me.', False),
        ('"Go," he said, "now"', '"Go," he said, "now"', False),
        ('"C:\\Users"', "C:\\Users", False),
        ("Hi mood: warm", "Hi mood: warm", False),
    ],
)
def test_a_fix_is_safe_only_where_there_is_one_reading(typed, words, safe):
    linted = Linted(with_text(typed))
    assert (linted.places, linted.only.fix.safe) == ([("text-misread", 4, 11)], safe)
    assert (linted.fixed().found, linted.fixed().texts["a"]) == ([], words)
    assert linted.fixed_text.count("\n") == with_text(typed).count("\n")


def test_what_may_be_a_comment_is_a_warning_and_the_line_still_plays():
    linted = Linted(with_text("Meet me at the bay  # check this"))
    assert (linted.places, linted.only.severity) == ([("text-misread", 4, 11)], "warning")
    assert '"Meet me at the bay"' in linted.only.help
    assert not linted.only.fix.safe
    assert linted.texts["a"] == "Meet me at the bay"


@pytest.mark.parametrize("only_slow", [False, True])
@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ('"Hi." # note', "Hi."),
        ("Hi.  # note", "Hi."),
        ("Who?”  # note", "Who?”"),
        ("Hi there\n# a note on the next key", "Hi there"),
        ('"yes\\no"', "yes\no"),
        ('"\\ud83d\\ude00"', "😀"),
        ("\\ud83d\\ude00", "\\ud83d\\ude00"),
        *((same, same) for same in ("No", "22:30", "1.10", "true", "null", "~", "010", "2024-01-02", "1e3", "...")),
        *((same, same) for same in ("“Fine.”", "’ … — é 日本語 😀", "C# is fine", "You & me *now*", "a\u2028b")),
        (">\n  Bay #4:\n  [now]", "Bay #4: [now]\n"),
        ("|-\n  # one\n  -\xa0two\n  \tthree: x", "# one\n-\xa0two\n\tthree: x"),
        ('"Wrapped\nlevel with its key."', "Wrapped level with its key."),
        ("!!str 5", "5"),
        ('"Rule one,\n  trust: nobody."', "Rule one, trust: nobody."),
        ("&x |-\n  -\xa0word", "-\xa0word"),
    ],
)
def test_look_alikes_are_read_as_typed(typed, words, only_slow):
    linted = Linted(with_text(typed), only_slow=only_slow)
    assert (linted.found, linted.texts["a"]) == ([], words)


def test_an_id_is_the_characters_typed():
    assert list(Linted(with_text("Hi.").replace("id: a", "id: 010")).texts) == ["010", "b"]


@pytest.mark.parametrize(("typed", "column"), [("", 5), ("# later", 5), ('""', 11), ('" "', 11)])
def test_text_with_nothing_in_it(typed, column):
    linted = Linted(with_text(typed))
    assert linted.places == [("schema", 4, column)]
    assert "`text` has nothing in it. Give it a value" in linted.said


@pytest.mark.parametrize(
    "shape", ["{id: é, text: WORDS, REST}", "{id: é, text: WORDS,\n   REST}", "{REST, id: é,\n text: WORDS}"]
)
@pytest.mark.parametrize(
    "typed", ["Well, maybe", "No, no, no", "Bay #4", "Listen: run", "[sighs] Fine.", "Fine [sighs]", "Go, {name}", ":,"]
)
def test_prose_in_braces(shape, typed):
    source = "- " + shape.replace("REST", "role: pilot, access: public, situation: routine") + "\n"
    above = source.partition("WORDS")[0].split("\n")
    linted = Linted(source.replace("WORDS", typed))
    assert linted.places == [("text-misread", len(above), len(above[-1]) + 1)]
    assert linted.only.fix.safe == (not shape.endswith("WORDS}") or not typed.endswith(","))
    if linted.only.fix.safe:
        assert linted.fixed_text == source.replace("WORDS", f'"{typed}"')


@pytest.mark.parametrize("typed", ["Hi trust: real", "Hi, min trust: real", "Hi, once", "Hi {", "Hi :} there"])
def test_no_safe_fix_swallows_a_key_or_a_brace(typed):
    linted = Linted(f"- {{id: a, role: pilot, access: public, situation: routine, text: {typed}}}\n")
    assert (linted.only.rule, linted.only.fix.safe) == ("text-misread", False)


@pytest.mark.parametrize("typed", ["See bay #4", "Tired: very", "[quietly]", "*softly*"])
def test_notes_and_descriptions_are_prose_too(typed):
    notes = Linted(with_keys(f"notes: {typed}"))
    assert (notes.places, notes.fixed().project.lines[0].notes) == ([("text-misread", 7, 12)], typed)
    fact = Linted(f"facts:\n  - id: world.new\n    description: {typed}\n")
    assert (fact.places, fact.fixed().project.facts["world.new"].description) == ([("text-misread", 3, 18)], typed)
    assert "xx" not in fact.project.facts["world.new"].description
    scenario = Linted(f"scenario: s\ndescription: {typed}\nsteps:\n  - wait: 1\n")
    assert (scenario.places, scenario.fixed().project.scenarios[0].description) == ([("text-misread", 2, 14)], typed)


def test_a_comment_after_a_note_is_not_questioned():
    assert Linted(with_keys("notes: Tired  # ask the director")).found == []


def test_two_unclosed_quotes_do_not_pair_up_into_one_long_line():
    linted = Linted(with_text('"Hi.').replace('"Bye."', 'Bye."'))
    assert (linted.places, linted.texts) == ([("text-misread", 4, 11)], {"b": 'Bye."'})


def test_a_key_indented_under_text_is_not_offered_quotes():
    linted = Linted(with_text("Hi\n  trust: secret"))
    assert (linted.places, linted.only.fix) == ([("yaml-syntax", 5, 7)], None)


def test_text_shared_by_an_anchor_is_not_a_misreading():
    source = (
        "role: pilot\nlines:\n" + item("a", f"text: &hi Hello.\n{REST}") + item("b", f"text: *hi\nrole: cook\n{REST}")
    )
    assert (Linted(source).found, Linted(source).texts) == ([], {"a": "Hello.", "b": "Hello."})


@pytest.mark.parametrize("only_slow", [False, True])
def test_a_last_comma_and_a_comment_in_braces(only_slow):
    source = "- {id: a, role: r, access: public, situation: routine,\n   text: Hi.,\n   notes: Slow.,  # more\n  }\n"
    assert Linted(source, only_slow=only_slow).found == []


def test_no_fix_makes_empty_text():
    assert Linted(with_text('"')).only.fix is None
