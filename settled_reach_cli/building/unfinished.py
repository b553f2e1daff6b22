"""What makes a build only a draft: promises not kept, errors from the story checks, and unwritten lines."""

from dataclasses import replace
from typing import NamedTuple

from settled_reach_cli.analysis.promises import PromiseProof, PromiseVerdict, prove_promises
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.building.plan import Plan
from settled_reach_cli.lint.prove import StoryChecks, check_story
from settled_reach_cli.lint.rules.unwritten import is_unwritten
from settled_reach_cli.model.config import SHIPPED
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.features import with_conditions
from settled_reach_cli.model.vocabulary import Severity


class Unfinished(NamedTuple):
    promises: list[PromiseProof]  # the worst proof of each that is not kept, the broken ones first
    unwritten: list[Line]
    checks: StoryChecks = StoryChecks([], [], [], [])  # only those whose level is error

    def __bool__(self) -> bool:
        return bool(self.promises or self.unwritten or self.checks.findings)


def unfinished_in(plan: Plan, budget: int | None) -> Unfinished:
    analysis = _as_built(plan)
    promises = _not_kept(analysis, budget) if plan.source.promises else []
    checks = check_story(analysis, budget=budget, least=Severity.ERROR)
    return Unfinished(promises, [line for line in plan.lines if is_unwritten(line.text)], checks)


def _as_built(plan: Plan) -> Analysis:
    project, engine = plan.source, plan.source.config.engine
    # A line that is left out stays, unable to play, so that what names it still means something.
    if gone := {use.origin: use.features[0] for use in plan.uses if use.left_out}:
        lines = (
            with_conditions(each, lacks=gone[each.origin]) if each.origin in gone else each for each in project.lines
        )
        project = replace(project, lines=tuple(lines))
    return Analysis(project, engine if engine.shipped else SHIPPED)


def _not_kept(analysis: Analysis, budget: int | None) -> list[PromiseProof]:
    proofs = list(prove_promises(analysis, budget=budget))
    worst: dict[str, PromiseProof] = {}
    for verdict in (PromiseVerdict.BROKEN, PromiseVerdict.UNDECIDED):
        for proof in (each for each in proofs if each.verdict == verdict):
            worst.setdefault(proof.promise.id, proof)
    return list(worst.values())
