from helpers.production import NEVER, translate
from helpers.project import line


def translated(rule, *languages):
    rule.is_quiet(lines=[line("a"), line("b"), line("c")])
    for language in languages:
        rule.desk.sr("translate", language)
        translate(rule.desk, f"translations/{language}.po", a="A.", b="B.")


def test_there_is_one_finding_a_language_from_the_rewording_until_it_is_revised(rule):
    translated(rule, "de", "fr")
    lines = [line(each, text=f"New {each}.") for each in "abc"]
    rule.fires(says=["2 translations", "a and b", "Run `sr translate"], times=2, lines=lines)
    rule.desk.sr("translate", "de")
    rule.fires(says=["2 translations"], times=2, lines=lines)
    translate(rule.desk, a="Neu.", b="Neu.")
    rule.fires(says=["stale in fr"], lines=lines)


def test_a_line_that_is_dead_gone_or_never_translated_is_not_stale(rule):
    translated(rule, "de")
    rule.is_quiet(lines=[line("a", text="New.", **NEVER), line("c", text="New.")])


def test_it_is_a_warning_in_the_sample_for_whoever_lints_the_reworded_file(sample):
    sample.edit("content/dialogue/kael.yaml", "Crane Two", "Crane Three")
    (found,) = sample.findings("content/dialogue/kael.yaml", rule="stale-translation")
    assert (found["severity"], found["path"]) == ("warning", "translations/de.po")
    assert sample.findings("content/dialogue/sera.yaml", rule="stale-translation") == []
    sample.sr("lint", "--write-baseline", "known.json")
    assert sample.findings("--baseline", "known.json") == []
