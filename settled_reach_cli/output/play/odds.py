"""The prompt's `odds`."""

from settled_reach_cli.engine.encounters import approached, follow_up_moment, opening_moment
from settled_reach_cli.engine.selection import dialogue_odds
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Npc
from settled_reach_cli.output.terminal import Cell, Printer


def print_odds(out: Printer, state: State, npc: Npc) -> None:
    """Print what the NPC could say next: to an open question during an encounter with them, or else to a `talk`."""
    is_talking = state.encounter is not None and state.encounter.npc == npc.id
    odds = dialogue_odds((follow_up_moment if is_talking else opening_moment)(approached(state, npc), npc))
    out.line((f"{npc.name}, on `{'ask' if is_talking else 'talk'} {npc.short}`", "bold"), indent=2)
    if not odds.weighted:
        out.line("Silence: no line can play. `why LINE` says what stops one.", indent=2)
    total = odds.total
    rows: list[list[Cell]] = [
        [f"{weight / total:.0%}" if weight * 100 >= total else "<1%", f"{weight}/{total}", (line.id, "cyan"), line.text]
        for line, weight in odds.likeliest_first
    ]
    out.table(rows, right=(0, 1))
