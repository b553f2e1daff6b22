"""A line or an NPC's name has been reworded since it was translated.

A stale translation is kept, but never built. It stays stale until a translator has revised it and taken off its `fuzzy`
flag. There is one finding for each language.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO_IN_GERMAN, PILOT, says
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.loading.translations import translations
from settled_reach_cli.model.translation import Name, translatable
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural

CONTENT = PILOT + says("pilot_hello", "Mind your head.")
BAD = HELLO_IN_GERMAN
GOOD = BAD.replace("the step", "your head").replace("Vorsicht, Stufe", "Kopf einziehen")


def check(analysis: Analysis) -> Problems:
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
        message = f"{count} stale in {po.language}, and will not be built: {names}."
        paths = frozenset(line.origin.path for line, _ in stale)
        yield RULE.problem(po.span_of(stale[0][1], "id"), message, cure, also_in=paths)


RULE = Rule("stale-translation", Severity.WARNING, __doc__, BAD, GOOD, check, translated=CONTENT)
