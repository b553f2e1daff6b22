"""Results for programs: JSON of any plain result, and JUnit XML, which CI servers display.

A result is given as it is: `{"goals": test.goals, "lines": [fields(each, "id text", heard=0.5) for each in lines]}`.
"""

import dataclasses
import json
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from enum import Enum
from functools import cache
from operator import attrgetter
from pathlib import PurePath
from typing import Any, NamedTuple

from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Character, Event, Fact, Line, Npc, Promise, Triangle
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.output.terminal import visible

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


class Case(NamedTuple):
    name: str
    path: str
    line: int | None = None
    outcome: str | None = None  # "failure", "error" or "skipped"; None is a pass
    message: str = ""
    details: str = ""
    output: str = ""


def _xml_text(text: str) -> str:
    """Return the text with control characters and noncharacters spelt out, since XML cannot hold them."""
    rows = (visible(row) for row in text.split("\n"))
    return "\n".join(rows).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")


def junit_document(name: str, cases: Sequence[Case]) -> bytes:
    """Return one suite of that name."""
    from xml.etree import ElementTree

    def add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: str) -> ElementTree.Element:
        element = ElementTree.SubElement(parent, tag, {key: _xml_text(value) for key, value in attributes.items()})
        element.text = _xml_text(text)
        return element

    def count(outcome: str) -> str:
        return str(sum(case.outcome == outcome for case in cases))

    counts = {"tests": str(len(cases)), "failures": count("failure"), "errors": count("error")}
    top = ElementTree.Element("testsuites", counts)
    suite = add(top, "testsuite", name=name, skipped=count("skipped"), **counts)
    for case in cases:
        element = add(suite, "testcase", name=case.name, classname=case.path, file=case.path)
        if case.line:
            element.set("line", str(case.line))
        if case.outcome:
            add(element, case.outcome, case.details, message=case.message)
        add(element, "system-out", case.output)
    ElementTree.indent(top)
    data: bytes = ElementTree.tostring(top, encoding="utf-8", xml_declaration=True)
    return data + b"\n"
