"""The extension, packaged and installed in a real VS Code."""

import os
import shutil
import signal
import sysconfig

import pytest
from helpers.machine import needs_posix, program
from helpers.project import HERO, npc

from settled_reach_cli.lint.rules.story_checks import DEAD_END

pytest.importorskip("playwright")
from helpers.vscode import PATIENCE, package, serving, shows, window
from playwright.sync_api import expect

PATH = "content/odile.yaml"
STORY = "content/ferry.yaml"
START = """\
npcs:
  - {id: "npc:odile", name: Odile, role: cook, secrets: [world.soup]}
facts:
  - {id: world.soup, description: It is tinned.}
npc: odile
lines:
  - {id: hullo, text: Sit., access: [public], situation: [routine]}
  - id: query
    text: "Your own recipe?"
"""
REST = """\
    speaker: player
    access: [public]
    situation: [routine]
  - {id: fib, replies_to: query, text: Of course., weight: 7}
  - id: truth
    replies_to: query
    text: "I own the tin."
    grants: [{fact_id: world.soup, confidence: knows_of}]
"""


@needs_posix
def test_a_writer_installs_the_extension_and_works_in_it(desk, tmp_path_factory):
    """One test, since each of pytest's workers would build the extension and start an editor of its own."""
    for name in ("code-server", "npm", "chromium"):
        program(name)
    home = tmp_path_factory.mktemp("vscode")
    vsix = package(home / "source")
    sr = home / "sr"  # it leaves its process's id, so that the test can make it crash
    real = shutil.which("sr", path=sysconfig.get_path("scripts"))
    sr.write_text(f'#!/bin/sh\necho $$ > "{home}/pid"\nexec "{real}" "$@"\n')
    sr.chmod(0o755)
    desk.story(characters=HERO, npcs=[npc("ada")])
    desk.write(STORY, DEAD_END.bad)
    desk.write(PATH, "")
    with serving(home, vsix, {"sr.path": str(sr)}) as address, window(address, desk.root) as editor:
        editor.open(PATH)
        editor.command("sr: What Plays")
        an_unfinished_line_is_named_while_the_rest_has_its_odds(editor)
        a_broken_line_keeps_its_last_odds(editor)
        the_rare_answer_is_played(editor)
        both_tabs_follow_renames(editor)
        os.kill(int((home / "pid").read_text()), signal.SIGKILL)
        shows(editor.page.get_by_text("was restarted"))
        editor.command("Notifications: Clear All Notifications")  # it covers the button that saves
        the_playthrough_is_saved_as_a_scenario_that_passes(editor, desk)
        a_reload_brings_everything_back(editor)
        results_are_outdated_by_an_edit_alone(editor, desk)
        a_saved_fault_opens_its_witness(editor)


def says(editor, selector, text):
    expect(editor.panel.locator(selector)).to_contain_text(text, timeout=PATIENCE)


def an_unfinished_line_is_named_while_the_rest_has_its_odds(editor):
    says(editor, "#title", "Put the cursor on a line")
    editor.go_to(1)
    editor.type(START)
    says(editor, "#unfinished", "query")
    editor.command("Problems: Focus on Problems View")
    finding = editor.page.locator(".markers-panel .monaco-list-row").filter(has_text="`access`")
    shows(finding)
    editor.go_to(7)
    says(editor, "#verdict", "hullo plays")
    expect(editor.panel.locator("#stale")).to_be_hidden()
    editor.panel.locator("#unfinished button").click()
    shows(editor.page.locator(".statusbar").get_by_text("Ln 8,"))
    editor.go_to(10)
    editor.type(REST)
    expect(finding).to_have_count(0, timeout=PATIENCE)
    editor.command("View: Toggle Panel Visibility")


def a_broken_line_keeps_its_last_odds(editor):
    editor.go_to(13)
    says(editor, "#verdict", "fib plays: 88%")
    says(editor, "#plays [data-line=truth]", "12%")  # eighths, whose halves round as `sr simulate` rounds them
    text = editor.replace(START + REST, "weight: 7", "weight: x")
    shows(editor.panel.locator("#stale"))
    says(editor, "#verdict", "fib plays: 88%")
    editor.replace(text, "weight: x", "weight: 3")
    says(editor, "#verdict", "fib plays: 75%")
    editor.panel.locator("#facts-summary").click()
    editor.panel.locator("#new-fact").select_option("world.soup")
    editor.panel.locator("#add-fact").click()
    says(editor, "#facts", "world.soup")


def the_rare_answer_is_played(editor):
    editor.panel.locator("#tab-playthrough").click()
    for words in ("Talk to Odile", "Your own recipe?", "I own the tin."):
        editor.panel.locator("#playthrough button").filter(has_text=words).first.click()
        says(editor, "#transcript", words)


def both_tabs_follow_renames(editor):
    editor.page.locator(".view-line").first.click()
    editor.rename(4, 16, "world.broth")
    says(editor, "#journal", "world.broth")
    says(editor, "#facts", "world.broth")
    editor.go_to(14, 14)
    editor.type("ful")
    says(editor, "#verdict", "truthful plays")
    editor.rename(5, 8, "odette")
    shows(editor.panel.locator("#moves [data-key*=odette]"))
    editor.command("File: Save All")


def the_playthrough_is_saved_as_a_scenario_that_passes(editor, desk):
    editor.panel.locator("#scenario-name").fill("tinned")
    editor.panel.locator("#save").click()
    shows(editor.panel.get_by_text("Saved as"))
    saved = desk.read("content/scenarios/tinned.yaml")
    assert "odette" in saved and "truthful" in saved

    editor.command("Testing: Focus on Test Explorer View")
    rows = editor.page.locator(".test-explorer .monaco-list-row")
    rows.filter(has_text="Scenarios").locator(".monaco-tl-twistie").click()
    scenario = rows.filter(has_text="tinned")
    scenario.hover()
    scenario.get_by_label("Run Test").click()
    shows(scenario.locator(".codicon-testing-passed-icon"))


def a_reload_brings_everything_back(editor):
    editor.reload()
    shows(editor.panel.locator("#transcript").get_by_text("I own the tin."))
    says(editor, "#facts", "world.broth")


def results_are_outdated_by_an_edit_alone(editor, desk):
    editor.command("View: Show Explorer")
    editor.open(STORY)
    editor.command("Testing: Focus on Test Explorer View")
    group = editor.page.locator(".test-explorer .monaco-list-row").filter(has_text="Scenarios")
    shows(group)
    editor.replace(desk.read(STORY), "turning", "rising")
    editor.command("Test: Run All Tests")  # which saves
    shows(group.locator(".codicon-testing-passed-icon"))
    editor.page.wait_for_timeout(4000)  # for the news of the save
    expect(group.locator(".retired")).to_have_count(0)
    editor.replace(desk.read(STORY), "rising", "turning")
    shows(group.locator(".retired"))


def a_saved_fault_opens_its_witness(editor):
    editor.page.keyboard.press("Control+s")
    editor.command("Problems: Focus on Problems View")
    editor.page.locator(".markers-panel a", has_text="dead-end").click()
    says(editor, "#transcript", "spend_the_fare")
