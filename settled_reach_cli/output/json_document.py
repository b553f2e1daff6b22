"""Making JSON of plain results, and the one object that `--format json` writes.

A result is given as it is: `{"goals": test.goals, "lines": [fields(each, "id text", heard=0.5) for each in lines]}`.
"""

import dataclasses
import json
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from enum import Enum
from functools import cache
from operator import attrgetter
from pathlib import PurePath
from typing import Any

from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Character, Event, Fact, Line, Npc, Promise, Triangle
from settled_reach_cli.model.vocabulary import Level

FORMAT = 1
_SCALARS = {str, int, float, bool, type(None)}


def fields(value: object, names: str, /, **more: object) -> dict[str, Any]:
    """Return the attributes or properties in `names`, then `more`: `fields(line, "id text", weight=3)`."""
    return {name: getattr(value, name) for name in names.split()} | more


def plain(value: Any) -> Any:
    """Return the value as dicts, lists and scalars, at every depth.

    A line, fact, NPC, character, event, promise or triangle becomes its id, and a level or a profile its name. Any
    other NamedTuple or dataclass becomes its fields, an enum its value, a path its text, and a set a sorted list.
    """
    kind: type = type(value)
    return value if kind in _SCALARS else _converter(kind)(value)


@cache
def _converter(kind: type) -> Callable[[Any], Any]:
    if issubclass(kind, Line | Fact | Npc | Character | Event | Promise | Triangle):
        return attrgetter("id")
    if issubclass(kind, Profile):
        return attrgetter("name")
    if issubclass(kind, Level | str):
        return str
    if issubclass(kind, Enum):
        return attrgetter("value")
    if issubclass(kind, PurePath):
        return PurePath.as_posix
    if dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"):
        names = [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else kind._fields
        return lambda value: {name: plain(getattr(value, name)) for name in names}
    if issubclass(kind, Mapping):
        return lambda value: {plain(key): plain(each) for key, each in value.items()}
    if issubclass(kind, Set):
        return lambda value: sorted(map(plain, value))
    if issubclass(kind, Iterable):
        return lambda value: list(map(plain, value))
    return lambda value: value


def json_document(body: object, notes: Sequence[str]) -> str:
    """Return the JSON in ASCII, so that no console garbles it, with a row for each item of a top-level list.

    `body` is a mapping, a NamedTuple or a dataclass.
    """
    document = {"format": FORMAT, **plain(body)}
    document.setdefault("notes", list(notes))
    rows = []
    for key, value in document.items():
        # json's own indentation is written in Python, and far too slow for 100,000 lines.
        many = isinstance(value, list) and value
        text = "[\n    " + ",\n    ".join(map(json.dumps, many)) + "\n  ]" if many else json.dumps(value)
        rows.append(f"  {json.dumps(key)}: {text}")
    return "{\n" + ",\n".join(rows) + "\n}\n"
