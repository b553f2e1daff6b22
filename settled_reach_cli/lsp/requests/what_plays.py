"""sr/whatPlays, the odds in a line's pool and what stops the rest; and sr/makePlay, a state in which it plays."""

from functools import partial

from settled_reach_cli.analysis.simulate import Simulation
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.engine.encounters import options_moment
from settled_reach_cli.engine.selection import why_not_offered
from settled_reach_cli.engine.state import DEFAULT_MOOD
from settled_reach_cli.lsp.requests.request import (
    Json,
    Request,
    Source,
    optional,
    position_in,
    profile_in,
    profiles,
    required,
)
from settled_reach_cli.lsp.requests.state import (
    EXCHANGES,
    followed,
    nearest_simulation,
    options_before,
    resolved,
    simulation,
)
from settled_reach_cli.lsp.workspace import error_words
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import as_tuple
from settled_reach_cli.model.vocabulary import LEVELS, Phase, Relationship
from settled_reach_cli.scenarios.offers import places
from settled_reach_cli.scenarios.steps import values_in_use
from settled_reach_cli.solver.witness import Witness

MOST_ROWS = 50  # in each of the two lists
_CONTROLS = ("character", "relationship", "phase", "location", "mood", "topics", "profile", "levels", "facts")
_EMPTY: Json = {
    "line": None,
    "title": "",
    "state": {},
    "choices": {control: [] for control in (*_CONTROLS, "npc", "exchange", "option", "variables")},
    "plays": [],
    "stopped": [],
    "more": 0,
    "warnings": [],
    "held": None,
    "notes": [],
}
Shares = list[tuple[Line, float]]
Stops = list[tuple[Line, list[str]]]


def _what_plays(source: Source, params: Json) -> Json:
    project, renames, given = source.project, source.renames, optional(params, "state", dict) or {}
    is_lenient = optional(params, "lenient", bool)
    held, given, notes = followed(renames, given) if is_lenient else (None, given, [])
    name = optional(params, "line", str)
    line = project.line(renames.name("line", name) or name) if name else None
    if line is None and params.get("position") is not None:
        line = source.line_at(position_in(params))
    if line is None:
        return {"held": held}
    renames.name("line", line.id)  # the editor may ask for it by this name after a rename

    def row(each: Line, **more: object) -> Json:
        return {"id": each.id, "text": each.text, **more, "place": source.place(each.origin)}

    choices = _choices(project, line)
    try:
        if is_lenient:
            result, given, more = nearest_simulation(project, line, given)
            notes += more
        else:
            result = simulation(project, line, given)
    except SrError as error:  # the controls stay, so that the writer can put the state right
        return {"line": row(line), "choices": choices, "held": held, "error": error_words(error)}
    played_as = result.state.project.lines_by_origin[line.origin]  # the shipped game may not read all of it
    values = resolved(result, given)
    for control in ("location", "mood", "profile"):
        if values[control] and values[control] not in choices[control]:
            choices[control].append(values[control])
    pool = [*result.odds.lines, *(each for each, _ in result.rejected)]
    shares, stops = _options(result, played_as) if played_as.when.by_player else _odds(result)
    stops.sort(key=lambda pair: (pair[0].when.by_player, len(pair[1])))

    def is_shown(index: int, each: Line) -> bool:
        return index < MOST_ROWS or each.origin == line.origin

    plays = [row(each, share=share) for index, (each, share) in enumerate(shares) if is_shown(index, each)]
    stopped = [row(each, reasons=reasons) for index, (each, reasons) in enumerate(stops) if is_shown(index, each)]
    return {
        "line": row(line),
        "title": _title(result, played_as),
        "state": values,
        "choices": choices | {"topics": sorted({topic for each in pool for topic in each.topics})},
        "plays": plays,
        "stopped": stopped,
        "more": len(shares) + len(stops) - len(plays) - len(stopped),
        "warnings": [*_absence(result), *result.warnings()],
        "held": held,
        "notes": notes,
    }


def _absence(result: Simulation) -> list[str]:
    return [f"{result.moment.npc.name} is away: their gate {result.away}."] if result.moment and result.away else []


def _odds(result: Simulation) -> tuple[Shares, Stops]:
    total = result.odds.total
    return [(line, weight / total) for line, weight in result.odds.likeliest_first], list(result.rejected)


def _options(result: Simulation, shown: Line) -> tuple[Shares, Stops]:
    """Return the player's options. They are not drawn, so each one on offer has a share of 1."""
    now, encounter = result.moment, result.state.encounter
    if now is None:
        return _odds(result)
    if encounter and encounter.npc == now.npc.id:
        now = options_moment(result.state) or now
    elif shown.when.replies_to:
        now = now._replace(last=shown.when.replies_to[0])
    checked = [(line, why_not_offered(line, now)) for line, _ in result.rejected if line.when.by_player]
    return [(line, 1.0) for line, reasons in checked if not reasons], [pair for pair in checked if pair[1]]


def _title(result: Simulation, line: Line) -> str:
    if result.moment is None:
        return f"Thoughts on {line.when.trigger}"
    name, option = result.moment.npc.name, result.question.option
    if option:
        return f"{name}, in reply to {option.id}"
    return f"Options with {name}" if line.when.by_player else name


def _choices(project: Project, line: Line) -> Json:
    return {
        "character": list(project.characters),
        "relationship": [str(each) for each in Relationship],
        "phase": [str(each) for each in Phase],
        "location": places(project),
        "mood": list(dict.fromkeys([DEFAULT_MOOD, *values_in_use(project, "mood")])),
        "topics": list(line.topics),
        "profile": list(profiles(project)),
        "levels": list(LEVELS),
        "facts": [{"id": fact.id, "description": fact.description} for fact in project.facts.values()],
        "npc": [npc.id for npc in project.speakers_of(line)],
        "exchange": list(EXCHANGES.values()),
        "option": options_before(project, line),
        "variables": [
            {"id": each.id, "description": each.description}
            | ({"range": [each.values[0], each.values[-1]]} if each.numbers else {"states": list(each.values)})
            for each in project.variables.values()
        ],
    }


async def _make_play(source: Source, params: Json) -> Json:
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


WHAT_PLAYS = Request("sr/whatPlays", _what_plays, _EMPTY)

MAKE_PLAY = Request("sr/makePlay", _make_play, {"verdict": "undecided", "reason": "", "help": "", "state": None})
