"""One question about a line or a fact, as `sr why` and the prompt both ask it."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts, unreadable
from settled_reach_cli.analysis.why import line_after, prove_fact
from settled_reach_cli.cli.fact_names import full_name
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import did_you_mean, shown
from settled_reach_cli.output.terminal import Printer, ShownPath
from settled_reach_cli.output.why import (
    fact_json,
    line_after_json,
    print_fact,
    print_line_after,
    print_proof,
    proof_json,
)
from settled_reach_cli.scenarios.playthrough import Playthrough


class Answer(NamedTuple):
    kind: str  # line or fact
    verdict: Verdict
    scenario: dict[str, Any] | None
    json: dict[str, object]
    show: Callable[[Printer], None]


def ask_why(
    analysis: Analysis,
    typed: str,
    who: str | None,
    playthrough: Playthrough | None,
    budget: int | None,
    shown_path: ShownPath,
) -> Answer:
    """Return the answer from where `playthrough` ends; or with none, from the start, for `who` or for anyone."""
    project = analysis.project
    unread = dict(project.unread_lines)
    name = full_name(project, typed, project.lines_by_id, unread)
    if name in project.lines_by_id and playthrough:
        after = line_after(analysis, project.line(name), playthrough, budget)
        show = partial(print_line_after, found=after, shown_path=shown_path)
        return Answer("line", after.proof.verdict, after.as_scenario(), line_after_json(after), show)
    if name in project.lines_by_id or name in unread:
        line = project.lines_by_id.get(name)
        proof = Verdicts(analysis, who, budget).prove(line) if line else unreadable(name)
        show = partial(print_proof, project=project, proof=proof, shown_path=shown_path)
        return Answer("line", proof.verdict, proof.as_scenario(), proof_json(proof), show)
    if name not in project.facts:
        raise _unknown(project, name)
    names = [who] if who else project.characters
    starts = [playthrough] if playthrough else [Playthrough.start(project, x, analysis.profile) for x in names]
    found = prove_fact(analysis, name, starts, budget)
    show = partial(print_fact, project=project, answer=found)
    return Answer("fact", found.learnings[0].verdict, found.as_scenario(), fact_json(found), show)


def _unknown(project: Project, name: str) -> SrError:
    if name in project.events:
        return SrError(f"{shown(name)} is an event, not a line.", f"`sr graph --to {name}` shows what leads to it.")
    if any(each.id == name for each in project.unread):
        return SrError(f"{shown(name)} cannot be read.", "Run `sr lint` to see why.")
    hint = did_you_mean(name, [*project.lines_by_id, *project.facts], "`sr lines` and `sr facts` list what there is.")
    return SrError(f"There is no line or fact {shown(name)}.", hint)
