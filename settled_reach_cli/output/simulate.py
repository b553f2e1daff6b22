"""A simulation and a fact's spread, as text and as JSON."""

from collections import Counter
from collections.abc import Iterator

from settled_reach_cli.analysis.gossip import Hearer, Spread
from settled_reach_cli.analysis.simulate import Simulation
from settled_reach_cli.engine.conditions import skipped_as_greeting
from settled_reach_cli.engine.selection import Odds
from settled_reach_cli.engine.turn import PRESSURE
from settled_reach_cli.model.config import INTENDED
from settled_reach_cli.model.content import DEFAULT_PRIORITY, Line
from settled_reach_cli.model.wording import listing, plural, shortened
from settled_reach_cli.output.documents import fields
from settled_reach_cli.output.play import called
from settled_reach_cli.output.terminal import RELATIONSHIP_STYLES, Cell, Part, Printer

_CLOSEST = 3
_TEXT = 50  # characters of each line that could play, without --all
_RATES = "gossip_low gossip_medium gossip_high trust_known trust_friendly trust_wary stress pressure"
_MEETINGS = "Each minute, NPCs who share a location pair off at random and converse."


def _other_owner(result: Simulation, line: Line) -> str | None:
    """Return the other NPC whom the line seems written for. With no registry, the pool is the whole role's."""
    npc, owner = result.question.npc, result.state.project.owners.get(line.id)
    return owner if npc and result.moment and npc.id != npc.role and owner != npc.id else None


def _candidates(result: Simulation, odds: Odds) -> list[dict[str, object]]:
    total = odds.total
    return [
        fields(line, "id text priority", weight=weight, probability=weight / total)
        | ({"seems_to_be": owner} if (owner := _other_owner(result, line)) else {})
        for line, weight in odds.likeliest_first
    ]


def simulation_json(result: Simulation, tally: Counter[str], samples: int) -> dict[str, object]:
    state, now, npc = result.state, result.moment, result.question.npc
    standing = state.standing(npc.id) if npc else None

    def brief(odds: Odds) -> dict[str, object]:
        return {"selected": odds.draw(state), "candidates": _candidates(result, odds)}

    return {
        "engine": state.profile,
        "state": {
            "character": state.character,
            "npc": npc,
            "role": npc and npc.role,
            "trigger": result.question.trigger,
            "location": state.location,
            "relationship": standing and standing.relationship,
            "count": standing and standing.interactions,
            "confidence": npc and state.entity_level(npc.id),
            "phase": state.phase,
            "mood": standing and standing.mood,
            **{key: getattr(now, key, []) for key in ("situations", "access", "trust")},
            "topics": result.question.topics,
            "outcome": now and now.outcome,
            "choose": result.question.option,
            "variables": {name: state.variable(name) for name in state.project.variables},
            "automatic_events": result.automatic,
        },
        **fields(result, "away selected"),
        "candidates": [each | {"drawn": tally[str(each["id"])]} for each in _candidates(result, result.odds)],
        "rejected": [{"id": line, "reasons": reasons} for line, reasons in result.rejected],
        "samples": samples,
        "options": [fields(line, "id text") for line in result.options],
        "topics_on_offer": result.topics,
        "intended": result.intended and brief(result.intended),
        "other_relationships": [{"relationship": x, **brief(odds)} for x, odds in result.other_relationships.items()],
        "other_locations": result.other_locations,
        "rests_on": {
            "added_keys": {feature.at[-1] for feature in result.features},
            "features": [feature.name for feature in result.features],
            "assumed": result.assumptions,
        },
    }


def _footnotes(result: Simulation) -> Iterator[str]:
    project = result.state.project
    if result.other_locations:
        yield f"This trigger also has lines at {listing(result.other_locations, most=12)} (--location)."
    if result.moment and not result.question.option and not result.away:
        replies = (line for line in project.dialogue_of(result.moment.npc) if line.when.is_reply)
        if options := dict.fromkeys(name for line in replies for name in line.when.replies_to):
            yield f"Replies are not in this pool. For their odds, add --choose {listing(options, 'or', 4)}."
    if unread := listing(each.name for each in result.features if each.name not in project.config.game.reads):
        yield f"Rests on features that the game does not read: {unread}. `--engine shipped` plays without them."
    if result.assumptions:
        yield f"Assumes that {listing(result.assumptions, 'and that')}."


