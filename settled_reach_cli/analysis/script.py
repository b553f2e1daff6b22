"""The script that a translator or an actor gets: which lines are in it, their scenes, and their cues."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from settled_reach_cli.analysis.lookup import Listed
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.engine.encounters import possible_grounds
from settled_reach_cli.model.content import NO_EFFECTS, Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import without_markup
from settled_reach_cli.model.vocabulary import CONFRONTATION
from settled_reach_cli.model.wording import left_out_as_repeated, listing, plural, quoted, spaced

_MOST_IN_A_CUE = 3  # facts or speakers in one cue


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


def in_scenes(project: Project, listed: Sequence[Listed]) -> dict[str, list[Line]]:
    """Return the lines under their headings: each stage, place by place, and then the barks, pool by pool."""
    awaited = {name for line in project.lines for gate in line.gates for part, _ in gate.parts for name in part.items}
    scenes: dict[str, dict[object, list[Line]]] = defaultdict(lambda: defaultdict(list))
    barks = {line.id for line, _ in listed if line.id not in awaited and _is_bark(project, line)}
    heading_of = {}
    for line, stage in sorted(listed, key=lambda each: each.line.id in barks):
        when, is_bark = line.when, line.id in barks
        place = f"Place: {spaced(when.location)}" if when.location else "Any place"
        part = "Barks" if is_bark else "At some stage" if stage is None else f"Stage {stage}"
        heading_of[line.id] = f"{part}. {place}"
        occasion = (when.trigger, frozenset(when.situations)) if is_bark else None
        voice = when.character if line.is_monologue else when.npc or when.role
        scenes[heading_of[line.id]][voice, occasion].append(line)
    ordered = [line for pools in scenes.values() for pool in pools.values() for line in pool]
    found: dict[str, list[Line]] = {heading: [] for heading in scenes}
    placed: dict[str, str] = {}
    for line in with_answers(project, ordered):
        # An answer stays with its question, though it may open later.
        placed[line.id] = next((placed[each] for each in line.when.replies_to if each in placed), heading_of[line.id])
        found[placed[line.id]].append(line)
    return found


def _is_bark(project: Project, line: Line) -> bool:
    """Return whether it is one of the lines that fill an occasion, such as a greeting, and leads to nothing."""
    when = line.when
    is_in_exchange = when.by_player or when.replies_to or line.id in project.replies
    if is_in_exchange or line.grants or line.effects != NO_EFFECTS or line.ending:
        return False
    if line.is_monologue:
        return not line.gates
    return bool(when.situations) and not (line.once or line.topics or {"routine", CONFRONTATION} & {*when.situations})


def what_prompts(project: Project, line: Line, words_of: Callable[[Line], str]) -> str:
    """Return a row for each thing that may come just before the line, or nothing if it stands alone."""
    rows = []
    for question in project.questions_of(line):
        who = "The player" if question.is_players else project.speaker_name(question)
        rows.append(f"{who} has just said: {quoted(' '.join(without_markup(words_of(question)).split()))}")
    if not line.is_players and not line.when.is_reply:
        if CONFRONTATION in line.when.situations:
            rows.append(_confronted(project, line))
        elif line.topics:
            topics = (
                project.name_of(npc) if (npc := project.npc_ids.get(each)) else quoted(spaced(each))
                for each in line.topics
            )
            rows.append(f"The player may have asked about {listing(topics, 'or')}.")
    return "\n".join(rows)


def _confronted(project: Project, line: Line) -> str:
    if line.needs:
        known = (project.description_of(need.fact) for need in line.needs[:_MOST_IN_A_CUE])
        return f"The player confronts them, knowing: {' '.join(known)}"
    speakers = project.speakers_of(line)
    secrets = speakers[0].secrets[:_MOST_IN_A_CUE] if len(speakers) == 1 else ()
    if secrets:
        return f"The player confronts them, perhaps knowing: {' Or: '.join(map(project.description_of, secrets))}"
    grounds = (ground.occasion for npc in speakers[:_MOST_IN_A_CUE] for ground in possible_grounds(project, npc))
    return f"They are confronted {listing(dict.fromkeys(grounds), 'or')}".strip() + "."


class LiveLines(NamedTuple):
    """A dormant line is live, and so is an undecided one. Lines that share an id are in neither list."""

    lines: list[Line]
    dead: list[Line]
    repeated: list[str]

    def notes(self) -> Iterator[str]:
        if self.dead:
            names = listing((line.id for line in self.dead), most=5)
            yield f"Left out: {plural(len(self.dead), 'line')} that can never play ({names}). `sr why --all` says why."
        if self.repeated:
            yield left_out_as_repeated(self.repeated)


def live_lines(verdicts: Verdicts, among: Sequence[Line] | None = None) -> LiveLines:
    """Return the lines as they are written, even where the verdicts are on what the game reads of them."""
    project = verdicts.project
    ids = {line.id for line in (project.lines if among is None else among)}
    lines = [line for line in with_answers(project, project.lines) if line.id in ids]
    repeated = ids & project.repeated_ids
    dead = verdicts.dead_among(lines)
    found = LiveLines([], [], sorted(repeated))
    for line in lines:
        if line.id not in repeated:
            group = found.dead if line.origin in dead else found.lines
            group.append(project.as_written.lines_by_id[line.id])
    return found
