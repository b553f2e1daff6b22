"""The graph as JSON, DOT, Mermaid and SVG."""

import re
import textwrap
from collections.abc import Sequence

from settled_reach_cli.analysis.graph import Edge, Graph, Node
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.output.json_document import json_document
from settled_reach_cli.output.terminal import visible

_FILL = {
    "fact": "#dbeafe",
    "line": "#ffffff",
    "event": "#f3e8ff",
    "character": "#dcfce7",
    "triangle": "#fef3c7",
    "variable": "#ffedd5",
    "npc": "#fce7f3",
}
_SHAPE = {
    "fact": "box",
    "line": "note",
    "event": "hexagon",
    "character": "ellipse",
    "triangle": "trapezium",
    "variable": "cylinder",
    "npc": "house",
}
_BRACKETS = {
    "fact": ("(", ")"),
    "line": ("[", "]"),
    "event": ("{{", "}}"),
    "character": ("([", "])"),
    "variable": ("[(", ")]"),
    "npc": ("[[", "]]"),
    "triangle": ("[/", "\\]"),
}
_RED = "#b91c1c"
_FAULTS = frozenset({"dead", "cycle", "unknown"})
_TANGLE = 500  # more edges than nodes; beyond this, Graphviz's layered layout takes minutes
_MERMAID_EDGES, _MERMAID_CHARACTERS = 500, 50_000  # its maxEdges and maxTextSize, which a diagram cannot raise


def graph_document(graph: Graph, format_name: str, notes: Sequence[str]) -> str:
    """Return the graph as `json`, `dot`, `mermaid` or `svg`."""
    if format_name == "json":
        return json_document(graph_json(graph), notes)
    return {"dot": graph_dot, "mermaid": graph_mermaid, "svg": graph_svg}[format_name](graph)


def graph_json(graph: Graph) -> dict[str, object]:
    return {
        "nodes": [
            {"id": node.id, "kind": node.kind, "text": node.text, "marks": node.marks} for node in graph.nodes.values()
        ],
        "edges": [
            {"from": edge.source, "to": edge.target, "kind": edge.kind, "level": edge.level}
            | ({"via": edge.via} if edge.via else {})
            | ({"npc": edge.npc} if edge.npc else {"condition": edge.condition} if edge.condition else {})
            for edge in graph.edges
        ],
        "cycles": graph.cycles,
    }


def _rows(node: Node) -> list[str]:
    words = textwrap.wrap(f"{node.by}: {node.text}", 36, max_lines=2, placeholder="...") if node.kind == "line" else []
    return [visible(row) for row in (node.name, *words, *([f"({', '.join(node.marks)})"] if node.marks else []))]


def _edge_label(edge: Edge) -> str:
    if edge.condition:
        opening = {"may_close": "unless", "may_open": "any of", "grounds": "grounds", "asks": "if"}.get(edge.kind)
        return visible(f"{opening}: {edge.condition}" if opening else edge.condition)
    if edge.kind in ("may_open", "may_close"):
        return f"{'unless' if edge.kind == 'may_close' else 'any of'}: {edge.level or 'played'}"
    words = {"precedes": "before (inferred)", "requires": "played", "replies": "reply", "presence": "is there"}
    return edge.level or words.get(edge.kind, edge.kind)


def _dot_string(*rows: str) -> str:
    # Graphviz expands HTML entities and backslash escapes even inside quotes.
    escaped = (row.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for row in rows)
    return '"' + "\\n".join(escaped) + '"'


