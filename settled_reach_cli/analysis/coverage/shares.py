"""How much of the story each character can reach."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.model.config import CURRENT, INTENDED, Profile
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.lowering import under
from settled_reach_cli.solver.translation.story import is_for


class Share(NamedTuple):
    character: str | None  # None: anyone
    engine: str
    counts: Counter[Verdict]
    out_of_reach: list[str]  # the ids of those counted as dead

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def percent(self) -> float | None:
        return 100 * self.counts[Verdict.REACHABLE] / self.total if self.total else None


def shares_of(verdicts: Verdicts, lines: Sequence[Line]) -> Iterator[Share]:
    """Yield each character's share of the lines, under `current`, `intended` and the profile in use."""
    project, in_use = verdicts.project, verdicts.analysis.profile
    # Nothing says whose an unreadable line is, so it counts against everyone.
    unreadable = [proof.line_id for proof in verdicts.unreadable]

    @cache
    def side(profile: Profile) -> Verdicts:
        is_same = profile._replace(shipped=in_use.shipped) == in_use and under(project, profile) is project
        return verdicts if is_same else Verdicts(Analysis(project, profile), verdicts.character)

    for profile in dict.fromkeys([CURRENT, INTENDED, in_use]):
        for name in [verdicts.character] if verdicts.character else [None, *project.characters]:
            meant = [line for line in lines if name is None or is_for(line, name, project)]
            if profile == INTENDED != in_use:
                found = _with_greetings(side, meant, name)
            else:
                found = _verdicts(side(profile), meant, name)
            dead = [line.id for line, verdict in zip(meant, found, strict=True) if verdict == Verdict.DEAD]
            counts = Counter(found)
            counts[Verdict.DEAD] += len(unreadable)
            yield Share(name, profile.name, counts, dead + unreadable)


def _verdicts(side: Verdicts, lines: list[Line], character: str | None) -> list[Verdict]:
    own = side.project.lines_by_origin  # `shipped` plays other forms of the same lines
    lines = [own[line.origin] for line in lines]
    return [side.verdict_for(line, character) for line in lines]


def _with_greetings(side: Callable[[Profile], Verdicts], lines: list[Line], character: str | None) -> list[Verdict]:
    """Return the verdicts under `intended`. They follow from those under `current`, unless one is undecided."""
    found = _verdicts(side(CURRENT), lines, character)
    if unsure := [index for index, verdict in enumerate(found) if verdict == Verdict.UNDECIDED]:
        again = _verdicts(side(INTENDED), [lines[index] for index in unsure], character)
        for index, verdict in zip(unsure, again, strict=True):
            found[index] = verdict
    return [Verdict.REACHABLE if verdict == Verdict.DORMANT else verdict for verdict in found]
