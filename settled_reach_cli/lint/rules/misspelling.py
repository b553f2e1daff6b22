import re
from collections import Counter
from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.prose.spelling import Slip, Speller
from settled_reach_cli.lint.rule import Rule, at_its_subject, word_in_text
from settled_reach_cli.loading.positions import node_at
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import Edit, Fix, Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, shown

BAD = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Did you recieve the crate?"
    access: [public]
    situation: [routine]
"""
GOOD = BAD.replace("recieve", "receive")


def check(analysis: Analysis) -> Iterator[Problem]:
    speller = Speller(analysis.project)
    for line in analysis.lines:
        for slip, times in Counter(speller.slips_in(line.text)).items():
            what = "is nobody in the cast" if slip.is_name else "looks misspelt"
            yield Problem(
                "misspelling",
                line.origin.at("text"),
                f"{shown(slip.word)} {what}.",
                f"Did you mean {listing(map(shown, slip.meant), 'or')}? If it is meant, add it to "
                "`vocabulary: words` in sr.yaml.",
                line.id,
                fix=_fix(analysis.project, line, slip, times),
                subject=slip.word,
            )


def _fix(project: Project, line: Line, slip: Slip, times: int) -> Fix | None:
    span = word_in_text(project, line.origin.at("text"), slip.word)
    if not span or len(slip.meant) > 1:
        return None
    if len(re.findall(rf"(?<![^\W_]){re.escape(slip.word)}(?![^\W_])", line.text)) != times:
        return None  # it also stands where it is no slip, as in a tag
    in_single_quotes = node_at(project, line.origin.at("text")).style == "'"
    word = slip.meant[0].replace("'", "''") if in_single_quotes else slip.meant[0]
    return Fix(f"Write `{slip.meant[0]}`", (Edit(span.start, span.end, word),), safe=False)


RULE = Rule(
    name="misspelling",
    severity=Severity.WARNING,
    summary="A word is a common misspelling, or one slip from a name in the cast.",
    explanation=(
        "It knows codespell's list of common slips, so an invented word passes. So does a word that is cut short, as "
        "in nothin' or wha—. A capitalised word that is one letter from an NPC's name is reported, unless it reads "
        "as a word of English. `vocabulary: words` in sr.yaml allows more. The fix is a guess. It needs the optional "
        "extra `spelling`."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
    settings="rules: {misspelling: warning}\n",
    elaborate=at_its_subject,
    is_on=False,
)
