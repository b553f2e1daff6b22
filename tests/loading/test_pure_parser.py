"""Without the C parser, as on Windows on Arm, a writer is told the same."""

import json
import subprocess
import sys

import pytest

WITHOUT_C = "import sys; sys.modules['_ruamel_yaml'] = None; from settled_reach_cli.cli.main import main; main()"
TEXTS = [
    "Why? Ask npc:kael",
    "Listen: run",
    "#4 is yours",
    "\tA tab\tor two\t# and a note",
    '"Never closed',
    r'"C:\quay"',
    r'"\ud83d\ude00 日本"',
    "[sighs] Fine.",
    "*sighs*",
    "> quoted",
    "@home",
    "- no",
    "|\n      Two\n      \trows",
    "Hi.\n   mood: [fond",
    "Hi.\n\tmood: fond",
    "Hi.\n    tags: {a: :, b}",
]


def without_c(*arguments):
    return subprocess.run([sys.executable, "-c", WITHOUT_C, *arguments], input=b"", capture_output=True)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_findings_and_their_places_are_the_same(sample, end):
    for number, text in enumerate(TEXTS):
        source = f"lines:\n  - id: l{number}\n    text: {text}\n    role: pilot\n    access: [pubic]\n"
        sample.write(f"content/slip{number}.yaml", source.replace("\n", end).encode())
    expected = sample.json("lint")["findings"]
    assert {"yaml-syntax", "text-misread"} <= {each["rule"] for each in expected}
    assert json.loads(without_c("lint", "--format", "json").stdout)["findings"] == expected


def test_what_it_cannot_read_is_a_finding(desk):
    escapes = [f'lines:\n  - text: "{each}"\n' for each in (r"\UFFFFFFFF", r"\ud83d")]
    sources = {f"content/{n}.yaml": each for n, each in enumerate(["%YAML 1.9\n---\nlines: [", "[" * 5000, *escapes])}
    for path, source in sources.items():
        desk.write(path, source.encode())
    findings = json.loads(without_c("lint", "--format", "json").stdout)["findings"]
    assert {each["path"] for each in findings if each["severity"] == "error"} == sources.keys()


def test_an_edit_changes_only_its_own_bytes(desk):
    source = "lines:\n  - id: old  # first\n    text:\tHi.\n    role: pilot\n    access: [public]\n"
    source += "    situation: [routine]\n"
    desk.write("content/a.yaml", source)
    assert without_c("rename", "old", "new").returncode == 0
    assert desk.read("content/a.yaml") == source.replace("old", "new")
