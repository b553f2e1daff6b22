"""Results as JUnit XML, which CI servers display."""

from collections.abc import Sequence
from typing import NamedTuple

from settled_reach_cli.output.terminal import visible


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
