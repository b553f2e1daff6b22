"""Apostrophes, backslashes and a `#` in prose, and look-alikes of each."""

import random

import pytest
from helpers.yaml_snippets import PATH, REST, Linted, item, with_keys, with_text

from settled_reach_cli.loading.read.file import quick_read, read_file
from settled_reach_cli.loading.yaml.scalars import write_scalar
from settled_reach_cli.model.config import Config

BOTH_PATHS = pytest.mark.parametrize("only_slow", [False, True])


@BOTH_PATHS
@pytest.mark.parametrize(
    ("typed", "severity", "words"),
    [
        ("'Bout time you were leavin'", "error", "'Bout time you were leavin'"),
        ("'Bout time you\n  were goin'  # gruff", "error", "'Bout time you were goin'"),
        ("'Course he was lyin'", "error", "'Course he was lyin'"),
        ("'Cause I'm cookin'", "error", "'Cause I'm cookin'"),
        ("'Tis fine.'", "warning", "'Tis fine."),
        ("'Twas the boys'", "warning", "'Twas the boys'"),
        ("'Keep movin'", "warning", "Keep movin'"),
        ("'Preciate you comin'", "warning", "'Preciate you comin'"),
        ("'It's rainin'", "error", "It's rainin'"),
        ("'It's late'  # yawns", "error", "It's late"),
        (r'"soup\bread"', "error", r"soup\bread"),
        (r'"Hello, \N[1]."', "error", r"Hello, \N[1]."),
        (r'"\"And\either\"\nGo."', "error", '"And\\either"\nGo.'),
        (r'"left\right"', "warning", r"left\right"),
        (r'"this \ that"', "warning", r"this \ that"),
        (r'"It\'s hot."', "error", "It's hot."),
        (r'"It\'s hot.\nvery."', "error", "It's hot.\nvery."),
        (r"'It\'s cold.'", "error", "It's cold."),
        (r'"C:\Users\new"', "error", r"C:\Users\new"),
        (r'"The sign said "shut".\nGo home."', "error", 'The sign said "shut".\nGo home.'),
        (r'"The sign said "shut"."  # flat', "error", 'The sign said "shut".'),
        (r'"Never\nclosed', "error", "Never\nclosed"),
        ("Which table? # 6, I think.", "warning", "Which table? # 6, I think."),
        ("Which table?  # 6, I think.", "warning", "Which table?  # 6, I think."),
        ("Press it. # is the key.", "warning", "Press it. # is the key."),
        ("[sighs] Which? # 6, I think.", "error", "[sighs] Which? # 6, I think."),
    ],
)
def test_a_doubtful_text_is_reported_and_its_fix_is_a_guess(typed, severity, words, only_slow):
    linted = Linted(with_text(typed), only_slow=only_slow)
    assert (linted.places, linted.only.severity) == ([("text-misread", 4, 11)], severity)
    assert not linted.only.fix.safe
    assert ("a" in linted.texts) == (severity == "warning")
    assert (linted.fixed().found, linted.fixed().texts["a"]) == ([], words)


@BOTH_PATHS
@pytest.mark.parametrize(
    ("typed", "words"),
    [
        *(
            (f"'{same}'", same)
            for same in ("Hello.", "Round the back.", "Cause of death, a toxin", "Come in", "Try again", "Ask Martin")
        ),
        ("'Emma, wait.'", "Emma, wait."),
        ("'''Bout time you were leavin'''", "'Bout time you were leavin'"),
        ("'Cause I''m here.'", "Cause I'm here."),
        ("\"'Bout time you were leavin'\"", "'Bout time you were leavin'"),
        (r'"One\ntwo\tthree\r\n"', "One\ntwo\tthree\r\n"),
        (r'"soup\\bread"', r"soup\bread"),
        (r'"\u0008"', "\b"),
        (r"'soup\bread'", r"soup\bread"),
        (r"soup\bread", r"soup\bread"),
        ("Hi.  # Ask Ada about this.", "Hi."),
        ("Hi. # TODO shorten.", "Hi."),
        ("Hi. # Ada: too long.", "Hi."),
        ("Hi. # 2", "Hi."),
        ("Hi.  # 2024-01-02, cut.", "Hi."),
    ],
)
def test_look_alikes_stay_quiet(typed, words, only_slow):
    linted = Linted(with_text(typed), only_slow=only_slow)
    assert (linted.found, linted.texts["a"]) == ([], words)


def test_notes_and_texts_in_braces_are_checked_too():
    assert Linted(with_keys(r'notes: "sad\angry"')).places == [("text-misread", 7, 12)]
    source = "- {id: a, text: 'Bout time, leavin', role: pilot, access: public, situation: routine}\n"
    assert Linted(source).fixed().texts == {"a": "'Bout time, leavin'"}


def test_a_file_of_single_quoted_texts_stays_on_the_fast_path():
    texts = ["'Hello.'", "'Get ''em.'", "'Long day?'", "'Back to the cabin'", "\"Get 'em movin'\"", r'"A\nB"']
    source = "role: pilot\nlines:\n" + "".join(item(f"n{n}", f"text: {each}\n{REST}") for n, each in enumerate(texts))
    assert quick_read(source, Config())


@pytest.mark.parametrize("words", ["Tis fine.", "Keep movin", "left\right", "soup\bread", r"soup\bread"])
@pytest.mark.parametrize("style", ["", "'", '"'])
def test_what_sr_writes_is_not_questioned(words, style):
    linted = Linted(with_text(write_scalar(words, style)))
    assert (linted.found, linted.texts["a"]) == ([], words)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("header", ["|", ">", "|+", ">-"])
@pytest.mark.parametrize("spaces", [1, 4, 6, 9])
@pytest.mark.parametrize("end", ["", "\n"])
def test_both_readers_agree_on_a_last_block_and_a_row_of_spaces(newline, header, spaces, end):
    source = "role: pilot\nlines:\n" + item("a", f"{REST}\ntext: {header}\n  Hi.") + " " * spaces + end
    fast, slow = (read_file(PATH, source.replace("\n", newline).encode(), Config(), each) for each in (False, True))
    assert fast.documents == slow.documents
    assert fast.documents[0]["lines"][0]["text"].strip() == "Hi."


OPENINGS = ["'Bout", "'Cause", "'Appen", "'Ang on,", "'Arry's", "'90s", "Well", "[sighs]", "*coughs*", '"Fine,"', "&so"]
MIDDLES = ["I'm", "it's", "'em", "o'", "bay #4", "# 6,", "look:", r"soup\bread", r"a\n", r"It\'s", '"shut"', "é", "so."]
ENDINGS = ["leavin'", "the boys'", "ol'", "Jo'", "now.", "'go'", '"go"', "{name}", "\\"]


def test_no_safe_fix_loses_a_typed_character():
    """Every character here is the writer's own: none is meant as YAML's quote, escape or comment."""
    draw, fixed = random.Random(7), 0
    for _ in range(600):
        typed = " ".join([draw.choice(OPENINGS), *draw.sample(MIDDLES, draw.randrange(3)), draw.choice(ENDINGS)])
        source = with_text(typed)
        for problem in read_file(PATH, source.encode(), Config()).problems:
            if problem.fix and problem.fix.safe:
                ((start, end, new),) = problem.fix.edits
                after = read_file(PATH, (source[:start] + new + source[end:]).encode(), Config())
                assert (after.problems, after.documents[0]["lines"][0]["text"]) == ([], typed)
                fixed += 1
    assert fixed > 100
