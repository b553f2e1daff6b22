"""Git LFS, submodules, partial clones, and repositories named by `--git-dir` and `--work-tree`."""

import hashlib
import shlex
from contextlib import contextmanager

import pytest
from helpers.project import READS_ALL, SR, Desk, line

from settled_reach_cli.loading.git import read_revision

PATH = "content/story.yaml"


def pointer_to(data):
    name = hashlib.sha256(data).hexdigest()
    return name, f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(data)}\n"


def commit(desk):
    desk.git("init", "-q")
    desk.git("add", "-A")
    desk.git("commit", "-q", "-m", "A version")


def test_a_revision_in_lfs_is_read_from_its_store_or_else_asked_for(desk):
    data = desk.bare().story(lines=[line("a")]).read_bytes()
    name, pointer = pointer_to(data)
    desk.write(PATH, pointer)
    commit(desk)
    desk.write(PATH, data)
    result = desk.sr("diff", "HEAD")
    assert result.code == 2
    assert "git lfs fetch origin HEAD" in " ".join(result.err.split())
    desk.write(f".git/lfs/objects/{name[:2]}/{name[2:4]}/{name}", data)
    assert read_revision(desk.root, "HEAD")[PATH] == data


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


@pytest.mark.parametrize("in_lfs", [False, True])
def test_a_revisions_large_files_are_not_read(desk, in_lfs):
    data = b"#" * 500
    desk.write("sr.yaml", "limits: {file_bytes: 400, data_bytes: 400}")
    for path in (PATH, "translations/de.po", "voice.lock"):
        desk.write(path, pointer_to(data)[1] if in_lfs else data)
    commit(desk)
    files = read_revision(desk.root, "HEAD")
    for path, limit in {PATH: "file_bytes", "translations/de.po": "data_bytes", "voice.lock": "data_bytes"}.items():
        assert (files[path].rule, limit in files[path].help) == ("over-limit", True)


def test_a_partial_clone_fetches_only_the_story_and_its_translations(desk):
    for version in ("old", "new"):
        desk.story(lines=[line(version)])
        for path in ("art/map.png", "content/music.ogg", "translations/de.po", "docker-compose.yaml"):
            desk.write(path, f"{version} {path}")
        (desk.root / "art" / f"{version}-link").symlink_to(version)
        commit(desk)
        (desk.root / "art" / f"{version}-link").unlink()
    desk.git("config", "uploadpack.allowFilter", "true")
    desk.git("clone", "-q", "--filter=blob:none", desk.root.as_uri(), "clone")
    clone = Desk(desk.root / "clone")

    def missing():
        rows = clone.git("rev-list", "--objects", "--all", "--missing=print").stdout.split()
        return {row[1:] for row in rows if row.startswith("?")}

    before = missing()
    assert b"old" in read_revision(clone.root, "HEAD~1")[PATH]
    read = desk.git("rev-parse", f"HEAD~1:{PATH}", "HEAD~1:translations/de.po").stdout.split()
    assert (len(before), before - missing()) == (6, set(read))


@pytest.fixture(params=["story", "story/act", "story/act/content"])
def inner(desk, request):
    """A submodule that holds the project story/act, is it, or is its content. A broken draft there is untracked."""
    desk.write("story/act/sr.yaml", READS_ALL)
    desk.write(f"story/act/{PATH}", {"lines": [line("a")]})
    inner = Desk(desk.root / request.param)
    commit(inner)
    desk.git("init", "-q")
    desk.git("submodule", "add", "-q", f"./{request.param}", request.param)
    desk.git("submodule", "absorbgitdirs")
    commit(desk)
    desk.write("story/act/content/draft.yaml", {"lines": [line("b", access=["nobody"])]})
    return inner


@contextmanager
def as_in_a_hook(committing, hooks, monkeypatch):
    """Give this process the variables and the index that git gives a hook, so that sr need not be started in one."""
    saved = shlex.quote(hooks.as_posix())
    hooks.mkdir(exist_ok=True)
    script = f'#!/bin/sh\nenv | grep ^GIT_ > {saved}/variables\ncp "$GIT_INDEX_FILE" {saved}/index\nexit 1\n'
    (hooks / "pre-commit").write_bytes(script.encode())
    (hooks / "pre-commit").chmod(0o755)
    # With -a, the hook is given an index of its own.
    committing.git("-c", f"core.hooksPath={hooks}", "commit", "-a", "--allow-empty", "-m", "More", check=False)
    variables = dict(row.split("=", 1) for row in (hooks / "variables").read_text().splitlines())
    index = committing.root / variables["GIT_INDEX_FILE"]
    assert not index.exists()
    (hooks / "index").rename(index)
    with monkeypatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        yield
    index.unlink()


@pytest.mark.parametrize("start", ["top", "project"])
@pytest.mark.parametrize("is_outer", [True, False])
def test_a_hook_asks_the_repository_that_holds_the_files(desk, inner, monkeypatch, start, is_outer):
    committing, project = desk if is_outer else inner, desk.root / "story/act"
    monkeypatch.chdir(project if start == "project" else committing.root)
    with as_in_a_hook(committing, desk.root / "hooks", monkeypatch):
        assert read_revision(project, "HEAD").keys() == {"sr.yaml", PATH}
        done = desk.sr("lint", "--tracked", "--project", project)
    assert (done.code, "draft.yaml" in done.out + done.err) == (0, True), done
    inner.git("add", project / "content/draft.yaml")
    with as_in_a_hook(committing, desk.root / "hooks", monkeypatch):
        assert "`nobody`" in desk.sr("lint", "--tracked", "--project", project).out


def test_a_hook_is_judged_by_the_index_that_is_being_committed(desk):
    desk.write("sr.yaml", READS_ALL)
    desk.story(lines=[line("a")])
    commit(desk)
    desk.write(".git/hooks/pre-commit", f"#!/bin/sh\n{shlex.join(SR)} lint --tracked\n").chmod(0o755)
    desk.write("content/draft.yaml", {"lines": [line("b", access=["nobody"])]})
    desk.git("add", "content/draft.yaml")
    desk.story(lines=[line("c")])
    assert desk.git("commit", "-m", "Only the story", PATH, check=False).returncode == 0
    assert desk.git("commit", "-m", "The draft", check=False).returncode == 1
