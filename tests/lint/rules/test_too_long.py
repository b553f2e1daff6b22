import pytest
from helpers.production import PO, translate
from helpers.project import line, thought

BOX = "text_box: {dialogue: {columns: 10, rows: 2}}"
LONG = "Viel zu lang für diese kleine Box."


@pytest.mark.parametrize(
    ("fits", "overflows"),
    [
        ("aaaa bbbbb cccc ddddd", "aaaa bbbbb cccc dddddd"),
        ("aaaaaa bbbbbb", "aaaaaa bbbbbb cccccc"),
        ("a\nb\n", "a\n\nb"),
        ("a<br>b", "a<br>b<br/>c"),
        ("aaaaa\xadaaaaa", "aaaaaaaaaaa"),
        ("aaaaa bbbbb", "aaaaa\xa0bbbbb"),
        ("q\u0301" * 10, "q\u0301" * 11),
        ("あ" * 10, "あ" * 11),
        ("ก" * 20, "ก" * 21),
        ("[wave amp=2]aaaaa[/wave]<i>aaaaa</i>", "[sighs]aaaaa"),
        ("aaaaaaa{player_name}%s%%", "aaaaaaaa{player_name}%s%%"),
        ("{n, plural, one {a} other {#aaaaaaaaa}}", "{n, plural, one {a} other {#aaaaaaaaaa}}"),
        (
            "{g, select, f {{player_name}} other {{n, plural, one {aaaaaaaaaa} other {b}}}}",
            "{g, select, f {{player_name}} other {{n, plural, one {aaaaaaaaaaa} other {b}}}}",
        ),
    ],
)
def test_what_just_fits_and_what_just_does_not(rule, fits, overflows):
    rule.desk.write("sr.yaml", BOX)
    rule.is_quiet(lines=[line("x", text=fits)])
    rule.fires(says=["2 rows of 10 columns"], lines=[line("x", text=overflows)])


@pytest.mark.parametrize("kind", ["dialogue", "option", "thought", None])
def test_each_kind_of_line_has_its_own_box(rule, kind):
    rule.desk.write("sr.yaml", f"text_box: {{{kind}: {{columns: 10, rows: 1}}}}" if kind else "")
    lines = [line("dialogue", text=LONG), line("option", text=LONG, speaker="player"), thought("thought", text=LONG)]
    found = rule.findings(lines=lines)
    assert [(each["line_id"], each["severity"]) for each in found] == ([(kind, "warning")] if kind else [])


@pytest.fixture
def translated(rule):
    rule.desk.write("sr.yaml", BOX)
    rule.is_quiet(lines=[line("x", text="Short.")])
    rule.desk.sr("translate", "de")
    translate(rule.desk, x=LONG)
    return rule.desk


def test_a_translation_is_reported_at_its_own_row_until_it_is_stale(rule, translated):
    (found,) = translated.findings(rule=rule.name)
    assert found["path"] == PO
    assert translated.read(PO).splitlines()[found["line"] - 1].startswith("msgstr")
    assert "no room for `diese kleine Box.`" in found["message"]
    rule.is_quiet(lines=[line("x", text="Reworded.")])


def test_a_comment_on_the_line_silences_its_translation(translated):
    translated.write(
        "content/story.yaml",
        "role: pilot\nlines:\n"
        "  - {id: x, text: Short., access: [public], situation: [routine]}  # sr: ignore[too-long]\n",
    )
    report = translated.json("lint", "--select", "too-long,unused-suppression")
    assert report["findings"] == []
    translated.edit("content/story.yaml", "ignore[too-long]", "")
    assert len(translated.findings(rule="too-long")) == 1


def test_a_baseline_excuses_a_translation(translated):
    lint = ("lint", "--select", "too-long", "--fail-on", "warning")
    assert translated.sr(*lint).code == 1
    translated.sr("lint", "--write-baseline", "known.json")
    assert translated.sr(*lint, "--baseline", "known.json").code == 0


@pytest.mark.parametrize("box", ["{columns: 0, rows: 1}", "{columns: 9}", "{columns: wide, rows: 1}", "60"])
def test_a_bad_box_is_one_error_and_measures_nothing(rule, box):
    rule.desk.write("sr.yaml", f"text_box:\n  dialogue: {box}\n")
    assert rule.findings(lines=[line("x", text=LONG)]) == []
    assert [(each["rule"], each["path"]) for each in rule.desk.findings() if each["severity"] == "error"] == [
        ("schema", "sr.yaml")
    ]
