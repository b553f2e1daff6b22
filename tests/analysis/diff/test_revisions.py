"""`sr diff` against git."""

import shutil

import pytest
from helpers.project import Desk, line

from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.git import read_revision


def commit(desk):
    desk.git("init", "-q", "-b", "main")
    desk.git("add", "-A")
    desk.git("commit", "-q", "--allow-empty", "-m", "A version")


@pytest.fixture
def committed(desk, story):
    desk.story(**story)
    commit(desk)
    return desk


def test_lowering_one_grant_in_the_sample_names_the_lines_that_die_in_other_files(sample):
    commit(sample)
    grant = "detective_investigating_ring, confidence: "
    sample.edit("content/dialogue/torek.yaml", grant + "knows_details", grant + "suspects")
    result = sample.sr("diff", "HEAD", "--format", "json")
    died = {each["id"]: each for each in result.json["verdicts"]}
    assert result.code == 1
    assert set(result.json["newly_dead"]) == set(died)
    elsewhere = {name for name, each in died.items() if each["path"] != "content/dialogue/torek.yaml"}
    assert elsewhere == {"kael_detective_warning", "smuggler_learns_the_target"}
    assert all("torek_what_they_asked_for" in each["reason"] for each in died.values())
    text = sample.sr("diff", "HEAD").out
    assert all(name in text for name in died)
    assert text.count("(was reachable; file unchanged)") == len(elsewhere)


def test_the_working_tree_and_index_are_left_alone(committed):
    committed.write("content/staged.yaml", [line("staged")])
    committed.git("add", "-A")
    committed.write("content/loose.yaml", [line("loose")])

    def everything():
        return {
            path: (path.read_bytes(), path.stat().st_mtime_ns) for path in committed.root.rglob("*") if path.is_file()
        }

    before = everything()
    assert committed.json("diff")["added"] == ["loose", "staged"]
    assert everything() == before


def test_the_project_may_be_in_a_subfolder_and_absent_earlier(desk, story, monkeypatch):
    desk.write("content/other.yaml", [line("other")])
    commit(desk)
    desk.write("my game/story/content/é.yaml", story)
    commit(desk)
    desk.write("my game/story/content/new.yaml", [line("new")])
    monkeypatch.setenv("GIT_DIR", str(desk.root / ".git"))  # as in a hook
    assert desk.json("diff", "main", "--project", "my game/story")["added"] == ["new"]
    first = desk.json("diff", "HEAD~1", "--project", "my game/story")
    assert (len(first["added"]), first["removed"]) == (5, [])
    assert "no content at HEAD~1" in first["notes"][0]


def test_a_revision_is_read_as_its_folder_would_be(desk):
    desk.write("sr.yaml", "paths: {content: story}\nexclude: [drafts]\n")
    for path in ("story/a.YML", "story/drafts/b.yaml", "story/.c.yaml", "story/d.txt", "kept/e.yaml", "more/f.yaml"):
        desk.write(path, f"# {path}\n")
    for link, target in (("e.yaml", "../kept/e.yaml"), ("more", "../more"), ("twice.yaml", "a.YML"), ("loop", ".")):
        (desk.root / "story" / link).symlink_to(target)
    commit(desk)
    files = read_revision(desk.root, "HEAD")
    assert set(files) == {"sr.yaml", "story/a.YML", "story/e.yaml", "story/more/f.yaml"}
    assert files == read_folder(desk.root)


def test_a_submodule_is_read_at_the_commit_that_was_recorded(desk, story):
    inner = Desk(desk.root / "content/shared")
    inner.write("lines.yaml", [line("first")])
    commit(inner)
    desk.story(**story)
    commit(desk)
    inner.write("later.yaml", [line("second")])
    commit(inner)
    assert desk.json("diff", "HEAD")["added"] == ["second"]


@pytest.mark.parametrize(
    ("revision", "cause"),
    [
        ("mian", "Did you mean `main`?"),
        ("HEAD~5", "neither a git revision nor"),
        ("HEAD:content/story.yaml", "neither a git revision nor"),
        ("f" * 40, "neither a git revision nor"),
        ("main..HEAD", "not a range"),
        ("current..intended", "--engine current..intended"),
        ("--output=written", "starts with a dash"),
        ("", "is not a revision"),
    ],
)
def test_a_bad_revision_is_refused_with_the_cause(committed, revision, cause):
    result = committed.sr("diff", "--", revision)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err
    assert not committed.git("status", "--porcelain").stdout


def test_no_repository_no_commit_and_no_git_each_say_so(desk, story, monkeypatch):
    def complaint():
        result = desk.sr("diff", "HEAD")
        assert result.code == 2
        return result.err

    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(desk.root.parent))
    assert "no project" in complaint()
    desk.story(**story)
    assert "no history" in complaint()
    desk.git("init", "-q")
    assert "Nothing has been committed" in complaint()
    monkeypatch.setenv("PATH", str(desk.root))
    assert "git cannot be run: it is not installed" in complaint()
    shutil.copytree(desk.root / "content", desk.root / "old/content")
    assert desk.sr("diff", "old").code == 0


def test_a_shallow_clone_says_how_to_fetch_more(committed):
    commit(committed)
    committed.git("clone", "-q", "--depth", "1", committed.root.as_uri(), "clone")
    assert "fetch-depth: 0" in committed.sr("diff", "HEAD~1", "--project", "clone").err
