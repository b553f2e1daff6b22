"""Places in a file's text, and fixes that put one value in place of another."""

from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.model.problems import Edit, Fix, Problem
from settled_reach_cli.model.source import Span


def span_in(problem: Problem) -> Span:
    """A problem met while reading is always placed by its characters."""
    assert isinstance(problem.place, Span)
    return problem.place


def respelling(text: str, node: Node, word: str, safe: bool) -> Fix | None:
    """Inside the same quotes, and after any anchor."""
    at = text.rfind(node.text, node.start, node.end) if node.text else -1
    if at < 0:
        return replacing(node, word, safe)
    return Fix(f"Write `{word}`", (Edit(at, at + len(node.text or ""), word),), safe)


def replacing(node: Node, value: str, safe: bool) -> Fix | None:
    """Quotes and all."""
    if node.anchor or node.style in ("|", ">"):
        return None
    return Fix(f"Write `{value}`", (Edit(node.start, node.end, value),), safe)
