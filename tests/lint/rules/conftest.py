"""Each rule has a file here, named for it, with cases that fire and look-alikes that must not."""

import textwrap

import pytest
from helpers.project import HERO, facts, npc

USUAL_SECTIONS = {"facts": facts("a", "b"), "npcs": [npc("ada")], "characters": HERO}
LINE_WITHOUT_TEXT = "- id: x\n  role: pilot\n  access: [public]\n  situation: [routine]\n"


class RuleUnderTest:
    """Lints a story for one rule. The line at fault, if there is one, has the id `x`."""

    def __init__(self, desk, name):
        self.desk, self.name = desk, name

    def findings(self, typed=None, **sections):
        """Return the rule's findings. A section that is None is left out; `typed` is the rest of line x, as YAML."""
        self.desk.story(**{key: each for key, each in (USUAL_SECTIONS | sections).items() if each is not None})
        if typed:
            self.desk.write("content/typed.yaml", LINE_WITHOUT_TEXT + textwrap.indent(typed, "  ") + "\n")
        return self.desk.findings(rule=self.name)

    def fires(self, *, says, times=1, **story):
        found = self.findings(**story)
        assert len(found) == times, found
        for finding in found:
            assert finding["line_id"] in ("x", None)
            assert [words for words in says if words not in f"{finding['message']} {finding['help']}"] == [], finding

    def is_quiet(self, **story):
        assert self.findings(**story) == []


@pytest.fixture
def rule(desk, request):
    """The rule that the test's file is named for."""
    return RuleUnderTest(desk, request.path.stem.removeprefix("test_").replace("_", "-"))
