"""The manual's size, and each default that it states."""

import re

import pytest
import typer
from helpers.project import REPOSITORY

from settled_reach_cli.cli.main import app
from settled_reach_cli.model.config import Assumed, Limits
from settled_reach_cli.model.content import DEFAULT_PRIORITY, Event, Npc, Triangle
from settled_reach_cli.solver.exact import BUDGET

PAGES = {page.name: page.read_text("utf-8") for page in (REPOSITORY / "docs").glob("*.md") if page.name != "rules.md"}
MANUAL = " ".join(" ".join(PAGES.values()).split())


def command(name):
    return typer.main.get_command(app).get_command(None, name)


def flag(name, option):
    (found,) = [each for each in command(name).params if option in each.opts]
    return found.default


def test_the_manual_stays_short():
    assert len(PAGES) <= 18
    assert len(MANUAL.split()) <= 24_000


def test_the_tables_of_settings_have_every_default_of_the_code():
    stated = {}
    for names, values in re.findall(r"\| ((?:`\w+`(?:, )?)+) \| ([\d., ]+) \|", MANUAL):
        numbers = [float(each.replace(",", "")) for each in values.split(", ")]
        stated |= dict(zip(re.findall(r"\w+", names), numbers, strict=True))
    assert stated == Assumed._field_defaults | Limits._field_defaults


@pytest.mark.parametrize(
    "sentence",
    [
        f"one question may take: {BUDGET:,} by default",
        f"only the highest remain. The default is {DEFAULT_PRIORITY}.",
        f"a hostile line; default {Npc._field_defaults['tier']})",
        *(f"`high`; default `{Npc._field_defaults[key]}`)" for key in ("tolerance", "gossip")),
        f"`source` (`{Event._field_defaults['source']}`, the default",
        f"`threshold` (default {Triangle._field_defaults['threshold']})",
        f"by default in {flag('playtest', '--runs')} runs of {flag('playtest', '--minutes')} minutes",
        f"Over `--runs` ({flag('gossip', '--runs'):,}) of `--minutes` ({flag('gossip', '--minutes')})",
        f"Lint exits 1 for an {flag('lint', '--fail-on')}, or",
    ],
)
def test_a_default_in_a_sentence_is_the_codes(sentence):
    assert sentence in MANUAL


def test_simulate_starts_as_its_table_says(sample):
    answer = sample.json("simulate", "--npc", "drin")
    assert f"`{answer['state']['phase']}`, `{answer['state']['mood']}` |" in PAGES["playing.md"]
    assert f"show the tally. | {answer['samples']}," in PAGES["playing.md"]


def test_every_flag_that_the_manual_names_is_some_commands():
    group = typer.main.get_command(app)
    commands = [group, *map(command, group.list_commands(None))]
    commands += command("new").commands.values()
    flags = {name for each in commands for parameter in each.params for name in parameter.opts}
    assert set(re.findall(r"`(--[a-z-]+)", MANUAL)) <= flags
