"""The report, in a real browser."""

import itertools
import re

import pytest
from helpers.browsers import chromium
from helpers.project import REPOSITORY, Desk, facts, grants, line, needs, npc

from settled_reach_cli.lint.rules.story_checks import DEAD_END

pytest.importorskip("playwright")
from playwright.sync_api import expect

HOSTILE = '</script><img src=x onerror="document.title=1"><!--<script> {{ 7 * 7 }} &amp;'
VISITS = itertools.count()


@pytest.fixture(scope="module")
def tab():
    """One tab for every test, since a new one takes longer than most of them do."""
    trouble = []
    with chromium() as launched:
        page = launched.new_context(offline=True).new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
        yield page, trouble


@pytest.fixture
def visit(tab):
    """Opens a file afresh, and fails the test if the page has an error or asks for anything else."""
    page, trouble = tab

    def open_page(path, view="", width=1280):
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(f"{path.as_uri()}?{next(VISITS)}{view}")  # with only a new fragment, it would not load again
        return page

    trouble.clear()
    yield open_page
    page.emulate_media(color_scheme="light")
    assert (trouble, page.url.startswith("file:")) == ([], True)


def written(desk, *arguments, runs=0):
    """With no playtest unless a test asks, since it takes longer than the rest of the page."""
    flags = () if runs is None else ("--runs", runs)
    assert desk.sr("report", "-o", desk.root / "out.html", *flags, *arguments).code == 0
    return desk.root / "out.html"


@pytest.fixture(scope="module")
def sample_report(tmp_path_factory):
    return written(Desk(tmp_path_factory.mktemp("report")), "--project", REPOSITORY, runs=2)


def rows(page):
    return page.locator("#view-lines .rows code")


def test_searching_finds_a_line_with_its_verdict_and_witness(visit, sample_report, desk):
    page = visit(sample_report)
    page.get_by_role("link", name="Lines", exact=True).click()
    page.get_by_label("Search lines").fill("BIRTHDAY bell")
    expect(rows(page)).to_have_text(["detective_sera_lied"])
    expect(page.locator(".verdict .badge")).to_have_text("reachable")
    steps = desk.json("why", "detective_sera_lied")["witness"]["steps"][:-1]
    shown = page.locator(".witness .step").evaluate_all("all => all.map(step => step.title)")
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


def test_the_keyboard_is_enough_and_the_address_and_back_follow_it(visit, desk, story):
    desk.story(**story)
    page = visit(written(desk))
    expect(page.locator(".granted")).to_have_count(0)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab", "Tab", "Tab", "Enter")
    expect(page.locator("#view-coverage")).to_be_visible()
    press(*["Tab"] * 7, "ArrowDown", "ArrowRight", "Enter")
    expect(page.locator("#view-lines .scope")).to_contain_text("What Ada can say: known, afternoon.")
    press("/")
    page.keyboard.type("arc")
    expect(rows(page)).to_have_text(["lead", "tip"])
    press("ArrowDown", "ArrowDown")
    expect(page.locator(".detail .id")).to_have_text("tip")
    assert page.url.endswith("&id=tip")
    press("Enter", "Tab", "Enter")
    expect(page.locator(".focus[data-node='line:tip']")).to_be_focused()
    press("ArrowRight", "Enter")
    expect(page.locator(".focus[data-node='fact:world.tip']")).to_be_focused()
    press("ArrowLeft", "ArrowDown")
    expect(page.locator("[data-node='character:rival']:focus")).to_be_visible()
    page.go_back()
    page.go_back()
    expect(page.locator(".detail .id")).to_have_text("tip")


def test_writers_text_stays_text_in_every_view(visit, desk, story):
    story["npcs"] = [npc("ada") | {"name": HOSTILE}]
    story["facts"][0]["description"] = HOSTILE
    story["lines"][2] |= {"text": HOSTILE, "notes": HOSTILE, "tags": [HOSTILE]}
    story["lines"].append(line("bad", access=[HOSTILE]))
    story["promises"] = [{"id": "quiet", "never": "tip", "after": {"played": "chat"}, "description": HOSTILE}]
    desk.story(**story)
    path = written(desk, "--title", HOSTILE, runs=2)
    for view in ("overview", "findings", "coverage", "promises", "playtest", "graph?at=line:tip", "lines?id=tip"):
        page = visit(path, f"#{view}")
        expect(page.locator("section:visible")).to_contain_text(HOSTILE[:24])
        assert (page.locator("img").count(), page.title()) == (0, f"{HOSTILE}: story report")
    assert page.locator(".detail blockquote").text_content() == HOSTILE


