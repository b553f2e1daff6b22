from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.loading.production.translations import translations
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.translation import Name, translatable
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural

CONTENT = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind your head."
    access: [public]
    situation: [routine]
"""
BAD = """\
msgctxt "pilot_hello"
msgid "Mind the step."
msgstr "Vorsicht, Stufe."
"""
GOOD = """\
msgctxt "pilot_hello"
msgid "Mind your head."
msgstr "Kopf einziehen."
"""


def check(analysis: Analysis) -> Iterator[Problem]:
    project = analysis.project
    for po in () if analysis.focus else translations(project):
        pairs = ((line, po.in_use_for(line)) for line in translatable(project).values())
        found = [(line, entry) for line, entry in pairs if entry and not entry.is_up_to_date(line.text)]
        stale = sorted(
            ((line, entry) for line, entry in found if isinstance(line, Name) or not analysis.rules_out(line)),
            key=lambda each: each[0].id,
        )
        if not stale:
            continue
        names = listing((line.id for line, _ in stale), most=5)
        count = plural(len(stale), "translation is", "translations are")
        cure = (
            f"Have a translator revise the fuzzy entries, here or in a sheet from `sr export --language {po.language}`."
        )
        if not all(entry.is_for(line.text) for line, entry in stale):
            cure = f"Run `sr translate {po.language}`, which marks each one fuzzy for a translator to revise."
        yield Problem(
            "stale-translation",
            po.span_of(stale[0][1], "id"),
            f"{count} stale in {po.language}, and will not be built: {names}.",
            cure,
            also_in=frozenset(line.origin.path for line, _ in stale),
        )


RULE = Rule(
    name="stale-translation",
    severity=Severity.WARNING,
    summary="A line or an NPC's name has been reworded since it was translated.",
    explanation=(
        "A stale translation is kept, but never built. It stays stale until a translator has revised it and taken off "
        "its `fuzzy` flag. There is one finding for each language."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
    translated=CONTENT,
)
