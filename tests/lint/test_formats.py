import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from helpers.project import line
from jsonschema import Draft4Validator

SARIF = Draft4Validator(json.loads((Path(__file__).parent / "sarif/sarif-2.1.0-rtm.5.json").read_bytes()))
ODD_PATH = "content/café, 100%: a.yaml"


@pytest.fixture
def faulty(sample):
    sample.write(ODD_PATH, '- {id: a, text: "🙂", access: Peer, role: any, situation: routine}\n')
    sample.write("content/b.yaml", "- id: b\n  role: any\n  text: Listen: run\n    far away\n")
    sample.write("content/c.yaml", b"\x00\x00")
    return sample


def test_sarif_fits_the_schema_and_agrees_with_json(faulty):
    result = faulty.sr("lint", "--format", "sarif")
    assert result.code == 1
    SARIF.validate(result.json)
    assert not SARIF.is_valid(json.loads(result.out.replace('"startLine"', '"firstLine"')))
    (run,) = result.json["runs"]
    assert run["columnKind"] == "unicodeCodePoints"
    rules = run["tool"]["driver"]["rules"]
    for each, finding in zip(run["results"], faulty.json("lint")["findings"], strict=True):
        place = each["locations"][0]["physicalLocation"]
        assert re.fullmatch(r"[\w./%-]+", place["artifactLocation"]["uri"], re.A)
        assert unquote(place["artifactLocation"]["uri"]) == finding["path"]
        assert list(place["region"].values()) == [finding[key] for key in ("line", "column", "end_line", "end_column")]
        assert rules[each["ruleIndex"]]["id"] == each["ruleId"] == finding["rule"]
        assert each["level"] == finding["severity"].replace("info", "note")
    assert {each["level"] for each in run["results"]} == {"error", "warning", "note"}
    # GitHub asks for these three, and caps the descriptions.
    assert all(0 < len(rule[key]["text"]) <= 1024 for rule in rules for key in ("shortDescription", "fullDescription"))
    assert all(rule["help"]["text"] for rule in rules)


def test_a_clean_run_is_valid_sarif_with_no_results(desk):
    desk.story(lines=[line("a")])
    document = desk.sr("lint", "--format", "sarif").json
    SARIF.validate(document)
    assert document["runs"][0]["results"] == []


def test_a_writers_words_are_no_link_in_sarif(desk):
    desk.write("content/a.yaml", "- id: a\n  role: any\n  text: [here](there) he said\n")
    assert r"\[here\](there)" in str(
        "".join(each["message"]["text"] for each in desk.sr("lint", "--format", "sarif").json["runs"][0]["results"])
    )


def annotations(desk, *arguments):
    found = []
    for row in desk.sr("lint", "--format", "github", *arguments).out.split("\n")[:-1]:
        level, fields, message = re.fullmatch(r"::(error|warning|notice) ([^:]+)::(.+)", row).groups()
        pairs = (field.split("=") for field in fields.split(","))
        found.append({"level": level, "message": unquote(message), **{key: unquote(value) for key, value in pairs}})
    return found


def test_annotations_are_escaped_placed_and_folded(faulty):
    found = annotations(faulty)
    (odd,) = (each for each in found if each.get("file") == ODD_PATH)
    assert (odd["level"], odd["title"], odd["line"], odd["col"]) == ("error", "schema", "1", "30")
    assert odd["message"].startswith(f"{ODD_PATH}:1:30: ")
    (wrapped,) = (each for each in found if each["title"] == "text-misread")
    assert (wrapped["line"], wrapped["endLine"], "col" in wrapped) == ("3", "4", False)
    (greetings,) = (each for each in found if each["title"] == "dormant-greeting")
    assert "Kael" in greetings["message"]


def test_a_writers_words_cannot_start_a_workflow_command(desk):
    desk.story(lines=[line("a", text="x\n::error::boo \x1b[2J"), line("b", situation=["greeting"])])
    (only,) = annotations(desk)
    assert only["level"] == "warning"
    assert "::error::boo" in only["message"]
    assert "\x1b" not in only["message"]


def test_paths_start_at_the_top_of_the_repository(desk, monkeypatch):
    desk.write("game/story/content/a.yaml", {"lines": [line("a", access=["Peer"])]})
    monkeypatch.setenv("GITHUB_WORKSPACE", str(desk.root))
    monkeypatch.chdir(desk.root / "game/story")
    assert [each["file"] for each in annotations(desk)] == ["game/story/content/a.yaml"]
    assert '"uri": "game/story/content/a.yaml"' in desk.sr("lint", "--format", "sarif").out
