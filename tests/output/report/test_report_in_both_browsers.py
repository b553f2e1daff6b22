"""One troubled story's report, read by keyboard in a small window of Chromium and of Firefox."""

import json
import time

import pytest
from helpers.browsers import Chromium, chromium, firefox
from helpers.project import Desk, facts, grants, line, needs, npc

from settled_reach_cli.lint.rules.story_checks import DEAD_END

WORDS = {"ka": "かき", "ga": "がき", "i": "мои", "short_i": "мой", "ha": "하", "han": "한", "kam": "कम", "kami": "कमी"}
BROKEN = """\
lines:
  - id: misspelt
    npc: ada
    text: The heron stands.
    access: [pubic]
  - id: unclosed
    npc: ada
    text: "The otter swims.
  - npc: ada
    text: The vole hides.
"""


def page_of(desk):
    assert desk.sr("report", "-o", desk.root / "out.html", "--runs", 2, "--project", desk.root).code == 0
    return (desk.root / "out.html").as_uri()


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    story, broken, stuck = (Desk(tmp_path_factory.mktemp("report")) for _ in range(3))
    story.story(
        facts=facts("tip", "never"),
        npcs=[npc("ada"), npc("bo", role="cook")],
        characters=[{"id": "hero"}, {"id": "rival"}],
        lines=[
            line("tip", grants=grants(tip="knows_of")),
            *(line(f"chat{n}", prerequisites=needs(tip="knows_of")) for n in range(130)),
            *(line(name, text=text) for name, text in (WORDS | {"cafe": "Café in Łódź"}).items()),
            line("far", role="cook", access=["insider"], situation=["night_shift"]),
            line("friend", role="cook", access=["insider"]),
            line("night", role="cook", situation=["night_shift"]),
            line("alarm", role="cook", situation=["emergency"]),
        ],
        events=[{"id": "storm", "characters": ["rival"], "grants": grants(never="knows_of")}],
        promises=[{"id": "retires", "never": "chat0", "after": {"played": "tip"}}],
    )
    broken.story(npcs=[npc("ada")], lines=[line("fine")])
    broken.write("content/broken.yaml", BROKEN)
    stuck.write("content/a.yaml", DEAD_END.bad)
    return {"story": page_of(story), "broken": page_of(broken), "stuck": page_of(stuck)}


