"""The manual says what the program does."""

import re

import openpyxl
import pytest
from helpers.production import built, sound
from helpers.project import HERO, REPOSITORY, npc

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPOSITORY / page).read_text(encoding="utf-8"), re.S)


def test_the_first_ten_minutes_and_the_readmes_example(desk):
    tomas, game, alibi, amends, promise, cure, question = blocks("docs/start.md", "yaml")
    desk.bare().sr("init")
    assert (desk.json("lint")["findings"], desk.sr("prove", "--fail-on", "warning").code) == ([], 0)
    desk.sr("new", "fact", "investigation.second_cargo", "--description", "The ferry carried more than its log.")
    desk.write("content/tomas.yaml", tomas)
    assert {each["rule"] for each in desk.findings()} == {"not-in-game"}
    desk.edit("sr.yaml", "game: {reads: [], loads: source}\n", game)
    assert desk.findings() == []
    assert desk.sr("why", "tomas_tells_all", "--witness", "content/scenarios/tomas.yaml").code == 0
    assert desk.sr("play", "content/scenarios").code == 0

    desk.write("content/alibi.yaml", alibi)
    desk.edit("sr.yaml", "], loads", ", outcome], loads")
    assert desk.json("lint")["findings"] == []
    assert "Tomas Reyl is caught lying" in desk.sr("why", "tomas_cornered").out

    assert "tomas_tells_all can never play" in desk.sr("prove").out
    desk.write("content/amends.yaml", amends)
    assert (desk.sr("prove", "--fail-on", "warning").code, desk.findings()) == (0, [])

    desk.write("content/promises.yaml", promise)
    broken = desk.sr("prove")
    assert (broken.code, cure.splitlines()[1].strip() in broken.out) == (1, True)
    assert "Asleep by ten" in desk.sr("prove", "tomas_stops_lying").out
    desk.edit("content/alibi.yaml", "    lie: true\n", "    lie: true\n" + cure)
    assert desk.sr("prove").code == 1
    desk.edit("sr.yaml", "], loads", ", played, unless], loads")
    assert (desk.sr("prove").code, desk.findings()) == (0, [])

    desk.write("content/question.yaml", question)
    desk.edit("sr.yaml", "], loads", ", speaker, replies, dialogue_priority], loads")
    assert (desk.sr("prove", "--fail-on", "warning").code, desk.findings()) == (0, [])
    assert "Two hundred a crate" in desk.sr("why", "tomas_names_the_sum").out
    assert "I like the air" in desk.sr(*blocks("docs/start.md", "sh")[-1].split()[1:]).out
    (desk.root / "content/question.yaml").unlink()

    desk.edit("content/tomas.yaml", "cargo, confidence: knows_of", "cargo, confidence: suspects")
    assert " ".join(blocks("README.md", "text")[1].split()) in " ".join(desk.sr("lint").out.split())


def test_the_readmes_dead_end_passes_lint_and_is_found_by_prove(desk):
    desk.bare().sr("init")
    desk.edit("sr.yaml", "reads: []", "reads: [played, unless]")
    desk.write("content/ring.yaml", blocks("README.md", "yaml")[0])
    assert desk.findings() == []
    result = desk.sr("prove")
    assert result.code == 1
    assert " ".join(blocks("README.md", "text")[0].split()) in " ".join(result.out.split())


