import subprocess
import sys

import pytest
from helpers.project import HERO, READS_ALL, facts, line, npc
from helpers.random_stories import Author

from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lint.runner import lint
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project

GATED = """
    role: pilot
    lines:
      - id: gated
        text: "é🙂"
        access: [public]
        situation: [routine]
        prerequisites: {facts: [{fact_id: world.gone}]}
"""


@pytest.fixture
def project(desk):
    desk.write("fact-catalog/world.yaml", {"facts": facts("a")})
    desk.write("content/people.yaml", {"npcs": [npc("ada"), npc("bo", role="cook")], "characters": HERO})
    desk.write("content/ada.yaml", [line("fine"), line("hello", situation="greeting")])
    desk.write(
        "content/bo.yaml", [line("shy", role="cook", access="peer"), line("hi", role="cook", situation="greeting")]
    )
    return desk


def test_a_finding_points_at_the_value(project):
    project.write("sr.yaml", READS_ALL)
    project.write("content/gated.yaml", GATED)
    answer = project.json("lint")
    [finding] = [each for each in answer["findings"] if each["severity"] == "error"]
    assert (
        finding.items()
        >= {
            "rule": "unknown-fact",
            "path": "content/gated.yaml",
            "line": 7,
            "column": 39,
            "end_line": 7,
            "end_column": 49,
            "line_id": "gated",
        }.items()
    )
    assert answer["summary"] == {"files": 5, "lines": 5, "errors": 1, "warnings": 3, "infos": 1}
    rows = project.sr("lint").out.splitlines()
    at = next(index for index, row in enumerate(rows) if row.startswith("content/gated.yaml:7:39: error[unknown-fact]"))
    assert rows[at + 1].index("world.gone") == rows[at + 2].index("^" * 10)


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ([], 0),
        (["--fail-on", "warning"], 1),
        (["--fail-on", "warning", "--ignore", "silent-state,dormant-greeting"], 0),
        (["--fail-on", "warning", "--select", "unused-fact"], 0),
        (["--fail-on", "info", "--select", "unused-fact"], 1),
        (["--select", "unused-facts"], 2),
    ],
)
def test_exit_codes(project, flags, code):
    assert project.sr("lint", *flags).code == code


def test_sr_yaml_sets_a_rules_level(project):
    project.write("sr.yaml", "rules: {silent-state: error, dormant-greeting: off, silent-stat: off}")
    assert [(each["rule"], each["severity"]) for each in project.findings()] == [
        ("silent-state", "error"),
        ("schema", "error"),
    ]


def test_paths_narrow_the_report_but_keep_the_catalog_and_the_files_npcs(project):
    project.write("content/gated.yaml", GATED)

    def rules(path):
        return [each["rule"] for each in project.json("lint", path, "--ignore", "loose-form")["findings"]]

    assert rules("content/ada.yaml") == ["dormant-greeting", "unused-fact"]
    assert rules("content/bo.yaml") == ["dormant-greeting", "silent-state", "unused-fact"]


def test_text_folds_dormant_greetings_into_one_summary_that_names_the_npcs(project):
    printed = project.sr("lint").out
    assert printed.count("warning[dormant-greeting]") == 1
    assert "Ada (1) and Bo (1)" in printed
    assert project.sr("lint", "--select", "dormant-greeting").out.count("warning[dormant-greeting]") == 2


def test_nothing_checked_is_never_a_pass(desk):
    assert desk.sr("lint").code == 2
    (desk.root / "content").mkdir()
    assert desk.sr("lint").code == 2
    desk.story(lines=[line("a")])
    desk.write("notes/todo.yaml", "a: 1")
    assert [desk.sr("lint", path).code for path in ("content", "notes", "notes/todo.yaml", "missing")] == [0, 2, 2, 2]


@pytest.mark.parametrize("settings", ["paths: {content: contnet}", "exclude: content/**"])
def test_nor_is_a_catalog_alone_when_the_content_was_missed(project, settings):
    project.write("sr.yaml", settings)
    assert [project.sr(*each).code for each in (["lint"], ["why", "--all"], ["lint", "fact-catalog"])] == [2, 2, 0]


def test_a_clean_lint_imports_nothing_that_only_a_search_or_a_finding_needs(desk):
    desk.story(characters=HERO, npcs=[npc("ada")], lines=[line("a")])
    command = [sys.executable, "-v", "-m", "settled_reach_cli", "lint"]
    result = subprocess.run(command, cwd=desk.root, capture_output=True, text=True, check=True)
    imported = " ".join(row.split()[1] for row in result.stderr.splitlines() if row.startswith("import '"))
    assert "nothing to report" in result.stdout
    assert "lint.rules.story_checks" in imported
    heavy = ("analysis.checks", "analysis.blame", "analysis.verdicts", "solver.search", "oxidd", "networkx", "ruamel")
    assert [name for name in heavy if name in imported] == []


def test_a_crashed_rule_is_exit_2(project, monkeypatch):
    monkeypatch.setitem(all_rules(), "direct-gate", all_rules()["direct-gate"]._replace(check=lambda analysis: 1 / 0))
    result = project.sr("lint")
    assert result.code == 2
    assert "direct-gate crashed" in result.err


@pytest.mark.parametrize("seed", range(25))
def test_the_editors_quick_report_on_one_file_is_that_files_part_of_the_whole(desk, seed):
    story = Author(seed).story()
    desk.write("content/a.yaml", story["lines"][:4])
    desk.story(**story | {"lines": story["lines"][4:]})
    content = load_project(read_folder(desk.root))
    whole = lint(content).findings()
    for path in content.files:
        quick = lint(content, focus=path)
        assert quick.findings() == [each for each in whole if each.path == path]
        assert lint(content, earlier=quick).findings() == whole