def test_findings_are_filtered_and_lead_to_their_lines(visit, desk, story):
    story["lines"] += [line("never", prerequisites=needs(lead="knows_details")), line("bad", access=["pubic"])]
    desk.story(**story)
    page = visit(written(desk), "#findings")
    expect(page.locator(".finding.error mark", has_text="pubic")).to_have_count(1)
    page.get_by_label("Rule").select_option("unobtainable-fact")
    page.locator(".finding .meta a").click()
    expect(page.locator(".verdict.dead")).to_contain_text("world.lead at knows_details")
    expect(page.locator("#view-lines .rows .dead")).to_have_count(2)


def test_promises_are_shown_as_sr_prove_finds_them(visit, desk, story):
    story["promises"] = [
        {"id": "in_order", "never": "lead", "before": needs(tip="suspects")},
        {"id": "retires", "never": "chat", "after": {"played": "tip"}, "characters": ["hero"]},
    ]
    desk.story(**story)
    page = visit(written(desk))
    expect(page.locator(".tile.broken")).to_contain_text("1 broken of 2 promises; 1 kept")
    page.locator(".tile.broken").click()
    proofs = desk.json("prove")["promises"]
    expect(page.locator(".promise .badge")).to_have_text([each["verdict"] for each in proofs])
    for key in ("id", "reason", "help"):
        expect(page.locator(".promise.broken")).to_contain_text(proofs[0][key].replace("`", ""))
    page.get_by_text("The playthrough that breaks it").click()
    expect(page.locator(".promise .step").last).to_have_text("Talk to Ada")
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
    catalog = facts(*(f"f{n}" for n in range(size + 1)))
    catalog[0]["external"] = True
    desk.story(facts=catalog, npcs=[npc("ada")], lines=links)
    return written(desk, "--project", desk.root)


@pytest.fixture(scope="module")
def long_chain(tmp_path_factory):
    return chain(Desk(tmp_path_factory.mktemp("chain")), 240)


def test_long_lists_and_witnesses_are_drawn_a_part_at_a_time(visit, desk, long_chain):
    # The witnesses together have four times as many steps.
    assert long_chain.stat().st_size < 2 * chain(desk, 120).stat().st_size
    page = visit(long_chain, "#lines?id=link239")
    expect(rows(page)).to_have_count(40)
    expect(page.locator(".witness > li")).to_have_count(40)
    page.get_by_role("button", name="Show earlier steps").click()
    expect(page.locator(".witness > li").first).to_contain_text("link160")
    page.get_by_role("button", name="Show the ones above").click()
    expect(rows(page)).to_have_text([f"link{n}" for n in range(100, 240)])
    page.get_by_role("link", name="Lines", exact=True).click()
    expect(rows(page)).to_have_count(100)
    page.get_by_role("button", name="Show more").click()
    expect(rows(page)).to_have_count(200)


def test_day_one_content_has_every_view(visit, day_one):
    page = visit(written(day_one, "--engine", "current", runs=2))
    expect(page.locator(".note").first).to_contain_text("no NPC registry")
    for view, words in (("Findings", "silent-state"), ("Coverage", "pilot at bar"), ("Graph", "ada_deeper")):
        page.get_by_role("navigation").get_by_role("link", name=view).click()
        expect(page.locator("section:visible")).to_contain_text(words)


def test_a_file_that_cannot_or_must_not_be_written_is_refused(desk, story):
    before = desk.story(**story).read_bytes()
    for name, cause in (("content", "Cannot write content"), ("content/story.yaml", "left alone")):
        result = desk.sr("report", "-o", name)
        assert (result.code, cause in result.err) == (2, True)
    assert (desk.root / "content/story.yaml").read_bytes() == before


