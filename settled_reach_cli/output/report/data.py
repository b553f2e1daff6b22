"""What the report's scripts show, worked out here so that they only have to list and filter it."""

from collections import defaultdict

from settled_reach_cli.analysis.coverage.grid import CELLS, Coverage, Grid
from settled_reach_cli.analysis.coverage.groups import Group
from settled_reach_cli.analysis.coverage.word_counts import voices_of
from settled_reach_cli.analysis.graph import build_graph
from settled_reach_cli.analysis.verdicts import Proof, Verdicts
from settled_reach_cli.lint.runner import Report
from settled_reach_cli.loading.positions import where
from settled_reach_cli.model.content import Line
from settled_reach_cli.output.report import words
from settled_reach_cli.output.report.findings import Json, finding_cards
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.scenarios.to_yaml import step_yaml
from settled_reach_cli.solver.witness import Witness


class _Steps:
    """Every witness's steps, as a tree. Each points at the one before, so a long chain is stored only once."""

    def __init__(self) -> None:
        self.rows: list[Json] = []
        self._numbers: dict[Witness, int] = {}

    def add(self, last: Witness) -> int:
        fresh = []
        for witness in last.backwards():
            if witness in self._numbers:
                break
            fresh.append(witness)
        for witness in reversed(fresh):
            self._numbers[witness] = len(self.rows)
            if witness.before and witness.step:
                before = self._numbers[witness.before]
                self.rows.append({"before": before, **_step(witness, witness.step)})
            else:
                self.rows.append(
                    {"character": witness.first_state.character, "engine": witness.first_state.profile.name}
                )
        return self._numbers[last]


def _step(witness: Witness, step: Step) -> Json:
    then = [{"line": line.id, "by": said[0]} if line else {"note": said} for line, said in words.outcome(witness)]
    row: Json = {"yaml": step_yaml(step), "step": words.step_words(witness.state.project, step), "then": then}
    return row | {"granted": step["learn"]["fact_id"]} if "learn" in step else row


def _verdict(proof: Proof, steps: _Steps) -> Json:
    witness = steps.add(proof.witness) if proof.witness else None
    return {
        "id": proof.line_id,
        "verdict": proof.verdict,
        "reason": proof.reason,
        "help": proof.help,
        "witness": witness,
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
        "location": line.when.location,
        "place": where(project, line.origin),
    }


def _lines(verdicts: Verdicts, steps: _Steps, casts: dict[tuple[str, ...], int]) -> list[Json]:
    project = verdicts.project
    places = {each.id: each.place for each in project.unread}
    return [
        *(_verdict(verdicts.proofs[line.origin], steps) | _line(verdicts, line, casts) for line in project.lines),
        *(
            _verdict(proof, steps)
            | {"kind": "unreadable", "speaker": "", "cast": casts.setdefault((), len(casts)), "text": "", "tags": []}
            | {"place": where(project, places[proof.line_id])}
            for proof in verdicts.unreadable
        ),
    ]


def _pool(grid: Grid, groups: dict[Group, int]) -> Json:
    """Return the grid's groups of lines, by their numbers in `groups`, with a bit for each square that it is in."""
    bits: dict[int, int] = defaultdict(int)
    for bit, cell in enumerate(CELLS):
        for group in grid.squares[cell].groups:
            bits[groups.setdefault(group, len(groups))] |= 1 << bit
    return {"name": grid.pool.label, "groups": bits}


def _graph(verdicts: Verdicts) -> Json:
    graph = build_graph(verdicts.survey, also=verdicts.project.events)
    numbers = {name: number for number, name in enumerate(graph.nodes)}
    return {
        "nodes": [node._asdict() for node in graph.nodes.values()],
        "edges": [
            [numbers[edge.source], numbers[edge.target], edge.kind, edge.level, edge.condition] for edge in graph.edges
        ],
    }


def report_data(report: Report, verdicts: Verdicts, covered: Coverage) -> Json:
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
        "steps": steps.rows,
        "squares": [f"{relationship.replace('_', ' ')}, {phase}" for relationship, phase in CELLS],
        "pools": [_pool(grid, groups) for grid in covered.grids],
        "groups": [list(group.heard) for group in groups],
        "findings": finding_cards(report, [str(line["id"]) for line in lines]),
        "graph": _graph(verdicts),
    }
