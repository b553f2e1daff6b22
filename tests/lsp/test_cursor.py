from settled_reach_cli.lsp.cursor import cursor_at
from settled_reach_cli.model.config import Config
from settled_reach_cli.model.source import SourceFile


def cursor(text):
    return cursor_at(SourceFile("a.yaml", text.replace("^", "")), text.index("^"), Config())


def test_it_finds_its_place_in_an_unfinished_file():
    found = cursor("- id: a\n  effects: {mood: [{target: ada, mood: wa^")
    assert (found.keys, found.word, found.siblings) == (("lines", "effects", "mood", "mood"), "wa", {"target": "ada"})
    assert cursor("role: a  # sr: ignore[too-^long]").word == "too-long"
    assert cursor("role: a  # no^te") is None
    assert cursor("role:^") is None
