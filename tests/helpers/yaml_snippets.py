"""Small files with one thing typed into them, and what lint says of them."""

import re

from helpers.project import READS_ALL

from settled_reach_cli.editing.writing import edited_text
from settled_reach_cli.lint.runner import lint
from settled_reach_cli.loading.loader import load_project

PATH = "content/a.yaml"
REST = "access: [public]\nsituation: [routine]"
CATALOG = "facts:\n" + "".join(f"  - {{id: world.{name}, description: Of {name}.}}\n" for name in ("gate", "key"))


def item(name, body):
    return f"  - id: {name}\n" + re.sub(r"(?m)^(?=.)", "    ", body) + "\n"


def with_text(typed, key="text"):
    """Line `a`, whose text starts at line 4, column 11, and a sound line `b`."""
    return "role: pilot\nlines:\n" + item("a", f"{key}: {typed}\n{REST}") + item("b", f'text: "Bye."\n{REST}')


def with_keys(typed):
    """The same, with more keys from line 7, column 5."""
    return "role: pilot\nlines:\n" + item("a", f'text: "Hi."\n{REST}\n{typed}') + item("b", f'text: "Bye."\n{REST}')


CLEAN = with_text('"Hi."')


class Linted:
    """`others` are more files, by path. Only errors and warnings count, and none about what the story lacks."""

    def __init__(self, source, others=None, only_slow=False, path=PATH):
        self.path = path
        self.files = {"sr.yaml": READS_ALL, "fact-catalog/world.yaml": CATALOG, **(others or {}), path: source}
        data = {name: each.encode() if isinstance(each, str) else each for name, each in self.files.items()}
        self.project = load_project(data, only_slow=only_slow)
        report = lint(self.project, ignore=["silent-state", "missing-greeting", "missing-outcome"])
        self.found = [each for each in report.findings() if each.severity != "info"]

    @property
    def places(self):
        return [(each.rule, each.line, each.column) for each in self.found]

    @property
    def only(self):
        assert len(self.found) == 1, self.found
        return self.found[0]

    @property
    def said(self):
        return f"{self.only.message} {self.only.help}"

    @property
    def texts(self):
        return {line.id: line.text for line in self.project.lines}

    @property
    def fixed_text(self):
        return edited_text(self.project.files[self.path], self.only.fix.edits)

    def fixed(self):
        return Linted(self.fixed_text, self.files, path=self.path)
