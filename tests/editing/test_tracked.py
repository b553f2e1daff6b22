"""`sr lint --tracked`, which the pre-commit hook runs."""

import pytest
from helpers.project import facts, grants, line, npc


@pytest.fixture(params=[".", "my story"])
def folder(desk, request):
    """A committed project, at the top of its repository or below it, and then a new fact in use."""
    at = request.param
    desk.write(f"{at}/fact-catalog/world.yaml", {"facts": facts("tip")})
    desk.write(f"{at}/content/people.yaml", {"npcs": [npc("ada")], "characters": [{"id": "hero"}]})
    desk.write(f"{at}/content/a.yaml", [line("a", grants=grants(tip="knows_of"))])
    desk.git("init")
    desk.git("add", ".")
    desk.sr("new", "fact", "social.fog", "--project", at)
    desk.edit(f"{at}/content/a.yaml", "world.tip", "social.fog")
    return at


@pytest.mark.parametrize("ignored", ["", "social.yaml"])
def test_an_untracked_file_is_left_out_and_named(desk, folder, ignored):
    desk.write(".gitignore", ignored)
    path = "fact-catalog/social.yaml" if folder == "." else f"{folder}/fact-catalog/social.yaml"
    plain, result = desk.sr("lint", "--project", folder), desk.sr("lint", "--tracked", "--project", folder)
    assert (plain.code, "git" in plain.err) == (0, False)
    assert result.code == 1
    assert "holds social.fog" in result.err
    assert f"`git add {path}`" in result.err.replace('"', "")
    desk.git("add", "--force", path)
    assert desk.sr("lint", "--tracked", "--project", folder) == plain


def test_a_broken_draft_stops_nothing_and_is_not_fixed(desk, folder):
    desk.git("add", ".")
    draft = desk.write(f"{folder}/content/drafts/b.yaml", [line("b", access=["Public"], mood=["nope"])])
    desk.edit(f"{folder}/content/a.yaml", '"public"', '"Public"')
    result = desk.sr("lint", "--tracked", "--fix", "--project", folder)
    assert (result.code, "content/drafts/b.yaml" in result.err) == (0, True)
    assert '"public"' in desk.read(f"{folder}/content/a.yaml")
    assert '"Public"' in draft.read_text()


def test_untracked_settings_do_not_count(desk, folder):
    desk.git("add", ".")
    desk.write(f"{folder}/sr.yaml", "exclude: [a.yaml]\n")
    desk.edit(f"{folder}/content/a.yaml", "social.fog", "social.nothing")
    result = desk.sr("lint", "--tracked", "--project", folder)
    assert (result.code, "sr.yaml" in result.err) == (1, True)


def test_outside_a_repository_it_cannot_run(desk, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(desk.root.parent))
    desk.write("content/a.yaml", [line("a")])
    result = desk.sr("lint", "--tracked")
    assert (result.code, "git cannot say" in result.err) == (2, True)
