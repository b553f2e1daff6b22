"""A simulation, as text and as JSON."""

from collections import Counter

from settled_reach_cli.analysis.gossip import Hearer, Spread
from settled_reach_cli.analysis.simulate import Simulation
from settled_reach_cli.engine.conditions import skipped_as_greeting
from settled_reach_cli.engine.selection import Odds
from settled_reach_cli.engine.turn import PRESSURE
from settled_reach_cli.model.config import INTENDED
from settled_reach_cli.model.content import DEFAULT_PRIORITY, Line
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.play import called
from settled_reach_cli.output.terminal import RELATIONSHIP_STYLES, Cell, Part, Printer

_CLOSEST = 5
_LISTED = 25


def _other_owner(result: Simulation, line: Line) -> str | None:
    """Return the other NPC whom the line seems written for. With no registry, the pool is the whole role's."""
    npc, owner = result.question.npc, result.state.project.owners.get(line.id)
    return owner if npc and result.moment and npc.id != npc.role and owner != npc.id else None


def _candidates(result: Simulation, odds: Odds) -> list[dict[str, object]]:
    total = odds.total
    return [
        {"id": line.id, "text": line.text, "priority": line.priority, "weight": weight, "probability": weight / total}
        | ({"seems_to_be": owner} if (owner := _other_owner(result, line)) else {})
        for line, weight in odds.likeliest_first
    ]


def simulation_json(result: Simulation, tally: Counter[str], samples: int) -> dict[str, object]:
    state, now, npc = result.state, result.moment, result.question.npc
    standing = state.standing(npc.id) if npc else None

    def brief(odds: Odds) -> dict[str, object]:
        drawn = odds.draw(state)
        return {"selected": drawn and drawn.id, "candidates": _candidates(result, odds)}

    return {
        "engine": state.profile.name,
        "state": {
            "character": state.character,
            "npc": npc and npc.id,
            "role": npc and npc.role,
            "trigger": result.question.trigger,
            "location": state.location,
            "relationship": standing and standing.relationship,
            "count": standing and standing.interactions,
            "confidence": npc and str(state.entity_level(npc.id)),
            "phase": state.phase,
            "mood": standing and standing.mood,
            "situations": now.situations if now else [],
            "access": now.access if now else [],
            "trust": now.trust if now else [],
            "topics": result.question.topics,
            "outcome": now and now.outcome,
            "choose": result.question.option and result.question.option.id,
            "variables": {name: state.variable(name) for name in state.project.variables},
            "automatic_events": result.automatic,
        },
        "away": result.away,
        "selected": result.selected and result.selected.id,
        "candidates": [each | {"drawn": tally[str(each["id"])]} for each in _candidates(result, result.odds)],
        "rejected": [{"id": line.id, "reasons": reasons} for line, reasons in result.rejected],
        "samples": samples,
        "options": [{"id": line.id, "text": line.text} for line in result.options],
        "topics_on_offer": result.topics,
        "intended": result.intended and brief(result.intended),
        "other_relationships": [
            {"relationship": each, **brief(odds)} for each, odds in result.other_relationships.items()
        ],
        "other_locations": result.other_locations,
        "rests_on": {
            "added_keys": sorted({feature.at[-1] for feature in result.features}),
            "features": [feature.name for feature in result.features],
            "assumed": result.assumptions,
        },
    }


def _unread_features(result: Simulation) -> str:
    game = result.state.project.config.game
    unread = [feature.name for feature in result.features if feature.name not in game.reads]
    if not unread:
        return ""
    return f"Rests on features that the game does not read: {listing(unread)}. `--engine shipped` plays without them."


def _replies_note(result: Simulation) -> str:
    if result.moment is None or result.question.option or result.away:
        return ""
    pool = result.state.project.dialogue_of(result.moment.npc)
    options = dict.fromkeys(name for line in pool if line.when.is_reply for name in line.when.replies_to)
    return f"Replies are not in this pool. For their odds, add --choose {listing(options, 'or', 4)}." if options else ""


