"""Which files are read, and what sr.yaml changes about it."""

import os
from pathlib import Path

import pytest
from helpers.project import READS_ALL, line
from helpers.yaml_snippets import CLEAN, Linted, with_keys

from settled_reach_cli.loading.disk import read_folder


def read(desk):
    return sorted(read_folder(desk.root))


def found(desk):
    return [(each["rule"], each["path"]) for each in desk.findings() if each["rule"] != "silent-state"]


def test_odd_names_are_read_and_leftovers_are_not(desk):
    wanted = [
        "content/A.YAML",
        "content/b.yml",
        "content/d.yaml/in.yaml",
        "content/é t/[日本] #1.yaml",
        "fact-catalog/x/y.yaml",
    ]
    others = [".#a.yaml", "._a.yaml", "a.yaml~", "~$a.yaml", ".git/a.yaml", "a.yaml.orig", "#a.yaml#", "a.txt"]
    for path in [*wanted, *(f"content/{name}" for name in others), ".github/ci.yaml", "notes.yaml", "contents/a.yaml"]:
        desk.bare().write(path, "")
    (desk.root / "content/.#b.yaml").symlink_to("someone@somewhere.1234")
    assert read(desk) == wanted


@pytest.mark.parametrize("name", ["é t, [1].yaml", "two\nrows.yaml", os.fsdecode(b"caf\xe9.yaml")])
@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_a_finding_in_an_oddly_named_file(desk, name, form):
    try:
        desk.write(f"content/{name}", with_keys("mod: warm"))
    except (OSError, UnicodeError):
        pytest.skip("this file system refuses the name")
    result = desk.sr("lint", "--format", form)
    assert (result.code, "`mod` is not a key" in result.out) == (1, True)


def test_links(desk, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "far.yaml").write_text(CLEAN)
    desk.bare().write("content/a.yaml", CLEAN)
    desk.write("elsewhere/b.yaml", [line("c")])
    links = {
        "0.yaml": "a.yaml",
        "up": "..",
        "self": ".",
        "more": "../elsewhere",
        "out": outside,
        "loop.yaml": "loop.yaml",
    }
    for name, target in links.items():
        (desk.root / "content" / name).symlink_to(target)
    assert read(desk) == ["content/a.yaml", "content/loop.yaml", "content/more/b.yaml", "content/out"]
    assert found(desk) == [("yaml-syntax", "content/loop.yaml"), ("unrecognised-file", "content/out")]
    desk.write("sr.yaml", "exclude: [out, loop.yaml]")
    assert found(desk) == []


def test_a_content_folder_that_is_not_followed_is_no_pass(desk, tmp_path_factory):
    (desk.root / "content").symlink_to(tmp_path_factory.mktemp("outside"))
    result = desk.sr("lint")
    assert (result.code, "leads out of the project" in result.out) == (1, True)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_on(desk):
    desk.write("content/a.yaml", CLEAN)
    os.mkfifo(desk.root / "content/pipe.yaml")
    assert found(desk) == [("yaml-syntax", "content/pipe.yaml")]


@pytest.mark.parametrize("locked", ["fact-catalog/world.yaml", "fact-catalog"])
def test_what_cannot_be_opened_is_one_finding(desk, monkeypatch, locked):
    desk.write("content/a.yaml", with_keys("grants: {fact_id: world.key}"))
    desk.write("fact-catalog/world.yaml", "facts: [{id: world.key, description: A key.}]")

    def refusing(real):  # permissions do not stop root, so the refusal is acted
        def call(path, *more, **named):
            if str(path).endswith(locked):
                raise PermissionError(13, "Permission denied")
            return real(path, *more, **named)

        return call

    monkeypatch.setattr(Path, "open", refusing(Path.open))
    monkeypatch.setattr(os, "scandir", refusing(os.scandir))
    assert found(desk) == [("yaml-syntax", locked)]
    assert "cannot be opened: Permission denied" in desk.sr("lint").out


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("drafts", ["a.yaml", "a.old.yaml"]),
        ("content/drafts/", ["a.yaml", "a.old.yaml"]),
        ("content\\drafts\\**", ["a.yaml", "a.old.yaml"]),
        ("drafts/*.yaml", ["a.yaml", "a.old.yaml", "drafts/x/a.yaml"]),
        ("*.old.yaml", ["a.yaml", "drafts/b.yaml", "drafts/x/a.yaml"]),
        ("**/?.yaml", ["a.old.yaml"]),
        ("draft", ["a.yaml", "a.old.yaml", "drafts/b.yaml", "drafts/x/a.yaml"]),
    ],
)
def test_exclude(desk, glob, left):
    for name in ("a.yaml", "a.old.yaml", "drafts/b.yaml", "drafts/x/a.yaml"):
        desk.write(f"content/{name}", "")
    desk.write("sr.yaml", {"exclude": glob})
    assert read(desk) == sorted(["sr.yaml", *(f"content/{name}" for name in left)])


