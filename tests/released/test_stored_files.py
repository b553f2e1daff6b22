"""What users stored with a release opens whole, and passes its gates after the changelog's steps and no others.

Each expected value is what the release gave.
"""

import re
import shutil
from collections import Counter
from pathlib import Path

import openpyxl
import polib
import pytest

RELEASED = Path(__file__).parent
GROWN = "f8801bb/grown"
OLD_WORDS, NEW_WORDS = "The timetable is on the wall.", "The timetable is in the sea."


def restore(desk, project, *files):
    shutil.copytree(RELEASED / project, desk.bare().root, dirs_exist_ok=True)
    for name in files:
        shutil.copy(RELEASED / name, desk.root)


def upgrade(desk):
    """The step for a project with no `game:`: add the features that lint names, and `loads: build` if it must."""
    unread = desk.findings(rule="not-in-game")
    reads = sorted({re.search(r"feature `(\w+)`", each["message"])[1] for each in unread})
    loads = "build" if desk.findings(rule="loose-form") else "source"
    with (desk.root / "sr.yaml").open("a", encoding="utf-8") as settings:
        settings.write(f"game: {{reads: [{', '.join(reads)}], loads: {loads}}}\n")


def retype(sheet, old=OLD_WORDS, new=NEW_WORDS):
    """Reword a cell, as an editor would."""
    if sheet.suffix == ".csv":
        sheet.write_bytes(sheet.read_bytes().replace(old.encode(), new.encode()))
        return
    book = openpyxl.load_workbook(sheet)
    (cell,) = [cell for row in book.active for cell in row if old in str(cell.value)]
    cell.value = cell.value.replace(old, new)
    book.save(sheet)


@pytest.mark.parametrize(
    ("project", "files", "lines", "findings"),
    [
        ("starter", 4, 5, {}),
        ("adopted", 12, 2, {("unused-fact", "info"): 55}),
        ("settings", 3, 5, {("unused-fact", "warning"): 1, ("direct-gate", "error"): 1, ("duplicate-text", "info"): 1}),
        ("f8801bb/adopted", 12, 3, {("unused-fact", "info"): 58}),
    ],
)
def test_a_project_lints_as_it_did_and_every_line_plays(desk, project, files, lines, findings):
    restore(desk, project)
    upgrade(desk)
    linted = desk.json("lint")
    assert (linted["summary"]["files"], linted["summary"]["lines"]) == (files, lines)
    assert Counter((each["rule"], each["severity"]) for each in linted["findings"]) == findings
    assert [each["verdict"] for each in desk.json("why", "--all")["lines"]] == ["reachable"] * lines


def test_the_settings_still_decide_the_odds(desk):
    restore(desk, "settings")
    upgrade(desk)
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
    upgrade(desk)
    linted = desk.json("lint", "--baseline", "baseline.json")
    assert (linted["findings"], linted["baselined"]) == ([], 3)


def test_a_baseline_matches_findings_that_have_been_reworded(desk):
    restore(desk, "f8801bb/bare")
    linted = desk.json("lint", "--baseline", "baseline.json")
    assert (linted["findings"], linted["baselined"]) == ([], 3)


@pytest.mark.parametrize("sheet", ["sheet.csv", "sheet.xlsx"])
@pytest.mark.parametrize(("project", "rows"), [("starter", 5), (GROWN, 9)])
def test_a_sheet_imports_and_its_fingerprints_tell_who_changed_what(desk, project, rows, sheet):
    restore(desk, project, *([sheet] if project == "starter" else []))
    retype(desk.root / sheet)
    desk.edit("content/thoughts.yaml", "Nine chairs", "Ten chairs")
    imported = desk.json("import", sheet)
    assert (imported["rows"], imported["conflicts"], imported["refused"]) == (rows, [], [])
    assert [each["id"] for each in imported["changes"]] == ["ines_timetable"]
    assert NEW_WORDS in desk.read("content/ines.yaml")
    assert "Ten chairs" in desk.read("content/thoughts.yaml")


def test_a_project_with_no_settings_plays_as_it_did_once_it_says_what_the_game_reads(desk):
    restore(desk, "f8801bb/bare")
    assert (desk.sr("lint").code, desk.sr("play", "content/scenarios").code) == (1, 1)
    upgrade(desk)
    assert (desk.sr("lint").code, desk.sr("play", "content/scenarios").code) == (0, 0)


