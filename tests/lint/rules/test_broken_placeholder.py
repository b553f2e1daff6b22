import pytest
from helpers.production import PO, translate
from helpers.project import line

WAVES = line("other", text="[wave amp=2]Hello[/wave], <i>you</i>.")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Hello, {player.", "never closed"),
        ("Hello, player}.", "closes nothing"),
        ("Hello[/shake].", "never opened"),
        ("[wave]Hello[/wav].", "meant to end `[wave]`"),
        ("<i>Hello[/i].", "never opened"),
        ("[wave amp=3]Hello.", "`[/wave]`"),
        ("<i>Hello.", "`</i>`"),
    ],
)
def test_it_fires(rule, text, says):
    rule.fires(says=[says], lines=[line("x", text=text), WAVES])


@pytest.mark.parametrize(
    "text",
    [
        "[sighs] Hello, {player}. [long pause]",
        "[wave goodbye] Off you go.",
        "[i] is no tag here, and 3 < 4 > 2, <3",
        "[b]Hello <i>you[/b]</i>[pause=2][br/]<br>",
        "[shake]Hello[/]",
        "{{player}} has {n, plural, one {a crate} other {# crates}}.",
        "See [and/or] B-7, <a href='x/y'>here</a>.",
    ],
)
def test_look_alikes_are_quiet(rule, text):
    rule.is_quiet(lines=[line("x", text=text), WAVES])


def test_once_placeholders_are_listed_others_are_reported(rule):
    rule.is_quiet(lines=[line("x", text="Hello, {playr}.")])
    rule.desk.write("sr.yaml", 'vocabulary: {placeholders: [player, "{credits}"]}')
    rule.fires(says=["`{playr}`", "Did you mean `player`?"], lines=[line("x", text="Hello, {playr}.")])
    rule.is_quiet(lines=[line("x", text="{player} owes {credits:>4}.")])


def test_it_is_an_error_and_points_at_the_fault(rule):
    (found,) = rule.findings(typed='text: "Hello[/i]."')
    assert (found["severity"], found["column"], found["end_column"]) == ("error", 15, 19)


@pytest.mark.parametrize(
    ("english", "words", "fires"),
    [
        ("{n} left", "{n, plural, one {# Münze} other {# Münzen}}", False),
        ("{n, plural, one {{player} has one} other {#}}", "{n, plural, other {{player} hat #}}", False),
        ("{n, plural, one {{player} has one} other {#}}", "{n, plural, other {{playr} hat #}}", True),
        ("{n, plural, other {#}}", "{n, plurl, other {#}}", True),
        ('<color="red">Go</color>', '<color="rot">Geh</color>', True),
        ('[tip text="A crate" id=2]Go[/tip]', '[tip text="Eine Kiste" id=2]Geh[/tip]', False),
        ("[wave] Go, {player}.", "[wave] Geh, {player}.", False),
        ("[wave] Go, {player}.", "[wave] Geh, {playr", True),
    ],
)
def test_what_a_translation_may_change(rule, english, words, fires):
    rule.findings(lines=[line("x", text=english), WAVES])
    rule.desk.sr("translate", "de")
    translate(rule.desk, x=words)
    is_unclosed = english.startswith("[wave] ")  # the fault of the English alone
    assert [each["path"] for each in rule.desk.findings()] == ["content/story.yaml"] * is_unclosed + [PO] * fires


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("[wave amp=2]Hallo[/wave], {Spieler}.", "has `{Spieler}`, which the English does not, and lacks `{player}`"),
        ("Hallo, {player}.", "lacks `[wave amp=2]`"),
        ("[wave amp=9]Hallo[/wave], {player}.", "has `[wave amp=9]`"),
        ("[wave amp=2]Hallo, {player}.", "never closed"),
        ("[seufzt] {player}, {player}! [wave  amp=2]Hallo[/wave].", None),
    ],
)
def test_in_a_translation_it_is_an_error_whatever_the_rules_level(rule, words, says):
    story = {"lines": [line("x", text="[sighs] [wave amp=2]Hello[/wave], {player}.")]}
    rule.desk.write("sr.yaml", "rules: {broken-placeholder: warning}")
    rule.is_quiet(**story)
    rule.desk.sr("translate", "de")
    translate(rule.desk, x=words)
    found = rule.desk.findings("content", rule=rule.name)
    assert [(each["severity"], each["path"], says in each["message"]) for each in found] == (
        [("error", PO, True)] if says else []
    )
    rule.is_quiet(lines=[line("x", text="Reworded, so the translation is stale.")])
