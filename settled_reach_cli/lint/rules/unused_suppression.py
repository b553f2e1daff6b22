"""A `# sr: ignore[rule]` comment silences nothing.

The finding has been mended, the comment is on the wrong item, or the rule's name is misspelt. Left there, it would hide
the next real finding. A comment is let be if it is needed under either engine profile, if its rule is switched off, or
while a part of the project that might bear on it cannot be read.
"""

import re
from collections.abc import Collection

from settled_reach_cli.analysis.static import Analysis, misspelt_facts
from settled_reach_cli.lint.examples import HELLO
from settled_reach_cli.lint.rule import Problems, Rule, all_rules
from settled_reach_cli.lint.suppressions import UNUSED, Silencer, Suppression, suppressions_of
from settled_reach_cli.model.config import CURRENT, INTENDED
from settled_reach_cli.model.problems import Edit, Fix, Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile, Span
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import nearest, shown

BAD = HELLO.replace("pilot_hello", "pilot_hello  # sr: ignore[dormant-greeting]")
GOOD = HELLO
# Other rules say nothing of whatever a broken part of the project might explain.
_OF_ONE_FILE = {"text-misread", "unknown-key", "legacy-syntax", "duplicate-key", "dormant-greeting"}


def check(analysis: Analysis, excused: Collection[Suppression] = ()) -> Problems:
    """`excused` are the comments known to be in use, and those whose rule is switched off."""
    project, rules = analysis.project, all_rules()
    left = [each for each in suppressions_of(project) if each.rule != UNUSED and each not in excused]
    yield from (_misnamed(each) for each in left if each.rule not in rules)
    for each in _idle(analysis, [each for each in left if each.rule in rules and _can_tell(project, each)]):
        message = f"This item has no {each.rule} finding, so the comment silences nothing."
        cure = f"Delete `{each.rule}` from it, or move it to the item that the finding points at."
        if each.item is None:
            message = "This comment is not on an item, or directly above one, so it silences nothing."
            cure = "Move it to a line of the item, or delete it."
        yield RULE.problem(each.name, message, cure, fix=_removal(project.files[each.name.path], each))


def _can_tell(project: Project, suppression: Suppression) -> bool:
    if suppression.rule in _OF_ONE_FILE:
        return all(each.place.path != suppression.name.path for each in project.unread)
    # A misspelt fact may be what hides the finding.
    return not project.unread and (suppression.rule == "unknown-fact" or not project.cached(misspelt_facts))


def _idle(analysis: Analysis, left: list[Suppression]) -> list[Suppression]:
    """A comment may be there for a profile other than the one in use."""
    project = analysis.project
    for profile in dict.fromkeys([analysis.profile, CURRENT, INTENDED]):
        if not any(each.item for each in left):
            break
        other = analysis if profile == analysis.profile else Analysis(project, profile)
        silencer = Silencer(project, left)
        for name in {each.rule for each in left}:
            if finds := all_rules()[name].check:
                silencer.sift(list(finds(other)))
        left = [each for each in left if each not in silencer.used]
    return left


def _misnamed(suppression: Suppression) -> Problem:
    name = suppression.name
    if not suppression.rule:
        cure = "Name the rule in brackets, as in `# sr: ignore[dormant-greeting]`."
        return RULE.problem(name, "This comment names no rule, so it silences nothing.", cure)
    message = f"There is no rule {shown(suppression.rule)}, so this silences nothing."
    for best in nearest(suppression.rule, all_rules()):
        fix = Fix(f"Write `{best}`", (Edit(name.start, name.end, best),), False)
        return RULE.problem(name, message, f"Did you mean `{best}`?", fix=fix)
    return RULE.problem(name, message, "`sr rule` lists the rules.")


def _removal(file: SourceFile, suppression: Suppression) -> Fix | None:
    """A guess, since the comment may only be in the wrong place."""
    name, comment = suppression.name, suppression.comment
    before, after = file.text[comment.start : name.start], file.text[name.end : comment.end]
    if comma := re.match(r"[ \t,]+(?=[^\s,\]])", after):
        span = Span(file.path, name.start, name.end + comma.end())
    elif not before.rstrip(" \t,").endswith("["):
        span = Span(file.path, comment.start + len(before.rstrip(" \t,")), name.end)
    else:
        row, column = file.position(comment.start)
        text, start = file.line_text(row), file.line_starts[row - 1]
        if file.text[comment.end : start + len(text)].strip():
            return None  # the writer's reason follows
        kept = text[: column - 1].rstrip()
        ends = start + len(text) if kept or row == len(file.line_starts) else file.line_starts[row]
        span = Span(file.path, start + len(kept), ends)
    return Fix(f"Stop ignoring {suppression.rule}", (Edit(span.start, span.end, ""),), False)


RULE = Rule(UNUSED, Severity.WARNING, __doc__, BAD, GOOD, check)
