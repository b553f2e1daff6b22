"""`sr play`: what happened in each step, a scenario's transcript in each format, and where a playthrough stands."""

from collections.abc import Iterator, Sequence
from enum import Enum, StrEnum, auto
from itertools import takewhile
from typing import NamedTuple, assert_never

from settled_reach_cli.engine.actions import Kind, Occurrence
from settled_reach_cli.engine.conditions import why_away
from settled_reach_cli.engine.encounters import approached, follow_up_moment, grounds, opening_moment
from settled_reach_cli.engine.gossip import trace
from settled_reach_cli.engine.selection import dialogue_odds
from settled_reach_cli.engine.state import TICKS_A_MINUTE, Entry, Source, State
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.content import Npc, Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.variables import as_tuple
from settled_reach_cli.model.vocabulary import PLAYER, Level, Relationship
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.documents import Case, junit_document
from settled_reach_cli.output.terminal import RELATIONSHIP_STYLES, Cell, Part, Printer, ShownPath, place, printed
from settled_reach_cli.scenarios.expectations import leaves
from settled_reach_cli.scenarios.offers import confrontable, events_on_offer, options_on_offer, present, topics_for
from settled_reach_cli.scenarios.playthrough import Failure, PlayedStep, Playthrough, Run
from settled_reach_cli.scenarios.steps import Step, step_yaml
from settled_reach_cli.solver.witness import Witness

REPORTED_SET_KEYS = ("location", "relationship", "mood", "variables")  # the engine reports these changes itself
_COLOURS = {"known": "cyan", "friendly": "green", "person_of_interest": "amber", "hostile": "red", "unknown": "plain"}
_OUTCOMES = {"confess": "confesses", "deflect": "deflects", "deny": "denies it"}
_EARSHOT = {"overheard": ", in earshot", "seen": ", in sight but out of earshot", None: ", unseen"}
_SOURCES = {
    "background": "known from the start",
    "observation": "observed",
    "evidence": "from evidence",
    "inference": "worked out",
}
_CAUSES = {
    "observed": "seen together",
    "asked": "asked about",
    "gossip": "gossip",
    "external": "from outside",
    "confronted": "one confronted about another",
}
_MARGIN = 6
_LISTED = 12


class Layout(Enum):
    DIRECTION = auto()
    SPEECH = auto()
    MARGIN = auto()


class RemarkKind(StrEnum):
    """Each value is public, like those of `Kind`: it is the `kind` in JSON and in the API."""

    EXPECT = auto()  # an `expect` held
    TALK = auto()  # `who` talks `to` an NPC
    ASK = auto()  # `who` asks the NPC `to`
    TRIGGER = auto()  # the trigger `subject` prompted no thought
    REFRESHED = auto()  # `who` knew the fact `subject` already
    SET = auto()  # a `set` changed something that the engine does not report


class Remark(NamedTuple):
    """What the transcript says of the step itself. It has an occurrence's fields, so that both make the same JSON."""

    kind: RemarkKind
    who: str | None = None
    to: str | None = None
    subject: str | None = None
    value: None = None
    before: None = None
    why: None = None
    line: None = None


class Row(NamedTuple):
    """One row of a transcript: a stage direction, something spoken or thought, or a mechanic for the margin."""

    layout: Layout
    what: Occurrence | Remark
    words: list[Part]
    speaker: tuple[str, str] | None = None  # with its style

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part[0] for part in self.words)


def source_words(project: Project, source: Source) -> str:
    return f"told by {called(project, source.teller)}" if source.teller else _SOURCES[source.kind]


def called(project: Project, who: str) -> str:
    return "the player" if who == PLAYER else project.name_of(who)


def _margin(what: Occurrence | Remark, text: str) -> Row:
    return Row(Layout.MARGIN, what, [text])


