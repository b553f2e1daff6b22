"""What `sr` adds to the format that the game must implement, and the project as a game without some of it reads it.

The `shipped` profile, `sr build`, the rule `not-in-game`, `sr simulate` and the manual all read this one table.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from settled_reach_cli.model.blocks import GAMES_PREREQUISITES, KINDS_BY_KEY, UnlessGate, as_moment, needs_of, stripped
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import DEFAULT_PRIORITY, Event, Line, Npc, When
from settled_reach_cli.model.gates import Block, Gate, RelationshipGate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Pointer
from settled_reach_cli.model.vocabulary import ANY_ROLE
from settled_reach_cli.model.wording import listing, plural

FRESH_FIRST = "fresh_first"
GAMES_TRIGGERS = ("enter_location", "time_idle", "observe_npc", "observe_anomaly", "post_conversation")


User = Line | Event | Npc
_NOUNS = {Line: "line", Event: "event", Npc: "NPC"}


class Feature(NamedTuple):
    name: str
    meaning: str
    without: str  # what a game that does not read it does
    at: Pointer  # the key that uses it
    # These three take items of its `kind`.
    among: Callable[[Project, Iterable[Any]], list[Any]]  # the users, of many at once, since lint asks it of them all
    strip: Callable[[Project, Any], Any]  # a user, as a game that does not read it takes it
    effect: Callable[[Project, Any], str]  # what the player would then get, as a sentence
    instead: str  # how to do without it
    kind: type[User] = Line

    @property
    def noun(self) -> str:
        return _NOUNS[self.kind]

    def users(self, project: Project, lines: Iterable[Line]) -> list[Line]:
        """Return those of the lines that use it."""
        return self.among(project, lines) if self.kind is Line else []

    def all_users(self, project: Project, lines: Iterable[Line] | None = None) -> list[User]:
        """Return the events or NPCs that use it; or the lines that do, of these or of all."""
        if self.kind is Line:
            return self.among(project, project.lines if lines is None else lines)
        return self.among(project, (project.events if self.kind is Event else project.npcs).values())

    @property
    def cure(self) -> str:
        return (
            f"Once the game implements it, add `{self.name}` to `game: reads` in sr.yaml. Until then, {self.instead}."
        )


def role_of(project: Project, line: Line) -> str | None:
    """Return the role under which the game files a line of dialogue, or None if it has none."""
    when = line.when
    if when.trigger or not when.npc:
        return when.role
    npc = project.npcs.get(when.npc)
    return (npc and npc.role) or when.role


def with_conditions(line: Line, **values: Any) -> Line:
    return line._replace(when=line.when._replace(**values))


def _with_gates(line: Line, gates: Block) -> Line:
    return with_conditions(line, gates=gates, needs=needs_of(gates))


def _colleagues(project: Project, npc: str | None, role: str | None) -> list[Npc]:
    """Return the others with this role. With no registry, the one who only stands for the role is nobody."""
    return [each for each in project.roles.get(role or "", ()) if each.id != npc and (each.origin or each.id != role)]


def _npc_users(project: Project, lines: Iterable[Line]) -> list[Line]:
    alone = {
        npc.id
        for npc in project.npcs.values()
        if npc.role not in ("", ANY_ROLE) and not _colleagues(project, npc.id, npc.role)
    }
    return [line for line in lines if line.when.npc and (line.when.trigger or line.when.npc not in alone)]


def _has_no_role(project: Project, line: Line) -> bool:
    return not line.is_monologue and role_of(project, line) in (None, ANY_ROLE)


def _strip_npc(project: Project, line: Line) -> Line:
    if _has_no_role(project, line):
        return with_conditions(line, lacks="npc")
    return with_conditions(line, npc=None, role=role_of(project, line))


def _npc_effect(project: Project, line: Line) -> str:
    name, role = project.name_of(line.when.npc or ""), role_of(project, line)
    if line.is_monologue:
        return f"The player would think this about anyone, not only {name}."
    if _has_no_role(project, line):
        return f"Nobody would say this, since {name} has no role to file it under."
    others = listing((each.name for each in _colleagues(project, line.when.npc, role)), most=4) or f"Any {role}"
    return f"{others} would {'be offered' if line.when.by_player else 'say'} this too."


def _character_effect(project: Project, line: Line) -> str:
    others = listing(name for name in project.characters if name != line.when.character)
    return f"The {others} would hear this too." if others else "Any character would hear this."


def _passed_over(gates: Collection[Gate]) -> str:
    closers = [block for gate in gates if gate.key == UnlessGate.key for block in gate.blocks]
    awaited = [gate for gate in gates if gate.key != UnlessGate.key]
    if not awaited:
        return f"It would go on playing after {listing(map(as_moment, closers), 'or', 3)}."
    return f"It would play without waiting for {listing(awaited, most=3)}."


def _speaker_effect(project: Project, line: Line) -> str:
    names = listing((npc.name for npc in project.speakers_of(line)), "or", 3) or "The NPC"
    return f"{names} would say the player's words."


def _strip_replies(project: Project, line: Line) -> Line:
    when = line.when
    return with_conditions(line, replies_to=(), lacks=when.lacks if when.access and when.situations else "replies")


def _replies_effect(project: Project, line: Line) -> str:
    if line.when.access and line.when.situations:
        return f"It would play at any time, not only after {listing(line.when.replies_to, 'or', 3)}."
    return "It would never play, since it has no `access` and `situation` to be picked by."


def _of_gates(
    name: str, meaning: str, without: str, key: str, strip: Callable[[Block], Block], instead: str
) -> Feature:
    """Return a feature that consists in the gates which `strip` takes out."""

    def users(project: Project, lines: Iterable[Line]) -> list[Line]:
        varied = project.with_varied_gates if lines is project.lines else lines
        return [item for item in varied if isinstance(item, Line) and stripped(item.gates, strip) != item.gates]

    def effect(project: Project, line: Line) -> str:
        kept = stripped(line.gates, strip)
        return _passed_over([gate for gate in line.gates if gate not in kept] or line.gates[-1:])

    return Feature(
        name,
        meaning,
        without,
        ("prerequisites", key),
        users,
        lambda project, line: _with_gates(line, stripped(line.gates, strip)),
        effect,
        instead,
    )


def _prerequisite(key: str) -> Feature:
    return _of_gates(
        key,
        f"the prerequisite `{key}`",
        "passes over that gate",
        key,
        lambda block: tuple([gate for gate in block if gate.key != key]),
        "gate it on a fact, a relationship or an attribute",
    )


def _first_relationship_only(block: Block) -> Block:
    later = [index for index, gate in enumerate(block) if gate.key == RelationshipGate.key][1:]
    return tuple(gate for index, gate in enumerate(block) if index not in later) if later else block


def _added_trigger_users(project: Project, lines: Iterable[Line]) -> list[Line]:
    added = set(project.known["trigger"]).difference(GAMES_TRIGGERS, project.config.vocabulary.triggers)
    return [line for line in lines if line.when.trigger in added]


_TABLE = (
    Feature(
        "npc",
        "`npc` on a line",
        "gives dialogue to the NPC's whole role, and plays a thought about anyone. Dialogue whose NPC has the role to "
        "themselves needs no feature",
        ("npc",),
        _npc_users,
        _strip_npc,
        _npc_effect,
        "word the line so that it suits anyone. For dialogue, giving the NPC a role of their own will do",
    ),
    Feature(
        "any_role",
        "`role: any`",
        "never plays the line",
        ("role",),
        lambda project, lines: [line for line in lines if line.when.role == ANY_ROLE and not line.when.npc],
        lambda project, line: with_conditions(line, lacks="any_role"),
        lambda project, line: "Nobody would ever say this.",
        "write the line once for each role",
    ),
    Feature(
        "dialogue_character",
        "`character` on dialogue",
        "plays it to everyone",
        ("character",),
        lambda project, lines: [line for line in lines if line.when.character and not line.when.trigger],
        lambda project, line: with_conditions(line, character=None),
        _character_effect,
        "keep it from the others with `access` or `trust`",
    ),
    Feature(
        "dialogue_prerequisites",
        "`prerequisites` on dialogue",
        "plays it ungated",
        ("prerequisites",),
        lambda project, lines: [line for line in lines if line.when.gates and not line.when.trigger],
        lambda project, line: _with_gates(line, ()),
        lambda project, line: _passed_over(line.gates),
        "hold it back with `access` and `trust`, or make it a thought",
    ),
    Feature(
        "once",
        "`once`",
        "repeats the line",
        ("once",),
        lambda project, lines: [line for line in lines if line.once],
        lambda project, line: line._replace(once=False),
        lambda project, line: "The player would get this again and again.",
        "word it so that it bears repeating",
    ),
    Feature(
        "outcome",
        "`outcome`",
        "uses the line in any confrontation",
        ("outcome",),
        lambda project, lines: [line for line in lines if line.when.outcome],
        lambda project, line: with_conditions(line, outcome=None),
        lambda project, line: f"It would play in any confrontation, not only one that ends in `{line.when.outcome}`.",
        "word it so that it suits any confrontation",
    ),
    Feature(
        "speaker",
        "`speaker: player`",
        "has the NPC say the player's words",
        ("speaker",),
        lambda project, lines: [line for line in lines if line.when.by_player],
        lambda project, line: with_conditions(line, by_player=False),
        _speaker_effect,
        "make it an event",
    ),
    *(_prerequisite(key) for key in KINDS_BY_KEY if key not in GAMES_PREREQUISITES),
    _of_gates(
        "relationship_list",
        "more than one `relationship` gate",
        "checks only the first",
        RelationshipGate.key,
        _first_relationship_only,
        "keep the one that matters most",
    ),
    Feature(
        "added_triggers",
        f"a built-in trigger other than {listing(f'`{each}`' for each in GAMES_TRIGGERS)}",
        "never raises it. A trigger declared in `vocabulary` is the game's own",
        ("trigger",),
        _added_trigger_users,
        lambda project, line: with_conditions(line, lacks="added_triggers"),
        lambda project, line: f"The player would never think this, since nothing raises `{line.when.trigger}`.",
        f"use {listing(GAMES_TRIGGERS, 'or')}",
    ),
    Feature(
        "replies",
        "`replies_to`",
        "puts the line in the ordinary pool, or, with no `access` or `situation`, never plays it",
        ("replies_to",),
        lambda project, lines: [line for line in lines if line.when.replies_to],
        _strip_replies,
        _replies_effect,
        "give it an `access` and a `situation`, and word it so that it stands alone",
    ),
    Feature(
        "cooldown",
        "`cooldown` on a line",
        "repeats the line at once",
        ("cooldown",),
        lambda project, lines: [line for line in lines if line.cooldown],
        lambda project, line: line._replace(cooldown=0),
        lambda project, line: "The player could get this twice running.",
        "word it so that it bears repeating",
    ),
    Feature(
        "automatic",
        "`automatic` on an event",
        "leaves the player to meet the event, or not",
        ("automatic",),
        lambda project, events: [event for event in events if event.automatic],
        lambda project, event: event._replace(automatic=False),
        lambda project, event: f"{event.id} would not happen by itself, so the player might never meet it.",
        "take the key out, and write the story so that the player may miss the event",
        Event,
    ),
    Feature(
        "presence",
        "`prerequisites` on an NPC",
        "keeps the NPC there",
        ("prerequisites",),
        lambda project, npcs: [npc for npc in npcs if npc.gates],
        lambda project, npc: npc._replace(gates=()),
        lambda project, npc: f"{npc.name} would be there from start to end, and go on talking.",
        "gate each of their lines",
        Npc,
    ),
    Feature(
        "dialogue_priority",
        "`priority` on dialogue",
        "lets the line compete as any other",
        ("priority",),
        lambda project, lines: [line for line in lines if line.priority != DEFAULT_PRIORITY and not line.is_players],
        lambda project, line: line._replace(priority=DEFAULT_PRIORITY),
        lambda project, line: "It would compete with the other lines on equal terms.",
        "keep the lines apart with `access`, `trust` or `situation`",
    ),
    Feature(
        "weight",
        "`weight`",
        "lets the line compete as any other",
        ("weight",),
        lambda project, lines: [line for line in lines if line.weight],
        lambda project, line: line._replace(weight=None),
        lambda project, line: "It would be as likely as any other line.",
        "take it out",
    ),
    Feature(
        FRESH_FIRST,
        "the switch `fresh_first`, under `engine`",
        "may say a line again at once",
        ("engine", FRESH_FIRST),
        lambda project, lines: [],  # sr.yaml uses it, and no line does
        lambda project, line: line,
        lambda project, line: "",
        "turn it off",
    ),
)
FEATURES = {feature.name: feature for feature in _TABLE}


def unread_features(project: Project) -> list[Feature]:
    return [feature for feature in _TABLE if feature.name not in project.config.game.reads]


def features_used(project: Project) -> dict[str, list[User]]:
    """Return what uses each feature, leaving out the features that nothing does."""
    return {feature.name: users for feature in _TABLE if (users := feature.all_users(project))}


def counted(users: Iterable[User]) -> str:
    """Return how many there are of each kind, as in "2 lines and 1 event"."""
    counts = Counter(map(type, users))
    return listing(plural(counts[kind], noun) for kind, noun in _NOUNS.items() if counts[kind])


def under(project: Project, profile: Profile) -> Project:
    """Return the project as this profile plays it: under `shipped`, without the features that the game does not read.

    Every line keeps its place and origin. One that could then never play says what it lacks, in `when.lacks`.
    Events and NPCs may use any gate, since they describe game code. If nothing changes, it is the project as written.
    """
    return project.as_written.cached(_without_unread) if profile.shipped else project.as_written


def switches_in_force(project: Project, profile: Profile) -> Profile:
    """Return the profile without the switch that the game does not read."""
    is_unread = profile.shipped and FRESH_FIRST not in project.config.game.reads
    return profile._replace(fresh_first=False) if is_unread else profile


def lowered(project: Project) -> Project:
    """Return what `shipped` plays, with each NPC's dialogue filed under their role, as the game keeps it."""
    return project.as_written.cached(_filed_by_role)


