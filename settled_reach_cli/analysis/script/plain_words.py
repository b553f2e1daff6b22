"""When a line plays, in words that an actor can use without knowing the format."""

from collections.abc import Iterator

from settled_reach_cli.engine.conditions import open_relationships
from settled_reach_cli.model.content import DEFAULT_PRIORITY, Line, Npc, When
from settled_reach_cli.model.gates import Block, Gate, allowed_relationships
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ANY_ROLE, CONFRONTATION, RELATIONSHIP_WORDS, Relationship
from settled_reach_cli.model.wording import listing, plural, quoted, spaced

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
_LISTENERS = RELATIONSHIP_WORDS | {Relationship.PERSON_OF_INTEREST: "someone investigating them"}
_OUTCOMES = {"confess": "confessing", "deflect": "deflecting", "deny": "denying it"}
_TRUST = {"real": "Speaking frankly", "secret": "In confidence"}


def when_it_plays(project: Project, line: Line) -> str:
    """Return a few short sentences, on one row. They say what the line asks for, not whether it can play."""
    return " ".join(each if each.endswith(".”") else each + "." for each in _sentences(project, line))


def _sentences(project: Project, line: Line) -> Iterator[str]:
    when = line.when
    speakers = [when.npc] if when.npc else [npc.id for npc in project.speakers_of(line)[:2]]
    speaker = speakers[0] if len(speakers) == 1 and not line.is_players else None
    own = [gate for gate in when.gates if speaker and gate.is_only_relationships and gate.npcs == (speaker,)]
    if when.trigger:
        about = f" about {project.name_of(when.npc)}" if when.npc else ""
        yield f"A thought{about}, {_TRIGGERS.get(when.trigger) or 'on ' + quoted(spaced(when.trigger))}"
    elif when.by_player:
        anyone = "anyone" if when.role == ANY_ROLE else f"any {when.role}"
        to = project.name_of(when.npc) if when.npc else anyone
        yield f"The player may choose to say this to {spaced(to)}, {_occasion(project, when)}"
    else:
        listener = _listener(when, own)
        yield f"Said {_occasion(project, when)}" + (
            "" if when.is_reply and listener == "to anyone" else f", {listener}"
        )
    if when.location:
        yield f"Place: {spaced(when.location)}"
    if when.character and not when.trigger:
        yield f"The player is the {spaced(when.character)}"
    if when.trust in _TRUST:
        yield _TRUST[when.trust]
    if line.moods:
        yield f"Mood: {listing(map(spaced, line.moods), 'or')}"
    if line.topics:
        yield f"Topic: {listing(map(spaced, line.topics), 'or')}"
    yield from (gate.in_words(project) for gate in when.gates if gate not in own)
    if npc := _leaver(project, line):
        yield f"Only while {npc.name} is there"
        yield from (gate.in_words(project) for gate in npc.gates if gate not in when.gates)
    if line.priority != DEFAULT_PRIORITY and not line.is_players:
        order = "goes before" if line.priority > DEFAULT_PRIORITY else "gives way to"
        yield f"It {order} ordinary {'replies' if when.is_reply else 'lines'} (priority {line.priority})"
    if line.lie:
        yield "It is a lie"
    if line.once:
        yield "Heard only once"
    elif line.cooldown:
        yield f"Not heard again within {plural(line.cooldown, 'minute')}"


def _leaver(project: Project, line: Line) -> Npc | None:
    """Return the line's one NPC, if they may be away. An NPC still answers the option that sends them away."""
    speakers = [] if line.when.is_reply else project.speakers_of(line)
    return speakers[0] if len(speakers) == 1 and speakers[0].gates else None


def worded_gates(project: Project, line: Line) -> Block:
    """Return the gates that `when_it_plays` tells of, in order: the line's, and then those of its NPC's presence."""
    npc = _leaver(project, line)
    return tuple(dict.fromkeys((*line.gates, *(npc.gates if npc else ()))))


def _occasion(project: Project, when: When) -> str:
    if not when.replies_to:
        return _situation(when)
    reply = f"in reply to {listing((quoted(project.words_of(name)) for name in when.replies_to), 'or')}"
    is_any_time = not when.outcome and (not when.situations or "routine" in when.situations)
    return reply if is_any_time else f"{reply}, {_situation(when)}"


def _situation(when: When) -> str:
    if when.outcome and (when.replies_to or CONFRONTATION in when.situations):
        return f"when confronted, {_OUTCOMES[when.outcome]}"
    situations = [each for each in when.situations if each in ("routine", "greeting")]
    if "routine" not in situations:
        situations = [each for each in when.situations if each != "bar_evening" or "social" not in when.situations]
    return listing((_SITUATIONS.get(each) or f"during {spaced(each)}" for each in situations), "or")


def _listener(when: When, own: list[Gate]) -> str:
    allowed = allowed_relationships(own).values()
    fitting = [state for state in open_relationships(when) if all(state in states for states in allowed)]
    if not fitting:
        return "but its conditions fit nobody"
    if set(Relationship) - set(fitting) <= {Relationship.HOSTILE}:
        return "to anyone" if Relationship.HOSTILE in fitting else "to anyone but an enemy"
    return f"to {listing((_LISTENERS[state] for state in fitting), 'or')}"
