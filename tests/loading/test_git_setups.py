"""Git LFS, and repositories named by `--git-dir` and `--work-tree`."""

import hashlib

import pytest
from helpers.project import line

from settled_reach_cli.loading.sources.git import read_revision

PATH = "content/story.yaml"


def pointer_to(data):
    name = hashlib.sha256(data).hexdigest()
    return name, f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(data)}\n"


def commit(desk):
    desk.git("init", "-q")
    desk.git("add", "-A")
    desk.git("commit", "-q", "-m", "A version")


def test_a_revision_in_lfs_is_read_from_its_store_or_else_asked_for(desk):
    data = desk.story(lines=[line("a")]).read_bytes()
    name, pointer = pointer_to(data)
    desk.write(PATH, pointer)
    commit(desk)
    desk.write(PATH, data)
    result = desk.sr("diff", "HEAD")
    assert result.code == 2
    assert "git lfs fetch origin HEAD" in " ".join(result.err.split())
    desk.write(f".git/lfs/objects/{name[:2]}/{name[2:4]}/{name}", data)
    assert read_revision(desk.root, "HEAD") == {PATH: data}


@pytest.mark.parametrize("path", ["content/big.yaml", "fact-catalog/big.yaml"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_pointer_on_the_disk_is_an_error_that_says_so(desk, path, newline):
    desk.story(lines=[line("a")])
    commit(desk)
    desk.write(path, pointer_to(b"lines: []")[1].replace("\n", newline))
    (found,) = (each for each in desk.findings() if each["path"] == path)
    assert (found["rule"], found["severity"]) == ("yaml-syntax", "error")
    assert "git lfs pull" in found["help"]


@pytest.mark.parametrize("store", [".git", "elsewhere.git"])
@pytest.mark.parametrize("inside", [".", "game"])
def test_a_project_in_a_subfolder_has_its_history_under_a_relative_git_dir(desk, monkeypatch, store, inside):
    data = desk.write(f"game/{PATH}", [line("a")]).read_bytes()
    commit(desk)
    (desk.root / ".git").rename(desk.root / store)
    monkeypatch.setenv("GIT_DIR", store)
    monkeypatch.setenv("GIT_WORK_TREE", ".")
    monkeypatch.chdir(inside)
    assert read_revision(desk.root / "game", "HEAD") == {PATH: data}
