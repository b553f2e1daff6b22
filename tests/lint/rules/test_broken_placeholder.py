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


def faults_of(rule, pairs):
    """Return the message for each English text whose translation is at fault."""
    rule.findings(lines=[line(f"x{at}", text=english) for at, (english, _) in enumerate(pairs)])
    rule.desk.sr("translate", "de")
    translate(rule.desk, **{f"x{at}": words for at, (_, words) in enumerate(pairs)})
    found = [each["message"] for each in rule.desk.findings(rule=rule.name) if each["path"] == PO]
    return {pair: each for at, pair in enumerate(pairs) for each in found if f" x{at} " in each}


def test_a_translation_keeps_every_kind_of_placeholder(rule):
    kinds = ["%s", "%d", "%i", "%5d", "%02d", "%.2f", "%1$s", "%(name)s", "$name", "${name}", "$PLAYER", "{}"]
    says = {(f"Take {each}.", "Nimm es."): f"lacks `{each}`" for each in kinds}
    says |= {("Take it.", f"Nimm {each}."): f"has `{each}`" for each in kinds}
    says |= {
        ("%s has %d.", "%d hat %s."): "`%s`, then `%d`",
        ("%s met %s.", "%s traf ihn."): "lacks `%s`",
        ("%s met him.", "%s traf %s."): "has `%s`",
        ("%dm to go.", "Nicht weit."): "lacks `%d`",
        ("%d%% done.", "%%d fertig."): "lacks `%d`",
        ("Hi, %s.", "Hallo, % s."): "lacks `%s`",
        ("Hi, ${name}.", "Hallo, {name}."): "lacks `${name}`",
        ("$name's ship.", "$names Schiff."): "has `$names`",
        ("%s is 50% sure.", "Er ist 50 %sicher."): "lacks `%s`",
    }
    found = faults_of(rule, list(says))
    assert [pair for pair in says if says[pair] not in found.get(pair, "")] == []


def test_per_cent_and_dollar_signs_in_prose_are_no_placeholders(rule):
    prose = ["50% sicher", "100%ig", "100 %ig", "50 %sicher", "40 %d'alcool", "%50", "%50'si", "%50si", "%5i", "%10da"]
    prose += ["50%-ig", "100%%", "5 $", "$5", "US$", "5 $US", "R$5", "Ke$ha", "f#$%ing", "a$$et", "die 1%s"]
    pairs = [(f"%s said {one}.", f"%s: {other}.") for each in prose for one, other in [(each, "so"), ("so", each)]]
    pairs += [
        ("%1$s met %2$s.", "%2$s traf %1$s, %1$s!"),
        ("%(a)s owes $b.", "$b leiht %(a)s."),
        ("For %s.", "%sille."),
        ("%s's deck 5.", "Deck 5 %ss."),
        ("Hi, $name, %s.", "やあ$nameさん、%sさん。"),
        ("%d%% done.", "%%%d bitti."),
        ("{n}% proof.", "{n}%ig."),
        ("It is ${price}.", "Es kostet {price} $."),
        ("It is ${price}.", "Es kostet {price} Dollar."),
        ("{price} dollars.", "${price}."),
    ]
    assert faults_of(rule, pairs) == {}


def test_a_translation_has_the_forms_that_its_language_needs(rule):
    rule.desk.write("sr.yaml", "vocabulary: {placeholders: [gender, n, player]}")
    sound = [
        ("Ready?", "{gender, select, female {Prête} other {Prêt}} ?"),
        ("Crates.", "{n, plural, one {Kiste} other {# Kisten}}."),
        ("%s came.", "{gender, select, female {%s est venue} other {%s est venu}}."),
        ("{gender, select, female {She} other {He}} left.", "Gitti."),
        ("{n, plural, one {A crate} other {Crates}}.", "箱。"),
        ("{n, plural, one {A crate} other {# crates}}.", "{n}箱。"),
    ]
    faulty = [
        ("Ready?", "{sex, select, female {Prête} other {Prêt}} ?"),
        ("Ready?", "Prêt, {gender} ?"),
        ("Ready?", "{gender, select, female {Prête, {playr}} other {Prêt}} ?"),
        ("{n, plural, one {A crate} other {# crates}}.", "箱。"),
        ("{n} crates.", "{n, plural, one {Kiste} other {Kisten}}."),
    ]
    assert list(faults_of(rule, sound + faulty)) == faulty


def test_a_plural_or_a_select_needs_its_other_form(rule):
    rule.desk.write("sr.yaml", "vocabulary: {placeholders: [gender, n]}")
    rule.fires(
        says=["`gender`", "no `other`"], lines=[line("x", text="{gender, select, female {She} male {He}} left.")]
    )
    sound = [
        ("Ready?", "{gender,select,female{Lista}other{Listo}}"),
        ("Crates.", "{n, plural, offset:1 =0 {Keine} other {{gender, select, female {Sie} other {Er}} hat #}}."),
    ]
    faulty = [
        ("Ready?", "{gender, select, female {Lista} otro {Listo}}"),
        ("Ready?", "{gender, select, female {the other one} another {Listo}}"),
        ("Crates.", "{n, plural, one {Kiste} other {{gender, select, female {Sie} male {Er}} hat #}}."),
        ("Crates.", "{n, plural, one {{gender, select, female {Sie} other {Er}} hat #}}."),
    ]
    assert list(faults_of(rule, sound + faulty)) == faulty


def test_only_placeholders_with_names_need_listing(rule):
    rule.desk.write("sr.yaml", 'vocabulary: {placeholders: [player, "$ship"]}')
    rule.is_quiet(lines=[line("x", text="$player, ${ship}, %(ship)s: %s owes %1$d, or $5.")])
    rule.fires(says=["`$playr`", "Did you mean `player`?"], lines=[line("x", text="Hello, $playr.")])


def test_a_translation_that_has_lost_one_is_not_built(rule):
    faults_of(rule, [("Take %s.", "Nimm es.")])
    assert rule.desk.sr("build", "-o", "out").code != 0
    assert not (rule.desk.root / "out").exists()