def print_simulation(out: Printer, result: Simulation, tally: Counter[str], samples: int, everything: bool) -> None:
    _print_state(out, result)
    out.line()
    _print_drawn(out, result)
    if result.odds.weighted:
        priority = result.odds.lines[0].priority
        level = f", at priority {priority}" if result.moment and priority != DEFAULT_PRIORITY else ""
        out.heading(f"Could play{level}" + (f", with the tally of {samples:,} draws" if samples > 1 else ""))
        _print_odds(out, result, result.odds, tally if samples > 1 else None, everything)
    if everything or not result.away:
        _print_rejected(out, result, everything)
    if result.options:
        out.heading("The player could say")
        out.table([(line.id, "cyan"), line.text] for line in result.options)
    if result.intended:
        out.heading(f"The game skips greetings for now. With --engine {INTENDED.name}, this would play")
        _print_odds(out, result, result.intended, None, everything)
    if result.other_relationships:
        out.heading("In the other relationships (--relationship)")
        out.table(
            [(each, RELATIONSHIP_STYLES[each]), *_in_brief(odds)] for each, odds in result.other_relationships.items()
        )
    footnotes = [
        result.other_locations
        and f"This trigger also has lines at {listing(result.other_locations, most=12)} (--location).",
        _replies_note(result),
        _unread_features(result),
        result.assumptions and f"Assumes that {listing(result.assumptions, 'and that')}.",
    ]
    if any(footnotes):
        out.line()
    for note in filter(None, footnotes):
        out.line((str(note), "dim"))


def _print_state(out: Printer, result: Simulation) -> None:
    state, now, asked = result.state, result.moment, result.question
    where = f" at {state.location}" if state.location else ""
    who: list[Part] = (
        [(asked.npc.name, f"bold {RELATIONSHIP_STYLES[state.relationship(asked.npc.id)]}")] if asked.npc else []
    )
    if now is None:
        out.line(
            f"The {state.character}, on ",
            (asked.trigger or "", "bold"),
            *([" about ", *who] if who else []),
            f"{where}.",
        )
    else:
        verb = "follows up with" if asked.follow_up else "talks to"
        if asked.confront:
            verb = "confronts"
        out.line(
            f"The {state.character} {verb} ",
            *who,
            f"{where}, {'at' if state.phase == 'night' else 'in the'} {state.phase}.",
        )
    rows: list[tuple[str, Cell]] = []
    if asked.npc:
        standing, known = state.standing(asked.npc.id), state.entity_level(asked.npc.id)
        rest = (
            f", {plural(standing.interactions, 'earlier talk')}, {f'known at {known}' if known else 'not met'}, "
            f"mood {standing.mood}"
        )
        rows.append(("standing", [(standing.relationship, RELATIONSHIP_STYLES[standing.relationship]), rest]))
    if now:
        rows += [
            ("situations", ", ".join(now.situations)),
            ("access", f"{', '.join(now.access)}; trust {', '.join(now.trust)}"),
        ]
        if now.outcome:
            rows.append(("outcome", f"{now.outcome}, from {now.npc.tolerance} tolerance"))
    if asked.topics:
        rows.append(("topics", ", ".join(asked.topics)))
    changed = "".join(f"; {fact} at {level}" for fact, level in asked.knows.items())
    if asked.resumed:
        knows = "what the scenario taught"
    else:
        knows = "their starting facts" if changed else "only their starting facts"
    rows.append(("knows", knows + changed))
    if asked.played:
        rows.append(("played", ", ".join(map(_played, asked.played.items()))))
    if result.automatic:
        rows.append(("set off", ", ".join(result.automatic)))
    if values := [f"{name} = {state.variable(name)}" for name in state.project.variables]:
        rows.append(("variables", ", ".join(values)))
    rows.append(("engine", state.profile.name))
    out.table([(label, "dim"), cell] for label, cell in rows)


def _played(item: tuple[str, int]) -> str:
    name, minutes = item
    return f"{name} {plural(minutes, 'minute')} ago" if minutes else name


def _print_drawn(out: Printer, result: Simulation) -> None:
    line, option = result.selected, result.question.option
    if result.moment and result.away:
        out.line((f"{result.moment.npc.name} is away.", "bold yellow"), f" Being there {result.away}.", indent=2)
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


def _print_odds(out: Printer, result: Simulation, odds: Odds, tally: Counter[str] | None, everything: bool) -> None:
    if not odds.weighted:
        out.line("silence", indent=2)
    ranked, total = odds.likeliest_first, odds.total
    rows: list[list[Cell]] = []
    for line, weight in ranked if everything or odds is result.odds else ranked[:_LISTED]:
        owner = _other_owner(result, line)
        mark = [(f"  (seems to be {result.state.project.name_of(owner)}'s)", "yellow")] if owner else []
        drawn = [] if tally is None else [f"{tally[line.id]:,} drawn"]
        rows.append(
            [
                f"{weight / total:.0%}" if weight * 100 >= total else "<1%",
                (f"{weight}/{total}", "dim"),
                *drawn,
                (line.id, "cyan"),
                [line.text, *mark],
            ]
        )
    out.table(rows, right=(0, 1) if tally is None else (0, 1, 2))


