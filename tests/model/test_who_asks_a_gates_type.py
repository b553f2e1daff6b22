"""A new kind of gate must need changes in few files, so the rest may not ask what kind one is."""

import ast

import pytest
from helpers.project import REPOSITORY

from settled_reach_cli.model.blocks import KINDS, KINDS_BY_KEY

PACKAGE = REPOSITORY / "settled_reach_cli"
OWNERS = ("model/", "engine/", "solver/translation/")


def names_in(node):
    return {getattr(each, "id", None) or getattr(each, "attr", None) for each in ast.walk(node)}


def asks(source):
    nodes, kinds = list(ast.walk(ast.parse(source))), {kind.__name__ for kind in KINDS}
    for node in nodes:  # other names for them
        if isinstance(node, ast.alias) and node.name in kinds:
            kinds.add(node.asname or node.name)
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp | ast.Tuple | ast.Name):
            parts = names_in(node.value) - {None}
            kinds |= names_in(node.targets[0]) - {None} if parts and parts <= kinds else set()

    def is_kind(node):
        return getattr(node, "id", None) in kinds or getattr(node, "attr", None) in kinds

    def is_about_gates(node):
        is_key = any(isinstance(each, ast.Constant) and each.value in KINDS_BY_KEY for each in ast.walk(node))
        return is_key or bool(names_in(node) & {*kinds, "gate"})

    def is_key_of_one(node):
        return isinstance(node, ast.Attribute) and node.attr == "key" and not is_kind(node.value)

    def is_question(node):
        match node:
            case ast.Call(ast.Name("isinstance" | "issubclass"), [_, kind]) | ast.MatchClass(kind):
                return bool(names_in(kind) & kinds)
            case ast.Compare(left, _, rest):
                sides = [left, *rest]
                return any(map(is_kind, sides)) or (any(map(is_key_of_one, sides)) and is_about_gates(node))
            case ast.Match(subject):
                return is_key_of_one(subject) and is_about_gates(subject)
        return False

    return any(map(is_question, nodes))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("isinstance(x, FactGate | Line)", True),
        ("Need = FactGate | PlayedGate\nisinstance(x, Need)", True),
        ("match x:\n case gates.PlayedGate(name): pass", True),
        ("type(x) is FactGate", True),
        ("x.key == UnlessGate.key", True),
        ("x.key in ('unless', 'any_of')", True),
        ("each.gate.key != wanted", True),
        ("FactGate.key in data", False),
        ("row.key == 'text'", False),
        ("x == PlayedGate(name)", False),
        ("isinstance(x, Line)", False),
    ],
)
def test_what_counts_as_asking(source, expected):
    assert asks(source) == expected


def test_only_the_wording_of_reasons_and_blame_asks():
    paths = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    asking = {name for name, path in paths.items() if not name.startswith(OWNERS) and asks(path.read_bytes())}
    assert asking == {"analysis/reasons.py", "analysis/sources.py", "analysis/blame.py"}
