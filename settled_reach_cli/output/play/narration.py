"""What happened in a step, in words."""

from collections.abc import Iterator
from typing import NamedTuple

from settled_reach_cli.engine.occurrences import Occurrence
from settled_reach_cli.engine.state import Source, State
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.values import as_tuple
from settled_reach_cli.model.vocabulary import PLAYER, Relationship
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import RELATIONSHIP_STYLES, Part
from settled_reach_cli.scenarios.expectations import leaves
from settled_reach_cli.scenarios.runner import Beat
from settled_reach_cli.scenarios.steps import Step

DIRECTION, SPEECH, MARGIN = "direction", "speech", "margin"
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


class Row(NamedTuple):
    """One row of a transcript: a stage direction, something spoken or thought, or a mechanic for the margin."""

    place: str
    what: Occurrence
    words: list[Part]
    speaker: Part = ""

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part[0] for part in self.words)


def source_words(project: Project, source: Source) -> str:
    return f"told by {called(project, source.teller)}" if source.teller else _SOURCES[source.kind]


def called(project: Project, who: str) -> str:
    return "the player" if who == PLAYER else project.name_of(who)


def rows_of(beat: Beat) -> Iterator[Row]:
    narrator = _Narrator(beat.state, beat.happened)
    if "expect" in beat.step:
        if not beat.failures:
            yield Row(MARGIN, Occurrence("expect"), [f"as expected: {', '.join(beat.step['expect'])}"])
        return
    if beat.failures:
        return
    moves = [each for each in beat.happened if each.kind == "moved"]
    yield from (row for each in moves for row in narrator.rows(each))
    yield from narrator.opening(beat.step, beat.happened)
    yield from (row for each in beat.happened if each.kind != "moved" for row in narrator.rows(each))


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
        self.hero = f"the {after.character}"
        changes = (each for each in reversed(happened) if each.kind == "relationship")
        self.standing = {each.to: Relationship(each.before or "") for each in changes}

    def name(self, who: str | None, opens: bool = False) -> tuple[str, str]:
        if who is None or who == PLAYER:
            return ("T" + self.hero[1:] if opens else self.hero), ""
        return self.project.name_of(who), RELATIONSHIP_STYLES[self.standing.get(who) or self.state.relationship(who)]

    def opening(self, step: Step, happened: list[Occurrence]) -> Iterator[Row]:
        """What the engine does not report, since it is the step itself."""
        project = self.project
        for kind, verb in (("talk", "talks to"), ("ask", "asks")):
            if kind in step:
                npc = project.npc(step[kind]).id
                subjects = [
                    *as_tuple(step.get("topic")),
                    *(project.npc(each).name for each in as_tuple(step.get("about"))),
                ]
                matter = f" about {listing(subjects)}" if subjects else ""
                matter = matter or ("" if kind == "talk" else " for more" if "say" in step else " what is new")
                words: list[Part] = [self.name(PLAYER, True), f" {verb} ", self.name(npc), f"{matter}."]
                yield Row(DIRECTION, Occurrence(kind, PLAYER, npc), words)
        if "trigger" in step and not any(each.kind == "thought" for each in happened):
            yield Row(MARGIN, Occurrence("trigger", subject=step["trigger"]), [f"no thought on {step['trigger']}"])
        if "learn" in step and not any(each.kind == "learned" for each in happened):
            fact = step["learn"]["fact_id"]
            yield Row(MARGIN, Occurrence("refreshed", PLAYER, subject=fact), [f"{self.hero} is reminded of {fact}"])
        unreported = {k: v for k, v in step.get("set", {}).items() if k not in ("location", "relationship", "mood")}
        if unreported:
            yield Row(MARGIN, Occurrence("set"), [f"set {_spelt_out(unreported) or listing(unreported) + ' to none'}"])

    def rows(self, what: Occurrence) -> Iterator[Row]:
        if what.line:
            name, colour = (self.state.character, "") if what.who == PLAYER else self.name(what.who)
            thinking = what.kind == "thought"
            speaker = (name.upper() + (" (thinks)" if thinking else ""), f"bold {colour}")
            yield Row(SPEECH, what, [(what.line.text.rstrip("\n"), "italic" if thinking else "")], speaker)
        elif words := self._direction(what):
            yield Row(DIRECTION, what, words)
        else:
            yield Row(MARGIN, what, [self._mechanic(what)])

    def _direction(self, what: Occurrence) -> list[Part]:
        who, to, value = self.name(what.who, True), self.name(what.to), what.value or ""
        match what.kind:
            case "moved":
                return [(f"[{value}]", "bold")]
            case "silence":
                return [who, " says nothing."]
            case "event":
                return [self.project.events[what.subject or ""].description.strip() or f"Event: {what.subject}."]
            case "observed":
                return [who, " watches ", to, "."]
            case "confronted":
                return [who, " confronts ", to, f", who {_OUTCOMES[value]}.", (f"  ({what.why})", "dim")]
            case "walked_away":
                return [who, " walks away from ", to, "."]
            case "conversed":
                return [who, " and ", to, f" talk{_EARSHOT[what.why]}."]
            case "told":
                verb = {"lie": " lies to ", "volunteered": " lets slip to "}.get(what.why or "", " tells ")
                fact = self.project.facts.get(what.subject or "")
                return [who, verb, to, f": {(fact and fact.description.strip()) or what.subject}"]
            case "boiled_over":
                return [who, " boils over.", (f"  ({what.subject})", "dim")]
            case "waited":
                return [f"{plural(int(value), 'minute')} {'passes' if value == '1' else 'pass'}."]
            case "relationship":
                self.standing[what.to] = Relationship(value)
                name, colour = self.name(what.to)
                return [(f"{name} turns {_COLOURS[value]}.", colour), (f"  ({what.before} -> {value})", "dim")]
        return []

    def _mechanic(self, what: Occurrence) -> str:
        who, to, subject, value = self.name(what.who)[0], self.name(what.to)[0], what.subject, what.value
        match what.kind:
            case "learned":
                how = f"told by {to}" if what.to else _SOURCES[what.why or ""]
                return f"{who} learns {subject} at {value}, {how}"
            case "met":
                return f"{who} now knows {to} at {value}"
            case "contradiction":
                return f"{subject} contradicts {value}"
            case "caught":
                return f"{to} is caught lying about {subject}, and can be confronted"
            case "mood":
                return f"{who}'s mood: {what.before} -> {value}"
            case "attribute":
                return f"noted of {to}: {subject} = {value}"
            case "knows_that":
                return f"{who} {'suspects' if value == 'suspects' else 'knows'} that {to} knows {subject}"
        triangle = self.project.triangles.get(subject or "")
        limit = f" of {triangle.threshold}" if triangle else ""
        return f"pressure on {subject}: {what.before} -> {value}{limit} ({_CAUSES[what.why or '']})"