def _print_rejected(out: Printer, result: Simulation, everything: bool) -> None:
    state = result.state

    def distance(pair: tuple[Line, list[str]]) -> tuple[bool, int]:
        when = pair[0].when
        elsewhere = (
            skipped_as_greeting(when, state.profile) or when.by_player or when.character not in (None, state.character)
        )
        return elsewhere or (bool(when.outcome) and not result.question.confront), len(pair[1])

    ranked = sorted(result.rejected, key=distance)
    shown = ranked if everything else ranked[:_CLOSEST]
    if shown:
        out.heading("Stopped" if everything else "Came closest")
        out.table(
            [("" if index else line.id, "cyan"), reason]
            for line, reasons in shown
            for index, reason in enumerate(reasons)
        )
    if len(shown) < len(ranked):
        out.line((f"and {len(ranked) - len(shown)} more (--all)", "dim"), indent=2)


def _in_brief(odds: Odds) -> list[Cell]:
    if not odds.weighted:
        return [("silence", "yellow"), ""]
    line, weight = odds.likeliest_first[0]
    return [plural(len(odds.weighted), "line"), [(line.id, "cyan"), (f" {weight}/{odds.total}", "dim")]]


_RATES = "gossip_low gossip_medium gossip_high trust_known trust_friendly trust_wary stress pressure".split()
_MEETINGS = "Each minute, NPCs who share a location pair off at random and converse."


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
    rates = result.state.project.config.assumed
    return {
        "fact": result.fact,
        "from": result.source and result.source.id,
        "minutes": result.minutes,
        "runs": result.runs,
        "seed": result.state.seed,
        "npcs": [
            {
                "id": each.npc.id,
                "name": each.npc.name,
                "knew": each.knew,
                "away": not result.state.is_present(each.npc),
                "secret": result.fact in each.npc.secrets,
                "chance": each.chance,
                "median_minute": each.minute,
                "chain": each.chain,
                "chain_chance": each.chain_chance,
            }
            for each in result.hearers
        ],
        "triangles": [
            {"id": each.triangle.id, "chance": each.chance, "median_minute": each.minute} for each in result.triangles
        ],
        "assumed": {"meetings": _MEETINGS, **{name: getattr(rates, name) for name in _RATES}},
    }


def _percent(chance: float) -> str:
    """Return a percentage that never rounds a rare thing to 0%, or a likely one to 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def _hearer_row(result: Spread, hearer: Hearer) -> list[Cell]:
    project, npc = result.state.project, hearer.npc
    secret = ", and keeps it secret" if result.fact in npc.secrets else ""
    name: Cell = [(npc.name, "bold"), ("" if result.state.is_present(npc) else " (away at the start)", "dim")]
    if hearer.knew:
        return [name, "", "", (f"knows it at the start{secret}", "dim")]
    chain = " -> ".join(called(project, each) for each in hearer.chain)
    route: Cell = [chain, (f" ({_percent(hearer.chain_chance)}){secret}", "dim")] if chain else ""
    return [name, _percent(hearer.chance), str(hearer.minute or "-"), route]


def print_spread(out: Printer, result: Spread) -> None:
    source = f" from {result.source.name}" if result.source else ""
    out.line(
        (result.fact, "bold"), f"{source}, over {plural(result.runs, 'run')} of {plural(result.minutes, 'minute')}"
    )
    out.line()
    heading: list[Cell] = [(word, "dim") for word in ("", "heard", "minute", "likeliest chain")]
    out.table([heading, *(_hearer_row(result, each) for each in result.hearers)], right=(1, 2))
    if result.triangles:
        out.line()
        rows: list[list[Cell]] = [[(word, "dim") for word in ("", "boils over", "minute")]]
        rows += [
            [(each.triangle.id, "bold"), _percent(each.chance), "-" if each.minute is None else str(each.minute)]
            for each in result.triangles
        ]
        out.table(rows, right=(1, 2))
    rates = result.state.project.config.assumed
    out.line()
    for text in (
        "`minute` is the median, over the runs in which it happened.",
        f"Assumed: {_MEETINGS} The chance of sharing is {rates.gossip_low:g}, {rates.gossip_medium:g} or "
        f"{rates.gossip_high:g} for a low, medium or high gossip; x{rates.trust_known:g} with someone known, "
        f"x{rates.trust_friendly:g} with a friend, x{rates.trust_wary:g} with someone distrusted, x{rates.stress:g} "
        f"under stress, and up to x{rates.pressure:g} as a triangle nears its threshold. Each NPC who learns one of a "
        f"triangle's facts adds {PRESSURE['gossip']} to it. The rates are under `assumed` in sr.yaml.",
    ):
        out.line((text, "dim"))
