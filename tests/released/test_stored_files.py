"""What users stored with the release opens whole. Each expected value is what the release gave."""

import shutil
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

RELEASED = Path(__file__).parent
# Rules added since. In a stored project each is at most an info.
LATER_RULES = ("--ignore", "not-in-game,loose-form")
OLD_WORDS, NEW_WORDS = "The timetable is on the wall.", "The timetable is in the sea."


def restore(desk, project, *files):
    shutil.copytree(RELEASED / project, desk.root, dirs_exist_ok=True)
    for name in files:
        shutil.copy(RELEASED / name, desk.root)


def retype(sheet):
    """Reword the first line, as an editor would."""
    if sheet.suffix == ".csv":
        sheet.write_bytes(sheet.read_bytes().replace(OLD_WORDS.encode(), NEW_WORDS.encode()))
        return
    book = openpyxl.load_workbook(sheet)
    (cell,) = [cell for row in book.active for cell in row if OLD_WORDS in str(cell.value)]
    cell.value = cell.value.replace(OLD_WORDS, NEW_WORDS)
    book.save(sheet)


@pytest.mark.parametrize(
    ("project", "files", "lines", "findings"),
    [
        ("starter", 4, 5, {}),
        ("adopted", 12, 2, {("unused-fact", "info"): 55}),
        ("settings", 3, 5, {("unused-fact", "warning"): 1, ("direct-gate", "error"): 1, ("duplicate-text", "info"): 1}),
    ],
)
def test_a_project_lints_as_it_did_and_every_line_plays(desk, project, files, lines, findings):
    restore(desk, project)
    linted = desk.json("lint", *LATER_RULES)
    assert (linted["summary"]["files"], linted["summary"]["lines"]) == (files, lines)
    assert Counter((each["rule"], each["severity"]) for each in linted["findings"]) == findings
    assert Counter((each["rule"], each["severity"]) for each in desk.findings()) == {
        key: count for key, count in findings.items() if key[1] != "info"
    }
    assert [each["verdict"] for each in desk.json("why", "--all")["lines"]] == ["reachable"] * lines


def test_the_settings_still_decide_the_odds(desk):
    restore(desk, "settings")
    answer = desk.json("simulate", "--npc", "oda", "--follow-up", "--mood", "wistful", "--topic", "tides")
    assert {each["id"]: each["weight"] for each in answer["candidates"]} == {
        "oda_tides": 7,
        "oda_rope": 2,
        "oda_scales": 2,
    }
    opening = desk.json("simulate", "--npc", "oda")
    assert {each["id"] for each in opening["candidates"]} == {"oda_hello", "oda_rope"}
    assumed = desk.json("gossip", "weather.fog_due", "--from", "oda", "--runs", 1)["assumed"]
    assert [assumed[key] for key in ("gossip_medium", "trust_known", "stress", "pressure")] == [0.2, 1.25, 2, 4]


@pytest.mark.parametrize(
    ("scenario", "played"),
    [
        ("recording.yaml", ["ines_timetable", "ines_late_ferry", "idle_missing_hour"]),
        ("witness.yaml", ["ines_late_ferry", "ines_regrets_it"]),
    ],
)
def test_a_scenario_passes(desk, scenario, played):
    restore(desk, "starter", scenario)
    (result,) = desk.json("play", scenario)["scenarios"]
    assert result["passed"]
    assert [row["line_id"] for row in result["transcript"] if row["kind"] in ("said", "thought")] == played


def test_a_witness_is_still_known_to_be_unedited(desk):
    restore(desk, "starter", "witness.yaml")
    assert desk.sr("why", "idle_missing_hour", "--witness", "witness.yaml").code == 0
    assert "scenario: why-idle_missing_hour" in desk.read("witness.yaml")


def test_the_baseline_still_matches(desk):
    restore(desk, "settings", "baseline.json")
    linted = desk.json("lint", "--baseline", "baseline.json", *LATER_RULES)
    assert (linted["findings"], linted["baselined"]) == ([], 3)


@pytest.mark.parametrize("sheet", ["sheet.csv", "sheet.xlsx"])
def test_a_sheet_imports_and_its_fingerprints_tell_who_changed_what(desk, sheet):
    restore(desk, "starter", sheet)
    retype(desk.root / sheet)
    desk.edit("content/thoughts.yaml", "Nine chairs", "Ten chairs")
    imported = desk.json("import", sheet)
    assert (imported["rows"], imported["conflicts"], imported["refused"]) == (5, [], [])
    assert [each["id"] for each in imported["changes"]] == ["ines_timetable"]
    assert NEW_WORDS in desk.read("content/ines.yaml")
    assert "Ten chairs" in desk.read("content/thoughts.yaml")