def test_a_link_to_a_late_line_stays_chosen_and_in_view(visit, long_chain):
    for width in (1280, 390):
        page = visit(long_chain, "#lines?id=link150", width)
        current = page.locator("#view-lines .rows [aria-current=true]")
        expect(current).to_be_in_viewport(ratio=0.9)
        page.get_by_label("Verdict").focus()
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")  # past the button for the lines above
        expect(current).to_be_focused()
        expect(page.locator(".detail .id")).to_have_text("link150")
    page = visit(long_chain, "#graph?at=line:link60")
    expect(page.locator(".picker [aria-current=true]")).to_be_in_viewport()


def test_back_keeps_the_place_in_coverage_and_in_the_graphs_list(visit, sample_report):
    page = visit(sample_report, "#coverage", 390)
    square = page.locator(".grid").last.locator("a").first
    square.click()
    expect(page.locator("#view-lines")).to_be_visible()
    page.go_back()
    expect(square).to_be_in_viewport()
    expect(square).to_be_focused()
    page = visit(sample_report, "#graph")
    row = page.locator(".picker a").nth(70)
    row.click()
    expect(row).to_have_attribute("aria-current", "true")
    top = row.bounding_box()["y"]
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#view-overview")).to_be_visible()
    page.go_back()
    expect(row).to_be_in_viewport()
    assert row.bounding_box()["y"] == top


def test_a_link_to_what_is_gone_says_so(visit, sample_report):
    for view, kind in (("lines?id=gone", "line"), ("graph?at=fact:world.gone", "fact"), ("graph?at=line:gone", "line")):
        page = visit(sample_report, f"#{view}")
        expect(page.locator("section:visible")).to_contain_text(f"No such {kind} in this report")
        expect(page.locator(".rows [aria-current=true]")).to_have_count(0)


def test_a_story_with_no_grants_leaves_its_facts_to_game_code(visit, desk, story):
    desk.story(**story | {"lines": [line("idea", prerequisites=needs(lead="knows_of"))]})
    page = visit(written(desk))
    expect(page.locator(".granted")).to_contain_text("Game code must grant world.lead.")
    page.get_by_role("link", name="Lines", exact=True).click()
    expect(page.locator(".detail .granted")).to_contain_text("game code must grant world.lead")
    expect(page.locator(".detail .step").first).to_have_text("Game code must grant “About lead.”")


@pytest.mark.parametrize("once", [False, True])
def test_the_overview_agrees_with_the_grid_on_who_falls_silent(visit, desk, once):
    desk.story(npcs=[npc("ada")], lines=[line("only", once=once)])
    page = visit(written(desk))
    expect(page.locator(".tile[href='#coverage'] b")).to_have_text(str(int(once)))
    assert bool(page.locator(".grid .runs_out, .grid .silent").count()) == once


def test_the_counts_of_findings_agree_and_folded_ones_lead_to_their_lines(visit, desk, story):
    story["lines"] += [line(f"hello{n}", situation=["greeting"]) for n in range(3)]
    story["facts"] += facts("spare", "other")
    desk.story(**story)
    page = visit(written(desk), "#findings")
    lint = desk.json("lint")
    warnings = f"{lint['summary']['warnings']} warnings"
    expect(page.locator("nav .count")).to_have_text(warnings)
    expect(page.locator("#view-findings output")).to_contain_text(f"{len(lint['findings'])} findings: {warnings}")
    expect(page.locator(".findings")).not_to_contain_text(re.compile("--select|use --engine"))
    card = page.locator(".finding", has_text="dormant-greeting")
    card.get_by_text("Show all 3 findings").click()
    card.get_by_role("link", name="hello2").click()
    expect(page.locator(".detail .id")).to_have_text("hello2")
    page.go_back()
    expect(card.get_by_role("link", name="hello2")).to_be_focused()


def test_a_duplicate_id_opens_the_copy_that_the_finding_is_on(visit, desk, story):
    story["lines"].append(line("chat", text="The second copy."))
    desk.story(**story)
    page = visit(written(desk), "#findings?rule=duplicate-id")
    page.locator(".finding .meta a").last.click()
    expect(page.locator(".detail blockquote")).to_have_text("The second copy.")
    page.reload()
    expect(page.locator(".detail blockquote")).to_have_text("The second copy.")


