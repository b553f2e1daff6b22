"""Where a witness relies on game code for a fact."""

from settled_reach_cli.model.content import Grant
from settled_reach_cli.model.vocabulary import LEVELS, Level
from settled_reach_cli.solver.witness import Witness


def game_grants(witness: Witness | None) -> list[Grant]:
    """Return each fact of its `learn` steps, at the highest level that one asks for."""
    levels: dict[str, Level] = {}
    for step in witness.steps() if witness else ():
        if grant := step.get("learn"):
            fact = grant["fact_id"]
            levels[fact] = max(LEVELS[grant["confidence"]], levels.get(fact, Level.NONE))
    return [Grant(*pair) for pair in levels.items()]
