"""A simulation's question, from names as a writer types them."""

from collections.abc import Iterable

from settled_reach_cli.analysis.simulate.moment import Question, stand_in
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.variables import Value, as_value
from settled_reach_cli.model.vocabulary import ANY_ROLE, LEVELS, Level, Phase, Relationship
from settled_reach_cli.model.wording import shown

_RELATIONSHIPS = {str(each): each for each in Relationship}


def named_npcs(relationship: Iterable[str], attribute: Iterable[str]) -> list[str]:
    """Return the NPCs that these flags name."""
    names = [each.rpartition("=")[0] for each in relationship]
    return names + [each.partition("=")[0].rpartition("/")[0] for each in attribute]


def question_from(
    project: Project,
    *,
    npc: str | None = None,
    role: str | None = None,
    trigger: str | None = None,
    choose: str | None = None,
    count: int | None = None,
    relationship: Iterable[str] = (),
    confidence: str | None = None,
    knows: Iterable[str] = (),
    played: Iterable[str] = (),
    variable: Iterable[str] = (),
    attribute: Iterable[str] = (),
    phase: str | None = None,
    mood: str | None = None,
    location: str | None = None,
    topic: Iterable[str] = (),
    situation: Iterable[str] = (),
    follow_up: bool = False,
    confront: bool = False,
) -> Question:
    """Return the question. Each argument is the `sr simulate` flag of that name. An unknown name raises SrError."""
    option, topics = project.line(choose) if choose else None, tuple(topic)
    if option and (trigger or topics):
        raise SrError("A reply to --choose has no --trigger and no --topic.", "Leave one of them out.")
    who = _asked_of(project, option, npc, role) if option else _who(project, npc, role, trigger)
    if trigger and (follow_up or confront):
        raise SrError(
            "--follow-up and --confront are for dialogue, and --trigger is for a thought.", "Leave one of them out."
        )
    if who is None and (count is not None or confidence or mood):
        raise SrError("--count, --confidence and --mood describe an NPC, and none is named.", "Add --npc NAME.")

    def whom(name: str, flag: str) -> str:
        if name:
            return project.npc(name).id
        if who is None:
            raise SrError(
                f"{flag} does not say which NPC it is about.",
                f"Add --npc NAME, or put the NPC first, as "
                f"{'NPC=STATE' if flag == '--relationship' else 'NPC/KEY=VALUE'}.",
            )
        return who.id

    attributes = []
    for each in attribute:
        left, _, value = each.partition("=")
        name, _, key = left.rpartition("/")
        if not value:
            raise SrError(f"--attribute {each} has no value.", "Write it as KEY=VALUE, or NPC/KEY=VALUE.")
        attributes.append((whom(name, "--attribute"), project.value("attribute_key", key), value))
    standings = (each.rpartition("=") for each in relationship)
    facts = (each.partition("=") for each in knows)
    return Question(
        npc=who,
        trigger=trigger and project.value("trigger", trigger),
        option=option,
        count=count,
        relationships={
            whom(name, "--relationship"): pick("relationship", state, _RELATIONSHIPS) for name, _, state in standings
        },
        confidence=pick("level", confidence, LEVELS) if confidence else None,
        knows={
            project.fact(fact).id: pick("level", level, LEVELS) if level else Level.KNOWS_OF for fact, _, level in facts
        },
        played=dict(_played(project, each) for each in played),
        variables=dict(_variable(project, each) for each in variable),
        attributes=tuple(attributes),
        phase=pick("phase", phase, {str(each): each for each in Phase}) if phase else None,
        mood=mood and project.value("mood", mood),
        location=location,
        topics=topics,
        situations=tuple(
            pick("situation", each, {name: name for name in project.known["situation"]}) for each in situation
        ),
        follow_up=follow_up,
        confront=confront,
    )


def _played(project: Project, typed: str) -> tuple[str, int]:
    """Return the line or event, and how many minutes ago it played."""
    name, sign, rest = (typed, "", "") if project.items_named(typed) else typed.partition("=")
    minutes = as_value(rest) if sign else 0
    if not isinstance(minutes, int) or minutes < 0:
        raise SrError(
            f"{shown(rest)} is not a count of minutes.", f"Give a whole number from 0, as in --played {name}=20."
        )
    return project.item(name).id, minutes


def _variable(project: Project, typed: str) -> tuple[str, Value]:
    name, _, value = (each.strip() for each in typed.partition("="))
    declared = project.variable(name)
    if not value:
        raise SrError(f"--variable {typed} has no value.", f"Write it as {name}={declared.start}.")
    if fault := declared.fault_in(as_value(value)):
        raise SrError(*fault)
    return name, as_value(value)


def _asked_of(project: Project, option: Line, npc: str | None, role: str | None) -> Npc:
    """Return whom the option is said to: by default, whoever it is written for."""
    when = option.when
    if not when.by_player:
        cure = f"Try --choose {when.replies_to[0]}." if when.is_reply else "Name a line that has `speaker: player`."
        raise SrError(f"{shown(option.id)} is not a player's option.", cure)
    if not (npc or role):
        npc, role = (when.npc, None) if when.npc else (None, when.role or ANY_ROLE)
    who = _who(project, npc, role, None)
    assert who
    if not when.is_for(who):
        raise SrError(f"{shown(option.id)} is not an option with {who.name}.", "Leave out --npc and --role.")
    return who


def _who(project: Project, npc: str | None, role: str | None, trigger: str | None) -> Npc | None:
    if npc and role:
        found = project.npc(npc)
        anyone = stand_in(project, role)
        return (
            found
            if found.role == role
            else found._replace(role=role, locations=found.locations if found.declared else anyone.locations)
        )
    if npc:
        return project.npc(npc) if trigger else project.speaker(npc)
    if not role and not trigger:
        raise SrError("Nobody is spoken to, and nothing prompts a thought.", "Name an NPC, a role or a trigger.")
    return stand_in(project, role) if role else None
