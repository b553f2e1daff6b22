"""The story checks on whole stories: silent on sound ones, and exact on those with known faults."""

import shutil

import pytest
from helpers.project import REPOSITORY
from helpers.story_checks import checked


def copy(desk, name):
    shutil.copytree(REPOSITORY / "tests/projects" / name, desk.root, dirs_exist_ok=True)


def found(desk):
    result = checked(desk)
    assert all(each.found.witness for each in result.findings)
    return {(each.problem.rule, each.found.item.id) for each in result.findings}


@pytest.mark.parametrize("name", ["mystery", "errands", "romance"])
def test_a_sound_story_is_clean(desk, name):
    copy(desk, name)
    assert desk.findings() == []
    result = checked(desk)
    assert (result.findings, result.suppressed, result.cannot_end) == ([], [], [])


def test_a_deadline_that_leads_nowhere_is_no_fork(desk):
    copy(desk, "romance")
    desk.edit("content/story.yaml", "ending: true\n    prerequisites: {played: train_leaves}", "once: true")
    desk.edit("content/story.yaml", "ending: true, ", "")
    assert found(desk) == {("lost-line", "train_leaves")}


def test_cistern_ward_needs_no_promises(desk):
    copy(desk, "cistern-ward")
    (desk.root / "content/promises.yaml").unlink()
    assert found(desk) == {("lost-line", "threaten_halloran"), ("lost-line", "flush_tank_four")}


def test_backing_out_loses_a_line_and_choosing_a_side_does_not(desk):
    copy(desk, "wrong-blame")
    assert found(desk) == {("lost-line", "back_out")}


def test_backing_out_is_a_dead_end_once_the_finales_are_marked(desk):
    copy(desk, "wrong-blame")
    for finale in ("dock_finale", "ward_finale"):
        desk.edit("content/story.yaml", f"id: {finale},", f"id: {finale}, ending: true,")
    assert found(desk) == {("dead-end", "back_out")}
