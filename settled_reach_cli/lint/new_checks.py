"""The findings of the story checks that a change brings."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

from settled_reach_cli.analysis.diff.compare import Changes, NewCheck
from settled_reach_cli.analysis.diff.edits import renames
from settled_reach_cli.lint.prove import SEARCHES, check_story
from settled_reach_cli.solver.translation.variables import FOR_PROMISES


def new_checks(changes: Changes, progress: Callable[[str], None]) -> Iterator[NewCheck]:
    """Yield them, the worst first. The old side is asked only what the new one has found, whatever its levels were."""
    if changes.errors or (changes.plays_alike and not changes.reworded):
        return
    before, after = changes.before.analysis, changes.after.analysis
    if not (findings := check_story(after, progress=progress, only_of_words=changes.plays_alike).findings):
        return
    old, new = before.project, after.project
    old_names = renames(old.lines_by_id, new.lines_by_id) | renames(old.events, new.events)
    old_characters = renames(old.characters, new.characters)

    @cache
    def earlier(rule: str, character: str) -> Mapping[tuple[str, bool], set[str]]:
        """Return what was lost, by the finding's item and whether it was decided."""
        lost: dict[tuple[str, bool], set[str]] = {}
        reach = before.strict.reaches(None, FOR_PROMISES).get(old_characters.get(character, ""))
        for each in SEARCHES[rule](before.strict, reach) if reach else ():
            lost.setdefault((each.item.id, bool(each.witness)), set()).update(each.lost)
        return lost

    for problem, found in findings:
        was = earlier(problem.rule, found.character).get((old_names.get(found.item.id, ""), bool(found.witness)))
        more = [name for name in found.lost if was is not None and name in old_names and old_names[name] not in was]
        if was is None or more:
            yield NewCheck(problem, found, more)
