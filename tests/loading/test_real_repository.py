"""A game's content folder, in which most of the YAML is other people's."""

import re
import shutil
from pathlib import Path

import pytest
from helpers.project import REPOSITORY, facts, line, npc

from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.config import Game

FILES = read_folder(Path(__file__).parent / "repository")
OURS = {path for path in FILES if "/dialogue/" in path or "/monologue/" in path}
THEIRS = FILES.keys() - OURS
KAEL = "content/campaigns/main/transit/dialogue/dock/kael-davan.yaml"


@pytest.fixture
def game(desk):
    shutil.copytree(Path(__file__).parent / "repository", desk.root, dirs_exist_ok=True)
    desk.write("sr.yaml", "game: {reads: [dialogue_prerequisites, once], loads: source}")
    return desk


def errors(desk):
    return [each for each in desk.findings() if each["severity"] == "error"]


def changed(desk):
    return {path for path, data in FILES.items() if (desk.root / path).read_bytes() != data}


def gate(fact):
    return {"facts": [{"fact_id": fact, "min_confidence": "knows_of"}]}


def test_each_of_their_files_is_one_warning_and_all_are_one_summary(game):
    found = [(each["path"], each["rule"]) for each in game.json("lint")["findings"] if each["path"] in THEIRS]
    assert sorted(found) == [(path, "unrecognised-file") for path in sorted(THEIRS)]
    result = game.sr("lint")
    assert (result.code, result.out.count("[unrecognised-file]")) == (0, 1)


@pytest.mark.parametrize("only_slow", [False, True])
def test_their_files_change_nobody_and_no_line(only_slow):
    def story(files):
        project = load_project(files, only_slow)
        cast = {each.id: (each.role, each.locations) for each in project.npcs.values()}
        return cast, list(project.lines_by_id), list(project.facts), project.characters, project.events, project.unread

    assert story(FILES) == story({path: FILES[path] for path in OURS})


def test_their_file_may_be_in_any_encoding(game):
    game.write("content/ui/fr.yaml", "menu: café\n".encode("cp1252"))
    assert errors(game) == []


def test_no_fix_touches_their_files(game):
    game.edit(KAEL, "[public]", "[Public]")
    assert game.sr("lint", "--fix", "--unsafe-fixes").code == 0
    assert changed(game) == set()


@pytest.mark.parametrize(
    ("old", "new"),
    [("dock_d_001", "dock_cable"), ("npc:kael-davan", "npc:kael-dorn"), ("contraband.ring_exists", "contraband.ring")],
)
def test_rename_touches_only_ours(game, old, new):
    game.sr("init", "--adopt")
    assert game.sr("rename", old, new).code == 0
    assert changed(game) and changed(game) <= OURS


@pytest.mark.parametrize(
    ("name", "says"),
    [
        *((name, "dock_d_001") for name in ("kael", "Kael", "kael-davan", "npc:kael-davan", "davan", "dock-worker")),
        *((name, "dock_d_003") for name in ("ines", "ines-marlo", "marlo", "clerk")),
        *((name, "bar_d_001") for name in ("oda", "npc:oda-brill", "bartender")),
        ("pim", "bar_pim_001"),
        ("yusra", "bar_d_002"),
    ],
)
def test_npc_finds_the_same_lines_before_and_after_adopting(game, name, says):
    for _ in range(2):
        result = game.sr("simulate", "--npc", name, "--format", "json")
        assert (result.code, says in result.out) == (0, True), result.err
        game.sr("init", "--adopt")


def test_adopting_keeps_the_lint_green_and_takes_names_from_profiles(game):
    assert game.sr("init", "--adopt").code == 0
    assert (errors(game), changed(game)) == ([], set())
    project = load_project(read_folder(game.root))
    assert [(project.npc(name).name, project.npc(name).role) for name in ("kael", "oda", "tomas")] == [
        ("Kael A. Davan", "dock-worker"),
        ("Oda Brill-Hart", "bartender"),
        ("Tomas Reyk", "guard"),
    ]


def test_a_profiles_role_does_not_part_an_npc_from_their_lines(game):
    game.edit("content/npcs/kael-davan.yaml", "dock-worker", "bartender")
    assert load_project(read_folder(game.root)).npc("kael").role == "dock-worker"


def test_adopting_lists_the_features_and_claims_none(game):
    (game.root / "sr.yaml").unlink()
    assert "once (1 line)" in game.sr("init", "--adopt").out
    assert load_project(read_folder(game.root)).config.game == Game(reads=frozenset(), loads="source")
    assert {each["rule"] for each in errors(game)} == {"not-in-game"}
    game.edit("sr.yaml", "reads: []", re.search(r"reads: \[.*", game.sr("lint").out)[0])
    assert load_project(read_folder(game.root)).config.game.reads == {"once", "dialogue_prerequisites"}
    assert errors(game) == []


def test_adopting_changes_no_level(desk):
    grant = [{"fact_id": "world.a", "confidence": "knows_of"}]
    desk.bare().story(facts=facts("a"), lines=[line("ada_loop", prerequisites=gate("world.a"), grants=grant)])
    before = errors(desk)
    assert {each["rule"] for each in before} == {"unobtainable-fact", "not-in-game"}
    assert desk.sr("init", "--adopt").code == 0
    assert errors(desk) == before


