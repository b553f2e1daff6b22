"""The extension, packaged and installed in a real VS Code."""

import shutil
import sysconfig
import tempfile
from pathlib import Path

import pytest
from helpers.machine import needs_posix, program
from helpers.project import Desk

pytest.importorskip("playwright")
from helpers.vscode import PATIENCE, package, serving, shows, window
from playwright.sync_api import expect

KAEL = "content/dialogue/kael.yaml"


@needs_posix
def test_a_writer_installs_the_extension_and_works_in_it(sample, tmp_path_factory):
    """One test, since each of pytest's workers would build the extension and start an editor of its own."""
    for name in ("code-server", "npm", "chromium"):
        program(name)
    home = tmp_path_factory.mktemp("vscode")
    vsix = package(home / "source")
    settings = {"sr.path": shutil.which("sr", path=sysconfig.get_path("scripts"))}
    with serving(home, vsix, settings) as address, window(address, sample.root) as editor:
        editor.open(KAEL)
        a_slip_is_a_finding_until_it_is_mended(editor, sample)
        the_odds_follow_an_unsaved_mood(editor, sample)
        a_half_typed_file_leaves_the_odds_up_and_out_of_date(editor, sample)
        a_clicked_playthrough_is_saved_as_a_scenario_that_passes(editor, sample)
        the_test_explorer_lists_and_runs_a_scenario(editor)


def simulated(desk, text):
    """Return each line's share by `sr simulate`, in a copy of the project where Kael's file has this text."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(desk.root, folder, dirs_exist_ok=True)
        Desk(Path(folder)).write(KAEL, text.encode())
        candidates = desk.json("simulate", "--npc", "kael", "--project", folder)["candidates"]
    return {each["id"]: f"{each['probability']:.0%}" for each in candidates}


def shows_odds(editor, odds):
    for id, share in odds.items():
        expect(editor.panel.locator(f"#plays [data-line={id}] .share")).to_have_text(share, timeout=PATIENCE)
    expect(editor.panel.locator("#plays [data-line]")).to_have_count(len(odds), timeout=PATIENCE)


def a_slip_is_a_finding_until_it_is_mended(editor, desk):
    editor.command("Problems: Focus on Problems View")
    finding = editor.page.locator(".markers-panel .monaco-list-row").filter(has_text="pubic")
    text = editor.replace(desk.read(KAEL), "access: [public]", "access: [pubic]")
    shows(finding)
    editor.replace(text, "access: [pubic]", "access: [public]")
    expect(finding).to_have_count(0, timeout=PATIENCE)


def the_odds_follow_an_unsaved_mood(editor, desk):
    saved = desk.read(KAEL)
    editor.go_to(saved.splitlines().index("  - id: kael_small_talk") + 1)
    editor.command("sr: What Plays")
    before = simulated(desk, saved)
    shows_odds(editor, before)
    expect(editor.panel.locator("#title")).to_contain_text("Kael Davan")

    text = editor.replace(saved, "content, warm", "focused, warm")  # leaves eighths, whose halves must round alike
    after = simulated(desk, text)
    assert after["kael_small_talk"] != before["kael_small_talk"]
    shows_odds(editor, after)
    assert desk.read(KAEL) == saved

    editor.replace(text, "focused, warm", "content, warm")
    shows_odds(editor, before)


def a_half_typed_file_leaves_the_odds_up_and_out_of_date(editor, desk):
    saved, stale = desk.read(KAEL), editor.panel.locator("#stale")
    expect(stale).to_be_hidden(timeout=PATIENCE)
    editor.replace(saved, "content, warm]", "content, wa")
    shows(stale)
    shows_odds(editor, simulated(desk, saved))
    editor.page.keyboard.insert_text("rm]")
    expect(stale).to_be_hidden(timeout=PATIENCE)


def a_clicked_playthrough_is_saved_as_a_scenario_that_passes(editor, desk):
    panel = editor.panel
    panel.locator("#tab-playthrough").click()
    for name in ("Kael", "Lera"):
        panel.locator("#moves button").filter(has_text=name).first.click()
        expect(panel.locator("#transcript")).to_contain_text(name, timeout=PATIENCE)
    panel.locator("#scenario-name").fill("clicked")
    panel.locator("#save").click()
    shows(panel.get_by_text("Saved as"))

    path = "content/scenarios/clicked.yaml"
    assert "kael" in desk.read(path) and "lera" in desk.read(path)
    played = desk.sr("play", path)
    assert played.code == 0, played.out + played.err


def the_test_explorer_lists_and_runs_a_scenario(editor):
    editor.command("Testing: Focus on Test Explorer View")
    rows = editor.page.locator(".test-explorer .monaco-list-row")
    rows.filter(has_text="Scenarios").locator(".monaco-tl-twistie").click()
    scenario = rows.filter(has_text="kael-arc")
    scenario.hover()
    scenario.get_by_label("Run Test").click()
    shows(scenario.locator(".codicon-testing-passed-icon"))
