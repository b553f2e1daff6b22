"""The report, in a real browser."""

import os
import shutil

import pytest
from helpers.project import REPOSITORY, Desk, facts, grants, line, needs, npc
from playwright.sync_api import expect, sync_playwright

# Without these, Chromium itself reaches for the network as it starts.
FLAGS = "gpu quic background-networking component-update sync".split()
HOSTILE = '</script><img src=x onerror="document.title=1"><!--<script> {{ 7 * 7 }} &amp;'


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[f"--disable-{each}" for each in FLAGS])


@pytest.fixture
def visit(browser):
    """Opens a file, and fails the test if the page has an error or asks for anything else."""
    context = browser.new_context(offline=True)
    trouble = []

    def open_page(path, view=""):
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or trouble.append(request.url))
        page.goto(path.as_uri() + view)
        return page

    yield open_page
    context.close()
    assert trouble == []


def written(desk, *arguments, runs=2):
    """With only a token playtest, since the default takes longer than the rest of the page."""
    flags = () if runs is None else ("--runs", runs)
    assert desk.sr("report", "-o", desk.root / "out.html", *flags, *arguments).code == 0
    return desk.root / "out.html"


@pytest.fixture(scope="module")
def sample_report(tmp_path_factory):
    return written(Desk(tmp_path_factory.mktemp("report")), "--project", REPOSITORY)


def rows(page):
    return page.locator("#view-lines .rows code")


def test_searching_finds_a_line_with_its_verdict_and_witness(visit, sample_report, desk):
    page = visit(sample_report)
    page.get_by_role("link", name="Lines", exact=True).click()
    page.get_by_label("Search lines").fill("BIRTHDAY bell")
    expect(rows(page)).to_have_text(["detective_sera_lied"])
    expect(page.locator(".verdict .badge")).to_have_text("reachable")
    steps = desk.json("why", "detective_sera_lied")["witness"]["steps"][:-1]
    shown = page.locator(".witness > li > code").all_text_contents()
    assert [each.partition(":")[0] for each in shown] == [next(iter(step)) for step in steps]
    expect(page.locator(".witness .target")).to_contain_text("birthday cards")
    page.get_by_label("Search lines").fill("no such words")
    expect(page.get_by_text("No line matches.")).to_be_visible()


def test_the_overview_and_grids_lead_to_the_lines_that_they_count(visit, sample_report, desk):
    page = visit(sample_report)
    page.locator(".tile.dormant").click()
    expect(rows(page)).to_have_text(
        [each["line_id"] for each in desk.json("why", "--all")["lines"] if each["verdict"] == "dormant"]
    )
    page.get_by_role("link", name="Coverage").click()
    page.locator(".grid").nth(1).locator("a").nth(10).click()
    expected = desk.json("coverage")["grids"][1]["cells"][10]["lines"]
    expect(rows(page)).to_have_count(len(expected))
    assert set(rows(page).all_text_contents()) == set(expected)


def test_clicking_through_the_graph(visit, desk, story):
    desk.story(**story)
    page = visit(written(desk), "#graph")
    page.get_by_label("Search the graph").fill("world.tip")
    page.locator(".picker a").click()
    expect(page.locator(".before .node code")).to_have_text(["tip", "rival"])
    for name in ("line:lead", "fact:world.lead", "line:idea"):
        page.locator(".after .node").click()
        expect(page.locator(".focus")).to_have_attribute("data-node", name)
    page.go_back()
    expect(page.locator(".focus")).to_have_attribute("data-node", "fact:world.lead")
    page.locator(".before .node").click()
    page.get_by_role("link", name="Verdict and playthrough").click()
    expect(page.locator(".detail .id")).to_have_text("lead")


def test_the_keyboard_is_enough(visit, desk, story):
    desk.story(**story)
    page = visit(written(desk))

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab", "Tab", "Tab", "Enter")
    expect(page.locator("#view-coverage")).to_be_visible()
    press(*["Tab"] * 6, "ArrowDown", "ArrowRight", "Enter")
    expect(page.locator(".scope")).to_contain_text("What Ada can say: known, afternoon.")
    press("/")
    page.keyboard.type("arc")
    expect(rows(page)).to_have_text(["lead", "tip"])
    press("ArrowDown", "ArrowDown")
    expect(page.locator(".detail .id")).to_have_text("tip")
    press("Enter", "Tab", "Enter")
    expect(page.locator(".focus[data-node='line:tip']")).to_be_focused()
    press("ArrowRight", "Enter")
    expect(page.locator(".focus[data-node='fact:world.tip']")).to_be_focused()
    press("ArrowLeft", "ArrowDown")
    expect(page.locator("[data-node='character:rival']:focus")).to_be_visible()


def test_writers_text_stays_text_in_every_view(visit, desk, story):
    story["npcs"] = [npc("ada") | {"name": HOSTILE}]
    story["facts"][0]["description"] = HOSTILE
    story["lines"][2] |= {"text": HOSTILE, "notes": HOSTILE, "tags": [HOSTILE]}
    story["lines"].append(line("bad", access=[HOSTILE]))
    story["promises"] = [{"id": "quiet", "never": "tip", "after": {"played": "chat"}, "description": HOSTILE}]
    desk.story(**story)
    path = written(desk, "--title", HOSTILE)
    for view in ("overview", "findings", "coverage", "promises", "playtest", "graph?at=line:tip", "lines?id=tip"):
        page = visit(path, f"#{view}")
        expect(page.locator("section:visible")).to_contain_text(HOSTILE[:24])
        assert (page.locator("img").count(), page.title()) == (0, f"{HOSTILE}: story report")
    assert page.locator(".detail blockquote").text_content() == HOSTILE


