"""A kill at any point of any write. A kill leaves the disk as it was at that moment, so each moment is replayed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers.project import READS_ALL, facts, grants, line, npc

from settled_reach_cli.editing import journal

RENAME = ("rename", "world.tip", "world.hint")
DISK_CALLS = [(os, name) for name in ("replace", "unlink", "link", "mkdir", "rmdir", "fsync", "open")]


def state(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() if path.is_file() else None for path in root.rglob("*")
    }


def restore(desk, files):
    for path in desk.root.iterdir():
        (shutil.rmtree if path.is_dir() else os.unlink)(path)
    for name, data in sorted(files.items()):
        (desk.root / name).mkdir() if data is None else desk.write(name, data)


def moments(desk, *arguments):
    """Run the command, and return each different state that the folder was in after a call to the disk."""
    seen, looking = [state(desk.root)], []

    def watched(call):
        def wrapper(*given, **more):
            result = call(*given, **more)
            if not looking:
                looking.append(True)
                if (now := state(desk.root)) != seen[-1]:
                    seen.append(now)
                looking.clear()
            return result

        return wrapper

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in [*DISK_CALLS, (Path, "open"), (shutil, "copyfile")]:
            patch.setattr(owner, name, watched(getattr(owner, name)))
        result = desk.sr(*arguments)
    assert result.code == 0, result.err
    return seen


@pytest.fixture
def small(desk):
    desk.write("sr.yaml", READS_ALL)
    desk.bare().write("fact-catalog/world.yaml", {"facts": facts("tip")})
    desk.write("content/people.yaml", {"npcs": [npc("ada")], "characters": [{"id": "hero"}]})
    for name in "ab":
        desk.write(f"content/{name}.yaml", [line(name, grants=grants(tip="knows_of"))])
    return desk


def to_fix(desk):
    for name in "ab":
        desk.edit(f"content/{name}.yaml", '"public"', '"Public"')
    return "lint", "--fix"


def edit_a_sheet(desk):
    desk.sr("export", "-o", "s.csv")
    desk.write("s.csv", desk.read("s.csv").replace("Words of", "Talk of").encode())


def to_import(desk):
    edit_a_sheet(desk)
    return "import", "s.csv"


def to_export(desk):
    edit_a_sheet(desk)
    return "export", "-o", "s.csv"


def to_init(desk):
    restore(desk, {})
    return ("init",)


def to_build(desk):
    desk.write("content/deep/c.yaml", [line("c")])
    desk.sr("build", "-o", "out")
    shutil.rmtree(desk.root / "content/deep")
    desk.edit("content/a.yaml", "Words", "Talk")
    desk.write("out/content/a.yaml", "edited by hand")
    return "build", "-o", "out"


COMMANDS = {
    "rename": lambda desk: RENAME,
    "new": lambda desk: ("new", "fact", "social.fog"),
    "fix": to_fix,
    "import": to_import,
    "export": to_export,
    "init": to_init,
    "build": to_build,
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_at_any_moment_is_said_and_can_be_finished_or_undone(small, name):
    before, *between, after = moments(small, *COMMANDS[name](small))
    both_ways = 0
    for moment in between:
        restore(small, moment)
        said = small.sr("rule", "unknown-fact").err
        assert "`sr recover`" in said
        assert small.sr("recover").code == 0
        assert state(small.root) == (before if "no file changed" in said else after)
        restore(small, moment)
        is_late = "after it had changed every file" in said
        assert small.sr("recover", "--undo").code == (2 if is_late else 0)
        assert state(small.root) == (moment if is_late else before)
        both_ways += "partway" in said
    assert both_ways >= 2


def midway(desk):
    """Leave a rename with a.yaml changed and b.yaml not. Return the states before and after the whole of it."""
    seen = moments(desk, *RENAME)
    restore(desk, next(each for each in seen if b"world.hint" in each["content/a.yaml"]))
    assert "world.tip" in desk.read("content/b.yaml")
    return seen[0], seen[-1]


@pytest.mark.parametrize("flags", [(), ("--undo",)])
def test_recovery_can_itself_be_killed_at_any_moment(small, flags):
    before, after = midway(small)
    for moment in moments(small, "recover", *flags):
        restore(small, moment)
        assert small.sr("recover", *flags).code == 0
        assert state(small.root) == (before if flags else after)


@pytest.mark.parametrize(
    ("flags", "typed_in", "copy"),
    [((), "a", None), ((), "b", "new"), (("--undo",), "a", "old"), (("--undo",), "b", None)],
)
def test_what_was_typed_since_the_kill_stays(small, flags, typed_in, copy):
    before, after = midway(small)
    path, goal = f"content/{typed_in}.yaml", before if flags else after
    small.edit(path, "Words", "Better words")
    expected = goal | {path: small.read(path).encode()} | ({f"{path}.sr-{copy}": goal[path]} if copy else {})
    result = small.sr("recover", *flags, "--format", "json")
    assert state(small.root) == expected
    assert result.json["left"] == ([{"path": path, "copy": f"{path}.sr-{copy}"}] if copy else [])
    assert result.code == (1 if copy else 0)


def test_until_it_is_recovered_readers_say_so_and_writers_refuse(small):
    midway(small)
    was = state(small.root)
    for reader in ("lint", "stats"):
        assert "`sr rename world.tip world.hint` was stopped partway" in small.json(reader)["notes"][0]
    for writer in (RENAME, ("lint", "--fix"), ("new", "fact", "world.fog"), ("export", "-o", "s.csv"), ("init",)):
        result = small.sr(*writer)
        assert (result.code, "`sr recover --undo`" in result.err) == (2, True)
    assert state(small.root) == was
    assert "Finished `sr rename" in small.sr("recover").out
    assert "recover" not in small.sr("stats").err
    assert "nothing to recover" in small.sr("recover").out


def test_a_process_that_dies_frees_the_lock_and_a_copy_recovers_by_itself(small, tmp_path_factory):
    script = (
        "import os, sys; from settled_reach_cli.cli.main import run; replace = os.replace\n"
        "os.replace = lambda *paths: (replace(*paths), os._exit(9)); run(sys.argv[1:])"
    )
    before = state(small.root)
    assert subprocess.run([sys.executable, "-B", "-c", script, *RENAME]).returncode == 9
    killed = state(small.root)
    copy = shutil.copytree(small.root, tmp_path_factory.mktemp("elsewhere") / "copy")
    assert "sr recover --project" in small.sr("stats", "--project", copy).err
    assert small.sr("recover", "--project", copy).code == 0
    assert b"world.hint" in (copy / "content/b.yaml").read_bytes()
    assert state(small.root) == killed
    assert small.sr("recover", "--undo").code == 0
    assert state(small.root) == before


@pytest.mark.parametrize(
    "plan", [b"\xff{", b"[]", json.dumps({"format": 1, "files": [["a", "../x", "", ""]]}).encode()]
)
def test_a_damaged_journal_changes_nothing_and_names_the_spares(small, plan):
    midway(small)
    small.write(".sr-journal", b"\n" + plan + b"\nswapping")
    was = state(small.root)
    result = small.sr("recover")
    assert (result.code, "is damaged" in result.err, ".old" in result.err) == (2, True, True)
    assert state(small.root) == was


def test_a_file_held_open_as_on_windows_leaves_nothing_behind(small, monkeypatch):
    before, held = state(small.root), small.root / "content/b.yaml"

    def refusing(call):
        def wrapper(*paths):
            if paths[-1].exists() and paths[-1].samefile(held):
                raise PermissionError(13, "The file is being used by another process")
            return call(*paths)

        return wrapper

    with monkeypatch.context() as patch:
        patch.setattr(journal, "ON_WINDOWS", True)
        patch.setattr(Path, "replace", refusing(Path.replace))
        patch.setattr(Path, "unlink", refusing(Path.unlink))
        assert "another process" in small.sr(*RENAME).err
    assert state(small.root) == before
