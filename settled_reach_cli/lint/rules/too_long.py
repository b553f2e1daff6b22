from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.loading.production.translations import translations
from settled_reach_cli.model.config import Box
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.translation import Status, status_of
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.width import as_shown, box_for, width, wrapped
from settled_reach_cli.model.wording import shown

NAME = "too-long"
CURE = "Shorten it. If the game has more room, change `text_box` in sr.yaml."
BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step, and the cable, and whatever that is on the floor."
    access: [public]
    situation: [routine]
"""
GOOD = BAD.replace(", and whatever that is on the floor", "")


def check(analysis: Analysis) -> Iterator[Problem]:
    project = analysis.project
    if not project.config.text_box:
        return
    boxed = [(line, box) for line in analysis.lines if (box := box_for(project.config, line))]
    for line, box in boxed:
        if overflow := _overflow(line.text, box):
            yield Problem(NAME, line.origin.at("text"), f"This text {overflow}", CURE, line.id)
    # For one file, translations matter only to show that a comment which silences this rule is in use.
    if analysis.focus and not (boxed and NAME in project.file(analysis.focus).text):
        return
    for po in translations(project):
        for line, box in boxed:
            entry = po.in_use_for(line)
            if entry and status_of(project, line, entry) is Status.TRANSLATED and (over := _overflow(entry.words, box)):
                yield Problem(
                    NAME,
                    po.span_of(entry, "words"),
                    f"The translation of {line.id} into {po.language} {over}",
                    CURE,
                    line.id,
                    also_in=frozenset([line.origin.path]),
                    silenced_at=line.origin,
                )


def _overflow(text: str, box: Box) -> str | None:
    rows = list(wrapped(as_shown(text), box.columns))
    if len(rows) > box.rows:
        rest = " ".join(rows[box.rows :]).strip()
        return f"takes {len(rows):,} rows, and its box has {box.size}. There is no room for {shown(rest, 40)}."
    if width(widest := max(rows, key=width)) > box.columns:
        return f"has a word of {width(widest):,} columns, {shown(widest, 40)}, and its box has {box.size}."
    return None


RULE = Rule(
    name=NAME,
    severity=Severity.WARNING,
    summary="A line or a translation does not fit its box.",
    explanation=(
        "`text_box` in sr.yaml gives the columns and rows for `dialogue`, an `option` and a `thought`. A kind of line "
        "with no box is not checked. Text is measured without markup, and wrapped at spaces or between wide "
        "characters, which take two columns each. A plural or a select counts as its widest form, and any other "
        "placeholder as one column. A stale translation is never built, so it is not measured."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
    settings="text_box: {dialogue: {columns: 30, rows: 2}}\n",
)
