"""sr/makePlay: the state in which a line is about to play, from its witness."""

from functools import partial

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.lsp.requests.params import Json, optional, profile_in, required
from settled_reach_cli.lsp.requests.source import Source
from settled_reach_cli.lsp.requests.state import EXCHANGES
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import as_tuple
from settled_reach_cli.solver.witness import Witness

EMPTY: Json = {"verdict": "undecided", "reason": "", "help": "", "state": None}


async def answer(source: Source, params: Json) -> Json:
    return await source.server.prove(source.folder, "Looking for a way", partial(_way, params))


def _way(params: Json, project: Project) -> Json:
    given = optional(params, "state", dict) or {}
    analysis = Analysis(project, profile_in(project, given))
    line, verdicts = analysis.project.line(required(params, "line", str)), Verdicts(analysis)
    character = optional(given, "character", str)
    proof = verdicts.prove(line, analysis.project.character(character).id if character else None)
    if character and proof.witness is None:
        proof = verdicts.prove(line)  # another character may hear it
    return {
        "verdict": str(proof.verdict),
        "reason": proof.reason,
        "help": proof.help,
        "state": _just_before(line, proof.witness) if proof.witness else None,
    }


def _just_before(line: Line, witness: Witness) -> Json:
    """Return the State in which the witness's last step is about to draw the line."""
    first, (*steps, last) = witness.first_state, witness.steps() or [{}]  # a thought may come at the start
    state: Json = {"character": first.character, "profile": first.profile.name, "seed": first.seed, "steps": steps}
    if line.is_monologue:
        return state | {"prompt": last or None}
    for verb, exchange in EXCHANGES.items():
        if verb in last:
            npc = first.project.npc(last[verb]).id
            state |= {"npc": npc, "exchange": exchange, "topics": list(as_tuple(last.get("topic")))}
            # With no steps, a simulation would guess the relationship from the count of talks.
            return state if steps else state | {"relationship": str(first.relationship(npc))}
    encounter = (witness.before or witness).state.encounter  # the line is an option, or the reply to one
    return state | {"npc": encounter.npc if encounter else None, "option": last.get("choose")}