class Reader:
    def __init__(self, browser, pages):
        self.browser, self.pages, self.run = browser, pages, browser.run

    def open(self, view, page="story"):
        self.browser.open("about:blank")
        self.browser.open(f"{self.pages[page]}#{view}")

    def until(self, condition):
        deadline = time.monotonic() + 10
        while not self.run(f"Boolean({condition})"):
            assert time.monotonic() < deadline, (condition, self.run("document.activeElement.outerHTML.slice(0, 200)"))
            time.sleep(0.02)

    def texts(self, selector):
        found = f"document.querySelectorAll({json.dumps(f'section:not([hidden]) {selector}')})"
        return self.run(f"[...{found}].map(each => each.textContent.replace(/\\s+/g, ' ').trim())")

    def is_on(self, selector):
        return self.run(f"document.activeElement.matches({json.dumps(selector)})")

    def press(self, *keys):
        """After each key, the focus must be in sight and the page no wider than the window."""
        for key in keys:
            self.browser.press(key)
            self.until("location.hash.startsWith(document.querySelector('nav [aria-current=page]').hash)")
            self.until("""(focus => {
                const box = focus.getClientRects()[0], y = Math.max(0, box.top) + Math.min(box.height / 2, 10);
                const seen = document.elementFromPoint(box.left + box.width / 2, y);
                return focus.matches("section") || focus.contains(seen);
            })(document.activeElement)""")
            self.until("document.documentElement.scrollWidth <= innerWidth")

    def tab_to(self, selector):
        for _ in range(40):
            self.press("Tab")
            if self.is_on(selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    def follow(self, selector, arrived):
        self.tab_to(selector)
        self.press("Enter")
        self.until(f"document.querySelector({json.dumps(f'section:not([hidden]) {arrived}')})")

    def search(self, query):
        self.run(f"""(box => {{
            box.value = {json.dumps(query)};
            box.dispatchEvent(new Event("input", {{ bubbles: true }}));
        }})(document.querySelector("#view-lines input"))""")
        return self.texts(".rows code")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def reader(request, pages, tmp_path_factory):
    is_firefox = request.param == "firefox"
    with firefox(tmp_path_factory.mktemp("firefox")) if is_firefox else chromium() as launched:
        browser = launched if is_firefox else Chromium(launched)
        browser.resize(360, 400)
        yield Reader(browser, pages)


def test_the_worst_news_leads_to_its_witness_and_on_to_a_line(reader):
    reader.open("overview", "stuck")
    assert reader.texts("h2")[0] == "1 dead end"
    reader.follow(".news .meta a", ".check:focus .witness")
    reader.open("overview")
    assert reader.run("innerWidth") == 360
    assert reader.texts("h2")[0] == "1 broken promise"
    [promise] = reader.texts(".news.broken .meta")
    assert promise.rstrip("0123456789") == "retires for the hero and rival content/story.yaml:" != promise
    assert set(reader.texts(".news.broken [data-prose] a")) == {"chat0", "tip"}
    reader.follow(".news .meta a", ".promise:focus .witness")
    assert reader.texts(".heard a") == reader.texts(".heard .said") != []
    reader.follow(".heard.target a, .heard a[href$=chat0]", ".detail:focus")
    assert reader.texts(".detail .id") == ["chat0"]


def test_back_returns_to_the_place_in_a_filtered_and_extended_list(reader):
    reader.open("lines?q=chat")
    reader.press("/", "ArrowDown", "End", "Enter", "ArrowDown", "ArrowDown", "Enter")
    reader.tab_to(".when a")
    place = "[scrollY, document.querySelector('#view-lines .rows').scrollTop].map(Math.round)"
    before = reader.run(place), reader.texts(".rows code"), reader.texts(".detail .id")
    assert len(before[1]) == 130
    reader.press("Enter")
    reader.until("document.activeElement.matches('.node.focus')")
    reader.press("ArrowRight", "ArrowDown", "ArrowLeft")
    reader.run("history.back()")
    reader.until("document.activeElement.matches('.when a')")
    assert (reader.run(place), reader.texts(".rows code"), reader.texts(".detail .id")) == before


def test_a_line_that_cannot_be_read_is_found_by_its_text_with_its_error(reader):
    reader.open("overview", "broken")
    assert "error" in reader.texts("h2")[0]
    assert "content/broken.yaml:5" in reader.texts(".news .meta span")
    reader.open("lines", "broken")
    cases = ("heron", "misspelt", [2, 5]), ("otter", "unclosed", [6, 8]), ("vole", "content/broken.yaml:9", [9])
    for word, name, rows in cases:
        assert reader.search(word) == [name]
        assert set(reader.texts(".detail .error .meta span:last-child")) == {f"content/broken.yaml:{n}" for n in rows}


def test_an_events_card_has_its_characters_and_place(reader):
    reader.open("graph?at=event:storm")
    characters, place = reader.texts(".focus small")
    assert (characters, place.rstrip("0123456789")) == ("Only for the rival.", "content/story.yaml:")


def test_a_silent_square_lists_the_nearest_lines_and_what_stops_each(reader):
    reader.open("coverage")
    reader.follow("[aria-label=Bo] .silent", ".stops")
    assert list(zip(reader.texts(".rows code"), reader.texts(".stops"), strict=True)) == [
        ("alarm", "It needs a situation that the game adds: emergency."),
        ("friend", "It plays only when they are friendly."),
        ("night", "It plays only in the night phase."),
        ("far", "It plays only when they are friendly. It plays only in the night phase."),
    ]


def test_marks_that_make_another_letter_count_in_a_search_and_accents_do_not(reader):
    reader.open("lines")
    queries = WORDS | {"cafe": "CAFE lodz"}
    assert {name: reader.search(text) for name, text in queries.items()} == {name: [name] for name in queries}
    assert [reader.search(each) for each in ("か", "か\u3099", "(")] == [["ka"], ["ga"], []]


def test_the_playtests_squares_are_read_by_keyboard(reader):
    reader.open("playtest")
    reader.tab_to("a.cell")
    reader.press("ArrowRight", "ArrowDown", "End", "ArrowUp", "Home", "ArrowRight")
    name = reader.run("document.querySelectorAll('a.cell')[1].dataset.line")
    assert reader.texts(".caption:not([hidden])")[0].startswith(f"{name}: heard in")
    reader.press("Enter")
    assert reader.texts(".detail .id") == [name]
    reader.open("playtest")
    reader.tab_to(".repeats .columns")
    assert "first repeats at exchange" in reader.texts(".caption:not([hidden])")[0]