def _without_unread(project: Project) -> Project:
    lines: dict[object, Line] = {}
    events, npcs = dict(project.events), dict(project.npcs)
    for feature in unread_features(project):
        for user in feature.all_users(project, lines.values() if lines else None):
            if isinstance(user, Event):
                events[user.id] = feature.strip(project, events[user.id])
            elif isinstance(user, Npc):
                npcs[user.id] = feature.strip(project, npcs[user.id])
            else:
                lines = lines or {each.origin: each for each in project.lines}
                lines[user.origin] = feature.strip(project, user)
    shipped = _with_lines(project, lines.values()) if lines else project
    if (events, npcs) == (project.events, project.npcs):
        return shipped
    return replace(shipped, events=events, npcs=npcs, lowered_from=project)


def _filed_by_role(project: Project) -> Project:
    reads_npc = "npc" in project.config.game.reads

    def filed(line: Line) -> Line:
        if not line.when.npc or line.when.lacks:
            return line
        # If `npc` is unread, this line's NPC has the role to themselves.
        return with_conditions(line, npc=line.when.npc if reads_npc else None, role=role_of(project, line))

    shipped = project.cached(_without_unread)
    return _with_lines(shipped, map(filed, shipped.lines))


def _with_lines(project: Project, lines: Iterable[Line]) -> Project:
    # Lines that have come to the same conditions share them again, and so share a proof.
    shared: dict[tuple[object, ...], When] = {}
    kept = tuple(line._replace(when=shared.setdefault(tuple(line.when), line.when)) for line in lines)
    return replace(project, lines=kept, lowered_from=project.as_written)
