"""Running the story checks on a desk's project."""

from helpers.project import HERO, facts, npc

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.prove import check_story
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project


def checked(desk):
    return check_story(Analysis(load_project(read_folder(desk.root))))


def event(id, after=None, unless=None, **more):
    return {"id": id, **gated(after, unless), **more}


def gated(after=None, unless=None):
    block = {**({"played": after} if after else {}), **({"unless": {"played": unless}} if unless else {})}
    return {"prerequisites": block} if block else {}


class CheckUnderTest:
    """Checks a story for one rule. The item at fault, if there is one, has the id `x`."""

    def __init__(self, desk, name):
        self.desk, self.name = desk, name

    def findings(self, **sections):
        self.desk.story(**{"facts": facts("a", "b"), "npcs": [npc("ada")], "characters": HERO, **sections})
        assert [each for each in self.desk.findings() if each["severity"] == "error"] == []
        return [each.found for each in checked(self.desk).findings if each.problem.rule == self.name]

    def fires(self, *, says, lost=(), **story):
        (found,) = self.findings(**story)
        assert (found.item.id, set(found.lost)) == ("x", set(lost))
        assert found.witness
        assert says in found.message

    def is_quiet(self, **story):
        assert self.findings(**story) == []
