"""A placeholder or a markup tag is unpaired, unknown, or differs in a translation.

The player would see the raw characters. A text may hold placeholders, as `{name}`, `%s` or `$name`, and tags in pairs,
as `[wave amp=2]…[/wave]` or `<i>…</i>`. A lone `[sighs]` is a stage direction, unless another line closes that tag.
A plural or a select needs an `other` form. With `vocabulary: placeholders` in sr.yaml, any other name is reported. In a
translation it is an error whatever sr.yaml says. So is a placeholder or tag that only one of the two texts has, and a
change in the order of those with no name or number.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO
from settled_reach_cli.lint.rule import Problems, Rule, at_its_subject
from settled_reach_cli.loading.translations import translations
from settled_reach_cli.model.prose import fault_in_translation, faults_in, is_plain
from settled_reach_cli.model.translation import translatable
from settled_reach_cli.model.vocabulary import Severity

BAD = HELLO.replace("step.", "step, {player.")
GOOD = BAD.replace("{player", "{player}")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    for line in [each for each in analysis.lines if not is_plain(each.text)]:
        for typed, message, cure in faults_in(project, line.text):
            yield RULE.problem(line.origin.at("text"), message, cure, line.id, subject=typed)
    if not analysis.focus:
        yield from _in_translations(analysis)


def _in_translations(analysis: Analysis) -> Problems:
    project = analysis.project
    for po in translations(project):
        for line in translatable(project).values():
            entry = po.in_use_for(line)
            # A stale one is never built, and may well differ from English that it was not written for.
            if not (entry and entry.is_up_to_date(line.text)):
                continue
            if fault := fault_in_translation(project, line.text, entry.words):
                yield RULE.problem(
                    po.span_of(entry, "words"),
                    f"In the translation of {line.id} into {po.language}: {fault.message}",
                    fault.help,
                    line.id,
                    Severity.ERROR,
                    subject=fault.typed,
                    also_in=frozenset([line.origin.path]),
                )


RULE = Rule(
    "broken-placeholder", Severity.ERROR, __doc__, BAD, GOOD, check, elaborate=at_its_subject, keeps_levels=True
)
