"""Fixes that put one value in place of another."""

from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.model.problems import Edit, Fix, Problem
from settled_reach_cli.model.source import Span


def span_in(problem: Problem) -> Span:
    """Return the place of a problem met while reading, which is always a span."""
    assert isinstance(problem.place, Span)
    return problem.place


def respelling_in(text: str, start: int, end: int, old: str, new: str, safe: bool) -> Fix | None:
    """Return a fix that turns the last `old` between `start` and `end` into `new`, or None if it is not there.

    Taking the last leaves the value's quotes and anchor as they are.
    """
    at = text.rfind(old, start, end)
    return Fix(f"Write `{new}`", (Edit(at, at + len(old), new),), safe) if at >= 0 else None


def respelling(text: str, node: Node, word: str, safe: bool) -> Fix | None:
    """Return a fix that makes a scalar say `word`, inside its own quotes where that can be done."""
    inside = respelling_in(text, node.start, node.end, node.text, word, safe) if node.text else None
    return inside or replacing(node, word, safe)


def replacing(node: Node, value: str, safe: bool) -> Fix | None:
    """Return a fix that replaces a whole node, quotes included, or None if it has an anchor or is a block of text."""
    if node.anchor or node.style in ("|", ">"):
        return None
    return Fix(f"Write `{value}`", (Edit(node.start, node.end, value),), safe)
