"""What the report's scripts show, worked out here so that they only have to list and filter it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from textwrap import dedent
from weakref import WeakKeyDictionary

from settled_reach_cli.analysis.coverage.grid import Coverage, Grid, Group, Groups
from settled_reach_cli.analysis.coverage.pools import CELLS
from settled_reach_cli.analysis.coverage.word_counts import voices_of
from settled_reach_cli.analysis.graph import build_graph, node_id
from settled_reach_cli.analysis.plain_words import Naming, capitalised, conditions, results, step_words
from settled_reach_cli.analysis.verdicts import Proof, Verdicts, unreadable
from settled_reach_cli.engine.actions import Kind
from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lint.runner import Finding, Report, in_file_order
from settled_reach_cli.loading.positions import span_of, where
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import Problem, Unread
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import LEVELS, PLAYER, Severity
from settled_reach_cli.output.documents import fields
from settled_reach_cli.output.play import speaker_of
from settled_reach_cli.output.terminal import visible
from settled_reach_cli.scenarios.steps import step_yaml
from settled_reach_cli.solver.witness import Witness

Json = dict[str, object]
_SOURCE_WIDTH = 160
# A folded card lists its findings itself, so the advice on how to list them in a terminal goes.
_HOW_TO_LIST = re.compile(r", and `--select [^`]+` lists [^.]*|`--select [^`]+` lists [^.]*\. ?")


def _outcome(witness: Witness) -> Iterator[Json]:
    """Yield what came of the last step, in order: each line with its speaker, and notes."""
    project = witness.state.project
    names = project.cached(Naming)
    for each in witness.happened:
        if each.line:
            yield {"line": each.line.id, "by": speaker_of(each, witness.state)}
        elif each.kind == Kind.EVENT and (event := project.events[each.subject or ""]).automatic:
            yield {"note": ["This happens by itself: ", names.link(event)]}
        elif each.kind == Kind.VARIABLE:
            yield {"note": ["The ", names.variable(each.subject or ""), f" is now {each.value}"]}
        elif each.kind == Kind.GONE:
            yield {"note": [f"{project.name_of(each.who or '')} is no longer there"]}
        elif each.kind == Kind.LEARNED and each.who == PLAYER:
            yield {"note": capitalised(FactGate(each.subject or "", LEVELS[str(each.value)]).in_words(names))}
        elif each.kind == Kind.CAUGHT:
            yield {"note": [f"The player catches {project.name_of(each.to or '')} in a lie"]}


def _for_the_page(advice: str) -> str:
    """Return advice that was written for `sr lint`, as it applies to a reader of the report."""
    return _HOW_TO_LIST.sub("", advice).replace("`--engine ", "`sr report --engine ").strip()


class _Cards:
    """Lint's findings. Each card counts those that it stands for, and names their lines by index in `line_ids`."""

    def __init__(self, report: Report, line_ids: list[str]) -> None:
        self._report = report
        self._by_origin = {line.origin: number for number, line in enumerate(report.project.lines)}
        self._by_id = {name: number for number, name in reversed(list(enumerate(line_ids)))}

    def worst_first(self) -> list[Json]:
        report, cards, single = self._report, [], []
        for (name, _), problems in grouped(report.problems, lambda each: (each.rule, each.severity)).items():
            fold = all_rules()[name].fold
            if fold and len(problems) > 1 and (summary := fold(report.analysis, problems)):
                cards.append(self._folded(problems, *summary))
            else:
                single += problems
        # Several may say the same of one place, as of a default that many lines share.
        by_file = sorted(single, key=lambda each: each.place.path)
        alike = grouped(by_file, lambda each: report.locate(each)._replace(line_id=None))
        cards += [self._single(each, alike[each]) for each in in_file_order(alike)]
        return sorted(cards, key=lambda card: list(Severity).index(Severity(str(card["severity"]))))

    def _line_of(self, problem: Problem) -> int | None:
        """Return the number of the problem's line. Its place tells apart two lines with one id."""
        place = problem.place
        if problem.line_id and isinstance(place, Origin):
            for length in range(len(place.pointer), 0, -1):
                number = self._by_origin.get(Origin(place.path, place.pointer[:length]))
                if number is not None and self._report.project.lines[number].id == problem.line_id:
                    return number
        return self._by_id.get(problem.line_id or "")

    def _single(self, finding: Finding, problems: list[Problem]) -> Json:
        row = self._report.project.file(finding.path).line_text(finding.line)
        start = finding.column - 1
        end = finding.end_column - 1 if finding.end_line == finding.line else len(row)
        parts = row[max(0, start - _SOURCE_WIDTH) : start].lstrip(), row[start:end], row[end:]
        return {
            **fields(finding, "rule severity message", help=_for_the_page(finding.help)),
            "place": f"{finding.path}:{finding.line}",
            "source": [visible(part[:_SOURCE_WIDTH]) for part in parts] if row.strip() else None,
            "members": [{"line": self._line_of(each)} for each in problems],
        }

    def _folded(self, problems: list[Problem], message: str, advice: str) -> Json:
        members = [
            {"line": self._line_of(each), "message": each.message, "place": each.place.path} for each in problems
        ]
        return fields(problems[0], "rule severity", message=message, help=_for_the_page(advice), members=members)