def test_one_line_in_two_languages_from_its_writing_to_its_pick_up(sample):
    page = (REPOSITORY / "docs/production.md").read_text(encoding="utf-8")
    steps = iter(blocks("docs/production.md", "sh"))
    name, german = "kael_late_ship", re.search("They type `(.*?)`", page)[1]

    def step():
        results = [sample.sr(*row.split()[1:]) for row in next(steps).splitlines()]
        assert {each.code for each in results} == {0}, results
        return "".join(each.out for each in results)

    def row_in(sheet, translation=None):
        """The line's cells, by column. A translation is typed in, and the sheet saved."""
        book = openpyxl.load_workbook(sample.root / sheet)
        columns, *rows = book.active.rows
        (row,) = [row for row in rows if name in (cell.value for cell in row)]
        cells = {column.value: cell for column, cell in zip(columns, row, strict=True)}
        if translation:
            cells["translation"].value = translation
            book.save(sample.root / sheet)
        return {column: cell.value for column, cell in cells.items()}

    def statuses():
        both = sample.json("voice", "takes"), sample.json("voice", "takes_de", "--language", "de")
        return [take["status"] for each in both for take in each["takes"] if take["id"] == name]

    sample.write("content/tide.yaml", blocks("docs/production.md", "yaml")[0])
    step(), step()
    row_in("de.xlsx", german)
    assert german in step()
    step()
    assert row_in("kael.xlsx")["take file"] == f"{name}.wav"
    sample.write(f"takes/{name}.wav", sound("late"))
    assert "Accepted 1 take" in step()
    step()
    assert "spät" in row_in("kael_de.xlsx")["translation"]
    sample.write(f"takes_de/{name}.wav", sound("spät"))
    step()
    assert statuses() == ["ok", "ok"]

    sample.edit("content/tide.yaml", "<i>late", "<i>early")
    said = step()
    assert ("warning[stale-translation]" in said, "The ship's late" in said) == (True, True)
    assert (name in built(sample), statuses()) == (False, ["stale", "stale"])
    step()
    assert row_in("pickups.xlsx")["pick-up reason"].startswith("Stale. The take says “The ship's late")
    row_in("de.xlsx", german.replace("spät", "früh"))
    sample.write(f"takes/{name}.wav", sound("early"))
    step()
    due = row_in("pickups_de.xlsx")
    assert ("spät" in due["pick-up reason"], "früh" in due["translation"], statuses()) == (True, True, ["ok", "stale"])
    sample.write(f"takes_de/{name}.wav", sound("früh"))
    step()
    assert ("früh" in built(sample)[name], statuses(), next(steps, None)) == (True, ["ok", "ok"], None)


def test_the_promises_pages_examples_are_kept_by_the_sample(sample):
    sample.write("content/promises.yaml", blocks("docs/why.md", "yaml")[0])
    assert sample.sr("prove").out.endswith("3 promises: 3 kept.\n")


def test_the_format_pages_examples_have_no_error(desk):
    lines, *_, settings = blocks("docs/format.md", "yaml")
    desk.write("content/bar.yaml", lines)
    desk.write("sr.yaml", settings)
    assert desk.sr("lint").code == 0


def test_the_format_pages_bar_owner_gives_way_at_the_third_asking(desk):
    desk.write("content/bar.yaml", blocks("docs/format.md", "yaml")[1])
    desk.story(npcs=[npc("lera", role="bar_owner")], characters=HERO)
    steps = [{"talk": "lera"}]
    for answer in ("no_credit", "no_credit", "worn_down"):
        steps += [{"choose": "ask_for_credit"}, {"expect": {"line": answer}}]
    scene = desk.write("scene.yaml", {"scenario": "credit", "steps": [*steps, {"choose": "thank_her"}]})
    assert (desk.sr("lint").code, desk.sr("play", scene).code) == (0, 0)


def test_the_format_pages_block_fits_the_sample(sample):
    *_, block, _ = blocks("docs/format.md", "yaml")
    sample.write("content/example.yaml", "events:\n- id: example\n  " + block.replace("\n", "\n  "))
    assert [each for each in sample.findings() if each["path"] == "content/example.yaml"] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []


def test_the_readmes_index_lists_every_page():
    index = (REPOSITORY / "README.md").read_text(encoding="utf-8").partition("## The manual")[2]
    assert set(re.findall(r"\(docs/(.*?\.md)\)", index)) == {page.name for page in PAGES[1:]}


def test_the_commands_that_writers_are_shown_run_on_the_sample(sample):
    page = (REPOSITORY / "docs/day-to-day.md").read_text(encoding="utf-8")
    needs_more = {"play", "rename OLD NEW", "COMMAND --help"}  # someone at the prompt; real names
    commands = [each for each in re.findall(r"`sr ([^`]+)`", page) if each not in needs_more]
    commands[commands.index("playtest")] += " --runs 4"
    assert [each for each in commands if sample.sr(*each.split()).code != 0] == []
