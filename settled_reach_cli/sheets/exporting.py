"""Choosing the lines of a script, and writing them as a sheet."""

from collections import Counter
from collections.abc import Sequence

from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ANY_ROLE
from settled_reach_cli.output.plain_words import when_it_plays
from settled_reach_cli.sheets.cells import as_cell, fingerprint


def repeated_ids(project: Project) -> set[str]:
    return {name for name, count in Counter(line.id for line in project.lines).items() if count > 1}


def script_of(project: Project, npc: Npc | None = None, character: str | None = None) -> list[Line]:
    """What one actor records, in the order of the files. With both, what the NPC can say to that character."""
    lines = [line for line in project.lines if not character or line.when.character in (None, character)]
    if npc:
        spoken = [line for line in lines if not (line.is_monologue or line.when.by_player) and line.when.is_for(npc)]
        # With no registry, a role's lines that are named after someone else are that actor's.
        return [line for line in spoken if npc.id in (npc.role, project.owners.get(line.id, npc.id))]
    return [line for line in lines if not character or line.is_monologue or line.when.by_player]


def rows_for(project: Project, lines: Sequence[Line], npc: Npc | None = None) -> list[list[str]]:
    def speaker(line: Line) -> str:
        name = npc.name if npc and npc.id != npc.role else project.speaker_name(line)
        return "anyone" if name == ANY_ROLE else name

    return [
        [
            *map(as_cell, (line.id, speaker(line), line.text, line.notes, when_it_plays(project, line))),
            fingerprint(line),
        ]
        for line in lines
    ]
