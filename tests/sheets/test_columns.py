import pytest
from helpers.project import line

from settled_reach_cli.editing.rewording import FIELDS
from settled_reach_cli.loading.schema import content_validator
from settled_reach_cli.model.config import Config
from settled_reach_cli.sheets.cells import read_fingerprint
from settled_reach_cli.sheets.table import COLUMNS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Wait — no ... go.", 3),
        ("Wait—no...go.", 3),
        ("走吧", 2),
        ("[wave amp=2 speed=3] Un<i>believ</i>able [/wave]<br/>{player}", 2),
        ("[sighs] Fine.", 2),
    ],
)
def test_export_counts_words_as_stats_does(desk, text, words):
    desk.story(lines=[line("only", text=text)])
    assert desk.json("export", "-o", "script.csv")["words"] == words
    assert desk.json("stats")["written"]["words"] == words


def test_each_editable_field_is_a_key_of_a_line_with_a_column_and_a_fingerprint():
    keys = content_validator(Config()).root.properties["lines"].properties
    assert {"id", *FIELDS} <= keys.keys() & set(COLUMNS)
    assert read_fingerprint("t00000000-n00000000").keys() == set(FIELDS)