@pytest.mark.parametrize(
    "ours",
    [
        {"line": [line("a")]},
        {"title": "Dock", "dialogue": [line("a")]},
        {"barks": [{"id": "a", "text": "Hm.", "trigger": "time_idle"}]},
        {"pools": {"dock": {"morning": [line("a")]}}},
        {"lines": [{"id": "a", "text": "Hm."}]},
        {"lines": ["Hm."]},
        {"lines": {"a": {"text": "Hm."}}},
        [{"id": "a", "text": "Hm.", "acess": ["public"]}],
        line("a"),
        {"npc": [npc("ada")]},
        {"cast": [npc("ada")]},
        [npc("ada")],
        {"version": 1, "npcs": [npc("ada")]},
        {"npcs": [{"id": "npc:ada", "name": "Ada"}]},
        {"npcs": [{"id": "npc:ada", "nmae": "Ada", "rol": "pilot"}]},
        {"npcs": {"ada": {"name": "Ada", "role": "pilot"}}},
        {"fact": facts("a")},
        {"catalog": facts("a")},
        {"facts": ["world.a"]},
        {"charcters": [{"id": "hero"}]},
        {"event": [{"id": "a", "description": "A."}]},
        {"events": [{"id": "a", "gives": [{"fact_id": "world.a"}]}]},
        {"triangles": [{"id": "a", "member": ["ada"]}]},
        {"senario": "a", "steps": [{"talk": "ada"}]},
        {"steps": [{"talk": "ada"}]},
        'title: Dock\ndialogue:\n  - {id: a, text: "Hm., access: [public]}\n',
        "npcs:\n  - {id: ada, name: Ada\n",
        "version: 1\nnpcs:\n  - {id: ada, name: Ada, role: pilot\n",
        "[",
    ],
    ids=str,
)
def test_a_slip_in_our_own_content_is_still_an_error(game, ours):
    game.write("content/slip.yaml", ours)
    assert "content/slip.yaml" in {each["path"] for each in errors(game)}


@pytest.mark.parametrize("registry", [None, "npcs:\n  - {id: ada, name: Ada, role: pilot\n"])
def test_an_npc_who_could_not_be_read_is_not_said_to_be_missing(desk, registry):
    desk.write("content/bo.yaml", [line("bo_hello", role="cook")])
    desk.write("content/ada.yaml", registry or [line("ada_hello", access=["nobody"])])
    result = desk.sr("simulate", "--npc", "ada")
    assert (result.code, "Run `sr lint` to see why" in " ".join(result.err.split())) == (2, True)


def test_the_default_catalog_leaves_out_the_samples_own_facts():
    default, sample = load_project({}).facts, load_project(read_folder(REPOSITORY)).facts
    assert (len(default), len(sample.keys() - default.keys())) == (59, 4)


def test_one_of_the_samples_facts_works_with_a_note_and_is_adopted(desk):
    desk.story(lines=[line("a", prerequisites=gate("investigation.scales_faulty"))])
    assert errors(desk) == []
    assert any("investigation.scales_faulty" in note for note in desk.json("lint")["notes"])
    desk.sr("init", "--adopt")
    assert (errors(desk), len(load_project(read_folder(desk.root)).facts)) == ([], 60)


def test_progress_flags_alone_do_not_displace_the_default_catalog(desk):
    desk.write("fact-catalog/world.yaml", {"facts": [{"id": "progress.act_two", "description": "Act two."}]})
    desk.story(lines=[line("a", prerequisites=gate("world.lattice_regulation_active"))])
    for _ in range(2):
        assert [each["severity"] for each in desk.findings(rule="reserved-fact")] == ["info"]
        assert errors(desk) == []
        desk.sr("init", "--adopt")
    desk.story(lines=[line("a", role="pilot", grants=[{"fact_id": "progress.act_two", "confidence": "knows_of"}])])
    assert [each["rule"] for each in errors(desk)] == ["reserved-fact"]


def test_adopting_says_what_starts_to_fail_under_settings_that_exist(desk):
    desk.write("sr.yaml", {"rules": {"unsourced-fact": "error"}})
    tip = line("ada_tip", grants=[{"fact_id": "contraband.ring_exists", "confidence": "knows_of"}])
    desk.story(lines=[tip, line("ada_audit", prerequisites=gate("awareness.commission_audit_scheduled"))])
    (error,) = errors(desk)
    assert (error["rule"], error["line_id"]) == ("unobtainable-fact", "ada_audit")
    assert "`sr init --adopt`" in error["help"]
    assert "unsourced-fact" in desk.json("init", "--adopt")["notes"][0]


def test_a_profiles_prose_role_is_not_adopted(game):
    game.edit("content/npcs/tomas-reyk.yaml", "guard", "guard, retired")
    game.sr("init", "--adopt")
    assert load_project(read_folder(game.root)).npc("tomas").declared
