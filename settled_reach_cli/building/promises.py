"""What leaving out the game's unread features does to the story's promises."""

from dataclasses import replace

from settled_reach_cli.analysis.promises.proof import PromiseVerdict
from settled_reach_cli.analysis.promises.prover import prove_promises
from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.building.plan import Plan
from settled_reach_cli.model.config import SHIPPED
from settled_reach_cli.model.features import with_conditions


def promises_at_stake(plan: Plan) -> dict[str, PromiseVerdict]:
    """Return the verdict on each promise that the build is not proved to keep."""
    # A line that is left out stays, unable to play, so that what names it still means something.
    gone = {use.line.origin: use.features[0] for use in plan.uses if use.left_out}
    lines = (
        with_conditions(each, lacks=gone[each.origin]) if each.origin in gone else each for each in plan.source.lines
    )
    found: dict[str, PromiseVerdict] = {}
    for proof in prove_promises(Survey(replace(plan.source, lines=tuple(lines)), SHIPPED)):
        if proof.verdict != PromiseVerdict.KEPT and found.get(proof.promise.id) != PromiseVerdict.BROKEN:
            found[proof.promise.id] = proof.verdict
    return found
