"""The graph as a tree of text, and as JSON, DOT, Mermaid and SVG."""

import re
import textwrap
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from settled_reach_cli.analysis.graph import ASIDES, OPENING, Edge, Graph, Node, leads_to
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.vocabulary import LEVELS
from settled_reach_cli.model.wording import listing, shortened
from settled_reach_cli.output.documents import fields, json_document
from settled_reach_cli.output.terminal import Part, Printer, visible


class _Look(NamedTuple):
    style: str  # in a terminal
    fill: str
    shape: str  # in DOT
    brackets: tuple[str, str]  # in Mermaid
    called: str = ""  # before its name, in the tree


_RED = "#b91c1c"
_FAULTS = frozenset({"dead", "cycle", "unknown"})
_TANGLE = 500  # more edges than nodes; beyond this, Graphviz's layered layout takes minutes
_MERMAID_EDGES, _MERMAID_CHARACTERS = 500, 50_000  # its maxEdges and maxTextSize, which a diagram cannot raise
_DEPTH = 14  # deeper branches start again at the margin
_TEXT = 48
_SCREENFUL = 30  # edges
_KINDS = {
    "fact": _Look("bold", "#dbeafe", "box", ("(", ")")),
    "line": _Look("cyan", "#ffffff", "note", ("[", "]")),
    "event": _Look("magenta", "#f3e8ff", "hexagon", ("{{", "}}"), "event "),
    "character": _Look("green", "#dcfce7", "ellipse", ("([", "])"), "the start of the "),
    "triangle": _Look("yellow", "#fef3c7", "trapezium", ("[/", "\\]"), "triangle "),
    "variable": _Look("blue", "#ffedd5", "cylinder", ("[(", ")]"), "variable "),
    "npc": _Look("green", "#fce7f3", "house", ("[[", "]]"), "NPC "),
}
_MARKS = {
    "dead": ("never reached", "bold red"),
    "unknown": ("not in the catalog", "bold red"),
    "cycle": ("in a cycle", "bold red"),
    "dormant": ("dormant", "yellow"),
    "dead end": ("nothing needs it", "dim"),
    "external": ("game code can grant it", "dim"),
    "settable": ("game code can set it", "dim"),
    "automatic": ("automatic", "dim"),
    "ungranted": ("nothing grants it", "dim"),
}
# Each edge in words: read forward, and read backward.
_WORDS = {
    "requires": ("at {} opens", "needs at {}"),
    "may_open": ("at {} may open", "may be opened at {} by"),
    "may_close": ("at {} may close", "may be closed at {} by"),
    "grants": ("grants at {}", "at {} from"),
    "replies": ("is answered by", "replies to"),
    "presence": ("must be there for", "needs the presence of"),
    "precedes": ("comes before (inferred)", "comes after (inferred)"),
    "contradicts": ("contradicts", "contradicts"),
}
# An edge from a line or an event that has played has no level.
_PLAYED = {
    "requires": ("once played opens", "needs the playing of"),
    "may_open": ("once played may open", "may be opened by the playing of"),
    "may_close": ("once played may close", "may be closed by the playing of"),
}
# An edge that concerns an NPC, a variable or a time has a condition in place of a level.
_CONDITIONAL = {
    "asks": ("if {}, opens", "needs that {}:"),
    "changes": ("changes ({})", "is changed ({}) by"),
    "grounds": ("is grounds ({}) for", "has as grounds ({})"),
    "may_open": ("if {}, may open", "may be opened if {}:"),
    "may_close": ("if {}, may close", "may be closed if {}:"),
}


class _Link(NamedTuple):
    words: str
    node: str
    follow: bool
    edge: Edge


class _Tree:
    def __init__(self, out: Printer, graph: Graph, backward: bool) -> None:
        self.out, self.graph = out, graph
        self.pipe, self.tee, self.elbow = ("│  ", "├─ ", "└─ ") if out.is_unicode else ("|  ", "|- ", "`- ")
        self.below: dict[str, list[_Link]] = defaultdict(list)
        self.shown: set[str] = set()
        self.later: deque[str] = deque()
        for edge in sorted(graph.edges, key=lambda each: (each.kind in ASIDES, LEVELS.get(each.level or "", 0))):
            self.link(edge, backward)
            if edge.kind == "contradicts":
                self.link(edge, not backward)

    def link(self, edge: Edge, backward: bool, follow: bool = True) -> None:
        here, there = (edge.target, edge.source) if backward else edge[:2]
        if edge.condition:
            words = _CONDITIONAL[edge.kind][backward].format(edge.condition)
        elif edge.level is None and edge.kind in _PLAYED:
            words = _PLAYED[edge.kind][backward]
        else:
            words = _WORDS[edge.kind][backward].format(edge.level)
        self.below[here].append(_Link(words, there, follow and edge.kind not in ASIDES, edge))

    def print_from(self, root: str) -> None:
        self.later.append(root)
        self.shown.add(root)
        while self.later:
            top = self.later.popleft()
            self.out.line(*_label(self.graph.nodes[top]), wrap=False)
            self._branches(top, "", 1)
            self.out.line()

    def _branches(self, parent: str, lead: str, depth: int, above: Edge | None = None) -> None:
        children = self.below.get(parent, [])
        for index, (words, child, follow, edge) in enumerate(children):
            last = index == len(children) - 1
            has_more = follow and bool(self.below.get(child))
            again = has_more and child in self.shown
            node = self.graph.nodes[child]
            note = ""
            if again:
                note = " (see above)"
            elif has_more and depth >= _DEPTH:
                note = " (continued below)"
            label = _label(node, brief=again or not follow)
            if caveat := above and _caveat(above, edge):
                label.append((f"  [{caveat}]", "yellow"))
            branch = self.elbow if last else self.tee
            self.out.line((f"{lead}{branch}{words} ", "dim"), *label, (note, "dim"), wrap=False)
            if follow and not again:
                self.shown.add(child)
                if note:
                    self.later.append(child)
                else:
                    self._branches(child, lead + ("   " if last else self.pipe), depth + 1, edge)


