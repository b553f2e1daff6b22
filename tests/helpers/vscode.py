"""A real VS Code: code-server, which is its workbench and extension host, seen through Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import pytest
from helpers.machine import program
from helpers.project import REPOSITORY
from playwright.sync_api import TimeoutError as TimedOut
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120_000  # milliseconds: the rest of the suite may have every core
# Without these, Chromium itself reaches for the network as it starts.
BROWSER_FLAGS = [f"--disable-{each}" for each in "gpu quic background-networking component-update sync".split()]
SERVER_FLAGS = [f"--disable-{each}" for each in "telemetry update-check workspace-trust proxy".split()]
CHECKERS = ["eslint", "typescript", "typescript-eslint", "@types/node", "@types/vscode"]
SETTINGS = {
    "files.autoSave": "off",  # in a browser it is on, and no text would stay unsaved
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "telemetry.telemetryLevel": "off",  # the flag alone does not stop the built-in extensions
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    # Without a graphics card, whatever moves keeps a core busy.
    "workbench.reduceMotion": "on",
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "breadcrumbs.enabled": False,
    "editor.quickSuggestions": {"other": False, "strings": False},
    "editor.acceptSuggestionOnEnter": "off",
    # So that typed text comes out as given.
    "[yaml]": {"editor.autoIndent": "none", "editor.autoClosingQuotes": "never", "editor.autoClosingBrackets": "never"},
}


def run(command, **more):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **more)
    assert done.returncode == 0, done.stdout + done.stderr


def package(folder):
    """Return the .vsix, built from a copy of the extension's source with the locked versions of its tools."""
    npm = program("npm")
    built = shutil.ignore_patterns("node_modules", "dist", "out", "*.vsix")
    shutil.copytree(REPOSITORY / "editors/vscode", folder, ignore=built)
    # This installs all the rest. The checkers are most of the time that `npm ci` takes, and .ci/run runs those.
    run([npm, "uninstall", *CHECKERS, "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder)
    run([npm, "run", "package"], cwd=folder)
    return folder / "sr.vsix"


@contextmanager
def serving(home, vsix, settings):
    """Yield the address of a code-server that has this extension, and keeps all its files in `home`."""
    server = Path(program("code-server"))
    command = [server, "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    environment = os.environ | {
        # Under any Node but its own, it opens and starts no extension.
        "PATH": os.pathsep.join([str(server.parent), os.environ["PATH"]]),
        "EXTENSIONS_GALLERY": "{}",
        "XDG_CONFIG_HOME": str(home / "config"),
        "XDG_DATA_HOME": str(home / "share"),
    }
    environment.pop("PORT", None)  # it would override the address below
    for scope, values in (("User", SETTINGS), ("Machine", settings)):  # a user's own `sr.path` would be ignored
        (home / "data" / scope).mkdir(parents=True)
        (home / "data" / scope / "settings.json").write_text(json.dumps(values), encoding="utf-8")
    run([*command, "--install-extension", vsix], env=environment)

    log = home / "server.log"
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", *SERVER_FLAGS]
    with log.open("wb") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not (found := re.search(r"listening on (http://127\.0\.0\.1:\d+/)", log.read_text(encoding="utf-8"))):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text(encoding="utf-8")
            time.sleep(0.2)
        yield found[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # its own group, with the extension host and `sr lsp`
        process.wait()


@contextmanager
def window(address, folder):
    """Yield an Editor that has the folder open."""
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program("chromium"), args=BROWSER_FLAGS)
        page = browser.new_page(viewport={"width": 1400, "height": 900}, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE)
        page.goto(f"{address}?{urlencode({'folder': folder})}")
        page.locator(".explorer-folders-view .monaco-list-row").first.wait_for()
        yield Editor(page)


def shows(locator):
    """Wait until something that the locator matches is on the screen."""
    expect(locator.first).to_be_visible(timeout=PATIENCE)


class Editor:
    def __init__(self, page):
        self.page = page
        self.panel = page.frame_locator("iframe.webview").frame_locator("#active-frame")

    def _pick(self, typed, label):
        """Type in the palette, and click the row. It does not refresh itself, so retype until the row is offered."""
        box = self.page.locator(".quick-input-widget input")
        row = self.page.locator(".quick-input-list .monaco-list-row").filter(has_text=label).first
        for seconds in (1, 2, 4, 8, 16, 32, 64):
            self.page.keyboard.press("F1")
            with suppress(TimedOut):  # the palette also closes when the panel takes the focus
                box.fill(typed, timeout=seconds * 1000)
                row.wait_for(timeout=seconds * 1000)
                row.click(timeout=15_000)
                return
            self.page.keyboard.press("Escape")
        pytest.fail(f"The palette does not offer {label}")

    def command(self, title):
        self._pick(f">{title}", title)

    def open(self, path):
        """Open a file through the Explorer: on a busy machine, the palette's search for files takes too long."""
        rows = self.page.locator(".explorer-folders-view .monaco-list-row")
        for name in Path(path).parts:
            row = rows.filter(has=self.page.get_by_text(name, exact=True))
            if row.get_attribute("aria-expanded") != "true":
                row.click()
        self.page.locator(f".monaco-editor[data-uri$='{path}']").click()

    def go_to(self, line, column=1):
        self._pick(f":{line}:{column}", f"line {line}")
        shows(self.page.locator(".statusbar").get_by_text(f"Ln {line}, Col {column}"))

    def type(self, text):
        """Type key by key, slowly enough that the panel asks about most half-typed texts."""
        self.page.keyboard.type(text, delay=40)

    def rename(self, line, column, name):
        self.go_to(line, column)
        self.page.keyboard.press("F2")
        box = self.page.locator("input.rename-input")
        box.fill(name)
        box.press("Enter")

    def reload(self):
        with self.page.expect_event("load"):
            self.command("Developer: Reload Window")

    def replace(self, text, old, new):
        """Type over the first `old` in the open file, whose text is given, without saving. Return the new text."""
        before = text[: text.index(old)].split("\n")
        self.go_to(len(before), len(before[-1]) + 1)
        for _ in old:
            self.page.keyboard.press("Shift+ArrowRight")
        self.page.keyboard.insert_text(new)
        return text.replace(old, new, 1)