def rows_of(taken: PlayedStep | None) -> Iterator[Row]:
    if taken is None:
        return
    narrator = _Narrator(taken.state, taken.happened)
    if "expect" in taken.step:
        if not taken.failures:
            yield _margin(Remark(RemarkKind.EXPECT), f"as expected: {', '.join(taken.step['expect'])}")
        return
    if taken.failures:
        return
    moves = [each for each in taken.happened if each.kind == Kind.MOVED]
    yield from map(narrator.row, moves)
    yield from narrator.remarks(taken.step, list(takewhile(lambda each: each.kind != Kind.EVENT, taken.happened)))
    yield from (narrator.row(each) for each in taken.happened if each.kind != Kind.MOVED)


def _spelt_out(values: Step) -> str:
    def word(value: object) -> str:
        return str(value).lower() if isinstance(value, bool) else str(value)

    return "; ".join(
        " ".join([*(step for step in pointer if isinstance(step, str)), word(value)])
        for pointer, value in leaves(values)
    )


class _Narrator:
    """Colours each name by the relationship as it stood at that point in the step."""

    def __init__(self, after: State, happened: list[Occurrence]) -> None:
        self.state, self.project = after, after.project
        self.player = f"the {after.character}"
        self.has_waited = False  # an automatic event cuts a wait in two
        changes = (each for each in reversed(happened) if each.kind == Kind.RELATIONSHIP)
        self.standing = {each.to: Relationship(each.before or "") for each in changes}

    def name(self, who: str | None, capital: bool = False) -> tuple[str, str]:
        if who is None or who == PLAYER:
            return ("T" + self.player[1:] if capital else self.player), ""
        return self.project.name_of(who), RELATIONSHIP_STYLES[self.standing.get(who) or self.state.relationship(who)]

    def remarks(self, step: Step, happened: list[Occurrence]) -> Iterator[Row]:
        """Yield the rows that the engine does not report, since they are the step itself. `happened` is its own."""
        for kind, verb in ((RemarkKind.TALK, "talks to"), (RemarkKind.ASK, "asks")):
            if kind in step:
                npc = self.project.npc(step[kind]).id
                words: list[Part] = [self.name(PLAYER, True), f" {verb} ", self.name(npc), f"{self._about(step)}."]
                yield Row(Layout.DIRECTION, Remark(kind, PLAYER, npc), words)
        if "trigger" in step and not any(each.kind == Kind.THOUGHT for each in happened):
            yield _margin(Remark(RemarkKind.TRIGGER, subject=step["trigger"]), f"no thought on {step['trigger']}")
        if "learn" in step and not any(each.kind == Kind.LEARNED for each in happened):
            fact = step["learn"]["fact_id"]
            yield _margin(Remark(RemarkKind.REFRESHED, PLAYER, subject=fact), f"{self.player} is reminded of {fact}")
        unreported = {key: value for key, value in step.get("set", {}).items() if key not in REPORTED_SET_KEYS}
        if unreported:
            yield _margin(Remark(RemarkKind.SET), f"set {_spelt_out(unreported) or listing(unreported) + ' to none'}")

    def _about(self, step: Step) -> str:
        """Return the words that follow the NPC's name in a `talk` or an `ask`."""
        subjects = [
            *as_tuple(step.get("topic")),
            *(self.project.npc(each).name for each in as_tuple(step.get("about"))),
        ]
        if subjects:
            return f" about {listing(subjects)}"
        if "talk" in step:
            return ""
        return " for more" if "say" in step else " what is new"

    def row(self, what: Occurrence) -> Row:
        def direction(*words: Part) -> Row:
            return Row(Layout.DIRECTION, what, list(words))

        actor, target = self.name(what.who, True), self.name(what.to)
        who, to, subject, value = self.name(what.who)[0], target[0], what.subject or "", what.value or ""
        match what.kind:
            case Kind.SAID | Kind.CHOSE | Kind.THOUGHT:
                return self._speech(what)
            case Kind.MOVED:
                return direction((f"[{value}]", "bold"))
            case Kind.SILENCE:
                return direction(actor, " does not answer." if subject else " says nothing.")
            case Kind.EVENT:
                if not (words := self.project.events[subject].description.strip()):
                    return direction(f"{subject} happens by itself." if what.why else f"Event: {subject}.")
                return direction(words, (f"  ({subject} happens by itself)", "dim")) if what.why else direction(words)
            case Kind.OBSERVED:
                return direction(actor, " watches ", target, ".")
            case Kind.CONFRONTED:
                return direction(actor, " confronts ", target, f", who {_OUTCOMES[value]}.", (f"  ({what.why})", "dim"))
            case Kind.WALKED_AWAY:
                return direction(actor, " walks away from ", target, ".")
            case Kind.LEFT:
                return direction(actor, " takes leave of ", target, ".")
            case Kind.CONVERSED:
                return direction(actor, " and ", target, f" talk{_EARSHOT[what.why]}.")
            case Kind.TOLD:
                verb = {"lie": " lies to ", "volunteered": " lets slip to "}.get(what.why or "", " tells ")
                fact = self.project.facts.get(subject)
                return direction(actor, verb, target, f": {(fact and fact.description.strip()) or subject}")
            case Kind.BOILED_OVER:
                return direction(actor, " boils over.", (f"  ({subject})", "dim"))
            case Kind.WAITED:
                unit, self.has_waited = "more minute" if self.has_waited else "minute", True
                return direction(f"{plural(int(value), unit)} {'passes' if value == '1' else 'pass'}.")
            case Kind.RELATIONSHIP:
                self.standing[what.to] = Relationship(value)
                name, colour = self.name(what.to)
                return direction((f"{name} turns {_COLOURS[value]}.", colour), (f"  ({what.before} -> {value})", "dim"))
            case Kind.LEARNED:
                how = f"told by {to}" if what.to else _SOURCES[what.why or ""]
                return _margin(what, f"{who} learns {subject} at {value}, {how}")
            case Kind.MET:
                return _margin(what, f"{who} now knows {to} at {value}")
            case Kind.CONTRADICTION:
                return _margin(what, f"{subject} contradicts {value}")
            case Kind.CAUGHT:
                return _margin(what, f"{to} is caught lying about {subject}, and can be confronted")
            case Kind.MOOD:
                return _margin(what, f"{who}'s mood: {what.before} -> {value}")
            case Kind.ATTRIBUTE:
                return _margin(what, f"noted of {to}: {subject} = {value}")
            case Kind.KNOWS_THAT:
                verb = "suspects" if value == "suspects" else "knows"
                return _margin(what, f"{who} {verb} that {to} knows {subject}")
            case Kind.PRESSURE:
                triangle = self.project.triangles.get(subject)
                limit = f" of {triangle.threshold}" if triangle else ""
                return _margin(
                    what, f"pressure on {subject}: {what.before} -> {value}{limit} ({_CAUSES[what.why or '']})"
                )
            case Kind.VARIABLE:
                return _margin(what, f"{subject}: {what.before} -> {value}")
            case Kind.GONE:
                return direction(actor, " is gone, and the encounter ends.")
            case _:
                assert_never(what.kind)

    def _speech(self, what: Occurrence) -> Row:
        assert what.line
        name, colour = (self.state.character, "") if what.who == PLAYER else self.name(what.who)
        thinking = what.kind == Kind.THOUGHT
        manner = " (thinks, urgent chime)" if what.is_urgent else " (thinks)"
        speaker = (name.upper() + (manner if thinking else ""), f"bold {colour}")
        return Row(Layout.SPEECH, what, [(what.line.text.rstrip("\n"), "italic" if thinking else "")], speaker)