def test_the_cure_for_an_unrecognised_file_works_whatever_its_name():
    linted = Linted("name: CI\n", path="content/a, [b].yaml")
    assert Linted("name: CI\n", {"sr.yaml": linted.only.help.split("`")[-2]}, path=linted.path).found == []


def test_paths(desk):
    desk.write("sr.yaml", "paths: {content: ./story/, fact_catalog: story/facts}")
    desk.write("story/a.yaml", with_keys("grants: {fact_id: world.key}"))
    desk.write("story/facts/world.yaml", "facts: [{id: world.key, description: A key.}]")
    desk.write("content/a.yaml", "[")
    assert (read(desk), found(desk)) == (["sr.yaml", "story/a.yaml", "story/facts/world.yaml"], [])


@pytest.mark.parametrize("path", ["../story", "/story", "C:\\story", "a/../.."])
def test_paths_stay_in_the_project(path):
    linted = Linted(CLEAN, {"sr.yaml": f"paths:\n  content: {path}\n"})
    assert linted.places == [("schema", 2, 12)]
    assert "outside the project" in linted.said


def test_defaults_yield_to_later_globs_then_the_file_then_the_line():
    settings = "defaults:\n  '**': {role: cook, location: bar, character: smuggler}\n  a.yaml: {location: dock}\n"
    first, second = Linted(with_keys("location: roof"), {"sr.yaml": settings}).project.lines
    assert (first.when.role, first.when.location, second.when.location) == ("pilot", "roof", "dock")
    assert second.when.character == "smuggler"


@pytest.mark.parametrize("only_slow", [False, True])
def test_extra_keys_are_passed_over_wherever_they_stand(only_slow):
    source = "voice: 1\n" + with_keys(
        "voice: {take: [1, 2]}\nblurb: [x]\nact: 2\ngrants: {fact_id: world.key, voice: x}"
    )
    linted = Linted(source, {"sr.yaml": "extra_keys: [voice, blurb, act]"}, only_slow)
    assert (linted.found, list(linted.texts)) == ([], ["a", "b"])
    assert {each.rule for each in Linted(source).found} == {"unknown-key"}


@pytest.mark.parametrize(
    ("source", "key"),
    [
        (with_keys("priority: high"), "priority"),
        ("scenario: s\nengine: {voice: true}\nsteps: [{wait: 1}]\n", "voice"),
        ("facts: [{id: world.k, key: k, description: K.}]\n", "key"),
    ],
)
def test_an_extra_key_that_the_model_would_trip_on_is_still_a_finding(source, key):
    [problem] = (
        each
        for each in Linted(source, {"sr.yaml": f"extra_keys: {key}"}).project.problems
        if each.place.path != "sr.yaml"
    )
    assert problem.rule in ("schema", "unknown-key")


def test_vocabulary():
    source = with_keys("mood: glum\ntopic: cargo").replace("[routine]", "[storm]", 1)
    source += (
        "facts: [{id: weather.bad, description: Bad.}]\n---\n- {id: t, text: Hm., character: smuggler, trigger: "
        "thunder}\n"
    )
    assert {each.rule for each in Linted(source).found} == {"schema", "undeclared-value", "fact-id-format"}
    words = "vocabulary: {situations: storm, moods: [glum], triggers: thunder, categories: weather, topics: [cargo]}"
    assert Linted(source, {"sr.yaml": READS_ALL + words}).found == []


@pytest.mark.parametrize(
    "settings", ["- engine\n", "engine: futur\n", "limits: {depth: 0}\n", "assumed: {stress: .nan}\n"]
)
def test_a_bad_setting_keeps_its_default(settings):
    linted = Linted(CLEAN, {"sr.yaml": settings})
    assert (linted.only.rule, linted.only.path) == ("schema", "sr.yaml")
    assert linted.project.config == Linted(CLEAN, {"sr.yaml": ""}).project.config
