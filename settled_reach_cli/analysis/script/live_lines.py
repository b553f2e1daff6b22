"""The lines that are worth translating and recording."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from settled_reach_cli.analysis.script.prompts import with_answers
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.wording import left_out_as_repeated, listing, plural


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