def _caveat(above: Edge, edge: Edge) -> str | None:
    """Return why two edges that meet at a fact or a variable are no way through it, if they are not."""
    into, out_of = (above, edge) if above.kind in ("grants", "changes") else (edge, above)
    if into.target != out_of.source:
        return None
    if into.change and out_of.gate and not leads_to(into.change, out_of.gate):
        return "not by that change"
    is_needed = into.kind == "grants" and out_of.kind in OPENING and not out_of.via
    if is_needed and LEVELS[into.level or ""] < LEVELS[out_of.level or ""]:
        return "too low by itself" if edge is into else "needs a higher grant"
    return None


def _label(node: Node, brief: bool = False) -> list[Part]:
    look = _KINDS[node.kind]
    parts: list[Part] = [look.called, (node.name, look.style)]
    text = " ".join(node.text.split())
    about = {"line": f'{node.by}: "{shortened(text, _TEXT)}"', "variable": text}.get(node.kind)
    if not brief and (about or node.by):
        parts.append((f"  {about or f'[can be heard from {node.by}]'}", "dim"))
    return parts + [(f"  [{_MARKS[mark][0]}]", _MARKS[mark][1]) for mark in node.marks]


def print_tree(out: Printer, graph: Graph, start: Node | None, end: Node | None, fold: bool = False) -> None:
    tree = _Tree(out, graph, backward=bool(end and not start))
    root = start or end
    if root and root.id not in graph.nodes:
        out.line(f"Nothing leads from {root.name} to {end.name if end else 'anything'}.")
    elif root:
        for edge in graph.edges if not start and "ungranted" in root.marks else ():
            if edge.source == root.id and edge.kind in OPENING:
                tree.link(edge, backward=False, follow=False)
        tree.print_from(root.id)
    elif fold and out.is_terminal and len(graph.edges) > _SCREENFUL:
        nodes = graph.nodes.values()
        groups = {words: [each.name for each in nodes if mark in each.marks] for mark, (words, _) in _MARKS.items()}
        for kind in _KINDS:
            of_kind = [each.name for each in nodes if each.kind == kind]
            groups[kind if len(of_kind) == 1 else f"{kind}s"] = of_kind
        out.summary(groups, "--to ID shows what leads to one, --from ID what it opens, and `-o graph.svg` draws it.")
    else:
        _print_all(out, graph, tree)
    for cycle in graph.cycles:
        names = (each.partition(":")[2] for each in cycle)
        out.line(("Cycle with no way in: ", "bold red"), listing(names, most=12), ".")


def _print_all(out: Printer, graph: Graph, tree: _Tree) -> None:
    led_to = {edge.target for edge in graph.edges if edge.kind not in ASIDES}
    only_closed = {edge.target for edge in graph.edges if edge.kind == "may_close"} - led_to
    linked = led_to | {end for edge in graph.edges for end in edge[:2]}
    # Roots first; then whatever is left, which only a loop leads to.
    for name in sorted(graph.nodes, key=led_to.__contains__):
        if name in linked and name not in tree.shown and (name in tree.below or name not in only_closed):
            tree.print_from(name)
    if alone := [node.name for node in graph.nodes.values() if node.id not in linked]:
        out.line(("Nothing needs or grants: ", "bold"), ", ".join(alone))
    if not graph.nodes:
        out.line("No line here needs or grants a fact.")


def graph_document(graph: Graph, format_name: str, notes: Sequence[str]) -> str:
    """Return the graph as `json`, `dot`, `mermaid` or `svg`."""
    if format_name == "json":
        return json_document(graph_json(graph), notes)
    return {"dot": graph_dot, "mermaid": graph_mermaid, "svg": graph_svg}[format_name](graph)


def graph_json(graph: Graph) -> dict[str, object]:
    return {
        "nodes": [fields(node, "id kind text marks") for node in graph.nodes.values()],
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
            f'shape={_KINDS[node.kind].shape}, fillcolor="{_KINDS[node.kind].fill}"{style}{fault}];'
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
        opening, closing = _KINDS[node.kind].brackets
        style = "fault" if _FAULTS.intersection(node.marks) else f"is_{node.kind}"
        rows.append(f'  {names[node.id]}{opening}"{label}"{closing}:::{style}')
    arrows = {"precedes": "-.->", "contradicts": "x-.-x", "may_close": "--x", "replies": "==>"}
    rows += [
        f'  {names[edge.source]} {arrows.get(edge.kind, "-->")}|"{_mermaid_label(edge)}"| {names[edge.target]}'
        for edge in graph.edges
    ]
    rows += [f"  classDef is_{kind} fill:{look.fill},stroke:#64748b,color:#000" for kind, look in _KINDS.items()]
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
