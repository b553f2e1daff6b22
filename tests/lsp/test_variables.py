"""Completion, hover and navigation for variables and replies."""

import pytest
from pygls.workspace import PositionCodec

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.lsp import navigation
from settled_reach_cli.lsp.completion import completions
from settled_reach_cli.lsp.cursor import cursor_at
from settled_reach_cli.lsp.folders import Ranges
from settled_reach_cli.lsp.hover import hover_text
from settled_reach_cli.model.source import SourceFile

PATH = "content/story.yaml"
STORY = """\
role: pilot
variables:
  - {id: asked, range: [0, 3]}
  - {id: sluice, states: [shut, open], description: The lower gate.}
events:
  - {id: flush, automatic: true, location: tank, effects: {variables: {variable: sluice, set: open}}}
  - {id: dive, prerequisites: {variables: {variable: sluice, is: shut}}}
lines:
  - {id: ask, speaker: player, text: Why?, access: [public], situation: [routine]}
  - {id: idle, text: Hm., character: detective, trigger: time_idle}
"""


@pytest.fixture(scope="module")
def project():
    return load_project({PATH: STORY.encode(), "sr.yaml": b"game: {reads: all}"})


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("lines:\n  - effects: {variables: [{variable: |", ["asked", "sluice"]),
        ("lines:\n  - effects: {variables: [{variable: sluice, set: |", ["shut", "open"]),
        ("lines:\n  - effects: {variables: [{variable: asked, set: |", []),
        ("npcs:\n  - prerequisites: {variables: [{variable: sluice, is: [shut, |", ["shut", "open"]),
        (
            "lines:\n  - prerequisites:\n      variables:\n        - variable: sluice\n          is: [|",
            ["shut", "open"],
        ),
        ("steps:\n  - set: {variables: {|", ["asked", "sluice"]),
        ("steps:\n  - expect: {variables: {sluice: |", ["shut", "open"]),
        ("steps:\n  - event: |", ["dive"]),
        ("lines:\n  - replies_to: |", ["ask"]),
        ("lines:\n  - location: |", ["tank"]),
    ],
)
def test_completion(project, typed, offered):
    file = SourceFile(PATH, typed.replace("|", ""))
    found = completions(
        project, cursor_at(file, typed.index("|"), project.config), Ranges(file, PositionCodec()), False
    )
    assert [each.label for each in found.items] == offered


def test_hover_says_what_a_variable_holds_and_who_uses_it(project):
    text = hover_text(Analysis(project), cursor_at(project.files[PATH], STORY.rindex("sluice"), project.config))
    assert text.split("\n\n") == [
        "**sluice** The lower gate.",
        "One of shut or open. It starts as shut.",
        "**Changed by** flush.",
        "**Tested by** dive.",
    ]


def test_a_variable_leads_to_its_entry_and_its_uses(project):
    assert [each.start for each in navigation.definitions(project, "variable", "sluice")] == [STORY.index("sluice")]
    assert len(navigation.references(project, "variable", "sluice", False)) == 2
