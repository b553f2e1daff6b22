"""Whether a project may be built, and which of its lines go into the build."""

from collections import defaultdict
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lint.runner import Report, lint, reading_errors
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.features import User, unread_features
from settled_reach_cli.model.lowering import lowered
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Severity

_SETTLED_BY_BUILDING = ("not-in-game", "loose-form")
_DUPLICATE_ID = "duplicate-id"


class OnUnread(StrEnum):
    OMIT = "omit"
    STRIP = "strip"


class UnreadUse(NamedTuple):
    user: User  # as written
    origin: Origin
    features: list[str]
    left_out: bool  # never of an event or an NPC, which the rest of the story needs


class Plan(NamedTuple):
    project: Project  # lowered, and without the lines that `omit` leaves out
    lines: list[Line]  # those of its lines that are written
    uses: list[UnreadUse]
    source: Project


def errors_in(project: Project) -> Report:
    """Return a report of only the errors that stop a build.

    A fault in reading a file is one whatever sr.yaml or a comment says, since the build would lack a line, a gate or
    some words. So is a repeated id, since the game's data is keyed by id.
    """
    rules = all_rules()
    # A rule that is off by default may need an extra, which a machine that only builds need not have.
    optional = [name for name, rule in rules.items() if not rule.is_on and project.config.rules.get(name) != "error"]
    report = lint(project, ignore=[*_SETTLED_BY_BUILDING, *optional])
    found = [each for each in report.problems if each.severity == Severity.ERROR]
    forced = reading_errors(project, beside=found)
    has_repeats = project.repeats or len(project.lines_by_id) < len(project.lines)
    if has_repeats and not any(each.rule == _DUPLICATE_ID for each in found):
        repeats = rules[_DUPLICATE_ID].check(report.analysis)
        forced += [each._replace(severity=Severity.ERROR) for each in repeats]
    note = "A build needs every line whole, so some findings count here that sr.yaml or a comment excuses."
    return Report(report.analysis, found + forced, [note] if forced else [])


def plan(project: Project, on_unread: OnUnread | None) -> Plan:
    """Return what would be built. With no `on_unread`, nothing may be if there are `uses`."""
    features: dict[Origin, list[str]] = defaultdict(list)
    for feature in unread_features(project):
        for user in feature.all_users(project):
            assert user.origin  # an NPC who is only inferred uses none
            features[user.origin].append(feature.name)
    kept = project
    if on_unread == OnUnread.OMIT:
        kept = replace(project, lines=tuple(line for line in project.lines if line.origin not in features))
    built = lowered(kept)
    lines = [line for line in built.lines if not line.when.lacks]
    written = {line.origin for line in lines} if features else set()
    users: list[User] = [*project.lines, *project.events.values(), *project.npcs.values()] if features else []
    uses = [
        UnreadUse(user, user.origin, features[user.origin], isinstance(user, Line) and user.origin not in written)
        for user in users
        if user.origin and user.origin in features
    ]
    return Plan(built, lines, uses, project)
