"""Chromium and Firefox behind the few calls that tests of both need. Playwright cannot drive a stock Firefox."""

import os
import shutil
from contextlib import contextmanager

import pytest

# Without these, the browsers themselves reach for the network as they start.
CHROMIUM_FLAGS = [f"--disable-{each}" for each in "gpu quic background-networking component-update sync".split()]
FIREFOX_PREFS = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on the PATH")
    return found


@contextmanager
def chromium():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium"), args=CHROMIUM_FLAGS)


class Chromium:
    def __init__(self, browser):
        self._page = browser.new_context(offline=True).new_page()
        self.open = self._page.goto
        self.press = self._page.keyboard.press
        self.run = self._page.evaluate
        self.screenshot = self._page.screenshot

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})


class Firefox:
    def __init__(self, client, keys):
        self._client, self._keys = client, keys
        self.open = client.navigate

    def press(self, key):
        key = key if len(key) == 1 else getattr(self._keys, key.replace("Arrow", "Arrow_").upper())
        self._client.actions.sequence("key", "keys").key_down(key).key_up(key).perform()

    def run(self, expression):
        return self._client.execute_script(f"return {expression}", sandbox=None)

    def screenshot(self):
        return self._client.screenshot(format="binary", full=False)

    def resize(self, width, height):
        """Firefox's window is at least 500 px wide, so this sizes the page within it."""
        style = f"min-width: {width}px; max-width: {width}px; min-height: {height}px; max-height: {height}px"
        with self._client.using_context("chrome"):
            self._client.execute_script("gBrowser.selectedBrowser.style.cssText = arguments[0]", [style])


@contextmanager
def firefox(folder):
    driver = pytest.importorskip("marionette_driver")
    client = driver.marionette.Marionette(
        bin=program("firefox-esr", "firefox"),  # Debian's `firefox` is a script, which the driver refuses
        headless=True,
        port=0,
        prefs=FIREFOX_PREFS,
        app_args=["-remote-allow-system-access"],  # for `resize`
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        client.start_session()
        yield Firefox(client, driver.keys.Keys)
    finally:
        client.instance.close(clean=True)
        client.instance = client.session = None
