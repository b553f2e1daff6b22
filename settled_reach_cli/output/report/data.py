"""What the report's scripts show, worked out here so that they only have to list and filter it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from textwrap import dedent
from weakref import WeakKeyDictionary

from settled_reach_cli.analysis.coverage.grid import CELLS, Coverage, Grid
from settled_reach_cli.analysis.coverage.groups import Group, Groups
from settled_reach_cli.analysis.coverage.word_counts import voices_of
from settled_reach_cli.analysis.graph import build_graph, node_id
from settled_reach_cli.analysis.verdicts import Proof, Verdicts, unreadable
from settled_reach_cli.lint.runner import Report
from settled_reach_cli.loading.positions import span_of, where
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import Unread
from settled_reach_cli.model.project import Project
from settled_reach_cli.output.report import words
from settled_reach_cli.output.report.findings import Json, finding_cards
from settled_reach_cli.output.terminal import visible
from settled_reach_cli.scenarios.to_yaml import step_yaml
from settled_reach_cli.solver.witness import Witness


class _Steps:
    """Every witness, as a node of one tree. Those that begin alike share nodes, and a step is worded only once."""

    def __init__(self) -> None:
        self.rows: list[Json] = []
        self.tree: list[tuple[int | None, int]] = []  # each node's parent and row. A root's row says who plays
        self._rows: dict[str, int] = {}
        self._nodes: dict[tuple[int | None, str], int] = {}  # by the parent and the step
        self._met: WeakKeyDictionary[Witness, int] = WeakKeyDictionary()  # weak, since a witness holds states

    def add(self, last: Witness | None) -> int | None:
        if last is None:
            return None
        for witness in reversed(list(takewhile(lambda each: each not in self._met, last.backwards()))):
            parent = self._met[witness.before] if witness.before else None
            key = parent, repr(witness.step or (witness.state.character, witness.state.profile))
            if key not in self._nodes:
                self._nodes[key] = len(self.tree)
                self.tree.append((parent, self._number(_row(witness))))
            self._met[witness] = self._nodes[key]
        return self._met[last]

    def _number(self, row: Json) -> int:
        number = self._rows.setdefault(json.dumps(row), len(self.rows))
        if number == len(self.rows):
            self.rows.append(row)
        return number


def _row(witness: Witness) -> Json:
    then = [{"line": line.id, "by": said[0]} if line else {"note": said} for line, said in words.outcome(witness)]
    if not (step := witness.step):
        return {"character": witness.state.character, "engine": witness.state.profile.name, "then": then}
    row: Json = {"yaml": step_yaml(step), "step": words.step_words(witness.state.project, step), "then": then}
    return row | {"granted": step["learn"]["fact_id"]} if "learn" in step else row


def _verdict(proof: Proof, steps: _Steps) -> Json:
    return {
        "id": proof.line_id,
        "verdict": proof.verdict,
        "reason": proof.reason,
        "help": proof.help,
        "witness": steps.add(proof.witness),
    }


def _line_kind(line: Line) -> str:
    if line.is_monologue:
        return "thought"
    return "option" if line.when.by_player else "dialogue"


def _line(verdicts: Verdicts, line: Line, casts: dict[tuple[str, ...], int]) -> Json:
    project = verdicts.project
    return {
        "kind": _line_kind(line),
        "speaker": project.speaker_name(line),
        "cast": casts.setdefault(tuple(voices_of(verdicts, line)), len(casts)),
        "text": line.text,
        "notes": line.notes,
        "tags": [*line.tags, *line.topics],
        "when": words.conditions(project, line),
        "leanings": words.leanings(line),
        "grants": words.grants(project, line),
        "answers": words.answers(project, line),
        "location": line.when.location,
        "place": where(project, line.origin),
    }


def _as_typed(project: Project, unread: Unread) -> tuple[int, list[str]]:
    """Return the number of the item's first row, and its rows."""
    file, span = project.files[unread.place.path], span_of(project, unread.place)
    start, text = span.start, file.text[span.start : span.end]
    if unread.id and (dash := re.match(r"\s*?^( *- )", text, re.M)):  # one run of broken YAML may hold several lines
        named = re.compile(rf"\bid\W+{re.escape(unread.id)}(?![\w-])")
        own = next(filter(named.search, re.split(f"(?m)^(?={dash[1]})", text)), text)
        start, text = start + text.index(own), own
    row, column = file.position(start)
    return row, [visible(each) for each in dedent(" " * (column - 1) + text).rstrip().splitlines()]


