"""Where a playthrough stands: what is known and how, and what could be done next."""

from settled_reach_cli.engine.conditions import why_away
from settled_reach_cli.engine.encounters import approached, follow_up_moment, grounds, opening_moment
from settled_reach_cli.engine.gossip import trace
from settled_reach_cli.engine.selection import dialogue_odds
from settled_reach_cli.engine.state import TICKS_A_MINUTE, Entry, State
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.vocabulary import PLAYER, Level
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.play.narration import called, source_words
from settled_reach_cli.output.terminal import RELATIONSHIP_STYLES, Cell, Part, Printer
from settled_reach_cli.scenarios.offers import confrontable, events_on_offer, options_on_offer, present, topics_for

_LISTED = 12


def _named(state: State, npc: Npc) -> Part:
    return npc.name, f"bold {RELATIONSHIP_STYLES[state.relationship(npc.id)]}"


def _how(state: State, entry: Entry) -> str:
    words = [listing(dict.fromkeys(source_words(state.project, source) for source in entry.sources))]
    if entry.tick:
        words.append(f"last at minute {entry.tick // TICKS_A_MINUTE:,}")
    if state.level_of(entry) < entry.level:
        words.append(f"faded from {entry.level}")
    return "; ".join(words)


def _print_fact(out: Printer, state: State, who: str, fact: str) -> None:
    project, entry = state.project, state.mind(who).facts[fact]
    out.line((fact, "cyan"), f" at {state.level_of(entry)}", indent=2)
    if fact in project.facts and project.facts[fact].description:
        out.line(" ".join(project.facts[fact].description.split()), indent=4)
    chain = trace(state, who, fact)
    route = f" ({' -> '.join(called(project, each) for each in chain)})" if len(chain) > 2 else ""
    out.line((_how(state, entry) + route, "dim"), indent=4)
    if who == PLAYER and fact in state.contradicted:
        others = (other for other in project.contradictions.get(fact, ()) if state.fact_level(other))
        out.line((f"contradicted by {listing(others)}", "yellow"), indent=4)


def _print_person(out: Printer, state: State, npc: Npc) -> None:
    standing, entry = state.standing(npc.id), state.mind().entities.get(npc.id)
    talks = plural(standing.interactions, "talk")
    summary = f": {standing.relationship}, mood {standing.mood}, {talks}, {state.history(npc.id)}"
    out.line(_named(state, npc), summary, indent=2)
    notes = [f"known at {state.level_of(entry)}: {_how(state, entry)}"] if entry else []
    notes += [f"{key}: {', '.join(sorted(values))}" for key, values in sorted(standing.attributes.items()) if values]
    notes += [
        f"{'may know' if level == Level.SUSPECTS else 'knows'} {fact}"
        for fact, level in sorted(standing.known_to_know.items())
    ]
    if standing.incomplete_interaction:
        notes.append("was walked away from, which broke their routine")
    if not state.is_present(npc):
        notes.append(f"is away: being there {why_away(state, npc)}")
    elif why := grounds(state, npc):
        notes.append(f"can be confronted: {why}")
    for note in notes:
        out.line((note, "dim"), indent=4)


def print_journal(out: Printer, state: State, word: str = "") -> None:
    """Print everything that the character knows, or only the entries that have this word. The newest comes last."""
    project, word = state.project, word.casefold()

    def has_word(*texts: str) -> bool:
        return any(word in text.casefold() for text in texts)

    known = state.mind().facts
    facts = [
        fact
        for fact in sorted(
            known, key=lambda fact: (known[fact].sources[0].kind != "background", known[fact].tick, fact)
        )
        if has_word(fact, project.facts[fact].description if fact in project.facts else "", _how(state, known[fact]))
    ]
    people = [
        npc for npc in project.npcs.values() if state.has_heard_of(npc.id) and has_word(npc.id, npc.name, *npc.aliases)
    ]
    if people:
        out.line(("People", "bold"))
    for npc in people:
        _print_person(out, state, npc)
    if facts:
        out.line(("Facts", "bold"))
    for fact in facts:
        _print_fact(out, state, PLAYER, fact)
    if not (people or facts):
        out.line(f"The journal has nothing with `{word}` in it." if word else "The journal is empty.")


def print_mind(out: Printer, state: State, npc: Npc) -> None:
    """Print what the NPC really knows, which the character may not."""
    facts = sorted(state.mind(npc.id).facts)
    out.line(_named(state, npc), " knows:" if facts else " knows nothing.")
    for fact in facts:
        _print_fact(out, state, npc.id, fact)


def print_offers(out: Printer, state: State) -> None:
    """In an encounter, print the options by number, and the topics."""
    if state.encounter is None:
        return
    npc = state.project.npcs[state.encounter.npc]
    options = enumerate(options_on_offer(state), 1)
    out.table(([(f"{number}.", "bold cyan"), " ".join(line.text.split())] for number, line in options), indent=2)
    if topics := topics_for(state, npc.id):
        out.line((f"ask {npc.short} ", "cyan"), " | ".join(topics), indent=2)
    if grounds(state, npc) and not state.encounter.outcome:
        out.line((f"confront {npc.short}", "cyan"), indent=2)


def print_scene(out: Printer, state: State) -> None:
    project = state.project
    place = f"at {state.location}" if state.location else "nowhere in particular"
    out.line(f"The {state.character} is {place}. It is {state.phase}, minute {state.tick // TICKS_A_MINUTE:,}.")

    def people(npcs: list[Npc]) -> list[Part]:
        parts: list[Part] = []
        for npc in npcs[:_LISTED]:
            parts += [", ", (npc.short, RELATIONSHIP_STYLES[state.relationship(npc.id)])]
        return [*parts[1:], *([f" and {len(npcs) - _LISTED} more"] if len(npcs) > _LISTED else [])]

    everyone = present(state)
    rows: dict[str, Cell] = {
        "here": people([npc for npc in everyone if npc.goes_to(state.location)]),
        "elsewhere": people([npc for npc in everyone if not npc.goes_to(state.location)]),
        "away": people([npc for npc in project.npcs.values() if not state.is_present(npc)]),
        "in view": people([npc for npc in everyone if state.in_view(npc.id)]),
        "can confront": people(confrontable(state)),
        "situations": ", ".join(sorted(state.situations)),
        "variables": ", ".join(f"{name} = {state.variable(name)}" for name in project.variables),
        "events": listing((event.id for event in events_on_offer(state)), most=_LISTED),
        "pressure": ", ".join(
            f"{each.id} {state.pressure(each.id)} of {each.threshold}"
            for each in project.triangles.values()
            if state.pressure(each.id)
        ),
    }
    out.table([(label, "dim"), cell] for label, cell in rows.items() if cell)
    print_offers(out, state)


def print_odds(out: Printer, state: State, npc: Npc) -> None:
    """Print what the NPC could say next: to an open question during an encounter with them, or else to a `talk`."""
    if not state.is_present(npc):
        out.line(f"{npc.name} is away: being there {why_away(state, npc)}.", indent=2)
        return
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
