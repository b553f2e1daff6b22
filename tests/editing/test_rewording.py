"""New words in each way that YAML can hold the old ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from settled_reach_cli.editing.rewording import CannotReword, Rewording, reworded
from settled_reach_cli.loading.loader import load_project

PATH = "content/a.yaml"
REST = "role: r, access: public, situation: routine"


def block(body, name="a"):
    return "- " + f"id: {name}\n{body}\nrole: r\naccess: public\nsituation: routine".replace("\n", "\n  ") + "\n"


def reword(text, **changes):
    """`a_text="Hi."` is the text of the line `a`."""
    project = load_project({PATH: text.encode()})
    assert not project.problems
    asked = [Rewording(project.line(key[0]), key[2:], words) for key, words in changes.items()]
    return reworded(project, asked)[PATH].decode()


def words_in(text):
    project = load_project({PATH: text.encode()})
    assert not project.problems
    return {line.id: (line.text, line.notes) for line in project.lines}


@pytest.mark.parametrize(
    ("was", "words", "now"),
    [
        ("Hi.", "It's “late”, 😀", "It's “late”, 😀"),
        ("Hi.", "Bay #4", '"Bay #4"'),
        ("Hi.", "Listen: run", '"Listen: run"'),
        ("Hi.", "[sighs]", '"[sighs]"'),
        ("Hi.", "No", '"No"'),
        ("Hi.", "22:30", '"22:30"'),
        ("Hi.  # note", "Bye.", "Bye.  # note"),
        ("Hi.  # note", "Bye", '"Bye"  # note'),
        ("Hi\n  there.", "Bye.", "Bye."),
        ("'Hi.'", "It's", "'It''s'"),
        ("'Hi.'", "a\nb", r'"a\nb"'),
        ('"Hi."', 'Say "é" \\', r'"Say \"é\" \\"'),
        ("&name 'Hi.'", "Bye.", "&name 'Bye.'"),
        ("| # note\n   Hi.", "One # two\n  three", "| # note\n   One # two\n     three"),
        ("|2-\n   Hi.", "Bye.", "|2-\n  Bye."),
        (">-\n  Hi.", "a\nb", ">-\n  a\n  \n  b"),
        (">\n  Hi.", "word " * 13 + "end", ">\n  " + "word " * 11 + "word\n  word end"),
        ("|- # note\n  Hi.", " a", '" a" # note'),
    ],
)
def test_the_style_stays_where_it_can_hold_the_words(was, words, now):
    assert reword(block(f"text: {was}"), a_text=words) == block(f"text: {now}").replace("\n    \n", "\n\n")


@pytest.mark.parametrize(
    ("without", "with_notes"),
    [
        (block("text: Hi. # note"), block("text: Hi. # note\nnotes: Slow, then fast.")),
        (block("text: 'Hi.'"), block("text: 'Hi.'\nnotes: 'Slow, then fast.'")),
        (block("text: |\n  Hi."), block("text: |\n  Hi.\nnotes: Slow, then fast.")),
        (f"- {{id: a, text: Hi., {REST}}}", f'- {{id: a, text: Hi., notes: "Slow, then fast.", {REST}}}'),
        (f"- {{id: a, {REST}, text: Hi.}}", f'- {{id: a, {REST}, text: Hi., notes: "Slow, then fast."}}'),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_notes_come_and_go(without, with_notes, end):
    without, with_notes = without.replace("\n", end), with_notes.replace("\n", end)
    assert reword(without, a_notes="Slow, then fast.") == with_notes
    assert reword(with_notes, a_notes=None) == without


def test_removing_notes_keeps_their_comment_and_the_dash():
    assert reword(block("text: Hi.\nnotes: Slow.  # why"), a_notes=None) == block("text: Hi.\n# why")
    assert reword(block("text: Hi.\nnotes: > # why\n  Slow."), a_notes=None) == block("text: Hi.\n# why")
    assert reword("- notes: Slow.\n " + block("text: Hi.")[1:], a_notes=None) == block("text: Hi.")


ALIAS = block("text: &t Hi.") + block("text: *t  # same", "b")
MERGE = f"- &a {{id: a, text: Hi., {REST}}}\n- &b\n  <<: *a\n  id: b\n- {{<<: *b, id: c}}\n"


@pytest.mark.parametrize(("text", "name"), [(ALIAS, "a"), (ALIAS, "b"), (MERGE, "a"), (MERGE, "b"), (MERGE, "c")])
def test_a_shared_text_changes_for_one_line_alone(text, name):
    assert words_in(reword(text, **{f"{name}_text": "Bye."})) == words_in(text) | {name: ("Bye.", None)}


def test_the_same_edit_to_both_keeps_them_shared():
    assert reword(ALIAS, a_text="Bye.", b_text="Bye.") == ALIAS.replace("Hi.", "Bye.")


@pytest.mark.parametrize(
    ("text", "change"),
    [
        (MERGE, {"a_notes": "Slow."}),
        (MERGE.replace("Hi.", "Hi., notes: Slow."), {"b_notes": None}),
        ("lines:\n" + block("text: &t Hi.") + "facts: [{id: world.a, description: *t}]", {"a_text": "Bye."}),
    ],
)
def test_a_change_that_would_spread_is_refused(text, change):
    with pytest.raises(CannotReword):
        reword(text, **change)


STYLES = ["Hi.", "Hi.  # note", "'Hi.'", '"Hi."', "|-\n  Hi.", ">- # note\n    Hi\n    there.\n", "&x |2-\n   Hi."]
HOLDERS = [
    *(block(f"text: {style}") for style in STYLES),
    *(block(f"notes: {style}\ntext: Hi.") for style in STYLES),
    f"- id: a\n  {REST.replace(', ', chr(10) + '  ')}\n  text: >-\n    Hi.",
    f"- {{id: a, text: Hi., notes: Slow., {REST}}}",
    f"- {{id: a, {REST},\n   text: 'Hi.'  # note\n  }}",
    f"- {{id: a, {REST},\n   text: Hi.,  # note\n   notes: 'Slow.',  # more\n  }}",
]
PIECES = [
    *"  \n\n\t:#-?,[]{}&*!|>'\"%@`\\~aé😀.",
    "\xa0",
    "\x85",
    "\u2028",
    "---",
    "null",
    "1",
    "id: ",
    "<<<<<<< ",
    "word ",
]
WORDS = (st.text(st.characters(exclude_categories=["Cs"])) | st.lists(st.sampled_from(PIECES)).map("".join)).filter(
    lambda words: words.strip() and not any("\ufdd0" <= char <= "\ufdd4" for char in words)
)


@settings(max_examples=250)
@given(st.sampled_from(HOLDERS), st.sampled_from(["\n", "\r\n"]), WORDS, st.none() | WORDS)
def test_any_words_read_back_exactly(holder, end, text, notes):
    before = (block("text: Other.", "b") + holder).replace("\n", end)
    after = reword(before, a_text=text, a_notes=notes)
    assert words_in(after) == {"b": ("Other.", None), "a": (text, notes)}
    assert after.count("# note") >= before.count("# note")
    assert after.count("\r\n") == (after.count("\n") if end == "\r\n" else 0)