def _unreadable(verdicts: Verdicts, steps: _Steps) -> Iterator[Json]:
    """Yield whatever may be a line and could not be read. One with no id of its own is in no count of dead lines."""
    project = verdicts.project
    counted = {each.line_id for each in verdicts.unreadable}
    named = {each.place for each in project.unread if each.is_line}
    for each in project.unread:
        if each.is_line or (each.section in ("lines", "") and each.place not in named):
            first, rows = _as_typed(project, each)
            place = f"{each.place.path}:{first}"
            yield _verdict(unreadable(each.id or place), steps) | {
                "verdict": "dead" if each.id in counted else "unreadable",
                "kind": "unreadable",
                "source": "\n".join(rows),
                "place": place,
            }
            counted.discard(each.id or "")


def _lines(verdicts: Verdicts, steps: _Steps, casts: dict[tuple[str, ...], int]) -> list[Json]:
    lines = verdicts.project.lines
    unknown: Json = {"speaker": "", "cast": casts.setdefault((), len(casts)), "text": "", "tags": []}
    return [
        *(_verdict(verdicts.proof_for(line, None), steps) | _line(verdicts, line, casts) for line in lines),
        *(each | unknown for each in _unreadable(verdicts, steps)),
    ]


def _pool(grid: Grid, groups: Groups, numbers: dict[Group, int]) -> Json:
    """Return the pool's groups of lines, each as its number, its relationships, and a bit for each square it suits.

    Options and replies fill no square, so they are left out.
    """
    rows = []
    for group in groups.of(grid.pool):
        when, cells = group.speaking.when, groups.cells(group, grid.pool)
        if not (when.by_player or when.replies_to or when.outcome):
            bits = sum(1 << bit for bit, cell in enumerate(CELLS) if cell in cells)
            relationships = group.speaking.relationships.get(grid.pool.npc.id, ())
            rows.append([numbers.setdefault(group, len(numbers)), relationships, bits])
    heard: dict[int, int] = defaultdict(int)
    for bit, cell in enumerate(CELLS):
        for group in grid.squares[cell].groups:
            heard[numbers.setdefault(group, len(numbers))] |= 1 << bit
    return {"name": grid.pool.label, "groups": rows, "heard": heard}


def _graph(verdicts: Verdicts) -> Json:
    project = verdicts.project
    graph = build_graph(verdicts.analysis, also=project.events)
    numbers = {name: number for number, name in enumerate(graph.nodes)}
    events = {
        node_id(each): {"place": where(project, each.origin), "characters": each.characters}
        for each in project.events.values()
    }
    return {
        "nodes": [node._asdict() | events.get(node.id, {}) for node in graph.nodes.values()],
        "edges": [
            [numbers[edge.source], numbers[edge.target], edge.kind, edge.level, edge.condition] for edge in graph.edges
        ],
    }


def report_data(report: Report, verdicts: Verdicts, covered: Coverage, witnesses: Sequence[Witness | None]) -> Json:
    project = verdicts.project
    steps = _Steps()
    casts: dict[tuple[str, ...], int] = {}  # many lines have the same voices
    groups: dict[Group, int] = {}  # and many NPCs the same groups of lines
    lines = _lines(verdicts, steps, casts)
    granted = {row["granted"] for row in steps.rows if "granted" in row}
    return {
        "lines": lines,
        "left_to_the_game": [
            fact.id
            for fact in project.facts.values()
            if fact.id in granted and not fact.external and fact.id not in project.granted_by
        ],
        "shares": [
            {"character": each.character, "engine": each.engine, "out": each.out_of_reach} for each in covered.shares
        ],
        "casts": [[verdicts.project.name_of(each) for each in cast] for cast in casts],
        "witnesses": [steps.add(each) for each in witnesses],
        "steps": steps.rows,
        "tree": steps.tree,
        "squares": CELLS,
        "pools": [_pool(grid, covered.groups, groups) for grid in covered.grids],
        "groups": [{"lines": list(each.lines), "situations": each.speaking.when.situations} for each in groups],
        "findings": finding_cards(report, [str(line["id"]) for line in lines]),
        "graph": _graph(verdicts),
    }
