"""What happened in a step, in words."""

from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from itertools import takewhile
from typing import NamedTuple, assert_never

from settled_reach_cli.engine.actions import Kind, Occurrence
from settled_reach_cli.engine.state import Source, State
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import as_tuple
from settled_reach_cli.model.vocabulary import PLAYER, Relationship
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import RELATIONSHIP_STYLES, Part
from settled_reach_cli.scenarios.expectations import leaves
from settled_reach_cli.scenarios.playthrough import PlayedStep
from settled_reach_cli.scenarios.steps import Step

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
    speaker: Part = ""

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part[0] for part in self.words)


def source_words(project: Project, source: Source) -> str:
    return f"told by {called(project, source.teller)}" if source.teller else _SOURCES[source.kind]


def called(project: Project, who: str) -> str:
    return "the player" if who == PLAYER else project.name_of(who)


def _margin(what: Occurrence | Remark, text: str) -> Row:
    return Row(Layout.MARGIN, what, [text])


def rows_of(taken: PlayedStep) -> Iterator[Row]:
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
                words = self.project.events[subject].description.strip() or f"Event: {subject}."
                return direction(words, ("  (automatic)", "dim")) if what.why else direction(words)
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
                return _margin(
                    what, f"{who} {'suspects' if value == 'suspects' else 'knows'} that {to} knows {subject}"
                )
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
