"""Lines and words for each voice: what there is to record."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import without_markup
from settled_reach_cli.model.vocabulary import ANY_ROLE

if TYPE_CHECKING:  # `sr export` counts words, and should not wait for the prover to load
    from settled_reach_cli.analysis.verdicts import Verdict, Verdicts

# Chinese and Japanese are written without spaces, and are counted by the character.
_UNSPACED = "\u3041-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_](?:(?!--|\.\.)[^\s—–…{_UNSPACED}])*")


def word_count(text: str) -> int:
    """Return how many words there are. Markup has none; a placeholder or a stage direction counts as typed."""
    return len(_WORD.findall(without_markup(text)))


@dataclass
class Tally:
    lines: Counter["Verdict"] = field(default_factory=Counter)
    words: Counter["Verdict"] = field(default_factory=Counter)
    shared: int = 0  # lines that another voice says too

    def add(self, verdict: "Verdict", lines: int, words: int, shared: bool) -> None:
        self.lines[verdict] += lines
        self.words[verdict] += words
        self.shared += lines * shared


class WordCounts(NamedTuple):
    npcs: dict[str, Tally]  # by id; a role stands for whoever has no NPC
    characters: dict[str, Tally]
    written: Tally  # each line once
    recorded: Tally  # each line once for every voice that says it


def voices_of(verdicts: "Verdicts", line: Line) -> list[str]:
    """Return the characters, or else the NPCs, who would record the line."""
    project, when = verdicts.project, line.when
    if line.is_players:
        if when.character:
            return [when.character]
        everyone = list(project.characters)
        return [each for each in everyone if not verdicts.analysis.cause_for(line, each)] or everyone
    if "npcs" in project.inferred:
        return [when.npc or project.owners.get(line.id) or when.role or ANY_ROLE]
    able = list(verdicts.analysis.speakers.of(line).relationships)
    able = [name for name in able if project.can_be_asked(project.npcs[name], line)] if when.is_reply else able
    return able or [npc.id for npc in project.speakers_of(line)] or [when.npc or when.role or ANY_ROLE]


def word_counts(verdicts: "Verdicts", english: Project | None = None) -> WordCounts:
    """`english` has the words to count, where the verdicts are on a translation."""
    project = verdicts.project
    npcs: dict[str, Tally] = defaultdict(Tally, {npc.id: Tally() for npc in project.npcs.values() if npc.origin})
    characters: dict[str, Tally] = defaultdict(Tally, {name: Tally() for name in project.characters})
    written, recorded = Tally(), Tally()
    alike: dict[tuple[bool, tuple[str, ...], Verdict], list[int]] = defaultdict(list)
    for line, counted in zip(project.lines, (english or project).lines, strict=True):
        kind = line.is_players, tuple(voices_of(verdicts, line)), verdicts.verdict(line)
        alike[kind].append(word_count(counted.text))
    for (by_player, names, verdict), sizes in alike.items():
        voices = [(characters if by_player else npcs)[name] for name in names]
        counts = verdict, len(sizes), sum(sizes), len(voices) > 1
        written.add(*counts)
        for voice in voices:
            voice.add(*counts)
            recorded.add(*counts)
    return WordCounts(_wordiest_first(npcs), _wordiest_first(characters), written, recorded)


def _wordiest_first(tallies: dict[str, Tally]) -> dict[str, Tally]:
    return dict(sorted(tallies.items(), key=lambda pair: -pair[1].words.total()))