def print_runs(out: Printer, project: Project, runs: Sequence[Run], shown_path: ShownPath, quiet: bool) -> None:
    for run in () if quiet else runs:
        _print_run(out, project, run, shown_path)
        out.line()
    # Said again after several transcripts, so that what needs mending is what is left on the screen.
    for run in runs if quiet or len(runs) > 1 else ():
        _print_failures(out, project, run.failures, shown_path)
    _print_summary(out, runs)


def _print_run(out: Printer, project: Project, run: Run, shown_path: ShownPath) -> None:
    """Print the whole transcript, with each failure where it happened."""
    about = f"  ({run.state.character}, engine {run.state.profile.name}, seed {run.state.seed})" if run.state else ""
    out.line((run.scenario.name, "bold underline"), (about, "dim"))
    if run.scenario.description:
        out.line((" ".join(run.scenario.description.split()), "italic"))
    out.line()
    for _, taken in _numbered(run):
        print_step(out, taken)
        _print_failures(out, project, taken.failures, shown_path)
    _print_failures(out, project, [] if run.played else run.failures, shown_path)
    if unplayed := len(run.scenario.steps) - len(run.played):
        out.dim(f"{plural(unplayed, 'step')} not played.", indent=2)


def _numbered(run: Run) -> list[tuple[int, PlayedStep]]:
    """Return the steps from 1, after the start as step 0."""
    return [(number, taken) for number, taken in enumerate([run.opening, *run.played]) if taken]


