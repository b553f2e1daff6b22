"""A fact's spread, as text and as JSON."""

from settled_reach_cli.analysis.simulate.gossip import Hearer, Spread
from settled_reach_cli.engine.turn import PRESSURE
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.play.narration import called
from settled_reach_cli.output.terminal import Cell, Printer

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
