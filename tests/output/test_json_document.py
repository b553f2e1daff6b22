"""The one encoder behind every `--format json`."""

import json
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import NamedTuple

from settled_reach_cli.model.content import Character
from settled_reach_cli.model.vocabulary import Level, Severity
from settled_reach_cli.output.documents import fields, json_document


class Known(NamedTuple):
    by: Character
    levels: dict


@dataclass
class Found:
    known: tuple
    severity: Severity
    path: PureWindowsPath
    tags: frozenset


def test_a_result_becomes_json_at_every_depth():
    known = Known(Character("hero"), {Level.SUSPECTS: [Level.NONE, 0, None]})
    found = Found((known,), Severity.ERROR, PureWindowsPath("a/b"), frozenset("cab"))
    assert json.loads(json_document(found, ["é"])) == {
        "format": 1,
        "known": [{"by": "hero", "levels": {"suspects": ["none", 0, None]}}],
        "severity": "error",
        "path": "a/b",
        "tags": ["a", "b", "c"],
        "notes": ["é"],
    }


def test_chosen_fields_keep_their_order_and_each_item_has_a_row():
    rows = (fields(Known(Character(name), {}), "levels by", rank=1) for name in "aé")
    assert json_document({"rows": rows}, []).splitlines()[3:5] == [
        '    {"levels": {}, "by": "a", "rank": 1},',
        '    {"levels": {}, "by": "\\u00e9", "rank": 1}',
    ]