class Steps:
    """Every witness, as a node of one tree. Those that begin alike share nodes, and a step is worded only once."""

    def __init__(self) -> None:
        self.rows: list[Json] = []
        self.tree: list[tuple[int | None, int]] = []  # each node's parent and row. A root's row says who plays
        self._rows: dict[str, int] = {}
        self._nodes: dict[tuple[int | None, str], int] = {}  # by the parent and the step
        self._met: WeakKeyDictionary[Witness, int] = WeakKeyDictionary()  # weak, since a witness holds states

    def add(self, last: Witness | None) -> int | None:
        """Return the witness's node."""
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
    then = list(_outcome(witness))
    if not (step := witness.step):
        return {"character": witness.state.character, "engine": witness.state.profile.name, "then": then}
    row: Json = {"yaml": step_yaml(step), "step": step_words(witness.state.project, step), "then": then}
    return row | {"granted": step["learn"]["fact_id"]} if "learn" in step else row


def _verdict(proof: Proof, steps: Steps) -> Json:
    return {"id": proof.line_id, **fields(proof, "verdict reason help"), "witness": steps.add(proof.witness)}


def _line_kind(line: Line) -> str:
    if line.is_monologue:
        return "thought"
    return "option" if line.when.by_player else "dialogue"


def _line(verdicts: Verdicts, line: Line, casts: dict[tuple[str, ...], int]) -> Json:
    project = verdicts.project
    replies = sorted(project.replies.get(line.id, ()), key=lambda each: -each.priority)
    return {
        "kind": _line_kind(line),
        "speaker": project.speaker_name(line),
        "cast": casts.setdefault(tuple(voices_of(verdicts, line)), len(casts)),
        **fields(line, "text notes weight", tags=[*line.tags, *line.topics]),
        "when": conditions(project, line),
        "results": results(project, line),
        "answers": [[f"{project.speaker_name(each)}: ", project.cached(Naming).link(each)] for each in replies],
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


def _unreadable(verdicts: Verdicts, steps: Steps) -> Iterator[Json]:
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
    graph = build_graph(verdicts.analysis, verdicts, also=project.events)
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


def report_data(report: Report, verdicts: Verdicts, covered: Coverage, steps: Steps) -> Json:
    """Return the data. It shares the lists of `steps`, so it also has any witness that is added later."""
    project = verdicts.project
    casts: dict[tuple[str, ...], int] = {(): 0}  # many lines have the same voices
    groups: dict[Group, int] = {}  # and many NPCs the same groups of lines
    lines = [_verdict(verdicts.proof_for(line, None), steps) | _line(verdicts, line, casts) for line in project.lines]
    lines += [each | {"speaker": "", "cast": 0, "text": "", "tags": []} for each in _unreadable(verdicts, steps)]
    granted = {row["granted"] for row in steps.rows if "granted" in row}
    return {
        "lines": lines,
        "left_to_the_game": [
            fact.id
            for fact in project.facts.values()
            if fact.id in granted and not fact.external and fact.id not in project.granted_by
        ],
        "shares": [fields(each, "character engine out_of_reach") for each in covered.shares],
        "casts": [[project.name_of(each) for each in cast] for cast in casts],
        "steps": steps.rows,
        "tree": steps.tree,
        "squares": CELLS,
        "pools": [_pool(grid, covered.groups, groups) for grid in covered.grids],
        "groups": [{"lines": list(each.lines), "situations": each.speaking.when.situations} for each in groups],
        "findings": _Cards(report, [str(line["id"]) for line in lines]).worst_first(),
        "graph": _graph(verdicts),
    }
