"""Whether a project may be built, and which of its lines go into the build."""

from collections import defaultdict
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lint.runner import Report, lint
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.features import unread_features
from settled_reach_cli.model.lowering import lowered
from settled_reach_cli.model.problems import Problem, SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Severity

_SETTLED_BY_BUILDING = ("not-in-game", "loose-form")
_DUPLICATE_ID = "duplicate-id"


class OnUnread(StrEnum):
    OMIT = "omit"
    STRIP = "strip"


class UnreadUse(NamedTuple):
    line: Line  # as written
    features: list[str]
    left_out: bool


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
    losses: list[Problem] = [each for each in project.problems if each.rule not in _SETTLED_BY_BUILDING]
    if project.repeats or len(project.lines_by_id) < len(project.lines):
        losses += rules[_DUPLICATE_ID].check(report.survey)
    listed = {(each.rule, each.place) for each in found}
    forced = [
        each._replace(severity=Severity.ERROR)
        for each in losses
        if (each.severity or rules[each.rule].severity) == Severity.ERROR and (each.rule, each.place) not in listed
    ]
    if not (found or forced):
        _check_all_was_read(project)
    note = "A build needs every line whole, so some findings count here that sr.yaml or a comment excuses."
    return Report(report.survey, found + forced, [note] if forced else [])


def _check_all_was_read(project: Project) -> None:
    for each in project.unread:
        if each.section in ("lines", "facts") or not (each.section or each.words):
            raise SrError(
                f"{each.id or 'Something'} in {each.place.path} cannot be read, so the build would lack it.",
                "`sr lint` says why. If the file is not for the game, add it to `exclude` in sr.yaml.",
            )


def plan(project: Project, on_unread: OnUnread | None) -> Plan:
    """Return what would be built. With no `on_unread`, nothing may be if there are `uses`."""
    features: dict[Origin, list[str]] = defaultdict(list)
    for feature in unread_features(project):
        for line in feature.users(project, project.lines):
            features[line.origin].append(feature.name)
    kept = project
    if on_unread == OnUnread.OMIT:
        kept = replace(project, lines=tuple(line for line in project.lines if line.origin not in features))
    built = lowered(kept)
    lines = [line for line in built.lines if not line.when.lacks]
    written = {line.origin for line in lines} if features else set()
    uses = [
        UnreadUse(line, features[line.origin], line.origin not in written)
        for line in project.lines
        if line.origin in features
    ]
    return Plan(built, lines, uses, project)