def print_simulation(out: Printer, result: Simulation, tally: Counter[str], samples: int, everything: bool) -> None:
    out.line(*_scene(result))
    out.table([(label, "dim"), cell] for label, cell in _state_rows(result) if cell)
    out.line()
    _print_drawn(out, result)
    if result.odds.weighted:
        priority = result.odds.lines[0].priority
        level = f", at priority {priority}" if result.moment and priority != DEFAULT_PRIORITY else ""
        out.heading(f"Could play{level}" + (f", with the tally of {samples:,} draws" if samples > 1 else ""))
        _print_odds(out, result, tally if samples > 1 else None, everything)
    if everything or not result.away:
        _print_rejected(out, result, everything)
    out.section("The player could say", ([(line.id, "cyan"), line.text] for line in result.options))
    if result.intended:
        title = f"The game skips greetings for now. With --engine {INTENDED.name}, this would play"
        out.section(title, [_in_brief(result.intended)])
    rows = ([(each, RELATIONSHIP_STYLES[each]), *_in_brief(odds)] for each, odds in result.other_relationships.items())
    out.section("In the other relationships (--relationship)", rows)
    if footnotes := list(_footnotes(result)):
        out.line()
        out.dim(*footnotes)


def _scene(result: Simulation) -> list[Part]:
    state, asked, npc = result.state, result.question, result.question.npc
    where = f" at {state.location}" if state.location else ""
    who: list[Part] = [(npc.name, f"bold {RELATIONSHIP_STYLES[state.relationship(npc.id)]}")] if npc else []
    if asked.trigger:
        return [f"The {state.character}, on ", (asked.trigger, "bold"), " about " if who else "", *who, f"{where}."]
    verb = "confronts" if asked.confront else "follows up with" if asked.follow_up else "talks to"
    when = "at night" if state.phase == "night" else f"in the {state.phase}"
    return [f"The {state.character} {verb} ", *who, f"{where}, {when}."]


def _state_rows(result: Simulation) -> Iterator[tuple[str, Cell]]:
    """A row whose value is empty is not shown."""
    state, now, asked = result.state, result.moment, result.question
    if asked.npc:
        standing, known = state.standing(asked.npc.id), state.entity_level(asked.npc.id)
        met = f"the player knows them at {known}" if known else "not met"
        rest = f", {plural(standing.interactions, 'earlier talk')}, {met}, mood {standing.mood}"
        yield "relationship", [(standing.relationship, RELATIONSHIP_STYLES[standing.relationship]), rest]
    if now:
        yield "situations", [", ".join(now.situations)]
        yield "access", f"{', '.join(now.access)}; trust {', '.join(now.trust)}"
        yield "outcome", f"{now.outcome}, from {now.npc.tolerance} tolerance" if now.outcome else ""
    yield "topics", ", ".join(asked.topics)
    changed = "".join(f"; {fact} at {level}" for fact, level in asked.knows.items())
    starting = "their starting facts" if changed else "only their starting facts"
    yield "knows", ("what the scenario taught" if asked.resumed else starting) + changed
    played = (f"{name} {plural(minutes, 'minute')} ago" if minutes else name for name, minutes in asked.played.items())
    yield "played", ", ".join(played)
    yield "set off", ", ".join(result.automatic)
    yield "variables", ", ".join(f"{name} = {state.variable(name)}" for name in state.project.variables)
    yield "engine", state.profile.name


def _print_drawn(out: Printer, result: Simulation) -> None:
    line, option = result.selected, result.question.option
    if result.moment and result.away:
        out.line((f"{result.moment.npc.name} is away.", "bold yellow"), f" Their gate {result.away}.", indent=2)
        return
    if option:
        out.line((f"{result.state.character}: ", "bold"), f'"{option.text}"', (f"  ({option.id})", "dim"), indent=2)
    if line is None:
        why = " No line replies to it." if option and not result.rejected else " No line can play here."
        out.line(("Silence.", "bold yellow"), why, indent=2)
        return
    if result.moment:
        speaker, words = f"{result.moment.npc.name}: ", (f'"{line.text}"', "bold")
    else:
        speaker, words = f"{result.state.character} thinks: ", (line.text, "bold italic")
    out.line((speaker, "bold"), words, (f"  ({line.id})", "dim"), indent=2)


def _print_odds(out: Printer, result: Simulation, tally: Counter[str] | None, everything: bool) -> None:
    total = result.odds.total
    rows: list[list[Cell]] = []
    for line, weight in result.odds.likeliest_first:
        text = line.text if everything or not out.is_terminal else shortened(line.text, _TEXT)
        owner = _other_owner(result, line)
        mark = [(f"  (seems to be {result.state.project.name_of(owner)}'s)", "yellow")] if owner else []
        drawn = [] if tally is None else [f"{tally[line.id]:,} drawn"]
        share = f"{weight / total:.0%}" if weight * 100 >= total else "<1%"
        rows.append([share, (f"{weight}/{total}", "dim"), *drawn, (line.id, "cyan"), [text, *mark]])
    out.table(rows, right=(0, 1) if tally is None else (0, 1, 2))