def test_a_project_that_declared_its_game_lints_and_proves_with_no_step(desk):
    restore(desk, GROWN)
    assert desk.json("lint")["findings"] == []
    proved = desk.sr("prove")
    assert (proved.code, "2 promises: 2 kept." in proved.out) == (0, True)


def test_only_the_scenarios_that_rest_on_a_changed_engine_rule_need_a_step(desk):
    def failures():
        played = desk.json("play", "content/scenarios", "witnesses", "runs", "recording.yaml")["scenarios"]
        assert len(played) == 9
        return sum(not each["passed"] for each in played)

    restore(desk, GROWN)
    assert failures() == 2
    effect = "    effects: {relationship: {target: bram, state: hostile}}\n"
    desk.edit("content/bram.yaml", "    outcome: deny\n", "    outcome: deny\n" + effect)
    assert failures() == 1
    desk.edit("content/scenarios/stranger.yaml", "steps:\n", "steps:\n  - set: {confidence: {ines: suspects}}\n")
    assert failures() == 0
    assert (desk.sr("lint").code, desk.sr("prove").code) == (0, 0)


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("why idle_missing_hour --witness", "witnesses/why.yaml"),
        ("why idle_missing_hour --witness", "witnesses/broken-the_lie_comes_first-detective.yaml"),
        ("play recording.yaml --junit", "scenarios.xml"),
        ("prove no_early_regret --junit", "promises.xml"),
        *(("export --npc ines -o", name) for name in ("sheet.csv", "sheet.xlsx")),
        *(("export --npc ines --language de -o", name) for name in ("de.csv", "de.xlsx")),
    ],
)
def test_a_file_is_known_for_srs_own_and_replaced(desk, command, path):
    restore(desk, GROWN)
    names = set(desk.root.iterdir())
    assert desk.sr(*command.split(), path).code == 0
    assert (desk.root / path).read_bytes() != (RELEASED / GROWN / path).read_bytes()
    assert not any("-old" in each.name for each in set(desk.root.iterdir()) - names)


def test_a_saved_run_is_known_to_be_unedited(desk):
    restore(desk, GROWN)
    before = desk.read("runs/fullest-detective.yaml")
    assert desk.sr("playtest", "--runs", 2, "--minutes", 5, "--seed", 9, "--save", "runs").code == 0
    assert desk.read("runs/fullest-detective.yaml") != before


@pytest.mark.parametrize("sheet", ["de.csv", "de.xlsx"])
def test_a_translators_sheet_imports_into_the_stored_translation(desk, sheet):
    restore(desk, GROWN)
    retype(desk.root / sheet, "Glatte See", "Ruhige See")
    assert desk.sr("import", sheet).code == 0
    assert [each.msgstr for each in polib.pofile(desk.read("translations/de.po")).translated_entries()] == [
        "Ruhige See heute Nacht, {player}.",
        "Der Fahrplan hängt an der Wand. Ich entschuldige mich nur dafür.",
    ]


def test_a_translation_gains_only_the_names_and_new_when_comments(desk):
    restore(desk, GROWN)
    before = desk.read("translations/de.po")
    assert desk.sr("translate", "de").code == 0
    entries = desk.read("translations/de.po").split("\n\n")
    after = "\n\n".join(each for each in entries if 'msgctxt "npc:' not in each)
    when = re.compile(r"#\. When: .*\n(#\. (?!Notes:|Must fit:|Reworded).*\n)*")  # an editor may have wrapped it
    assert when.sub("", after) == when.sub("", before)


def test_the_lock_knows_the_words_of_each_take(desk):
    restore(desk, GROWN)
    assert Counter(each["status"] for each in desk.json("voice", "takes")["takes"]) == {"ok": 2, "missing": 7}
    assert desk.sr("voice", "takes", "--fail-on", "stale").code == 0
    desk.edit("content/ines.yaml", OLD_WORDS, NEW_WORDS)
    assert desk.sr("voice", "takes", "--fail-on", "stale").code == 1


def test_a_build_is_built_over_with_the_same_lines_and_cases(desk):
    restore(desk, GROWN)
    built = desk.json("build", "-o", "build", "--cases")
    assert (built["lines"], built["cases"], built["removed"]) == (9, 116, [])
    # In that release, a line could be spent without having played, and `reads: all` stood for fewer features.
    assert built["changed"] == ["cases.jsonl", "world.json"]
    assert not list(desk.root.rglob("*.edited"))
    assert desk.sr("build", "-o", "build", "--check").code == 0