def test_findings_are_filtered_and_lead_to_their_lines(visit, desk, story):
    story["lines"] += [line("never", prerequisites=needs(lead="knows_details")), line("bad", access=["pubic"])]
    desk.story(**story)
    page = visit(written(desk), "#findings")
    expect(page.locator(".finding.error mark")).to_contain_text("pubic")
    page.get_by_label("Rule").select_option("unobtainable-fact")
    page.locator(".finding a").click()
    expect(page.locator(".verdict.dead")).to_contain_text("world.lead at knows_details")
    expect(page.locator("#view-lines .rows .dead")).to_have_count(2)


def test_promises_are_shown_as_sr_prove_finds_them(visit, desk, story):
    story["promises"] = [
        {"id": "in_order", "never": "lead", "before": needs(tip="suspects")},
        {"id": "retires", "never": "chat", "after": {"played": "tip"}, "characters": ["hero"]},
    ]
    desk.story(**story)
    page = visit(written(desk, runs=0))
    expect(page.locator(".tile.broken")).to_contain_text("1 kept of 2 promises: 1 broken")
    page.locator(".tile.broken").click()
    proofs = desk.json("prove")["promises"]
    expect(page.locator(".promise .badge")).to_have_text([each["verdict"] for each in proofs])
    for key in ("id", "reason", "help"):
        expect(page.locator(".promise.broken")).to_contain_text(proofs[0][key].replace("`", ""))
    page.get_by_text("The playthrough that breaks it").click()
    page.locator(".promise .witness a").last.click()
    expect(page.locator(".detail .id")).to_have_text("chat")


def test_the_playtests_pictures_show_the_figures_of_the_command_that_they_name(visit, desk, story):
    story["lines"] += [line("alarm", situation=["emergency"]), line("foe", access=["hostile"])]
    desk.story(**story)
    page = visit(written(desk, runs=12), "#playtest")
    figures = desk.json(*page.locator("#view-playtest .note code").first.text_content().split()[1:])
    assert figures["runs"] == 12
    cells = page.locator(".hearing td:nth-child(2) .cell")
    shown = cells.evaluate_all("all => all.map(cell => [cell.title.split(':')[0], cell.style.cssText])")
    assert {name: float(style.split()[1].strip("%;")) for name, style in shown} == {
        each["id"]: round(100 * each["by_character"]["hero"]) for each in figures["lines"]
    }
    expect(page.locator(".hearing .shut").first).to_have_attribute("href", "#lines?id=alarm")
    bars = page.locator(".repeats td i").evaluate_all("all => all.map(bar => parseInt(bar.title))")
    so_far = [sum(bars[:count]) for count in range(1, len(bars) + 1)]
    assert next(index for index, share in enumerate(so_far, 2) if share >= 50) == figures["npcs"][0]["first_repeat"]
    page.locator(".hearing .unheard").first.click()
    expect(page.locator(".detail .id")).to_have_text("foe")


@pytest.mark.parametrize(("size", "words"), [(1200, "12 runs of 60 minutes"), (1600, "so it was left out")])
def test_a_large_story_gets_fewer_runs_or_none_and_the_page_says_so(desk, size, words):
    cast = [npc(f"n{n}") for n in range(20)]
    desk.story(npcs=cast, lines=[line(f"l{n}", npc=f"n{n % 20}") for n in range(size)])
    assert words in written(desk, runs=None).read_text(encoding="utf-8")


def test_it_follows_the_system_into_the_dark_and_can_be_switched(visit, sample_report):
    page = visit(sample_report)

    def brightness():
        return page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")

    assert brightness() > 200
    page.emulate_media(color_scheme="dark")
    assert brightness() < 50
    page.get_by_role("button", name="Light or dark").click()
    assert brightness() > 200


def chain(desk, size):
    links = [
        line(f"link{n}", grants=grants(**{f"f{n + 1}": "knows_of"}), prerequisites=needs(**{f"f{n}": "knows_of"}))
        for n in range(size)
    ]
    desk.story(facts=facts(*(f"f{n}" for n in range(size + 1))), npcs=[npc("ada")], lines=links)
    return written(desk)


def test_long_lists_and_witnesses_are_drawn_a_part_at_a_time(visit, desk):
    sizes = [chain(desk, size).stat().st_size for size in (120, 240)]
    assert sizes[1] < 2 * sizes[0]  # the witnesses together have four times as many steps
    page = visit(desk.root / "out.html", "#lines?id=link239")
    expect(rows(page)).to_have_count(100)
    expect(page.locator(".witness > li")).to_have_count(40)
    page.get_by_role("button", name="Show earlier steps").click()
    expect(page.locator(".witness > li").first).to_contain_text("link160")
    page.get_by_role("button", name="Show more").click()
    expect(rows(page)).to_have_count(200)


def test_day_one_content_has_every_view(visit, day_one):
    page = visit(written(day_one))
    expect(page.locator(".note").first).to_contain_text("no NPC registry")
    for view, words in (("Findings", "silent-state"), ("Coverage", "pilot at bar"), ("Graph", "ada_deeper")):
        page.get_by_role("navigation").get_by_role("link", name=view).click()
        expect(page.locator("section:visible")).to_contain_text(words)


def test_a_file_that_cannot_or_must_not_be_written_is_refused(desk, story):
    before = desk.story(**story).read_bytes()
    for name, cause in (("content", "Cannot write content"), ("content/story.yaml", "a name for content")):
        result = desk.sr("report", "-o", name)
        assert (result.code, cause in result.err) == (2, True)
    assert (desk.root / "content/story.yaml").read_bytes() == before