def test_conditions_and_playthroughs_are_in_words_with_links(visit, desk, story):
    story["lines"].append(line("last", mood=["fond"], prerequisites=needs(lead="knows_of") | {"played": ["chat"]}))
    desk.story(**story)
    page = visit(written(desk), "#lines?id=last")
    expect(page.locator(".when a")).to_have_text(["“About lead.”", "“Words of chat.”"])
    expect(page.locator(".when")).to_contain_text("Best when the mood is fond")
    expect(page.locator(".detail .witness")).not_to_contain_text(re.compile("[{_]"))
    expect(page.locator(".detail .witness small a").last).to_have_attribute("href", "#graph?at=fact%3Aworld.lead")
    page.locator(".detail .witness").get_by_role("link", name="Words of lead.").click()
    expect(page.locator(".detail .id")).to_have_text("lead")
    expect(page.locator(".detail")).to_be_focused()


def test_searching_by_phrase_fact_and_place_and_opening_what_is_out_of_reach(visit, desk, story):
    story["lines"][2]["character"] = "rival"
    story["lines"] += [line("one", text="Mind the step.", location="quay"), line("two", text="Step, mind the gap.")]
    desk.story(**story)
    page = visit(written(desk))
    page.get_by_role("link", name="2 out of reach").first.click()
    expect(rows(page)).to_have_text(["idea", "lead"])
    page.get_by_role("link", name="Show all lines").click()
    expect(rows(page)).to_have_count(6)
    for query, found in {
        "mind the step": ["one", "two"],
        '"mind the step"': ["one"],
        "world.lead": ["idea", "lead"],
        "“about tip”": ["lead", "tip"],
        "quay": ["one"],
    }.items():
        page.get_by_label("Search lines").fill(query)
        expect(rows(page)).to_have_text(found)


def test_an_unreadable_line_is_counted_once_and_leads_to_its_finding(visit, desk, story):
    story["lines"].append(line("bad", access=["pubic"]))
    desk.story(**story)
    page = visit(written(desk))
    expect(page.locator("#view-overview")).not_to_contain_text("left out")
    expect(page.locator(".tile.dead")).to_contain_text("1 of them could not be read")
    page.locator(".tile.dead").click()
    expect(page.locator("#view-lines .rows a")).to_contain_text("could not be read")
    page.get_by_role("link", name="See its findings").click()
    expect(page.locator(".finding mark")).to_contain_text("pubic")


def test_the_graph_keeps_what_may_close_a_line_apart_from_what_it_needs(visit, desk, story):
    told = {"npc_knows": [{"npc": "ada", "fact_id": "world.lead"}]}
    gates = {"any_of": [needs(tip="knows_of"), told], "unless": {"played": ["chat"]}}
    story["lines"].append(line("late", prerequisites=gates))
    desk.story(**story)
    page = visit(written(desk), "#graph?at=line:late")
    expect(page.locator(".before .node code")).to_have_text(["world.tip", "world.lead"])
    expect(page.locator(".before .edge")).to_contain_text(["may open", "may open"])
    expect(page.locator(".before .condition")).to_have_text("(Ada knows it at suspects)")
    expect(page.locator(".focus .against")).to_have_text("May be closed bychat")


def test_on_a_phone_the_grids_headings_fit_their_columns(visit, sample_report):
    page = visit(sample_report, "#coverage", 390)
    headings = page.locator(".grid").first.locator("th")
    assert headings.evaluate_all("all => all.filter(each => each.scrollWidth > each.clientWidth).length") == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_checks_show_a_dead_end_and_where_the_ending_is_lost(desk, visit):
    story = DEAD_END.bad.replace("    ending: true", f"    ending: true\n    description: '{HOSTILE}'")
    desk.write("content/a.yaml", story)
    page = visit(written(desk), "#checks")
    expect(page.locator(".check")).to_contain_text("no ending can play")
    ticket, ferry = page.locator(".way").first.locator("> li").all()
    expect(ferry).to_contain_text(HOSTILE)
    expect(ferry.locator(".exit")).to_have_count(0)
    for each in (page.locator(".check"), ticket.locator(".exit")):
        each.locator("summary").click()
        expect(each.locator(".witness")).to_contain_text("spend_the_fare")
