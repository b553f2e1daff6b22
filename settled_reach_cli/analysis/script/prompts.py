"""What a line answers: in words, for an actor who has only their own part, and as the order of a script."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from settled_reach_cli.engine.confrontation import possible_grounds
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.gates import Gate
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import without_markup
from settled_reach_cli.model.vocabulary import CONFRONTATION
from settled_reach_cli.model.wording import listing, quoted, spaced

_MOST = 3  # of each kind of prompt


def with_answers(project: Project, lines: Sequence[Line]) -> list[Line]:
    """Return the lines in their order, but each reply under the first line that it answers."""
    if not project.replies:
        return list(lines)
    places = {line.origin: place for place, line in enumerate(lines)}
    ordered: dict[int, None] = {}
    # Replies whose question is not among the lines are left for last.
    waiting = sorted(range(len(lines)), key=lambda place: bool(lines[place].when.replies_to))[::-1]
    while waiting:
        if (place := waiting.pop()) not in ordered:
            ordered[place] = None
            answers = project.replies.get(lines[place].id, ())
            waiting += sorted((places[each.origin] for each in answers if each.origin in places), reverse=True)
    return [lines[place] for place in ordered]


def what_prompts(project: Project, line: Line) -> str:
    """Return a row for each thing that the line is a reply to, or nothing if it stands alone."""
    parts = [part for gate in line.gates for part, helps in gate.parts if helps]
    played = [item for part in parts for name in part.items for item in project.items_named(name)]
    before = {item.id: item for item in (*played, *_choices_before(project, line, parts)) if item.id != line.id}
    earlier = [item for name, item in before.items() if name not in line.when.replies_to]
    rows = [_said(project, item) for item in earlier[:_MOST]]
    rows += [_said(project, question, "just ") for question in project.questions_of(line)]
    if not line.is_players and not line.when.is_reply:
        if CONFRONTATION in line.when.situations:
            rows.append(_confronted(project, line))
        elif line.topics:
            topics = (project.name_of(project.npc_ids.get(each) or spaced(each)) for each in line.topics)
            rows.append(f"The player may have asked about {listing(topics, 'or')}.")
    return "\n".join(rows)


def _said(project: Project, item: LineOrEvent, when: str = "") -> str:
    if not isinstance(item, Line):
        return f"Earlier: {' '.join(item.description.split()) or spaced(item.id)}"
    who = "The player" if item.is_players else project.speaker_name(item)
    words = quoted(" ".join(without_markup(item.text).split()))
    return f"{who} has {when}{'thought' if item.is_monologue else 'said'}: {words}"


def _confronted(project: Project, line: Line) -> str:
    if line.needs:
        known = (project.description_of(need.fact) for need in line.needs[:_MOST])
        return f"The player confronts them, knowing: {' '.join(known)}"
    speakers = project.speakers_of(line)
    secrets = speakers[0].secrets[:_MOST] if len(speakers) == 1 else ()
    if secrets:
        return f"The player confronts them, perhaps knowing: {' Or: '.join(map(project.description_of, secrets))}"
    grounds = (ground.occasion for npc in speakers[:_MOST] for ground in possible_grounds(project, npc))
    return f"They are confronted {listing(dict.fromkeys(grounds), 'or')}".strip() + "."


def _choices_by_result(project: Project) -> dict[object, list[Line]]:
    """Return the player's options, by each fact that they grant and each attribute that they set."""
    found: dict[object, list[Line]] = defaultdict(list)
    for line in project.lines:
        if line.when.by_player:
            for result in (*dict(line.grants), *line.effects.attributes):
                found[result].append(line)
    return found


def _choices_before(project: Project, line: Line, parts: list[Gate]) -> Iterator[Line]:
    """Yield the options, said to this line's speaker, that bring about something which it waits for."""
    choices = project.cached(_choices_by_result)
    speakers = project.speakers_of(line) if choices else []
    wanted: list[object] = [need.fact for part in parts for need in part.needs]
    for part in (part for part in parts if part.attribute_key):
        written: Any = part.as_written()
        wanted.append((*part.npcs, part.attribute_key, written["value"]))
    for result in wanted:
        for choice in choices.get(result, ()):
            is_same_player = choice.when.character is None or line.when.is_heard_by(choice.when.character)
            if is_same_player and any(map(choice.when.is_for, speakers)):
                yield choice
