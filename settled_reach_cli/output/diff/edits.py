"""What was edited in a line or another item, with its old and new gates in words."""

from collections.abc import Iterator
from typing import cast

from settled_reach_cli.analysis.diff.compare import Changes, sides_of_edits
from settled_reach_cli.analysis.diff.others import OtherChange, Values
from settled_reach_cli.model.content import Grant
from settled_reach_cli.model.gates import Block, in_brief
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing
from settled_reach_cli.output.diff.entries import NAME, NOW, WAS, Entry
from settled_reach_cli.output.terminal import Part

_BLOCKS = ("prerequisites", "before", "after", "can_always")
_KINDS = {"npc": "NPC", "repeated_line": "a later line with the id"}


def edited_entry(changes: Changes, name: str) -> Entry:
    keys = changes.edited[name]
    was, now = (side.lines_by_id[name].by_key() for side in sides_of_edits(changes.before, changes.after))
    return [[(name, NAME), f"  {listing(keys)}"], *_details(changes, keys, was, now)]


def other_entry(changes: Changes, change: OtherChange) -> Entry:
    heading: list[Part] = [f"{_KINDS.get(change.kind, change.kind)} ", (change.id, NAME)]
    if change.was is None:
        return [[*heading, "  added"]]
    if change.now is None:
        is_unread = any(each.id == change.id and not each.is_line for each in changes.after.project.unread)
        return [[*heading, "  cannot be read; `sr lint` says why" if is_unread else "  removed"]]
    return [[*heading, f"  {listing(change.keys)}"], *_details(changes, change.keys, change.was, change.now)]


def _details(changes: Changes, keys: list[str], was: Values, now: Values) -> Iterator[list[Part]]:
    for key in (each for each in keys if each in was):
        old, new = _in_words(changes.before.project, key, was[key]), _in_words(changes.after.project, key, now[key])
        if key in _BLOCKS and old == new:  # two facts have one description
            old, new = (in_brief(cast(Block, side[key] or ())) for side in (was, now))
        if old and new:
            label = f"{key} " if len(keys) > 1 else ""
            yield [label, WAS, old]
            yield [label, NOW, new]


def _in_words(project: Project, key: str, value: object) -> str | None:
    """Return the value in words, if it is a block, grants, a single value or a list of names."""
    if key in _BLOCKS:
        return "; ".join(gate.in_words(project) for gate in cast(Block, value or ())) or "nothing"
    if key == "grants":
        return listing(f"{fact} at {level}" for fact, level in cast(tuple[Grant, ...], value)) or "nothing"
    if key == "speaker":
        return "player" if value else "npc"
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or isinstance(value, str | int | float):
        return "nothing" if value in (None, "") else " ".join(str(value).split())
    if type(value) is tuple:
        return listing(value) or "nothing"
    return None
