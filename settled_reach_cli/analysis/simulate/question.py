"""A simulation's question, from names as a writer types them."""

from collections.abc import Iterable

from settled_reach_cli.analysis.simulate.moment import Question, stand_in
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.vocabulary import LEVELS, Level, Phase, Relationship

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
    count: int | None = None,
    relationship: Iterable[str] = (),
    confidence: str | None = None,
    knows: Iterable[str] = (),
    played: Iterable[str] = (),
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
    who = _who(project, npc, role, trigger)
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
        count=count,
        relationships={
            whom(name, "--relationship"): pick("relationship", state, _RELATIONSHIPS) for name, _, state in standings
        },
        confidence=pick("level", confidence, LEVELS) if confidence else None,
        knows={
            project.fact(fact).id: pick("level", level, LEVELS) if level else Level.KNOWS_OF for fact, _, level in facts
        },
        played=tuple(dict.fromkeys(project.item(name).id for name in played)),
        attributes=tuple(attributes),
        phase=pick("phase", phase, {str(each): each for each in Phase}) if phase else None,
        mood=mood and project.value("mood", mood),
        location=location,
        topics=tuple(topic),
        situations=tuple(
            pick("situation", each, {name: name for name in project.known["situation"]}) for each in situation
        ),
        follow_up=follow_up,
        confront=confront,
    )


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