def print_step(out: Printer, taken: PlayedStep) -> None:
    for row in rows_of(taken):
        if row.layout == Layout.SPEECH:
            _print_speech(out, row)
        elif row.layout == Layout.MARGIN:
            _print_margin(out, row.text)
        else:
            out.line(*(part.replace("\n", " ") if isinstance(part, str) else part for part in row.words), indent=2)


def speaker_of(said: Occurrence, state: State) -> str:
    if said.kind == Kind.SAID:
        return state.project.name_of(said.who or "")
    return f"{state.character} thinks" if said.kind == Kind.THOUGHT else state.character


def print_witness(out: Printer, last: Witness, target: str | None, indent: int = 0) -> None:
    """Print each step as it is written, with its lines, and the few rows of its transcript that a proof turns on."""
    for number, witness in enumerate(last.since(), 1):
        step, narrator = witness.step or {}, _Narrator(witness.state, witness.happened)
        out.line((f"{number:>3}. ", "dim"), step_yaml(step), indent=indent)
        for each in witness.happened:
            if each.line:
                style = "bold" if witness is last and each.line.id == target else ""
                out.line((f"{speaker_of(each, witness.state)}: {each.line.text}", style), indent=indent + 7)
            elif _is_turning_point(each, step):
                out.dim(narrator.row(each).text.replace("\n", " "), indent=indent + 7)


def _is_turning_point(what: Occurrence, step: Step) -> bool:
    return (
        what.kind in (Kind.GONE, Kind.CAUGHT)
        or (what.kind == Kind.LEARNED and what.who == PLAYER)
        or (what.kind == Kind.EVENT and what.why == "automatic")
        or (what.kind == Kind.VARIABLE and "set" not in step)
    )


def _print_speech(out: Printer, row: Row) -> None:
    line, style = row.what.line, row.words[0][1]
    assert line and row.speaker
    out.table(
        (["" if number else row.speaker, (text, style)] for number, text in enumerate(row.text.split("\n"))), indent=4
    )
    notes = (
        row.what.why and f"on {row.what.why}",
        row.what.subject and f"in reply to {row.what.subject}",
        "a lie" if line.lie else None,
    )
    _print_margin(out, ", ".join([line.id, *filter(None, notes)]))


def _print_margin(out: Printer, text: str) -> None:
    out.table([[("│" if out.is_unicode else "|", "dim"), (text, "dim")]], indent=_MARGIN)


def _position(project: Project, failure: Failure) -> tuple[int, int] | None:
    """Return the line and column, or None for a scenario that stands in no file."""
    return position_of(project, failure.origin) if failure.origin.path in project.files else None


def _placed(project: Project, failure: Failure, shown_path: ShownPath) -> str:
    position = _position(project, failure)
    return f"{place(shown_path, failure.origin.path, *position)}: " if position else ""


