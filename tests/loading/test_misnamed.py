"""What is plainly meant for sr, and that it cannot read as it stands, is an error. A look-alike is not."""

import pytest
from helpers.project import HERO, READS_ALL, facts, grants, line, npc

from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.git import load_other_version
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.lsp.folders import Folder

HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
OURS = HEADER + '\nmsgctxt "a"\nmsgid "Words of a."\nmsgstr "Worte."\n'
MENUS = HEADER + '\nmsgid "Quit"\nmsgstr "Beenden"\n'
AFTER = {"after": {"played": "b"}}
PROMISE = {"id": "p", "never": "a", **AFTER}
EVENT = {"id": "bell", "trigger": "time_idle", "grants": grants(tip="knows_of")}
STEPS = [{"talk": "ada"}, {"expect": {"line": "a"}}]


@pytest.fixture
def desk(desk):
    desk.write("sr.yaml", READS_ALL)
    kept = {"id": "kept", "can_always": {"played": "a"}}
    desk.story(facts=facts("tip"), npcs=[npc("ada")], characters=HERO, lines=[line("a"), line("b")], promises=[kept])
    return desk


def errors(desk, *arguments):
    return [each for each in desk.findings(*arguments) if each["severity"] == "error"]


def commit(desk):
    desk.git("init", "-q")
    desk.git("add", "-A")
    desk.git("commit", "-q", "-m", "A version")


MISNAMED = [
    *((name, READS_ALL, "`sr.yaml`") for name in ("sr.yml", ".sr.yaml", "sr.yaml.txt", "Sr.YML", "content/sr.yaml")),
    ("sr.yaml.txt", READS_ALL.encode("utf-16"), "`sr.yaml`"),
    *(
        (f"content/more{end}", [line("c")], "`more.yaml`")
        for end in (".yaml.txt", ".YML.TXT", ".yam", ".ymal", ",yaml")
    ),
    ("content/more.yaml.txt", "lines:\n  - {id: c, text: C., access: [public\n", "`more.yaml`"),
    ("content/walk.yaml.txt", {"scenario": "walk", "steps": STEPS}, "`walk.yaml`"),
    ("fact-catalog/more.yaml.txt", {"facts": facts("more")}, "`more.yaml`"),
    ("promises.yaml", {"promises": [PROMISE]}, "Move it"),
    *(
        (f"translations/{name}", OURS, "`translations/de.po`")
        for name in ("german.po", "de.PO", "de.po.txt", "de (1).po")
    ),
]


@pytest.mark.parametrize(("path", "content", "cure"), MISNAMED, ids=[each[0] for each in MISNAMED])
def test_a_misnamed_file_is_one_error_that_stops_the_gates(desk, path, content, cure):
    assert desk.sr("prove").code == 0
    desk.write(path, content)
    [found] = errors(desk)
    assert (found["path"], found["line"], cure in found["help"]) == (path, 1, True)
    assert all(desk.sr(*command).code for command in (["prove"], ["build", "-o", "out"], ["rename", "a", "z"]))
    assert desk.sr("lint", "--ignore", "unrecognised-file").code == 1


@pytest.mark.parametrize("name", ["SR.yaml", "sr.yml"])
def test_misnamed_settings_are_the_only_error_and_mark_the_project(desk, name):
    (desk.root / "sr.yaml").rename(desk.root / name)
    desk.write("content/once.yaml", {"lines": [line("c", once=True)]})
    assert [each["path"] for each in errors(desk)] == [name]
    (desk.root / "content").rename(desk.root / "story")
    assert [each["path"] for each in errors(desk)] == [name]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("sr.yml", "sr:\n  game: Igra\n"),
        ("content/ui/sr.yaml", "game: Igra\nquit: Izlaz\nplay: Igraj\n"),
        ("sr.yaml.bak", READS_ALL),
        ("content/more.yaml.orig", [line("c")]),
        ("content/.more.yaml.txt", [line("c")]),
        ("content/menu.yaml.txt", {"title": "Menu"}),
        ("content/about_yaml.txt", "How we write it\n"),
        ("events.yaml", {"events": ["push"]}),
        ("walk.yaml", {"scenario": "walk", "steps": STEPS}),
        *((f"translations/{name}", MENUS) for name in ("menus.po", "de.PO", "de.po")),
        ("translations/menus.po", HEADER),
        *((f"translations/{name}", OURS) for name in ("story.pot", "de.po.bak", "._de.po")),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_look_alike_is_left_alone(desk, path, content):
    desk.write(path, content)
    assert (errors(desk), desk.sr("prove").code) == ([], 0)


