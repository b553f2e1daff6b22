"""What sr could not read or understand. No gate passes over it, whatever sr.yaml or a comment says."""

from collections.abc import Iterable

from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity


def reading_errors(project: Project, beside: Iterable[Problem] = ()) -> list[Problem]:
    """Return the errors that were met in reading, less those that stand among `beside`."""
    errors = [
        each._replace(severity=Severity.ERROR)
        for each in project.problems
        if (each.severity or all_rules()[each.rule].severity) == Severity.ERROR
    ]
    cure = "Mend it, or if the file is not for sr, add it to `exclude` in sr.yaml."
    errors = errors or [
        Problem("schema", each.place, "This cannot be read.", cure, severity=Severity.ERROR) for each in project.unread
    ]
    listed = {(each.rule, each.place) for each in beside}
    return [each for each in errors if (each.rule, each.place) not in listed]