def graph_dot(graph: Graph) -> str:
    rows = [
        "digraph knowledge {",
        '  graph [rankdir=LR, bgcolor="white"];',
        '  node [fontname="Helvetica", fontsize=11, style="filled,rounded", color="#64748b"];',
        '  edge [fontname="Helvetica", fontsize=9, color="#64748b"];',
    ]
    for node in graph.nodes.values():
        fault = f', color="{_RED}", fontcolor="{_RED}", penwidth=2' if _FAULTS.intersection(node.marks) else ""
        style = ', style="filled"' if node.kind != "fact" else ""
        rows.append(
            f"  {_dot_string(visible(node.id))} [label={_dot_string(*_rows(node))}, "
            f'shape={_SHAPE[node.kind]}, fillcolor="{_FILL[node.kind]}"{style}{fault}];'
        )
    looks = {
        "grants": ', color="#15803d"',
        "changes": ', color="#15803d"',
        "replies": ", penwidth=2",
        "precedes": ", style=dashed",
        "may_open": ", arrowhead=empty",
        "grounds": ", arrowhead=empty",
        "may_close": ', arrowhead=tee, constraint=false, color="#b45309"',
        "contradicts": f', style=dotted, dir=both, constraint=false, color="{_RED}"',
    }
    for edge in graph.edges:
        ends = f"{_dot_string(visible(edge.source))} -> {_dot_string(visible(edge.target))}"
        rows.append(f"  {ends} [label={_dot_string(_edge_label(edge))}{looks.get(edge.kind, '')}];")
    return "\n".join([*rows, "}\n"])


def _mermaid_text(text: str) -> str:
    """Return it with entity codes, which keep Mermaid from reading any punctuation as syntax, Markdown or HTML."""
    return re.sub(r"[^\w .,'?!-]|(?<![^\W_])_|_(?![^\W_])", lambda match: f"#{ord(match.group())};", text)


def _mermaid_label(edge: Edge) -> str:
    return _mermaid_text(_edge_label(edge)) if edge.condition else _edge_label(edge)  # only that holds a writer's text


def graph_mermaid(graph: Graph) -> str:
    names = {name: f"n{index}" for index, name in enumerate(graph.nodes)}
    rows = ["flowchart LR"]
    for node in graph.nodes.values():
        label = "<br/>".join(map(_mermaid_text, _rows(node)))
        opening, closing = _BRACKETS[node.kind]
        look = "fault" if _FAULTS.intersection(node.marks) else f"is_{node.kind}"
        rows.append(f'  {names[node.id]}{opening}"{label}"{closing}:::{look}')
    arrows = {"precedes": "-.->", "contradicts": "x-.-x", "may_close": "--x", "replies": "==>"}
    rows += [
        f'  {names[edge.source]} {arrows.get(edge.kind, "-->")}|"{_mermaid_label(edge)}"| {names[edge.target]}'
        for edge in graph.edges
    ]
    rows += [f"  classDef is_{kind} fill:{fill},stroke:#64748b,color:#000" for kind, fill in _FILL.items()]
    return "\n".join([*rows, f"  classDef fault fill:#fee2e2,stroke:{_RED},color:{_RED}\n"])


def mermaid_excess(graph: Graph, document: str) -> str | None:
    """Return how the graph is too large for Mermaid to draw, if it is."""
    if len(graph.edges) > _MERMAID_EDGES:
        return f"{len(graph.edges):,} edges, and Mermaid draws at most {_MERMAID_EDGES}"
    if len(document) > _MERMAID_CHARACTERS:
        return f"{len(document):,} characters, and Mermaid reads at most {_MERMAID_CHARACTERS:,}"
    return None


def is_tangled(graph: Graph) -> bool:
    return len(graph.edges) - len(graph.nodes) > _TANGLE


def graph_svg(graph: Graph) -> str:
    try:
        import pygraphviz
    except ImportError as error:
        raise SrError(
            "Drawing SVG needs the extra `svg`, which has no build for Alpine or Windows on Arm.",
            'Elsewhere, run `pip install ".[svg]"` in sr\'s folder. With Graphviz installed, '
            "`sr graph --format dot | dot -Tsvg -o graph.svg` draws it on any machine.",
        ) from error
    drawing = pygraphviz.AGraph(string=graph_dot(graph))
    svg: bytes = drawing.draw(format="svg", prog="twopi" if is_tangled(graph) else "dot")
    return svg.decode()