def _print_failures(out: Printer, project: Project, failures: Sequence[Failure], shown_path: ShownPath) -> None:
    for failure in failures:
        out.line((_placed(project, failure, shown_path), "bold"), ("failed: ", "bold red"), failure.message)
        out.help(failure.help)


def _print_summary(out: Printer, runs: Sequence[Run]) -> None:
    failed = [run.scenario.name for run in runs if run.failures]
    parts: list[Part] = [(f"{len(runs) - len(failed)} passed", "" if failed else "bold green")]
    if failed:
        parts += [", ", (f"{len(failed)} failed", "bold red"), f" ({', '.join(failed)})"]
    out.line(f"Played {plural(len(runs), 'scenario')}: ", *parts, ".")


def _row_json(number: int, row: Row) -> dict[str, object]:
    what = row.what._asdict()
    line = what.pop("line")
    urgent = isinstance(row.what, Occurrence) and row.what.is_urgent
    text = line.text if line else row.text
    return {"step": number, **what, "line_id": line and line.id, "text": text, "urgent": urgent}


def run_json(project: Project, run: Run) -> dict[str, object]:
    def failure_json(failure: Failure) -> dict[str, object]:
        line, column = _position(project, failure) or (None, None)
        path = failure.origin.path or None
        return {"path": path, "line": line, "column": column, "message": failure.message, "help": failure.help}

    state = run.state
    return {
        "name": run.scenario.name,
        "path": run.scenario.origin.path or None,
        "character": state and state.character,
        "engine": state and state.profile.name,
        "seed": state and state.seed,
        "passed": not run.failures,
        "failures": [failure_json(each) for each in run.failures],
        "transcript": [_row_json(number, row) for number, taken in _numbered(run) for row in rows_of(taken)],
    }


def playthrough_json(now: Playthrough, name: str, errors: Sequence[tuple[int, SrError]]) -> dict[str, object]:
    """Return what was played at the prompt, in the form of `run_json`. Each error comes with its row of the input."""
    state = now.state
    scenario = Scenario(name, Origin("", ()), state.character, state.profile, state.seed, ())
    failures = [
        {"path": None, "line": row, "column": 1, "message": error.message, "help": error.help} for row, error in errors
    ]
    run = Run(scenario, now.played, [], state, now.opening)
    return run_json(state.project, run) | {"passed": not failures, "failures": failures}


def junit_xml(project: Project, runs: Sequence[Run], shown_path: ShownPath) -> bytes:
    """Return a test case for each scenario, with its transcript as the case's output."""
    return junit_document("sr play", [_case(project, run, shown_path) for run in runs])


def _case(project: Project, run: Run, shown_path: ShownPath) -> Case:
    script = printed(lambda out: _print_run(out, project, run, shown_path))
    case = Case(run.scenario.name, shown_path(run.scenario.origin.path), output=script)
    if not run.failures:
        return case
    rows = (f"{_placed(project, each, shown_path)}{each.message} {each.help}".strip() for each in run.failures)
    position = _position(project, run.failures[0])
    line = position[0] if position else None
    return case._replace(line=line, outcome="failure", message=run.failures[0].message, details="\n".join(rows))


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
    out.dim(_how(state, entry) + route, indent=4)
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
        notes.append(f"is away: their gate {why_away(state, npc)}")
    elif why := grounds(state, npc):
        notes.append(f"can be confronted: {why}")
    out.dim(*notes, indent=4)


def print_journal(out: Printer, state: State, word: str = "") -> None:
    """Print everything that the character knows, or only the entries that have this word. The newest comes last."""
    project, word = state.project, word.casefold()

    def has_word(*texts: str) -> bool:
        return any(word in text.casefold() for text in texts)

    known = state.mind().facts
    in_order = sorted(known, key=lambda fact: (known[fact].sources[0].kind != "background", known[fact].tick, fact))
    facts = [
        fact
        for fact in in_order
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
        out.line(f"{npc.name} is away: their gate {why_away(state, npc)}.", indent=2)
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
