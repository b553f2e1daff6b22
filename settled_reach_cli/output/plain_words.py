"""When a line plays, in words that an actor can use without knowing the format."""

from collections.abc import Iterator

from settled_reach_cli.engine.conditions import CONDITIONS
from settled_reach_cli.model.content import Line, When
from settled_reach_cli.model.gates import (
    AttributeGate,
    EntityGate,
    FactGate,
    Gate,
    KnowsThatGate,
    NpcKnowsGate,
    RelationshipGate,
    SeenGate,
)
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import CONFRONTATION, Level, Relationship
from settled_reach_cli.model.wording import listing

_SITUATIONS = {
    "routine": "at any time",
    "greeting": "as a greeting",
    "shift_start": "in the morning",
    "social": "in the afternoon or evening",
    "bar_evening": "in the evening",
    "night_shift": "at night",
    "investigation": "while under suspicion",
    "confrontation": "in a confrontation",
    "arrival": "on arrival",
    "shift_end": "as a shift ends",
    "shift_transition": "between shifts",
    "alone": "with nobody else around",
    "emergency": "in an emergency",
    "observation": "while being watched",
    "first_meeting": "at a first meeting",
    "repeated_visit": "after several visits",
}
_TRIGGERS = {
    "enter_location": "on arriving",
    "time_idle": "in an idle moment",
    "observe_npc": "on seeing someone",
    "observe_anomaly": "on noticing something odd",
    "post_conversation": "after a conversation",
    "new_entity": "on first hearing of someone",
    "fact_learned": "on learning something",
    "level_upgrade": "on growing surer of something",
    "knowledge_contradiction": "when two stories do not agree",
    "overhear": "on overhearing something",
    "observe_conversation": "on seeing two people talk",
    "post_confrontation": "after a confrontation",
}
_STANDINGS = {
    Relationship.UNKNOWN: "a stranger",
    Relationship.KNOWN: "an acquaintance",
    Relationship.FRIENDLY: "a friend",
    Relationship.PERSON_OF_INTEREST: "under suspicion",
    Relationship.HOSTILE: "an enemy",
}
_LISTENERS = _STANDINGS | {Relationship.PERSON_OF_INTEREST: "someone investigating them"}
_OUTCOMES = {"confess": "confessing", "deflect": "deflecting", "deny": "denying it"}
_TRUST = {"real": "Speaking frankly", "secret": "In confidence"}
_KNOWS = {Level.SUSPECTS: "suspects", Level.KNOWS_DETAILS: "knows in detail", Level.DIRECT: "has just seen"}
_ACQUAINTED = {Level.SUSPECTS: "has heard of {}", Level.KNOWS_DETAILS: "knows {} well", Level.DIRECT: "can see {}"}


def when_it_plays(project: Project, line: Line) -> str:
    """A few short sentences, on one row. They say what the line asks for, not whether play can get there."""
    return " ".join(each if each.endswith(".”") else each + "." for each in _sentences(project, line))


def _words(name: str) -> str:
    return name.replace("_", " ")


def _sentences(project: Project, line: Line) -> Iterator[str]:
    when = line.when
    speakers = [when.npc] if when.npc else [npc.id for npc in project.speakers_of(line)[:2]]
    speaker = speakers[0] if len(speakers) == 1 and not (when.trigger or when.by_player) else None
    own = [gate for gate in when.gates if isinstance(gate, RelationshipGate) and gate.npc == speaker]
    if when.trigger:
        about = f" about {project.name_of(when.npc)}" if when.npc else ""
        yield f"A thought{about}, {_TRIGGERS.get(when.trigger) or 'on ' + _quoted(_words(when.trigger))}"
    elif when.by_player:
        to = project.name_of(when.npc) if when.npc else "anyone" if when.role == "any" else f"any {when.role}"
        yield f"The player may choose to say this to {_words(to)}, {_occasion(when)}"
    else:
        yield f"Said {_occasion(when)}, {_listener(when, own)}"
    if when.location:
        yield f"Place: {_words(when.location)}"
    if when.character and not when.trigger:
        yield f"The player is the {_words(when.character)}"
    if when.trust in _TRUST:
        yield _TRUST[when.trust]
    if line.moods:
        yield f"Mood: {listing(map(_words, line.moods), 'or')}"
    if line.topics:
        yield f"Topic: {listing(map(_words, line.topics), 'or')}"
    yield from (_gate(project, gate) for gate in when.gates if gate not in own)
    if line.lie:
        yield "It is a lie"
    if line.once:
        yield "Heard only once"


def _occasion(when: When) -> str:
    if when.outcome and CONFRONTATION in when.situations:
        return f"when confronted, {_OUTCOMES[when.outcome]}"
    situations = [each for each in when.situations if each in ("routine", "greeting")]
    if "routine" not in situations:
        situations = [each for each in when.situations if each != "bar_evening" or "social" not in when.situations]
    return listing((_SITUATIONS.get(each) or f"during {_words(each)}" for each in situations), "or")


def _listener(when: When, own: list[RelationshipGate]) -> str:
    fitting = [
        state
        for state in Relationship
        if all(each.admits(when, state) for each in CONDITIONS) and all(gate.state == state for gate in own)
    ]
    if not fitting:
        return "but its conditions fit nobody"
    if set(Relationship) - set(fitting) <= {Relationship.HOSTILE}:
        return "to anyone" if Relationship.HOSTILE in fitting else "to anyone but an enemy"
    return f"to {listing((_LISTENERS[state] for state in fitting), 'or')}"


def _quoted(words: str) -> str:
    return f"“{words}”"


def _fact(project: Project, name: str) -> str:
    description = project.facts[name].description if name in project.facts else ""
    return _quoted(" ".join(description.split()) or name)


def _gate(project: Project, gate: Gate) -> str:
    if isinstance(gate, FactGate):
        return f"The player {_KNOWS.get(gate.level, 'knows')}: {_fact(project, gate.fact)}"
    name = project.name_of(gate.npc)
    match gate:
        case RelationshipGate():
            return f"{name} is {_STANDINGS[gate.state]}"
        case AttributeGate(key="contradiction_flagged"):
            return f"{name}'s story does not add up ({_words(gate.value)})"
        case AttributeGate():
            return f"Noted of {name}: {_words(gate.value)} ({_words(gate.key)})"
        case EntityGate():
            return f"The player {_ACQUAINTED.get(gate.level, 'knows of {}').format(name)}"
        case SeenGate():
            return f"The player has seen {name}"
        case NpcKnowsGate():
            return f"{name} {_KNOWS.get(gate.level, 'knows')}: {_fact(project, gate.fact)}"
        case KnowsThatGate():
            return f"The player knows that {name} knows: {_fact(project, gate.fact)}"
