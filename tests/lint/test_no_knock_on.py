"""One slip in the sample is one finding, however much hangs on what it spoils."""

import pytest
from helpers.project import HERO, REPOSITORY, facts, grants, line, needs

FILES = sorted(path.relative_to(REPOSITORY).as_posix() for path in (REPOSITORY / "content").glob("*.yaml"))


def rules(sample):
    return [each["rule"] for each in sample.findings("--ignore", "dormant-greeting")]


@pytest.mark.parametrize(
    ("path", "right", "slip"),
    [
        ("content/characters.yaml", "contraband.ring_exists: suspects", "contraband.ring_exisst: suspects"),
        ("content/dialogue/naia.yaml", "naia_lattice_condition, confidence", "naia_latice_condition, confidence"),
    ],
)
def test_a_misspelt_source(sample, path, right, slip):
    sample.edit(path, right, slip)
    assert rules(sample) == ["unknown-fact"]


def test_yet_a_line_that_it_starves_is_truly_dead(desk):
    lines = [
        line("low", grants=grants(ferry="suspects")),
        line("slip", grants=grants(fery="knows_of")),
        line("x", prerequisites=needs(ferry="knows_of")),
    ]
    desk.story(facts=facts("ferry"), characters=HERO, lines=lines)
    assert rules(desk) == ["unknown-fact"]
    assert desk.json("why", "x")["verdict"] == "dead"


@pytest.mark.parametrize("path", [*FILES, "content/dialogue/kael.yaml", "fact-catalog/contraband.yaml", "sr.yaml"])
def test_a_file_that_cannot_be_opened(sample, path):
    (sample.root / path).unlink()
    (sample.root / path).symlink_to("gone")
    assert rules(sample) == ["yaml-syntax"]
