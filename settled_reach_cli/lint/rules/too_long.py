"""A line or a translation does not fit its box.

`text_box` in sr.yaml gives the columns and rows for `dialogue`, an `option` and a `thought`. A kind of line with no box
is not checked. Text is measured without markup, and wrapped at spaces or between wide characters, which take two
columns each. A plural or a select counts as its widest form, and any other placeholder as one column. A stale
translation is never built, so it is not measured.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import PILOT, says
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.loading.translations import translations
from settled_reach_cli.model.config import Box
from settled_reach_cli.model.prose import as_shown, box_for, width, wrapped
from settled_reach_cli.model.translation import Status, status_of
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import shown

BAD = PILOT + says("pilot_hello", "Mind the step, and the cable, and whatever that is on the floor.")
GOOD = BAD.replace(", and whatever that is on the floor", "")
CURE = "Shorten it. If the game has more room, change `text_box` in sr.yaml."


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    if not project.config.text_box:
        return
    boxed = [(line, box) for line in analysis.lines if (box := box_for(project.config, line))]
    for line, box in boxed:
        if overflow := _overflow(line.text, box):
            yield RULE.problem(line.origin.at("text"), f"This text {overflow}", CURE, line.id)
    # For one file, translations matter only to show that a comment which silences this rule is in use.
    if analysis.focus and not (boxed and RULE.name in project.file(analysis.focus).text):
        return
    for po in translations(project):
        for line, box in boxed:
            entry = po.in_use_for(line)
            if entry and status_of(project, line, entry) is Status.TRANSLATED and (over := _overflow(entry.words, box)):
                message = f"The translation of {line.id} into {po.language} {over}"
                problem = RULE.problem(po.span_of(entry, "words"), message, CURE, line.id)
                yield problem._replace(also_in=frozenset([line.origin.path]), silenced_at=line.origin)


def _overflow(text: str, box: Box) -> str | None:
    rows = list(wrapped(as_shown(text), box.columns))
    if len(rows) > box.rows:
        rest = " ".join(rows[box.rows :]).strip()
        return f"takes {len(rows):,} rows, and its box has {box.size}. There is no room for {shown(rest, 40)}."
    if width(widest := max(rows, key=width)) > box.columns:
        return f"has a word of {width(widest):,} columns, {shown(widest, 40)}, and its box has {box.size}."
    return None


RULE = Rule(
    "too-long", Severity.WARNING, __doc__, BAD, GOOD, check, settings="text_box: {dialogue: {columns: 30, rows: 2}}\n"
)