def test_exclude_is_a_cure(desk):
    desk.write("translations/german.po", OURS)
    desk.write("content/more.yaml.txt", [line("c")])
    desk.write("sr.yaml", READS_ALL + 'exclude: [german.po, "*.txt"]')
    assert errors(desk) == []


def test_a_revision_the_index_and_an_editor_see_the_same(desk):
    desk.write("content/menu.yaml.txt", {"title": "Menu"})
    commit(desk)
    folder = Folder(desk.root)
    misnamed = {"sr.yml": READS_ALL, "content/more.yaml.txt": [line("c")]}
    for path, content in misnamed.items():
        desk.write(path, content)
    assert errors(desk, "--tracked") == []
    commit(desk)
    assert {each["path"] for each in errors(desk, "--tracked")} == {*misnamed}
    assert folder.look_at_disk()
    folder.put("sr.yml", "file:///sr.yml", READS_ALL)
    for project in (load_other_version(desk.root, "HEAD"), folder.project):
        assert {each.place.path for each in project.problems} == {*misnamed}


@pytest.mark.parametrize(
    "ours",
    [
        {"promises": [{"id": "p", "nevr": "a", **AFTER}]},
        {"promises": [{"id": "p", "must_not": "a", **AFTER}]},
        {"promises": [{"id": "p", "always": {"played": "a"}}]},
        {"promises": [{"id": "p", "canAlways": {"played": "a"}}]},
        {"promisses": [{"id": "p", "nevr": "a"}]},
        {"invariants": [PROMISE]},
        {"invariants": [{"id": "p", "never": "a", "after": "b"}]},
        {"title": "Rules", "story": {"rules": [{"name": "p", "can_always": {"played": "a"}}]}},
        [PROMISE],
        PROMISE,
        "promises:\n  - {id: p, nevr: [a\n",
        "invariants:\n  - {id: p, never: a, after: {played: b}\n",
        {"version": 1, "happenings": [EVENT]},
        [EVENT],
        {"name": "walk", "steps": STEPS},
        {"scenario": "walk", "actions": STEPS[:1]},
        {"tests": [{"name": "walk", "do": STEPS}]},
        {"players": [{"id": "spy", "knows": {"world.tip": "knows_of"}}]},
        {"tensions": [{"id": "t", "members": ["ada"], "threshold": 5}]},
    ],
    ids=str,
)
def test_our_content_under_the_wrong_words_is_an_error_and_a_placeholder(desk, ours):
    desk.write("content/more.yaml", ours)
    assert {each["path"] for each in errors(desk)} == {"content/more.yaml"}
    assert load_project(read_folder(desk.root)).unread
    assert desk.sr("prove").code == 1


def test_promises_under_another_heading_are_told_theirs(desk):
    desk.write("content/more.yaml", {"invariants": [PROMISE]})
    [found] = errors(desk)
    assert (found["line"], found["help"]) == (2, "These stand under `promises:`. Rename it.")


@pytest.mark.parametrize(
    "theirs",
    [
        {"invariants": [{"id": "hp", "never": "negative"}]},
        {"doors": [{"id": "gate", "lever": "north", "after": 5}]},
        {"spawns": [{"id": "rat", "never": "day", "after": {"minutes": 5}, "weight": 2}]},
        {"items": [{"id": "ledger", "price": 5, "grants": grants(tip="knows_of")}]},
        {"factions": [{"id": "ring", "members": ["ada"]}]},
        {"tests": [{"call": "roll"}, {"expect": {"status": 200}}]},
        {"name": "quest", "steps": STEPS[:1]},
    ],
    ids=str,
)
def test_other_peoples_yaml_with_our_words_is_skipped(desk, theirs):
    desk.write("content/more.yaml", theirs)
    assert [each["rule"] for each in desk.findings() if each["path"] == "content/more.yaml"] == ["unrecognised-file"]
