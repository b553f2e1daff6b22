"""Proofs in a real VS Code: a save's findings and their witnesses, and the Testing view."""

import shutil
import sysconfig

import pytest
from helpers.machine import needs_posix, program

from settled_reach_cli.lint.rules.story_checks import DEAD_END

pytest.importorskip("playwright")
from helpers.vscode import PATIENCE, package, serving, shows, window
from playwright.sync_api import expect

STORY = "content/ferry.yaml"


@needs_posix
def test_a_save_leads_to_a_witness_and_results_last_until_an_edit(desk, tmp_path_factory):
    for name in ("code-server", "npm", "chromium"):
        program(name)
    desk.write(STORY, DEAD_END.bad)
    desk.write("content/idle.yaml", "scenario: idle\nsteps: [{wait: 1}]\n")
    home = tmp_path_factory.mktemp("vscode")
    settings = {"sr.path": shutil.which("sr", path=sysconfig.get_path("scripts"))}
    with serving(home, package(home / "source"), settings) as address, window(address, desk.root) as editor:
        editor.open(STORY)
        results_are_outdated_by_an_edit_alone(editor, desk)
        a_saved_fault_opens_its_witness(editor)


def results_are_outdated_by_an_edit_alone(editor, desk):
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
    expect(editor.panel.locator("#transcript")).to_contain_text("spend_the_fare", timeout=PATIENCE)
