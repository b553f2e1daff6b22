"""What there is to record: each line, once for each voice that says it."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.word_counts import voices_of
from settled_reach_cli.analysis.proving.verdicts import Verdicts
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import normalised, without_markup
from settled_reach_cli.model.vocabulary import NPC_PREFIX


class Part(NamedTuple):
    line: Line
    voice: str  # an NPC's id, or a character's
    is_shared: bool
    is_players: bool

    @property
    def key(self) -> tuple[str, str]:
        return self.line.id, self.voice

    @property
    def full_name(self) -> str:
        return composed(f"{self.line.id}.{self.voice.removeprefix(NPC_PREFIX)}")

    @property
    def name(self) -> str:
        """Return what its take is to be called, less the ending."""
        return self.full_name if self.is_shared else composed(self.line.id)

    @property
    def words(self) -> str:
        """Return what the actor says. Markup and the breaks between rows are not heard."""
        return " ".join(normalised(without_markup(self.line.text)).split())

    def is_by(self, project: Project, npc: Npc) -> bool:
        """With no registry, an NPC also says those of their role's lines that are named after nobody."""
        if self.is_players:
            return False
        is_guess = "npcs" in project.inferred and self.line.when.is_for(npc)
        return self.voice == npc.id or (is_guess and (npc.id == npc.role or self.voice == self.line.when.role))


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # a Mac's disk may spell an accent in two parts


def parts_of(verdicts: Verdicts, lines: Iterable[Line]) -> list[Part]:
    played = verdicts.project.lines_by_id  # under `shipped`, a whole role may say what is written for one NPC
    cast = ((line, voices_of(verdicts, played[line.id])) for line in lines)
    return [Part(line, voice, len(voices) > 1, played[line.id].is_players) for line, voices in cast for voice in voices]