def _print_rejected(out: Printer, result: Simulation, everything: bool) -> None:
    state = result.state

    def distance(pair: tuple[Line, list[str]]) -> tuple[bool, int]:
        when = pair[0].when
        is_anothers = when.by_player or when.character not in (None, state.character)
        is_unasked = skipped_as_greeting(when, state.profile) or (bool(when.outcome) and not result.question.confront)
        return is_anothers or is_unasked, len(pair[1])

    most = None if everything else _CLOSEST
    shown = sorted(result.rejected, key=distance)[:most]
    out.section(
        "Stopped" if everything else "Came closest",
        ([("" if index else line.id, "cyan"), why] for line, stops in shown for index, why in enumerate(stops)),
    )
    out.more(len(result.rejected), most)


def _in_brief(odds: Odds) -> list[Cell]:
    if not odds.weighted:
        return [("silence", "yellow"), ""]
    line, weight = odds.likeliest_first[0]
    return [plural(len(odds.weighted), "line"), [(line.id, "cyan"), (f" {weight}/{odds.total}", "dim")]]


def secrecy_note(result: Spread) -> str | None:
    """Return a note if the fact is held back by being somebody's own secret, or by their being away."""
    knowing = [each.npc for each in result.hearers if each.knew]
    if all(result.fact in npc.secrets for npc in knowing):
        names = listing(npc.name for npc in knowing)
        return f"It cannot spread: {names} will not share a secret of their own. Start it with another --from."
    if not any(map(result.state.is_present, knowing)):
        return f"Everyone who knows it is away at the start: {listing(npc.name for npc in knowing)}."
    if result.source and result.fact in result.source.secrets:
        return f"It is one of {result.source.name}'s own secrets, so it spreads only from the others who know it."
    return None


def spread_json(result: Spread) -> dict[str, object]:
    def hearer(each: Hearer) -> dict[str, object]:
        return fields(each.npc, "id name") | fields(each, "knew away secret chance median_minute chain chain_chance")

    return {
        "fact": result.fact,
        "from": result.source,
        **fields(result, "minutes runs", seed=result.state.seed),
        "npcs": list(map(hearer, result.hearers)),
        "triangles": result.triangles,
        "assumed": {"meetings": _MEETINGS} | fields(result.state.project.config.assumed, _RATES),
    }


def _percent(chance: float) -> str:
    """Return a percentage that never rounds a rare thing to 0%, or a likely one to 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def _hearer_row(result: Spread, hearer: Hearer) -> list[Cell]:
    project, npc = result.state.project, hearer.npc
    secret = ", and keeps it secret" if hearer.secret else ""
    name: Cell = [(npc.name, "bold"), (" (away at the start)" if hearer.away else "", "dim")]
    if hearer.knew:
        return [name, "", "", (f"knows it at the start{secret}", "dim")]
    chain = " -> ".join(called(project, each) for each in hearer.chain)
    route: Cell = [chain, (f" ({_percent(hearer.chain_chance)}){secret}", "dim")] if chain else ""
    return [name, _percent(hearer.chance), str(hearer.median_minute or "-"), route]


def print_spread(out: Printer, result: Spread) -> None:
    source = f" from {result.source.name}" if result.source else ""
    extent = f"{plural(result.runs, 'run')} of {plural(result.minutes, 'minute')}"
    out.line((result.fact, "bold"), f"{source}, over {extent}")
    hearers = (_hearer_row(result, each) for each in result.hearers)
    out.section("", hearers, ["", "heard", "minute", "likeliest chain"], right=(1, 2))
    triangles: list[list[Cell]] = [
        [(name, "bold"), _percent(chance), "-" if minute is None else str(minute)]
        for name, chance, minute in result.triangles
    ]
    out.section("", triangles, ["", "boils over", "minute"], right=(1, 2))
    rates = result.state.project.config.assumed
    out.line()
    out.dim(
        "`minute` is the median, over the runs in which it happened.",
        f"Assumed: {_MEETINGS} The chance of sharing is {rates.gossip_low:g}, {rates.gossip_medium:g} or "
        f"{rates.gossip_high:g} for a low, medium or high gossip; x{rates.trust_known:g} with someone known, "
        f"x{rates.trust_friendly:g} with a friend, x{rates.trust_wary:g} with someone distrusted, x{rates.stress:g} "
        f"under stress, and up to x{rates.pressure:g} as a triangle nears its threshold. Each NPC who learns one of a "
        f"triangle's facts adds {PRESSURE['gossip']} to it. The rates are under `assumed` in sr.yaml.",
    )
