"""The same words stand twice in one pool.

They come up twice as often, and get recorded twice. Lines with different prerequisites are left alone, since that is
how either-or is written. So are replies to different lines.
"""

from collections import Counter, defaultdict

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO, says
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.loading.positions import exact_node
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, shown

BAD = HELLO + says("pilot_again", "Mind the step.")
GOOD = HELLO + says("pilot_again", "Still mind the step.")
_MERGEABLE = ("access", "situation", "mood")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    words = [line.text.strip().casefold() for line in project.lines]
    if len(set(words)) == len(words):
        return
    repeated = {text for text, count in Counter(words).items() if count > 1}
    # For each text and gates: the first line in each pool, by location and character.
    earlier: dict[tuple[object, ...], dict[tuple[str | None, str | None], Line]] = defaultdict(dict)
    for line, text in zip(project.lines, words, strict=True):
        if text not in repeated:
            continue
        when = line.when
        speakers = (
            [when.npc]
            if when.trigger
            else [npc.id for npc in project.speakers_of(line)] or [when.npc or when.role or ""]
        )
        groups = [
            earlier[text, frozenset(when.gates), when.trigger, when.outcome, when.by_player, each, asked]
            for each in speakers
            for asked in when.replies_to or [None]
        ]
        twin = next(
            (other for group in groups for other in group.values() if other.id != line.id and _meet(line, other)), None
        )
        if twin:
            cure = "Reword one, or merge them into one line that lists the access, situations and moods of both."
            if keys := _lost_by_merging(project, line, twin):
                cure = f"Reword one. They cannot be one line, since they differ in {listing(map(shown, keys))}."
            message = f"{twin.id} has the same words, in the same pool."
            yield RULE.problem(line.origin.at("text"), message, cure, line.id)
        for group in groups:
            group.setdefault((when.location, when.character), line)


def _lost_by_merging(project: Project, one: Line, other: Line) -> list[str]:
    """Return the keys for which one line could not hold the values of both. The game's own are taken to differ."""
    ours, theirs = one.by_key(), other.by_key()
    keys = [key for key in ours if key not in _MERGEABLE and _unordered(ours[key]) != _unordered(theirs[key])]
    for key in project.config.extra_keys:
        if key not in ours and any(exact_node(project, line.origin.at(key)) for line in (one, other)):
            keys.append(key)
    return keys


def _unordered(value: object) -> object:
    return frozenset(value) if type(value) is tuple else value


def _meet(one: Line, other: Line) -> bool:
    pairs = ((one.when.location, other.when.location), (one.when.character, other.when.character))
    return all(first is None or second is None or first == second for first, second in pairs)


RULE = Rule("duplicate-text", Severity.WARNING, __doc__, BAD, GOOD, check)
