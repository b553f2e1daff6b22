import importlib.util

import pytest
from helpers.project import line, npc

from settled_reach_cli.lint.rules import misspelling

CAST = [npc("kael"), npc("voss"), npc("drin"), npc("sera"), npc("mc") | {"name": "McBride"}]


@pytest.fixture(autouse=True)
def switched_on(desk):
    desk.write("sr.yaml", "rules: {misspelling: warning}\nvocabulary: {words: [Teh, Vosk]}")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Did you recieve it?", "receive"),
        ("Recieve it.", "Receive"),
        ("I said 'recieve'.", "receive"),
        ("It dosen't.", "doesn't"),
        ("It did’nt.", "didn’t"),
        ("Ask Sara.", "Sera"),
        ("McBirde is late.", "McBride"),
        ("He said 'Recieve it'.", "Receive"),
        ("Keal, wait.", "Kael"),
        ("That is Vos's.", "Voss"),
        ("Ask Drinn.", "Drin"),
        ("Tell Kale.", "Kael"),
    ],
)
def test_it_fires(rule, text, meant):
    rule.fires(says=[f"Did you mean `{meant}`?"], npcs=CAST, lines=[line("x", text=text)])


@pytest.mark.parametrize(
    "text",
    [
        "Boss wants you. Drink up. Kale is cheap. Ask the Boss about the Drink.",
        "Nothin' doin', and somethin’ else. Wha— who? Thi...",
        "It doesn't, and I couldn't.",
        "Both Kaels, and Kael's zorbulator.",
        "{recieve} [colour=teh]it[/colour], bay TEH4.",
        "Teh Vosk are coming.",
    ],
)
def test_look_alikes_are_quiet(rule, text):
    rule.is_quiet(npcs=CAST, lines=[line("x", text=text)])


def test_it_is_off_until_named(rule):
    rule.desk.write("sr.yaml", "engine: current")
    rule.is_quiet(lines=[line("x", text="Recieve it.")])
    assert len(rule.desk.findings("--select", "misspelling")) == 1
    assert rule.desk.json("rule", "misspelling")["rules"][0]["level"] == "off"


def test_its_fix_is_a_guess_that_keeps_the_quoting(rule):
    rule.findings(typed="text: 'I didnt recieve it, Keal. Recieve, recieve.'", npcs=CAST)
    typed = rule.desk.read("content/typed.yaml")
    rule.desk.sr("lint", "--fix")
    assert rule.desk.read("content/typed.yaml") == typed
    rule.desk.sr("lint", "--fix", "--unsafe-fixes")
    assert "'I didn''t receive it, Kael. Receive, receive.'" in rule.desk.read("content/typed.yaml")


@pytest.mark.parametrize(
    "text", ["[url=recieve]Go[/url] recieve it.", "{a:recieve:b} recieve", "Mr Recieve. Recieve it."]
)
def test_its_fix_leaves_alone_what_was_not_reported(rule, text):
    assert len(rule.findings(typed=f'text: "{text}"')) == 1
    rule.desk.sr("lint", "--fix", "--unsafe-fixes")
    assert text in rule.desk.read("content/typed.yaml")


def test_the_sample_has_no_false_alarm_and_planted_slips_are_found(sample):
    assert sample.findings("--select", "misspelling") == []
    sample.edit("content/dialogue/naia.yaml", "Kael's at the counter", "Keal's there to recieve it")
    assert [each["message"].split("`")[1] for each in sample.findings("--select", "misspelling")] == ["Keal", "recieve"]


def test_without_its_extra_it_does_not_pass_in_silence(desk, monkeypatch):
    desk.story(lines=[line("x")])
    misspelling._corrections.cache_clear()
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    result = desk.sr("lint")
    assert (result.code, "optional extra `spelling`" in result.err) == (2, True)
    assert desk.sr("build", "-o", "out").code == 0
